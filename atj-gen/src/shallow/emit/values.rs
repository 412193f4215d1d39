//! Expressions of the IR as expressions of Java. Statements that they need go in front.

use aij_core::ir::{Expr, Kind, Op, Type};
use aij_core::{Kinds, Native, Value};

use super::convert::new_box;
use super::statements::Destination;
use super::uses::Use;
use super::{Block, Emitter, Typed};
use crate::java::class::SYMBOL;
use crate::java::tree::{Expression, Operator, Prefix, Statement, Variable};
use crate::shallow::models::Model;
use crate::shallow::rep::Rep;

/// Deeper expressions are split, for readers and for javac's stack.
const DEEPEST: usize = 20;

/// What an operation needs of an operand.
#[derive(Clone, Copy)]
pub enum Want {
    Any,
    /// This representation, or one that Java widens to it.
    As(Rep),
}

impl Want {
    /// An `Acl2Value`.
    pub const VALUE: Self = Self::As(Rep::VALUE);
    /// The low 64 bits of its `ifix`.
    pub const WORD: Self = Self::As(Rep::Long);
}

impl<'c> Emitter<'_, 'c> {
    pub(super) fn natural(&self, expr: &Expr) -> Rep {
        self.program.natural(expr, 0, &self.method.locals.reps)
    }

    /// The type of `expr`, with what a declaration says of it.
    pub(super) fn type_of(&self, expr: &Expr) -> Type {
        expr.ty.meet(self.natural(expr).known())
    }

    /// Whether `expr` needs no statement.
    pub(super) fn is_expression(&self, expr: &Expr) -> bool {
        self.fits(expr, DEEPEST)
    }

    fn fits(&self, expr: &Expr, depth: usize) -> bool {
        let is_statement = match &expr.kind {
            Kind::Const(_) | Kind::Var(_) => false,
            Kind::If(_) => self.is_switch(expr),
            Kind::Op(op, ..) => matches!(op, Op::Fill | Op::Native(Native::HardError)),
            Kind::Call(id, _) => matches!(self.program.model(*id), Some(Model::Write(_))),
            Kind::Let(..)
            | Kind::Values(_)
            | Kind::Loop(_)
            | Kind::Continue(..)
            | Kind::Fail(..) => true,
        };
        !is_statement && depth > 0 && expr.children().all(|child| self.fits(child, depth - 1))
    }

    /// Whether the time at which `expr` is evaluated can matter.
    pub(super) fn has_effect(&self, expr: &Expr) -> bool {
        expr.contains(&|part| match part.kind {
            Kind::Call(id, _) if let Some(model) = self.program.model(id) => {
                matches!(model, Model::Read(_) | Model::Write(_) | Model::ToList(_))
            }
            // An array that becomes an ACL2 value is read.
            Kind::Op(..)
                if part.children().any(|child| matches!(self.natural(child), Rep::Array(_))) =>
            {
                true
            }
            _ => !part.is_pure_node(),
        })
    }

    /// Operands, which Java will then evaluate in the order that ACL2 does.
    pub(super) fn operands(&mut self, wants: &[(&'c Expr, Want)], out: &mut Block) -> Vec<Typed> {
        let last_statement = wants.iter().rposition(|(operand, _)| !self.is_expression(operand));
        let operand = |(position, &(operand, want)): (usize, &(&'c Expr, Want))| {
            let mut value = match want {
                Want::Any => self.value(operand, out),
                Want::As(rep) => self.get(operand, rep, out),
            };
            let is_snapshot = || matches!(self.natural(operand), Rep::Array(_));
            let is_overtaken =
                Some(position) < last_statement && (self.has_effect(operand) || is_snapshot());
            let is_long = Some(position) <= last_statement
                && !self.is_expression(operand)
                && is_long(&mut value.code);
            match value.code {
                Expression::Name(_) => value,
                _ if is_overtaken || is_long => self.temporary("value", value, out),
                _ => value,
            }
        };
        wants.iter().enumerate().map(operand).collect()
    }

    pub(super) fn all(&mut self, operands: &'c [Expr], want: Want, out: &mut Block) -> Vec<Typed> {
        self.operands(&operands.iter().map(|operand| (operand, want)).collect::<Vec<_>>(), out)
    }

    pub(super) fn boxed(&mut self, operands: &'c [Expr], out: &mut Block) -> Vec<Expression> {
        self.all(operands, Want::VALUE, out).into_iter().map(|operand| operand.code).collect()
    }

    /// The value of `expr`, held as `rep` or as something that Java widens to it.
    pub(super) fn get(&mut self, expr: &'c Expr, rep: Rep, out: &mut Block) -> Typed {
        match &expr.kind {
            Kind::Const(value) => self.constant(value, rep),
            Kind::Let(vars, parts) => {
                self.bind(vars, &parts[0], out);
                self.get(&parts[1], rep, out)
            }
            _ if rep == Rep::Boolean => Typed::new(self.test(expr, true, out), rep),
            Kind::If(parts) if self.has_simple_arms(expr) && self.natural(expr) != Rep::Boolean => {
                let test = self.test(&parts[0], true, out);
                let [then, otherwise] = [1, 2].map(|arm| self.get(&parts[arm], rep, out));
                let rep = match (then.rep, otherwise.rep) {
                    (Rep::Object(these), Rep::Object(those)) => Rep::object(these | those),
                    (Rep::Int, Rep::Int) => Rep::Int,
                    _ => rep,
                };
                Typed::new(test.choose(then.code, otherwise.code), rep)
            }
            _ => {
                let value = self.value(expr, out);
                let is_passing = rep == Rep::VALUE && self.uses.of(expr) == Use::Number;
                match value.rep {
                    Rep::Long if is_passing => new_box(value.code),
                    _ => self.convert(value, rep),
                }
            }
        }
    }

    /// The value of `expr`, held in whatever way it comes.
    pub(super) fn value(&mut self, expr: &'c Expr, out: &mut Block) -> Typed {
        match &expr.kind {
            Kind::Var(var) => self.variable(*var),
            Kind::Const(_) | Kind::Let(..) => self.get(expr, self.natural(expr), out),
            Kind::If(_) if self.has_simple_arms(expr) => self.get(expr, self.natural(expr), out),
            Kind::Op(Op::Native(native @ (Native::ArrayGet | Native::ArraySet)), operands, _) => {
                self.element(*native, operands, self.uses.of(expr), out)
            }
            Kind::Op(op, operands, _)
                if !matches!(op, Op::Fill | Op::Native(Native::HardError)) =>
            {
                self.operation(*op, operands, expr.ty, out)
            }
            Kind::Call(id, arguments) => match self.program.model(*id) {
                Some(model) => self.model(model, arguments, out),
                None => {
                    Typed::new(self.call(*id, arguments, out), self.program.worker(*id).results[0])
                }
            },
            _ => {
                let (name, rep) = (self.fresh("value"), self.natural(expr));
                out.push(Statement::DeclareUnset(Variable(rep.java(), name.clone())));
                self.statement(
                    expr,
                    &Destination::Assign(vec![Some((name.clone(), rep))], None),
                    out,
                );
                Typed::new(Expression::Name(name), rep)
            }
        }
    }

    fn has_simple_arms(&self, choice: &Expr) -> bool {
        !self.is_switch(choice) && choice.tails().iter().all(|arm| self.is_expression(arm))
    }

    /// A `boolean` that is `outcome` when `expr` is not `NIL`.
    pub(super) fn test(&mut self, expr: &'c Expr, outcome: bool, out: &mut Block) -> Expression {
        match &expr.kind {
            Kind::Const(value) => Expression::Boolean(value.is_nil() != outcome),
            Kind::Let(vars, parts) => {
                self.bind(vars, &parts[0], out);
                self.test(&parts[1], outcome, out)
            }
            Kind::If(parts) if self.has_simple_arms(expr) => self.logic(parts, outcome, out),
            Kind::Op(Op::Native(Native::Less), operands, _) => self.less(operands, outcome, out),
            _ => {
                let value = self.value(expr, out);
                let truth = self.convert(value, Rep::Boolean).code;
                if outcome { truth } else { negate(truth) }
            }
        }
    }

    fn logic(
        &mut self,
        [test, then, otherwise]: &'c [Expr; 3],
        outcome: bool,
        out: &mut Block,
    ) -> Expression {
        let known = |arm: &Expr| arm.as_constant().map(|value| Value::is_nil(value) != outcome);
        let (if_test, operator, rest) = match (known(then), known(otherwise)) {
            (Some(first), Some(second)) if first != second => return self.test(test, first, out),
            (_, Some(false)) => (true, Operator::And, then),
            (Some(true), _) => (true, Operator::Or, otherwise),
            (Some(false), _) => (false, Operator::And, otherwise),
            (_, Some(true)) => (false, Operator::Or, then),
            (None, None) => {
                let test = self.test(test, true, out);
                return test
                    .choose(self.test(then, outcome, out), self.test(otherwise, outcome, out));
            }
        };
        let first = self.test(test, if_test, out);
        chain(first, operator, self.test(rest, outcome, out))
    }
}

/// `&&` or `||`, grouped to the left so that it needs no parentheses.
fn chain(left: Expression, operator: Operator, right: Expression) -> Expression {
    match right {
        Expression::Binary(middle, inner, last) if inner == operator => {
            chain(left, operator, *middle).binary(operator, *last)
        }
        _ => left.binary(operator, right),
    }
}

/// The opposite of `test`. An order is not turned round, since its operands may be NaN.
pub fn negate(test: Expression) -> Expression {
    match test {
        Expression::Boolean(truth) => Expression::Boolean(!truth),
        Expression::Unary(Prefix::Not, negated) => *negated,
        Expression::Binary(left, Operator::Equal, right) => left.binary(Operator::NotEqual, *right),
        Expression::Binary(left, Operator::NotEqual, right) => left.binary(Operator::Equal, *right),
        _ => test.unary(Prefix::Not),
    }
}

/// `Acl2Symbol.T` or `Acl2Symbol.NIL`.
pub fn symbol_constant(truth: bool) -> Typed {
    Typed::new(SYMBOL.field(if truth { "T" } else { "NIL" }), Rep::Object(Kinds::SYMBOL))
}

fn is_long(code: &mut Expression) -> bool {
    let mut operations = 0;
    code.walk(&mut |part| {
        operations += usize::from(matches!(part, Expression::Call(..) | Expression::Binary(..)));
    });
    operations >= DEEPEST / 2
}
