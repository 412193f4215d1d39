//! A heap's use of mutable arrays.
//!
//! The first access in a call claims an array, and the first write to a card opens it. When the
//! call ends, however it ends, open cards are moved to the shared space and claims are given up.
//! So a call costs only for the parts of an array that it writes.

use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::{Mutex, PoisonError};

use super::{Heap, Made};
use crate::value::array::{ARRAY_DIGEST, CARD, RawArray, card};
use crate::value::boxed::age;
use crate::value::shared::{self, Export};
use crate::value::word::{self, Word};
use crate::{Element, EvalError, Failure, Ref, Value, View};

#[derive(Default)]
pub(super) struct Arrays {
    /// Those that this heap has made.
    pub(super) made: Vec<RawArray>,
    /// How many of those have been through a collection. Their writes are all in `dirty`.
    pub(super) old_count: usize,
    /// Those of others that it has claimed, with a count of each.
    claimed: Vec<RawArray>,
    /// The open cards of claimed arrays, which are always roots.
    pub(super) opened: Vec<(RawArray, usize)>,
    /// What those cards held. The call may still be using it.
    displaced: Vec<Word>,
    /// Cards written since the last collection, young arrays aside.
    pub(super) dirty: Vec<(RawArray, usize)>,
    /// A count of each value that [`Heap::retain`] was given.
    retained: Vec<Value>,
    /// The bytes that this call has committed in the sparse arrays of earlier calls.
    pub(super) claimed_page_bytes: usize,
    /// The bytes committed since the last collection in this call's sparse arrays that are not young.
    pub(super) old_page_bytes: usize,
}

/// What a heap puts in the digest of each array that it claims. No two live heaps have the same.
#[repr(transparent)]
pub(super) struct Stamp(pub(super) u32);

/// The next number, and those that are free again. 0 stands for no owner.
static STAMPS: Mutex<(u32, Vec<u32>)> = Mutex::new((0, Vec::new()));

impl Stamp {
    pub(super) fn new() -> Self {
        let (last, free) = &mut *STAMPS.lock().unwrap_or_else(PoisonError::into_inner);
        Self(free.pop().unwrap_or_else(|| {
            *last += 1;
            assert!(*last < 1 << 23, "address space ends before so many heaps");
            ARRAY_DIGEST | *last << 8
        }))
    }
}

impl Drop for Stamp {
    fn drop(&mut self) {
        STAMPS.lock().unwrap_or_else(PoisonError::into_inner).1.push(self.0);
    }
}

/// An array that a heap has claimed.
#[derive(Clone, Copy)]
pub(crate) struct Array<'h> {
    pub(super) heap: &'h Heap,
    pub(super) raw: RawArray,
}

#[cold]
pub(crate) fn misuse(problem: impl Into<String>) -> EvalError {
    Failure::StobjMisuse(problem.into()).into()
}

impl Heap {
    /// An array that starts with the elements of `source`, if any, and has `initial` after them.
    pub(crate) fn new_array<'h>(
        &'h self,
        element: Element,
        length: usize,
        source: Option<Array<'h>>,
        initial: Ref<'h>,
    ) -> Result<Array<'h>, EvalError> {
        if self.needs_sparse_array(element, length) {
            return self.new_sparse_array(element, length, source, initial);
        }
        self.check_room(element.bytes(length))?;
        let raw = RawArray::new(element, length, self.stamp.0).ok_or_else(|| self.exhausted())?;
        let array = self.adopt_array(raw)?;
        let copied_count = source.map_or(0, |source| source.len().min(length));
        // Memory that stays zero need never be touched.
        if initial.as_fixnum() != Some(0) && copied_count < length {
            array.fill(copied_count..length, initial)?;
        }
        if let Some(source) = source {
            array.copy_from(source, 0..copied_count);
        }
        Ok(array)
    }

    pub(super) fn adopt_array(&self, raw: RawArray) -> Result<Array<'_>, EvalError> {
        self.arrays.borrow_mut().made.push(raw);
        self.adopt(raw.word())?;
        Ok(Array { heap: self, raw })
    }

    /// An equal value in the shared space, which lives until this heap is cleared.
    pub(super) fn retain<'h>(&'h self, value: Ref) -> Ref<'h> {
        let value = value.to_value();
        let word = value.as_ref().word();
        if word::is_cons(word) || word::is_box(word) {
            self.arrays.borrow_mut().retained.push(value);
        }
        // SAFETY: the heap holds a count of it.
        unsafe { Ref::from_word(word) }
    }

    /// `value`, as an array or an annotation may hold it until this heap is cleared.
    ///
    /// What compiled code stores outlives its call. What Rust code passes to a scoped heap may
    /// not: it can be borrowed from a [`Value`] or another heap for any shorter lifetime.
    #[inline]
    pub(super) fn extend_lifetime<'h>(&'h self, value: Ref<'h>) -> Ref<'h> {
        if self.is_scoped { self.retain(value) } else { value }
    }

    /// Claims `value`, which must be an array of this kind.
    pub(crate) fn array<'h>(
        &'h self,
        element: Element,
        value: Ref<'h>,
    ) -> Result<Array<'h>, EvalError> {
        // SAFETY: `value` lives for `'h`, and only its header is read until the claim is made.
        let raw = word::is_box(value.word()).then(|| unsafe { RawArray::of_box(value.word()) });
        let Some(raw) = raw.flatten().filter(|raw| raw.element() == element) else {
            return Err(misuse(format!(
                "{} is not the stobj that was expected",
                value.abbreviated()
            )));
        };
        let (digest, ours) = (&raw.header().digest, self.stamp.0 | element as u32);
        if digest.load(Relaxed) != ours {
            if digest
                .compare_exchange(ARRAY_DIGEST | element as u32, ours, Acquire, Relaxed)
                .is_err()
            {
                return Err(misuse("a stobj is in use by another call"));
            }
            raw.header().count.fetch_add(1, Relaxed);
            self.arrays.borrow_mut().claimed.push(raw);
        }
        Ok(Array { heap: self, raw })
    }
}

impl<'h> Array<'h> {
    pub(crate) fn len(self) -> usize {
        self.raw.len()
    }

    pub(crate) fn as_ref(self) -> Ref<'h> {
        // SAFETY: the heap holds a count of the array.
        unsafe { Ref::from_word(self.raw.word()) }
    }

    pub(crate) fn get(self, index: usize) -> Made<'h> {
        let bits = self.raw.get(index);
        match self.raw.element().code() {
            // SAFETY: what an element has held lives until the heap is collected or cleared.
            0 => Ok(unsafe { Ref::from_word(bits) }),
            1.. => self.heap.integer(bits),
            _ => self.heap.integer(bits as i64),
        }
    }

    /// Stores `value` at each of `indices`.
    pub(crate) fn fill(
        self,
        indices: std::ops::Range<usize>,
        value: Ref<'h>,
    ) -> Result<(), EvalError> {
        let bits = encode_element(self.raw.element(), self.heap.extend_lifetime(value))?;
        self.store(indices, |_| bits);
        Ok(())
    }

    /// Copies the elements at `indices` from an array of the same kind.
    pub(super) fn copy_from(self, source: Self, indices: std::ops::Range<usize>) {
        assert_eq!(self.raw.element(), source.raw.element());
        self.store(indices, |index| source.raw.get(index));
    }

    #[inline]
    pub(super) fn store(self, indices: std::ops::Range<usize>, bits: impl Fn(usize) -> u64) {
        if indices.end > self.raw.dense_length() {
            assert!(indices.end <= self.len());
            self.commit(indices.clone());
        }
        // SAFETY: the array is claimed, the elements are committed, and the cards are made dirty first.
        unsafe {
            if self.raw.element() != Element::Value {
                return indices.for_each(|index| self.raw.set(index, bits(index)));
            }
            for index in indices.start / CARD..indices.end.div_ceil(CARD) {
                if *self.raw.card(index) != card::DIRTY {
                    let mut arrays = self.heap.arrays.borrow_mut();
                    if self.raw.card(index).replace(card::DIRTY) == card::CLOSED {
                        arrays.displaced.extend(self.raw.slots(index).map(|slot| *slot));
                        arrays.opened.push((self.raw, index));
                    }
                    arrays.dirty.push((self.raw, index));
                }
            }
            let slots = self.raw.data().cast::<Word>();
            indices.for_each(|index| *slots.add(index) = bits(index));
        }
    }
}

impl Arrays {
    #[inline]
    pub(super) fn is_in_use(&self) -> bool {
        !self.made.is_empty() || !self.claimed.is_empty() || !self.retained.is_empty()
    }

    /// Forgets the arrays made here that nothing outside refers to, and opens the rest for closing.
    pub(super) fn open_escaped(&mut self) {
        self.made.retain(|made| made.header().age.load(Relaxed) == age::SHARED);
        for &array in &self.made {
            array.for_each_card(|index| self.opened.push((array, index)));
        }
    }

    /// Moves to the shared space what the open cards hold, and the arrays that `export` has met.
    ///
    /// # Safety
    /// As for [`Export::add`].
    pub(super) unsafe fn close_cards(&mut self, export: &mut Export) {
        loop {
            for escaped in export.arrays.drain(..) {
                self.made.push(escaped);
                escaped.for_each_card(|index| self.opened.push((escaped, index)));
            }
            let Some((array, index)) = self.opened.pop() else { return };
            // SAFETY: the heap holds a count of the array, and has claimed it.
            unsafe {
                array.slots(index).for_each(|slot| *slot = export.add(*slot));
                *array.card(index) = card::CLOSED;
            }
        }
    }

    /// # Safety
    /// Every card is closed, and the call uses nothing that it has read from an array any more.
    pub(super) unsafe fn give_up_claims(&mut self) {
        self.made.iter().filter(|array| array.is_sparse()).for_each(|array| array.mark_closed());
        for array in self.made.iter().chain(&self.claimed) {
            array.header().digest.store(ARRAY_DIGEST | array.element() as u32, Release);
        }
        let counts = self.claimed.drain(..).map(RawArray::word).chain(self.displaced.drain(..));
        // SAFETY: the heap owns these counts.
        counts.for_each(|word| unsafe { shared::release(word) });
        *self = Self::default();
    }
}

/// The bits that stand for `value` in an array of `element`.
pub(super) fn encode_element(element: Element, value: Ref) -> Result<u64, EvalError> {
    let Some(range) = element.range() else { return Ok(value.word()) };
    let n = match value.view() {
        View::Fixnum(n) => Some(n.into()),
        View::Bignum(n) => num_traits::ToPrimitive::to_i128(n),
        _ => None,
    };
    let error =
        || misuse(format!("{} does not have the type of its stobj field", value.abbreviated()));
    n.filter(|&n| range.has(n)).map(|n| n as u64).ok_or_else(error)
}
