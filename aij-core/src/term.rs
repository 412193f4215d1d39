//! Translated ACL2 terms: values that are checked to have a term's shape.

use std::rc::Rc;

use hashbrown::HashSet;

use crate::value::Elements;
use crate::{Symbol, Value};

/// A variable, `(quote constant)`, `(function argument ...)`, `(or first second)` or
/// `((lambda (formal ...) body) argument ...)`, where the body uses only the formals.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Term {
    value: Value,
    free_variables: Box<[Symbol]>,
}

/// Why a value is not a term.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum TermError {
    /// A part has none of the shapes of a term.
    #[error("{} is not a translated term", .0.abbreviated())]
    Malformed(Value),
    /// The body of a function or lambda uses a variable that is not one of its formals.
    #[error("the variable {0} is not bound")]
    FreeVariable(Symbol),
    /// A function or lambda is called with the wrong number of arguments.
    #[error("{function} takes {expected} argument(s), but is given {found}")]
    ArgumentCount {
        /// The function, or `LAMBDA`.
        function: Symbol,
        /// How many formals it has.
        expected: usize,
        /// How many arguments the call has.
        found: usize,
    },
    /// A function is called that has no definition.
    #[error("the function {0} is not defined")]
    UndefinedFunction(Symbol),
    /// Past [`Term::MAX_DEPTH`].
    #[error("the term is nested more than {} deep", Term::MAX_DEPTH)]
    TooDeep,
    /// Past [`Term::MAX_SIZE`].
    #[error("the term has more than {} parts", Term::MAX_SIZE)]
    TooLarge,
}

impl Term {
    /// How deep calls may nest. Quoted constants may nest to any depth.
    pub const MAX_DEPTH: usize = 20_000;
    /// How many variables, constants and calls a term may have, a shared part counting each time.
    pub const MAX_SIZE: usize = 20_000_000;

    /// Checks that `value` is a term.
    pub fn new(value: Value) -> Result<Self, TermError> {
        let mut free_variables = Vec::new();
        let mut seen = HashSet::new();
        let mut pending = vec![(&value, None::<Rc<HashSet<Symbol>>>, 0)];
        let mut size = 0;
        while let Some((part, scope, depth)) = pending.pop() {
            size += 1;
            if depth > Self::MAX_DEPTH {
                return Err(TermError::TooDeep);
            } else if size > Self::MAX_SIZE {
                return Err(TermError::TooLarge);
            }
            check_shape(part)?;
            let view = Subterm(part).view();
            match (view, &scope) {
                (TermView::Variable(name), Some(scope)) if !scope.contains(&name) => {
                    return Err(TermError::FreeVariable(name));
                }
                (TermView::Variable(name), None) if seen.insert(name) => free_variables.push(name),
                (TermView::Lambda { formals, body, .. }, _) => {
                    pending.push((body.0, Some(Rc::new(formals.collect())), depth + 1));
                }
                _ => {}
            }
            pending.extend(view.operands().map(|operand| (operand.0, scope.clone(), depth + 1)));
        }
        Ok(Self { value, free_variables: free_variables.into() })
    }

    /// The term `(quote value)`.
    pub fn constant(value: Value) -> Self {
        Self { value: Value::list([Symbol::QUOTE.into(), value]), free_variables: Box::default() }
    }

    /// The term as a value.
    pub fn as_value(&self) -> &Value {
        &self.value
    }

    /// The variables that no lambda in the term binds.
    pub fn free_variables(&self) -> &[Symbol] {
        &self.free_variables
    }

    /// The whole term, for walking.
    pub fn root(&self) -> Subterm<'_> {
        Subterm(&self.value)
    }

    /// Every call of a named function, in every branch. `if` and `or` are not calls.
    pub fn calls(&self) -> impl Iterator<Item = (Symbol, Arguments<'_>)> {
        let mut pending = vec![self.root()];
        std::iter::from_fn(move || {
            loop {
                let view = pending.pop()?.view();
                pending.extend(view.operands());
                match view {
                    TermView::Call(function, arguments) => return Some((function, arguments)),
                    TermView::Lambda { body, .. } => pending.push(body),
                    _ => {}
                }
            }
        })
    }
}

/// Checks one level of a term, so that [`Subterm::view`] can take it apart.
fn check_shape(part: &Value) -> Result<(), TermError> {
    let malformed = || Err(TermError::Malformed(part.clone()));
    let Some((head, arguments)) = part.as_cons() else {
        return if part.as_symbol().is_some() { Ok(()) } else { malformed() };
    };
    if !arguments.is_true_list() {
        return malformed();
    }
    let (function, expected) = match head.as_symbol() {
        Some(function @ Symbol::QUOTE) => (function, 1),
        Some(function @ Symbol::OR) => (function, 2),
        Some(function @ (Symbol::IF | Symbol::RETURN_LAST)) => (function, 3),
        Some(_) => return Ok(()),
        None => {
            let formals = head.cdr().car();
            let is_lambda = head.car().as_symbol() == Some(Symbol::LAMBDA)
                && head.is_true_list()
                && head.iter().count() == 3
                && formals.is_true_list()
                && formals.iter().all(|formal| formal.as_symbol().is_some());
            if !is_lambda {
                return malformed();
            }
            (Symbol::LAMBDA, formals.iter().count())
        }
    };
    let found = arguments.iter().count();
    if found == expected {
        Ok(())
    } else {
        Err(TermError::ArgumentCount { function, expected, found })
    }
}

/// A part of a [`Term`].
#[derive(Clone, Copy)]
pub struct Subterm<'t>(&'t Value);

/// One level of a term.
#[derive(Clone, Copy)]
pub enum TermView<'t> {
    /// A variable.
    Variable(Symbol),
    /// A quoted constant.
    Constant(&'t Value),
    /// A test and two branches.
    If(Subterm<'t>, Subterm<'t>, Subterm<'t>),
    /// `(or a b)`, or `(if a a b)`: `a` is evaluated once.
    Or(Subterm<'t>, Subterm<'t>),
    /// A call of a named function.
    Call(Symbol, Arguments<'t>),
    /// A call of a lambda.
    Lambda {
        /// Its formals. Of two with one name, the later wins.
        formals: Formals<'t>,
        /// Its body.
        body: Subterm<'t>,
        /// One argument for each formal.
        arguments: Arguments<'t>,
    },
}

impl<'t> Subterm<'t> {
    /// What this part is.
    pub fn view(self) -> TermView<'t> {
        if let Some(name) = self.0.as_symbol() {
            return TermView::Variable(name);
        }
        let (head, rest) = (self.0.car(), self.0.cdr());
        let arguments = Arguments(rest.iter());
        let (first, second) = (Self(rest.car()), Self(rest.cdr().car()));
        match head.as_symbol() {
            Some(Symbol::QUOTE) => TermView::Constant(first.0),
            Some(Symbol::OR) => TermView::Or(first, second),
            Some(Symbol::IF) => {
                let third = Self(rest.cdr().cdr().car());
                if first.0 == second.0 {
                    TermView::Or(first, third)
                } else {
                    TermView::If(first, second, third)
                }
            }
            Some(function) => TermView::Call(function, arguments),
            None => TermView::Lambda {
                formals: Formals(head.cdr().car().iter()),
                body: Self(head.cdr().cdr().car()),
                arguments,
            },
        }
    }

    /// This part as a value.
    pub fn as_value(self) -> &'t Value {
        self.0
    }

    /// The constant, if this part is a quoted one.
    pub fn as_constant(self) -> Option<&'t Value> {
        (self.0.car().as_symbol() == Some(Symbol::QUOTE)).then(|| self.0.cdr().car())
    }
}

impl<'t> TermView<'t> {
    /// The parts that are in the same scope as the whole: all but a lambda's body.
    pub fn operands(self) -> impl Iterator<Item = Subterm<'t>> {
        let (fixed, listed) = match self {
            Self::Variable(_) | Self::Constant(_) => ([None; 3], None),
            Self::If(test, then, otherwise) => ([Some(test), Some(then), Some(otherwise)], None),
            Self::Or(first, second) => ([Some(first), Some(second), None], None),
            Self::Call(_, arguments) | Self::Lambda { arguments, .. } => {
                ([None; 3], Some(arguments))
            }
        };
        fixed.into_iter().flatten().chain(listed.into_iter().flatten())
    }
}

/// The arguments of a call.
#[derive(Clone, Copy)]
pub struct Arguments<'t>(Elements<'t>);

impl<'t> Arguments<'t> {
    /// The arguments, if there are exactly `N`.
    pub fn exactly<const N: usize>(self) -> Option<[Subterm<'t>; N]> {
        let mut rest = self;
        (self.count() == N).then(|| std::array::from_fn(|_| rest.next().expect("counted")))
    }
}

impl<'t> Iterator for Arguments<'t> {
    type Item = Subterm<'t>;

    fn next(&mut self) -> Option<Subterm<'t>> {
        self.0.next().map(Subterm)
    }
}

/// The formals of a lambda.
#[derive(Clone, Copy)]
pub struct Formals<'t>(Elements<'t>);

impl Iterator for Formals<'_> {
    type Item = Symbol;

    fn next(&mut self) -> Option<Symbol> {
        self.0.next().and_then(Value::as_symbol)
    }
}
