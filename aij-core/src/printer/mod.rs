//! ACL2's printer: what `~x0` shows of a value, on one line.
//!
//! Text is made as it is written, so a tree that is far larger than its conses needs no memory.

#[cfg(test)]
mod tests;

use std::convert::Infallible;
use std::fmt::{self, Write as _};
use std::io;

use num_bigint::{BigInt, Sign};
use num_traits::One;
use smallvec::SmallVec;

use crate::host::interruption::record_output;
use crate::number::large::format_digits;
use crate::{BigRational, Package, Ref, Symbol, Value, View};

/// The characters that have names after `#\`.
pub(crate) const CHARACTER_NAMES: [(u8, &str); 6] = [
    (b' ', "Space"),
    (b'\n', "Newline"),
    (b'\t', "Tab"),
    (0x0c, "Page"),
    (0x7f, "Rubout"),
    (b'\r', "Return"),
];

/// A value, and how to print it. `Display` shows each 8-bit character as its Latin-1 letter.
///
/// ```
/// use aij_core::{Package, Symbol, Value};
///
/// let list = Value::list([Symbol::acl2("x").into(), Value::string("y")]);
/// assert_eq!(list.to_string(), r#"(|x| "y")"#);
/// assert_eq!(list.printed().in_package(Package::KEYWORD).to_bytes(), br#"(ACL2::|x| "y")"#);
/// ```
#[derive(Clone, Copy)]
pub struct Printed<'a> {
    value: Ref<'a>,
    package: Package,
    max_depth: usize,
    max_length: usize,
    max_bytes: usize,
    base: u32,
    marks_base: bool,
}

impl<'a> Ref<'a> {
    /// This value as ACL2 prints it in package ACL2.
    pub fn printed(self) -> Printed<'a> {
        Printed {
            value: self,
            package: Package::ACL2,
            max_depth: usize::MAX,
            max_length: usize::MAX,
            max_bytes: usize::MAX,
            base: 10,
            marks_base: false,
        }
    }

    /// This value for a message: long lists end in `...`, as does text past 600 characters.
    pub fn abbreviated(self) -> Printed<'a> {
        Printed { max_length: 24, max_bytes: 600, ..self.printed() }
    }
}

impl Value {
    /// See [`Ref::printed`].
    pub fn printed(&self) -> Printed<'_> {
        self.as_ref().printed()
    }

    /// See [`Ref::abbreviated`].
    pub fn abbreviated(&self) -> Printed<'_> {
        self.as_ref().abbreviated()
    }
}

impl Printed<'_> {
    /// With `package` as the current package.
    #[must_use]
    pub fn in_package(self, package: Package) -> Self {
        Self { package, ..self }
    }

    /// With `#` for lists nested below `max_depth`, and `...` for elements after `max_length`.
    #[must_use]
    pub fn eviscerated(self, max_depth: usize, max_length: usize) -> Self {
        Self { max_depth, max_length, ..self }
    }

    /// With numbers in `base`, which is 2, 8, 10 or 16, and marked as such if `marks_base`.
    pub(crate) fn in_base(self, base: u32, marks_base: bool) -> Self {
        Self { base, marks_base, ..self }
    }

    /// The text, in ACL2's 8-bit characters.
    pub fn to_bytes(self) -> Vec<u8> {
        let mut text = Vec::new();
        let Ok(()) = self.emit(|piece| -> Result<(), Infallible> {
            text.extend_from_slice(piece);
            Ok(())
        });
        text
    }

    /// Writes the text in ACL2's 8-bit characters, in small pieces: `out` should have a buffer.
    pub fn write_to(self, mut out: impl io::Write) -> io::Result<()> {
        self.emit(|piece| out.write_all(piece))
    }

    /// Gives the text to `out` piece by piece, until that fails.
    pub(crate) fn emit<E>(self, mut out: impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        let mut room = self.max_bytes;
        // `Err(None)` says that the room is used up.
        let result = self.tree(&mut |piece: &[u8]| {
            let Some(left) = room.checked_sub(piece.len()) else {
                out(&piece[..room])?;
                out(b"...")?;
                return Err(None);
            };
            record_output(room, left);
            room = left;
            out(piece).map_err(Some)
        });
        result.or_else(|stop| stop.map_or(Ok(()), Err))
    }

    fn tree<E>(&self, out: &mut impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        // For each open list: what is left of it, how many elements are shown, and their depth.
        let mut open = SmallVec::<(Ref, usize, usize), 16>::new();
        let (mut value, mut depth) = (self.value, 0);
        loop {
            match value.as_cons() {
                None => self.atom(value, out)?,
                Some(_) if depth >= self.max_depth => out(b"#")?,
                Some(_) if self.max_length == 0 => out(b"(...)")?,
                Some((car, cdr)) => {
                    depth += 1;
                    let quoted =
                        cdr.as_cons().filter(|(_, end)| end.is_nil() && self.max_length > 1);
                    if let (Some(Symbol::QUOTE), Some((constant, _))) = (car.as_symbol(), quoted) {
                        out(b"'")?;
                        value = constant;
                    } else {
                        out(b"(")?;
                        open.push((cdr, 1, depth));
                        value = car;
                    }
                    continue;
                }
            }
            value = loop {
                let Some((rest, shown, level)) = open.last_mut() else { return Ok(()) };
                match rest.as_cons() {
                    Some(_) if *shown >= self.max_length => out(b" ...")?,
                    Some((car, cdr)) => {
                        out(b" ")?;
                        (*rest, *shown, depth) = (cdr, *shown + 1, *level);
                        break car;
                    }
                    None if rest.is_nil() => {}
                    None => {
                        out(b" . ")?;
                        self.atom(*rest, out)?;
                    }
                }
                out(b")")?;
                open.pop();
            };
        }
    }

    fn atom<E>(&self, atom: Ref, out: &mut impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        match atom.view() {
            View::Fixnum(n) if self.base == 10 && !self.marks_base => {
                out(itoa::Buffer::new().format(n).as_bytes())
            }
            View::Fixnum(n) => self.rational(&n.into(), &BigInt::one(), out),
            View::Bignum(n) => self.rational(n, &BigInt::one(), out),
            View::Ratio(ratio) => self.rational(ratio.numer(), ratio.denom(), out),
            View::Complex(complex) => {
                let mut part = |before: &[u8], part: &BigRational| {
                    out(before)?;
                    self.rational(part.numer(), part.denom(), out)
                };
                part(b"#C(", &complex.real)?;
                part(b" ", &complex.imaginary)?;
                out(b")")
            }
            View::Character(code) => {
                out(b"#\\")?;
                match CHARACTER_NAMES.iter().find(|(named, _)| *named == code) {
                    Some((_, name)) => out(name.as_bytes()),
                    None => out(&[code]),
                }
            }
            View::String(bytes) => delimited(b'"', bytes, out),
            View::Array(_) => out(b"<stobj>"),
            View::Symbol(symbol) => {
                if symbol.is_keyword() {
                    out(b":")?;
                } else if !self.is_accessible(symbol) {
                    self.name(symbol.package().name(), out)?;
                    out(b"::")?;
                }
                self.name(symbol.name(), out)
            }
            View::Cons(..) => unreachable!("`tree` prints conses"),
        }
    }

    fn rational<E>(
        &self,
        numerator: &BigInt,
        denominator: &BigInt,
        out: &mut impl FnMut(&[u8]) -> Result<(), E>,
    ) -> Result<(), E> {
        let is_integer = denominator.is_one();
        if self.marks_base {
            out(match self.base {
                2 => b"#b",
                8 => b"#o",
                16 => b"#x",
                _ if is_integer => b"",
                _ => b"#10r",
            })?;
        }
        if numerator.sign() == Sign::Minus {
            out(b"-")?;
        }
        out(self.digits(numerator).as_bytes())?;
        if !is_integer {
            out(b"/")?;
            out(self.digits(denominator).as_bytes())?;
        } else if self.marks_base && self.base == 10 {
            out(b".")?;
        }
        Ok(())
    }

    fn digits(&self, n: &BigInt) -> String {
        // Even the first digits of a huge integer take long to find.
        if n.bits() / 4 > self.max_bytes as u64 {
            return format!("#<integer of {} bits>", n.bits());
        }
        let mut digits = format_digits(n.magnitude(), self.base);
        digits.make_ascii_uppercase();
        digits
    }

    fn name<E>(&self, name: &[u8], out: &mut impl FnMut(&[u8]) -> Result<(), E>) -> Result<(), E> {
        if needs_bars(name, self.base) { delimited(b'|', name, out) } else { out(name) }
    }

    fn is_accessible(&self, symbol: Symbol) -> bool {
        let home = symbol.package();
        home == self.package
            || self.package.find_symbol(symbol.name()) == Some(symbol)
            // Printing must not define ACL2, which a program may still want to do in its own way.
            || home == Package::COMMON_LISP && !self.package.is_defined()
    }
}

fn delimited<E>(
    delimiter: u8,
    mut text: &[u8],
    out: &mut impl FnMut(&[u8]) -> Result<(), E>,
) -> Result<(), E> {
    out(&[delimiter])?;
    while let Some(at) = text.iter().position(|&c| c == delimiter || c == b'\\') {
        out(&text[..at])?;
        out(&[b'\\', text[at]])?;
        text = &text[at + 1..];
    }
    out(text)?;
    out(&[delimiter])
}

/// ACL2's `may-need-slashes`: whether some Lisp might read `name` as something else.
pub(crate) fn needs_bars(name: &[u8], base: u32) -> bool {
    let is_special = |c: &u8| {
        matches!(c, 0..=b' ' | b'"' | b'#' | b'\''..=b')' | b',' | b':' | b';' | b'\\')
            || matches!(c, b'`'..=b'z' | b'|')
            || matches!(c, 127..=160 | 168 | 170 | 175 | 178..=181 | 184..=186 | 188..=190)
            || matches!(c, 224..=246 | 248..)
    };
    name.iter().all(|&c| c == b'.')
        || name.iter().any(is_special)
        || is_potential_number(name, base)
}

fn is_potential_number(name: &[u8], base: u32) -> bool {
    let is_digit =
        |c: &u8| c.is_ascii_digit() || base == 16 && c.is_ascii_hexdigit() && !name.contains(&b'.');
    let may_start = |c: &u8| is_digit(c) || b"+-.^_".contains(c);
    // A letter that is not a digit may mark an exponent, but not straight after another letter.
    let may_follow = |pair: &[u8]| {
        let [before, c] = [pair[0], pair[1]];
        may_start(&c) || c == b'/' || c.is_ascii_alphabetic() && !before.is_ascii_alphabetic()
    };
    name.first().is_some_and(may_start)
        && name.iter().any(is_digit)
        && !matches!(name.last(), Some(b'+' | b'-'))
        && name.windows(2).all(may_follow)
}

impl fmt::Display for Printed<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if f.width().is_some() {
            return f.pad(&self.to_bytes().into_iter().map(char::from).collect::<String>());
        }
        self.emit(|piece| match str::from_utf8(piece) {
            Ok(text) if text.is_ascii() => f.write_str(text),
            _ => piece.iter().try_for_each(|&code| f.write_char(code.into())),
        })
    }
}

macro_rules! formatted_as_acl2_prints {
    ($($type:ty, $this:ident => $value:expr;)*) => {$(
        impl fmt::Display for $type {
            fn fmt(&$this, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(&$value.printed(), f)
            }
        }

        impl fmt::Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::Display::fmt(self, f)
            }
        }
    )*};
}

formatted_as_acl2_prints! {
    Value, self => self;
    Ref<'_>, self => self;
    Symbol, self => Ref::symbol(*self);
}
