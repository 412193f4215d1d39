//! Sparse arrays: those too large to allocate whole, such as a processor model's memory.
//!
//! A sparse array has the layout of any other, in a mapping of its own. A *page* of its elements is
//! *committed*, that is, filled with the initial element and counted, when it is first written.
//! The other pages are never accessed. A byte for each page says whether it is committed:
//!
//! ```text
//! | page map, last page first | Sparse | ArrayHeader | elements | cards |
//! ```

use std::ops::Range;

use super::Value;
use super::array::{ArrayHeader, CARD, Element, RawArray, card};
use super::word::{BOX_TAG, Word};
use crate::region::{GRANULE, Region};

/// The bytes of elements in a page.
pub(crate) const PAGE_BYTES: usize = 4096;

/// The elements below this index are committed in every array, so code that accesses only those
/// never reads the page map.
pub(crate) const DENSE_PREFIX_LENGTH: usize = 1 << 16;

/// The offset of page 0's byte from an array's word. Page `n` has the byte `n` before it.
pub(crate) const PAGE_MAP_OFFSET: i32 = -(BOX_TAG as i32) - size_of::<Sparse>() as i32 - 1;

/// A mapping counts as one byte for this many, so that the limits on memory bound address space.
const RESERVED_BYTES_PER_COUNTED_BYTE: usize = 16 << 10;

struct Sparse {
    region: Region,
    /// What [`RawArray::get`] returns for an element that is not committed.
    initial_bits: u64,
    /// Owns a count of the initial element of an array of values.
    _initial: Value,
    committed_pages: Vec<usize>,
    /// Whether the call that made the array has ended.
    is_closed: bool,
}

impl Element {
    /// How many elements a page has.
    pub(crate) const fn page_length(self) -> usize {
        PAGE_BYTES * 8 / self.bits()
    }
}

impl RawArray {
    /// A young array whose elements are all `initial_bits`, which encodes `initial`. `None` if
    /// there is no address space for it. `length` is above [`DENSE_PREFIX_LENGTH`].
    pub(crate) fn new_sparse(
        element: Element,
        length: usize,
        stamp: u32,
        initial: Value,
        initial_bits: u64,
    ) -> Option<Self> {
        assert!(length > DENSE_PREFIX_LENGTH);
        let header_bytes = size_of::<Sparse>() + size_of::<ArrayHeader>();
        let page_count = length.div_ceil(element.page_length());
        let data_offset = (page_count + header_bytes).next_multiple_of(GRANULE);
        let bytes = data_offset.checked_add(element.bytes(length))?;
        let region = Region::reserve(bytes, bytes)?;
        region.avoid_huge_pages();
        let header = (region.start() + data_offset - size_of::<ArrayHeader>()) as *mut ArrayHeader;
        let sparse = Sparse {
            region,
            initial_bits,
            _initial: initial,
            committed_pages: Vec::new(),
            is_closed: false,
        };
        // SAFETY: the region has room for both headers before `data_offset`, and they are aligned.
        unsafe {
            header.cast::<Sparse>().sub(1).write(sparse);
            let array = Self::initialize(header, element, length, DENSE_PREFIX_LENGTH, stamp);
            (0..DENSE_PREFIX_LENGTH / element.page_length()).for_each(|page| array.commit(page));
            Some(array)
        }
    }

    #[inline]
    pub(crate) fn is_sparse(self) -> bool {
        self.dense_length() < self.len()
    }

    fn sparse(self) -> *mut Sparse {
        assert!(self.is_sparse());
        ((self.word() - BOX_TAG) as *mut Sparse).wrapping_sub(1)
    }

    fn page_state(self, page: usize) -> *mut u8 {
        assert!(self.is_sparse() && page * self.element().page_length() < self.len());
        (self.word().wrapping_add_signed(PAGE_MAP_OFFSET.into()) - page as Word) as *mut u8
    }

    /// Whether `page` of this sparse array is committed.
    pub(crate) fn is_committed(self, page: usize) -> bool {
        // SAFETY: the page map has a byte for each page.
        unsafe { *self.page_state(page) != 0 }
    }

    /// The bits of each element of this sparse array that is not committed.
    pub(crate) fn initial_bits(self) -> u64 {
        // SAFETY: a sparse array has this header.
        unsafe { (*self.sparse()).initial_bits }
    }

    /// The indices of the elements of `page`.
    pub(crate) fn page_indices(self, page: usize) -> Range<usize> {
        let page_length = self.element().page_length();
        page * page_length..self.len().min((page + 1) * page_length)
    }

    /// The cards of `page`: none unless the array holds values.
    pub(crate) fn page_cards(self, page: usize) -> Range<usize> {
        let Range { start, end } = self.page_indices(page);
        if self.element() == Element::Value { start / CARD..end.div_ceil(CARD) } else { 0..0 }
    }

    /// The pages of this sparse array that are committed now.
    pub(crate) fn committed_pages(self) -> impl Iterator<Item = usize> {
        // SAFETY: a sparse array has this header, and each borrow of the vector ends at once.
        let pages = move || unsafe { &(*self.sparse()).committed_pages };
        (0..pages().len()).map(move |index| pages()[index])
    }

    /// Fills `page` with the initial element, and leaves its cards open and clean.
    ///
    /// # Safety
    /// The array is sparse and claimed, and `page` is not committed. The heap keeps the initial
    /// element alive, and closes the cards when its call ends.
    pub(crate) unsafe fn commit(self, page: usize) {
        let bits = self.initial_bits();
        // SAFETY: the caller's promise.
        unsafe {
            *self.page_state(page) = 1;
            (*self.sparse()).committed_pages.push(page);
            self.page_cards(page).for_each(|index| *self.card(index) = card::CLEAN);
            if bits != 0 {
                self.page_indices(page).for_each(|index| self.set(index, bits));
            }
        }
    }

    /// Whether the call that made this sparse array has ended.
    pub(crate) fn is_closed(self) -> bool {
        // SAFETY: a sparse array has this header.
        unsafe { (*self.sparse()).is_closed }
    }

    /// Records that the call that made this sparse array has ended.
    pub(crate) fn mark_closed(self) {
        // SAFETY: a sparse array has this header, which only the heap that claims it accesses.
        unsafe { (*self.sparse()).is_closed = true };
    }

    /// The bytes that this sparse array counts as.
    pub(super) fn count_sparse_bytes(self) -> usize {
        // SAFETY: a sparse array has this header.
        let sparse = unsafe { &*self.sparse() };
        sparse.committed_pages.len() * PAGE_BYTES
            + sparse.region.len() / RESERVED_BYTES_PER_COUNTED_BYTE
    }

    /// # Safety
    /// Nothing refers to this sparse array any more.
    pub(super) unsafe fn unmap(self) {
        // SAFETY: the header is moved out of the region before the region is dropped.
        drop(unsafe { self.sparse().read() });
    }
}
