//! Counts the bytes of the shared space, which holds every value that outlives a call.
//!
//! An object is counted when it enters that space and when it is freed, whatever refers to it: a
//! result, a stobj's field, an annotation or a host. A thread adds its changes to the total only
//! when it reads the total, so allocation writes to no shared cache line.

use std::cell::Cell;
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};

use super::Value;

/// A thread's net change is added to [`TOTAL_BYTES`] once its magnitude reaches this.
const MIN_PUBLISHED_BYTES: usize = 1 << 10;

static TOTAL_BYTES: AtomicIsize = AtomicIsize::new(0);
thread_local!(static UNPUBLISHED_BYTES: Cell<isize> = const { Cell::new(0) });

#[inline]
pub(crate) fn record_allocation(bytes: usize) {
    UNPUBLISHED_BYTES.with(|net| net.set(net.get().wrapping_add_unsigned(bytes)));
}

#[inline]
pub(crate) fn record_release(bytes: usize) {
    UNPUBLISHED_BYTES.with(|net| net.set(net.get().wrapping_sub_unsigned(bytes)));
}

impl Value {
    /// The bytes that all values in the process take, with their arrays and annotations. The heaps
    /// of running calls are excluded.
    ///
    /// Each thread's allocations and releases are included up to its last call of this function, to
    /// within 1 KiB.
    #[inline]
    pub fn count_shared_bytes() -> usize {
        UNPUBLISHED_BYTES.with(|net| {
            if net.get().unsigned_abs() >= MIN_PUBLISHED_BYTES {
                TOTAL_BYTES.fetch_add(net.take(), Relaxed);
            }
        });
        TOTAL_BYTES.load(Relaxed).max(0).cast_unsigned()
    }
}
