//! Runs every engine on the same calls, and shrinks those on which one differs from the interpreter.

mod cost;
mod inputs;
pub mod report;
mod shrink;

use std::time::{Duration, Instant};

use aij_core::{Definition, Guards, Native, Symbol, Value, View, World};
use hashbrown::HashSet;

use self::cost::Costs;
use self::inputs::Inputs;
use crate::diagnostic::Diagnostic;
use crate::engine::{Answer, Call, Engine, ErrorKind, Outcome, Reference};

/// The interpreter's steps for a generated call. Past these, the call is skipped.
const STEPS: u64 = 4_000_000;
/// Its time for one, which only natives on long lists reach before they run out of steps.
const GENERATED_TIMEOUT: Duration = Duration::from_secs(5);
/// Its time for one of the user's tests, which has no other limit.
const TEST_TIMEOUT: Duration = Duration::from_secs(60);
/// An engine hangs if it needs this, which allows for compiling, and 20 times the interpreter's time.
const HANG: Duration = Duration::from_secs(20);
/// How long one difference is shrunk.
const SHRINK_TIME: Duration = Duration::from_secs(20);
/// The most parts in a generated call's value. Engines exchange values as text, with no sharing.
const MAX_PARTS: usize = 200_000;
/// How many inputs are generated, at most, for each case that is wanted.
const ATTEMPTS_PER_CASE: usize = 10;

/// How much is generated.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// Decides the inputs.
    pub seed: u64,
    /// The most generated calls for each function.
    pub cases: usize,
    /// The time for each function's generated calls. They end sooner if there are enough.
    pub time: Duration,
}

/// Engines for one world.
pub struct Comparison<'w> {
    world: &'w World,
    guards: Guards,
    engines: Vec<Box<dyn Engine + 'w>>,
    /// The interpreter, with a budget.
    frugal: Reference<'w>,
    /// Evaluates guards, without checking the guards of their own calls.
    gate: Reference<'w>,
}

/// What came of comparing one function.
#[derive(Debug)]
pub struct Row {
    /// The function.
    pub function: Symbol,
    /// How many formals it has.
    pub arity: usize,
    /// How many of the user's tests were compared.
    pub tests: usize,
    /// The tests that the interpreter could not finish, each with the reason.
    pub unfinished: Vec<(Call, Outcome)>,
    /// How many times an input was looked for.
    pub attempts: usize,
    /// How many generated calls were compared. They are all different.
    pub generated: usize,
    /// How many more satisfied the guard, but were too costly.
    pub skipped: usize,
    /// How many of the compared calls end in an error, on the interpreter.
    pub errors: usize,
    /// The time of the compared calls: on the interpreter, and then on each engine.
    pub times: Vec<Duration>,
    /// Each call on which an engine gave no verdict, with the engine's name.
    pub declined: Vec<(String, Call, Outcome)>,
    /// The first difference, which ended the comparison.
    pub difference: Option<Difference>,
}

impl Row {
    /// Whether there was a call on which every engine gave a result.
    pub fn is_compared_on_all(&self) -> bool {
        self.tests + self.generated > self.declined.len()
    }
}

/// A call on which the engines disagree.
#[derive(Debug)]
pub struct Difference {
    /// The call, shrunk.
    pub call: Call,
    /// The call that was found first.
    pub original: Call,
    /// The interpreter's answer and then each engine's, with its name and whether it agrees.
    pub answers: Vec<(String, Answer, bool)>,
}

impl<'w> Comparison<'w> {
    /// Compares `engines` with the interpreter on `world`.
    pub fn new(world: &'w World, guards: Guards, engines: Vec<Box<dyn Engine + 'w>>) -> Self {
        let [frugal, gate] = [guards, Guards::Assume]
            .map(|guards| Reference::new(world, guards, GENERATED_TIMEOUT).with_budget(STEPS));
        Self { world, guards, engines, frugal, gate }
    }

    /// The name of the interpreter, and then of each engine.
    pub fn names(&self) -> Vec<String> {
        let engines = self.engines.iter().map(|engine| engine.name());
        [Reference::NAME].into_iter().chain(engines).map(String::from).collect()
    }

    /// Compares `function` on those of `tests` that call it, and then on generated inputs.
    pub fn run(
        &mut self,
        function: &'w Definition,
        tests: &[Call],
        settings: Settings,
    ) -> Result<Row, Diagnostic> {
        let mut row = Row {
            function: function.name,
            arity: function.formals.len(),
            tests: 0,
            unfinished: Vec::new(),
            attempts: 0,
            generated: 0,
            skipped: 0,
            errors: 0,
            times: vec![Duration::ZERO; 1 + self.engines.len()],
            declined: Vec::new(),
            difference: None,
        };
        let reference = Reference::new(self.world, self.guards, TEST_TIMEOUT);
        for test in tests.iter().filter(|test| test.function == function.name) {
            let expected = reference.call(test);
            if let Outcome::Declined(_) = expected.outcome {
                row.unfinished.push((test.clone(), expected.outcome));
            } else if row.difference.is_none() {
                self.compare(function, test, expected, &mut row)?;
                row.tests += 1;
            }
        }
        self.generate(function, settings, &mut row)?;
        Ok(row)
    }

    fn generate(
        &mut self,
        function: &'w Definition,
        settings: Settings,
        row: &mut Row,
    ) -> Result<(), Diagnostic> {
        let mut inputs = Inputs::new(self.world, function, settings.seed);
        let (mut seen, mut costs) = (HashSet::new(), Costs::default());
        let wanted = if row.arity == 0 { settings.cases.min(1) } else { settings.cases };
        let mut start = Instant::now();
        while row.difference.is_none()
            && row.generated < wanted
            && row.attempts < wanted.saturating_mul(ATTEMPTS_PER_CASE)
            && start.elapsed() < settings.time
        {
            row.attempts += 1;
            // In the logic any argument is allowed, but those within the guard reach more code.
            let heeds_guard = self.guards != Guards::Ignore || row.attempts % 2 == 1;
            let Some(arguments) = inputs.attempt(heeds_guard) else { continue };
            if !seen.insert(arguments.clone()) || !self.admits(function, &arguments) {
                continue;
            }
            let call = Call { function: function.name, arguments };
            if costs.is_hopeless(&call.arguments) {
                row.skipped += 1;
                continue;
            }
            let expected = self.expect(&call);
            costs.record(&call.arguments, expected.is_some());
            let Some(expected) = expected else {
                row.skipped += 1;
                continue;
            };
            // Starting and compiling are not part of the function's time.
            start += self.compare(function, &call, expected, row)?;
            row.generated += 1;
        }
        Ok(())
    }

    /// Runs `call` on every engine. The first of a function's calls runs once before, untimed, and
    /// the result is how long that took.
    fn compare(
        &mut self,
        function: &Definition,
        call: &Call,
        expected: Answer,
        row: &mut Row,
    ) -> Result<Duration, Diagnostic> {
        let start = Instant::now();
        let mut answers = self.answers(call, &expected)?;
        let mut warming = Duration::ZERO;
        if row.tests + row.generated == 0 && answers.iter().all(|answer| agrees(answer, &expected))
        {
            warming = start.elapsed();
            answers = self.answers(call, &expected)?;
        }
        row.errors += usize::from(matches!(expected.outcome, Outcome::Error(..)));
        for (total, answer) in row.times.iter_mut().zip([&expected].into_iter().chain(&answers)) {
            *total += answer.time;
        }
        for (engine, answer) in self.engines.iter().zip(&answers) {
            if !answer.outcome.is_comparable_with(&expected.outcome) {
                row.declined.push((engine.name().into(), call.clone(), answer.outcome.clone()));
            }
        }
        if let Some(culprit) = answers.iter().position(|answer| !agrees(answer, &expected)) {
            row.difference = Some(self.shrink(function, call, expected, answers, culprit)?);
        }
        Ok(warming)
    }

    /// Shrinks `original`, on which the engine at `culprit` differs.
    fn shrink(
        &mut self,
        function: &Definition,
        original: &Call,
        mut expected: Answer,
        mut answers: Vec<Answer>,
        culprit: usize,
    ) -> Result<Difference, Diagnostic> {
        let start = Instant::now();
        let arguments = shrink::shrink(original.arguments.clone(), |arguments| {
            if start.elapsed() > SHRINK_TIME {
                return None;
            }
            let call = Call { function: function.name, arguments: arguments.to_vec() };
            let admitted = self.admits(function, arguments).then(|| self.expect(&call));
            let Some(reference) = admitted.flatten() else { return Some(false) };
            let answer = self.engines[culprit].call(&call, compute_timeout(&reference)).ok()?;
            let differs = !agrees(&answer, &reference);
            if differs {
                (expected, answers[culprit]) = (reference, answer);
            }
            Some(differs)
        });
        let call = Call { function: function.name, arguments };
        // The culprit is not asked again: what it did is the evidence, even if it varies.
        for (index, engine) in self.engines.iter_mut().enumerate() {
            if index != culprit && call != *original {
                answers[index] = engine.call(&call, compute_timeout(&expected))?;
            }
        }
        let all = self.names().into_iter().zip([expected.clone()].into_iter().chain(answers));
        let judged = all.map(|(name, answer)| {
            let agrees = agrees(&answer, &expected);
            (name, answer, agrees)
        });
        Ok(Difference { call, original: original.clone(), answers: judged.collect() })
    }

    fn answers(&mut self, call: &Call, expected: &Answer) -> Result<Vec<Answer>, Diagnostic> {
        self.engines.iter_mut().map(|engine| engine.call(call, compute_timeout(expected))).collect()
    }

    fn admits(&self, function: &Definition, arguments: &[Value]) -> bool {
        let bindings: Vec<_> =
            function.formals.iter().copied().zip(arguments.iter().cloned()).collect();
        let holds = || {
            let truth = self.gate.evaluate(&function.guard, &bindings).outcome;
            matches!(truth, Outcome::Value(value) if !value.is_nil())
        };
        // Java and ACL2's prompt can pass nothing else for a df, whatever the guard mode.
        let is_double = |&index: &usize| {
            Native::Dfp.apply(&arguments[index..=index], &mut Vec::new()) == Ok(Value::T)
        };
        function.doubles.inputs.iter().all(is_double) && (self.guards == Guards::Ignore || holds())
    }

    /// The interpreter's answer to a generated call, unless that is too costly.
    fn expect(&self, call: &Call) -> Option<Answer> {
        Some(self.frugal.call(call)).filter(|answer| match &answer.outcome {
            Outcome::Value(value) => is_within(value, MAX_PARTS),
            outcome => !matches!(outcome, Outcome::Declined(_)),
        })
    }
}

fn compute_timeout(expected: &Answer) -> Duration {
    HANG + 20 * expected.time
}

/// Whether `answer` is as `expected`. An engine that cannot tell what was printed is ACL2, whose
/// messages are also worded its own way.
pub fn agrees(answer: &Answer, expected: &Answer) -> bool {
    let is_acl2 = answer.printed.is_none();
    let ends_alike = match (&answer.outcome, &expected.outcome) {
        (outcome, expected) if !outcome.is_comparable_with(expected) => return true,
        (Outcome::Value(value) | Outcome::Unguarded(value), Outcome::Value(expected)) => {
            value == expected
        }
        (Outcome::Error(ErrorKind::Lisp, _), Outcome::Error(..)) => true,
        (Outcome::Error(kind, _), Outcome::Error(expected, _)) if is_acl2 => {
            (*kind == ErrorKind::Guard) == (*expected == ErrorKind::Guard)
        }
        (Outcome::Error(ErrorKind::Hard, text), Outcome::Error(ErrorKind::Hard, expected)) => {
            text == expected
        }
        (Outcome::Error(kind, _), Outcome::Error(expected, _)) => kind == expected,
        _ => false,
    };
    ends_alike && (is_acl2 || answer.printed == expected.printed)
}

/// Whether `value` has at most so many parts, a shared one counting each time that it occurs.
pub fn is_within(value: &Value, mut parts: usize) -> bool {
    let mut pending = vec![value];
    while let Some(part) = pending.pop() {
        let size = match part.view() {
            View::Cons(car, cdr) => {
                pending.extend([cdr, car]);
                1
            }
            View::String(text) => text.len() / 8,
            View::Bignum(n) => (n.bits() / 64) as usize,
            _ => 0,
        };
        let Some(rest) = parts.checked_sub(size) else { return false };
        parts = rest;
    }
    true
}
