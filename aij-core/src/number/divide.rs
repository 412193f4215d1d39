//! Quotients and remainders of integers. No divisor here is 0.

use std::cmp::Ordering;

use num_bigint::{BigInt, Sign};

use super::Int::{self, Big, Small};
use super::{large, limbs};

/// Which integer stands for a quotient that is not one.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Rounding {
    Floor,
    Ceiling,
    Truncate,
    /// The nearest; of two, the even one.
    Nearest,
}

impl Int<'_> {
    /// The rounded quotient.
    #[inline(always)]
    pub(crate) fn quotient(self, divisor: &Int, rounding: Rounding) -> Int<'static> {
        let is_negative = self.is_negative() != divisor.is_negative();
        let rounds_down =
            rounding == Rounding::Floor || rounding == Rounding::Truncate && !is_negative;
        if rounds_down
            && divisor.is_positive()
            && let Some(count) = divisor.exact_log2()
        {
            return self.shift_right(count);
        }
        let (quotient, remainder) = match (&self, divisor) {
            // Here the remainder only has to be other than 0.
            (Big(x), Big(y))
                if rounding != Rounding::Nearest
                    && let Some(quotient) = inexact_quotient(x, y) =>
            {
                (Small(quotient), Int::ONE)
            }
            _ => self.divide(divisor),
        };
        let away_from_zero = match rounding {
            _ if remainder.is_zero() => false,
            Rounding::Floor => is_negative,
            Rounding::Ceiling => !is_negative,
            Rounding::Truncate => false,
            Rounding::Nearest => match (remainder.abs() * Small(2)).cmp(&divisor.borrow().abs()) {
                Ordering::Equal => !quotient.is_even(),
                half => half.is_gt(),
            },
        };
        if away_from_zero { quotient + Small(if is_negative { -1 } else { 1 }) } else { quotient }
    }

    /// The remainder that has the sign of the divisor: ACL2's `mod`.
    #[inline(always)]
    pub(crate) fn modulo(self, divisor: &Int) -> Int<'static> {
        if divisor.is_positive() && divisor.exact_log2().is_some() {
            return match divisor {
                Small(power) => Small(self.low_bits() & (power - 1)),
                Big(_) => self & (divisor.borrow() - Int::ONE),
            };
        }
        let remainder = self.remainder(divisor);
        if remainder.is_zero() || remainder.is_negative() == divisor.is_negative() {
            remainder
        } else {
            remainder + divisor.borrow()
        }
    }

    /// The remainder that has the sign of the dividend: ACL2's `rem`.
    #[inline(always)]
    pub(crate) fn remainder(&self, divisor: &Int) -> Int<'static> {
        match (self, divisor) {
            (&Small(x), &Small(y)) => Small(divide_words(x, y).1),
            (Big(x), Small(y)) if let Ok(y) = u64::try_from(y.unsigned_abs()) => {
                let magnitude = i128::from(limbs::remainder(x.magnitude(), y));
                Small(if x.sign() == Sign::Minus { -magnitude } else { magnitude })
            }
            _ => self.divide(divisor).1,
        }
    }

    /// The truncated quotient, and the remainder.
    #[inline(always)]
    fn divide(&self, divisor: &Int) -> (Int<'static>, Int<'static>) {
        match (self, divisor) {
            (&Small(x), &Small(y)) => {
                let (quotient, remainder) = divide_words(x, y);
                (Small(quotient), Small(remainder))
            }
            (&Small(x), Big(_)) => (Int::ZERO, Small(x)),
            (Big(x), Big(y)) if let Some(quotient) = inexact_quotient(x, y) => {
                (Small(quotient), self.borrow() - divisor.borrow() * Small(quotient))
            }
            (Big(x), _) => {
                let (quotient, remainder) = large::divide_signed(x, &divisor.borrow().into_big());
                (quotient.into(), remainder.into())
            }
        }
    }

    /// The quotient by a factor of this integer.
    #[inline(always)]
    pub(super) fn exact_quotient(self, factor: &Int) -> Self {
        if factor.is_one() { self } else { self.divide(factor).0 }
    }
}

/// The truncated quotient, if the leading words show what it is and that something remains. So they
/// nearly always do when it is small, as in Euclid's algorithm or in finding a next digit.
fn inexact_quotient(x: &BigInt, y: &BigInt) -> Option<i128> {
    const MAX_BITS: u64 = 56;
    if x.bits() > y.bits() + MAX_BITS {
        return None;
    }
    let dropped = y.bits() - 64;
    let [x_top, y_top] = [x, y].map(|n| limbs::two_words_from(n, dropped));
    // The magnitude is above `x_top / (y_top + 1)`, and below `(x_top + 1) / y_top`.
    let least = x_top / (y_top + 1);
    let sign = if x.sign() == y.sign() { 1 } else { -1 };
    (x_top < (least + 1) * y_top).then_some(sign * least as i128)
}

/// Division of two words is a call, and of one word an instruction.
#[inline(always)]
fn divide_words(x: i128, y: i128) -> (i128, i128) {
    let (dividend, divisor) = (x.unsigned_abs(), y.unsigned_abs());
    let magnitude = match (u64::try_from(dividend), u64::try_from(divisor)) {
        (Ok(dividend), Ok(divisor)) => i128::from(dividend / divisor),
        _ => (dividend / divisor) as i128,
    };
    let quotient = if (x < 0) == (y < 0) { magnitude } else { -magnitude };
    (quotient, x - quotient * y)
}
