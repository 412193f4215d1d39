//! Natives on characters, strings and sequences.
//!
//! As in the logic, where a string is expected anything else counts as the empty one, and where a
//! character is expected, as the one with code 0.

use std::iter;

use super::Made;
use crate::number::{Int, Number};
use crate::{Heap, Ref, Symbol};

#[inline]
fn text(x: Ref<'_>) -> &[u8] {
    x.as_string().unwrap_or_default()
}

#[inline]
pub(super) fn code(x: Ref) -> u8 {
    x.as_character().unwrap_or(0)
}

/// ACL2's `nfix`, for an index.
#[inline]
fn index(n: Ref) -> usize {
    usize::try_from(Int::fix(n).clamped()).unwrap_or(usize::MAX)
}

#[inline]
pub(super) fn code_char<'h>(_: &Heap, n: Ref) -> Made<'h> {
    Ok(Ref::character(n.as_fixnum().and_then(|n| n.try_into().ok()).unwrap_or(0)))
}

pub(super) fn is_standard(code: u8) -> bool {
    matches!(code, b'\n' | b' '..=b'~')
}

#[inline]
pub(super) fn character<'h>(_: &Heap, string: Ref, n: Ref) -> Made<'h> {
    Ok(text(string).get(index(n)).map_or(Ref::NIL, |&code| Ref::character(code)))
}

#[inline]
pub(super) fn length(sequence: Ref) -> usize {
    sequence.as_string().map_or_else(|| sequence.iter().count(), <[u8]>::len)
}

pub(super) fn coerce<'h>(heap: &'h Heap, x: Ref<'h>, kind: Ref<'h>) -> Made<'h> {
    if kind.as_symbol() == Some(Symbol::LIST) {
        heap.list(text(x).iter().copied().map(Ref::character), Ref::NIL)
    } else {
        heap.string(&x.iter().map(code).collect::<smallvec::SmallVec<u8, 128>>())
    }
}

/// Past the end of its sequence, the logic takes `NIL`s, which in a string become zeros.
pub(super) fn subseq<'h>(
    heap: &'h Heap,
    sequence: Ref<'h>,
    start: Ref<'h>,
    end: Ref<'h>,
) -> Made<'h> {
    let end = if end.is_nil() { heap.integer(length(sequence))? } else { end };
    let count = match (start.as_fixnum(), end.as_fixnum()) {
        (Some(start), Some(end)) => usize::try_from(end - start).unwrap_or(0),
        _ => index(Number::fix(end).minus(&Number::fix(start))?.store(heap)?),
    };
    let Some(string) = sequence.as_string() else {
        heap.check_room(count.saturating_mul(size_of::<[Ref; 2]>()))?;
        let rest = sequence.iter().skip(index(start));
        return heap.list(rest.chain(iter::repeat(Ref::NIL)).take(count), Ref::NIL);
    };
    let rest = string.get(index(start)..).unwrap_or_default();
    if let Some(part) = rest.get(..count) {
        return heap.string(part);
    }
    heap.check_room(count)?;
    let mut padded = rest.to_vec();
    padded.resize(count, 0);
    heap.string(&padded)
}

pub(super) fn append<'h>(heap: &'h Heap, x: Ref<'h>, y: Ref<'h>) -> Made<'h> {
    concatenate(heap, [x, y].into_iter())
}

pub(super) fn concatenate<'h>(
    heap: &'h Heap,
    strings: impl Iterator<Item = Ref<'h>> + Clone,
) -> Made<'h> {
    let size =
        strings.clone().fold(0, |size: usize, string| size.saturating_add(text(string).len()));
    heap.check_room(size)?;
    let mut whole = smallvec::SmallVec::<u8, 256>::with_capacity(size);
    strings.for_each(|string| whole.extend_from_slice_copy(text(string)));
    heap.string(&whole)
}

pub(super) fn upcase<'h>(heap: &'h Heap, x: Ref<'h>) -> Made<'h> {
    heap.string(&text(x).to_ascii_uppercase())
}

pub(super) fn downcase<'h>(heap: &'h Heap, x: Ref<'h>) -> Made<'h> {
    heap.string(&text(x).to_ascii_lowercase())
}

/// The string `x`, with the character of `table` at each code in place of that code.
pub(super) fn map_characters<'h>(heap: &'h Heap, table: Ref<'h>, x: Ref<'h>) -> Made<'h> {
    let table = text(table);
    let map = |&code: &u8| table.get(usize::from(code)).copied().unwrap_or(code);
    heap.string(&text(x).iter().map(map).collect::<Vec<_>>())
}

/// `string-equal`. It measures with `length`, so a list counts as that many zeros.
pub(super) fn equal_ignoring_case(x: Ref, y: Ref) -> bool {
    match (x.as_string(), y.as_string()) {
        (Some(x), Some(y)) => x.eq_ignore_ascii_case(y),
        _ => length(x) == length(y) && text(x).iter().chain(text(y)).all(|&code| code == 0),
    }
}

pub(super) fn less<'h>(heap: &'h Heap, x: Ref<'h>, y: Ref<'h>) -> Made<'h> {
    first_lesser(heap, text(x), text(y))
}

pub(super) fn less_or_equal<'h>(heap: &'h Heap, x: Ref<'h>, y: Ref<'h>) -> Made<'h> {
    if x == y { heap.integer(length(x)) } else { less(heap, x, y) }
}

/// Where `x` first differs from `y` if it comes before it, else `NIL`.
pub(super) fn first_lesser<'h>(heap: &'h Heap, x: &[u8], y: &[u8]) -> Made<'h> {
    let common = iter::zip(x, y).take_while(|(x, y)| x == y).count();
    if x.get(common) < y.get(common) { heap.integer(common) } else { Ok(Ref::NIL) }
}

/// `explode-nonnegative-integer`: the digits of `n` in front of `tail`.
pub(super) fn digits<'h>(heap: &'h Heap, n: Ref<'h>, base: Ref<'h>, tail: Ref<'h>) -> Made<'h> {
    let (small, n) = (n.as_fixnum(), Int::fix(n));
    match base.as_fixnum() {
        Some(10) if let Some(n @ 1..) = small => {
            heap.list(itoa::Buffer::new().format(n).bytes().map(Ref::character), tail)
        }
        Some(base @ (2 | 8 | 10 | 16)) if n.is_positive() => {
            let digits = crate::number::large::format_digits(n.into_big().magnitude(), base as u32);
            heap.list(digits.bytes().map(|digit| Ref::character(digit.to_ascii_uppercase())), tail)
        }
        _ if tail.is_nil() => heap.cons(Ref::character(b'0'), Ref::NIL),
        _ => Ok(tail),
    }
}
