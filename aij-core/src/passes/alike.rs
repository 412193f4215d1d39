//! Finds that two expressions do the same, as both versions of a function often do once they are
//! inlined. The test that chose between them is then not needed.

use smallvec::SmallVec;

use crate::ir::{Expr, Kind, Var, Vars};

/// How many parts are compared, which keeps nested choices linear.
const REACH: usize = 80;

/// Whether `x` can stand for `y`: they differ at most in the variables that they bind.
///
/// Types count too, since those of `x` may have been learnt from the test.
pub(super) fn are_alike(x: &Expr, y: &Expr, vars: &Vars) -> bool {
    Comparison { vars, renamed: SmallVec::new(), fuel: REACH }.of(x, y)
}

struct Comparison<'v> {
    vars: &'v Vars,
    renamed: SmallVec<(Var, Var), 8>,
    fuel: usize,
}

impl Comparison<'_> {
    fn of(&mut self, x: &Expr, y: &Expr) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        let same_step = match (&x.kind, &y.kind) {
            (Kind::Const(x), Kind::Const(y)) => x.identity() == y.identity(),
            (&Kind::Var(x), &Kind::Var(y)) => x == y || self.renamed.contains(&(x, y)),
            (Kind::Op(x, ..), Kind::Op(y, ..)) => x == y,
            (Kind::Call(x, _), Kind::Call(y, _)) => x == y,
            (Kind::Let(x, _), Kind::Let(y, _)) => {
                self.renamed.extend(x.iter().copied().zip(y.iter().copied()));
                let ty = |&var: &Var| self.vars[var].ty;
                x.iter().map(ty).eq(y.iter().map(ty))
            }
            (Kind::If(_), Kind::If(_)) | (Kind::Values(_), Kind::Values(_)) => true,
            _ => false,
        };
        same_step
            && self.fuel > 0
            && x.ty == y.ty
            && x.children().count() == y.children().count()
            && x.children().zip(y.children()).all(|(x, y)| self.of(x, y))
    }
}
