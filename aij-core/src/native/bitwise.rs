//! Natives on the bits of integers. As in the logic, any other argument counts as 0.

use super::Made;
use crate::number::Int;
use crate::{Heap, Ref};

macro_rules! logical_operations {
    ($($name:ident($($formal:ident),*) = $result:expr;)*) => {$(
        pub(super) fn $name<'h>(heap: &'h Heap, $($formal: Ref<'h>),*) -> Made<'h> {
            $(let $formal = Int::fix($formal);)*
            $result.store(heap)
        }
    )*};
}

logical_operations! {
    not(x) = !x;
    and(x, y) = x & y;
    or(x, y) = x | y;
    xor(x, y) = x ^ y;
    eqv(x, y) = !(x ^ y);
    nand(x, y) = !(x & y);
    nor(x, y) = !(x | y);
    andc1(x, y) = !x & y;
    andc2(x, y) = x & !y;
    orc1(x, y) = !x | y;
    orc2(x, y) = x | !y;
    count(x) = Int::Small(x.count().into());
    length(x) = Int::Small(x.length().into());
}

pub(super) fn ash<'h>(heap: &'h Heap, x: Ref<'h>, count: Ref<'h>) -> Made<'h> {
    let (x, count) = (Int::fix(x), Int::fix(count));
    if count.is_negative() {
        x.shift_right((-count).clamped()).store(heap)
    } else {
        x.shift_left(count.clamped())?.store(heap)
    }
}

pub(super) fn have_common_bit(x: Ref, y: Ref) -> bool {
    !(Int::fix(x) & Int::fix(y)).is_zero()
}

pub(super) fn has_bit(index: Ref, x: Ref) -> bool {
    Int::fix(x).bit(Int::fix(index).clamped())
}

pub(super) fn is_unsigned_byte(bits: Ref, x: Ref) -> bool {
    let fits = |(bits, x): (Int, Int)| {
        !bits.is_negative() && !x.is_negative() && x.length() <= bits.clamped()
    };
    Int::of(bits).zip(Int::of(x)).is_some_and(fits)
}

pub(super) fn is_signed_byte(bits: Ref, x: Ref) -> bool {
    Int::of(x).is_some_and(|x| x.length() < Int::fix(bits).clamped())
}
