//! The native methods of `Bridge.java`, where each is described.
// Exporting a symbol counts as unsafe code.
#![allow(unsafe_code)]

/// Exports functions that take an [`Env`]. Any failure or panic is thrown.
macro_rules! throwing {
    ($(fn $name:ident<'l>($env:ident: &mut Env<'l> $(, $formal:ident: $type:ty)* $(,)?)
        -> Result<$result:ty> $body:block)*) => {$(
        #[jni::jni_mangle("edu.kestrel.acl2.aij.Bridge")]
        #[allow(clippy::too_many_arguments)]
        pub fn $name<'l>(
            env: jni::EnvUnowned<'l>,
            bridge: jni::objects::JClass<'l>,
            $($formal: $type),*
        ) -> $result {
            super::throw_from(env, &bridge, |$env| $body)
        }
    )*};
}

/// Exports functions that need no [`Env`]: setting one up takes as long as a call.
macro_rules! quick {
    ($(fn $name:ident($($formal:ident: $type:ty),*) $(-> $result:ty)? $body:block)*) => {$(
        #[jni::jni_mangle("edu.kestrel.acl2.aij.Bridge")]
        pub fn $name<'l>(
            env: jni::EnvUnowned<'l>,
            bridge: jni::objects::JClass<'l>,
            $($formal: $type),*
        ) $(-> $result)? {
            std::panic::catch_unwind(|| $body).unwrap_or_else(|panic| {
                super::throw_from(env, &bridge, |_| std::panic::resume_unwind(panic))
            })
        }
    )*};
}

mod calls;
mod memory;
mod symbols;
mod values;
mod worlds;

use jni::objects::JClass;
use jni::{Env, EnvUnowned};

use crate::error::{Result, Throw};

/// Runs a native method's body, with any failure or panic thrown.
#[inline(always)]
fn throw_from<'l, T: Default>(
    mut env: EnvUnowned<'l>,
    bridge: &JClass<'l>,
    body: impl FnOnce(&mut Env<'l>) -> Result<T>,
) -> T {
    env.with_env(body).resolve_with::<Throw, _>(|| bridge)
}
