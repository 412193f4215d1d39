//! What each name means: a function, a macro or a constant, from the book or the prelude.

use std::sync::Arc;

use aij_core::{Class, Definition, Package, Symbol, Value};

use super::Session;
use super::macros::Expander;
use super::problem::{Outcome, Problem};
use super::syntax::{self, show};
use super::{event, prelude, translate};

/// Functions, macros and constants share one space of names.
#[derive(Clone)]
pub(super) enum Meaning {
    Function(Signature),
    Macro(Arc<Expander>),
    Constant(Value),
    /// Its definition failed, and that has been reported.
    Failed,
}

/// What a call needs to know of a function.
#[derive(Clone, Copy)]
pub(super) struct Signature {
    pub(super) arity: usize,
    pub(super) outputs: usize,
    pub(super) is_program: bool,
}

impl From<&Definition> for Meaning {
    fn from(definition: &Definition) -> Self {
        Self::Function(Signature {
            arity: definition.formals.len(),
            outputs: definition.outputs,
            is_program: definition.class == Class::Program,
        })
    }
}

impl Session {
    /// What `name` means, if it is defined. A name of the prelude is read on first use.
    pub(super) fn meaning(&mut self, name: Symbol) -> Option<Meaning> {
        if let Some(meaning) = self.meanings.get(&name) {
            return Some(meaning.clone());
        }
        let meaning = self.prelude_meaning(name)?;
        self.meanings.insert(name, meaning.clone());
        Some(meaning)
    }

    /// The symbol `name`, if a book may define it or has done so.
    pub(super) fn definable(name: &Value) -> Outcome<Symbol> {
        let Some(symbol) = name.as_symbol().filter(|&name| !syntax::is_self_evaluating(name))
        else {
            return Err(Problem::invalid(format!("{} cannot be defined", show(name.clone())))
                .help("a name is a symbol other than `t`, `nil` or a keyword"));
        };
        if symbol.package() == Package::COMMON_LISP {
            return Err(Problem::invalid(format!("{} belongs to Common Lisp", show(symbol)))
                .help("choose another name"));
        }
        if is_built_in(symbol) {
            // ACL2 accepts a definition that repeats its own.
            return Err(Problem::needs_acl2(format!("{} is built into ACL2", show(symbol)))
                .help("choose another name, or delete this definition"));
        }
        Ok(symbol)
    }

    /// The problem with a `kind` of thing called `name` that has no definition.
    pub(super) fn undefined(&self, kind: &str, name: Symbol) -> Problem {
        // ACL2 has thousands of definitions that the prelude lacks, in the packages ACL2 and
        // COMMON-LISP. In another release, `*acl2-exports*` may import one as `name`.
        let imports_exports =
            name.package().find_symbol("DEFUN-SK") == Some(Symbol::acl2("DEFUN-SK"));
        let problem = if imports_exports || name.package() == Package::COMMON_LISP {
            Problem::needs_acl2(format!(
                "the {kind} {} is not defined in the book or by the built-in front end",
                show(name)
            ))
        } else {
            Problem::invalid(format!("the {kind} {} is not defined", show(name)))
        };
        let known = self.meanings.keys().copied().chain(prelude::names());
        match closest(name, known) {
            Some(other) => problem.help(format!("did you mean {}?", show(other))),
            None => problem.help("a definition must come before its uses, and not be `local`"),
        }
    }
}

/// The problem with a second, different definition of `name`.
pub(super) fn redefinition(name: Symbol) -> Problem {
    Problem::invalid(format!("{} is already defined, differently", show(name)))
        .help("rename one of the two definitions")
}

fn is_built_in(name: Symbol) -> bool {
    prelude::defines(name) || translate::is_special_form(name) || event::is_event(name)
}

/// The candidate that `name` is most likely a slip for.
pub(super) fn closest(name: Symbol, candidates: impl Iterator<Item = Symbol>) -> Option<Symbol> {
    let text = |symbol: Symbol| String::from_utf8_lossy(symbol.name());
    let tolerance = (name.name().len() / 3).min(2);
    candidates
        .filter(|&other| {
            other != name && other.name().len().abs_diff(name.name().len()) <= tolerance
        })
        .map(|other| (strsim::osa_distance(&text(name), &text(other)), other))
        .filter(|&(distance, _)| distance <= tolerance)
        .min()
        .map(|(_, other)| other)
}
