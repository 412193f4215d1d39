//! The value of a token that starts with `#d`.

use super::{ReadErrorKind, invalid};
use crate::{Value, double};

/// The rational of the double that `text`, the rest of the token, denotes.
pub(super) fn read(text: &[u8]) -> Result<Value, ReadErrorKind> {
    const SHOWN_LENGTH: usize = 60;
    let text = String::from_utf8_lossy(text);
    let standard = text.replace(['E', 'd', 'D', 'l', 'L'], "e");
    let mantissa = standard.split('e').next().unwrap_or_default();
    // Without an exponent or a digit after a point, Lisp reads an integer.
    let is_float = standard.trim_end_matches('.').contains(['.', 'e']);
    let is_zero = !mantissa.contains(|digit| matches!(digit, '1'..='9'));
    match standard.parse::<f64>().ok().filter(|_| is_float) {
        Some(number) if number.is_finite() && is_zero == (number == 0.0) => {
            Ok(double::to_rational(number).into())
        }
        Some(_) => {
            Err(invalid(format!("#d{text:.SHOWN_LENGTH$} is outside the range of a double")))
        }
        None => Err(invalid(format!("#d needs a number such as 1.0, not {text:.SHOWN_LENGTH$}"))),
    }
}
