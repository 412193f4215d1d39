//! Finds what becomes of each value in a method, which decides how it is best boxed.
//!
//! HotSpot removes a box that nothing keeps, unless it may have come from a cache or from another
//! branch that is ever taken. So such a value gets a new box, and any other may get a shared one.

use aij_core::ir::{Expr, Kind, Op, Var};
use aij_core::{Kinds, Native};
use hashbrown::HashMap;

use crate::shallow::program::{Integers, Method, Program, Role};

/// What is done with a value. Of a variable's several uses, the greatest counts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    /// Nothing that matters: it is only tested for `NIL`, or used on a rare path.
    Slight,
    /// It is treated alike whichever integer it may be.
    NotNumber,
    /// It is computed with, and then dropped.
    Number,
    /// The same, after a choice between it and another.
    Chosen,
    Kept,
}

/// The use of each operation's value, by the operation's address.
pub struct Uses(HashMap<*const Expr, Use>);

impl Uses {
    /// Analyses `method`, whose body must then stay where it is.
    pub fn new(method: &Method, program: &Program) -> Self {
        let (vars, operations) = Default::default();
        let mut finder = Finder { method, program, vars, operations };
        finder.visit(&method.body, Use::Kept);
        Self(finder.operations)
    }

    /// What becomes of the value of `expr`.
    pub fn of(&self, expr: &Expr) -> Use {
        self.0.get(&std::ptr::from_ref(expr)).copied().unwrap_or(Use::Kept)
    }
}

struct Finder<'f> {
    method: &'f Method,
    program: &'f Program<'f>,
    vars: HashMap<Var, Use>,
    operations: HashMap<*const Expr, Use>,
}

impl Finder<'_> {
    fn visit(&mut self, expr: &Expr, usage: Use) {
        match &expr.kind {
            Kind::Const(_) => {}
            Kind::Var(var) => {
                // What only some uses disregard, the others may need.
                let usage = match usage {
                    Use::NotNumber => Use::Slight,
                    Use::Chosen => Use::Number,
                    _ => usage,
                };
                let known = self.vars.entry(*var).or_insert(usage);
                *known = usage.max(*known);
            }
            Kind::Let(vars, parts) => {
                self.visit(&parts[1], usage);
                let usage = match vars[..] {
                    [var] if self.method.locals.rep(var).is_word() => Use::Number,
                    [var] => self.vars.get(&var).copied().unwrap_or(Use::Slight),
                    _ => Use::Kept,
                };
                self.visit(&parts[0], usage);
            }
            Kind::If(parts) => {
                // Arithmetic on `long`s, beside the general kind that is seldom reached.
                let is_guess = parts[1].ty.is_word()
                    && !parts[2].ty.is_word()
                    && parts[2].as_native().is_some();
                let usage = if usage == Use::Number && !is_guess { Use::Chosen } else { usage };
                self.visit(&parts[0], Use::Slight);
                parts[1..].iter().for_each(|arm| self.visit(arm, usage));
            }
            Kind::Op(op, operands, _) => {
                self.operations.insert(expr, usage);
                for (position, operand) in operands.iter().enumerate() {
                    self.visit(operand, of_operand(*op, operands, position));
                }
            }
            Kind::Call(id, arguments) if let Some(&callee) = self.program.workers.get(id) => {
                let callee = &self.program.methods[callee];
                let is_rare = matches!(callee.role, Role::Worker { integers: Integers::Large, .. });
                for (argument, &param) in arguments.iter().zip(&callee.params) {
                    let usage = match callee.locals.rep(param).is_word() {
                        true => Use::Number,
                        false if is_rare => Use::Slight,
                        false => Use::Kept,
                    };
                    self.visit(argument, usage);
                }
            }
            Kind::Continue(_, next) => {
                let usage = |value: &Expr| if value.ty.is_word() { Use::Chosen } else { Use::Kept };
                next.iter().for_each(|value| self.visit(value, usage(value)));
            }
            Kind::Fail(_, operands) => operands.iter().for_each(|it| self.visit(it, Use::Slight)),
            Kind::Call(..) | Kind::Values(_) | Kind::Loop(_) => {
                expr.children().for_each(|child| self.visit(child, Use::Kept));
            }
        }
    }
}

fn of_operand(op: Op, operands: &[Expr], position: usize) -> Use {
    use Native::*;
    let Op::Native(native) = op else {
        return if matches!(op, Op::Within(_) | Op::Wrapping(_)) { Use::Number } else { Use::Kept };
    };
    match (native, position) {
        (Equal, _) if operands[1 - position].ty.is(Kinds::INTEGER) => Use::Number,
        (Equal, _) if !operands[1 - position].ty.may_be(Kinds::INTEGER) => Use::NotNumber,
        (Car | Cdr | Consp, _) | (ArrayGet | ArraySet | ArrayLength, 1) => Use::NotNumber,
        (Add | Subtract | Multiply | Floor | Mod | Less | Integerp | Evenp | CodeChar, _)
        | (Ash | Logand | Logior | Logxor | Logbitp, _)
        | (ArrayGet | ArraySet, 2)
        | (Char, 1) => Use::Number,
        (ArraySet, 3) if operands[3].ty.is_word() => Use::Chosen,
        _ => Use::Kept,
    }
}
