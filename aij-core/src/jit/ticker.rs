//! The timer thread. It makes running calls poll every few milliseconds, so that they can be
//! interrupted, and frees cached memory. It exits when it has had no work for a second.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use super::workers;
use crate::value::expire_duplicate_annotations;
use crate::{EvalError, Failure, Value};

const TICK_PERIOD: Duration = Duration::from_millis(10);
/// How often the caches of workers and annotations are swept.
const SWEEP_PERIOD: Duration = Duration::from_millis(200);
const IDLE_TIMEOUT: Duration = Duration::from_secs(1);

/// A limit that every stack pointer is past.
pub(super) const TRIPPED: usize = usize::MAX;

/// The two stack limits that compiled code polls. Tripping one turns its check into a request.
#[repr(C)]
pub(super) struct Limits {
    /// For polls that can collect: tripped by the heap and by the ticker.
    pub(super) safepoint: AtomicUsize,
    /// For other polls: tripped by the ticker, and by a heap that is over its limit.
    pub(super) poll: AtomicUsize,
}

impl Limits {
    pub(super) fn tripped() -> Self {
        Self { safepoint: AtomicUsize::new(TRIPPED), poll: AtomicUsize::new(TRIPPED) }
    }

    #[inline]
    pub(super) fn request_collection(&self) {
        self.safepoint.store(TRIPPED, Relaxed);
    }

    #[inline]
    pub(super) fn request_poll(&self) {
        self.poll.store(TRIPPED, Relaxed);
        self.request_collection();
    }

    #[inline]
    pub(super) fn has_ticked(&self) -> bool {
        self.poll.load(Relaxed) == TRIPPED
    }

    /// Makes both checks plain stack checks again, until the next tick. Fails if the timer thread
    /// cannot be started, since nothing could then interrupt the call.
    #[inline]
    pub(super) fn arm(&self, limit: usize) -> Result<(), EvalError> {
        self.safepoint.store(limit, Relaxed);
        if self.poll.load(Relaxed) != limit {
            self.poll.store(limit, Relaxed);
            wake().inspect_err(|_| self.request_poll())?;
        }
        Ok(())
    }
}

/// The addresses of the limits that are registered.
static REGISTERED: Mutex<Vec<usize>> = Mutex::new(Vec::new());

struct Timer {
    is_running: bool,
    is_tick_requested: bool,
    idle_action: fn(),
}

static TIMER: Mutex<Timer> =
    Mutex::new(Timer { is_running: false, is_tick_requested: false, idle_action: || () });
static TICK_REQUESTED: Condvar = Condvar::new();

/// Requests one more tick, and starts the timer thread unless it is running.
#[cold]
pub(super) fn wake() -> Result<(), EvalError> {
    let mut timer = lock_timer();
    if !timer.is_running {
        let builder = thread::Builder::new().name("aij-ticker".into()).stack_size(128 << 10);
        builder.spawn(run_timer).map_err(|error| {
            Failure::Internal(format!("cannot start the timer thread: {error}"))
        })?;
        timer.is_running = true;
    }
    if !std::mem::replace(&mut timer.is_tick_requested, true) {
        TICK_REQUESTED.notify_one();
    }
    Ok(())
}

/// See [`Program::schedule_idle_action`](crate::Program::schedule_idle_action).
pub(crate) fn schedule_idle_action(action: fn()) -> Result<(), EvalError> {
    lock_timer().idle_action = action;
    wake()
}

fn lock_timer() -> MutexGuard<'static, Timer> {
    TIMER.lock().unwrap_or_else(PoisonError::into_inner)
}

fn registered() -> MutexGuard<'static, Vec<usize>> {
    REGISTERED.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Starts ticking `limits`.
///
/// # Safety
/// They stay in place until [`unregister`].
#[allow(unsafe_code)]
pub(super) unsafe fn register(limits: &Limits) {
    registered().push(std::ptr::from_ref(limits) as usize);
}

pub(super) fn unregister(limits: &Limits) {
    registered().retain(|&address| address != std::ptr::from_ref(limits) as usize);
}

fn run_timer() {
    let (mut last_tick, mut last_sweep) = (Instant::now(), Instant::now());
    let mut has_cached_memory = true;
    loop {
        // With every limit tripped there is nothing to tick until one is armed.
        let (mut timer, _) = TICK_REQUESTED
            .wait_timeout_while(lock_timer(), SWEEP_PERIOD, |timer| !timer.is_tick_requested)
            .unwrap_or_else(PoisonError::into_inner);
        if std::mem::take(&mut timer.is_tick_requested) {
            drop(timer);
            thread::sleep(TICK_PERIOD);
            trip_limits();
            (last_tick, has_cached_memory) = (Instant::now(), true);
        } else if !has_cached_memory && last_tick.elapsed() >= IDLE_TIMEOUT {
            timer.is_running = false;
            let idle_action = timer.idle_action;
            drop(timer);
            return idle_action();
        } else {
            drop(timer);
        }
        if last_sweep.elapsed() >= SWEEP_PERIOD {
            has_cached_memory = workers::retire_idle() | expire_duplicate_annotations();
            // This adds what the sweep has freed to the total.
            Value::count_shared_bytes();
            last_sweep = Instant::now();
        }
    }
}

#[allow(unsafe_code)]
fn trip_limits() {
    for &address in registered().iter() {
        // SAFETY: the lock keeps `unregister` from returning meanwhile.
        unsafe { &*(address as *const Limits) }.request_poll();
    }
}
