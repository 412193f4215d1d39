//! A run of conses that is filled from the bottom.

use crate::region::{GRANULE, Region};

/// Small calls stay below this, on ordinary pages, and so stay small.
const HUGE_PAGES_FROM: usize = 1 << 20;

pub(super) struct Space {
    region: Region,
    /// How many bytes from the start may be backed by memory.
    touched: usize,
}

impl Space {
    pub(super) fn reserve(bytes: usize) -> Option<Self> {
        let region = Region::reserve(bytes, HUGE_PAGES_FROM)?;
        region.prefer_huge_pages(HUGE_PAGES_FROM..region.len());
        Some(Self { region, touched: 0 })
    }

    #[inline]
    pub(super) fn start(&self) -> usize {
        self.region.start()
    }

    #[inline]
    pub(super) fn capacity(&self) -> usize {
        self.region.len()
    }

    /// Notes that the space has been filled up to `end`.
    #[inline]
    pub(super) fn note_filled(&mut self, end: usize) {
        self.touched = self.touched.max(end - self.start());
    }

    /// Gives back all the memory of this empty space but the first `keep` bytes.
    #[inline]
    pub(super) fn trim(&mut self, keep: usize) {
        if self.touched > keep {
            let kept = keep.next_multiple_of(GRANULE).min(self.capacity());
            // SAFETY: the space is empty.
            unsafe { self.region.discard(kept..self.capacity()) };
            self.touched = keep;
        }
    }
}
