//! Calls. These set up an `Env` only if the result or the call itself needs one.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use aij_core::{Function, Ref, Value};
use jni::objects::{JClass, JLongArray, JObjectArray};
use jni::{EnvUnowned, jni_mangle, jni_sig, jni_str};

use super::throw_from;
use crate::arrays::{give, words_of};
use crate::error::Result;
use crate::host::{self, JavaHost};
use crate::memory;
use crate::wire::{Crossing, Malformed, Reader, Word, one_word};
use crate::world::with_function;

/// Calls a function on up to four arguments of one word each.
#[jni_mangle("edu.kestrel.acl2.aij.Bridge")]
pub fn call<'l>(
    mut env: EnvUnowned<'l>,
    bridge: JClass<'l>,
    number: i32,
    first: Word,
    second: Word,
    third: Word,
    fourth: Word,
    result: JObjectArray<'l>,
) -> Word {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        // `map` on these arrays is not inlined, and would be a sixth of a trivial call.
        let (first, second) = (one_word(first)?, one_word(second)?);
        let (third, fourth) = (one_word(third)?, one_word(fourth)?);
        let arguments = [first.as_ref(), second.as_ref(), third.as_ref(), fourth.as_ref()];
        with_function(number, |function| {
            run(&mut env, &bridge, &result, function, &arguments[..function.arity()])
        })
    }));
    answer(env, &bridge, outcome, &result)
}

/// Calls a function on the values in a message.
#[jni_mangle("edu.kestrel.acl2.aij.Bridge")]
pub fn call_with_message<'l>(
    mut env: EnvUnowned<'l>,
    bridge: JClass<'l>,
    number: i32,
    words: JLongArray<'l>,
    length: i32,
    result: JObjectArray<'l>,
) -> Word {
    let outcome = catch_unwind(AssertUnwindSafe(|| {
        let words = host::with_env(&mut env, |env| words_of(env, &words, 0..length))?;
        let mut reader = Reader::new(&words);
        with_function(number, |function| {
            let values = (0..function.arity()).map(|_| reader.read());
            let values = values.collect::<Result<Vec<_>, Malformed>>()?;
            let arguments: Vec<_> = values.iter().map(Value::as_ref).collect();
            run(&mut env, &bridge, &result, function, &arguments)
        })
    }));
    answer(env, &bridge, outcome, &result)
}

#[inline]
fn run<'l>(
    env: &mut EnvUnowned<'l>,
    bridge: &JClass<'l>,
    result: &JObjectArray<'l>,
    function: &Function,
    arguments: &[Ref],
) -> Result<Crossing> {
    let mut host = JavaHost::new(env, bridge, result);
    let crossing =
        function.call_then(arguments, &mut host, |value| Crossing::of_result(value, arguments));
    host.finish()?;
    Ok(crossing?)
}

#[inline(always)]
fn answer<'l>(
    env: EnvUnowned<'l>,
    bridge: &JClass<'l>,
    outcome: std::thread::Result<Result<Crossing>>,
    result: &JObjectArray,
) -> Word {
    // Any call can grow a stobj or annotate an argument, whatever it returns.
    let should_collect = memory::is_over_threshold();
    match outcome {
        Ok(Ok(Crossing::Immediate(word))) if !should_collect => word,
        _ => throw_from(env, bridge, |env| {
            if should_collect && !env.exception_check() {
                let name = jni_str!("collectIfOverThreshold");
                env.call_static_method(bridge, name, jni_sig!("()V"), &[])?;
            }
            give(env, outcome.unwrap_or_else(|panic| resume_unwind(panic))?, result)
        }),
    }
}
