//! Large private stacks. Deep recursion on a thread's own stack would end the process.
#![allow(unsafe_code)]

use corosensei::stack::{Stack, StackPointer};

use crate::region::{GRANULE, Region, protect};
use crate::{EvalError, Failure};

/// Enough to translate or compile a term of [`Term::MAX_DEPTH`](crate::Term::MAX_DEPTH).
pub(crate) const WORKSPACE: usize = 256 << 20;

/// Runs `work` on a stack with room for recursion over the deepest [`Term`](crate::Term).
///
/// No JNI function may be called from there.
pub fn with_large_stack<T>(work: impl FnOnce() -> T) -> Result<T, EvalError> {
    let mut stack = PrivateStack::new(0)?;
    Ok(corosensei::on_stack(&mut stack, work))
}

/// A stack for compiled code, with [`WORKSPACE`] below its limit for the Rust code that it calls.
pub(crate) struct PrivateStack(Region);

impl PrivateStack {
    /// Room for `bytes` of frames, or for less if address space is short.
    pub(crate) fn new(bytes: usize) -> Result<Self, EvalError> {
        let region = Region::reserve(bytes + WORKSPACE, WORKSPACE);
        let stack = Self(region.ok_or(Failure::StackExhausted(0))?);
        // SAFETY: these are the region's own first pages, and nothing uses them.
        unsafe { protect(stack.0.start(), GRANULE, libc::PROT_NONE) }.map_err(|error| {
            Failure::Internal(format!("cannot protect the guard pages of a stack: {error}"))
        })?;
        // Shallow calls stay on ordinary pages, and so stay small.
        stack.0.prefer_huge_pages(WORKSPACE..stack.0.len().saturating_sub(1 << 20));
        Ok(stack)
    }

    #[inline]
    pub(crate) fn top(&self) -> usize {
        self.0.start() + self.0.len()
    }

    /// How many bytes of frames compiled code may use.
    pub(crate) fn capacity(&self) -> usize {
        self.0.len() - WORKSPACE
    }

    /// Gives back all the stack's memory but the top `keep` bytes.
    pub(crate) fn trim(&mut self, keep: usize) {
        // SAFETY: `&mut self` shows that nothing runs on the stack.
        unsafe { self.0.discard(GRANULE..self.0.len().saturating_sub(keep)) };
    }
}

// SAFETY: the region is writable but for a guard at its start, and is aligned to a page.
unsafe impl Stack for PrivateStack {
    #[inline]
    fn base(&self) -> StackPointer {
        StackPointer::new(self.top()).expect("a mapping is not at address 0")
    }

    #[inline]
    fn limit(&self) -> StackPointer {
        StackPointer::new(self.0.start()).expect("a mapping is not at address 0")
    }
}
