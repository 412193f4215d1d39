//! Arithmetic modulo a positive integer of a few words, as in the fields of cryptography.
//!
//! The work is on arrays of the modulus's length, so only the result is allocated. Each thread
//! keeps what it has found out about the last moduli, with which it reduces by multiplying.

use std::cell::RefCell;

use num_bigint::{BigInt, BigUint, Sign};

use super::limbs;
use crate::{Ref, View};

/// Enough for the prime of P-521.
const MAX_WORDS: usize = 9;

/// What is reduced.
#[derive(Clone, Copy)]
pub(crate) enum Expression<'a> {
    Integer(Ref<'a>),
    Sum(Ref<'a>, Ref<'a>),
    Difference(Ref<'a>, Ref<'a>),
    Product(Ref<'a>, Ref<'a>),
}

/// `(mod expression modulus)`, if these are operands that this module is faster for.
#[inline]
pub(crate) fn reduce(expression: Expression, modulus: Ref) -> Option<BigInt> {
    let View::Bignum(modulus) = modulus.view() else { return None };
    if modulus.sign() == Sign::Minus {
        return None;
    }
    let modulus = modulus.magnitude();
    match modulus.iter_u64_digits().len() {
        1 => reduce_in::<1>(expression, modulus),
        2 => reduce_in::<2>(expression, modulus),
        3 => reduce_in::<3>(expression, modulus),
        4 => reduce_in::<4>(expression, modulus),
        5 => reduce_in::<5>(expression, modulus),
        6 => reduce_in::<6>(expression, modulus),
        7 => reduce_in::<7>(expression, modulus),
        8 => reduce_in::<8>(expression, modulus),
        MAX_WORDS => reduce_in::<MAX_WORDS>(expression, modulus),
        _ => None,
    }
}

fn reduce_in<const N: usize>(expression: Expression, big_modulus: &BigUint) -> Option<BigInt> {
    let mut modulus = [0; N];
    copy_words(big_modulus, &mut modulus)?;
    let (mut x, mut y, mut wide) = ([0; N], [0; N], [[0; N]; 2]);
    let is_negative = match expression {
        Expression::Integer(n) => load(n, wide.as_flattened_mut())?,
        Expression::Product(left, right) => {
            let is_negative = load(left, &mut x)? != load(right, &mut y)?;
            let wide = wide.as_flattened_mut();
            for (i, &factor) in y.iter().enumerate() {
                wide[i + N] = limbs::add_product(&mut wide[i..], &x, factor);
            }
            is_negative
        }
        Expression::Sum(left, right) | Expression::Difference(left, right) => {
            let x_is_negative = load(left, &mut x)?;
            let y_is_negative =
                load(right, &mut y)? != matches!(expression, Expression::Difference(..));
            let swaps = x_is_negative != y_is_negative && limbs::is_less(&x, &y);
            if swaps {
                (x, y) = (y, x);
            }
            if x_is_negative == y_is_negative {
                wide[1][0] = limbs::add(&mut x, &y).into();
            } else {
                limbs::subtract(&mut x, &y);
            }
            wide[0] = x;
            // One subtraction is enough for operands that are reduced.
            if wide[1][0] != 0 || !limbs::is_less(&x, &modulus) {
                wide[1][0] -= u64::from(limbs::subtract(&mut wide[0], &modulus));
            }
            x_is_negative != swaps
        }
    };
    let mut rest = wide[0];
    if !limbs::is_zero(&wide[1]) || !limbs::is_less(&rest, &modulus) {
        rest = remainder(&wide, &modulus, big_modulus)?;
    }
    if is_negative && !limbs::is_zero(&rest) {
        limbs::subtract(&mut modulus, &rest);
        rest = modulus;
    }
    Some(BigUint::from_slice(rest.map(limbs::halves).as_flattened()).into())
}

/// Puts the magnitude of `value` in `words`, which are zero, if it is an integer that fits. Says
/// whether it is negative.
#[inline(always)]
fn load(value: Ref, words: &mut [u64]) -> Option<bool> {
    match value.view() {
        View::Fixnum(n) => {
            words[0] = n.unsigned_abs();
            Some(n < 0)
        }
        View::Bignum(n) => copy_words(n.magnitude(), words).map(|()| n.sign() == Sign::Minus),
        _ => None,
    }
}

#[inline(always)]
fn copy_words(n: &BigUint, words: &mut [u64]) -> Option<()> {
    let mut digits = n.iter_u64_digits();
    words.fill_with(|| digits.next().unwrap_or(0));
    (digits.len() == 0).then_some(())
}

/// How to reduce by one modulus of `N` words.
#[derive(Clone, Copy)]
enum Method {
    /// The modulus, or a small multiple, is this much less than `2^(64 N)`, as many primes of
    /// cryptography are. So a high word is worth this many low ones.
    Crandall(u64),
    /// `(2^(128 N) - 1) / modulus`.
    Barrett([u64; MAX_WORDS + 1]),
}

impl Method {
    #[cold]
    fn new(modulus: &BigUint, words: u64) -> Self {
        let power = BigUint::from(1u32) << (64 * words);
        if let Ok(excess) = u64::try_from(&power % modulus)
            && words > 1
            && modulus.bits() + 1 >= 64 * words
        {
            return Self::Crandall(excess);
        }
        let reciprocal = (&power * &power - 1u32) / modulus;
        let mut digits = reciprocal.iter_u64_digits();
        Self::Barrett(std::array::from_fn(|_| digits.next().unwrap_or(0)))
    }
}

/// The remainder of `wide`, unless this modulus is new. Finding its method costs a division, which
/// a modulus that is used once, as in Euclid's algorithm, would not repay.
#[inline(always)]
fn remainder<const N: usize>(
    wide: &[[u64; N]; 2],
    modulus: &[u64; N],
    big_modulus: &BigUint,
) -> Option<[u64; N]> {
    #[derive(Clone, Copy)]
    struct Entry {
        length: usize,
        words: [u64; MAX_WORDS],
        method: Option<Method>,
    }
    const EMPTY: Entry = Entry { length: 0, words: [0; MAX_WORDS], method: None };
    thread_local!(static RECENT: RefCell<[Entry; 4]> = const { RefCell::new([EMPTY; 4]) });

    RECENT.with_borrow_mut(|recent| {
        let matches = |entry: &&mut Entry| {
            entry.length == N && modulus.iter().zip(&entry.words).all(|(x, y)| x == y)
        };
        let Some(entry) = recent.iter_mut().find(matches) else {
            recent.rotate_right(1);
            recent[0] = Entry { length: N, ..EMPTY };
            recent[0].words[..N].copy_from_slice(modulus);
            return None;
        };
        // Each method leaves less than a few moduli.
        let (mut rest, mut top) =
            match entry.method.get_or_insert_with(|| Method::new(big_modulus, N as u64)) {
                Method::Crandall(excess) => crandall(wide, *excess),
                Method::Barrett(reciprocal) => barrett(wide.as_flattened(), modulus, reciprocal),
            };
        while top != 0 || !limbs::is_less(&rest, modulus) {
            top -= u64::from(limbs::subtract(&mut rest, modulus));
        }
        Some(rest)
    })
}

/// `N` words and one more that are congruent to `wide`.
#[inline(always)]
fn crandall<const N: usize>(wide: &[[u64; N]; 2], excess: u64) -> ([u64; N], u64) {
    let mut rest = wide[0];
    let carry = limbs::add_product(&mut rest, &wide[1], excess);
    let folded: [u64; 2] = carry.carrying_mul(excess, 0).into();
    let top =
        limbs::add(&mut rest, &std::array::from_fn::<_, N, _>(|i| *folded.get(i).unwrap_or(&0)));
    (rest, top.into())
}

/// As [`crandall`], by algorithm 14.42 of the Handbook of Applied Cryptography.
#[inline(always)]
fn barrett<const N: usize>(
    wide: &[u64],
    modulus: &[u64; N],
    reciprocal: &[u64; MAX_WORDS + 1],
) -> ([u64; N], u64) {
    // Words `N - 1` and up of the product. Leaving out the rest lowers the estimate by 1 at most.
    let mut product = [0; MAX_WORDS + 3];
    for (i, &factor) in wide[N - 1..2 * N].iter().enumerate() {
        let skipped = (N - 1).saturating_sub(i);
        let sum = &mut product[i + skipped + 1 - N..];
        product[i + 2] = limbs::add_product(sum, &reciprocal[skipped..=N], factor);
    }
    let estimate = &product[2..N + 3];

    // The difference is below a few moduli, so `N + 1` words of it are all.
    let mut multiple = [0; MAX_WORDS + 1];
    multiple[N] = limbs::add_product(&mut multiple, modulus, estimate[0]);
    for i in 1..=N {
        limbs::add_product(&mut multiple[i..=N], modulus, estimate[i]);
    }
    let mut rest: [u64; N] = std::array::from_fn(|i| wide[i]);
    let borrow = limbs::subtract(&mut rest, &multiple[..N]);
    (rest, wide[N].borrowing_sub(multiple[N], borrow).0)
}
