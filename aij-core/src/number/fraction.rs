//! Rationals. Sums and products cancel first, as in Knuth's section 4.5.1, so that each greatest
//! common divisor is of small operands.

use std::cmp::Ordering;

use super::{Int, Rounding};
use crate::{BigRational, EvalError, Heap, Ref, View};

/// A rational in lowest terms, with a positive denominator.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Fraction<'a> {
    pub(crate) numerator: Int<'a>,
    pub(crate) denominator: Int<'a>,
}

type Computed = Result<Fraction<'static>, EvalError>;

impl<'a> Fraction<'a> {
    pub(crate) const ZERO: Self = Self { numerator: Int::ZERO, denominator: Int::ONE };

    /// `numerator` over `denominator`, which is positive.
    pub(crate) fn reduced(numerator: Int<'a>, denominator: Int<'a>) -> Self {
        let common = numerator.gcd(&denominator);
        Self {
            numerator: numerator.exact_quotient(&common),
            denominator: denominator.exact_quotient(&common),
        }
    }

    /// The rational that `value` is, if it is one.
    #[inline(always)]
    pub(crate) fn of(value: Ref<'a>) -> Option<Self> {
        match value.view() {
            View::Ratio(ratio) => Some(ratio.into()),
            _ => Int::of(value).map(Self::from),
        }
    }

    /// ACL2's `rfix`.
    #[inline]
    pub(crate) fn fix(value: Ref<'a>) -> Self {
        Self::of(value).unwrap_or(Self::ZERO)
    }

    /// This rational as a value.
    #[inline(always)]
    pub(crate) fn store(self, heap: &Heap) -> Result<Ref<'_>, EvalError> {
        if self.is_integer() {
            self.numerator.store(heap)
        } else {
            heap.rational(self.into_checked()?)
        }
    }

    /// This rational as a value or a part of one holds it.
    #[inline(always)]
    pub(crate) fn into_checked(self) -> Result<BigRational, EvalError> {
        Ok(BigRational::new_raw(self.numerator.into_checked()?, self.denominator.into_checked()?))
    }

    /// A copy that shares the digits.
    #[inline(always)]
    pub(crate) fn borrow(&self) -> Fraction<'_> {
        Fraction { numerator: self.numerator.borrow(), denominator: self.denominator.borrow() }
    }

    #[inline]
    pub(crate) fn is_zero(&self) -> bool {
        self.numerator.is_zero()
    }

    #[inline]
    pub(crate) fn negated(self) -> Self {
        Self { numerator: -self.numerator, ..self }
    }

    /// As in ACL2, that of 0 is 0.
    #[inline(always)]
    pub(crate) fn reciprocal(self) -> Self {
        let Self { numerator, denominator } = self;
        match numerator {
            Int::Small(0) => Self::ZERO,
            _ if numerator.is_negative() => {
                Self { numerator: -denominator, denominator: -numerator }
            }
            _ => Self { numerator: denominator, denominator: numerator },
        }
    }

    #[inline(always)]
    fn is_integer(&self) -> bool {
        self.denominator.is_one()
    }

    #[inline(always)]
    pub(crate) fn plus(&self, other: &Fraction) -> Computed {
        if self.is_integer() && other.is_integer() {
            return Ok((self.numerator.borrow() + other.numerator.borrow()).into());
        }
        self.plus_with_cancelling(other)
    }

    fn plus_with_cancelling(&self, other: &Fraction) -> Computed {
        let common = self.denominator.gcd(&other.denominator);
        let own_share = self.denominator.borrow().exact_quotient(&common);
        let other_share = other.denominator.borrow().exact_quotient(&common);
        let sum = Int::dot([&self.numerator, &other_share], [&other.numerator, &own_share])?;
        let common = sum.gcd(&common);
        Ok(Fraction {
            numerator: sum.exact_quotient(&common),
            denominator: own_share.times(other.denominator.borrow().exact_quotient(&common))?,
        })
    }

    #[inline(always)]
    pub(crate) fn minus(&self, other: &Fraction) -> Computed {
        self.plus(&other.borrow().negated())
    }

    #[inline(always)]
    pub(crate) fn times(&self, other: &Fraction) -> Computed {
        if self.is_integer() && other.is_integer() {
            return Ok(self.numerator.borrow().times(other.numerator.borrow())?.into());
        }
        self.times_with_cancelling(other)
    }

    fn times_with_cancelling(&self, other: &Fraction) -> Computed {
        let first = Fraction::reduced(self.numerator.borrow(), other.denominator.borrow());
        let second = Fraction::reduced(other.numerator.borrow(), self.denominator.borrow());
        Ok(Fraction {
            numerator: first.numerator.times(second.numerator)?,
            denominator: first.denominator.times(second.denominator)?,
        })
    }

    /// This rational to a power that is not negative.
    pub(crate) fn power(self, exponent: &Int) -> Computed {
        Ok(Fraction {
            numerator: self.numerator.power(exponent)?,
            denominator: self.denominator.power(exponent)?,
        })
    }

    /// The rounded quotient by a divisor that is not 0. Nothing need be cancelled for it.
    pub(crate) fn quotient(self, divisor: Fraction, rounding: Rounding) -> Int<'static> {
        let below = self.denominator * divisor.numerator;
        (self.numerator * divisor.denominator).quotient(&below, rounding)
    }
}

impl<'a> From<Int<'a>> for Fraction<'a> {
    #[inline(always)]
    fn from(numerator: Int<'a>) -> Self {
        Self { numerator, denominator: Int::ONE }
    }
}

impl<'a> From<&'a BigRational> for Fraction<'a> {
    #[inline(always)]
    fn from(ratio: &'a BigRational) -> Self {
        Self { numerator: ratio.numer().into(), denominator: ratio.denom().into() }
    }
}

impl Ord for Fraction<'_> {
    fn cmp(&self, other: &Self) -> Ordering {
        let sign = |x: &Self| x.numerator.cmp(&Int::ZERO);
        if self.denominator == other.denominator || sign(self) != sign(other) {
            return self.numerator.cmp(&other.numerator);
        }
        let scaled = |x: &Self, y: &Self| x.numerator.borrow() * y.denominator.borrow();
        scaled(self, other).cmp(&scaled(other, self))
    }
}

impl PartialOrd for Fraction<'_> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
