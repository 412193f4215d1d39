//! A running call's way back to its Java thread.
// A method is called by its cached id, which JNI cannot check.
#![allow(unsafe_code)]

use aij_core::{EvalError, Failure, Host, Ref, Symbol, Value};
use jni::objects::{JClass, JLongArray, JObjectArray, JStaticMethodID};
use jni::signature::ReturnType;
use jni::{Env, EnvUnowned, JValue, Outcome, jni_sig, jni_str};

use crate::arrays::{give, take};
use crate::error::{Error, Result};
use crate::wire::Crossing;

/// Prints on `System.out`, runs callbacks, and stops a call when its thread is interrupted or Java
/// has thrown.
pub(crate) struct JavaHost<'a, 'local> {
    env: &'a mut EnvUnowned<'local>,
    bridge: &'a JClass<'local>,
    /// The call's box, in which Java finds its world.
    values: &'a JObjectArray<'local>,
    call_back: Option<JStaticMethodID>,
    failure: Option<Error>,
}

impl<'a, 'local> JavaHost<'a, 'local> {
    #[inline]
    pub(crate) fn new(
        env: &'a mut EnvUnowned<'local>,
        bridge: &'a JClass<'local>,
        values: &'a JObjectArray<'local>,
    ) -> Self {
        Self { env, bridge, values, call_back: None, failure: None }
    }

    /// An error if Java threw. No other JNI call may then be made.
    #[inline]
    pub(crate) fn finish(self) -> Result<()> {
        self.failure.map_or(Ok(()), Err)
    }

    /// Runs `body` unless Java has thrown, in a frame of its own, since one call may ask without end.
    fn ask<T>(&mut self, body: impl FnOnce(&mut Env) -> Result<T>) -> Option<T> {
        if self.failure.is_some() {
            return None;
        }
        let answer = with_env(self.env, |env| env.with_local_frame(4, body));
        answer.map_err(|failure| self.failure = Some(failure)).ok()
    }
}

impl Host for JavaHost<'_, '_> {
    fn print(&mut self, text: &[u8]) {
        let bridge = self.bridge;
        self.ask(|env| {
            let text = env.byte_array_from_slice(text)?;
            env.call_static_method(
                bridge,
                jni_str!("print"),
                jni_sig!("([B)V"),
                &[(&text).into()],
            )?;
            Ok(())
        });
    }

    fn interrupted(&mut self) -> bool {
        self.ask(is_thread_interrupted).unwrap_or(true)
    }

    fn call_constrained(&mut self, function: Symbol, arguments: Ref) -> Result<Value, EvalError> {
        let (bridge, values, mut id) = (self.bridge, self.values, self.call_back);
        let value = self.ask(|env| {
            let (name, signature) = (jni_str!("callBack"), jni_sig!("(IJ[Ljava/lang/Object;)[J"));
            let method =
                id.map_or_else(|| env.get_static_method_id(bridge, name, signature), Ok)?;
            id = Some(method);
            let word = give(env, Crossing::of_result(arguments, &[]), values)?;
            let passed = [JValue::Int(function.index() as i32), JValue::Long(word), values.into()];
            let passed = passed.map(|argument| argument.as_jni());
            // SAFETY: the method is of `bridge`, and these are the types in its signature.
            let words = unsafe {
                env.call_static_method_unchecked(bridge, method, ReturnType::Array, &passed)
            };
            let words = env.cast_local::<JLongArray>(words?.l()?)?;
            take(env, &words, words.len(env)? as i32)
        });
        self.call_back = id;
        // The caller gets what Java threw, from `finish`, in place of this.
        value.ok_or_else(|| Failure::Interrupted.into())
    }
}

fn is_thread_interrupted(env: &mut Env) -> Result<bool> {
    let (class, signature) = (jni_str!("java/lang/Thread"), jni_sig!("()Ljava/lang/Thread;"));
    let thread = env.call_static_method(class, jni_str!("currentThread"), signature, &[])?.l()?;
    Ok(env.call_method(thread, jni_str!("isInterrupted"), jni_sig!("()Z"), &[])?.z()?)
}

/// Runs `work`, which is no call, so that an interrupt of the thread stops it if it takes long.
pub(crate) fn run_interruptibly<T>(env: &mut Env, work: impl FnOnce() -> T) -> Result<T> {
    struct ThreadHost<'a, 'local>(&'a mut Env<'local>);

    impl Host for ThreadHost<'_, '_> {
        fn interrupted(&mut self) -> bool {
            // If Java has thrown, the caller gets that exception.
            self.0.with_local_frame(4, is_thread_interrupted).unwrap_or(true)
        }
    }

    Ok(<dyn Host>::run_interruptibly(&mut ThreadHost(env), work)?)
}

/// Runs `body` and passes on its result, error or panic.
pub(crate) fn with_env<'local, T, E: From<jni::errors::Error>>(
    env: &mut EnvUnowned<'local>,
    body: impl FnOnce(&mut Env<'local>) -> Result<T, E>,
) -> Result<T, E> {
    match env.with_env(body).into_outcome() {
        Outcome::Ok(result) => Ok(result),
        Outcome::Err(error) => Err(error),
        Outcome::Panic(panic) => std::panic::resume_unwind(panic),
    }
}
