//! What the unit tests share.

use num_bigint::{BigInt, Sign};
use num_traits::Zero;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::{BigRational, Complex, Package, Symbol, Value, reader};

pub(crate) fn read(text: &str) -> Value {
    reader::read_one(text, Package::ACL2).unwrap_or_else(|error| panic!("{text}: {error}"))
}

pub(crate) fn seeded(cases: u32) -> ProptestConfig {
    let rng_seed = RngSeed::Fixed(2);
    ProptestConfig { cases, rng_seed, failure_persistence: None, ..ProptestConfig::default() }
}

/// `levels` conses that stand for a tree with 2^`levels` leaves.
pub(crate) fn doubled(leaf: Value, levels: usize) -> Value {
    (0..levels).fold(leaf, |tree, _| Value::cons(tree.clone(), tree))
}

/// `leaf` inside a million lists.
pub(crate) fn nested(leaf: Value) -> Value {
    (0..1_000_000).fold(leaf, |inner, _| Value::list([inner]))
}

/// Integers of up to `words` words, rich in carries, long runs of bits, and the edges of each form.
pub(crate) fn integers(words: usize) -> impl Strategy<Value = BigInt> {
    let word = prop_oneof![any::<u64>(), Just(0), Just(1), Just(u64::MAX), Just(1 << 63)];
    let dense = prop::collection::vec(word, 0..=words).prop_map(|words| {
        BigInt::from_bytes_le(
            Sign::Plus,
            &words.into_iter().flat_map(u64::to_le_bytes).collect::<Vec<_>>(),
        )
    });
    let edge = prop::sample::select(&[0, 1, 31, 32, 60, 61, 62, 63, 64, 126, 127, 128, 192, 256]);
    let near_power =
        (edge, -2..=2).prop_map(|(bits, offset): (u32, i32)| (BigInt::from(1) << bits) + offset);
    let magnitude = prop_oneof![3 => dense, 2 => near_power, 1 => (0..100).prop_map(BigInt::from)];
    (magnitude, any::<bool>()).prop_map(|(n, is_negative)| if is_negative { -n } else { n })
}

pub(crate) fn rationals() -> impl Strategy<Value = BigRational> {
    (integers(4), integers(3)).prop_map(|(above, below)| {
        if below.is_zero() { above.into() } else { BigRational::new(above, below) }
    })
}

pub(crate) fn values() -> impl Strategy<Value = Value> {
    let text = || {
        let tricky = prop::sample::select(b"019+-./^_EDAe|\\\":#; ");
        prop::collection::vec(prop_oneof![4 => tricky, 1 => any::<u8>()], 0..5)
    };
    let atom = prop_oneof![
        integers(3).prop_map(Value::from),
        rationals().prop_map(Value::from),
        (rationals(), rationals()).prop_map(|(real, imaginary)| Complex { real, imaginary }.into()),
        any::<u8>().prop_map(Value::character),
        text().prop_map(Value::string),
        text().prop_map(|name| Symbol::acl2(name).into()),
        text().prop_map(|name| Symbol::keyword(name).into()),
        prop::sample::select(&[Symbol::NIL, Symbol::QUOTE, Symbol::CAR]).prop_map(Value::from),
    ];
    atom.prop_recursive(4, 24, 4, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..4).prop_map(Value::list),
            (inner.clone(), inner.clone()).prop_map(|(car, cdr)| Value::cons(car, cdr)),
            inner.prop_map(|part| doubled(part, 1)),
        ]
    })
}
