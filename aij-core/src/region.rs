//! Address space that costs memory only where it is touched.
#![allow(unsafe_code)]

use memmap2::{MmapOptions, MmapRaw, UncheckedAdvice};

/// Every page size in use divides this.
pub(crate) const GRANULE: usize = 64 << 10;

pub(crate) struct Region(MmapRaw);

impl Region {
    /// Reserves `bytes`, or as large a half, quarter and so on as the system allows.
    pub(crate) fn reserve(bytes: usize, at_least: usize) -> Option<Self> {
        std::iter::successors(Some(bytes), |&bytes| (bytes / 2 >= at_least).then_some(bytes / 2))
            .find_map(|bytes| {
                let length = bytes.next_multiple_of(GRANULE);
                MmapOptions::new().len(length).no_reserve_swap().map_anon().ok()
            })
            .map(|map| Self(map.into()))
    }

    #[inline]
    pub(crate) fn start(&self) -> usize {
        self.0.as_ptr() as usize
    }

    #[inline]
    pub(crate) fn len(&self) -> usize {
        self.0.len()
    }

    /// Asks for huge pages in `range`: touching fresh memory is many times faster with them.
    pub(crate) fn prefer_huge_pages(&self, range: std::ops::Range<usize>) {
        #[cfg(target_os = "linux")]
        if !range.is_empty() {
            // Only speed depends on the answer.
            let _ = self.0.advise_range(memmap2::Advice::HugePage, range.start, range.len());
        }
    }

    /// Asks for no huge pages, so that a write costs one ordinary page.
    pub(crate) fn avoid_huge_pages(&self) {
        // This fails only on a system that has no huge pages.
        #[cfg(target_os = "linux")]
        let _ = self.0.advise(memmap2::Advice::NoHugePage);
    }

    /// Gives the pages in `range`, whose ends are multiples of [`GRANULE`], back to the system.
    ///
    /// # Safety
    /// Nothing there is in use.
    pub(crate) unsafe fn discard(&self, range: std::ops::Range<usize>) {
        if !range.is_empty() {
            // SAFETY: the caller's promise. On failure the pages merely stay.
            let _ = unsafe {
                self.0.unchecked_advise_range(UncheckedAdvice::DontNeed, range.start, range.len())
            };
        }
    }
}

/// Sets the `PROT_` flags of the pages that hold `bytes` from `start`, which starts a page.
///
/// # Safety
/// The caller owns the pages, and nothing needs an access that `protection` lacks.
pub(crate) unsafe fn protect(
    start: usize,
    bytes: usize,
    protection: libc::c_int,
) -> std::io::Result<()> {
    // SAFETY: the caller's promise.
    match unsafe { libc::mprotect(start as *mut _, bytes, protection) } {
        0 => Ok(()),
        _ => Err(std::io::Error::last_os_error()),
    }
}

/// As [`Region::prefer_huge_pages`], for the whole huge pages in any memory. Access at random is
/// faster with them too.
pub(crate) fn prefer_huge_pages(start: usize, bytes: usize) {
    const HUGE_PAGE: usize = 2 << 20;
    let (first, end) = (start.next_multiple_of(HUGE_PAGE), (start + bytes) / HUGE_PAGE * HUGE_PAGE);
    #[cfg(target_os = "linux")]
    if first < end {
        // SAFETY: this advice changes no contents, and only speed depends on the answer.
        unsafe { libc::madvise(first as *mut _, end - first, libc::MADV_HUGEPAGE) };
    }
}
