//! The shared space: counted conses and boxes that any thread may hold.
//!
//! Nothing here points into a call's heap, so collections ignore this space, and compiled code
//! reads it without touching a count.

use std::ptr;
use std::sync::atomic::{self, AtomicU64, AtomicUsize, Ordering};

use super::array::RawArray;
use super::boxed::{self, age};
use super::word::{self, CONS_TAG, FORWARDED, Word};
use super::{Value, accounting};

/// The count comes first, which puts the car at an address with `SHARED_CONS_BIT` set.
#[repr(C, align(16))]
struct SharedCons {
    count: AtomicUsize,
    fields: [Word; 2],
    /// See [`notes`](super::notes).
    note: AtomicU64,
}

pub(super) const CONS_BYTES: usize = size_of::<SharedCons>();

const FIELDS_OFFSET: Word = std::mem::offset_of!(SharedCons, fields) as Word;
const _: () = assert!(FIELDS_OFFSET == word::SHARED_CONS_BIT);

fn cell(cons: Word) -> *mut SharedCons {
    (cons - CONS_TAG - FIELDS_OFFSET) as *mut _
}

/// A cons that takes over one count of each field. The caller records its allocation.
#[inline]
pub(super) fn cons(car: Word, cdr: Word) -> Word {
    let cell = Box::new(SharedCons { count: 1.into(), fields: [car, cdr], note: word::NIL.into() });
    Box::into_raw(cell) as Word + FIELDS_OFFSET + CONS_TAG
}

/// # Safety
/// `cons` is a shared cons that lives for `'a`.
#[inline]
pub(super) unsafe fn note<'a>(cons: Word) -> &'a AtomicU64 {
    // SAFETY: the caller's promise.
    unsafe { &(*cell(cons)).note }
}

/// # Safety
/// `word` is live, and is not a cons of a call's heap.
#[inline]
pub(super) unsafe fn count<'a>(word: Word) -> Option<&'a AtomicUsize> {
    // SAFETY: the tag says which of the two layouts this is.
    unsafe {
        if word::is_cons(word) {
            Some(&(*cell(word)).count)
        } else if word::is_box(word) {
            Some(&boxed::header(word).count)
        } else {
            None
        }
    }
}

/// # Safety
/// As for [`count`].
#[inline]
pub(super) unsafe fn retain(word: Word) {
    // SAFETY: the caller's promise.
    if let Some(count) = unsafe { count(word) } {
        count.fetch_add(1, Ordering::Relaxed);
    }
}

/// Gives up one count, and says whether it was the last.
#[inline]
fn was_last(count: &AtomicUsize) -> bool {
    // A sole owner cannot be raced, so the usual case needs no locked instruction.
    if count.load(Ordering::Acquire) == 1 {
        return true;
    }
    let last = count.fetch_sub(1, Ordering::Release) == 1;
    atomic::fence(Ordering::Acquire);
    last
}

/// Gives up one count of `word`, and frees all that only it kept alive.
///
/// # Safety
/// The caller owns a count of `word`.
#[inline]
pub(crate) unsafe fn release(word: Word) {
    // SAFETY: the caller's count keeps the object alive until `was_last`.
    unsafe {
        if count(word).is_some_and(was_last) {
            free(word);
        }
    }
}

/// Dead conses whose cars still wait are chained through their cdrs, so this needs no stack.
unsafe fn free(mut dead: Word) {
    let mut waiting: *mut SharedCons = ptr::null_mut();
    // The counts that dead arrays and notes held.
    let mut elements = Vec::new();
    let mut freed_bytes = 0;
    // SAFETY: nothing else refers to a dead object, and each owns a count of its fields.
    unsafe {
        loop {
            let mut next = word::NIL;
            if word::is_box(dead) {
                if boxed::header(dead).age.load(Ordering::Relaxed) == age::SHARED {
                    freed_bytes += boxed::size(dead);
                }
                boxed::free(dead, |element| elements.push(element));
            } else {
                freed_bytes += CONS_BYTES;
                let cell = cell(dead);
                let [car, cdr] = (*cell).fields;
                let note = *(*cell).note.get_mut();
                if word::is_cons(note) {
                    elements.push(note);
                }
                if count(car).is_some() {
                    (*cell).fields[1] = waiting as Word;
                    waiting = cell;
                } else {
                    drop(Box::from_raw(cell));
                }
                next = cdr;
            }
            while !count(next).is_some_and(was_last) {
                if waiting.is_null() {
                    let Some(element) = elements.pop() else {
                        if freed_bytes > 0 {
                            accounting::record_release(freed_bytes);
                        }
                        return;
                    };
                    next = element;
                } else {
                    let cell = Box::from_raw(waiting);
                    (next, waiting) = (cell.fields[0], cell.fields[1] as *mut _);
                }
            }
            dead = next;
        }
    }
}

/// An owned word equal to `word`, and how many bytes it took from a call's heap.
///
/// Only the conses of that heap are copied, each once.
///
/// # Safety
/// `word` is live, and any heap it points into belongs to this thread.
pub(super) unsafe fn export(word: Word) -> (Word, usize) {
    let mut export = Export::default();
    // SAFETY: the heap's conses are forwarded only until the loop, and no other code runs on this
    // thread meanwhile.
    unsafe {
        let root = export.add(word);
        for &(original, fields) in &export.copied {
            *word::fields(original) = fields;
        }
        (root, export.bytes())
    }
}

/// Whether `cons` is shared, or an [`Export`] has left it forwarded to a copy that is.
///
/// # Safety
/// `cons` is live.
pub(crate) unsafe fn outlives_heap(cons: Word) -> bool {
    // SAFETY: the caller's promise.
    !word::is_local_cons(cons) || unsafe { (*word::fields(cons))[0] } == FORWARDED
}

/// Copies values out of a heap, and keeps what they share.
#[derive(Default)]
pub(crate) struct Export {
    /// Each forwarded cons, with the fields that it had.
    copied: Vec<(Word, [Word; 2])>,
    box_bytes: usize,
    /// The heap's arrays that have become shared. Their elements follow when the call ends.
    pub(crate) arrays: Vec<RawArray>,
}

impl Drop for Export {
    #[inline]
    fn drop(&mut self) {
        accounting::record_allocation(self.bytes());
    }
}

impl Export {
    /// How many bytes it has taken from the heap.
    pub(crate) fn bytes(&self) -> usize {
        self.box_bytes + self.copied.len() * CONS_BYTES
    }

    /// # Safety
    /// As for [`add`](Self::add).
    pub(crate) unsafe fn value(&mut self, word: Word) -> Value {
        // SAFETY: the caller's promise; `add` makes the count.
        unsafe { Value::from_word(self.add(word)) }
    }

    /// An owned word equal to `word`.
    ///
    /// # Safety
    /// As for [`export`], and the heap's conses are left forwarded.
    pub(crate) unsafe fn add(&mut self, word: Word) -> Word {
        let mut done = self.copied.len();
        // SAFETY: the copies are unpublished, so they may be written.
        unsafe {
            let root = self.share(word);
            while let Some(&(original, fields)) = self.copied.get(done) {
                let copy = (*word::fields(original))[1];
                *word::fields(copy) = fields.map(|field| self.share(field));
                done += 1;
            }
            root
        }
    }

    #[inline]
    unsafe fn share(&mut self, mut word: Word) -> Word {
        // SAFETY: as for `export`.
        unsafe {
            if word::is_local_cons(word) {
                let fields = word::fields(word);
                if (*fields)[0] != FORWARDED {
                    let copy = cons(word::NIL, word::NIL);
                    self.copied.push((word, fields.replace([FORWARDED, copy])));
                    return copy;
                }
                word = (*fields)[1];
            } else if word::is_box(word) {
                let boxed::Header { age, is_reached, .. } = boxed::header(word);
                if age.load(Ordering::Relaxed) != age::SHARED {
                    age.store(age::SHARED, Ordering::Relaxed);
                    is_reached.store(false, Ordering::Relaxed);
                    self.box_bytes += boxed::size(word);
                    self.arrays.extend(RawArray::of_box(word));
                }
            }
            retain(word);
            word
        }
    }
}
