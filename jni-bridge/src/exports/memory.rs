//! Handles, native memory, and the limits on a call.

use aij_core::{Limits, Program};
use jni::objects::{JIntArray, JLongArray};

use crate::arrays::{int_array, long_array, words_of};
use crate::handles::{self, Handle};
use crate::memory;
use crate::wire::Reader;

/// Frees what the Java objects and threads owned, once their class loader has been collected.
#[unsafe(no_mangle)]
pub extern "system" fn JNI_OnUnload(_vm: *mut jni::sys::JavaVM, _reserved: *mut std::ffi::c_void) {
    // There is no caller to report a panic to.
    let _ = std::panic::catch_unwind(|| {
        // SAFETY: no thread can call a native method of a class that has been collected.
        unsafe { Program::free_thread_caches() };
        handles::release_all();
    });
}

throwing!(
    fn keep<'l>(
        env: &mut Env<'l>,
        words: JLongArray<'l>,
        start: i32,
        end: i32,
    ) -> Result<JIntArray<'l>> {
        let parts = Reader::parts_to_keep(&words_of(env, &words, start..end)?, start as usize)?;
        let pairs = parts.into_iter().map(|(at, part)| [at as i32, handles::hold_value(part)]);
        int_array(env, pairs.flatten())
    }

    fn fetch<'l>(env: &mut Env<'l>, handle: Handle, budget: i32) -> Result<JLongArray<'l>> {
        Ok(long_array(env, &handles::fetch(handle, budget as usize))?)
    }
);

quick!(
    fn address(handle: Handle) -> i64 {
        handles::value(handle).expect("a value's handle").identity() as i64
    }

    fn release(handle: Handle) {
        handles::release(handle)
    }

    fn count_live_bytes() -> i64 {
        memory::count_live_bytes() as i64
    }

    fn is_over_threshold() -> bool {
        memory::is_over_threshold()
    }

    fn reset_threshold(java_heap_bytes: i64) {
        memory::reset_threshold(java_heap_bytes as usize)
    }

    fn stack_limit() -> i64 {
        Limits::current().stack as i64
    }

    fn heap_limit() -> i64 {
        Limits::current().heap as i64
    }

    fn set_limits(stack: i64, heap: i64) {
        Limits { stack: stack as usize, heap: heap as usize }.install()
    }
);
