//! Natives: ACL2's primitives, and the built-ins whose logical definitions are slow.
//!
//! Each is total, and gives the value of the logic for every argument. To add one, write its
//! function and give it a row in [`table`].

mod arithmetic;
mod arrays;
mod bitwise;
mod floats;
mod format;
mod messages;
mod strings;
mod symbols;
mod table;
#[cfg(test)]
mod tests;

use hashbrown::HashMap;
use once_cell::sync::Lazy;
use smallvec::SmallVec;

pub use table::Native;

use crate::{EvalError, Failure, Heap, Host, Limits, Package, Ref, Symbol, Value};

type Made<'h> = Result<Ref<'h>, EvalError>;

/// What a native does besides computing a value. Any may run out of memory.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// Nothing: a call may be dropped, moved or made early.
    None,
    /// It may end the call with an error.
    Fails,
    /// It reads or changes a mutable object, and may fail.
    Mutable,
    /// Its function returns a string, which goes to the [`Host`]; its value is `NIL`.
    Prints,
    /// Its function returns a call, which goes to the [`Host`]; its value is the host's answer.
    AsksHost,
}

/// Something made once for each native, with the native as a constant.
pub(crate) trait PerNative {
    type Output;
    fn make<const INDEX: usize>() -> Self::Output;
}

impl Native {
    /// No native takes more arguments, so that all arrive in registers.
    pub const MAX_ARITY: usize = 5;

    /// The native that implements the function `name`. Those that only the compiler calls, such as
    /// [`MultiplyMod`](Self::MultiplyMod), implement none.
    pub fn named(name: Symbol) -> Option<Self> {
        static BY_NAME: Lazy<HashMap<Symbol, Native>> =
            Lazy::new(|| Native::ALL.iter().map(|&native| (native.symbol(), native)).collect());
        let has_moved = name.package() == Package::ACL2 && name.has_moved_name();
        let name = if has_moved { Package::COMMON_LISP.intern(name.name()) } else { name };
        BY_NAME.get(&name).copied()
    }

    /// Calls the native.
    pub fn apply(self, arguments: &[Value], host: &mut dyn Host) -> Result<Value, EvalError> {
        Ok(self.apply_within(Limits::current().heap, arguments, host)?.0)
    }

    /// Calls the native on a heap of `limit` bytes. Also says how many of them the value took.
    pub(crate) fn apply_within(
        self,
        limit: usize,
        arguments: &[Value],
        host: &mut dyn Host,
    ) -> Result<(Value, usize), EvalError> {
        let (expected, found) = (self.arity(), arguments.len());
        if found != expected {
            return Err(Failure::ArgumentCount { function: self.symbol(), expected, found }.into());
        }
        let call = |heap: &Heap| {
            let arguments: SmallVec<Ref, { Self::MAX_ARITY }> =
                arguments.iter().map(Value::as_ref).collect();
            Ok(self.call(heap, &arguments)?.to_value_measured())
        };
        let (value, bytes) = host.run_interruptibly(|| Heap::scoped_within(limit, call))??;
        if self.effect() == Effect::Prints {
            host.print(value.as_string().unwrap_or_default());
            return Ok((Value::NIL, bytes));
        } else if self.effect() == Effect::AsksHost {
            return Ok((ask_host(host, value.as_ref())?, bytes));
        }
        Ok((value, bytes))
    }
}

/// What `host` makes of `call`, the name of a function and then its arguments.
pub(crate) fn ask_host(host: &mut dyn Host, call: Ref) -> Result<Value, EvalError> {
    let function = call.car().as_symbol().unwrap_or(Symbol::NIL);
    host.call_constrained(function, call.cdr())
}
