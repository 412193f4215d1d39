//! Moves the test that a loop's variables are small from the start of each pass to the jumps there.
//!
//! Afterwards those variables only ever hold small integers, so they need no boxes.

use aij_core::ir::{Expr, Kind, Loop, Var, Vars};

use super::{Expected, choose_by_range, expected_by};
use crate::shallow::rep::Rep;

/// The way out for large integers is copied to each jump, if it has at most this size.
const LARGEST_EXIT: usize = 8;

/// Runs on one body, before its variables have representations.
pub fn run(body: &mut Expr, vars: &mut Vars) {
    body.rewrite(&mut |expr| {
        if let Kind::Loop(repeat) = &mut expr.kind
            && let Some(expected) = expected(repeat, vars)
        {
            rotate(repeat, &expected, vars);
        }
    });
}

/// What each pass of `repeat` starts by testing, if that test is to be moved.
pub(super) fn expected(repeat: &Loop, vars: &Vars) -> Option<Expected> {
    let Kind::If(parts) = &repeat.body.kind else { return None };
    let expected = expected_by(&parts[0], &repeat.params)?;
    let is_jump = |part: &Expr| matches!(part.kind, Kind::Continue(..));
    let is_worthwhile = expected.iter().all(|&(at, range)| repeat.initial[at].ty.is_within(range))
        && expected.iter().any(|&(at, _)| Rep::of(vars[repeat.params[at]].ty) == Rep::VALUE)
        && parts[2].size() <= LARGEST_EXIT
        && !parts[2].contains(&is_jump);
    is_worthwhile.then_some(expected)
}

fn rotate(repeat: &mut Loop, expected: &Expected, vars: &mut Vars) {
    let [pass, exit] = [0, 1].map(|arm| repeat.body.tails_mut()[arm].take());
    let ty = repeat.body.ty;
    repeat.body = pass;
    let (label, params) = (repeat.label, &repeat.params);
    repeat.body.rewrite(&mut |expr| {
        if let Kind::Continue(target, next) = &mut expr.kind
            && *target == label
        {
            let (next, never) = (std::mem::take(next), expr.ty);
            let go_on = |next| Expr { kind: Kind::Continue(label, next), ty: never };
            let leave = |next: Vec<Expr>| substituted(&exit, params, &next);
            *expr = choose_by_range(next, expected, vars, go_on, leave);
        } else if !expr.tails().is_empty() {
            // What only jumped may now have a value.
            expr.ty = expr.tails().iter().fold(expr.ty, |ty, tail| ty.join(tail.ty));
        }
    });
    repeat.body.ty = ty;
    for &(at, range) in expected {
        vars[params[at]].ty = vars[params[at]].ty.meet(range);
    }
}

fn substituted(expr: &Expr, vars: &[Var], values: &[Expr]) -> Expr {
    let mut copy = expr.clone();
    copy.rewrite(&mut |part| {
        if let Some(at) = vars.iter().position(|&var| Some(var) == part.as_var()) {
            // Its user may rely on the old type, which is true of the new value.
            let ty = part.ty.meet(values[at].ty);
            let ty = if ty.is_never() { part.ty } else { ty };
            *part = Expr { kind: values[at].kind.clone(), ty };
        }
    });
    copy
}
