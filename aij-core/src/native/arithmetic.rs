//! Natives on numbers. As in the logic, an argument that is not a number counts as 0.

use num_traits::ToPrimitive;

use super::Made;
use crate::number::modular::{self, Expression};
use crate::number::{self, Fraction, Int, Number, Rounding, large};
use crate::{BigRational, Complex, Heap, Ref, View};

/// A function that tries integers, then rationals, then all numbers.
macro_rules! on_the_narrowest_type {
    ($($name:ident: $on_integers:expr, $on_parts:expr, $method:ident;)*) => {$(
        #[inline]
        pub(super) fn $name<'h>(heap: &'h Heap, x: Ref<'h>, y: Ref<'h>) -> Made<'h> {
            fn on_others<'h>(heap: &'h Heap, x: Ref<'h>, y: Ref<'h>) -> Made<'h> {
                match (Fraction::of(x), Fraction::of(y)) {
                    (Some(x), Some(y)) => x.$method(&y)?.store(heap),
                    _ if let (Some(x), Some(y)) = (small_parts(x), small_parts(y)) => {
                        let on_parts: fn([i128; 2], [i128; 2]) -> _ = $on_parts;
                        from_parts(heap, on_parts(x, y))
                    }
                    _ => Number::fix(x).$method(&Number::fix(y))?.store(heap),
                }
            }
            match (Int::of(x), Int::of(y)) {
                (Some(x), Some(y)) => $on_integers(x, y).and_then(|n: Int| n.store(heap)),
                _ => on_others(heap, x, y),
            }
        }
    )*};
}

on_the_narrowest_type! {
    add: |x, y| Ok(x + y), |[a, b], [c, d]| [a + c, b + d], plus;
    subtract: |x, y| Ok(x - y), |[a, b], [c, d]| [a - c, b - d], minus;
    multiply: Int::times, |[a, b], [c, d]| [a * c - b * d, a * d + b * c], times;
}

/// The real and imaginary parts of a number, if both are fixnums.
#[inline]
fn small_parts(x: Ref) -> Option<[i128; 2]> {
    let small = |part: &BigRational| {
        let integer = part.numer().to_i64().filter(|_| part.is_integer());
        integer.and_then(Ref::fixnum)?.as_fixnum().map(i128::from)
    };
    match x.view() {
        View::Fixnum(n) => Some([n.into(), 0]),
        View::Complex(parts) => Some([small(&parts.real)?, small(&parts.imaginary)?]),
        _ => None,
    }
}

#[inline]
fn from_parts(heap: &Heap, parts: [i128; 2]) -> Made<'_> {
    let part = |n: i128| BigRational::from(Int::from(n).into_big().into_owned());
    heap.number(Complex { real: part(parts[0]), imaginary: part(parts[1]) })
}

pub(super) fn negate<'h>(heap: &'h Heap, x: Ref<'h>) -> Made<'h> {
    match Int::of(x) {
        Some(x) => (-x).store(heap),
        None => Number::fix(x).negated().store(heap),
    }
}

pub(super) fn reciprocal<'h>(heap: &'h Heap, x: Ref<'h>) -> Made<'h> {
    match Fraction::of(x) {
        Some(x) => x.reciprocal().store(heap),
        None => Number::fix(x).reciprocal()?.store(heap),
    }
}

/// `(/ x y)`.
pub(super) fn divide<'h>(heap: &'h Heap, x: Ref<'h>, y: Ref<'h>) -> Made<'h> {
    match (Fraction::of(x), Fraction::of(y)) {
        (Some(x), Some(y)) => x.times(&y.reciprocal())?.store(heap),
        _ => Number::fix(x).times(&Number::fix(y).reciprocal()?)?.store(heap),
    }
}

#[inline]
pub(super) fn less<'h>(_: &Heap, x: Ref, y: Ref) -> Made<'h> {
    Ok(Ref::boolean(number::compare(x, y).is_lt()))
}

pub(super) fn numerator<'h>(heap: &'h Heap, x: Ref<'h>) -> Made<'h> {
    match x.view() {
        View::Fixnum(_) | View::Bignum(_) => Ok(x),
        _ => Fraction::fix(x).numerator.store(heap),
    }
}

pub(super) fn denominator<'h>(heap: &'h Heap, x: Ref<'h>) -> Made<'h> {
    Fraction::fix(x).denominator.store(heap)
}

pub(super) fn realpart<'h>(heap: &'h Heap, x: Ref<'h>) -> Made<'h> {
    match x.view() {
        View::Complex(parts) => Fraction::from(&parts.real).store(heap),
        View::Fixnum(_) | View::Bignum(_) | View::Ratio(_) => Ok(x),
        _ => Ok(0.into()),
    }
}

pub(super) fn imagpart<'h>(heap: &'h Heap, x: Ref<'h>) -> Made<'h> {
    let View::Complex(parts) = x.view() else { return Ok(0.into()) };
    Fraction::from(&parts.imaginary).store(heap)
}

pub(super) fn complex<'h>(heap: &'h Heap, x: Ref<'h>, y: Ref<'h>) -> Made<'h> {
    if let (Some(x), Some(y)) = (x.as_fixnum(), y.as_fixnum()) {
        return from_parts(heap, [x.into(), y.into()]);
    }
    Number { real: Fraction::fix(x), imaginary: Fraction::fix(y) }.store(heap)
}

/// The operands, if they are integers and the second can divide.
#[inline(always)]
fn integer_division<'h>(x: Ref<'h>, y: Ref<'h>) -> Option<(Int<'h>, Int<'h>)> {
    Int::of(x).zip(Int::of(y).filter(|y| !y.is_zero()))
}

/// `floor`, `ceiling`, `truncate` or `round`.
#[inline(always)]
pub(super) fn quotient<'h>(heap: &'h Heap, x: Ref<'h>, y: Ref<'h>, rounding: Rounding) -> Made<'h> {
    match integer_division(x, y) {
        Some((x, y)) => x.quotient(&y, rounding).store(heap),
        None => Number::fix(x).quotient(Number::fix(y), rounding)?.store(heap),
    }
}

/// The [`quotient`] of a product, with no value made in between.
#[inline(always)]
pub(super) fn product_quotient<'h>(
    heap: &'h Heap,
    [x, y]: [Ref<'h>; 2],
    divisor: Ref<'h>,
    rounding: Rounding,
) -> Made<'h> {
    match (Int::of(x), integer_division(y, divisor)) {
        (Some(x), Some((y, divisor))) => x.times(y)?.quotient(&divisor, rounding).store(heap),
        _ => quotient(heap, multiply(heap, x, y)?, divisor, rounding),
    }
}

pub(super) fn modulo<'h>(heap: &'h Heap, x: Ref<'h>, y: Ref<'h>) -> Made<'h> {
    match integer_division(x, y) {
        Some((dividend, divisor)) if !dividend.is_negative() && dividend < divisor => Ok(x),
        Some((dividend, divisor)) => match modular::reduce(Expression::Integer(x), y) {
            Some(rest) => heap.integer(rest),
            None => dividend.modulo(&divisor).store(heap),
        },
        None => what_is_left(heap, x, y, Rounding::Floor),
    }
}

pub(super) fn remainder<'h>(heap: &'h Heap, x: Ref<'h>, y: Ref<'h>) -> Made<'h> {
    match integer_division(x, y) {
        Some((x, y)) => x.remainder(&y).store(heap),
        None => what_is_left(heap, x, y, Rounding::Truncate),
    }
}

fn what_is_left<'h>(heap: &'h Heap, x: Ref<'h>, y: Ref<'h>, rounding: Rounding) -> Made<'h> {
    let (x, y) = (Number::fix(x), Number::fix(y));
    let quotient = Fraction::from(x.clone().quotient(y.clone(), rounding)?);
    x.minus(&Number::from(quotient).times(&y)?)?.store(heap)
}

/// A function that is `(mod (operation x y) modulus)`, with no value made in between.
macro_rules! fused_with_mod {
    ($($name:ident: $expression:ident, $on_integers:expr, $unfused:ident;)*) => {$(
        pub(super) fn $name<'h>(
            heap: &'h Heap,
            x: Ref<'h>,
            y: Ref<'h>,
            modulus: Ref<'h>,
        ) -> Made<'h> {
            if let Some(rest) = modular::reduce(Expression::$expression(x, y), modulus) {
                return heap.integer(rest);
            }
            match (Int::of(x), integer_division(y, modulus)) {
                (Some(x), Some((y, modulus))) => {
                    $on_integers(x, y).and_then(|n: Int| n.modulo(&modulus).store(heap))
                }
                _ => modulo(heap, $unfused(heap, x, y)?, modulus),
            }
        }
    )*};
}

fused_with_mod! {
    add_mod: Sum, |x, y| Ok(x + y), add;
    subtract_mod: Difference, |x, y| Ok(x - y), subtract;
    multiply_mod: Product, Int::times, multiply;
}

pub(super) fn nonnegative_quotient<'h>(heap: &'h Heap, x: Ref<'h>, y: Ref<'h>) -> Made<'h> {
    match integer_division(x, y) {
        Some((x, y)) if x.is_positive() && y.is_positive() => {
            x.quotient(&y, Rounding::Floor).store(heap)
        }
        _ => Ok(0.into()),
    }
}

pub(super) fn expt<'h>(heap: &'h Heap, base: Ref<'h>, exponent: Ref<'h>) -> Made<'h> {
    let exponent = Int::fix(exponent);
    match Int::of(base) {
        Some(Int::Small(2)) if !exponent.is_negative() => {
            Int::ONE.shift_left(exponent.clamped())?.store(heap)
        }
        Some(base) if !exponent.is_negative() => base.power(&exponent)?.store(heap),
        _ => Number::fix(base).power(exponent)?.store(heap),
    }
}

pub(super) fn mod_expt<'h>(
    heap: &'h Heap,
    base: Ref<'h>,
    power: Ref<'h>,
    modulus: Ref<'h>,
) -> Made<'h> {
    match (integer_division(base, modulus), Int::fix(power)) {
        (Some((base, modulus)), power) if power.is_positive() => {
            let [base, power, modulus] = [base, power, modulus].map(Int::into_big);
            heap.integer(large::raise_modulo(&base, power.magnitude(), &modulus))
        }
        _ => modulo(heap, expt(heap, base, power)?, modulus),
    }
}

/// Whether half of `x` is an integer, as half of what is not a number is.
#[inline]
pub(super) fn is_even(x: Ref) -> bool {
    !matches!(x.view(), View::Ratio(_) | View::Complex(_)) && Int::fix(x).is_even()
}
