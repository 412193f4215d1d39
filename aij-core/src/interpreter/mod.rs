//! The reference evaluator. It runs raw terms as the [`Linker`] directs, and optimises nothing.
//!
//! Its stacks are vectors, so it takes no machine stack, and a tail call takes no room at all.

#[cfg(test)]
mod tests;

use crate::linkage::{Code, Instance, Linker, Mode, Step};
use crate::term::{Arguments, Formals, Subterm};
use crate::{EvalError, Failure, Guards, Host, Limits, Native, Symbol, Term, Value, View, World};

/// How many steps pass between checks of the stack limit and of interruption.
const CHECK_INTERVAL: u64 = 1 << 10;
/// The size of the largest number under a budget. Past it, one division is worth many steps.
const BUDGET_BITS: u64 = 1 << 16;

/// Evaluates terms and calls in one world.
///
/// It observes the stack limit of [`Limits`]; the heap limit applies to each call of a native.
///
/// ```
/// use aij_core::{Console, Guards, Interpreter, Package, Term, World, reader};
///
/// let term = Term::new(reader::read_one("((lambda (x) (cons x x)) '1)", Package::ACL2)?)?;
/// let value = Interpreter::new(&World::new(), Guards::Check).evaluate(&term, &[], &mut Console)?;
/// assert_eq!(value.to_string(), "(1 . 1)");
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Interpreter<'w> {
    linker: Linker<'w>,
    step_limit: u64,
    has_budget: bool,
    stack_limit: usize,
}

impl<'w> Interpreter<'w> {
    /// An interpreter with no limit on steps. Making one costs next to nothing.
    pub fn new(world: &'w World, guards: Guards) -> Self {
        Self {
            linker: Linker::new(world, guards),
            step_limit: u64::MAX,
            has_budget: false,
            stack_limit: Limits::current().stack,
        }
    }

    /// Ends each call after `steps`. A variable or a constant takes two, and a call about three.
    #[must_use]
    pub fn with_step_limit(self, steps: u64) -> Self {
        Self { step_limit: steps, ..self }
    }

    /// A step limit that bounds memory too, for arguments that nobody chose with care. Each word
    /// that a native makes counts as a step, and it can make at most [`Limits::MIN`] bytes, or a
    /// number of 65,536 bits.
    #[must_use]
    pub fn with_budget(self, steps: u64) -> Self {
        Self { has_budget: true, ..self.with_step_limit(steps) }
    }

    /// Calls the function `name` from outside.
    pub fn call(
        &self,
        name: Symbol,
        arguments: &[Value],
        host: &mut dyn Host,
    ) -> Result<Value, EvalError> {
        let expected = self.linker.world().arity(name).ok_or(Failure::UndefinedFunction(name))?;
        let found = arguments.len();
        if found != expected {
            return Err(Failure::ArgumentCount { function: name, expected, found }.into());
        }
        let mut machine = Machine::new(self, host);
        machine.operands.extend_from_slice(arguments);
        machine.run(State::Call(self.linker.entry(name), 0))
    }

    /// The value of a user's form, in which each call is a call from outside.
    pub fn evaluate(
        &self,
        term: &Term,
        bindings: &[(Symbol, Value)],
        host: &mut dyn Host,
    ) -> Result<Value, EvalError> {
        let mut machine = Machine::new(self, host);
        machine.variables.extend_from_slice(bindings);
        machine.run(State::Evaluate(term.root()))
    }
}

/// What the machine does next.
enum State<'t> {
    Evaluate(Subterm<'t>),
    /// Calls an instance, with the operands from this index on.
    Call(Instance, usize),
    /// Gives a value to the last continuation.
    Return(Value),
}

/// What waits for a value.
enum Continuation<'t> {
    If(Subterm<'t>, Subterm<'t>),
    Or(Subterm<'t>),
    Sequence(Subterm<'t>),
    /// The end of a term in another mode: this mode is back.
    RestoreMode(Mode),
    /// A call, with the index of its first operand and the arguments still to be evaluated.
    Operand(Callee<'t>, usize, Arguments<'t>),
    /// A guard, with what runs if it is true and if it is false.
    Guard(&'t Term, Instance, Option<Instance>),
    /// The end of a body: its variables go, and this scope is back.
    Leave(Scope),
}

enum Callee<'t> {
    Function(Instance),
    Lambda(Formals<'t>, Subterm<'t>),
}

/// The body that is being evaluated. Lambdas are closed, so it sees only its own variables.
#[derive(Clone, Copy)]
struct Scope {
    first_variable: usize,
    mode: Mode,
    function: Option<Symbol>,
}

struct Machine<'t, 'h> {
    linker: &'h Linker<'t>,
    step_limit: u64,
    /// Under a budget, the steps that natives have been charged for what they made.
    charged: Option<u64>,
    stack_limit: usize,
    host: &'h mut dyn Host,
    scope: Scope,
    variables: Vec<(Symbol, Value)>,
    operands: Vec<Value>,
    continuations: Vec<Continuation<'t>>,
}

impl<'t, 'h> Machine<'t, 'h> {
    fn new(interpreter: &'h Interpreter<'t>, host: &'h mut dyn Host) -> Self {
        Self {
            linker: &interpreter.linker,
            step_limit: interpreter.step_limit,
            charged: interpreter.has_budget.then_some(0),
            stack_limit: interpreter.stack_limit,
            host,
            scope: Scope { first_variable: 0, mode: Mode::TopLevel, function: None },
            variables: Vec::new(),
            operands: Vec::new(),
            continuations: Vec::new(),
        }
    }

    fn run(mut self, state: State<'t>) -> Result<Value, EvalError> {
        self.steps(state)
            .map_err(|error| self.scope.function.into_iter().fold(error, EvalError::within))
    }

    fn steps(&mut self, mut state: State<'t>) -> Result<Value, EvalError> {
        for step in 1..=self.step_limit {
            if self.charged.is_some_and(|charged| charged > self.step_limit - step) {
                break;
            }
            if step.is_multiple_of(CHECK_INTERVAL) {
                self.check()?;
            }
            state = match state {
                State::Evaluate(term) => self.evaluate(term)?,
                State::Call(instance, first) => self.call(instance, first)?,
                State::Return(value) => match self.continuations.pop() {
                    Some(continuation) => self.resume(continuation, value)?,
                    None => return Ok(value),
                },
            };
        }
        Err(Failure::StepsExhausted(self.step_limit).into())
    }

    fn check(&mut self) -> Result<(), Failure> {
        let stack = size_of_val(&self.continuations[..])
            + size_of_val(&self.variables[..])
            + size_of_val(&self.operands[..]);
        if stack > self.stack_limit {
            return Err(Failure::StackExhausted(self.stack_limit));
        }
        if self.host.interrupted() { Err(Failure::Interrupted) } else { Ok(()) }
    }

    fn evaluate(&mut self, term: Subterm<'t>) -> Result<State<'t>, Failure> {
        let first_operand = self.operands.len();
        Ok(match self.linker.step(term, self.scope.mode) {
            Step::Variable(name) => {
                let visible = &self.variables[self.scope.first_variable..];
                let binding = visible.iter().rfind(|(bound, _)| *bound == name);
                let unbound = || Failure::Unavailable(name, "is a variable with no value".into());
                State::Return(binding.ok_or_else(unbound)?.1.clone())
            }
            Step::Constant(value) => State::Return(value.clone()),
            Step::If(test, then, otherwise) => self.first(test, Continuation::If(then, otherwise)),
            Step::Or(first, second) => self.first(first, Continuation::Or(second)),
            Step::Sequence(first, last) => self.first(first, Continuation::Sequence(last)),
            Step::InMode(mode, term) => {
                let outer = std::mem::replace(&mut self.scope.mode, mode);
                self.first(term, Continuation::RestoreMode(outer))
            }
            Step::Lambda(formals, arguments, body) => {
                self.next_operand(Callee::Lambda(formals, body), first_operand, arguments)
            }
            Step::Call(instance, arguments) => {
                self.next_operand(Callee::Function(instance), first_operand, arguments)
            }
            Step::Fail(failure) => return Err(failure),
        })
    }

    fn first(&mut self, term: Subterm<'t>, then: Continuation<'t>) -> State<'t> {
        self.continuations.push(then);
        State::Evaluate(term)
    }

    fn next_operand(
        &mut self,
        callee: Callee<'t>,
        first: usize,
        mut rest: Arguments<'t>,
    ) -> State<'t> {
        match (rest.next(), callee) {
            (Some(argument), callee) => {
                self.first(argument, Continuation::Operand(callee, first, rest))
            }
            (None, Callee::Function(instance)) => State::Call(instance, first),
            (None, Callee::Lambda(formals, body)) => {
                self.enter(formals, first, self.scope.mode, self.scope.function);
                State::Evaluate(body)
            }
        }
    }

    fn call(&mut self, instance: Instance, first: usize) -> Result<State<'t>, EvalError> {
        Ok(match self.linker.code(instance) {
            Code::Term(formals, body, mode) => {
                self.enter(formals.iter().copied(), first, mode, Some(instance.name));
                State::Evaluate(body.root())
            }
            Code::Guard { definition, mode, then, otherwise } => {
                self.enter(definition.formals.iter().copied(), first, mode, Some(instance.name));
                let guard = &definition.guard;
                self.first(guard.root(), Continuation::Guard(guard, then, otherwise))
            }
            Code::Native(native) => {
                let value = match (native, &self.operands[first..]) {
                    // This spares the most frequent allocation a trip through a heap.
                    (Native::Cons, [car, cdr]) => Value::cons(car.clone(), cdr.clone()),
                    _ if self.charged.is_some() => self.apply_on_budget(native, first)?,
                    (_, arguments) => native.apply(arguments, self.host)?,
                };
                self.operands.truncate(first);
                State::Return(value)
            }
            Code::Forward(callee) => State::Call(callee, first),
            Code::Fail(failure) => return Err(failure.into()),
        })
    }

    fn apply_on_budget(&mut self, native: Native, first: usize) -> Result<Value, EvalError> {
        let arguments = &self.operands[first..];
        // A power is the one result that can take minutes to compute from small numbers.
        if let (Native::Expt, [base, exponent]) = (native, arguments)
            && let Some(exponent) = exponent.as_fixnum()
            && floor_log(base).saturating_mul(exponent.unsigned_abs()) > BUDGET_BITS
        {
            return Err(Failure::IntegerTooLarge(BUDGET_BITS).into());
        }
        let (value, bytes) = native.apply_within(Limits::MIN, arguments, self.host)?;
        if floor_log(&value) > BUDGET_BITS {
            return Err(Failure::IntegerTooLarge(BUDGET_BITS).into());
        }
        self.charged = self.charged.map(|steps| steps + bytes as u64 / 8);
        Ok(value)
    }

    /// Begins a body, with `formals` bound to the operands from `first` on.
    fn enter(
        &mut self,
        formals: impl Iterator<Item = Symbol>,
        first: usize,
        mode: Mode,
        function: Option<Symbol>,
    ) {
        if let Some(Continuation::Leave(_)) = self.continuations.last() {
            // A tail call: the body that makes it is finished.
            self.variables.truncate(self.scope.first_variable);
        } else {
            self.continuations.push(Continuation::Leave(self.scope));
        }
        self.scope = Scope { first_variable: self.variables.len(), mode, function };
        self.variables.extend(formals.zip(self.operands.drain(first..)));
    }

    fn resume(
        &mut self,
        continuation: Continuation<'t>,
        value: Value,
    ) -> Result<State<'t>, Failure> {
        Ok(match continuation {
            Continuation::If(_, otherwise) if value.is_nil() => State::Evaluate(otherwise),
            Continuation::Or(second) if value.is_nil() => State::Evaluate(second),
            Continuation::Or(_) => State::Return(value),
            Continuation::If(next, _) | Continuation::Sequence(next) => State::Evaluate(next),
            Continuation::Operand(callee, first, rest) => {
                self.operands.push(value);
                self.next_operand(callee, first, rest)
            }
            Continuation::Guard(guard, then, otherwise) => {
                let first = self.operands.len();
                let arguments = self.variables.drain(self.scope.first_variable..);
                self.operands.extend(arguments.map(|(_, argument)| argument));
                let violation = || Failure::GuardViolation {
                    function: then.name,
                    guard: guard.as_value().clone(),
                    arguments: self.operands[first..].to_vec(),
                };
                State::Call(
                    if value.is_nil() { otherwise.ok_or_else(violation)? } else { then },
                    first,
                )
            }
            Continuation::RestoreMode(mode) => {
                self.scope.mode = mode;
                State::Return(value)
            }
            Continuation::Leave(outer) => {
                self.variables.truncate(self.scope.first_variable);
                self.scope = outer;
                State::Return(value)
            }
        })
    }
}

/// The binary logarithm of the largest integer in a number, rounded down. It is 0 for the rest.
fn floor_log(value: &Value) -> u64 {
    let of_ratio = |ratio: &crate::BigRational| ratio.numer().bits().max(ratio.denom().bits());
    match value.view() {
        View::Fixnum(n) => n.unsigned_abs().checked_ilog2().unwrap_or(0).into(),
        View::Bignum(n) => n.bits() - 1,
        View::Ratio(ratio) => of_ratio(ratio) - 1,
        View::Complex(number) => of_ratio(&number.real).max(of_ratio(&number.imaginary)),
        _ => 0,
    }
}
