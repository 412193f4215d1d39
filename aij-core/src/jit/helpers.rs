//! The Rust functions that compiled code calls. None unwinds: a panic ends the call with an error.
//!
//! Callers pass only the arguments that a helper reads, in registers.
#![allow(unsafe_code)]

use std::mem::MaybeUninit;
use std::panic::{AssertUnwindSafe, catch_unwind};

use super::Slot;
use super::machine::{Machine, Request};
use crate::host::interruption::is_interruption;
use crate::native::PerNative;
use crate::value::word::{self, Word};
use crate::{Effect, EvalError, Failure, Native, Ref, Value};

/// Runs a helper's work, and ends the call if that fails.
#[inline(always)]
fn attempt(machine: &Machine, work: impl FnOnce() -> Result<Word, EvalError>) -> Word {
    match without_unwinding(work) {
        Ok(word) => word,
        Err(error) => machine.abandon(error),
    }
}

/// As [`attempt`], for a helper whose caller has noted which function it is in.
#[inline(always)]
fn attempt_in_origin(machine: &Machine, work: impl FnOnce() -> Result<Word, EvalError>) -> Word {
    attempt(machine, || work().map_err(|error| error.within(machine.origin())))
}

/// Turns a panic or an interruption into an error.
#[inline(always)]
pub(super) fn without_unwinding<T>(
    work: impl FnOnce() -> Result<T, EvalError>,
) -> Result<T, EvalError> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        if is_interruption(&*panic) {
            return Err(Failure::Interrupted.into());
        }
        let message =
            panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref().copied());
        Err(Failure::Internal(message.unwrap_or("a panic").into()).into())
    })
}

/// An address that the helpers are near.
pub(super) fn first() -> usize {
    static FIRST: unsafe extern "C" fn(&Machine) -> Word = poll;
    FIRST as usize
}

/// The helper that calls `native`.
pub(super) fn native(native: Native) -> *const () {
    struct Helper;
    impl PerNative for Helper {
        type Output = *const ();
        fn make<const INDEX: usize>() -> *const () {
            call_native::<INDEX> as *const ()
        }
    }
    native.instantiate::<Helper>()
}

type Argument = MaybeUninit<Word>;

unsafe extern "C" fn call_native<const INDEX: usize>(
    machine: &Machine,
    a: Argument,
    b: Argument,
    c: Argument,
    d: Argument,
    e: Argument,
) -> Word {
    let native = const { Native::ALL[INDEX] };
    let passed: [Argument; Native::MAX_ARITY] = [a, b, c, d, e];
    attempt_in_origin(machine, || {
        // SAFETY: compiled code passes one live value for each formal, and `Ref` is just the word.
        let arguments =
            unsafe { std::slice::from_raw_parts(passed.as_ptr().cast::<Ref>(), native.arity()) };
        let result = native.call(machine.heap(), arguments)?;
        machine.note_allocation();
        if native.effect() == Effect::Prints {
            machine.ask(Request::Print(result.as_string().unwrap_or_default()));
            return Ok(word::NIL);
        } else if native.effect() == Effect::AsksHost {
            let mut answer = Value::NIL;
            machine.ask(Request::Call(result.word(), &raw mut answer));
            let copy = machine.heap().copy(answer.as_ref())?;
            machine.note_allocation();
            return Ok(copy.word());
        }
        Ok(result.word())
    })
}

pub(super) extern "C" fn box_word(machine: &Machine, bits: u64, is_signed: u64) -> Word {
    attempt(machine, || {
        let heap = machine.heap();
        let boxed = if is_signed == 0 { heap.integer(bits) } else { heap.integer(bits as i64) }?;
        machine.note_allocation();
        Ok(boxed.word())
    })
}

pub(super) extern "C" fn make_room(machine: &Machine, bytes: usize) -> Word {
    attempt_in_origin(machine, || {
        machine.heap().make_room(bytes)?;
        machine.note_allocation();
        Ok(0)
    })
}

pub(super) unsafe extern "C" fn poll(machine: &Machine) -> Word {
    attempt_in_origin(machine, || machine.poll().map(|()| 0))
}

pub(super) unsafe extern "C" fn safepoint(machine: &Machine) -> Word {
    attempt_in_origin(machine, || {
        if machine.heap().wants_collection() {
            // SAFETY: compiled code calls this helper only at safepoints.
            unsafe { machine.collect() }?;
        }
        machine.poll().map(|()| 0)
    })
}

/// Compiles a function at its first call, and returns its address.
pub(super) extern "C" fn compile(machine: &Machine, slot: &Slot) -> Word {
    attempt(machine, || Ok(machine.engine().compile(slot)? as Word))
}

pub(super) unsafe extern "C" fn fail(
    machine: &Machine,
    failure: &Failure,
    operands: *const Ref,
    count: usize,
) -> Word {
    attempt(machine, || {
        let mut failure = failure.clone();
        if let Failure::GuardViolation { function, arguments, .. } = &mut failure {
            // SAFETY: compiled code has stored this many live values there.
            let operands = unsafe { std::slice::from_raw_parts(operands, count) };
            arguments.extend(operands.iter().map(|operand| operand.to_value()));
            let function = *function;
            return Err(EvalError::from(failure).within(function));
        }
        Err(failure.into())
    })
}
