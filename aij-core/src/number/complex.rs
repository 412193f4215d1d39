//! Any ACL2 number.

use super::{Fraction, Int, Rounding, check_size};
use crate::{Complex, EvalError, Heap, Ref, View};

/// A number by its parts. It is ordered as `<` orders it.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Number<'a> {
    pub(crate) real: Fraction<'a>,
    pub(crate) imaginary: Fraction<'a>,
}

type Computed = Result<Number<'static>, EvalError>;

impl<'a> Number<'a> {
    /// ACL2's `fix`.
    #[inline(always)]
    pub(crate) fn fix(value: Ref<'a>) -> Self {
        match value.view() {
            View::Complex(parts) => {
                Self { real: (&parts.real).into(), imaginary: (&parts.imaginary).into() }
            }
            _ => Fraction::fix(value).into(),
        }
    }

    /// This number as a value.
    #[inline]
    pub(crate) fn store(self, heap: &Heap) -> Result<Ref<'_>, EvalError> {
        if self.is_rational() {
            return self.real.store(heap);
        }
        let (real, imaginary) = (self.real.into_checked()?, self.imaginary.into_checked()?);
        heap.number(Complex { real, imaginary })
    }

    #[inline]
    fn is_rational(&self) -> bool {
        self.imaginary.is_zero()
    }

    pub(crate) fn negated(self) -> Self {
        Self { real: self.real.negated(), imaginary: self.imaginary.negated() }
    }

    pub(crate) fn plus(&self, other: &Number) -> Computed {
        Ok(Number {
            real: self.real.plus(&other.real)?,
            imaginary: self.imaginary.plus(&other.imaginary)?,
        })
    }

    pub(crate) fn minus(&self, other: &Number) -> Computed {
        let imaginary = self.imaginary.minus(&other.imaginary)?;
        Ok(Number { real: self.real.minus(&other.real)?, imaginary })
    }

    pub(crate) fn times(&self, other: &Number) -> Computed {
        let (a, b, c, d) = (&self.real, &self.imaginary, &other.real, &other.imaginary);
        if self.is_rational() {
            return Ok(Number { real: a.times(c)?, imaginary: a.times(d)? });
        }
        Ok(Number {
            real: a.times(c)?.minus(&b.times(d)?)?,
            imaginary: a.times(d)?.plus(&b.times(c)?)?,
        })
    }

    /// As in ACL2, that of 0 is 0.
    pub(crate) fn reciprocal(self) -> Result<Self, EvalError> {
        if self.is_rational() {
            return Ok(self.real.reciprocal().into());
        }
        let (a, b) = (&self.real, &self.imaginary);
        let scale = a.times(a)?.plus(&b.times(b)?)?.reciprocal();
        Ok(Number { real: a.times(&scale)?, imaginary: b.times(&scale)?.negated() })
    }

    /// ACL2's `expt`.
    pub(crate) fn power(self, exponent: Int) -> Computed {
        let base = if exponent.is_negative() { self.reciprocal()? } else { self };
        let exponent = exponent.abs();
        if base.is_rational() {
            return Ok(base.real.power(&exponent)?.into());
        }
        let parts = [&base.real, &base.imaginary].map(|part| [&part.numerator, &part.denominator]);
        let height = parts.as_flattened().iter().map(|part| part.bits()).max().unwrap_or(0);
        // The powers of i and -i repeat. Those of any other base gain at least half a bit each.
        let count = if base.real.is_zero() && height == 1 {
            (exponent & Int::Small(3)).clamped()
        } else {
            exponent.clamped()
        };
        check_size(count.saturating_mul((height - 1).max(1)) / 2)?;
        let mut power = Number::from(Fraction::from(Int::ONE));
        for bit in (0..64 - count.leading_zeros()).rev() {
            power = power.times(&power)?;
            if count >> bit & 1 == 1 {
                power = power.times(&base)?;
            }
        }
        Ok(power)
    }

    /// ACL2's `floor`, `ceiling`, `truncate` or `round`.
    pub(crate) fn quotient(
        self,
        divisor: Number,
        rounding: Rounding,
    ) -> Result<Int<'static>, EvalError> {
        if self.is_rational() && divisor.is_rational() && !divisor.real.is_zero() {
            return Ok(self.real.quotient(divisor.real, rounding));
        }
        let exact = self.times(&divisor.reciprocal()?)?;
        if exact.is_rational() {
            return Ok(exact.real.quotient(Int::ONE.into(), rounding));
        }
        // The logic finds that a complex quotient has the numerator 0. `round` then compares it.
        let half = |sign| Number::from(Fraction::reduced(Int::Small(sign), Int::Small(2)));
        Ok(Int::Small(match rounding {
            Rounding::Nearest if exact > half(1) => 1,
            Rounding::Nearest if exact < half(-1) => -1,
            _ => 0,
        }))
    }
}

impl<'a> From<Fraction<'a>> for Number<'a> {
    #[inline]
    fn from(real: Fraction<'a>) -> Self {
        Self { real, imaginary: Fraction::ZERO }
    }
}
