//! The binary encoding of values and of worlds.
//!
//! Shared parts are written once and are shared again when read. The same input gives the same
//! bytes in every process. Decoding takes no machine stack, and memory in proportion to its input.
//!
//! # Format
//!
//! Values are in version 1. Worlds are in version 2, which adds two codes to version 1: class 4
//! and the type 1. So one decoder reads both.
//!
//! A *number* is unsigned LEB128, and *bytes* are a number and then that many bytes.
//!
//! | Field | Holds |
//! |---|---|
//! | magic | `AIJV` for a value, `AIJW` for a world |
//! | version | a number |
//! | packages | a number, then for each package its name as bytes and, in a world, its imports |
//! | value | one item |
//! | checksum | the CRC-32 of all before it, in four bytes, the least first |
//!
//! A world lists all its packages, in an order in which they can be defined. A value lists those of
//! its symbols, which must be defined already; KEYWORD, COMMON-LISP and ACL2 come first, unlisted.
//!
//! An item starts with a number, whose low three bits are its tag and whose other bits are `n`.
//!
//! | Tag | Item |
//! |---|---|
//! | 0 | The `n`th symbol that tags 1 and 2 have given in the value, after `NIL`, `T` and `QUOTE` |
//! | 1 | The symbol at position `n` of the dictionary |
//! | 2 | A symbol of the `n`th package. A byte says how many characters start both its name and the last name so given; the rest follows as bytes |
//! | 3 | The integer `n / 2` if `n` is even, else `-(n + 1) / 2` |
//! | 4 | A list of `n / 2` items, and if `n` is odd one more item, its tail |
//! | 5 | A string of the next `n` bytes |
//! | 6 | The `n`th shared item again |
//! | 7 | By `n`: 0, the next item, which is shared; 1 and 2, a positive and a negative integer, its magnitude as bytes, the least first; 3, a ratio, as two integer items; 4, a complex number, as two rational items; 5, a character, as a byte |
//!
//! The *dictionary* starts as the 978 symbols of Common Lisp in the order of their names, then
//! the same in the order of `(pkg-imports "ACL2")`. Each import is added to it as it is read.
//! Imports are a number, and then items until there are that many symbols: one of tag 2, or one of
//! tag 1 and a number, which says how many more symbols to take from the positions that follow.
//!
//! The value of a world is the list `(packages targets constants macros aliases definitions)`. A
//! package is its name, a constant `(name value)`, a macro `(name lambda-list guard body)`, an
//! alias `(macro function)`, and a definition `(name formals guard class outputs kind body)`.
//! Classes are 0 verified, 1 unverified, 2 program, 3 top level and 4 code equation. Kinds are 0 for
//! a term, 1 for a native (with the body `NIL`), 2 for an attachment, and 3 for the reason, in UTF-8,
//! why it is unavailable. A definition with stobjs or dfs ends with two more lists, the types of its
//! arguments and of its values: a stobj's name, 1 for a df, or `NIL`.

mod decode;
mod encode;
#[cfg(test)]
mod tests;
mod world;

use once_cell::sync::Lazy;

use crate::{Package, PackageError, Symbol, TermError, Value, World};
use decode::Decoder;
use encode::Encoder;

/// The latest version of the format. This library reads it and every earlier one.
pub const VERSION: u64 = 2;

/// Why bytes could not be decoded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// The bytes do not start as an encoding of this does: "value" or "world".
    #[error("the data is not an encoded {0}")]
    Unrecognized(&'static str),
    /// The bytes are in another version of the format.
    #[error("the data is in format {0}, and this version reads formats 1 to {VERSION}")]
    Version(u64),
    /// The bytes are cut short or changed; this is how it shows.
    #[error("the data is damaged: {0}")]
    Damaged(&'static str),
    /// A symbol is in a package that this process has not defined.
    #[error("the package {0} is not defined")]
    UndefinedPackage(String),
    /// A new symbol would exceed the limit on symbols, as this message says.
    #[error("cannot make a symbol: {0}")]
    TooManySymbols(String),
    /// A package of the world cannot be defined in this process.
    #[error(transparent)]
    Package(#[from] PackageError),
    /// The definition of this function or macro is not valid.
    #[error("in the definition of {0}, {1}")]
    Definition(Symbol, TermError),
}

/// The bytes of `value`.
///
/// # Panics
/// If the value has a mutable array in it.
///
/// ```
/// use aij_core::{Value, codec};
///
/// let value = Value::list([Value::from(1), Value::string("two")]);
/// assert_eq!(codec::decode_value(&codec::encode_value(&value)), Ok(value));
/// ```
pub fn encode_value(value: &Value) -> Vec<u8> {
    Encoder::encode(Content::Value, &[], value)
}

/// The value that [`encode_value`] made these bytes of. Its symbols' packages must be defined.
pub fn decode_value(bytes: &[u8]) -> Result<Value, DecodeError> {
    Decoder::decode(Content::Value, bytes)
}

/// The bytes of `world`, with the definitions of its packages and of all others that it uses.
pub fn encode_world(world: &World) -> Vec<u8> {
    Encoder::encode(Content::World, &world.packages, &world::to_value(world))
}

/// The world that [`encode_world`] made these bytes of. This defines its packages.
pub fn decode_world(bytes: &[u8]) -> Result<World, DecodeError> {
    world::from_value(&Decoder::decode(Content::World, bytes)?, bytes.len())
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Content {
    Value,
    World,
}

impl Content {
    /// The version in which such content is written.
    fn version(self) -> u64 {
        if self == Self::Value { 1 } else { VERSION }
    }

    fn magic(self) -> &'static [u8] {
        if self == Self::Value { b"AIJV" } else { b"AIJW" }
    }
}

mod tag {
    pub(super) const BITS: u32 = 3;
    pub(super) const KNOWN_SYMBOL: u64 = 0;
    pub(super) const LISTED_SYMBOL: u64 = 1;
    pub(super) const NAMED_SYMBOL: u64 = 2;
    pub(super) const INTEGER: u64 = 3;
    pub(super) const LIST: u64 = 4;
    pub(super) const STRING: u64 = 5;
    pub(super) const AGAIN: u64 = 6;
    pub(super) const OTHER: u64 = 7;
}

/// The values of `n` for [`tag::OTHER`].
mod other {
    pub(super) const SHARED: u64 = 0;
    pub(super) const POSITIVE: u64 = 1;
    pub(super) const NEGATIVE: u64 = 2;
    pub(super) const RATIO: u64 = 3;
    pub(super) const COMPLEX: u64 = 4;
    pub(super) const CHARACTER: u64 = 5;
}

const FIRST_PACKAGES: [Package; 3] = [Package::KEYWORD, Package::COMMON_LISP, Package::ACL2];
const FIRST_SYMBOLS: [Symbol; 3] = [Symbol::NIL, Symbol::T, Symbol::QUOTE];

/// What the dictionary starts as.
static FIRST_DICTIONARY: Lazy<Vec<Symbol>> = Lazy::new(|| {
    let mut names: Vec<_> =
        include_str!("../package/common-lisp-symbols.txt").split_ascii_whitespace().collect();
    let count = names.len();
    names.extend_from_within(..);
    names[..count].sort_unstable();
    names.into_iter().map(|name| Package::COMMON_LISP.intern(name)).collect()
});
