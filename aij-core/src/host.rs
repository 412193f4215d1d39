//! What a running call needs from whoever made it.

pub(crate) mod interruption;

use std::io::Write;

use crate::{Body, Definition, EvalError, Failure, Native, Ref, Symbol, Term, Value};

/// The caller's side of a call. Its methods run on the caller's own stack.
pub trait Host {
    /// Shows what `cw` printed, in ACL2's 8-bit characters. By default, on standard output.
    fn print(&mut self, text: &[u8]) {
        let mut out = std::io::stdout().lock();
        // As in ACL2, comments that cannot be shown do not change the result.
        let _ = out.write_all(text).and_then(|()| out.flush());
    }

    /// Asked now and then during a long call; `true` ends it with
    /// [`Failure::Interrupted`](crate::Failure::Interrupted).
    fn interrupted(&mut self) -> bool {
        false
    }

    /// The value, or the list of values, of a constrained function on a list of arguments. Only a
    /// definition from [`Definition::asking_host`] asks. By default, the call fails as in ACL2.
    fn call_constrained(&mut self, function: Symbol, _arguments: Ref) -> Result<Value, EvalError> {
        Err(Failure::Unavailable(function, Definition::UNATTACHED.into()).into())
    }
}

impl Definition {
    /// Why a constrained function is [`Body::Unavailable`].
    pub const UNATTACHED: &str = "is constrained, and has no attachment";

    /// If a host can implement this function, the definition that calls
    /// [`Host::call_constrained`]. It must be constrained, with no attachment and no stobj.
    pub fn asking_host(&self) -> Option<Self> {
        let is_open = matches!(&self.body, Body::Unavailable(reason) if reason == Self::UNATTACHED);
        if !is_open || self.stobjs.is_some() {
            return None;
        }
        let quote = |value: Value| Value::list([Symbol::QUOTE.into(), value]);
        let cons = |rest, &formal: &Symbol| Value::list([Symbol::CONS.into(), formal.into(), rest]);
        let arguments = self.formals.iter().rfold(quote(Value::NIL), cons);
        let call = [Native::CallHost.symbol().into(), quote(self.name.into()), arguments];
        Some(Self { body: Body::Term(Term::new(Value::list(call)).ok()?), ..self.clone() })
    }
}

/// A host that prints on standard output and never interrupts.
#[derive(Clone, Copy, Debug, Default)]
pub struct Console;

impl Host for Console {}

/// A host that collects what is printed.
impl Host for Vec<u8> {
    fn print(&mut self, text: &[u8]) {
        self.extend_from_slice(text);
    }
}
