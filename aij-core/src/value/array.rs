//! Mutable arrays: what stobjs and hash tables are made of. They are not ACL2 objects.
//!
//! An array is a box whose header is followed by its elements. Only the heap that has *claimed* it
//! may touch those. An array of values also has a state for each *card* of elements, since during
//! a call these may point into that heap. A very large array is [`sparse`](super::sparse).

use std::alloc::{self, Layout};
use std::mem::offset_of;
use std::ops::Range;

use super::boxed::{self, BoxKind, Header, age};
use super::word::{BOX_TAG, Word};
use crate::{ir, region};

#[repr(C)]
pub(super) struct ArrayHeader {
    header: Header,
    /// The elements below this index can be accessed directly: all, unless the array is sparse.
    dense_length: usize,
}

pub(crate) const DENSE_LENGTH_OFFSET: i32 =
    offset_of!(ArrayHeader, dense_length) as i32 - BOX_TAG as i32;
pub(crate) const ELEMENTS_OFFSET: i32 = size_of::<ArrayHeader>() as i32 - BOX_TAG as i32;

/// What an array holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Element {
    Value,
    Bit,
    U8,
    U16,
    U32,
    U64,
    I32,
    I64,
}

impl Element {
    const ALL: [Self; 8] =
        [Self::Value, Self::Bit, Self::U8, Self::U16, Self::U32, Self::U64, Self::I32, Self::I64];

    /// The kind that terms name by `code`: 0 for any value, else the bits, negated if signed.
    pub fn from_code(code: i128) -> Option<Self> {
        Self::ALL.into_iter().find(|element| i128::from(element.code()) == code)
    }

    /// See [`from_code`](Self::from_code).
    pub const fn code(self) -> i8 {
        [0, 1, 8, 16, 32, 64, -32, -64][self as usize]
    }

    /// The integers that it can be, unless it is any value.
    pub fn range(self) -> Option<ir::Range> {
        match i32::from(self.code()) {
            0 => None,
            bits @ 1.. => Some(ir::Range::new(0, (1 << bits) - 1)),
            bits => Some(ir::Range::new(-(1 << (-bits - 1)), (1 << (-bits - 1)) - 1)),
        }
    }

    pub(crate) const fn bits(self) -> usize {
        if matches!(self, Self::Value) { 64 } else { self.code().unsigned_abs() as usize }
    }

    /// The bytes after the header of an array of `length`.
    pub(crate) fn bytes(self, length: usize) -> usize {
        let cards = if self == Self::Value { length.div_ceil(CARD) } else { 0 };
        (length.saturating_mul(self.bits()).div_ceil(8)).saturating_add(cards)
    }
}

/// How many elements a card has.
pub(crate) const CARD: usize = 16;

/// The states of a card.
pub(crate) mod card {
    /// Its elements are in the shared space, and own a count each. So is every card between calls.
    pub(crate) const CLOSED: u8 = 0;
    /// Its elements own nothing, and have not changed since the last collection.
    pub(crate) const CLEAN: u8 = 1;
    /// Its elements own nothing, and the next collection will look at them.
    pub(crate) const DIRTY: u8 = 2;
}

/// An array's digest: this bit, its owner's number from bit 8, and its [`Element`]. So one
/// comparison shows that a box is an array of the right kind, claimed by the right heap.
pub(crate) const ARRAY_DIGEST: u32 = 1 << 31;

/// An array, unchecked: whoever makes one vouches that it is alive, and claimed or unshared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct RawArray(Word);

impl RawArray {
    /// A young array of zeros. `None` if there is no memory for it.
    pub(crate) fn new(element: Element, length: usize, stamp: u32) -> Option<Self> {
        // SAFETY: the layout has room for the header, the elements and the cards.
        unsafe {
            let layout = layout(element, length)?;
            let header = std::ptr::NonNull::new(alloc::alloc_zeroed(layout))?.as_ptr();
            region::prefer_huge_pages(header as usize, layout.size());
            let array = Self::initialize(header.cast(), element, length, length, stamp);
            array.for_each_card(|index| *array.card(index) = card::DIRTY);
            Some(array)
        }
    }

    /// Writes the header of a young array.
    ///
    /// # Safety
    /// `address` has room for the header, the elements and the cards, and these are zero.
    pub(super) unsafe fn initialize(
        address: *mut ArrayHeader,
        element: Element,
        length: usize,
        dense_length: usize,
        stamp: u32,
    ) -> Self {
        let header = Header::new(BoxKind::Array, age::YOUNG, stamp | element as u32, length as u64);
        // SAFETY: the caller's promise.
        unsafe { address.write(ArrayHeader { header, dense_length }) };
        Self(address as Word + BOX_TAG)
    }

    /// # Safety
    /// `word` is a box that lives while the result is used, by the only thread that may use it.
    #[inline]
    pub(crate) unsafe fn of_box(word: Word) -> Option<Self> {
        // SAFETY: the caller's promise.
        (unsafe { boxed::header(word) }.kind == BoxKind::Array).then_some(Self(word))
    }

    pub(crate) fn word(self) -> Word {
        self.0
    }

    #[inline]
    pub(crate) fn header(&self) -> &Header {
        // SAFETY: the array is alive.
        unsafe { boxed::header(self.0) }
    }

    #[inline]
    pub(crate) fn element(self) -> Element {
        Element::ALL[self.header().digest.load(std::sync::atomic::Ordering::Relaxed) as usize % 8]
    }

    #[inline]
    pub(crate) fn len(self) -> usize {
        self.header().summary as usize
    }

    /// See [`ArrayHeader::dense_length`].
    #[inline]
    pub(crate) fn dense_length(self) -> usize {
        // SAFETY: the array is alive.
        unsafe { (*((self.0 - BOX_TAG) as *const ArrayHeader)).dense_length }
    }

    /// The bytes that it counts as, besides its header.
    pub(super) fn count_bytes(self) -> usize {
        if self.is_sparse() { self.count_sparse_bytes() } else { self.element().bytes(self.len()) }
    }

    pub(crate) fn data(self) -> *mut u8 {
        self.0.wrapping_add_signed(ELEMENTS_OFFSET.into()) as *mut u8
    }

    /// Visits the index of each card in use: none unless the array holds values.
    #[inline]
    pub(crate) fn for_each_card(self, visit: impl FnMut(usize)) {
        match self.element() {
            Element::Value if self.is_sparse() => {
                self.committed_pages().flat_map(|page| self.page_cards(page)).for_each(visit);
            }
            Element::Value => (0..self.len().div_ceil(CARD)).for_each(visit),
            _ => {}
        }
    }

    pub(crate) fn card(self, index: usize) -> *mut u8 {
        self.data().wrapping_add(8 * self.len() + index)
    }

    /// The elements of a card.
    pub(crate) fn slots(self, card: usize) -> impl Iterator<Item = *mut Word> {
        let indices: Range<usize> = card * CARD..self.len().min((card + 1) * CARD);
        indices.map(move |index| self.data().cast::<Word>().wrapping_add(index))
    }

    /// A value's word, or an integer's low 64 bits.
    pub(crate) fn get(self, index: usize) -> u64 {
        if index >= self.dense_length() {
            assert!(index < self.len());
            if !self.is_committed(index / self.element().page_length()) {
                return self.initial_bits();
            }
        }
        let data = self.data();
        // SAFETY: the index is in bounds.
        unsafe {
            match self.element() {
                Element::Bit => u64::from(*data.add(index / 8) >> (index % 8) & 1),
                Element::U8 => (*data.add(index)).into(),
                Element::U16 => (*data.cast::<u16>().add(index)).into(),
                Element::U32 => (*data.cast::<u32>().add(index)).into(),
                Element::I32 => *data.cast::<i32>().add(index) as u64,
                Element::Value | Element::U64 | Element::I64 => *data.cast::<u64>().add(index),
            }
        }
    }

    /// # Safety
    /// The element is committed. For an array of values, `bits` is a live value, and is in the
    /// shared space unless the element's card is dirty.
    pub(crate) unsafe fn set(self, index: usize, bits: u64) {
        assert!(index < self.len());
        let data = self.data();
        // SAFETY: the index is in bounds.
        unsafe {
            match self.element() {
                Element::Bit => {
                    let byte = data.add(index / 8);
                    *byte = *byte & !(1 << (index % 8)) | (bits as u8) << (index % 8);
                }
                Element::U8 => *data.add(index) = bits as u8,
                Element::U16 => *data.cast::<u16>().add(index) = bits as u16,
                Element::U32 | Element::I32 => *data.cast::<u32>().add(index) = bits as u32,
                Element::Value | Element::U64 | Element::I64 => {
                    *data.cast::<u64>().add(index) = bits
                }
            }
        }
    }

    /// Frees the array, and gives `owned` each count that its elements held.
    ///
    /// # Safety
    /// Nothing refers to the array any more.
    pub(crate) unsafe fn free(self, mut owned: impl FnMut(Word)) {
        // SAFETY: the caller's promise; the layout is the one that `new` used.
        unsafe {
            self.for_each_card(|index| {
                if *self.card(index) == card::CLOSED {
                    self.slots(index).for_each(|slot| owned(*slot));
                }
            });
            if self.is_sparse() {
                return self.unmap();
            }
            let layout = layout(self.element(), self.len()).expect("it was allocated so");
            alloc::dealloc((self.0 - BOX_TAG) as *mut u8, layout);
        }
    }
}

fn layout(element: Element, length: usize) -> Option<Layout> {
    Layout::from_size_align(
        element.bytes(length).checked_add(size_of::<ArrayHeader>())?,
        align_of::<ArrayHeader>(),
    )
    .ok()
}
