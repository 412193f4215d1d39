//! Mutable arrays and annotations, from which front ends build stobjs, hash tables and fast alists.

use num_bigint::Sign;

use crate::heap::{Array, misuse};
use crate::{Element, EvalError, Heap, Ref, Symbol, View};

type Outcome<'h> = Result<Ref<'h>, EvalError>;

pub(super) fn make<'h>(
    heap: &'h Heap,
    kind: Ref<'h>,
    length: Ref<'h>,
    initial: Ref<'h>,
) -> Outcome<'h> {
    Ok(heap.new_array(element(kind)?, check_length(length)?, None, initial)?.as_ref())
}

pub(super) fn resize<'h>(
    heap: &'h Heap,
    kind: Ref<'h>,
    array: Ref<'h>,
    length: Ref<'h>,
    initial: Ref<'h>,
) -> Outcome<'h> {
    let element = element(kind)?;
    let source = heap.array(element, array)?;
    Ok(heap.new_array(element, check_length(length)?, Some(source), initial)?.as_ref())
}

pub(super) fn length<'h>(heap: &'h Heap, kind: Ref<'h>, array: Ref<'h>) -> Outcome<'h> {
    heap.integer(heap.array(element(kind)?, array)?.len())
}

pub(super) fn get<'h>(
    heap: &'h Heap,
    kind: Ref<'h>,
    array: Ref<'h>,
    index: Ref<'h>,
) -> Outcome<'h> {
    let array = heap.array(element(kind)?, array)?;
    array.get(position(array, index)?)
}

pub(super) fn set<'h>(
    heap: &'h Heap,
    kind: Ref<'h>,
    array: Ref<'h>,
    index: Ref<'h>,
    value: Ref<'h>,
) -> Outcome<'h> {
    let array = heap.array(element(kind)?, array)?;
    let index = position(array, index)?;
    array.fill(index..index + 1, value).map(|()| Ref::NIL)
}

pub(super) fn annotation<'h>(heap: &'h Heap, tag: Ref<'h>, cons: Ref<'h>) -> Outcome<'h> {
    Ok(heap.annotation(tag_of(tag), cons))
}

pub(super) fn annotate<'h>(
    heap: &'h Heap,
    tag: Ref<'h>,
    cons: Ref<'h>,
    value: Ref<'h>,
) -> Outcome<'h> {
    heap.annotate(tag_of(tag), cons, value);
    Ok(Ref::NIL)
}

fn check_length(length: Ref) -> Result<usize, EvalError> {
    let error = || misuse(format!("{} cannot be the length of an array", length.abbreviated()));
    natural(length).ok_or_else(error)
}

fn tag_of(tag: Ref) -> Symbol {
    tag.as_symbol().unwrap_or(Symbol::T)
}

fn element(kind: Ref) -> Result<Element, EvalError> {
    let problem = || misuse(format!("{} is not a kind of array", kind.abbreviated()));
    kind.as_fixnum().and_then(|code| Element::from_code(code.into())).ok_or_else(problem)
}

fn position(array: Array, index: Ref) -> Result<usize, EvalError> {
    let problem = || {
        misuse(format!(
            "{} is not an index into an array of length {}",
            index.abbreviated(),
            array.len()
        ))
    };
    natural(index).filter(|&index| index < array.len()).ok_or_else(problem)
}

/// A natural that is no fixnum is past the end of any array, and of memory.
fn natural(value: Ref) -> Option<usize> {
    match value.view() {
        View::Fixnum(n) => n.try_into().ok(),
        View::Bignum(n) if n.sign() == Sign::Plus => Some(usize::MAX),
        _ => None,
    }
}
