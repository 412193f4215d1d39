//! Taking untranslated forms apart, and building new ones.

use aij_core::{Package, Symbol, Value};

pub(super) use crate::form::{call, quote};

/// The name of `symbol` if package ACL2 knows it by that name, and otherwise `""`.
///
/// ACL2's own operators are recognised by matching on this.
pub(super) fn standard_name(symbol: Symbol) -> &'static str {
    let is_standard = symbol.package() == Package::ACL2
        || Package::ACL2.find_symbol(symbol.name()) == Some(symbol);
    text_if(is_standard, symbol)
}

/// The [`standard_name`] of `value`, or `""` if it is not a symbol.
pub(super) fn name_of(value: &Value) -> &'static str {
    value.as_symbol().map_or("", standard_name)
}

/// The name of `value` if it is a keyword, and otherwise `""`.
pub(super) fn keyword_name(value: &Value) -> &'static str {
    value.as_symbol().map_or("", |symbol| text_if(symbol.is_keyword(), symbol))
}

fn text_if(wanted: bool, symbol: Symbol) -> &'static str {
    if wanted { str::from_utf8(symbol.name()).unwrap_or("") } else { "" }
}

/// Whether `symbol` is spelt as constants are, between asterisks.
pub(super) fn is_constant_name(symbol: Symbol) -> bool {
    !symbol.is_keyword() && symbol.name().starts_with(b"*") && symbol.name().ends_with(b"*")
}

/// Whether `symbol` evaluates to itself.
pub(super) fn is_self_evaluating(symbol: Symbol) -> bool {
    matches!(symbol, Symbol::T | Symbol::NIL) || symbol.is_keyword()
}

/// The elements of `list`, if it is a true list.
pub(super) fn elements(list: &Value) -> Option<Vec<&Value>> {
    let mut rest = list.iter();
    let elements = rest.by_ref().collect();
    rest.rest().is_nil().then_some(elements)
}

/// The elements of `list`, if it is a true list of `N`.
pub(super) fn exactly<const N: usize>(list: &Value) -> Option<[&Value; N]> {
    elements(list)?.try_into().ok()
}

/// The pairs of `list`, if it alternates keywords and values.
pub(super) fn keyword_pairs(list: &Value) -> Option<Vec<(&Value, &Value)>> {
    let is_keyword = |key: &Value| key.as_symbol().is_some_and(Symbol::is_keyword);
    let elements = elements(list)?;
    let (pairs, []) = elements.as_chunks() else { return None };
    pairs.iter().map(|&[key, value]| is_keyword(key).then_some((key, value))).collect()
}

/// The value that `form` quotes, if it is `(quote value)`.
pub(super) fn unquote(form: &Value) -> Option<&Value> {
    let [head, value] = exactly(form)?;
    (head.as_symbol() == Some(Symbol::QUOTE)).then_some(value)
}

/// `value` as a message shows it: short, between backticks, and in lower case where that is exact.
pub(super) fn show(value: impl Into<Value>) -> String {
    // As the line of source beside it is shown, and not a character for each byte.
    let bytes = value.into().abbreviated().to_bytes();
    let text = String::from_utf8_lossy(&bytes);
    if text.contains(['"', '|', '\\']) {
        format!("`{text}`")
    } else {
        format!("`{}`", text.to_ascii_lowercase())
    }
}

/// `count` and `noun`, in the plural unless `count` is 1.
pub(super) fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
