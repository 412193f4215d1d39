//! The collector: two generations, precise, copying.
//!
//! A minor collection moves the nursery's live conses to the old space; a major one moves all live
//! conses to the spare space. Boxes stay where they are, and are marked and swept.
//!
//! Conses never change, so only arrays have a write barrier. The one exception is a hole, a field that
//! compiled code fills later: the collector notes each hole that it promotes, and treats it as a
//! root next time.

use std::sync::atomic::Ordering::Relaxed;

use super::arrays::Arrays;
use super::space::Space;
use super::{BOX_BUDGET, Heap, NURSERY_BUDGET};
use crate::EvalError;
use crate::value::array::{RawArray, card};
use crate::value::boxed::{self, BoxKind, age};
use crate::value::shared;
use crate::value::word::{self, CONS_BYTES, CONS_TAG, FORWARDED, HOLE, Word};

/// Old data may reach this size before the first major collection.
const FIRST_MAJOR: usize = 64 << 20;
/// The nursery grows to this while much of it survives.
const LARGEST_NURSERY: usize = 64 << 20;

pub(super) struct OldGeneration {
    space: Space,
    spare: Space,
    next: usize,
    holes: Vec<*mut Word>,
    boxes: Vec<Word>,
    box_bytes: usize,
    next_major: usize,
    collections: usize,
    peak: usize,
}

impl OldGeneration {
    fn new(limit: usize) -> Option<Self> {
        let (space, spare) = (Space::reserve(2 * limit)?, Space::reserve(2 * limit)?);
        Some(Self {
            next: space.start(),
            space,
            spare,
            holes: Vec::new(),
            boxes: Vec::new(),
            box_bytes: 0,
            next_major: FIRST_MAJOR,
            collections: 0,
            peak: 0,
        })
    }

    fn cons_bytes(&self) -> usize {
        self.next - self.space.start()
    }

    /// How much memory the present call has needed.
    #[inline]
    pub(super) fn peak(&self) -> usize {
        self.peak
    }

    #[inline]
    pub(super) fn trim(&mut self, keep: usize) {
        self.space.trim(keep);
        self.spare.trim(keep);
    }

    #[inline]
    pub(super) fn clear(&mut self) {
        if self.collections == 0 {
            return;
        }
        // SAFETY: the heap owns one count of each of its boxes.
        std::mem::take(&mut self.boxes)
            .into_iter()
            .for_each(|word| unsafe { shared::release(word) });
        self.space.note_filled(self.next);
        self.next = self.space.start();
        self.holes = Vec::new();
        (self.box_bytes, self.next_major, self.collections, self.peak) = (0, FIRST_MAJOR, 0, 0);
    }
}

impl Heap {
    /// Collects. `roots` visits every root, and returns how many bytes of stack it walked.
    ///
    /// # Safety
    /// Each root holds a value or a hole's address, and nothing else that points into this heap
    /// is used afterwards.
    pub(crate) unsafe fn collect(
        &mut self,
        roots: impl FnOnce(&mut Collector) -> usize,
    ) -> Result<(), EvalError> {
        self.gather_annotations();
        if self.old.is_none() {
            self.old = OldGeneration::new(self.limit);
        }
        let exhausted = |limit| Err(crate::Failure::HeapExhausted(limit).into());
        let Some(old) = &mut self.old else { return exhausted(self.limit) };
        let nursery =
            Span { start: self.nursery.start(), len: self.next.get() - self.nursery.start() };
        let capacity = old.space.capacity().min(old.spare.capacity());
        let limit = self.limit.min(capacity / 2);
        if old.cons_bytes() + nursery.len > capacity {
            return exhausted(limit);
        }

        old.collections += 1;
        let Arrays { old_page_bytes, claimed_page_bytes, .. } = self.arrays.get_mut();
        old.box_bytes += std::mem::take(old_page_bytes);
        let claimed_page_bytes = *claimed_page_bytes;
        let major = old.cons_bytes() + old.box_bytes + claimed_page_bytes > old.next_major.min(limit)
            // Often while the heap is small, but at a bounded cost for each allocation.
            || self.stressed && old.collections % (3 + old.cons_bytes() / 256) == 0;
        let old_conses =
            Span { start: old.space.start(), len: if major { old.cons_bytes() } else { 0 } };
        let first = if major { old.spare.start() } else { old.next };
        let mut collector = Collector {
            from: [nursery, old_conses],
            next: first,
            survivor_age: if major { age::MARKED } else { age::OLD },
            holes: Vec::new(),
            pending: Vec::new(),
            arrays: Vec::new(),
        };
        let stack_bytes = roots(&mut collector);
        // SAFETY: the holes are fields of old conses, and the copies fit, as checked above.
        unsafe {
            if !major {
                old.holes.iter().for_each(|&hole| collector.visit_field(hole));
            }
            collector.visit_arrays(self.arrays.get_mut(), major);
            collector.finish();
            self.annotations.get_mut().collect(&mut collector, major);
            self.hashes.get_mut().known.collect(&mut collector, major);
            if self.stressed {
                collector.from.iter().for_each(|span| span.poison());
            }
        }

        let Arrays { made, old_count, .. } = self.arrays.get_mut();
        let is_dead =
            |array: &mut RawArray| array.header().age.load(Relaxed) < collector.survivor_age;
        made.extract_if(*old_count.., is_dead).for_each(drop);
        *old_count = made.len();
        let survived = collector.next - first;
        let mut candidates = std::mem::take(self.young_boxes.get_mut());
        if major {
            old.space.note_filled(old.next);
            old.space.trim(LARGEST_NURSERY);
            std::mem::swap(&mut old.space, &mut old.spare);
            candidates.append(&mut old.boxes);
            old.box_bytes = 0;
        }
        (old.next, old.holes) = (collector.next, collector.holes);
        for word in candidates.drain(..) {
            // SAFETY: the heap owns one count of the box, and an unmarked one is unreachable.
            unsafe { old.sweep(word, collector.survivor_age) };
        }
        *self.young_boxes.get_mut() = candidates;

        old.peak = old.peak.max(nursery.len + old.cons_bytes());
        let live = old.cons_bytes() + old.box_bytes + claimed_page_bytes;
        if major {
            old.next_major = FIRST_MAJOR.max(3 * live);
        }
        // Data that outlives one nursery often dies in a larger one.
        let budget = match survived * 16 / nursery.len.max(self.nursery_budget).max(1) {
            _ if major => self.nursery_budget,
            0 => self.nursery_budget / 2,
            1..4 => self.nursery_budget * 2,
            _ => self.nursery_budget * 4,
        };
        // Each collection walks the whole stack, so under deep recursion they must be rarer.
        let budget = budget.clamp(NURSERY_BUDGET, LARGEST_NURSERY).max(stack_bytes);
        self.restart_nursery(
            budget,
            BOX_BUDGET.max(16 * stack_bytes).min(BOX_BUDGET.max(budget) * 4),
        );
        // So close to the limit, a call would do little but collect.
        if major && live > limit - limit / 8 { exhausted(limit) } else { Ok(()) }
    }
}

impl OldGeneration {
    #[inline]
    unsafe fn sweep(&mut self, word: Word, survivor_age: u8) {
        // SAFETY: the caller's promise.
        unsafe {
            let boxed::Header { age, is_reached, kind, .. } = boxed::header(word);
            match age.load(Relaxed) {
                found if found < survivor_age => {
                    return boxed::free(word, |_| unreachable!("its cards are open"));
                }
                // An array's cards are open until the call ends.
                age::SHARED if *kind == BoxKind::Array || is_reached.swap(false, Relaxed) => {}
                // Such as a string that a host was given. Its other owners may keep it.
                age::SHARED => return shared::release(word),
                _ => age.store(age::OLD, Relaxed),
            }
            self.box_bytes += boxed::size(word);
        }
        self.boxes.push(word);
    }
}

#[derive(Clone, Copy)]
struct Span {
    start: usize,
    len: usize,
}

impl Span {
    #[inline]
    fn contains(self, word: Word) -> bool {
        (word as usize).wrapping_sub(self.start) < self.len
    }

    /// Fills the span with conses at a null address, so that a stale pointer shows at once.
    unsafe fn poison(self) {
        // SAFETY: the caller has emptied the span.
        unsafe { std::slice::from_raw_parts_mut(self.start as *mut Word, self.len / 8) }
            .fill(CONS_TAG);
    }
}

/// One collection in progress.
pub(crate) struct Collector {
    from: [Span; 2],
    next: usize,
    survivor_age: u8,
    holes: Vec<*mut Word>,
    /// Cdrs that wait for their cars to be copied.
    pending: Vec<*mut Word>,
    /// Arrays that are marked, and whose elements wait.
    arrays: Vec<RawArray>,
}

impl Collector {
    /// Updates a root.
    ///
    /// # Safety
    /// `root` holds a value, or a cons's word plus the offset of a hole in it.
    #[inline]
    pub(crate) unsafe fn visit_root(&mut self, root: *mut Word) {
        // SAFETY: the caller's promise.
        unsafe {
            if self.must_move(*root) {
                let hole_offset = *root & 8;
                *root -= hole_offset;
                self.visit_field(root);
                *root += hole_offset;
            } else {
                self.visit_atom(root, *root);
            }
        }
    }

    /// Visits the elements that may point to what moves, though no marking leads to them.
    unsafe fn visit_arrays(&mut self, arrays: &mut Arrays, is_major: bool) {
        if is_major {
            arrays.old_count = 0;
        }
        let escaped = (arrays.made[arrays.old_count..].iter())
            .filter(|array| array.header().age.load(Relaxed) == age::SHARED);
        self.arrays.extend(escaped);
        // SAFETY: the heap has claimed these arrays, and keeps them alive.
        unsafe {
            for (array, index) in arrays.dirty.drain(..) {
                if is_major {
                    *array.card(index) = card::CLEAN
                } else {
                    self.visit_card(array, index)
                }
            }
            if is_major {
                arrays.opened.iter().for_each(|&(array, index)| self.visit_card(array, index));
            }
        }
    }

    unsafe fn visit_card(&mut self, array: RawArray, index: usize) {
        // SAFETY: the card is open, and each element holds a value.
        unsafe {
            *array.card(index) = card::CLEAN;
            array.slots(index).for_each(|slot| self.visit_root(slot));
        }
    }

    /// Visits the elements of the arrays that have been marked.
    pub(super) unsafe fn finish(&mut self) {
        while let Some(array) = self.arrays.pop() {
            // SAFETY: every card of an array that this heap has made is open.
            array.for_each_card(|index| unsafe { self.visit_card(array, index) });
        }
    }

    /// Where `cons` is after this collection, if it has been reached or need not be.
    pub(super) unsafe fn survivor(&self, cons: Word) -> Option<Word> {
        if !self.must_move(cons) {
            return Some(cons);
        }
        // SAFETY: the space that it is in has not been emptied yet.
        let [car, cdr] = unsafe { *word::fields(cons) };
        (car == FORWARDED).then_some(cdr)
    }

    #[inline]
    fn must_move(&self, word: Word) -> bool {
        word::is_cons(word) && (self.from[0].contains(word) || self.from[1].contains(word))
    }

    /// Updates a field that holds a value or `HOLE`, copying all that it reaches.
    ///
    /// The order is depth first, car before cdr: that is how most functions walk their data.
    unsafe fn visit_field(&mut self, mut field: *mut Word) {
        let mut next = self.next;
        // SAFETY: what must move is in a space being emptied, and the destination has room for all.
        unsafe {
            let mut word = *field;
            loop {
                if self.must_move(word) {
                    let [car, cdr] = *word::fields(word);
                    if car == FORWARDED {
                        *field = cdr;
                    } else {
                        let copy = next as Word + CONS_TAG;
                        let fields = next as *mut Word;
                        next += CONS_BYTES;
                        *word::fields(word) = [FORWARDED, copy];
                        *word::fields(copy) = [car, cdr];
                        *field = copy;
                        if self.must_move(car) {
                            self.pending.push(fields.add(1));
                            (field, word) = (fields, car);
                        } else {
                            self.visit_atom(fields, car);
                            (field, word) = (fields.add(1), cdr);
                        }
                        continue;
                    }
                } else {
                    self.visit_atom(field, word);
                }
                let Some(waiting) = self.pending.pop() else { break };
                (field, word) = (waiting, *waiting);
            }
        }
        self.next = next;
    }

    /// Visits a field whose `word` stays where it is.
    #[inline(always)]
    unsafe fn visit_atom(&mut self, field: *mut Word, word: Word) {
        if word::is_box(word) {
            // SAFETY: a reachable box is alive.
            let boxed::Header { age, is_reached, .. } = unsafe { boxed::header(word) };
            if age.load(Relaxed) < self.survivor_age {
                age.store(self.survivor_age, Relaxed);
                // SAFETY: an array that is not shared is this heap's.
                self.arrays.extend(unsafe { RawArray::of_box(word) });
            } else if !is_reached.load(Relaxed) {
                is_reached.store(true, Relaxed);
            }
        } else if word == HOLE {
            self.holes.push(field);
        }
    }
}
