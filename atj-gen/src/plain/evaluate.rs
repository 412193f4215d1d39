//! Running code while a book loads: macros, constants and the imports of packages.

use aij_core::{
    Body, Definition, EvalError, Failure, Guards, Interpreter, Program, Symbol, Term, Value, World,
};
use hashbrown::HashSet;

use super::Session;
use super::names::Meaning;
use super::problem::{Outcome, Problem};
use super::syntax::show;
use super::translate::{Outputs, Translator};

/// How many of the interpreter's steps one expansion of a macro may take.
const MACRO_STEPS: u64 = 50_000_000;
/// After this many steps, which cost about as much as compiling, a constant starts again compiled.
const STEPS_BEFORE_COMPILING: u64 = 100_000;

impl Session {
    /// Calls the function of the macro `name`.
    pub(super) fn run_macro(&mut self, name: Symbol, arguments: &[Value]) -> Outcome<Value> {
        self.make_runnable(name);
        Interpreter::new(&self.world, Guards::Ignore)
            .with_step_limit(MACRO_STEPS)
            .call(name, arguments, &mut Vec::new())
            .map_err(|error| macro_failure(name, &error))
    }

    /// The value of a closed form, with guards checked as at ACL2's prompt.
    pub(super) fn evaluate(&mut self, form: &Value) -> Outcome<Value> {
        let term = Translator::new(self).term(form, &[], Outputs::ONE)?;
        if let Some(value) = term.root().as_constant() {
            return Ok(value.clone());
        }
        let callees: Vec<_> = term.calls().map(|(function, _)| function).collect();
        callees.iter().for_each(|&function| self.make_runnable(function));
        let attempt = Interpreter::new(&self.world, Guards::Check)
            .with_step_limit(STEPS_BEFORE_COMPILING)
            .evaluate(&term, &[], &mut Vec::new());
        let value = match attempt {
            Err(error) if ran_too_long(&error) => run_compiled(self.closure(&callees), term),
            finished => finished,
        };
        value.map_err(|error| Problem::invalid(error.to_string()).within(form))
    }

    /// A world with the packages, and every function that `roots` or their guards can call.
    pub(super) fn closure(&mut self, roots: &[Symbol]) -> World {
        let mut world = World::new();
        world.packages = self.world.packages.clone();
        for name in self.reach(roots, |_, _| false) {
            if let Some(Meaning::Function(_)) = self.meanings.get(&name)
                && let Some(definition) = self.world.get(name)
            {
                world.define(definition.clone()).expect("the session's world has checked it");
            }
        }
        world
    }

    fn make_runnable(&mut self, root: Symbol) {
        if !self.runnable.contains(&root) {
            // Loading runs macros, which come back here. So nothing is marked until all is loaded.
            let reached = self.reach(&[root], |session, name| session.runnable.contains(&name));
            self.runnable.extend(reached);
        }
    }

    /// The functions that `roots` can call, short of those to skip. Loads those of the prelude.
    fn reach(&mut self, roots: &[Symbol], skip: fn(&Self, Symbol) -> bool) -> Vec<Symbol> {
        let mut seen = HashSet::new();
        let mut reached: Vec<_> = roots.iter().copied().filter(|&root| seen.insert(root)).collect();
        let mut next = 0;
        while let Some(&name) = reached.get(next) {
            next += 1;
            if self.world.get(name).is_none() {
                self.install_built_in(name);
            }
            let callees = self.world.get(name).into_iter().flat_map(|function| callees(function));
            reached.extend(callees.filter(|&callee| !skip(self, callee) && seen.insert(callee)));
        }
        reached
    }
}

fn run_compiled(world: World, form: Term) -> Result<Value, EvalError> {
    let name = Symbol::keyword("CONSTANT");
    let program = Program::new(world, Guards::Check);
    program.define(Definition::top_level(name, form)).expect("the form is closed");
    program.function(name)?.call(&[], &mut Vec::new())
}

fn ran_too_long(error: &EvalError) -> bool {
    matches!(error.failure(), Failure::StepsExhausted(_) | Failure::StackExhausted(_))
}

fn callees(definition: &Definition) -> impl Iterator<Item = Symbol> {
    let terms = definition.term().into_iter().chain([&definition.guard]);
    let attachment = if let Body::Attached(name) = definition.body { Some(name) } else { None };
    terms.flat_map(|term| term.calls().map(|(function, _)| function)).chain(attachment)
}

#[cold]
fn macro_failure(name: Symbol, error: &EvalError) -> Problem {
    let name = show(name);
    match error.failure() {
        _ if ran_too_long(error) => {
            Problem::invalid(format!("the macro {name} does not finish its expansion"))
                .note(format!("it is allowed {MACRO_STEPS} steps, and a limited stack"))
                .help("look for a recursion with no base case in what the macro calls")
        }
        Failure::HardError { message, .. } => {
            Problem::invalid(format!("the macro {name} refuses this call")).note(message.trim())
        }
        Failure::Unavailable(..) | Failure::UndefinedFunction(_) => {
            Problem::needs_acl2(format!("the macro {name} cannot run: {error}"))
        }
        _ => Problem::invalid(format!("the macro {name} fails: {error}")),
    }
}
