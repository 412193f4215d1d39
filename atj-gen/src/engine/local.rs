//! The engines that run in this process: the reference interpreter and the native evaluator.

use std::time::{Duration, Instant};

use aij_core::{EvalError, Function, Guards, Host, Interpreter, Symbol, Term, Value, World};

use super::timing::Repeat;
use super::{Answer, Call};
use crate::diagnostic::Diagnostic;

/// The interpreter that the other engines are judged by.
pub struct Reference<'w> {
    interpreter: Interpreter<'w>,
    timeout: Duration,
}

impl<'w> Reference<'w> {
    /// What reports call it.
    pub const NAME: &'static str = "interpreter";

    /// One that declines a call after `timeout`.
    pub fn new(world: &'w World, guards: Guards, timeout: Duration) -> Self {
        Self { interpreter: Interpreter::new(world, guards), timeout }
    }

    /// Also declines a call after `steps`, which bound its memory too.
    #[must_use]
    pub fn with_budget(self, steps: u64) -> Self {
        Self { interpreter: self.interpreter.with_budget(steps), ..self }
    }

    /// Makes a call from outside.
    pub fn call(&self, call: &Call) -> Answer {
        run(self.timeout, 1, |host| self.interpreter.call(call.function, &call.arguments, host))
    }

    /// Evaluates `term`.
    pub fn evaluate(&self, term: &Term, bindings: &[(Symbol, Value)]) -> Answer {
        run(self.timeout, 1, |host| self.interpreter.evaluate(term, bindings, host))
    }
}

impl Repeat for Reference<'_> {
    fn repeat(&mut self, call: &Call, count: u64) -> Result<Answer, Diagnostic> {
        Ok(run(self.timeout, count, |host| {
            self.interpreter.call(call.function, &call.arguments, host)
        }))
    }
}

/// The native evaluator with no JVM, for calls of this function.
impl Repeat for Function {
    fn repeat(&mut self, call: &Call, count: u64) -> Result<Answer, Diagnostic> {
        Ok(run(Duration::MAX, count, |host| self.call(&call.arguments, host)))
    }
}

/// Does `work` so many times, or until it fails.
fn run(
    timeout: Duration,
    count: u64,
    work: impl Fn(&mut Watch) -> Result<Value, EvalError>,
) -> Answer {
    let mut watch = Watch { start: Instant::now(), timeout, printed: Vec::new() };
    let result = (0..count).try_fold(Value::NIL, |last, _| {
        drop(last);
        watch.printed.clear();
        work(&mut watch)
    });
    Answer { time: watch.start.elapsed(), outcome: result.into(), printed: Some(watch.printed) }
}

/// Collects what a call prints, and interrupts it when its time is up.
struct Watch {
    start: Instant,
    timeout: Duration,
    printed: Vec<u8>,
}

impl Host for Watch {
    fn print(&mut self, text: &[u8]) {
        self.printed.extend_from_slice(text);
    }

    fn interrupted(&mut self) -> bool {
        self.start.elapsed() > self.timeout
    }
}
