//! Moves the branches of a very large function out of it, so that only those that run are compiled.
//!
//! Such a function is nearly always a dispatch, as on an opcode. Each branch that moves is in tail
//! position, and becomes a tail call.

use super::inline;
use crate::Symbol;
use crate::ir::{Expr, Function, FunctionId, Kind, Type, Types, Vars};
use crate::linkage::{Instance, Version};

/// A function of up to this size stays whole.
const LARGEST_WHOLE: usize = 2000;
/// In a larger one, so does a choice of up to this size.
const LARGEST_CHOICE: usize = 200;
/// A smaller branch is not worth a call.
const SMALLEST_BRANCH: usize = 4;

/// Returns the branches as functions, numbered on from `count`. `function` has had no other pass.
pub(crate) fn split(function: &mut Function, count: usize) -> Vec<Function> {
    if function.body.size() <= LARGEST_WHOLE {
        return Vec::new();
    }
    let Function { id, results, body, vars, .. } = function;
    let mut splitter = Splitter { id: *id, results, vars, count, branches: Vec::new() };
    splitter.tail(body);
    splitter.branches
}

struct Splitter<'f> {
    id: FunctionId,
    results: &'f Types,
    vars: &'f mut Vars,
    count: usize,
    branches: Vec<Function>,
}

impl Splitter<'_> {
    /// Returns the size that `expr` had.
    fn tail(&mut self, expr: &mut Expr) -> usize {
        match &mut expr.kind {
            Kind::Let(_, parts) => 1 + parts[0].size() + self.tail(&mut parts[1]),
            Kind::If(parts) => {
                let [test, then, otherwise] = &mut **parts;
                let sizes = [self.tail(then), self.tail(otherwise)];
                let whole = 1 + test.size() + sizes[0] + sizes[1];
                // Taking the smaller keeps a `case` in one piece, and so a jump.
                let (size, smaller) =
                    if sizes[0] <= sizes[1] { (sizes[0], then) } else { (sizes[1], otherwise) };
                // A self call may yet become a loop.
                if whole > LARGEST_CHOICE && size >= SMALLEST_BRANCH && !smaller.calls(self.id) {
                    self.move_out(smaller);
                }
                whole
            }
            _ => expr.size(),
        }
    }

    fn move_out(&mut self, branch: &mut Expr) {
        let number = self.count + self.branches.len() + 1;
        let name = format!("branch {number} of {}", self.id.instance.name);
        let id = Instance { name: Symbol::keyword(name), version: Version::Exec }.into();
        let params = branch.free_variables();
        let call = Expr::call(id, params.iter().map(|&param| self.vars.read(param)).collect());
        let (body, vars) = (std::mem::replace(branch, call), std::mem::take(self.vars));
        let mut lent = Function { id, params, results: self.results.clone(), body, vars };
        let mut moved = inline::compact(&lent);
        *self.vars = std::mem::take(&mut lent.vars);
        moved.params.iter().for_each(|&param| moved.vars[param].ty = Type::ANY);
        self.branches.push(moved);
    }
}
