//! Worlds, and the numbers by which Java calls their functions.

use std::sync::{Arc, Mutex};

use aij_core::{Definition, Function, Guards, Program, Stobjs, Symbol, Term, Value, World};
use arc_swap::{ArcSwapOption, Guard};
use hashbrown::HashMap;
use once_cell::sync::Lazy;

use crate::error::{Error, Result};

/// Calls read this without writing to any shared cache line, so threads do not slow each other.
static FUNCTIONS: boxcar::Vec<ArcSwapOption<Function>> = boxcar::Vec::new();
static UNUSED: Mutex<Vec<usize>> = Mutex::new(Vec::new());

/// To the evaluator `if` and `or` are syntax, but AIJ's callers can apply them to values.
static CONDITIONALS: Lazy<Program> = Lazy::new(|| {
    let program = Program::new(World::new(), Guards::Ignore);
    for (name, formals) in [(Symbol::IF, &["X", "Y", "Z"][..]), (Symbol::OR, &["X", "Y"])] {
        let formals: Vec<_> = formals.iter().map(Symbol::keyword).collect();
        let body = Term::new(Value::list([name].iter().chain(&formals).map(|&part| part.into())));
        let definition = Definition::new(name, formals, body.expect("a conditional is a term"));
        program.define(definition).expect("it uses only its formals");
    }
    program
});

const UNPOISONED: &str = "pushing and popping numbers does not panic";

/// What an `Acl2World` owns.
pub(crate) struct JavaWorld {
    program: Program,
    signatures: HashMap<Symbol, Value>,
    numbers: Mutex<Vec<usize>>,
}

impl JavaWorld {
    /// Each constrained function of `world` that Java can implement becomes a callback.
    pub(crate) fn new(mut world: World, guards: Guards) -> Self {
        let names = |names: &[Option<Symbol>]| {
            Value::list(names.iter().map(|name| name.map_or(Value::NIL, Value::from)))
        };
        let (mut signatures, mut callbacks) = (HashMap::new(), Vec::new());
        for definition in world.definitions() {
            if let Some(Stobjs { inputs, outputs }) = &definition.stobjs {
                signatures.insert(definition.name, Value::list([names(inputs), names(outputs)]));
            } else if let Some(callback) = definition.asking_host() {
                signatures.insert(definition.name, definition.outputs.into());
                callbacks.push(callback);
            }
        }
        for callback in callbacks {
            world.define(callback).expect("it uses only its formals");
        }
        Self { program: Program::new(world, guards), signatures, numbers: Mutex::default() }
    }

    /// As `Bridge.signature` describes it.
    pub(crate) fn signature(&self, name: Symbol) -> Value {
        self.signatures.get(&name).cloned().unwrap_or(Value::NIL)
    }

    /// Adds a list of `(name formals body)`, or none of them.
    pub(crate) fn define(&self, list: &Value) -> Result<()> {
        let invalid = |name, problem| Error::illegal_state(format!("in {name}: {problem}"));
        let mut definitions = Vec::new();
        for parts in list.iter() {
            let name = parts.car().as_symbol().expect("a name is a symbol");
            let formals = parts.cdr().car().iter().filter_map(Value::as_symbol).collect();
            let body = Term::new(parts.cdr().cdr().car().clone()).map_err(|e| invalid(name, e))?;
            definitions.push(Definition::new(name, formals, body));
        }
        definitions.into_iter().try_for_each(|definition| {
            let name = definition.name;
            self.program.define(definition).map_err(|problem| invalid(name, problem))
        })
    }

    /// Gives a function a number, for as long as this world lives, and tells its arity.
    pub(crate) fn number(&self, name: Symbol) -> Option<(usize, usize)> {
        let is_conditional = matches!(name, Symbol::IF | Symbol::OR);
        let function =
            if is_conditional { &CONDITIONALS } else { &self.program }.function(name).ok()?;
        let arity = function.arity();
        let unused = UNUSED.lock().expect(UNPOISONED).pop();
        let number = unused.unwrap_or_else(|| FUNCTIONS.push(ArcSwapOption::empty()));
        FUNCTIONS[number].store(Some(Arc::new(function)));
        self.numbers.lock().expect(UNPOISONED).push(number);
        Some((number, arity))
    }
}

impl Drop for JavaWorld {
    fn drop(&mut self) {
        let numbers = self.numbers.get_mut().expect(UNPOISONED);
        numbers.iter().for_each(|&number| FUNCTIONS[number].store(None));
        UNUSED.lock().expect(UNPOISONED).append(numbers);
    }
}

/// Runs `work` on the function with this number.
#[inline]
pub(crate) fn with_function<T>(number: i32, work: impl FnOnce(&Function) -> T) -> T {
    let function: Guard<_> = FUNCTIONS[number as usize].load();
    work(function.as_deref().expect("a function's world is alive"))
}
