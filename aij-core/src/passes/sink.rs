//! Moves a value to the one use of its variable.

use crate::ir::{Expr, Kind, Var};

/// How many parts are looked at, which keeps long chains of bindings linear.
const REACH: usize = 80;

/// Puts `value` in place of `var` in `body`, or gives it back.
///
/// Nothing moves into a loop or past a call: that could repeat work, or keep large operands alive
/// through deep recursion. A value that is not pure also stays out of branches.
pub(super) fn sink(var: Var, value: Expr, body: &mut Expr) -> Option<Expr> {
    let mut search = Search { var, is_pure: value.is_small_and_pure(), fuel: REACH };
    match search.find(body) {
        Found::Here(place) => {
            *place = Expr { ty: value.ty.meet(place.ty), kind: value.kind };
            None
        }
        Found::NotYet | Found::Blocked => Some(value),
    }
}

enum Found<'e> {
    Here(&'e mut Expr),
    /// The value may move past this expression.
    NotYet,
    Blocked,
}

struct Search {
    var: Var,
    is_pure: bool,
    fuel: usize,
}

impl Search {
    fn find<'e>(&mut self, expr: &'e mut Expr) -> Found<'e> {
        if expr.as_var() == Some(self.var) {
            return Found::Here(expr);
        } else if self.fuel == 0 {
            return Found::Blocked;
        }
        self.fuel -= 1;
        let is_pure_node = expr.is_pure_node();
        let (straight, is_branch) = match &expr.kind {
            Kind::If(_) => (1, true),
            Kind::Loop(repeat) => (repeat.initial.len(), false),
            _ => (usize::MAX, false),
        };
        let mut children = expr.children_mut();
        for child in children.by_ref().take(straight) {
            match self.find(child) {
                Found::NotYet => {}
                found => return found,
            }
        }
        let mut result = if is_pure_node { Found::NotYet } else { Found::Blocked };
        if is_branch {
            for arm in children {
                match self.find(arm) {
                    Found::NotYet => {}
                    found @ Found::Here(_) if self.is_pure => return found,
                    Found::Here(_) | Found::Blocked => result = Found::Blocked,
                }
            }
        }
        result
    }
}
