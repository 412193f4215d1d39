//! Expressions of the IR as statements, which return, assign or drop their values.

use aij_core::ir::{Expr, Kind, Op, Var};
use aij_core::{Failure, Native, Value};

use super::values::{Want, negate};
use super::{Block, Emitter, Typed, flow};
use crate::java::names::Identifier;
use crate::java::tree::{Expression, Statement, Type};
use crate::shallow::program::{Helper, continues_outside};
use crate::shallow::rep::Rep;
use crate::shallow::runtime::{CALL, LISP};

/// A choice of up to this [size](Expr::size) reads well with `?` and `:`.
const SMALL_CHOICE: usize = 5;

/// Where values go.
#[derive(Clone)]
pub enum Destination {
    Return,
    /// Each to its variable, if it has one. Then control leaves the loop at this depth, if any.
    Assign(Vec<Option<(Identifier, Rep)>>, Option<usize>),
}

impl<'c> Emitter<'_, 'c> {
    pub(super) fn statement(&mut self, mut expr: &'c Expr, to: &Destination, out: &mut Block) {
        while let Kind::Let(vars, parts) = &expr.kind {
            self.bind(vars, &parts[0], out);
            expr = &parts[1];
        }
        let targets = self.targets(to);
        match &expr.kind {
            Kind::If(_) if self.is_switch(expr) => self.switch(expr, to, out),
            Kind::If(parts) if !self.reads_as_value(expr, to, &targets) => {
                self.branch(parts, to, out)
            }
            Kind::Loop(repeat) => self.repeat(repeat, to, out),
            Kind::Continue(label, next) => self.next_pass(*label, next, out),
            Kind::Fail(failure, operands) => self.fail(failure, operands, out),
            Kind::Op(Op::Native(Native::HardError), operands, _) => {
                let operands = self.boxed(operands, out);
                out.push(Statement::Throw(CALL.call("hardError", operands)));
            }
            Kind::Op(Op::Fill, operands, _) => {
                let fill = LISP.call("fill", self.boxed(operands, out));
                out.push(Statement::Evaluate(fill));
                let nil = targets[0].map(|rep| self.constant(&Value::NIL, rep));
                self.deliver(vec![nil], to, out);
            }
            Kind::Call(id, arguments) if self.is_bounce(*id, to) => {
                self.bounce(*id, arguments, out)
            }
            Kind::Call(id, arguments) if targets.len() > 1 => {
                self.call_for_values(*id, arguments, to, out)
            }
            _ => {
                let values = match &expr.kind {
                    Kind::Values(values) => values,
                    _ => std::slice::from_ref(expr),
                };
                let is_needed =
                    |(value, rep): &(&Expr, Option<Rep>)| rep.is_some() || !value.is_pure();
                let all = || values.iter().zip(targets.iter().copied());
                let wants: Vec<_> = (all().filter(is_needed))
                    .map(|(value, rep)| (value, rep.map_or(Want::Any, Want::As)))
                    .collect();
                let mut found = self.operands(&wants, out).into_iter();
                let found = all().map(|each| is_needed(&each).then(|| found.next()).flatten());
                self.deliver(found.collect(), to, out);
            }
        }
    }

    /// How each value must be held, unless it is dropped.
    pub(super) fn targets(&self, to: &Destination) -> Vec<Option<Rep>> {
        match to {
            Destination::Return => self.method.results.iter().copied().map(Some).collect(),
            Destination::Assign(targets, _) => {
                targets.iter().map(|target| target.as_ref().map(|target| target.1)).collect()
            }
        }
    }

    /// Sends values, which are held as [`targets`](Self::targets) says, to their destination.
    pub(super) fn deliver(
        &mut self,
        values: Vec<Option<Typed>>,
        to: &Destination,
        out: &mut Block,
    ) {
        let Destination::Assign(targets, leaves) = to else {
            let mut values: Vec<_> = values.into_iter().flatten().collect();
            let result = if values.len() > 1 {
                let class = self.context.result_type(&self.method.results, false);
                Expression::New(class, values.into_iter().map(|value| value.code).collect())
            } else if self.context.stack.bounces(self.index) {
                values.remove(0).widened()
            } else {
                values.remove(0).code
            };
            return out.push(Statement::Return(result));
        };
        for (target, value) in targets.iter().zip(values) {
            match (target, value) {
                (Some((name, _)), Some(value)) => {
                    out.push(Statement::Assign(Expression::Name(name.clone()), value.code));
                }
                (None, Some(value)) => self.discard(value, out),
                (_, None) => {}
            }
        }
        if let Some(depth) = *leaves {
            out.push(Statement::Break(self.label_for(depth)));
        }
    }

    fn discard(&mut self, value: Typed, out: &mut Block) {
        match value.code {
            Expression::Name(_) => {}
            call @ Expression::Call(..) => out.push(Statement::Evaluate(call)),
            _ => _ = self.temporary("unused", value, out),
        }
    }

    pub(super) fn bind(&mut self, vars: &[Var], value: &'c Expr, out: &mut Block) {
        let rep = |var: Var| self.method.locals.rep(var);
        let is_statement = match &value.kind {
            Kind::If(_) => !self.is_expression(value) || !self.is_small_choice(value),
            Kind::Let(..) | Kind::Loop(_) => true,
            _ => false,
        };
        match (vars, &value.kind) {
            (_, Kind::Call(id, operands)) if let Some(helper) = self.program.helpers.get(id) => {
                match helper {
                    Helper::Poll => out.push(Statement::Evaluate(CALL.call("poll", []))),
                    Helper::ArmOf(keys) => self.find_arm(vars[0], keys, &operands[0], out),
                }
            }
            (&[var], _) if self.used.contains(&var) && !is_statement => {
                match self.get(value, rep(var), out) {
                    Typed { code: Expression::Name(name), rep: found } if found == rep(var) => {
                        self.variables.insert(var, (name, found));
                    }
                    found => self.declare(var, rep(var), Some(found.code), out),
                }
            }
            ([_, _, ..], Kind::Call(id, arguments)) => {
                let call = self.call(*id, arguments, out);
                for (&var, value) in vars.iter().zip(self.unpack(*id, call, out)) {
                    if self.used.contains(&var) {
                        let value = self.convert(value, rep(var));
                        self.declare(var, rep(var), Some(value.code), out);
                    }
                }
            }
            _ => {
                let mut target = |&var: &Var| {
                    self.used.contains(&var).then(|| {
                        self.declare(var, rep(var), None, out);
                        self.variables[&var].clone()
                    })
                };
                let to = Destination::Assign(vars.iter().map(&mut target).collect(), None);
                self.statement(value, &to, out);
            }
        }
    }

    fn reads_as_value(&self, choice: &Expr, to: &Destination, targets: &[Option<Rep>]) -> bool {
        let keeps_tail_calls =
            matches!(to, Destination::Return) && self.context.stack.bounces(self.index);
        matches!(targets, [Some(_)])
            && self.is_expression(choice)
            && self.is_small_choice(choice)
            && (!keeps_tail_calls || choice.is_pure())
    }

    fn is_small_choice(&self, choice: &Expr) -> bool {
        let is_logical = self.natural(choice) == Rep::Boolean
            && choice.tails().iter().any(|arm| arm.as_constant().is_some());
        let is_chain = choice.tails().iter().any(|arm| matches!(arm.kind, Kind::If(_)));
        is_logical
            || !is_chain && choice.tails().iter().map(Expr::size).sum::<usize>() < SMALL_CHOICE
    }

    fn branch(
        &mut self,
        [test, then, otherwise]: &'c [Expr; 3],
        to: &Destination,
        out: &mut Block,
    ) {
        // The short way out comes first, so that the rest need not be nested.
        let length = |arm: &Expr| match arm.kind {
            Kind::Fail(..) => 0,
            _ if continues_outside(arm) => 3,
            _ if arm.tails().is_empty() => 1,
            _ => 2,
        };
        let is_flipped = length(otherwise) < length(then);
        let (then, otherwise) = if is_flipped { (otherwise, then) } else { (then, otherwise) };
        let test = self.test(test, !is_flipped, out);
        let first = self.block(|this, block| this.statement(then, to, block));
        let is_exit = !flow::completes(&first) && !continues_outside(then);
        let mut rest = Block::new();
        if is_exit {
            self.statement(otherwise, to, &mut rest);
        } else {
            rest = self.block(|this, block| this.statement(otherwise, to, block));
        }
        if first.is_empty() && !rest.is_empty() {
            return out.push(Statement::If(vec![(negate(test), rest)], Block::new()));
        }
        let is_alone = rest.len() == 1;
        match rest.first_mut() {
            Some(Statement::If(arms, _)) if is_exit || is_alone => arms.insert(0, (test, first)),
            _ if is_exit => out.push(Statement::If(vec![(test, first)], Block::new())),
            _ => rest = vec![Statement::If(vec![(test, first)], rest)],
        }
        out.append(&mut rest);
    }

    fn fail(&mut self, failure: &Failure, operands: &'c [Expr], out: &mut Block) {
        let message = |text: String| {
            [Expression::string(text.chars().map(|c| c as u8).take(1000).collect::<Vec<_>>())]
        };
        let exception = match failure {
            Failure::GuardViolation { function, .. } if self.program.declarations.no_aij_types => {
                let text = format!("the arguments of {function} violate its guard");
                Expression::New(Type::BuiltIn("IllegalArgumentException"), message(text).into())
            }
            Failure::GuardViolation { function, guard, .. } => {
                let constants = &mut self.context.constants;
                let about = [
                    constants.value(&(*function).into(), None),
                    constants.value(guard, Some("GUARD")),
                ];
                // No ACL2 value stands for a floating-point number.
                let shown = operands.iter().map(|operand| match self.natural(operand) {
                    Rep::Primitive(of) | Rep::Array(of) if of.is_floating() => {
                        self.constant(&aij_core::Symbol::keyword(of.name()).into(), Rep::VALUE).code
                    }
                    _ => self.get(operand, Rep::VALUE, out).code,
                });
                CALL.call("guardViolation", about.into_iter().chain(shown))
            }
            other => CALL.call("failure", message(other.to_string())),
        };
        out.push(Statement::Throw(exception));
    }
}
