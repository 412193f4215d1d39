//! Bindings that are collected before their body is known.

use smallvec::SmallVec;

use super::{Expr, Var};

/// Variables with their values, outermost first.
#[derive(Default)]
pub(crate) struct Bindings(Vec<(SmallVec<Var, 2>, Expr)>);

impl Bindings {
    pub(crate) fn push(&mut self, vars: &[Var], value: Expr) {
        self.0.push((vars.into(), value));
    }

    /// `body`, inside them all.
    pub(crate) fn around(self, body: Expr) -> Expr {
        self.close(body, |vars, value, body| Expr::bind(vars.iter().copied(), value, body))
    }

    /// As [`around`](Self::around), with `bind` to make each binding, innermost first.
    pub(crate) fn close(
        self,
        body: Expr,
        mut bind: impl FnMut(&[Var], Expr, Expr) -> Expr,
    ) -> Expr {
        self.0.into_iter().rfold(body, |body, (vars, value)| bind(&vars, value, body))
    }
}

impl FromIterator<(Var, Expr)> for Bindings {
    fn from_iter<I: IntoIterator<Item = (Var, Expr)>>(pairs: I) -> Self {
        Self(pairs.into_iter().map(|(var, value)| ([var][..].into(), value)).collect())
    }
}
