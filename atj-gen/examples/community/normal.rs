//! Terms without the differences that cannot change a value.
//!
//! Those are lambdas, tests of constants, the spelling of `natp` and `bitp`, which equality variant
//! stands for a function, which keyword `intern` names its package by, and the order and repetition
//! of a guard's conjuncts.

use aij_core::term::{Subterm, TermView};
use aij_core::{Package, Symbol, Term, Value, reader};
use hashbrown::HashMap;

/// Functions of `X` that one front end calls where the other spells them out.
const OPENED: [(&str, &str); 2] = [
    ("NATP", "(if (integerp x) (not (< x '0)) 'nil)"),
    ("BITP", "(if (equal x '1) 't (equal x '0))"),
];

/// Gives equal normal forms one identity, as substitution can make them exponentially large.
#[derive(Default)]
pub struct Normaliser {
    constants: HashMap<Value, Value>,
    calls: HashMap<(Symbol, Vec<u64>), Value>,
}

impl Normaliser {
    pub fn body(&mut self, term: &Term) -> Value {
        self.subterm(term.root(), &HashMap::new())
    }

    pub fn guard(&mut self, term: &Term) -> Value {
        let (mut pending, mut conjuncts) = (vec![self.body(term)], Vec::new());
        while let Some(term) = pending.pop() {
            match (term.car().as_symbol(), &term.cdr().iter().collect::<Vec<_>>()[..]) {
                (Some(Symbol::IF), &[test, then, otherwise]) if truth(otherwise) == Some(false) => {
                    pending.extend([test.clone(), then.clone()]);
                }
                _ if truth(&term) == Some(true) => {}
                _ => conjuncts.push(term.clone()),
            }
        }
        conjuncts.sort();
        conjuncts.dedup();
        self.call(Symbol::AND, conjuncts)
    }

    fn subterm(&mut self, term: Subterm, bindings: &HashMap<Symbol, Value>) -> Value {
        let view = term.view();
        let operands: Vec<_> = view.operands().map(|part| self.subterm(part, bindings)).collect();
        match view {
            TermView::Variable(name) => bindings.get(&name).cloned().unwrap_or(name.into()),
            TermView::Constant(value) => {
                self.constants.entry(value.clone()).or_insert(term.as_value().clone()).clone()
            }
            TermView::Lambda { formals, body, .. } => {
                self.subterm(body, &formals.zip(operands).collect())
            }
            TermView::If(..) => self.call(Symbol::IF, operands),
            TermView::Or(..) => self.call(Symbol::IF, [&operands[..1], &operands].concat()),
            TermView::Call(function, _) => self.call(function, operands),
        }
    }

    fn call(&mut self, mut function: Symbol, operands: Vec<Value>) -> Value {
        let name = function.to_string();
        if let Some((_, body)) = OPENED.iter().find(|(opened, _)| *opened == name) {
            let body = reader::read_one(body, Package::ACL2).ok().and_then(|b| Term::new(b).ok());
            let bindings = [Symbol::acl2("X")].into_iter().zip(operands).collect();
            return self.subterm(body.expect("it is a term").root(), &bindings);
        }
        if let Some(stem) = name.strip_suffix("-EQ-EXEC").or(name.strip_suffix("-EQL-EXEC")) {
            function = Symbol::acl2(format!("{stem}-EQUAL"));
        }
        if name == "PKG-WITNESS" && operands[0].to_string() == "'\"KEYWORD\"" {
            let keyword = Term::constant(Symbol::keyword("A-RANDOM-SYMBOL-FOR-INTERN").into());
            return self.body(&keyword);
        }
        match (function, &operands[..]) {
            (Symbol::IF, [test, then, _]) if truth(test) == Some(true) => then.clone(),
            (Symbol::IF, [test, _, otherwise]) if truth(test) == Some(false) => otherwise.clone(),
            (Symbol::THE_CHECK, [_, _, value]) if truth(value).is_some() => value.clone(),
            (Symbol::RETURN_LAST, [_, first, last])
                if first.identity() == last.identity() || is_guard_check(first) =>
            {
                last.clone()
            }
            _ => {
                let key = (function, operands.iter().map(Value::identity).collect());
                let make = || Value::cons(function.into(), Value::list(operands));
                self.calls.entry(key).or_insert_with(make).clone()
            }
        }
    }
}

/// Whether `term` only checks the guard of an equality variant, perhaps unless it has a string.
fn is_guard_check(term: &Value) -> bool {
    match term.car().as_symbol() {
        Some(Symbol::IF) => term.iter().last().is_some_and(is_guard_check),
        function => function.is_some_and(|function| function.name().ends_with(b"$GUARD-CHECK")),
    }
}

/// Whether `term` is true, if it is a constant.
fn truth(term: &Value) -> Option<bool> {
    (term.car().as_symbol() == Some(Symbol::QUOTE)).then(|| !term.cdr().car().is_nil())
}

/// The first parts in which two normal forms differ, if they do.
pub fn first_difference<'v>(ours: &'v Value, theirs: &'v Value) -> Option<(&'v Value, &'v Value)> {
    if ours.identity() == theirs.identity() {
        return None;
    }
    let is_call = ours.as_cons().is_some() && truth(ours).is_none();
    if !is_call || ours.car() != theirs.car() || ours.iter().count() != theirs.iter().count() {
        return Some((ours, theirs));
    }
    let mut operands = ours.cdr().iter().zip(theirs.cdr().iter());
    operands.find_map(|(ours, theirs)| first_difference(ours, theirs))
}
