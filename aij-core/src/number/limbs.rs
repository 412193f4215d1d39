//! Magnitudes as slices of 64-bit words, the least first, for work that num-bigint does only
//! with temporaries.

use num_bigint::{BigInt, BigUint, Sign};

/// num-bigint takes words only in halves.
#[inline(always)]
pub(super) fn halves(word: u64) -> [u32; 2] {
    [word as u32, (word >> 32) as u32]
}

pub(super) fn to_big(words: &[u64]) -> BigUint {
    BigUint::new(words.iter().copied().flat_map(halves).collect())
}

/// An integer and a fixnum to multiply it by.
pub(super) type Product<'a> = (&'a BigInt, i64);

/// The sum of the products, in one pass and one allocation, if they are short. Past that length
/// the allocations that this saves no longer count.
#[inline(always)]
pub(super) fn sum_of_products<const COUNT: usize>(products: [Product; COUNT]) -> Option<BigInt> {
    const MAX_WORDS: usize = 24;
    const { assert!(COUNT <= 2, "a column must fit in 128 bits") };
    let length = products.iter().map(|(n, _)| n.iter_u64_digits().len()).max()?;
    let mut buffer = [[0; 2]; MAX_WORDS];
    let (top, low) = buffer.get_mut(..=length)?.split_last_mut()?;
    // The sign of the first product is taken out, so that the sum is seldom negative.
    let factors =
        products.map(|(n, factor)| if n.sign() == Sign::Minus { -factor } else { factor });
    let sign = if factors[0] < 0 { -1 } else { 1 };
    let mut digits = products.map(|(n, _)| n.iter_u64_digits());
    let mut carry = 0;
    for word in low {
        for (digits, factor) in digits.iter_mut().zip(factors) {
            carry += i128::from(digits.next().unwrap_or(0)) * i128::from(sign * factor);
        }
        *word = halves(carry as u64);
        carry >>= 64;
    }
    *top = halves(carry as u64);
    let magnitude = buffer[..length + usize::from(carry != 0)].as_flattened_mut();
    if carry < 0 {
        negate(magnitude);
    }
    let sign = if (sign < 0) == (carry < 0) { Sign::Plus } else { Sign::Minus };
    Some(BigInt::from_slice(sign, magnitude))
}

/// In two's complement.
fn negate(halves: &mut [u32]) {
    let mut borrow = false;
    for half in halves {
        (*half, borrow) = 0u32.borrowing_sub(*half, borrow);
    }
}

/// The low two words of the magnitude.
#[inline(always)]
pub(super) fn low_words(n: &BigInt) -> u128 {
    let mut words = n.iter_u64_digits().map(u128::from);
    words.next().unwrap_or(0) | words.next().unwrap_or(0) << 64
}

/// The 128 bits of the magnitude from bit `start` on.
pub(super) fn two_words_from(n: &BigInt, start: u64) -> u128 {
    let word =
        |index| u128::from(n.iter_u64_digits().nth((start / 64) as usize + index).unwrap_or(0));
    let shift = (start % 64) as u32;
    (word(0) | word(1) << 64) >> shift | word(2).unbounded_shl(128 - shift)
}

#[inline(always)]
pub(super) fn two_words(n: i128) -> BigInt {
    let sign = if n < 0 { Sign::Minus } else { Sign::Plus };
    let magnitude = n.unsigned_abs();
    BigInt::from_biguint(
        sign,
        u64::try_from(magnitude).map_or_else(|_| magnitude.into(), From::from),
    )
}

/// `sum += addend`, of one length; gives the carry.
#[inline(always)]
pub(super) fn add(sum: &mut [u64], addend: &[u64]) -> bool {
    let mut carry = false;
    for (word, &other) in sum.iter_mut().zip(addend) {
        (*word, carry) = word.carrying_add(other, carry);
    }
    carry
}

/// `difference -= subtrahend`, of one length; gives the borrow.
#[inline(always)]
pub(super) fn subtract(difference: &mut [u64], subtrahend: &[u64]) -> bool {
    let mut borrow = false;
    for (word, &other) in difference.iter_mut().zip(subtrahend) {
        (*word, borrow) = word.borrowing_sub(other, borrow);
    }
    borrow
}

/// `sum += words * factor`, over the length of the shorter; gives the carry.
#[inline(always)]
pub(super) fn add_product(sum: &mut [u64], words: &[u64], factor: u64) -> u64 {
    let mut carry = 0;
    for (word, &other) in sum.iter_mut().zip(words) {
        (*word, carry) = other.carrying_mul_add(factor, *word, carry);
    }
    carry
}

#[inline(always)]
pub(super) fn is_zero(words: &[u64]) -> bool {
    words.iter().all(|&word| word == 0)
}

/// Whether `x < y`, of one length.
#[inline(always)]
pub(super) fn is_less(x: &[u64], y: &[u64]) -> bool {
    x.iter().rev().lt(y.iter().rev())
}

/// The remainder of `n` by a divisor that is not 0.
#[inline]
pub(super) fn remainder(n: &BigUint, divisor: u64) -> u64 {
    let step =
        |rest, word| ((u128::from(rest) << 64 | u128::from(word)) % u128::from(divisor)) as u64;
    n.iter_u64_digits().rev().fold(0, step)
}
