//! The end of a call: what outlives it moves to the shared space, and the rest is dropped.

use super::{BOX_BUDGET, Heap};
use crate::Ref;
use crate::value::shared::{self, Export};
use crate::value::word;

impl Heap {
    /// Moves `result` to the shared space now, if it may hold conses with lasting annotations: a
    /// copy made later would not have them.
    ///
    /// # Safety
    /// Until the heap is cleared, nothing in it is used but the returned value.
    #[inline]
    pub(crate) unsafe fn settle<'h>(&'h self, result: Ref<'h>) -> Ref<'h> {
        if !word::is_cons(result.word()) {
            return result;
        }
        let is_on_new_cons = |((_, cons), _)| word::is_local_cons(cons);
        if !self.gather_annotations() || !self.annotations.borrow().lasting().any(is_on_new_cons) {
            return result;
        }
        let mut export = Export::default();
        // SAFETY: the caller's promise lets the conses stay forwarded, and the heap holds the copy.
        unsafe {
            let settled = export.value(result.word());
            let word = settled.as_ref().word();
            self.annotations.borrow_mut().held.push(settled);
            Ref::from_word(word)
        }
    }

    /// Frees everything. Returns whether that left a duplicate annotation on a shared cons.
    #[inline]
    pub(crate) fn clear(&mut self) -> bool {
        let is_handed_over = self.gather_annotations() || self.arrays.get_mut().is_in_use();
        let has_duplicates = is_handed_over && self.hand_over();
        self.hashes.get_mut().clear();
        // SAFETY: the heap owns one count of each of its boxes.
        self.young_boxes.get_mut().drain(..).for_each(|word| unsafe { shared::release(word) });
        if let Some(old) = &mut self.old {
            old.clear();
        }
        self.restart_nursery(self.nursery_budget, BOX_BUDGET);
        has_duplicates
    }

    /// Makes the arrays and annotations that outlive the call independent of the heap. Returns as
    /// [`clear`](Self::clear) does.
    fn hand_over(&mut self) -> bool {
        let (arrays, annotations) = (self.arrays.get_mut(), self.annotations.get_mut());
        let mut export = Export::default();
        // SAFETY: the heap's conses are about to be dropped, so they may stay forwarded. An annotated
        // cons is one of them, or is held by the caller, the code or the heap until after this.
        let lasting: Vec<_> = unsafe {
            arrays.open_escaped();
            arrays.close_cards(&mut export);
            let kept = annotations.lasting().filter(|&((_, cons), _)| shared::outlives_heap(cons));
            let kept =
                kept.map(|((tag, cons), value)| (tag, export.value(cons), export.value(value)));
            let kept = kept.collect();
            arrays.close_cards(&mut export);
            arrays.give_up_claims();
            kept
        };
        // Only now, since another thread may take them at once.
        let mut has_duplicates = false;
        for (tag, cons, value) in lasting {
            has_duplicates |= cons.as_ref().leave_annotation(tag, value);
        }
        annotations.clear();
        has_duplicates
    }
}
