//! Infers which values of a translated term are dfs, ACL2's floating-point numbers.
//!
//! ACL2 requires all branches of a term to agree on that, so the first that tells is enough.

use std::cell::OnceCell;

use aij_core::term::{Subterm, TermView};
use aij_core::{Definition, Symbol, Term, World};
use hashbrown::HashMap;

use super::prelude;

/// For each value, whether it is a df. `None` if that depends on a function that is not known yet.
type Inferred = Option<Vec<bool>>;

/// For each value of the closed `term`, whether it is a df. `world` has the functions that it calls.
pub(crate) fn infer_form(term: &Term, world: &World) -> Vec<bool> {
    let inference = Inference { world, clique: HashMap::new() };
    inference.infer(term.root(), &Formals(Vec::new())).unwrap_or_default()
}

/// Sets the df outputs of the functions in `clique`. `world` has the book's earlier functions.
pub(super) fn infer_clique(clique: &mut [Definition], world: &World) {
    let unknown = clique.iter().map(|member| (member.name, None)).collect();
    let mut inference = Inference { world, clique: unknown };
    let mut pending: Vec<_> = clique.iter_mut().collect();
    loop {
        let pending_count = pending.len();
        pending.retain_mut(|function| {
            let inputs = function.doubles.inputs.iter().map(|&index| function.formals[index]);
            let scope = Formals(inputs.collect());
            let inferred = function.term().and_then(|body| inference.infer(body.root(), &scope));
            let Some(mut outputs) = inferred else { return true };
            outputs.resize(function.outputs, false);
            function.doubles.outputs = (0..outputs.len()).filter(|&index| outputs[index]).collect();
            inference.clique.insert(function.name, Some(outputs));
            false
        });
        if pending.len() == pending_count {
            return;
        }
    }
}

/// The variables around a term.
trait Scope {
    fn infer_variable(&self, name: Symbol, inference: &Inference) -> Inferred;
}

/// The body of a function, in which these formals are dfs.
struct Formals(Vec<Symbol>);

/// The body of a lambda: each formal with its argument, and the scope of the arguments.
struct Lambda<'l>(Vec<(Symbol, Subterm<'l>, OnceCell<Inferred>)>, &'l dyn Scope);

impl Scope for Formals {
    fn infer_variable(&self, name: Symbol, _: &Inference) -> Inferred {
        Some(vec![self.0.contains(&name)])
    }
}

impl Scope for Lambda<'_> {
    fn infer_variable(&self, name: Symbol, inference: &Inference) -> Inferred {
        let (_, argument, cache) = self.0.iter().rfind(|binding| binding.0 == name)?;
        cache.get_or_init(|| inference.infer(*argument, self.1)).clone()
    }
}

struct Inference<'w> {
    world: &'w World,
    clique: HashMap<Symbol, Inferred>,
}

impl Inference<'_> {
    fn infer(&self, term: Subterm, scope: &dyn Scope) -> Inferred {
        let (function, arguments) = match term.view() {
            TermView::Variable(name) => return scope.infer_variable(name, self),
            TermView::Constant(_) | TermView::Or(..) => return Some(vec![false]),
            TermView::If(_, then, otherwise) => {
                return self.infer(then, scope).or_else(|| self.infer(otherwise, scope));
            }
            TermView::Lambda { formals, body, arguments } => {
                let bind = |(formal, argument)| (formal, argument, OnceCell::new());
                return self
                    .infer(body, &Lambda(formals.zip(arguments).map(bind).collect(), scope));
            }
            TermView::Call(function, arguments) => (function, arguments.collect::<Vec<_>>()),
        };
        match (function, &arguments[..]) {
            (Symbol::RETURN_LAST | Symbol::THE_CHECK | Symbol::HIDE, &[.., last]) => {
                self.infer(last, scope)
            }
            (Symbol::MV_NTH, &[index, values]) => {
                let index =
                    index.as_constant().and_then(|index| index.as_fixnum()?.try_into().ok());
                let values = self.infer(values, scope)?;
                Some(vec![index.and_then(|index: usize| values.get(index)) == Some(&true)])
            }
            // Only the conses that `mv` expands to can hold a df.
            (Symbol::CONS, &[first, rest]) => {
                let rest = match rest.view() {
                    TermView::Call(Symbol::CONS, _) => self.infer(rest, scope)?,
                    TermView::Constant(list) => list.iter().map(|_| false).collect(),
                    _ => return Some(vec![false]),
                };
                Some([self.infer(first, scope)? == [true]].into_iter().chain(rest).collect())
            }
            _ => self.infer_call(function),
        }
    }

    fn infer_call(&self, function: Symbol) -> Inferred {
        if let Some(member) = self.clique.get(&function) {
            return member.clone();
        }
        let Some(callee) = self.world.get(function) else {
            return Some(vec![prelude::returns_double(function)]);
        };
        Some((0..callee.outputs).map(|index| callee.doubles.outputs.contains(&index)).collect())
    }
}
