//! `apply$`: which functions it may call, and how it finds one by its name.

use aij_core::{Symbol, Term, Value};
use hashbrown::HashMap;

use super::syntax::{
    Generated, LambdaObject, Names, bind, call, constant, element, fill, is, quote, variables,
};

/// One function of the search for a name covers at most this many, which keeps it quick to compile.
const MOST_CASES: usize = 16;

/// The functions that `apply$` knows.
pub struct Badges(HashMap<Symbol, Badge>);

/// What each argument of a function is used as.
type Badge = Vec<Ilk>;

#[derive(Clone, Copy, PartialEq)]
enum Ilk {
    Ordinary,
    Function,
    Expression,
}

impl Badges {
    /// From a list of `(name apply$-badge arity out-arity . ilks)`.
    pub fn new(entries: &Value) -> Option<Self> {
        let ilk = |ilk: &Value| match ilk.as_symbol().map(Symbol::name) {
            Some(b"FN") => Ilk::Function,
            Some(b"EXPR") => Ilk::Expression,
            _ => Ilk::Ordinary,
        };
        let entry = |entry: &Value| {
            let (arity, rest) = entry.cdr().cdr().as_cons()?;
            let mut badge: Badge = rest.cdr().iter().map(ilk).collect();
            badge.resize(arity.as_fixnum()?.try_into().ok()?, Ilk::Ordinary);
            Some((entry.car().as_symbol()?, badge))
        };
        entries.iter().map(entry).collect::<Option<_>>().map(Self)
    }

    /// Every function that has a badge, in the order of `symbol<`.
    pub fn names(&self) -> Vec<Symbol> {
        let mut names: Vec<_> = self.0.keys().copied().collect();
        names.sort_unstable();
        names
    }

    /// The quoted constants that a call of `function` passes as functions, with their places.
    pub fn quoted_functions<'t>(
        &self,
        function: Symbol,
        arguments: impl Iterator<Item = &'t Value>,
    ) -> impl Iterator<Item = (usize, &'t Value)> {
        let ilks = self.0.get(&function).into_iter().flatten();
        let functions =
            ilks.zip(arguments).enumerate().filter(|(_, (ilk, _))| **ilk == Ilk::Function);
        functions.filter_map(|(place, (_, argument))| Some((place, constant(argument)?)))
    }

    /// Adds the functions that `term` names only inside its quoted functions to `callees`, and
    /// its quoted lambdas to `lambdas`.
    pub fn find_quoted(&self, term: &Term, callees: &mut Vec<Symbol>, lambdas: &mut Vec<Value>) {
        for (function, arguments) in term.calls() {
            for (_, object) in self.quoted_functions(function, arguments.map(|a| a.as_value())) {
                callees.extend(object.as_symbol());
                let Some(lambda) = LambdaObject::of(object) else { continue };
                lambdas.push(object.clone());
                let parts = lambda.guard.into_iter().chain([lambda.body]);
                for part in parts.filter_map(|part| Term::new(part.clone()).ok()) {
                    callees.extend(part.calls().map(|(function, _)| function));
                    self.find_quoted(&part, callees, lambdas);
                }
            }
        }
    }

    /// How many arguments `object` takes, if applying it is the same as calling it.
    pub fn tame_arity(&self, object: &Value) -> Option<usize> {
        if let Some(name) = object.as_symbol() {
            let badge = self.0.get(&name)?;
            return badge.iter().all(|&ilk| ilk == Ilk::Ordinary).then_some(badge.len());
        }
        let LambdaObject { formals, body, .. } = LambdaObject::of(object)?;
        let term = Term::new(body.clone()).ok()?;
        let is_distinct = formals.iter().enumerate().all(|(i, f)| !formals[..i].contains(f));
        let is_closed = term.free_variables().iter().all(|variable| formals.contains(variable));
        (is_distinct && is_closed && self.is_tame(body)).then_some(formals.len())
    }

    fn is_tame(&self, term: &Value) -> bool {
        let Some((head, arguments)) = term.as_cons().filter(|_| constant(term).is_none()) else {
            return true;
        };
        let Some(function) = head.as_symbol() else {
            return self.is_tame(head.cdr().cdr().car())
                && arguments.iter().all(|a| self.is_tame(a));
        };
        let suits = |(ilk, argument): (&Ilk, &Value)| match ilk {
            Ilk::Ordinary => self.is_tame(argument),
            Ilk::Function => constant(argument).and_then(|f| self.tame_arity(f)).is_some(),
            Ilk::Expression => false,
        };
        self.0.get(&function).is_some_and(|badge| {
            badge.len() == arguments.iter().count() && badge.iter().zip(arguments.iter()).all(suits)
        })
    }

    /// A body for `apply$` that calls any of `functions`, which are sorted, and leaves all else to
    /// ACL2's own body, `otherwise`; and the functions that this needs.
    pub fn dispatch(&self, functions: &[Symbol], otherwise: &Value) -> (Value, Vec<Generated>) {
        let mut search = Search { names: Names::new("APPLY$".into()), functions: Vec::new() };
        let otherwise = search.outlined(otherwise.clone());
        let cases: Vec<_> =
            functions.iter().map(|&name| (name, self.case(name, &otherwise))).collect();
        let by_name = search.among(&cases, &otherwise);
        (fill("(if (symbolp fn) $0 $1)", &[&by_name, &otherwise]), search.functions)
    }

    fn case(&self, name: Symbol, otherwise: &Value) -> Value {
        let list = Symbol::acl2("ARGS").into();
        let arguments: Vec<_> = (0..self.0[&name].len()).map(|i| element(i, &list)).collect();
        let checked = |call, (ilk, argument): (&Ilk, &Value)| match ilk {
            Ilk::Ordinary => call,
            Ilk::Function => fill("(if (tamep-functionp $0) $1 $2)", &[argument, &call, otherwise]),
            Ilk::Expression => fill("(if (tamep $0) $1 $2)", &[argument, &call, otherwise]),
        };
        let call = fill("(return-last 'ec-call1-raw 'nil $0)", &[&call(name, arguments.clone())]);
        let call = self.0[&name].iter().zip(&arguments).fold(call, checked);
        fill("(if (equal fn $0) $1 $2)", &[&quote(name), &call, otherwise])
    }
}

/// Whether `name` is `apply$`.
pub fn is_apply(name: Symbol) -> bool {
    is(&name.into(), "APPLY$")
}

/// A term that calls `function` on the elements of `list`. Its guard is checked.
pub fn direct_call(function: Symbol, arity: usize, list: Value) -> Value {
    let variable = Symbol::acl2("ARGS");
    let call = call(function, (0..arity).map(|index| element(index, &variable.into())));
    bind(variable, list, &[], fill("(return-last 'ec-call1-raw 'nil $0)", &[&call]))
}

/// A binary search for the name `fn`.
struct Search {
    names: Names,
    functions: Vec<Generated>,
}

impl Search {
    fn among(&mut self, cases: &[(Symbol, Value)], otherwise: &Value) -> Value {
        let (low, high) = match cases {
            [] => return otherwise.clone(),
            [(_, only)] => return only.clone(),
            _ => cases.split_at(cases.len() / 2),
        };
        let halves = [low, high].map(|half| {
            let term = self.among(half, otherwise);
            if cases.len() > MOST_CASES { self.outlined(term) } else { term }
        });
        fill("(if (symbol< fn $0) $1 $2)", &[&quote(high[0].0), &halves[0], &halves[1]])
    }

    /// A call of a new function whose body is `body`.
    fn outlined(&mut self, body: Value) -> Value {
        let (name, formals) = (self.names.next("case"), ["FN", "ARGS"].map(Symbol::acl2));
        self.functions.push(Generated { name, formals: formals.into(), outputs: 1, body });
        call(name, variables(&formals))
    }
}
