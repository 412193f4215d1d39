//! Decides when Java should collect garbage. The JVM cannot see the native memory that its dead
//! objects keep alive.
//!
//! `aij-core` counts every value. What is no value is charged here: handles, worlds and segments.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use aij_core::{Program, Value};

/// The least growth of native memory that makes Java collect.
const MIN_THRESHOLD_BYTES: usize = 256 << 20;

static CHARGED_BYTES: AtomicUsize = AtomicUsize::new(0);
/// The least that native memory has been since [`reset_threshold`].
static BASELINE_BYTES: AtomicUsize = AtomicUsize::new(0);
static THRESHOLD_BYTES: AtomicUsize = AtomicUsize::new(MIN_THRESHOLD_BYTES);

/// Counts as so many bytes of native memory until it is dropped.
pub(crate) struct Charge(usize);

impl Charge {
    pub(crate) fn new(bytes: usize) -> Self {
        CHARGED_BYTES.fetch_add(bytes, Relaxed);
        Self(bytes)
    }
}

impl Drop for Charge {
    fn drop(&mut self) {
        CHARGED_BYTES.fetch_sub(self.0, Relaxed);
    }
}

/// The native memory in use outside the heaps of running calls.
#[inline]
pub(crate) fn count_live_bytes() -> usize {
    Value::count_shared_bytes() + CHARGED_BYTES.load(Relaxed)
}

/// Whether native memory has grown by more than the threshold. Also lowers the baseline.
#[inline]
pub(crate) fn is_over_threshold() -> bool {
    let live_bytes = count_live_bytes();
    let Some(growth) = live_bytes.checked_sub(BASELINE_BYTES.load(Relaxed)) else {
        BASELINE_BYTES.fetch_min(live_bytes, Relaxed);
        return false;
    };
    growth > THRESHOLD_BYTES.load(Relaxed)
}

/// Measures growth from now on. A collection takes time in proportion to `java_heap_bytes`, so a
/// larger Java heap gets a higher threshold.
pub(crate) fn reset_threshold(java_heap_bytes: usize) {
    THRESHOLD_BYTES.store(java_heap_bytes.max(MIN_THRESHOLD_BYTES), Relaxed);
    BASELINE_BYTES.store(count_live_bytes(), Relaxed);
}

/// For a thread that has released handles: lowers the baseline, and has the memory purged.
pub(crate) fn record_release() {
    BASELINE_BYTES.fetch_min(count_live_bytes(), Relaxed);
    purge_when_idle();
}

/// Returns free memory to the system whenever calls stop. mimalloc alone does so only while it is
/// being used.
pub(crate) fn purge_when_idle() {
    // If the timer thread cannot start, the next call reports that.
    let _ = Program::schedule_idle_action(|| mimalloc::collect(true));
}
