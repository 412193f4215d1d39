//! What compiled code runs on: a heap, a private stack, and the way in and out.
//!
//! Compiled frames own nothing. So an error does not unwind them: the helper that meets it switches
//! back to the caller's stack, and the private one is simply used again.
#![allow(unsafe_code)]

use std::cell::{Cell, UnsafeCell};
use std::mem::offset_of;
use std::ptr;

use corosensei::{Coroutine, CoroutineResult, Yielder};

use super::{Engine, Entry, helpers, stubs, ticker};
use crate::host::interruption::with_check;
use crate::ir::MAX_OUTPUTS;
use crate::native::ask_host;
use crate::stack::PrivateStack;
use crate::value::word::Word;
use crate::{EvalError, Failure, Heap, Host, Limits, Ref, Symbol, Value};

/// A call that needs more stack than this is large.
const RETAINED_STACK: usize = 4 << 20;

/// See [`stubs::entry`].
type Stub = unsafe extern "C" fn(&Machine, usize, *const Word, *mut [Word; MAX_OUTPUTS]);

/// What a call needs done on its caller's stack.
pub(super) enum Request {
    Print(*const [u8]),
    IsInterrupted,
    /// A call for the host to make, and the place for its value.
    Call(Word, *mut Value),
    Fail(EvalError),
}

/// The state of one call. The pinned register points here.
#[repr(C)]
pub(super) struct Machine {
    limits: ticker::Limits,
    preserving_stub: Cell<usize>,
    first_helper: usize,
    helper_result: Cell<Word>,
    origin: Cell<u32>,
    /// The frames of the entry stub and of the preserving stub, which enclose all compiled ones.
    entry_frame: Cell<usize>,
    exit_frame: Cell<usize>,
    heap: UnsafeCell<Heap>,
    /// The present stack limit. It starts shallow, so that deep calls can be told from the rest.
    stack_limit: Cell<usize>,
    stack_end: usize,
    stack_capacity: usize,
    engine: Cell<*const Engine>,
    yielder: Cell<*const Yielder<bool, Request>>,
}

impl Machine {
    pub(super) const SAFEPOINT_LIMIT: i32 = offset_of!(Self, limits.safepoint) as i32;
    pub(super) const POLL_LIMIT: i32 = offset_of!(Self, limits.poll) as i32;
    pub(super) const PRESERVING_STUB: i32 = offset_of!(Self, preserving_stub) as i32;
    pub(super) const FIRST_HELPER: i32 = offset_of!(Self, first_helper) as i32;
    pub(super) const ENGINE: i32 = offset_of!(Self, engine) as i32;
    pub(super) const HELPER_RESULT: i32 = offset_of!(Self, helper_result) as i32;
    pub(super) const ORIGIN: i32 = offset_of!(Self, origin) as i32;
    pub(super) const ENTRY_FRAME: i32 = offset_of!(Self, entry_frame) as i32;
    pub(super) const EXIT_FRAME: i32 = offset_of!(Self, exit_frame) as i32;
    pub(super) const NEXT_CONS: i32 = (offset_of!(Self, heap) + Heap::NEXT_OFFSET) as i32;
    pub(super) const STAMP: i32 = (offset_of!(Self, heap) + Heap::STAMP_OFFSET) as i32;
    pub(super) const RECENT: i32 = (offset_of!(Self, heap) + Heap::RECENT_OFFSET) as i32;
    pub(super) const NURSERY_END: i32 = (offset_of!(Self, heap) + Heap::END_OFFSET) as i32;

    #[inline]
    pub(super) fn heap(&self) -> &Heap {
        // SAFETY: the heap is borrowed mutably only to collect or clear it, with no helper running.
        unsafe { &*self.heap.get() }
    }

    pub(super) fn engine(&self) -> &Engine {
        // SAFETY: only a running call asks, and `run` borrows the engine for that long.
        unsafe { &*self.engine.get() }
    }

    /// Passes on the heap's wish for a collection to the next safepoint.
    #[inline]
    pub(super) fn note_allocation(&self) {
        if self.heap().wants_collection() {
            self.limits.request_collection();
            // A loop that only writes to sparse arrays has no safepoint.
            if self.heap().is_over_limit() {
                self.limits.request_poll();
            }
        }
    }

    /// Has the caller do something, and returns its answer.
    pub(super) fn ask(&self, request: Request) -> bool {
        // SAFETY: only code on the private stack asks, and the yielder lives as long as that runs.
        unsafe { &*self.yielder.get() }.suspend(request)
    }

    /// Ends the call. No destructor on the private stack will run.
    pub(super) fn abandon(&self, error: EvalError) -> ! {
        self.ask(Request::Fail(error));
        unreachable!("a failed call is not resumed");
    }

    pub(super) fn origin(&self) -> Symbol {
        Symbol::at(self.origin.get())
    }

    /// Deals with whatever made a poll's check fail, a collection aside.
    pub(super) fn poll(&self) -> Result<(), EvalError> {
        if self.exit_frame.get() < self.stack_limit.get() {
            self.stack_limit.set(self.stack_end);
            if self.exit_frame.get() < self.stack_end {
                return Err(Failure::StackExhausted(self.stack_capacity).into());
            }
        }
        self.heap().check_room(0)?;
        if self.limits.has_ticked() && self.ask(Request::IsInterrupted) {
            return Err(Failure::Interrupted.into());
        }
        self.limits.arm(self.stack_limit.get())?;
        self.note_allocation();
        Ok(())
    }

    /// # Safety
    /// Compiled code has called this through the preserving stub, at a safepoint.
    pub(super) unsafe fn collect(&self) -> Result<(), EvalError> {
        let (mut frame, last) = (self.exit_frame.get(), self.entry_frame.get());
        let mut stack_maps = self.engine().stack_maps.reader();
        let mut unmapped_address = None;
        // SAFETY: each frame starts with its caller's frame pointer and its return address, and
        // the stack maps name every root that the callers will use again. A caller without a map
        // never runs again, since the call then fails.
        let outcome = unsafe {
            (*self.heap.get()).collect(|collector| {
                let mut recent = (0, &[][..]);
                loop {
                    let [caller, return_address] = *(frame as *const [usize; 2]);
                    if caller == last {
                        return last - self.exit_frame.get();
                    }
                    if recent.0 != return_address {
                        let map = stack_maps.get(return_address);
                        if map.is_none() {
                            unmapped_address = Some(return_address);
                        }
                        recent = (return_address, map.unwrap_or_default());
                    }
                    for &offset in recent.1 {
                        collector
                            .visit_root(caller.wrapping_add_signed(offset as isize) as *mut Word);
                    }
                    frame = caller;
                }
            })
        };
        unmapped_address.map_or(outcome, |address| {
            Err(Failure::Internal(format!("no stack map for the return address {address:#x}"))
                .into())
        })
    }
}

/// A machine and its stack.
pub(super) struct Worker {
    /// Shared with the ticker, so never borrowed mutably.
    machine: ptr::NonNull<Machine>,
    stack: PrivateStack,
    is_large: bool,
    pub(super) limits: Limits,
}

// SAFETY: between calls a worker holds no values, and nothing in it belongs to a thread.
unsafe impl Send for Worker {}

impl Worker {
    #[cold]
    pub(super) fn new(limits: Limits) -> Result<Box<Self>, EvalError> {
        let stack = PrivateStack::new(limits.stack)?;
        let machine = Box::leak(Box::new(Machine {
            limits: ticker::Limits::tripped(),
            preserving_stub: Cell::default(),
            first_helper: helpers::first(),
            helper_result: Cell::default(),
            origin: Cell::default(),
            entry_frame: Cell::default(),
            exit_frame: Cell::default(),
            heap: UnsafeCell::new(Heap::for_calls(limits.heap)?),
            stack_limit: Cell::default(),
            stack_end: stack.top() - stack.capacity(),
            stack_capacity: stack.capacity(),
            engine: Cell::new(ptr::null()),
            yielder: Cell::new(ptr::null()),
        }));
        let machine = ptr::NonNull::from(machine);
        // SAFETY: the machine stays in place until `drop`, which unregisters it.
        unsafe { ticker::register(&machine.as_ref().limits) };
        Ok(Box::new(Self { machine, stack, is_large: false, limits }))
    }

    /// Calls `entry`. The heap must be cleared before the next call.
    pub(super) fn run<'w>(
        &'w mut self,
        engine: &Engine,
        entry: &Entry,
        arguments: &[Ref<'w>],
        host: &mut dyn Host,
    ) -> Result<Ref<'w>, EvalError> {
        assert_eq!(arguments.len(), entry.arity, "the entry stub reads this many");
        // SAFETY: the worker owns the machine.
        let machine = unsafe { self.machine.as_ref() };
        machine.engine.set(engine);
        machine.stack_limit.set(machine.stack_end.max(self.stack.top() - RETAINED_STACK));
        machine.limits.arm(machine.stack_limit.get())?;

        let mut results = [0; MAX_OUTPUTS];
        let results_address = &raw mut results;
        let enter = |yielder: &Yielder<bool, Request>, _| {
            machine.yielder.set(yielder);
            if machine.preserving_stub.get() == 0 {
                machine.preserving_stub.set(stubs::preserving()?);
            }
            let (stub, code) = engine.prepare(entry)?;
            // SAFETY: the stub and the code are made for this entry's arity and outputs.
            unsafe {
                std::mem::transmute::<usize, Stub>(stub)(
                    machine,
                    code,
                    arguments.as_ptr().cast(),
                    results_address,
                )
            };
            Ok::<(), EvalError>(())
        };
        // SAFETY: the coroutine is gone before anything that it borrows.
        let mut call =
            Abandonable(unsafe { Coroutine::with_stack_unchecked(&mut self.stack, enter) });
        let mut answer = false;
        let mut is_interrupted = || machine.ask(Request::IsInterrupted);
        loop {
            // The check is in force only while the private stack is.
            match with_check(&mut is_interrupted, || call.0.resume(answer)) {
                CoroutineResult::Return(outcome) => break outcome?,
                CoroutineResult::Yield(Request::Fail(error)) => return Err(error),
                CoroutineResult::Yield(Request::IsInterrupted) => answer = host.interrupted(),
                // SAFETY: the suspended helper keeps the text alive.
                CoroutineResult::Yield(Request::Print(text)) => host.print(unsafe { &*text }),
                // SAFETY: the suspended helper keeps the call alive, and the place, which has `NIL`.
                CoroutineResult::Yield(Request::Call(call, value)) => unsafe {
                    *value = ask_host(host, Ref::from_word(call))?;
                },
            }
        }
        // SAFETY: the results are in the heap, the arguments or the engine's constants, all of
        // which last until the caller has read them.
        let mut results =
            results[..entry.outputs].iter().map(|&word| unsafe { Ref::from_word(word) });
        let result = match entry.outputs {
            1 => results.next().expect("there is one"),
            _ => machine.heap().list(results, Ref::NIL)?,
        };
        // SAFETY: the call is over, and only its result leaves this function.
        Ok(unsafe { machine.heap().settle(result) })
    }

    /// Drops what the last call made. After a small call, also gives back the memory of earlier
    /// large ones. Returns whether the call was large.
    #[inline]
    pub(super) fn clear(&mut self) -> bool {
        // SAFETY: no call is running, and `&mut self` shows that its result is no longer borrowed.
        let (machine, heap) =
            unsafe { (self.machine.as_ref(), &mut *self.machine.as_ref().heap.get()) };
        let is_large =
            heap.is_large() || machine.stack_limit.get() < self.stack.top() - RETAINED_STACK;
        if heap.clear() {
            // If the timer thread cannot start now, it expires the duplicates after a later call.
            let _ = ticker::wake();
        }
        if self.is_large && !is_large {
            heap.trim();
            self.stack.trim(RETAINED_STACK);
        }
        self.is_large = is_large;
        is_large
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // SAFETY: the machine came from a box, and after this the ticker does not know it.
        unsafe {
            ticker::unregister(&self.machine.as_ref().limits);
            drop(Box::from_raw(self.machine.as_ptr()));
        }
    }
}

/// A coroutine that is dropped without unwinding, which compiled frames do not support.
struct Abandonable<'s>(Coroutine<bool, Request, Result<(), EvalError>, &'s mut PrivateStack>);

impl Drop for Abandonable<'_> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: a helper that ends its call holds nothing that must be dropped. If the host
        // panics, the temporaries of a suspended native are merely leaked.
        unsafe { self.0.force_reset() };
    }
}
