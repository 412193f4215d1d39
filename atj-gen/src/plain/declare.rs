//! Lists of variables, and the `declare` forms that go with them.

use aij_core::{Symbol, Value};
use hashbrown::HashSet;

use super::problem::{Outcome, Problem};
use super::syntax::{self, call, elements, keyword_name, keyword_pairs, name_of, show};
use super::types;

/// A body, and what is declared before it.
pub(super) struct Declared<'f> {
    pub(super) body: &'f Value,
    /// Guards and types, in the order they were written.
    conditions: Vec<Condition>,
    /// The variables that are declared to be dfs.
    pub(super) doubles: Vec<Symbol>,
    /// The `xargs` other than `:guard` and `:dfs`.
    pub(super) xargs: Vec<(&'f Value, &'f Value)>,
}

/// An untranslated test: a `:guard`, or the type of one variable.
struct Condition {
    typed_variable: Option<Symbol>,
    test: Value,
}

/// Where declarations stand, which decides what they may say.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Site {
    /// In `defun` or `defmacro`: there may be `xargs` and a documentation string.
    Definition,
    /// In `let` and its kin.
    Binding,
}

impl<'f> Declared<'f> {
    /// Parses `forms`, which are declarations about `variables` and then one body.
    pub(super) fn parse(forms: &[&'f Value], variables: &[Symbol], site: Site) -> Outcome<Self> {
        let Some((&body, preamble)) = forms.split_last().filter(|(body, _)| !is_declare(body))
        else {
            return Err(Problem::invalid("the body is missing"));
        };
        let mut declared =
            Self { body, conditions: Vec::new(), doubles: Vec::new(), xargs: Vec::new() };
        for &form in preamble {
            if is_declare(form) {
                for declaration in form.cdr().iter() {
                    let added = declared.add(declaration, variables, site);
                    added.map_err(|problem| problem.within(declaration))?;
                }
            } else if site == Site::Binding || form.as_string().is_none() {
                return Err(Problem::invalid(
                    "a body is a single form, but more forms follow this",
                )
                .help("check the parentheses, or put the forms in `progn$`")
                .within(form));
            }
        }
        Ok(declared)
    }

    fn add(&mut self, declaration: &'f Value, variables: &[Symbol], site: Site) -> Outcome<()> {
        let bound = |name: &Value| {
            name.as_symbol().filter(|name| variables.contains(name)).ok_or_else(|| {
                Problem::invalid(format!("{} is declared, but not bound here", show(name.clone())))
            })
        };
        let rest = declaration.cdr();
        match name_of(declaration.car()) {
            "IGNORE" | "IGNORABLE" | "IRRELEVANT" => {
                rest.iter().try_for_each(|name| bound(name).map(drop))?;
            }
            "OPTIMIZE" => {}
            "TYPE" => {
                for name in rest.cdr().iter() {
                    let variable = bound(name)?;
                    let test = types::test(rest.car(), variable)?;
                    self.conditions.push(Condition { typed_variable: Some(variable), test });
                    self.doubles
                        .extend((name_of(rest.car()) == "DOUBLE-FLOAT").then_some(variable));
                }
            }
            "XARGS" if site == Site::Definition => {
                let pairs = keyword_pairs(rest).ok_or_else(|| {
                    Problem::invalid("`xargs` must alternate keywords and values")
                })?;
                for (key, value) in pairs {
                    if keyword_name(key) == "GUARD" {
                        self.conditions
                            .push(Condition { typed_variable: None, test: value.clone() });
                    } else if keyword_name(key) == "DFS" {
                        // The recognizers come first in the guard.
                        let names = elements(value).unwrap_or(vec![value]);
                        for (index, name) in names.into_iter().enumerate() {
                            self.doubles.push(bound(name)?);
                            let test = call("DFP", [name.clone()]);
                            self.conditions.insert(index, Condition { typed_variable: None, test });
                        }
                    } else {
                        self.xargs.push((key, value));
                    }
                }
            }
            _ => {
                let shown = show(declaration.clone());
                return Err(Problem::invalid(format!("{shown} cannot be declared here"))
                    .help("use `type`, `ignore` or `ignorable`, or `xargs` in a definition"));
            }
        }
        Ok(())
    }

    /// Whether there is a guard or a type, even a trivial one.
    pub(super) fn has_guard(&self) -> bool {
        !self.conditions.is_empty()
    }

    /// The untranslated guard. Under `:split-types` the types are no part of it.
    pub(super) fn guard(&self) -> Value {
        let splits = |&(key, value): &(&Value, &Value)| {
            keyword_name(key) == "SPLIT-TYPES" && !value.is_nil()
        };
        let has_types = !self.xargs.iter().any(splits);
        let conditions = self.conditions.iter().filter(|c| has_types || c.typed_variable.is_none());
        let tests: Vec<_> = conditions.map(|condition| condition.test.clone()).collect();
        match <[Value; 1]>::try_from(tests) {
            Ok([test]) => test,
            Err(tests) => call("AND", tests),
        }
    }

    /// The untranslated tests for the declared types of `variables`.
    pub(super) fn types_of(&self, variables: &[Symbol]) -> impl Iterator<Item = &Value> {
        let applies = |c: &&Condition| c.typed_variable.is_some_and(|v| variables.contains(&v));
        self.conditions.iter().filter(applies).map(|condition| &condition.test)
    }
}

pub(super) fn is_declare(form: &Value) -> bool {
    name_of(form.car()) == "DECLARE"
}

/// The variables of `list`, which must be distinct.
pub(super) fn formals(list: &Value) -> Outcome<Vec<Symbol>> {
    let names = elements(list).ok_or_else(|| {
        Problem::invalid(format!("{} is not a list of variables", show(list.clone())))
    });
    names.and_then(distinct_variables).map_err(|problem| problem.within(list))
}

/// `names` as variables, none of them twice.
pub(super) fn distinct_variables<'f>(
    names: impl IntoIterator<Item = &'f Value>,
) -> Outcome<Vec<Symbol>> {
    let mut seen = HashSet::new();
    let distinct = |name| match variable(name)? {
        name if seen.insert(name) => Ok(name),
        name => Err(Problem::invalid(format!("the variable {} is bound twice", show(name)))),
    };
    names.into_iter().map(distinct).collect()
}

/// `name`, if it can be a variable.
pub(super) fn variable(name: &Value) -> Outcome<Symbol> {
    let refusal = || Problem::invalid(format!("{} cannot be a variable", show(name.clone())));
    match name.as_symbol() {
        Some(symbol) if symbol.name().starts_with(b"&") => {
            Err(refusal().help("only a macro can have optional, rest and keyword parameters"))
        }
        Some(symbol) if syntax::standard_name(symbol) == "STATE" => Err(needs_state()),
        Some(symbol)
            if !syntax::is_self_evaluating(symbol) && !syntax::is_constant_name(symbol) =>
        {
            Ok(symbol)
        }
        _ => Err(refusal()
            .help("a variable is a symbol other than `t`, `nil`, a keyword or a `*constant*`")),
    }
}

pub(super) fn needs_state() -> Problem {
    Problem::needs_acl2("the built-in front end has no `state`")
}
