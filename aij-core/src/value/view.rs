//! What a value is, in a form that safe code can match on.

use num_bigint::BigInt;

use crate::Symbol;

/// A rational of any size.
pub type BigRational = num_rational::Ratio<BigInt>;

/// One level of a value. `T` is how the fields of a cons are referred to.
///
/// Each number has exactly one form, the first of these that can hold it.
#[derive(Clone, Copy, Debug)]
pub enum View<'a, T> {
    /// An integer from -2^62 to 2^62 - 1.
    Fixnum(i64),
    /// Any other integer.
    Bignum(&'a BigInt),
    /// A rational in lowest terms whose denominator is above 1.
    Ratio(&'a BigRational),
    /// A complex rational whose imaginary part is not 0.
    Complex(&'a Complex),
    /// One of ACL2's 256 characters.
    Character(u8),
    /// A string of them.
    String(&'a [u8]),
    /// A symbol.
    Symbol(Symbol),
    /// A car and a cdr.
    Cons(T, T),
    /// A mutable array, such as a stobj, by its identity. It is equal only to itself.
    Array(u64),
}

/// The parts of a complex rational, each in lowest terms.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Complex {
    /// The real part.
    pub real: BigRational,
    /// The imaginary part.
    pub imaginary: BigRational,
}

impl<T> View<'_, T> {
    /// The one kind that this value is of.
    #[inline]
    pub fn kind(&self) -> Kinds {
        match self {
            View::Fixnum(_) | View::Bignum(_) => Kinds::INTEGER,
            View::Ratio(_) => Kinds::RATIO,
            View::Complex(_) => Kinds::COMPLEX,
            View::Character(_) => Kinds::CHARACTER,
            View::String(_) => Kinds::STRING,
            View::Symbol(Symbol::NIL) => Kinds::NIL,
            View::Symbol(Symbol::T) => Kinds::T,
            View::Symbol(_) => Kinds::OTHER_SYMBOL,
            View::Cons(..) => Kinds::CONS,
            View::Array(_) => Kinds::ARRAY,
        }
    }
}

bitflags::bitflags! {
    /// A set of kinds of value.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Kinds: u16 {
        /// Integers of any size.
        const INTEGER = 1;
        /// Rationals that are not integers.
        const RATIO = 1 << 1;
        /// Numbers that are not rational.
        const COMPLEX = 1 << 2;
        /// Characters.
        const CHARACTER = 1 << 3;
        /// Strings.
        const STRING = 1 << 4;
        /// The symbol `NIL`.
        const NIL = 1 << 5;
        /// The symbol `T`.
        const T = 1 << 6;
        /// Symbols but `T` and `NIL`.
        const OTHER_SYMBOL = 1 << 7;
        /// Conses.
        const CONS = 1 << 8;
        /// Mutable arrays.
        const ARRAY = 1 << 9;

        /// What `rationalp` accepts.
        const RATIONAL = Self::INTEGER.bits() | Self::RATIO.bits();
        /// What `acl2-numberp` accepts.
        const NUMBER = Self::RATIONAL.bits() | Self::COMPLEX.bits();
        /// What `booleanp` accepts.
        const BOOLEAN = Self::NIL.bits() | Self::T.bits();
        /// What `symbolp` accepts.
        const SYMBOL = Self::BOOLEAN.bits() | Self::OTHER_SYMBOL.bits();
        /// What `listp` accepts.
        const LIST = Self::NIL.bits() | Self::CONS.bits();
        /// Every kind.
        const ANY = (1 << 10) - 1;
        /// No kind: the result of what never returns.
        const NEVER = 0;
    }
}
