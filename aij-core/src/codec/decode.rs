//! Reads the format. No count in the input is trusted with an allocation.

use std::borrow::Cow;

use num_bigint::{BigInt, Sign};
use num_traits::One;

use super::DecodeError::{self, Damaged};
use super::{Content, FIRST_DICTIONARY, FIRST_PACKAGES, FIRST_SYMBOLS, VERSION, other, tag};
use crate::number::{Fraction, Int};
use crate::{BigRational, Complex, Package, Symbol, Value};

/// How many imports a world's packages may have in all. A run of any length takes a few bytes.
const MAX_IMPORTS: usize = 1 << 22;
/// A ratio is checked to be in lowest terms if a part has at most this many bits. The check is
/// quadratic, and only a forged checksum could let another through.
const MAX_CHECKED_BITS: u64 = 1 << 16;

const ENDS_EARLY: DecodeError = Damaged("it ends early");
const DANGLING: DecodeError = Damaged("a reference leads nowhere");
const BAD_NUMBER: DecodeError = Damaged("a number is malformed");

type Decoded<T> = Result<T, DecodeError>;

pub(super) struct Decoder<'b> {
    rest: &'b [u8],
    packages: Vec<Package>,
    dictionary: Cow<'static, [Symbol]>,
    last_name: Vec<u8>,
    symbols: Vec<Symbol>,
}

/// An item that later items complete.
enum Open {
    /// Its parts are those from `start` up to `end`.
    List { start: usize, end: u64, has_tail: bool },
    /// It is the shared item with this number.
    Shared(usize),
}

impl<'b> Decoder<'b> {
    pub(super) fn decode(content: Content, bytes: &'b [u8]) -> Decoded<Value> {
        let name = if content == Content::Value { "value" } else { "world" };
        let mut decoder = Self {
            rest: bytes.strip_prefix(content.magic()).ok_or(DecodeError::Unrecognized(name))?,
            packages: Vec::new(),
            dictionary: Cow::Borrowed(&FIRST_DICTIONARY),
            last_name: Vec::new(),
            symbols: FIRST_SYMBOLS.into(),
        };
        let version = decoder.number()?;
        if !(1..=VERSION).contains(&version) {
            return Err(DecodeError::Version(version));
        }
        // Packages and symbols are for ever, so none is made from bytes that may be damaged.
        let (body, checksum) = decoder.rest.split_last_chunk::<4>().ok_or(ENDS_EARLY)?;
        if crc32fast::hash(&bytes[..bytes.len() - 4]).to_le_bytes() != *checksum {
            return Err(Damaged("it does not match its checksum"));
        }
        decoder.rest = body;
        decoder.packages(content)?;
        let value = decoder.value()?;
        if decoder.rest.is_empty() { Ok(value) } else { Err(Damaged("it goes on after its end")) }
    }

    fn packages(&mut self, content: Content) -> Decoded<()> {
        if content == Content::Value {
            Package::define_standard();
            self.packages.extend(FIRST_PACKAGES);
        }
        for _ in 0..self.number()? {
            let name = self.bytes()?;
            let package = match content {
                Content::Value => find_package(name)?,
                Content::World => Package::merge(name, self.imports()?)?,
            };
            self.packages.push(package);
        }
        Ok(())
    }

    fn imports(&mut self) -> Decoded<&[Symbol]> {
        let start = self.dictionary.len();
        let end = self.size()?.saturating_add(start);
        if end > MAX_IMPORTS {
            return Err(Damaged("its packages import more than four million symbols"));
        }
        while self.dictionary.len() < end {
            match self.head()? {
                (tag::NAMED_SYMBOL, package) => {
                    let symbol = self.named_symbol(package)?;
                    self.dictionary.to_mut().push(symbol);
                }
                (tag::LISTED_SYMBOL, first) => {
                    let first = usize::try_from(first).map_err(|_| DANGLING)?;
                    let run = first..=self.size()?.saturating_add(first);
                    self.dictionary.get(run.clone()).ok_or(DANGLING)?;
                    self.dictionary.to_mut().extend_from_within(run);
                }
                _ => return Err(Damaged("an import is not a symbol")),
            }
        }
        Ok(&self.dictionary[start..])
    }

    fn value(&mut self) -> Decoded<Value> {
        let mut open = Vec::new();
        let mut parts = Vec::new();
        let mut shared: Vec<Option<Value>> = Vec::new();
        loop {
            let mut value = match self.head()? {
                (tag::KNOWN_SYMBOL, n) => (*nth(&self.symbols, n)?).into(),
                (kind @ (tag::LISTED_SYMBOL | tag::NAMED_SYMBOL), n) => {
                    let listed = kind == tag::LISTED_SYMBOL;
                    let symbol =
                        if listed { *nth(&self.dictionary, n)? } else { self.named_symbol(n)? };
                    self.symbols.push(symbol);
                    symbol.into()
                }
                (tag::INTEGER, n) => unzigzag(n).into(),
                (tag::LIST, n @ 2..) => {
                    let (start, has_tail) = (parts.len(), n % 2 == 1);
                    open.push(Open::List { start, end: start as u64 + n.div_ceil(2), has_tail });
                    continue;
                }
                (tag::STRING, length) => Value::string(self.take(length)?),
                (tag::AGAIN, n) => nth(&shared, n)?.clone().ok_or(DANGLING)?,
                (tag::OTHER, other::SHARED) => {
                    open.push(Open::Shared(shared.len()));
                    shared.push(None);
                    continue;
                }
                (tag::OTHER, other::CHARACTER) => Value::character(self.take(1)?[0]),
                (tag::OTHER, other::COMPLEX) => {
                    let mut part = || self.head().and_then(|head| self.rational(head));
                    Complex { real: part()?, imaginary: part()? }.into()
                }
                head => self.rational(head)?.into(),
            };
            loop {
                match open.last() {
                    None => return Ok(value),
                    Some(&Open::Shared(number)) => shared[number] = Some(value.clone()),
                    Some(&Open::List { end, .. }) if parts.len() as u64 + 1 < end => {
                        parts.push(value);
                        break;
                    }
                    Some(&Open::List { start, has_tail, .. }) => {
                        let tail = if has_tail { value } else { Value::cons(value, Value::NIL) };
                        value = Value::list_with_tail(parts.drain(start..), tail);
                    }
                }
                open.pop();
            }
        }
    }

    fn named_symbol(&mut self, package: u64) -> Decoded<Symbol> {
        let (common, rest) = (self.take(1)?[0], self.bytes()?);
        self.last_name.truncate(common.into());
        self.last_name.extend_from_slice(rest);
        let symbol = nth(&self.packages, package)?.try_intern(&self.last_name);
        symbol.map_err(|error| DecodeError::TooManySymbols(error.to_string()))
    }

    fn rational(&mut self, head: (u64, u64)) -> Decoded<BigRational> {
        if head != (tag::OTHER, other::RATIO) {
            return Ok(self.integer(head)?.into());
        }
        let mut part = || self.head().and_then(|head| self.integer(head));
        let (above, below) = (part()?, part()?);
        let is_reduced = || {
            let (numerator, denominator) = (Int::from(&above), Int::from(&below));
            Fraction::reduced(numerator, denominator.borrow()).denominator == denominator
        };
        if below <= BigInt::one()
            || above.bits().min(below.bits()) <= MAX_CHECKED_BITS && !is_reduced()
        {
            return Err(BAD_NUMBER);
        }
        Ok(BigRational::new_raw(above, below))
    }

    fn integer(&mut self, head: (u64, u64)) -> Decoded<BigInt> {
        let sign = match head {
            (tag::INTEGER, n) => return Ok(unzigzag(n).into()),
            (tag::OTHER, other::POSITIVE) => Sign::Plus,
            (tag::OTHER, other::NEGATIVE) => Sign::Minus,
            _ => return Err(Damaged("an item is of no known kind")),
        };
        let magnitude = self.bytes()?;
        if magnitude.len() as u64 > Value::MAX_INTEGER_BITS / 8 {
            return Err(BAD_NUMBER);
        }
        Ok(BigInt::from_bytes_le(sign, magnitude))
    }

    fn bytes(&mut self) -> Decoded<&'b [u8]> {
        self.number().and_then(|length| self.take(length))
    }

    fn take(&mut self, length: u64) -> Decoded<&'b [u8]> {
        usize::try_from(length)
            .ok()
            .and_then(|length| self.rest.split_off(..length))
            .ok_or(ENDS_EARLY)
    }

    /// The tag and `n` of an item.
    #[inline]
    fn head(&mut self) -> Decoded<(u64, u64)> {
        self.number().map(|head| (head % (1 << tag::BITS), head >> tag::BITS))
    }

    fn size(&mut self) -> Decoded<usize> {
        self.number()?.try_into().map_err(|_| BAD_NUMBER)
    }

    #[inline]
    fn number(&mut self) -> Decoded<u64> {
        let mut n = 0;
        for shift in (0..u64::BITS).step_by(7) {
            let Some(&byte) = self.rest.split_off_first() else { return Err(ENDS_EARLY) };
            n |= u64::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                return Ok(n);
            }
        }
        Err(BAD_NUMBER)
    }
}

pub(super) fn find_package(name: &[u8]) -> Decoded<Package> {
    let undefined = || {
        DecodeError::UndefinedPackage(String::from_utf8_lossy(&name[..name.len().min(100)]).into())
    };
    Package::find(name).ok_or_else(undefined)
}

fn nth<T>(table: &[T], index: u64) -> Decoded<&T> {
    usize::try_from(index).ok().and_then(|index| table.get(index)).ok_or(DANGLING)
}

fn unzigzag(n: u64) -> i64 {
    (n >> 1) as i64 ^ -((n & 1) as i64)
}
