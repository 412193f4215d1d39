//! The ways to run a call, behind one interface, so that they can be compared and timed.

mod acl2;
mod jvm;
mod local;
pub mod timing;
mod worker;

use std::time::Duration;

use aij_core::{EvalError, Failure, Symbol, Value, quoted_call};

pub use self::acl2::{Acl2, CompiledAcl2};
pub use self::jvm::Jvm;
pub use self::local::Reference;
use crate::diagnostic::Diagnostic;

/// Something that runs calls.
pub trait Engine {
    /// What reports call it.
    fn name(&self) -> &str;

    /// Makes `call`, and waits at most `timeout` for its end. An error means that the engine cannot
    /// start; whatever the call itself does, a crash included, is an answer.
    fn call(&mut self, call: &Call, timeout: Duration) -> Result<Answer, Diagnostic>;
}

/// A function and its arguments.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Call {
    /// The function.
    pub function: Symbol,
    /// One value for each of its formals.
    pub arguments: Vec<Value>,
}

/// What an engine did with a call.
#[derive(Clone, Debug)]
pub struct Answer {
    /// How the call ended.
    pub outcome: Outcome,
    /// What `cw` printed, if the engine can tell.
    pub printed: Option<Vec<u8>>,
    /// How long the call took.
    pub time: Duration,
}

/// How a call ends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// With a value. Several values are a list.
    Value(Value),
    /// With a value that ACL2's raw Lisp computed outside some guard. If that was a primitive's,
    /// the value is undefined, and the other engines fail.
    Unguarded(Value),
    /// With an error of the ACL2 program's own, and its message.
    Error(ErrorKind, String),
    /// With a fault of the engine: it crashed, hung or threw something else.
    Fault(String),
    /// With no verdict, for this reason, such as that the call is too costly.
    Declined(String),
}

/// The errors that an ACL2 program can cause.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// The arguments do not satisfy the guard.
    Guard,
    /// `hard-error` was called.
    Hard,
    /// ACL2's host Lisp signalled an error, such as division by zero.
    Lisp,
    /// A package is not defined, or a function cannot be executed.
    Other,
}

impl Call {
    /// The call as ACL2's prompt takes it.
    pub fn form(&self) -> Value {
        quoted_call(self.function, &self.arguments)
    }
}

impl Outcome {
    /// Whether this outcome confirms or refutes `expected`.
    pub fn is_comparable_with(&self, expected: &Self) -> bool {
        !matches!(
            (self, expected),
            (Self::Declined(_), _) | (Self::Unguarded(_), Self::Error(ErrorKind::Guard, _))
        )
    }

    /// The outcome on one line, with a long value cut short.
    pub fn summary(&self) -> String {
        match self {
            Self::Value(value) | Self::Unguarded(value) => value.abbreviated().to_string(),
            Self::Error(_, message) => format!("error: {}", message.replace('\n', " ")),
            Self::Fault(cause) => format!("fault: {}", cause.replace('\n', " ")),
            Self::Declined(cause) => format!("no answer: {}", cause.replace('\n', " ")),
        }
    }
}

impl From<Result<Value, EvalError>> for Outcome {
    fn from(result: Result<Value, EvalError>) -> Self {
        let error = match result {
            Ok(value) => return Self::Value(value),
            Err(error) => error,
        };
        let message = error.to_string();
        match error.failure() {
            Failure::GuardViolation { .. } => Self::Error(ErrorKind::Guard, message),
            Failure::HardError { .. } => Self::Error(ErrorKind::Hard, message),
            Failure::Internal(_) => Self::Fault(message),
            Failure::Interrupted => Self::Declined("it takes too long".into()),
            Failure::StackExhausted(_)
            | Failure::HeapExhausted(_)
            | Failure::IntegerTooLarge(_)
            | Failure::StepsExhausted(_) => Self::Declined(message),
            _ => Self::Error(ErrorKind::Other, message),
        }
    }
}

/// ACL2's 8-bit characters as text.
fn latin_1(bytes: &[u8]) -> String {
    bytes.iter().copied().map(char::from).collect()
}
