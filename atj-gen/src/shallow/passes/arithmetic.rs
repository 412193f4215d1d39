//! Gives nested arithmetic a copy for operands so small that no step can overflow.
//!
//! That copy works on `long`s. HotSpot seldom removes the boxes between the steps of the other.

use aij_core::Native;
use aij_core::ir::{Expr, Kind, Op, Range, Type, Var, Vars};

use super::{Bindings, all_within, is_same_place, rotate};

/// How many bits the operands may have: the first of these with which nothing overflows.
const WIDTHS: [u32; 6] = [60, 56, 48, 40, 31, 20];
/// A formula of more steps is done in parts.
const MOST_STEPS: usize = 16;

/// Runs on one body, before [`rotate`].
pub fn run(body: &mut Expr, vars: &mut Vars) {
    Pass { vars, unboxed_loops: Vec::new() }.visit(body);
}

struct Pass<'p> {
    vars: &'p mut Vars,
    /// The labels of the loops that [`rotate`] will give `long`s.
    unboxed_loops: Vec<Var>,
}

/// What is to be tested of a formula's operands.
#[derive(Clone, Copy)]
struct Guess {
    range: Range,
    /// Whether operands that are `long`s already are tested too.
    covers_words: bool,
}

impl Pass<'_> {
    fn visit(&mut self, expr: &mut Expr) {
        if let Kind::Loop(repeat) = &expr.kind
            && rotate::expected(repeat, self.vars).is_some()
        {
            self.unboxed_loops.push(repeat.label);
        }
        let Some(guess) = self.guess(expr) else {
            return expr.children_mut().for_each(|child| self.visit(child));
        };
        let mut bindings = Bindings::default();
        self.name_operands(expr, &mut bindings);
        let (mut small, mut tests) = (expr.clone(), Vec::new());
        narrow(&mut small, guess, &mut tests);
        let (ty, test) = (expr.ty, all_within(tests.into_iter().map(|test| (test, guess.range))));
        *expr = bindings.around(Expr { ty, ..Expr::branch(test, small, expr.take()) });
    }

    /// The mildest test that would spare `root` a box.
    fn guess(&self, root: &Expr) -> Option<Guess> {
        let formulas: Vec<&Expr> = match &root.kind {
            _ if is_step(root) && root.ty.is_word() => vec![root],
            _ if is_step(root) => root.children().any(is_step).then(|| vec![root])?,
            Kind::Op(op, ..) if takes_words(*op, root) => root.children().collect(),
            Kind::Continue(label, next) if self.unboxed_loops.contains(label) => {
                next.iter().collect()
            }
            _ => return None,
        };
        let formulas: Vec<_> = formulas.into_iter().filter(|formula| is_step(formula)).collect();
        let ranges = WIDTHS.map(|bits| Range::new(-1 << bits, (1 << bits) - 1));
        let guesses = ranges
            .into_iter()
            .flat_map(|range| [false, true].map(|covers_words| Guess { range, covers_words }));
        guesses.take_while(|_| !formulas.is_empty()).find(|&guess| {
            let fits = |formula: &&Expr| type_under(formula, guess, &mut { MOST_STEPS }).is_some();
            formulas.iter().all(fits)
        })
    }

    fn name_operands(&mut self, expr: &mut Expr, bindings: &mut Bindings) {
        for operand in expr.children_mut() {
            if is_step(operand) {
                self.name_operands(operand, bindings);
            } else {
                self.visit(operand);
                bindings.name(operand, self.vars);
            }
        }
    }
}

/// Whether `expr` is arithmetic that has a way on `long`s, and as it is would not take that way.
fn is_step(expr: &Expr) -> bool {
    use Native::*;
    let Some((native, [x, y])) = expr.as_native() else { return false };
    let is_arithmetic = match native {
        Add | Subtract | Multiply | Floor | Mod | Logand | Logior | Logxor => true,
        Ash => y.ty.is_within(Range::new(-63, 0)) || y.ty.is_within(Range::new(0, 63)),
        _ => false,
    };
    let has_words =
        || x.ty.is_word() && y.ty.is_word() || Op::from(native).on_words(&[x.ty, y.ty]).is_some();
    is_arithmetic && !(expr.ty.is_word() && has_words())
}

fn takes_words(op: Op, expr: &Expr) -> bool {
    use Native::*;
    match op {
        Op::Within(_) | Op::Wrapping(_) => true,
        Op::Native(Less | Equal | Evenp | Logbitp | CodeChar | Char | ArrayGet | ArraySet) => true,
        Op::Native(Logand) => expr.ty.is_word(),
        _ => false,
    }
}

/// The type of `expr` if `guess` is right, provided that a `long` holds every step.
fn type_under(expr: &Expr, guess: Guess, steps: &mut usize) -> Option<Type> {
    let ty = match expr.as_native() {
        Some((native, [x, y])) if is_step(expr) => {
            *steps = steps.checked_sub(1)?;
            let types = [type_under(x, guess, steps)?, type_under(y, guess, steps)?];
            result(native, types).meet(expr.ty)
        }
        _ => guess.of(expr),
    };
    ty.is_within(Range::SIGNED_WORD).then_some(ty).filter(|ty| !ty.is_never())
}

/// Gives the steps in `expr` their types under `guess`, and collects the operands to test.
fn narrow(expr: &mut Expr, guess: Guess, tests: &mut Vec<Expr>) {
    let is_inside = is_step(expr);
    for operand in expr.children_mut() {
        if is_step(operand) {
            narrow(operand, guess, tests);
        } else if is_inside && guess.of(operand) != operand.ty {
            if !tests.iter().any(|test| is_same_place(test, operand)) {
                tests.push(operand.clone());
            }
            operand.ty = guess.of(operand);
        }
    }
    if is_inside && let Some((native, [x, y])) = expr.as_native() {
        expr.ty = result(native, [x.ty, y.ty]).meet(expr.ty);
    }
}

fn result(native: Native, types: [Type; 2]) -> Type {
    let ty = Op::from(native).result_on(&types);
    match native {
        // It is the dividend, or between 0 and the divisor.
        Native::Mod => ty.meet(types[0].range().join(types[1].range()).join(Range::new(0, 0))),
        _ => ty,
    }
}

impl Guess {
    /// The type of an operand once it has been tested.
    fn of(self, operand: &Expr) -> Type {
        let is_tested = self.covers_words || !operand.ty.is_word();
        match is_tested && operand.as_constant().is_none() {
            true => operand.ty.meet(self.range),
            false => operand.ty,
        }
    }
}
