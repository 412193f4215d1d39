//! The `switch` of a large `case`.

use aij_core::Value;
use aij_core::ir::{Expr, Kind, Var};

use super::statements::Destination;
use super::{Block, Emitter, flow};
use crate::java::tree::{Case, Statement};
use crate::shallow::passes::cases::as_arm_test;
use crate::shallow::rep::Rep;

impl<'c> Emitter<'_, 'c> {
    /// Gives `number` the number of the arm for `key`.
    pub(super) fn find_arm(&mut self, number: Var, keys: &[Value], key: &'c Expr, out: &mut Block) {
        let rep = match self.natural(key) {
            rep @ (Rep::Char | Rep::Long) => rep,
            _ => Rep::VALUE,
        };
        let key = self.get(key, rep, out).code;
        let look_up = self.context.constants.case(keys).call("armOf", [key]);
        self.declare(number, Rep::Int, Some(look_up), out);
    }

    pub(super) fn is_switch(&self, expr: &Expr) -> bool {
        self.first_arm(expr).is_some()
    }

    pub(super) fn switch(&mut self, mut rest: &'c Expr, to: &Destination, out: &mut Block) {
        let (var, _) = self.first_arm(rest).expect("the caller has a switch");
        let was_inside = self.loops.last().is_some_and(|frame| frame.is_in_switch);
        self.set_in_switch(true);
        let mut cases = Vec::new();
        while let Some((_, number)) = self.first_arm(rest).filter(|arm| arm.0 == var) {
            let comment = self.method.locals.cases[&var][number].abbreviated().to_string();
            let body = self.case_body(&rest.tails()[0], to);
            cases.push(Case { number: Some(number), comment, body });
            rest = &rest.tails()[1];
        }
        cases.push(Case { number: None, comment: String::new(), body: self.case_body(rest, to) });
        self.set_in_switch(was_inside);
        out.push(Statement::Switch(self.variable(var).code, cases));
    }

    fn first_arm(&self, expr: &Expr) -> Option<(Var, usize)> {
        let Kind::If(parts) = &expr.kind else { return None };
        as_arm_test(&parts[0]).filter(|(var, _)| self.method.locals.cases.contains_key(var))
    }

    fn case_body(&mut self, arm: &'c Expr, to: &Destination) -> Block {
        let mut body = self.block(|this, block| this.statement(arm, to, block));
        flow::drop_unreachable(&mut body);
        body.extend(flow::completes(&body).then_some(Statement::Break(None)));
        body
    }

    fn set_in_switch(&mut self, is_inside: bool) {
        if let Some(frame) = self.loops.last_mut() {
            frame.is_in_switch = is_inside;
        }
    }
}
