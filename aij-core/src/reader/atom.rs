//! The values of tokens: numbers, symbols, strings and characters.

use num_bigint::{BigInt, BigUint};
use smallvec::SmallVec;

use super::{ReadErrorKind, invalid};
use crate::number::large::multiply;
use crate::number::{Fraction, Int};
use crate::printer::CHARACTER_NAMES;
use crate::{Package, Value};

type Read = Result<Value, ReadErrorKind>;

/// Some of the user's text, for a message.
fn excerpt(text: &[u8]) -> String {
    const LENGTH: usize = 60;
    let shown = String::from_utf8_lossy(&text[..text.len().min(LENGTH)]);
    if text.len() > LENGTH { format!("{shown}...") } else { shown.into_owned() }
}

/// Why this token, which starts with `#`, is not read.
pub(super) fn refusal(token: &[u8]) -> ReadErrorKind {
    let length = 2 + token[1..].iter().take_while(|c| c.is_ascii_digit()).count();
    match token.get(length - 1).map(u8::to_ascii_uppercase) {
        Some(b'.' | b'{' | b'U' | b'F' | b'=' | b'#' | b',' | b'@' | b'Y' | b'Z') => {
            ReadErrorKind::Unsupported(excerpt(&token[..length]))
        }
        _ => invalid(format!("{} starts no ACL2 object", excerpt(token))),
    }
}

#[inline]
pub(super) fn word(text: &[u8], package: Package) -> Read {
    if matches!(text[0], b'0'..=b'9' | b'+' | b'-' | b'.') {
        let number = text.strip_suffix(b".").filter(|_| !text.contains(&b'/')).unwrap_or(text);
        if let Some(number) = rational(number, 10) {
            return number;
        } else if is_float(text) {
            return Err(invalid(format!("ACL2 has no floating-point numbers: {}", excerpt(text))));
        } else if text.iter().all(|&c| c == b'.') {
            return Err(invalid("a name cannot be only dots"));
        }
    }
    symbol(text, package)
}

pub(super) fn in_radix(text: &[u8], radix: u32) -> Read {
    let wrong = || Err(invalid(format!("\"{}\" is not a rational in base {radix}", excerpt(text))));
    rational(text, radix).unwrap_or_else(wrong)
}

/// `None` if `text` is not a rational's.
#[inline]
fn rational(text: &[u8], radix: u32) -> Option<Read> {
    let count_digits =
        |text: &[u8]| text.iter().take_while(|&&c| char::from(c).is_digit(radix)).count();
    let unsigned = without_sign(text);
    let (above, rest) = unsigned.split_at(count_digits(unsigned));
    let below = match rest {
        _ if above.is_empty() => return None,
        [] => None,
        [b'/', below @ ..] if !below.is_empty() && count_digits(below) == below.len() => {
            Some(below)
        }
        _ => return None,
    };
    let value = || {
        let magnitude = natural(above, radix)?;
        let numerator = if text[0] == b'-' { -magnitude } else { magnitude };
        match (numerator, below.map(|below| natural(below, radix)).transpose()?) {
            (Int::Small(n), None) => Ok(n.into()),
            (n, None) => Ok(n.into_big().into_owned().into()),
            (_, Some(Int::Small(0))) => Err(invalid("a ratio's denominator cannot be 0")),
            (n, Some(d)) => {
                Ok(Fraction::reduced(n, d).into_checked().map_err(|_| too_large())?.into())
            }
        }
    };
    Some(value())
}

fn without_sign(text: &[u8]) -> &[u8] {
    if let [b'+' | b'-', rest @ ..] = text { rest } else { text }
}

fn too_large() -> ReadErrorKind {
    invalid(format!("an integer cannot have more than {} bits", Value::MAX_INTEGER_BITS))
}

#[inline]
fn natural(digits: &[u8], radix: u32) -> Result<Int<'static>, ReadErrorKind> {
    let step = |n: u64, &c| {
        n.checked_mul(radix.into())?.checked_add(char::from(c).to_digit(radix)?.into())
    };
    if let Some(n) = digits.iter().try_fold(0, step) {
        return Ok(Int::Small(n.into()));
    }
    let digits = &digits[digits.iter().take_while(|&&c| c == b'0').count()..];
    if (digits.len() - 1) as f64 * f64::from(radix).log2() >= Value::MAX_INTEGER_BITS as f64 {
        return Err(too_large());
    }
    let n = by_halves(digits, radix, &mut Vec::new());
    if n.bits() > Value::MAX_INTEGER_BITS { Err(too_large()) } else { Ok(BigInt::from(n).into()) }
}

/// num-bigint's own parsing is quadratic. `powers[k]` is the weight of `SHORT << k` digits.
fn by_halves(digits: &[u8], radix: u32, powers: &mut Vec<BigUint>) -> BigUint {
    const SHORT: usize = 512;
    if digits.len() <= SHORT || radix.is_power_of_two() {
        return BigUint::parse_bytes(digits, radix).expect("the digits have been checked");
    }
    let level = ((digits.len() - 1) / SHORT).ilog2() as usize;
    while powers.len() <= level {
        let first = || BigUint::from(radix).pow(SHORT as u32);
        powers.push(powers.last().map_or_else(first, |power| multiply(power, power)));
    }
    let (high, low) = digits.split_at(digits.len() - (SHORT << level));
    multiply(&by_halves(high, radix, powers), &powers[level]) + by_halves(low, radix, powers)
}

fn is_float(text: &[u8]) -> bool {
    let all_digits = |part: &[u8]| part.iter().all(u8::is_ascii_digit);
    let mut parts = without_sign(text).splitn(2, |c| b"ESFDL".contains(&c.to_ascii_uppercase()));
    let (mantissa, exponent) = (parts.next().unwrap_or_default(), parts.next().map(without_sign));
    mantissa.iter().any(u8::is_ascii_digit)
        && mantissa.splitn(2, |&c| c == b'.').all(all_digits)
        && exponent.is_none_or(|digits| !digits.is_empty() && all_digits(digits))
}

#[inline]
fn symbol(text: &[u8], current: Package) -> Read {
    let mut name = SmallVec::<u8, 64>::from(text);
    if !text.iter().any(|c| matches!(c, b':' | b'|' | b'\\')) {
        name.make_ascii_uppercase();
        return intern(current, &name);
    }
    name.clear();
    // Where in `name` each colon that is not escaped would be.
    let mut colons = SmallVec::<usize, 2>::new();
    let (mut characters, mut is_in_bars) = (text.iter().copied(), false);
    let mut ends_in_colon = false;
    while let Some(c) = characters.next() {
        ends_in_colon = c == b':' && !is_in_bars;
        match c {
            b'\\' => name.extend(characters.next()),
            b'|' => is_in_bars = !is_in_bars,
            _ if is_in_bars => name.push(c),
            b':' => colons.push(name.len()),
            _ => name.push(c.to_ascii_uppercase()),
        }
    }
    let (package, start) = match colons[..] {
        [] => (current, 0),
        [0] if !ends_in_colon => (Package::KEYWORD, 0),
        [at] | [at, _] if at > 0 && colons.last() == Some(&at) && !ends_in_colon => {
            (package_named(&name[..at])?, at)
        }
        _ => return Err(invalid(format!("the colons in {} are misplaced", excerpt(text)))),
    };
    if colons.len() == 1 && package != Package::KEYWORD && package != Package::COMMON_LISP {
        return Err(invalid(format!("{} needs two colons after its package", excerpt(text))));
    }
    intern(package, &name[start..])
}

#[inline]
fn intern(package: Package, name: &[u8]) -> Read {
    package
        .try_intern(name)
        .map(Value::from)
        .map_err(|error| invalid(format!("cannot make the symbol {}: {error}", excerpt(name))))
}

pub(super) fn package_named(name: &[u8]) -> Result<Package, ReadErrorKind> {
    let nicknamed = || (name == b"CL").then_some(Package::COMMON_LISP);
    Package::find(name)
        .or_else(nicknamed)
        .ok_or_else(|| ReadErrorKind::UnknownPackage(excerpt(name)))
}

/// `token` has its quotation marks.
pub(super) fn string(token: &[u8]) -> Value {
    let text = &token[1..token.len() - 1];
    if !text.contains(&b'\\') {
        return Value::string(text);
    }
    let mut characters = text.iter().copied();
    let unescaped =
        || characters.next().and_then(|c| if c == b'\\' { characters.next() } else { Some(c) });
    Value::string(std::iter::from_fn(unescaped).collect::<Vec<_>>())
}

/// `name` is what follows `#\`.
pub(super) fn character(name: &[u8]) -> Read {
    if let &[code] = name {
        return Ok(Value::character(code));
    }
    let known =
        CHARACTER_NAMES.iter().find(|(_, known)| name.eq_ignore_ascii_case(known.as_bytes()));
    known.map(|&(code, _)| Value::character(code)).ok_or_else(|| {
        let names = CHARACTER_NAMES.map(|(_, name)| name).join(", ");
        invalid(format!("#\\{} is not one 8-bit character, nor one of {names}", excerpt(name)))
    })
}
