//! Interrupts Rust code that can run for long, such as arithmetic on large integers.
//!
//! Such code calls [`record_work`] between its steps. When the host has asked the call to stop,
//! that unwinds the stack, which frees every temporary, up to the nearest helper of compiled code
//! or [`run_interruptibly`](Host#method.run_interruptibly). So code for small operands has no check
//! and no error path.
#![allow(unsafe_code)]

use std::any::Any;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::ptr::NonNull;

use super::Host;
use crate::{EvalError, Failure};

/// The word operations between two checks: about a millisecond.
const CHECK_INTERVAL: usize = 1 << 20;

/// Returns whether to interrupt.
type Check<'c> = dyn FnMut() -> bool + 'c;

thread_local! {
    static CHECK: Cell<Option<NonNull<Check<'static>>>> = const { Cell::new(None) };
    static WORK_SINCE_CHECK: Cell<usize> = const { Cell::new(0) };
}

/// The payload of the unwinding.
struct Interruption;

/// Sets [`CHECK`] when it is dropped.
struct CheckGuard(Option<NonNull<Check<'static>>>);

impl Drop for CheckGuard {
    #[inline]
    fn drop(&mut self) {
        CHECK.set(self.0);
    }
}

/// Runs `work` with `check` as this thread's check. `work` must catch the unwinding.
#[inline]
pub(crate) fn with_check<T>(check: &mut Check, work: impl FnOnce() -> T) -> T {
    // SAFETY: only the lifetime changes, and the guard removes the pointer before the borrow ends.
    let check =
        unsafe { std::mem::transmute::<NonNull<Check>, NonNull<Check<'static>>>(check.into()) };
    let _outer = CheckGuard(CHECK.replace(Some(check)));
    work()
}

/// Records `operation_count` word operations, and unwinds if a check is due and says to interrupt.
pub(crate) fn record_work(operation_count: usize) {
    let total = WORK_SINCE_CHECK.take().saturating_add(operation_count);
    if total < CHECK_INTERVAL {
        return WORK_SINCE_CHECK.set(total);
    }
    let current = CheckGuard(CHECK.take());
    // SAFETY: `with_check` borrows the check, and taking it keeps it from being entered twice.
    if current.0.is_some_and(|mut check| unsafe { check.as_mut() }()) {
        resume_unwind(Box::new(Interruption));
    }
}

/// For a loop that counts down bytes of output: records work each time the count, which has gone
/// from `before` to `after`, crosses a multiple of the interval.
#[inline]
pub(crate) fn record_output(before: usize, after: usize) {
    if before ^ after >= CHECK_INTERVAL {
        record_work(CHECK_INTERVAL);
    }
}

/// Whether `payload` is from an interruption, and not from a panic.
pub(crate) fn is_interruption(payload: &(dyn Any + Send)) -> bool {
    payload.is::<Interruption>()
}

impl dyn Host + '_ {
    /// Runs `work`, so that [`Host::interrupted`] can stop it while it prints, reads or compares
    /// values, or calls a [`Native`](crate::Native). `work` is then unwound, as by a panic.
    ///
    /// ```
    /// use aij_core::{Console, Host, Value};
    ///
    /// let host: &mut dyn Host = &mut Console;
    /// assert_eq!(host.run_interruptibly(|| Value::from(12).to_string())?, "12");
    /// # Ok::<(), aij_core::EvalError>(())
    /// ```
    pub fn run_interruptibly<T>(&mut self, work: impl FnOnce() -> T) -> Result<T, EvalError> {
        // Short work is never interrupted, whatever ran before it.
        WORK_SINCE_CHECK.set(0);
        with_check(&mut || self.interrupted(), || catch_unwind(AssertUnwindSafe(work))).map_err(
            |payload| match is_interruption(&*payload) {
                true => Failure::Interrupted.into(),
                false => resume_unwind(payload),
            },
        )
    }
}
