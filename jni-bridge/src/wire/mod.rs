//! The 64-bit words in which values cross JNI, the same in both directions.
//!
//! A word is a payload of 58 bits, two flags and a [`Tag`]. Values are written in prefix order. A
//! cons is a word with [`CELL`] set and then its cdr; the rest of that word is its car, or
//! [`Tag::NEXT`] if the car follows first. So a list of small atoms takes one word an element.
//!
//! The format is never stored: the Java classes refuse a library of another version.

mod packed;
mod positions;
mod read;
mod write;

pub(crate) use packed::Segment;
pub(crate) use read::{Malformed, Reader, one_word};
pub(crate) use write::{Crossing, Message};

/// One word of a message.
pub(crate) type Word = i64;

/// What a word stands for. `Wire.java` has the same numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Tag(Word);

impl Tag {
    /// The payload.
    const INTEGER: Self = Self(0);
    /// The character with that code.
    const CHARACTER: Self = Self(1);
    /// The symbol with that index.
    const SYMBOL: Self = Self(2);
    /// From Java: the value behind that handle.
    const HANDLE: Self = Self(3);
    /// The value that starts at that position, whose word has [`SHARED`] set.
    const REPEAT: Self = Self(4);
    /// The value that follows.
    pub(crate) const NEXT: Self = Self(5);
    /// The next word, as an integer.
    const LONG: Self = Self(6);
    /// That many bytes of big-endian two's complement, padded to whole words.
    const BIGNUM: Self = Self(7);
    /// That many characters, padded to whole words.
    const STRING: Self = Self(8);
    /// A numerator and a denominator follow.
    const RATIO: Self = Self(9);
    /// A real and an imaginary part follow.
    const COMPLEX: Self = Self(10);
    /// To Java: a cons behind a new handle. The payload is twice the handle, plus one if Java may
    /// have met the value before.
    const REMOTE_CONS: Self = Self(11);
    /// Likewise, a string.
    const REMOTE_STRING: Self = Self(12);
    /// Likewise, a number.
    const REMOTE_NUMBER: Self = Self(13);
    /// Likewise, a stobj.
    const REMOTE_STOBJ: Self = Self(14);
    /// In a call's result: the stobj that was its argument at that position.
    const ARGUMENT: Self = Self(15);

    #[inline]
    pub(crate) const fn with(self, payload: i64) -> Word {
        payload << PAYLOAD_SHIFT | self.0
    }

    #[inline]
    const fn of(word: Word) -> Self {
        Self(word & (CELL - 1))
    }
}

/// The word starts a cons.
const CELL: Word = 1 << 4;
/// What the word starts is repeated later.
const SHARED: Word = 1 << 5;
const PAYLOAD_SHIFT: u32 = 6;

/// Stands for the rest of the list at the end of a [`Segment`].
const TAIL: Word = Tag::REPEAT.with(-1);

/// A value of this many words is worth a handle.
const LARGE: usize = 64;

#[inline]
const fn payload(word: Word) -> i64 {
    word >> PAYLOAD_SHIFT
}
