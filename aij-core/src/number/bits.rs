//! Integers as endless strings of bits, in two's complement.

use std::ops::{BitAnd, BitOr, BitXor, Not};

use num_bigint::BigInt;
use num_traits::Signed;

use super::Int::{self, Big, Small};
use super::integer::reusing;
use super::{check_size, limbs};
use crate::EvalError;

impl Int<'_> {
    /// The low 128 bits.
    #[inline]
    pub(super) fn low_bits(&self) -> i128 {
        match self {
            Small(n) => *n,
            Big(n) => {
                let low = limbs::low_words(n) as i128;
                if n.is_negative() { low.wrapping_neg() } else { low }
            }
        }
    }

    #[inline]
    pub(crate) fn is_even(&self) -> bool {
        self.low_bits() & 1 == 0
    }

    #[inline]
    pub(crate) fn bit(&self, index: u64) -> bool {
        match self {
            Small(n) => n >> index.min(127) & 1 == 1,
            Big(n) if index >= n.bits() => n.is_negative(),
            Big(n) => n.bit(index),
        }
    }

    /// The exponent, if the magnitude is a power of two.
    #[inline]
    pub(super) fn exact_log2(&self) -> Option<u64> {
        let zeros = match self {
            Small(n) => n.trailing_zeros().into(),
            Big(n) => n.trailing_zeros()?,
        };
        (zeros + 1 == self.bits()).then_some(zeros)
    }

    /// ACL2's `integer-length`.
    #[inline]
    pub(crate) fn length(&self) -> u64 {
        self.bits() - u64::from(self.is_negative() && self.exact_log2().is_some())
    }

    /// ACL2's `logcount`.
    pub(crate) fn count(&self) -> u64 {
        match self {
            Small(n) => (n ^ n >> 127).count_ones().into(),
            // The complement is the magnitude less one, which sets its trailing zeros.
            Big(n) if n.is_negative() => {
                n.magnitude().count_ones() - 1 + n.trailing_zeros().unwrap_or(0)
            }
            Big(n) => n.magnitude().count_ones(),
        }
    }

    /// This integer times 2^`count`, unless that would be too large.
    #[inline]
    pub(crate) fn shift_left(self, count: u64) -> Result<Int<'static>, EvalError> {
        let bits = self.bits().saturating_add(count);
        match self {
            Small(0) => Ok(Int::ZERO),
            Small(n) if bits < 128 => Ok(Small(n << count)),
            n => check_size(bits).map(|()| (&*n.into_big() << count).into()),
        }
    }

    /// The floor of this integer over 2^`count`.
    #[inline]
    pub(crate) fn shift_right(self, count: u64) -> Int<'static> {
        match self {
            Small(n) => Small(n >> count.min(127)),
            Big(n) if count >= n.bits() => Small(-i128::from(n.is_negative())),
            Big(n) => (&*n >> count).into(),
        }
    }
}

impl Not for Int<'_> {
    type Output = Int<'static>;

    #[inline]
    fn not(self) -> Int<'static> {
        match self {
            Small(n) => (!n).into(),
            Big(n) => (!n.into_owned()).into(),
        }
    }
}

/// `$decides` says that the high bits of a small operand decide those of the result, so that the
/// other operand's need not be read.
macro_rules! bitwise_operations {
    ($($trait:ident $method:ident $operator:tt $decides:expr;)*) => {$(
        impl $trait<Int<'_>> for Int<'_> {
            type Output = Int<'static>;

            #[inline(always)]
            fn $method(self, other: Int<'_>) -> Int<'static> {
                fn on_digits(x: Int, y: Int) -> BigInt {
                    reusing!(x.into_big(), $operator, y.into_big())
                }
                match (self, other) {
                    (Small(x), Small(y)) => (x $operator y).into(),
                    (Small(x), y) | (y, Small(x)) if $decides(x) => {
                        (x $operator y.low_bits()).into()
                    }
                    (x, y) => on_digits(x, y).into(),
                }
            }
        }
    )*};
}

bitwise_operations! {
    BitAnd bitand & |n: i128| n >= 0;
    BitOr bitor | i128::is_negative;
    BitXor bitxor ^ |_| false;
}
