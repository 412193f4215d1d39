//! How a call can fail.

use std::fmt;

use crate::{Symbol, Value};

/// A failed call. The next call is not affected by it.
#[derive(Clone, Debug, PartialEq)]
pub struct EvalError(Box<(Failure, Option<Symbol>)>);

/// The cause of an [`EvalError`].
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Failure {
    /// A call from outside did not satisfy its function's guard.
    #[error(
        "the call {} violates the guard {}",
        quoted_call(*function, arguments).abbreviated(),
        guard.abbreviated()
    )]
    GuardViolation {
        /// The function called.
        function: Symbol,
        /// Its guard, as a translated term.
        guard: Value,
        /// What it was called with.
        arguments: Vec<Value>,
    },
    /// The program called `hard-error`, as `er` and `illegal` do.
    #[error("hard error in {}: {message}", context.abbreviated())]
    HardError {
        /// The first argument: usually a function's name.
        context: Value,
        /// The formatted message.
        message: String,
    },
    /// `pkg-imports` or `pkg-witness` was given this string, which names no package.
    #[error("the package {} is not defined", .0.abbreviated())]
    UndefinedPackage(Value),
    /// A function was called that has no definition.
    #[error("the function {0} is not defined")]
    UndefinedFunction(Symbol),
    /// A function was called that cannot be executed, for this reason.
    #[error("{0} {1}")]
    Unavailable(Symbol, String),
    /// A function was called with the wrong number of arguments.
    #[error("{function} takes {expected} argument(s), but is given {found}")]
    ArgumentCount {
        /// The function called.
        function: Symbol,
        /// How many formals it has.
        expected: usize,
        /// How many arguments the call has.
        found: usize,
    },
    /// A stobj was used against its rules: with a bad index or value, twice, or by two calls.
    #[error("{0}")]
    StobjMisuse(String),
    /// Recursion went past the stack limit, in bytes.
    #[error("{}", exhausted("stack", *.0))]
    StackExhausted(usize),
    /// Live data went past the heap limit, in bytes.
    #[error("{}", exhausted("heap", *.0))]
    HeapExhausted(usize),
    /// A result would be an integer of more than this many bits.
    #[error("an integer would have more than {0} bits")]
    IntegerTooLarge(u64),
    /// An [`Interpreter`](crate::Interpreter) went past its limit of this many steps.
    #[error("the limit of {0} steps is exhausted")]
    StepsExhausted(u64),
    /// The [`Host`](crate::Host) asked the call to stop.
    #[error("the call was interrupted")]
    Interrupted,
    /// A fault in this library, such as a panic.
    #[error("internal error: {0}")]
    Internal(String),
}

/// A limit of 0 stands for memory that could not be reserved at all.
fn exhausted(what: &str, limit: usize) -> String {
    match limit {
        0 => format!("there is no address space for a {what}; is `ulimit -v` or `-d` too low?"),
        _ => format!("the {what} limit of {} MiB is exhausted", limit >> 20),
    }
}

/// The call of `function` on `arguments`, as ACL2's prompt takes it.
pub fn quoted_call(function: Symbol, arguments: &[Value]) -> Value {
    let quoted = arguments.iter().map(|argument| match argument.as_symbol() {
        Some(symbol) if argument.is_nil() || symbol == Symbol::T || symbol.is_keyword() => {
            argument.clone()
        }
        None if argument.as_cons().is_none() => argument.clone(),
        _ => Value::list([Symbol::QUOTE.into(), argument.clone()]),
    });
    Value::cons(function.into(), Value::list(quoted))
}

impl EvalError {
    /// What went wrong.
    pub fn failure(&self) -> &Failure {
        &self.0.0
    }

    /// The ACL2 function that was running, if that is known.
    pub fn function(&self) -> Option<Symbol> {
        self.0.1
    }

    /// Records the running function, unless one is recorded.
    #[must_use]
    pub fn within(mut self, function: Symbol) -> Self {
        self.0.1.get_or_insert(function);
        self
    }
}

impl From<Failure> for EvalError {
    #[cold]
    fn from(failure: Failure) -> Self {
        Self(Box::new((failure, None)))
    }
}

impl fmt::Display for EvalError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &*self.0 {
            // These two say where they arose.
            (failure @ (Failure::GuardViolation { .. } | Failure::HardError { .. }), _)
            | (failure, None) => failure.fmt(f),
            (failure, Some(function)) => write!(f, "{failure}, in {function}"),
        }
    }
}

impl std::error::Error for EvalError {}
