//! Function definitions, and the [`World`] that holds them.

use std::sync::Arc;

use hashbrown::HashMap;

use crate::{Native, Package, Symbol, Term, TermError, Value};

/// What a front end makes of a book: packages and functions, and what forms may use besides.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct World {
    /// The packages that the book knows, in the order of their definition.
    pub packages: Vec<Package>,
    /// The functions that the book itself defines, or that were asked for.
    pub targets: Vec<Symbol>,
    /// The book's constants.
    pub constants: Vec<(Symbol, Value)>,
    /// The book's macros.
    pub macros: Vec<Macro>,
    /// Macro names that stand for functions, as `f` does for `f$inline`.
    pub aliases: Vec<(Symbol, Symbol)>,
    definitions: Vec<Arc<Definition>>,
    positions: HashMap<Symbol, usize>,
}

/// A function.
#[derive(Clone, Debug, PartialEq)]
pub struct Definition {
    /// Its name.
    pub name: Symbol,
    /// Its parameters.
    pub formals: Vec<Symbol>,
    /// What callers must establish.
    pub guard: Term,
    /// What ACL2 has proved of it.
    pub class: Class,
    /// How many values it returns. As a term, it returns more than one as a list.
    pub outputs: usize,
    /// What it does.
    pub body: Body,
    /// Where it takes and returns stobjs, if it does.
    pub stobjs: Option<Stobjs>,
    /// Where it takes and returns floating-point numbers.
    pub doubles: Doubles,
}

/// The indices of the arguments and values of a function that have ACL2's type `df`. As in the
/// logic, such a value is the rational that a `double` represents.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Doubles {
    /// Indices of formals, in ascending order.
    pub inputs: Vec<usize>,
    /// Indices of values, in ascending order.
    pub outputs: Vec<usize>,
}

/// For each argument and each value of a function, the name of the stobj that it is, if any.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Stobjs {
    /// One for each formal.
    pub inputs: Vec<Option<Symbol>>,
    /// One for each value.
    pub outputs: Vec<Option<Symbol>>,
}

/// What is known of a function's guards, which decides how it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    /// In logic mode, with verified guards: under its guard it runs `mbe`'s `:exec` branch.
    Verified,
    /// In logic mode, with unverified guards: it runs the `:logic` branch, and checks the guards
    /// of its callees.
    Unverified,
    /// The right side of a code equation, which is a theorem for all arguments: it runs the
    /// `:logic` branch, and may call a function outside its guard.
    Equation,
    /// In program mode: it and all that it calls run the `:exec` branch, as raw Lisp does.
    Program,
    /// A user's form: each call that it makes is a call from outside.
    TopLevel,
}

/// How a function computes its value.
#[derive(Clone, Debug, PartialEq)]
pub enum Body {
    /// By a term over its formals.
    Term(Term),
    /// By the [`Native`] of the same name.
    Native,
    /// By the function attached to it.
    Attached(Symbol),
    /// It cannot. The reason completes a sentence that starts with the function's name.
    Unavailable(String),
}

/// A macro.
#[derive(Clone, Debug, PartialEq)]
pub struct Macro {
    /// Its name.
    pub name: Symbol,
    /// Its lambda list, as `defmacro` takes it.
    pub lambda_list: Value,
    /// What its arguments must satisfy.
    pub guard: Term,
    /// The term that computes the expansion.
    pub body: Term,
}

impl World {
    /// A world with nothing in it.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds a definition, or replaces the one of that name. Its callees may come later.
    pub fn define(&mut self, definition: impl Into<Arc<Definition>>) -> Result<(), TermError> {
        let definition = definition.into();
        definition.check_variables()?;
        let position = *self.positions.entry(definition.name).or_insert(self.definitions.len());
        match self.definitions.get_mut(position) {
            Some(earlier) => *earlier = definition,
            None => self.definitions.push(definition),
        }
        Ok(())
    }

    /// The definition of `name`.
    pub fn get(&self, name: Symbol) -> Option<&Arc<Definition>> {
        self.positions.get(&name).map(|&position| &self.definitions[position])
    }

    /// The definitions, in the order they were added.
    pub fn definitions(&self) -> &[Arc<Definition>] {
        &self.definitions
    }

    /// How many arguments `name` takes, if it is defined here or native.
    pub fn arity(&self, name: Symbol) -> Option<usize> {
        match self.get(name) {
            Some(definition) => Some(definition.formals.len()),
            None if name == Symbol::RETURN_LAST => Some(3),
            None => Native::named(name).map(Native::arity),
        }
    }

    /// Checks that each call in `term` is of a known function, with the right number of arguments.
    pub fn check_calls(&self, term: &Term) -> Result<(), TermError> {
        term.calls().try_for_each(|(function, arguments)| {
            let expected = self.arity(function).ok_or(TermError::UndefinedFunction(function))?;
            let found = arguments.count();
            if found == expected {
                Ok(())
            } else {
                Err(TermError::ArgumentCount { function, expected, found })
            }
        })
    }
}

impl Definition {
    /// An unverified function with no guard and one value.
    pub fn new(name: Symbol, formals: Vec<Symbol>, body: Term) -> Self {
        let guard = Term::constant(Value::T);
        let body = Body::Term(body);
        let (class, doubles) = (Class::Unverified, Doubles::default());
        Self { name, formals, guard, class, outputs: 1, body, stobjs: None, doubles }
    }

    /// A function of no arguments that evaluates a user's form.
    pub fn top_level(name: Symbol, form: Term) -> Self {
        Self { class: Class::TopLevel, ..Self::new(name, Vec::new(), form) }
    }

    /// The body, if it is a term.
    pub fn term(&self) -> Option<&Term> {
        if let Body::Term(term) = &self.body { Some(term) } else { None }
    }

    fn check_variables(&self) -> Result<(), TermError> {
        let mut used = self.term().into_iter().chain([&self.guard]).flat_map(Term::free_variables);
        let free = used.find(|variable| !self.formals.contains(variable));
        free.map_or(Ok(()), |&variable| Err(TermError::FreeVariable(variable)))
    }
}
