//! Passes over the IR that only the JVM needs. The shared ones are in `aij_core`.

pub mod arithmetic;
pub mod cases;
pub mod outline;
pub mod polls;
pub mod rotate;

use aij_core::ir::{Expr, Kind, Op, Range, Var, Vars};
use aij_core::{Native, Symbol, Value};

/// Values that have been given variables, in the order of their evaluation.
#[derive(Default)]
pub struct Bindings(Vec<(Var, Expr)>);

impl Bindings {
    /// Makes `expr` something that may be evaluated twice, or later.
    pub fn name(&mut self, expr: &mut Expr, vars: &mut Vars) {
        if expr.as_constant().is_none() && !is_place(expr) {
            let var = vars.add(None, expr.ty);
            self.0.push((var, std::mem::replace(expr, vars.read(var))));
        }
    }

    /// `body`, with these variables bound.
    pub fn around(self, body: Expr) -> Expr {
        self.0.into_iter().rfold(body, |body, (var, value)| Expr::bind([var], value, body))
    }
}

/// Whether `expr` is a variable, or a chain of `car` and `cdr` from one.
fn is_place(expr: &Expr) -> bool {
    match expr.as_native() {
        Some((Native::Car | Native::Cdr, [pair])) => is_place(pair),
        _ => expr.as_var().is_some(),
    }
}

fn is_same_place(first: &Expr, second: &Expr) -> bool {
    match (first.as_native(), second.as_native()) {
        (Some((step @ (Native::Car | Native::Cdr), [this])), Some((other, [that]))) => {
            step == other && is_same_place(this, that)
        }
        _ => first.as_var().is_some() && first.as_var() == second.as_var(),
    }
}

/// The range that each of some operands is expected in, by its position.
pub type Expected = Vec<(usize, Range)>;

/// What `test` expects of `vars`, if it is a conjunction of nothing else.
pub fn expected_by(test: &Expr, vars: &[Var]) -> Option<Expected> {
    let (mut expected, mut tests) = (Expected::new(), vec![test]);
    while let Some(test) = tests.pop() {
        match &test.kind {
            Kind::If(and) if and[2].as_constant().is_some_and(Value::is_nil) => {
                tests.extend([&and[1], &and[0]]);
            }
            Kind::Op(Op::Within(range), operands, _) => {
                let at = vars.iter().position(|&var| Some(var) == operands[0].as_var())?;
                expected.push((at, *range));
            }
            _ => return None,
        }
    }
    Some(expected)
}

/// `small` of the operands if they are as expected, with their narrower types, and else `large`.
pub fn choose_by_range(
    mut operands: Vec<Expr>,
    expected: &Expected,
    vars: &mut Vars,
    small: impl FnOnce(Vec<Expr>) -> Expr,
    large: impl FnOnce(Vec<Expr>) -> Expr,
) -> Expr {
    let open: Vec<_> =
        expected.iter().filter(|&&(at, range)| !operands[at].ty.is_within(range)).collect();
    if open.is_empty() {
        return small(operands);
    }
    let mut bindings = Bindings::default();
    operands.iter_mut().for_each(|operand| bindings.name(operand, vars));
    if open.iter().any(|&&(at, range)| operands[at].ty.meet(range).is_never()) {
        return bindings.around(large(operands));
    }
    let test = all_within(open.iter().map(|&&(at, range)| (operands[at].clone(), range)));
    let mut narrowed = operands.clone();
    open.iter().for_each(|&&(at, range)| narrowed[at].ty = narrowed[at].ty.meet(range));
    bindings.around(Expr::branch(test, small(narrowed), large(operands)))
}

/// The test of whether each expression is an integer in its range.
fn all_within(tests: impl DoubleEndedIterator<Item = (Expr, Range)>) -> Expr {
    let within = |(expr, range)| Expr::op(Op::Within(range), vec![expr], Symbol::NIL);
    let conjoin = |rest, test| Expr::branch(test, rest, Expr::constant(false));
    tests.rev().map(within).reduce(conjoin).unwrap_or_else(|| Expr::constant(true))
}
