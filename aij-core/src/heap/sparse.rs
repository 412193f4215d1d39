//! A heap's use of [sparse arrays](crate::value::sparse): making them, and counting their pages.
//!
//! Committing a page never fails, so no update of a table is left half done. A call that has
//! committed more than its limit fails at its next poll.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use super::arrays::encode_element;
use super::{Array, Heap};
use crate::value::accounting;
use crate::value::array::RawArray;
use crate::value::boxed::age;
use crate::value::sparse::{DENSE_PREFIX_LENGTH, PAGE_BYTES};
use crate::{Element, EvalError, Failure, Ref};

/// A larger array is sparse, as is one that would take over a quarter of the heap's limit.
const MAX_DENSE_BYTES: usize = 256 << 20;
/// The largest array: 64 TiB, half of the usual address space.
const MAX_SPARSE_BYTES: usize = 1 << 46;

impl Heap {
    #[inline]
    pub(super) fn needs_sparse_array(&self, element: Element, length: usize) -> bool {
        length > DENSE_PREFIX_LENGTH && element.bytes(length) > MAX_DENSE_BYTES.min(self.limit / 4)
    }

    /// As [`new_array`](Self::new_array).
    #[cold]
    pub(super) fn new_sparse_array<'h>(
        &'h self,
        element: Element,
        length: usize,
        source: Option<Array<'h>>,
        initial: Ref<'h>,
    ) -> Result<Array<'h>, EvalError> {
        if element.bytes(length) > MAX_SPARSE_BYTES {
            return Err(self.exhausted());
        }
        // The call may use an element that it has read after the array has been collected.
        let initial = self.retain(initial);
        let bits = encode_element(element, initial)?;
        let raw = RawArray::new_sparse(element, length, self.stamp.0, initial.to_value(), bits);
        let array = self.adopt_array(raw.ok_or(Failure::HeapExhausted(0))?)?;
        let Some(source) = source else { return Ok(array) };

        let copied_count = source.len().min(length);
        let copy_page = |page| {
            let indices = source.raw.page_indices(page);
            let indices = indices.start..indices.end.min(copied_count);
            if indices.clone().any(|index| source.raw.get(index) != bits) {
                array.copy_from(source, indices);
            }
            self.check_room(0)
        };
        if source.raw.is_sparse() && source.raw.initial_bits() == bits {
            source.raw.committed_pages().try_for_each(copy_page)?;
        } else {
            (0..copied_count.div_ceil(element.page_length())).try_for_each(copy_page)?;
        }
        Ok(array)
    }
}

impl Array<'_> {
    /// Commits the pages of this sparse array that hold `indices`.
    #[cold]
    pub(super) fn commit(self, indices: Range<usize>) {
        let (heap, raw) = (self.heap, self.raw);
        let page_length = raw.element().page_length();
        let pages = indices.start / page_length..indices.end.div_ceil(page_length);
        for page in pages.filter(|&page| !raw.is_committed(page)) {
            // SAFETY: the heap has claimed the array, and has retained the initial element or holds
            // a count of the array. It closes the cards of its own arrays, and those in `opened`.
            unsafe { raw.commit(page) };
            let mut arrays = heap.arrays.borrow_mut();
            let age = raw.header().age.load(Relaxed);
            if raw.is_closed() {
                arrays.opened.extend(raw.page_cards(page).map(|index| (raw, index)));
                arrays.claimed_page_bytes += PAGE_BYTES;
            } else if age != age::YOUNG {
                arrays.old_page_bytes += PAGE_BYTES;
            }
            if age == age::SHARED {
                accounting::record_allocation(PAGE_BYTES);
            }
            heap.charge_box_bytes(PAGE_BYTES);
        }
    }
}
