//! Natives on ACL2's floating-point numbers, the dfs.
//!
//! The logic only constrains these functions, so each fails outside its guard, as it does in ACL2.
//! So does an overflow, a division by zero or an invalid operation. The transcendental functions are
//! those of the C library, which SBCL calls too.

use super::Made;
use crate::{EvalError, Failure, Heap, Ref, Symbol, double};

// `f64::atanh` has its own formula, whose last bit can differ.
#[allow(unsafe_code)]
// SAFETY: this is the signature in C99, and the function is defined for every argument.
unsafe extern "C" {
    safe fn atanh(x: f64) -> f64;
}

pub(super) fn inverse_tanh(x: f64) -> f64 {
    atanh(x)
}

/// `df-expt`, whose guard is narrower than the domain of C's `pow`.
pub(super) fn power(base: f64, exponent: f64) -> f64 {
    if base > 0.0 || base == 0.0 && exponent > 0.0 { base.powf(exponent) } else { f64::NAN }
}

/// `dfp`.
pub(super) fn recognize<'h>(_: &Heap, x: Ref) -> Made<'h> {
    let Some((rounded, is_exact)) = double::round(&x.view()) else { return Ok(Ref::NIL) };
    check_finite("DFP", rounded, &[x])?;
    Ok(Ref::boolean(is_exact))
}

/// `to-df`.
pub(super) fn convert<'h>(heap: &'h Heap, x: Ref<'h>) -> Made<'h> {
    match double::round(&x.view()) {
        Some((_, true)) => Ok(x),
        Some((rounded, false)) => store(heap, "TO-DF", rounded, &[x]),
        None => Err(fail("TO-DF", format!("{} is not a rational", x.abbreviated()))),
    }
}

/// `df-rationalize`.
pub(super) fn rationalize<'h>(heap: &'h Heap, x: Ref) -> Made<'h> {
    heap.rational(double::rationalize(load("DF-RATIONALIZE", x)?))
}

/// `df-string`.
pub(super) fn format<'h>(heap: &'h Heap, x: Ref<'h>) -> Made<'h> {
    heap.string(double::format(load("DF-STRING", convert(heap, x)?)?).as_bytes())
}

/// The value of the function `name`, which is `operation` on the doubles of `operands`.
pub(super) fn compute<'h, const N: usize>(
    heap: &'h Heap,
    name: &str,
    operands: [Ref; N],
    operation: impl FnOnce([f64; N]) -> f64,
) -> Made<'h> {
    let mut numbers = [0.0; N];
    for (number, operand) in numbers.iter_mut().zip(operands) {
        *number = load(name, operand)?;
    }
    store(heap, name, operation(numbers), &operands)
}

fn load(name: &str, x: Ref) -> Result<f64, EvalError> {
    match double::round(&x.view()) {
        Some((number, true)) => Ok(number),
        _ => Err(fail(name, format!("{} is not a df", x.abbreviated()))),
    }
}

fn store<'h>(heap: &'h Heap, name: &str, result: f64, operands: &[Ref]) -> Made<'h> {
    check_finite(name, result, operands)?;
    heap.rational(double::to_rational(result))
}

fn check_finite(name: &str, result: f64, operands: &[Ref]) -> Result<(), EvalError> {
    if result.is_finite() {
        return Ok(());
    }
    let show = |operand: &Ref| match double::round(&operand.view()) {
        Some((number, true)) => format!("#d{}", double::format(number)),
        _ => operand.abbreviated().to_string(),
    };
    let operands = operands.iter().map(show).collect::<Vec<_>>().join(" and ");
    let cause = if result.is_nan() { "invalid operation" } else { "overflow or division by zero" };
    Err(fail(name, format!("floating-point {cause} on {operands}")))
}

#[cold]
fn fail(name: &str, message: String) -> EvalError {
    Failure::HardError { context: Symbol::acl2(name).into(), message }.into()
}
