//! Products, quotients, powers and digits of large integers, in steps between which a call can be
//! interrupted.
//!
//! num-bigint cannot be stopped, so it gets only operands that take it milliseconds. Larger ones are
//! split here first, by algorithms of the same complexity as its own.

use num_bigint::{BigInt, BigUint, Sign};
use num_integer::Integer;
use num_traits::{One, Zero};

use crate::host::interruption::record_work;

/// The longest operands of a balanced product or quotient that is one step, in words.
const MAX_STEP_WORDS: usize = 8192;
/// The most products of two words that the schoolbook method would need for one step.
const MAX_STEP_COST: usize = MAX_STEP_WORDS * MAX_STEP_WORDS;

#[inline]
fn count_words(n: &BigUint) -> usize {
    n.iter_u64_digits().len()
}

/// The parts of `n`, the least significant first. All but the last have `word_count` words.
fn split_words<const COUNT: usize>(n: &BigUint, word_count: usize) -> [BigUint; COUNT] {
    let mut digits = n.iter_u32_digits();
    std::array::from_fn(|index| {
        let digit_count = if index + 1 < COUNT { 2 * word_count } else { usize::MAX };
        BigUint::new(digits.by_ref().take(digit_count).collect())
    })
}

/// Whether num-bigint may compute `x * y` in one step.
#[inline]
pub(super) fn is_short_product(x: &BigInt, y: &BigInt) -> bool {
    count_words(x.magnitude()) * count_words(y.magnitude()) <= MAX_STEP_COST
}

pub(super) fn multiply_signed(x: &BigInt, y: &BigInt) -> BigInt {
    BigInt::from_biguint(x.sign() * y.sign(), multiply(x.magnitude(), y.magnitude()))
}

pub(crate) fn multiply(x: &BigUint, y: &BigUint) -> BigUint {
    let (short, long) = if count_words(x) <= count_words(y) { (x, y) } else { (y, x) };
    let (short_count, long_count) = (count_words(short), count_words(long));
    if short_count * long_count <= MAX_STEP_COST {
        record_work(short_count * long_count);
        x * y
    } else if 2 * short_count <= long_count {
        let half = long_count / 2;
        let [low, high] = split_words(long, half);
        (multiply(short, &high) << (64 * half)) + multiply(short, &low)
    } else {
        multiply_toom3(x, y, long_count.div_ceil(3))
    }
}

/// Toom-3 on parts of `word_count` words, with Bodrato's points and interpolation.
fn multiply_toom3(x: &BigUint, y: &BigUint, word_count: usize) -> BigUint {
    let [x_values, y_values] = [x, y].map(|n| {
        let [low, middle, high] = split_words(n, word_count).map(BigInt::from);
        let even = &low + &high;
        let at_minus_one = &even - &middle;
        let at_minus_two = ((&at_minus_one + &high) << 1u8) - &low;
        [low, even + middle, at_minus_one, at_minus_two, high]
    });
    let [at_zero, at_one, at_minus_one, at_minus_two, at_infinity] =
        std::array::from_fn(|index| multiply_signed(&x_values[index], &y_values[index]));
    let cubic = (at_minus_two - &at_one) / 3u8;
    let linear = (at_one - &at_minus_one) >> 1u8;
    let quadratic = at_minus_one - &at_zero;
    let cubic = ((&quadratic - cubic) >> 1u8) + (&at_infinity << 1u8);
    let quadratic = quadratic + &linear - &at_infinity;
    let linear = linear - &cubic;
    let coefficients = [cubic, quadratic, linear, at_zero].into_iter();
    coefficients.fold(at_infinity, |sum, next| (sum << (64 * word_count)) + next).into_parts().1
}

/// The truncated quotient, and the remainder. `divisor` is not 0.
#[inline]
pub(super) fn divide_signed(dividend: &BigInt, divisor: &BigInt) -> (BigInt, BigInt) {
    if count_words(dividend.magnitude()) <= MAX_STEP_WORDS {
        return dividend.div_rem(divisor);
    }
    let (quotient, remainder) = divide(dividend.magnitude(), divisor.magnitude());
    let sign = dividend.sign();
    (BigInt::from_biguint(sign * divisor.sign(), quotient), BigInt::from_biguint(sign, remainder))
}

/// The quotient and the remainder, by recursive division. `divisor` is not 0.
pub(super) fn divide(dividend: &BigUint, divisor: &BigUint) -> (BigUint, BigUint) {
    /// With a divisor of up to this many words, the longest dividend is one step.
    const MAX_SHORT_DIVISOR_WORDS: usize = 8;
    let (dividend_count, divisor_count) = (count_words(dividend), count_words(divisor));
    let Some(quotient_count) = dividend_count.checked_sub(divisor_count) else {
        return (BigUint::ZERO, dividend.clone());
    };
    if dividend_count <= MAX_STEP_WORDS || divisor_count <= MAX_SHORT_DIVISOR_WORDS {
        record_work((quotient_count + 1) * divisor_count);
        dividend.div_rem(divisor)
    } else if let Some(dropped @ 1..) = divisor_count.checked_sub(quotient_count + 2) {
        // The leading words give the quotient, or one more.
        let [dividend_low, dividend_high] = split_words(dividend, dropped);
        let [divisor_low, divisor_high] = split_words(divisor, dropped);
        let (mut quotient, remainder) = divide(&dividend_high, &divisor_high);
        let mut remainder = (remainder << (64 * dropped)) + dividend_low;
        let excess = multiply(&quotient, &divisor_low);
        while remainder < excess {
            quotient -= 1u8;
            remainder += divisor;
        }
        (quotient, remainder - excess)
    } else {
        let half = quotient_count / 2;
        let [low, high] = split_words(dividend, half);
        let (high_quotient, remainder) = divide(&high, divisor);
        let (low_quotient, remainder) = divide(&((remainder << (64 * half)) + low), divisor);
        ((high_quotient << (64 * half)) + low_quotient, remainder)
    }
}

/// `base` to the power `exponent`.
pub(super) fn raise(base: &BigInt, exponent: u32) -> BigInt {
    if exponent <= 1 || base.bits() * u64::from(exponent) <= 64 * MAX_STEP_WORDS as u64 {
        return base.pow(exponent);
    }
    let root = raise(base, exponent / 2);
    let square = multiply_signed(&root, &root);
    if exponent.is_even() { square } else { multiply_signed(&square, base) }
}

/// `base` to the power `exponent`, modulo `modulus`, with the sign of `modulus`, which is not 0.
pub(crate) fn raise_modulo(base: &BigInt, exponent: &BigUint, modulus: &BigInt) -> BigInt {
    let magnitude = modulus.magnitude();
    let residue = divide(base.magnitude(), magnitude).1;
    // The constant stands for the cost of a product that does not depend on its operands.
    let product_cost = (count_words(magnitude) + 4).pow(2);
    let power = if product_cost.saturating_mul(exponent.bits() as usize) <= MAX_STEP_COST / 2 {
        residue.modpow(exponent, magnitude)
    } else {
        raise_modulo_in_steps(&residue, exponent, magnitude, product_cost)
    };
    let is_negative = base.sign() == Sign::Minus && exponent.is_odd();
    let is_reflected = is_negative != (modulus.sign() == Sign::Minus) && !power.is_zero();
    BigInt::from_biguint(modulus.sign(), if is_reflected { magnitude - power } else { power })
}

/// Left-to-right exponentiation with a window of four bits.
fn raise_modulo_in_steps(
    base: &BigUint,
    exponent: &BigUint,
    modulus: &BigUint,
    product_cost: usize,
) -> BigUint {
    let multiply_modulo = |x: &BigUint, y: &BigUint| {
        record_work(product_cost);
        divide(&multiply(x, y), modulus).1
    };
    let mut powers = vec![BigUint::one() % modulus];
    let mut result = powers[0].clone();
    for window in exponent.to_radix_be(16).into_iter().map(usize::from) {
        while powers.len() <= window {
            powers.push(multiply_modulo(&powers[powers.len() - 1], base));
        }
        result = (0..4).fold(result, |power, _| multiply_modulo(&power, &power));
        result = multiply_modulo(&result, &powers[window]);
    }
    result
}

/// The digits of `n` in `radix`, in lower case.
pub(crate) fn format_digits(n: &BigUint, radix: u32) -> String {
    /// The digits that num-bigint finds in one step.
    const STEP_DIGITS: usize = 1 << 14;

    /// Appends exactly `STEP_DIGITS << powers.len()` digits, without the zeros that would lead `text`.
    fn append_digits(n: &BigUint, radix: u32, powers: &[BigUint], text: &mut String) {
        if let Some((power, lower_powers)) = powers.split_last() {
            let (high, low) = divide(n, power);
            append_digits(&high, radix, lower_powers, text);
            append_digits(&low, radix, lower_powers, text);
        } else if !text.is_empty() || !n.is_zero() {
            record_work(count_words(n).pow(2));
            let digits = n.to_str_radix(radix);
            let zero_count = if text.is_empty() { 0 } else { STEP_DIGITS - digits.len() };
            text.extend(std::iter::repeat_n('0', zero_count));
            text.push_str(&digits);
        }
    }

    if radix.is_power_of_two() || count_words(n) <= MAX_STEP_WORDS / 4 {
        return n.to_str_radix(radix);
    }
    let mut powers = vec![BigUint::from(radix).pow(STEP_DIGITS as u32)];
    // The square of the last power must be above `n`.
    while let Some(last) = powers.last().filter(|last| 2 * (last.bits() - 1) < n.bits()) {
        powers.push(multiply(last, last));
    }
    let mut text = String::new();
    append_digits(n, radix, &powers, &mut text);
    text
}
