//! Arithmetic on ACL2's numbers.
//!
//! [`Int`], [`Fraction`] and [`Number`] each build on the one before. They borrow their digits from
//! values, work on machine words where they can, and reuse the memory of operands that they own.

mod bits;
mod complex;
mod divide;
mod fraction;
mod gcd;
mod integer;
pub(crate) mod large;
mod limbs;
pub(crate) mod modular;
#[cfg(test)]
mod tests;

use std::cmp::Ordering;

pub(crate) use complex::Number;
pub(crate) use divide::Rounding;
pub(crate) use fraction::Fraction;
pub(crate) use integer::Int;

use crate::{EvalError, Failure, Ref, Value};

impl Value {
    /// The most bits that an integer, or a part of another number, can have: about 80 million
    /// decimal digits. An operation that would go past this fails without being tried.
    pub const MAX_INTEGER_BITS: u64 = 1 << 28;
}

/// The order of `<`: by real part, then by imaginary part. What is not a number counts as 0.
#[inline]
pub(crate) fn compare(x: Ref, y: Ref) -> Ordering {
    match (Int::of(x), Int::of(y)) {
        (Some(x), Some(y)) => x.cmp(&y),
        _ => Number::fix(x).cmp(&Number::fix(y)),
    }
}

#[inline]
fn check_size(bits: u64) -> Result<(), EvalError> {
    if bits > Value::MAX_INTEGER_BITS { Err(too_large()) } else { Ok(()) }
}

#[cold]
fn too_large() -> EvalError {
    Failure::IntegerTooLarge(Value::MAX_INTEGER_BITS).into()
}
