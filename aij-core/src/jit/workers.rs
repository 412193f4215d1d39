//! Where a call gets its [`Worker`], and how long memory is kept for the next call.
//!
//! Each thread keeps one small worker. Touching fresh memory can cost as much as the work done in
//! it, so a worker that has grown is kept too, for any thread, but only for a second.
#![allow(unsafe_code)]

use std::cell::Cell;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};
use std::time::{Duration, Instant};

use super::machine::Worker;
use super::ticker;
use crate::{EvalError, Limits};

/// How long a large worker waits for another call.
const IDLE_TIMEOUT: Duration = Duration::from_secs(1);

/// A thread's small worker, between its calls.
struct ThreadCache(Cell<Option<Box<Worker>>>);

// SAFETY: another thread accesses it only in `free_thread_caches`, while no call runs.
unsafe impl Sync for ThreadCache {}

thread_local!(static SMALL: Arc<ThreadCache> = register_thread_cache());
static THREAD_CACHES: Mutex<Vec<Weak<ThreadCache>>> = Mutex::new(Vec::new());
static LARGE: Mutex<Vec<(Box<Worker>, Instant)>> = Mutex::new(Vec::new());

fn large() -> MutexGuard<'static, Vec<(Box<Worker>, Instant)>> {
    LARGE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn register_thread_cache() -> Arc<ThreadCache> {
    let cache = Arc::new(ThreadCache(Cell::new(None)));
    let mut caches = THREAD_CACHES.lock().unwrap_or_else(PoisonError::into_inner);
    caches.retain(|cache| cache.strong_count() > 0);
    caches.push(Arc::downgrade(&cache));
    cache
}

/// # Safety
/// As for [`Program::free_thread_caches`](crate::Program::free_thread_caches).
pub(crate) unsafe fn free_thread_caches() {
    let caches = THREAD_CACHES.lock().unwrap_or_else(PoisonError::into_inner);
    caches.iter().filter_map(Weak::upgrade).for_each(|cache| cache.0.set(None));
}

/// Lends `work` a worker. A call made from within a call gets another one.
#[inline]
pub(super) fn with_worker<T>(
    work: impl FnOnce(&mut Worker) -> Result<T, EvalError>,
) -> Result<T, EvalError> {
    let limits = Limits::current();
    let spare =
        SMALL.try_with(|small| small.0.take()).ok().flatten().or_else(|| Some(large().pop()?.0));
    let mut worker = match spare.filter(|worker| worker.limits == limits) {
        Some(worker) => worker,
        None => Worker::new(limits)?,
    };
    let result = work(&mut worker);
    if worker.clear() {
        large().push((worker, Instant::now()));
        if ticker::wake().is_err() {
            // Nothing would free them later.
            large().clear();
        }
    } else {
        // A thread that is ending has no use for it.
        let _ = SMALL.try_with(|small| small.0.set(Some(worker)));
    }
    result
}

/// Frees the large workers that have waited long enough. Returns whether any still wait.
pub(super) fn retire_idle() -> bool {
    let mut waiting = large();
    let retired: Vec<_> =
        waiting.extract_if(.., |(_, since)| since.elapsed() >= IDLE_TIMEOUT).collect();
    let any_wait = !waiting.is_empty();
    // Unmapping takes a while, and need not hold up other threads.
    drop((waiting, retired));
    any_wait
}
