//! Integers, with their sums, products and powers.

use std::borrow::Cow::{self, Borrowed, Owned};
use std::cmp::Ordering;
use std::ops::{Add, Mul, Neg, Sub};

use num_bigint::{BigInt, Sign};
use num_traits::{Signed, ToPrimitive};

use super::{check_size, large, limbs, too_large};
use crate::{EvalError, Heap, Ref, View};

/// An integer that is being computed with. Each has one form.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Int<'a> {
    /// One whose magnitude is below 2^127, so that it can be negated.
    Small(i128),
    Big(Cow<'a, BigInt>),
}

use Int::{Big, Small};

impl<'a> Int<'a> {
    pub(crate) const ZERO: Self = Small(0);
    pub(crate) const ONE: Self = Small(1);

    /// The integer that `value` is, if it is one.
    #[inline(always)]
    pub(crate) fn of(value: Ref<'a>) -> Option<Self> {
        match value.view() {
            View::Fixnum(n) => Some(Small(n.into())),
            View::Bignum(n) => Some(n.into()),
            _ => None,
        }
    }

    /// ACL2's `ifix`.
    #[inline(always)]
    pub(crate) fn fix(value: Ref<'a>) -> Self {
        Self::of(value).unwrap_or(Self::ZERO)
    }

    /// This integer as a value.
    #[inline(always)]
    pub(crate) fn store(self, heap: &Heap) -> Result<Ref<'_>, EvalError> {
        match self {
            Small(n) => heap.integer(n),
            Big(_) => heap.integer(self.into_checked()?),
        }
    }

    /// This integer as a value or a part of one holds it.
    #[inline(always)]
    pub(super) fn into_checked(self) -> Result<BigInt, EvalError> {
        if let Big(n) = &self {
            check_size(n.iter_u64_digits().len() as u64 * 64)?;
        }
        Ok(self.into_big().into_owned())
    }

    /// num-bigint keeps one word in place, so this allocates only for two.
    #[inline(always)]
    pub(crate) fn into_big(self) -> Cow<'a, BigInt> {
        match self {
            Small(n) => Owned(limbs::two_words(n)),
            Big(n) => n,
        }
    }

    /// A copy that shares the digits.
    #[inline(always)]
    pub(crate) fn borrow(&self) -> Int<'_> {
        match self {
            Small(n) => Small(*n),
            Big(n) => Big(Borrowed(n)),
        }
    }

    #[inline]
    pub(super) fn into_owned(self) -> Int<'static> {
        match self {
            Small(n) => Small(n),
            Big(n) => Big(Owned(n.into_owned())),
        }
    }

    #[inline]
    pub(crate) fn is_zero(&self) -> bool {
        matches!(self, Small(0))
    }

    #[inline]
    pub(crate) fn is_one(&self) -> bool {
        matches!(self, Small(1))
    }

    #[inline]
    pub(crate) fn is_negative(&self) -> bool {
        match self {
            Small(n) => *n < 0,
            Big(n) => n.is_negative(),
        }
    }

    #[inline]
    pub(crate) fn is_positive(&self) -> bool {
        !self.is_negative() && !self.is_zero()
    }

    /// The nearest `u64`: a count or an index, where more than that is as good as endless.
    #[inline]
    pub(crate) fn clamped(&self) -> u64 {
        match self {
            _ if self.is_negative() => 0,
            Small(n) => u64::try_from(*n).unwrap_or(u64::MAX),
            Big(_) => u64::MAX,
        }
    }

    /// How many bits the magnitude has.
    #[inline]
    pub(super) fn bits(&self) -> u64 {
        match self {
            Small(n) => (128 - n.unsigned_abs().leading_zeros()).into(),
            Big(n) => n.bits(),
        }
    }

    #[inline]
    pub(super) fn abs(self) -> Self {
        if self.is_negative() { -self } else { self }
    }

    /// The product, unless it would be too large.
    #[inline(always)]
    pub(crate) fn times(self, other: Int<'_>) -> Result<Int<'static>, EvalError> {
        if !matches!((&self, &other), (Small(_), Small(_))) {
            if let Some(product) = as_product(&self, &other)
                && let Some(product) = limbs::sum_of_products([product])
            {
                return Ok(product.into());
            }
            check_size(self.bits() + other.bits() - 1)?;
        }
        Ok(self * other)
    }

    /// `a * b + c * d`, unless that would be too large.
    #[inline(always)]
    pub(super) fn dot([a, b]: [&Int; 2], [c, d]: [&Int; 2]) -> Result<Int<'static>, EvalError> {
        let products = as_product(a, b).zip(as_product(c, d));
        match products.and_then(|products| limbs::sum_of_products::<2>(products.into())) {
            Some(sum) => Ok(sum.into()),
            None => Ok(a.borrow().times(b.borrow())? + c.borrow().times(d.borrow())?),
        }
    }

    /// This integer to a power that is not negative, unless that would be too large.
    pub(crate) fn power(self, exponent: &Int) -> Result<Int<'static>, EvalError> {
        let count = exponent.clamped();
        match self {
            _ if count == 0 => return Ok(Int::ONE),
            Small(-1) if exponent.is_even() => return Ok(Int::ONE),
            Small(n @ -1..=1) => return Ok(Small(n)),
            _ => {}
        }
        let count = u32::try_from(count).map_err(|_| too_large())?;
        if let Small(n) = self
            && let Some(power) = n.checked_pow(count)
        {
            return Ok(power.into());
        }
        let base = self.into_big();
        let dropped = base.bits().saturating_sub(64);
        let leading = (base.magnitude() >> dropped).to_f64().unwrap_or(1.0);
        check_size(((leading.log2() + dropped as f64) * f64::from(count)) as u64 + 1)?;
        let twos = base.trailing_zeros().unwrap_or(0);
        Ok((large::raise(&(&*base >> twos), count) << (twos * u64::from(count))).into())
    }
}

/// The two factors, if one is big and the other a fixnum.
#[inline(always)]
fn as_product<'i>(x: &'i Int, y: &'i Int) -> Option<limbs::Product<'i>> {
    match (x, y) {
        (Big(n), &Small(factor)) | (&Small(factor), Big(n)) if factor.abs() < 1 << 62 => {
            Some((n, factor as i64))
        }
        _ => None,
    }
}

/// `n`, if it is [`Small`].
#[inline(always)]
fn narrow(n: &BigInt) -> Option<i128> {
    if n.iter_u64_digits().len() > 2 {
        return None;
    }
    let magnitude = i128::try_from(limbs::low_words(n)).ok()?;
    Some(if n.sign() == Sign::Minus { -magnitude } else { magnitude })
}

impl From<i128> for Int<'_> {
    #[inline(always)]
    fn from(n: i128) -> Self {
        if n == i128::MIN { Big(Owned(n.into())) } else { Small(n) }
    }
}

impl<'a> From<&'a BigInt> for Int<'a> {
    #[inline(always)]
    fn from(n: &'a BigInt) -> Self {
        narrow(n).map_or(Big(Borrowed(n)), Small)
    }
}

impl From<BigInt> for Int<'_> {
    #[inline(always)]
    fn from(n: BigInt) -> Self {
        match narrow(&n) {
            Some(small) => Small(small),
            None => Big(Owned(n)),
        }
    }
}

/// Applies an operator to two `Cow`s, giving it those that are owned to reuse.
macro_rules! reusing {
    ($x:expr, $operator:tt, $y:expr) => {{
        use std::borrow::Cow::{Borrowed, Owned};
        match ($x, $y) {
            (Owned(x), Owned(y)) => x $operator y,
            (Owned(x), Borrowed(y)) => x $operator y,
            (Borrowed(x), Owned(y)) => x $operator y,
            (Borrowed(x), Borrowed(y)) => x $operator y,
        }
    }};
}
pub(super) use reusing;

macro_rules! ring_operations {
    ($($trait:ident $method:ident $operator:tt $on_words:expr, $on_big:expr;)*) => {$(
        impl $trait<Int<'_>> for Int<'_> {
            type Output = Int<'static>;

            #[inline(always)]
            fn $method(self, other: Int<'_>) -> Int<'static> {
                fn on_digits(x: Int, y: Int) -> BigInt {
                    match (x, y) {
                        (Big(x), Big(y)) => $on_big(x, y),
                        (Small(x), Big(y)) => x $operator y.into_owned(),
                        (x, Small(y)) => x.into_big().into_owned() $operator y,
                    }
                }
                if let (&Small(x), &Small(y)) = (&self, &other)
                    && let Some(result) = $on_words(x, y)
                {
                    return result.into();
                }
                on_digits(self, other).into()
            }
        }
    )*};
}

ring_operations! {
    Add add + i128::checked_add, |x: Cow<BigInt>, y: Cow<BigInt>| reusing!(x, +, y);
    Sub sub - i128::checked_sub, |x: Cow<BigInt>, y: Cow<BigInt>| reusing!(x, -, y);
    Mul mul * multiply_words, multiply_big;
}

#[inline(always)]
fn multiply_big(x: Cow<BigInt>, y: Cow<BigInt>) -> BigInt {
    if large::is_short_product(&x, &y) { reusing!(x, *, y) } else { large::multiply_signed(&x, &y) }
}

#[inline(always)]
fn multiply_words(x: i128, y: i128) -> Option<i128> {
    match (i64::try_from(x), i64::try_from(y)) {
        (Ok(x), Ok(y)) => Some(i128::from(x) * i128::from(y)),
        _ => x.checked_mul(y),
    }
}

impl Neg for Int<'_> {
    type Output = Int<'static>;

    #[inline]
    fn neg(self) -> Int<'static> {
        match self {
            Small(n) => Small(-n),
            Big(n) => Big(Owned(-n.into_owned())),
        }
    }
}

impl Ord for Int<'_> {
    #[inline]
    fn cmp(&self, other: &Self) -> Ordering {
        match (self, other) {
            (Small(x), Small(y)) => x.cmp(y),
            (Big(x), Big(y)) => x.cmp(y),
            (Big(x), Small(_)) => x.sign().cmp(&Sign::NoSign),
            (Small(_), Big(y)) => Sign::NoSign.cmp(&y.sign()),
        }
    }
}

impl PartialOrd for Int<'_> {
    #[inline]
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}
