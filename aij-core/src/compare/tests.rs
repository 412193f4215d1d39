use std::cmp::Ordering;
use std::collections::HashSet;

use proptest::prelude::*;

use super::digest;
use crate::testing::{doubled, nested, read, seeded, values};
use crate::{Value, codec};

fn copy(value: &Value) -> Value {
    codec::decode_value(&codec::encode_value(value)).unwrap()
}

fn assert_order(x: &Value, y: &Value, expected: Ordering) {
    assert!(x.cmp(y) == expected && y.cmp(x) == expected.reverse());
    assert_eq!(x == y, expected.is_eq());
    assert_eq!(digest(x.as_ref()) == digest(y.as_ref()), expected.is_eq());
}

#[test]
fn the_order_is_lexorder() {
    let ascending = read(
        r#"(-99999999999999999999 -1 -1/2 0 1/3 1/2 1 99999999999999999999 #c(-5 1) #c(0 -1) #c(0 1)
            #\A #\a "" "A" "AB" "B" a :a b nil t |a| (0) (0 0) (0 1) (1 . 5) (1) ((0)))"#,
    );
    for (i, x) in ascending.iter().enumerate() {
        for (j, y) in copy(&ascending).iter().enumerate() {
            assert_order(x, y, i.cmp(&j));
        }
    }
}

#[test]
fn shared_trees_cost_their_conses() {
    let then = |last: i32| Value::cons(doubled(Value::string("leaf"), 200), last.into());
    assert_order(&then(1), &then(1), Ordering::Equal);
    assert_order(&then(1), &then(2), Ordering::Less);
    assert_order(&doubled(1.into(), 200), &doubled(1.into(), 201), Ordering::Less);
}

#[test]
fn sharing_on_one_side_changes_nothing() {
    fn unshared(levels: usize, last: i32) -> Value {
        if levels == 0 {
            last.into()
        } else {
            Value::cons(unshared(levels - 1, 0), unshared(levels - 1, last))
        }
    }
    assert_order(&doubled(0.into(), 16), &unshared(16, 0), Ordering::Equal);
    assert_order(&doubled(0.into(), 16), &unshared(16, 1), Ordering::Less);
}

#[test]
fn a_shared_list_or_string_is_not_read_again_and_again() {
    let repeated = |part: Value| Value::list(std::iter::repeat_n(part, 300_000));
    let list = || repeated(repeated(1.into()));
    assert_order(&list(), &list(), Ordering::Equal);
    let strings = || repeated(Value::string(vec![b'x'; 8 << 20]));
    assert_order(&strings(), &strings(), Ordering::Equal);
}

#[test]
fn depth_takes_no_machine_stack() {
    assert_order(&nested(1.into()), &nested(1.into()), Ordering::Equal);
    assert_order(&nested(1.into()), &nested(2.into()), Ordering::Less);
}

#[test]
fn small_trees_have_different_hashes() {
    let mut trees: Vec<Value> = vec![Value::NIL, 0.into(), 1.into()];
    for _ in 0..3 {
        let pairs =
            trees.iter().flat_map(|x| trees.iter().map(|y| Value::cons(x.clone(), y.clone())));
        trees = trees[..3].iter().cloned().chain(pairs).collect();
    }
    let digests: HashSet<_> = trees.iter().map(|tree| digest(tree.as_ref())).collect();
    assert_eq!(digests.len(), trees.len());
}

/// A Thue-Morse block and its complement collide in any polynomial modulo 2^64.
#[test]
fn lists_of_thue_morse_blocks_have_different_hashes() {
    let make_list = |flips: u32| {
        let bit = |index: u32| ((index % 2048).count_ones() + (flips >> (index / 2048))) & 1;
        Value::list((0..4 * 2048).map(|index| Value::from(i64::from(bit(index)))))
    };
    let digests: HashSet<_> = (0..16).map(|flips| digest(make_list(flips).as_ref())).collect();
    assert_eq!(digests.len(), 16);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn values_are_equal_when_they_print_alike(x in values(), y in values()) {
        assert_order(&x, &copy(&x), Ordering::Equal);
        assert_order(&x, &y, x.cmp(&y));
        prop_assert_eq!(x == y, x.to_string() == y.to_string());
    }
}
