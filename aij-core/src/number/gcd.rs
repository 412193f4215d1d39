//! Greatest common divisors. num-bigint's takes a pass over its operands for every bit.

use num_bigint::{BigInt, BigUint};

use super::Int::{self, Big, Small};
use super::{large, limbs};
use crate::host::interruption::record_work;

/// With shorter operands, the rest of a greatest common divisor takes microseconds.
const MIN_INTERRUPTIBLE_WORDS: usize = 64;

impl Int<'_> {
    /// The greatest common divisor, which is not negative.
    #[inline]
    pub(super) fn gcd(&self, other: &Int) -> Int<'static> {
        match (self, other) {
            (Small(1 | -1), _) | (_, Small(1 | -1)) => Int::ONE,
            (Small(x), Small(y)) => Small(of_two_words(x.unsigned_abs(), y.unsigned_abs()) as i128),
            (Big(x), Big(y)) => BigInt::from(lehmer(x.magnitude(), y.magnitude())).into(),
            (Small(0), big) | (big, Small(0)) => big.borrow().abs().into_owned(),
            (small @ Small(_), big) | (big, small) => small.gcd(&big.remainder(small)),
        }
    }
}

fn of_two_words(x: u128, y: u128) -> u128 {
    let (mut larger, mut smaller) = (x.max(y), x.min(y));
    while smaller >> 64 != 0 {
        (larger, smaller) = (smaller, larger % smaller);
    }
    if smaller == 0 {
        return larger;
    }
    // One division brings operands of unequal size together, where subtraction would crawl.
    of_words(smaller as u64, (larger % smaller) as u64).into()
}

/// Stein's method, with no branch but the loop's. `x` is not 0.
#[inline]
fn of_words(mut x: u64, mut y: u64) -> u64 {
    if y == 0 {
        return x;
    }
    let twos = (x | y).trailing_zeros();
    x >>= x.trailing_zeros();
    y >>= y.trailing_zeros();
    while x != y {
        let zeros = x.wrapping_sub(y).trailing_zeros();
        (x, y) = (x.min(y), x.abs_diff(y) >> zeros);
    }
    x << twos
}

/// Lehmer's method: many of Euclid's steps are found from the leading words, and made in one pass.
fn lehmer(x: &BigUint, y: &BigUint) -> BigUint {
    let (mut larger, mut smaller) = (x.max(y).to_u64_digits(), x.min(y).to_u64_digits());
    while smaller.len() > 1 {
        if larger.len() >= MIN_INTERRUPTIBLE_WORDS {
            record_work(larger.len());
        }
        let top = larger.len() - 1;
        let zeros = larger[top].leading_zeros();
        let leading = |words: &[u64]| {
            let word = |at| u128::from(words.get(at).copied().unwrap_or(0));
            ((word(top) << 64 | word(top - 1)) << zeros >> 64) as u64
        };
        if let Some(steps) = euclid_steps(leading(&larger), leading(&smaller)) {
            smaller.resize(larger.len(), 0);
            transform(&mut larger, &mut smaller, steps);
        } else {
            let remainder = large::divide(&limbs::to_big(&larger), &limbs::to_big(&smaller)).1;
            larger = std::mem::replace(&mut smaller, remainder.to_u64_digits());
        }
    }
    let larger = limbs::to_big(&larger);
    smaller
        .first()
        .map(|&word| of_words(word, limbs::remainder(&larger, word)))
        .map_or(larger, From::from)
}

/// The matrix of the steps that hold for all numbers with these leading words, by Jebelean's
/// condition. Its entries are below 2^32.
fn euclid_steps(mut x: u64, mut y: u64) -> Option<[[i64; 2]; 2]> {
    // The magnitudes of the last three rows, whose signs alternate.
    let (mut older, mut old, mut new) = ([0u64; 2], [1u64, 0], [0u64, 1]);
    let mut sign = -1;
    while y >= new[1] && x - y >= old[1] + new[1] {
        let quotient = x / y;
        (x, y) = (y, x % y);
        (older, old, new) = (old, new, [0, 1].map(|i| old[i] + quotient * new[i]));
        sign = -sign;
    }
    let signed = |row: [u64; 2], sign: i64| [sign * row[0] as i64, -sign * row[1] as i64];
    (older[1] != 0).then(|| [signed(older, sign), signed(old, -sign)])
}

/// Multiplies the column of `x` and `y`, of one length, by `matrix`. Neither result is negative.
fn transform(x: &mut Vec<u64>, y: &mut Vec<u64>, matrix: [[i64; 2]; 2]) {
    let mut carries = [0i128; 2];
    for (x, y) in x.iter_mut().zip(y.iter_mut()) {
        let sums = [0, 1].map(|i| {
            let [a, b] = matrix[i].map(i128::from);
            carries[i] + a * i128::from(*x) + b * i128::from(*y)
        });
        [*x, *y] = sums.map(|sum| sum as u64);
        carries = sums.map(|sum| sum >> 64);
    }
    for words in [x, y] {
        while words.pop_if(|word| *word == 0).is_some() {}
    }
}
