//! Loops, and the parallel assignment that starts each pass.

use aij_core::ir::{Expr, Kind, Loop, Var};
use hashbrown::HashSet;

use super::statements::Destination;
use super::values::Want;
use super::{Block, Emitter, Typed, flow};
use crate::java::names::Identifier;
use crate::java::tree::{Expression, Statement};
use crate::shallow::program::{Role, exits};

/// A loop that is being written.
pub struct Frame {
    label: Var,
    params: Vec<Var>,
    /// Its label in Java, once a jump from an inner loop needs one.
    name: Option<Identifier>,
    /// Whether the code being written is in a `switch`, which a plain `break` would leave.
    pub is_in_switch: bool,
}

impl<'c> Emitter<'_, 'c> {
    pub(super) fn repeat(&mut self, repeat: &'c Loop, to: &Destination, out: &mut Block) {
        self.start(repeat, to, out);
        let inside = match to {
            Destination::Assign(targets, None) => {
                Destination::Assign(targets.clone(), Some(self.loops.len()))
            }
            _ => to.clone(),
        };
        let breaks = matches!(to, Destination::Assign(_, None));
        let tested = self.exit_test(repeat, breaks).and_then(|(test, stays_if, body, after)| {
            let mut test = self.test(test, stays_if, out);
            // Java has other rules of reachability for a constant test.
            (!names_in(&mut test).is_empty()).then_some((test, body, Some(after)))
        });
        let (test, body, after) = tested.unwrap_or((Expression::Boolean(true), &repeat.body, None));
        let (label, params) = (repeat.label, repeat.params.clone());
        self.loops.push(Frame { label, params, name: None, is_in_switch: false });
        let mut body = self.block(|this, block| this.statement(body, &inside, block));
        flow::drop_final_continues(&mut body);
        let statement = Statement::While(test, body);
        out.push(match self.loops.pop().and_then(|frame| frame.name) {
            Some(name) => Statement::Labeled(name, Box::new(statement)),
            None => statement,
        });
        after.into_iter().for_each(|after| self.statement(after, to, out));
    }

    /// Gives the loop's variables their first values.
    fn start(&mut self, repeat: &'c Loop, to: &Destination, out: &mut Block) {
        let locals = &self.method.locals;
        let wants = repeat.initial.iter().zip(&repeat.params);
        let wants: Vec<_> =
            wants.map(|(first, &param)| (first, Want::As(locals.rep(param)))).collect();
        let mut values = self.operands(&wants, out);
        let reads: Vec<_> = values.iter_mut().map(|value| names_in(&mut value.code)).collect();
        // A variable that nothing reads again can be the loop's own, unless a lambda captures it.
        let is_last = matches!(to, Destination::Return)
            && self.loops.is_empty()
            && !matches!(self.method.role, Role::Entry { .. });
        let mut still_read = HashSet::new();
        repeat.body.walk(&mut |expr| {
            let known = expr.as_var().and_then(|var| self.variables.get(&var));
            still_read.extend(known.map(|(name, _)| name.clone()));
        });
        for (&param, value) in repeat.params.iter().zip(values) {
            match value {
                Typed { code: Expression::Name(name), rep }
                    if is_last
                        && rep == locals.rep(param)
                        && !still_read.contains(&name)
                        && locals.vars[param].name.is_some()
                        && reads.iter().filter(|read| read.contains(&name)).count() == 1 =>
                {
                    self.variables.insert(param, (name, rep));
                }
                _ => {
                    let variable = self.name_variable(param, locals.rep(param), "hole");
                    out.push(Statement::Declare(variable, value.code));
                }
            }
        }
    }

    /// For a loop that starts by testing whether to end: the test, the outcome on which it goes
    /// on, the rest of the pass, and what follows the loop.
    fn exit_test(
        &self,
        repeat: &'c Loop,
        breaks: bool,
    ) -> Option<(&'c Expr, bool, &'c Expr, &'c Expr)> {
        let Kind::If(parts) = &repeat.body.kind else { return None };
        let [test, then, otherwise] = &**parts;
        let goes_on = |arm: &Expr| {
            arm.contains(
                &|part| matches!(part.kind, Kind::Continue(label, _) if label == repeat.label),
            )
        };
        let stays_if = goes_on(then);
        let (body, after) = if stays_if { (then, otherwise) } else { (otherwise, then) };
        // A `break` would run into the code for the other way out.
        let only_jumps =
            exits(body).iter().all(|exit| matches!(exit.kind, Kind::Continue(..) | Kind::Fail(..)));
        (self.is_expression(test) && !goes_on(after) && (only_jumps || !breaks))
            .then_some((test, stays_if, body, after))
    }

    pub(super) fn next_pass(&mut self, label: Var, next: &'c [Expr], out: &mut Block) {
        let depth = self.loops.iter().rposition(|frame| frame.label == label);
        let depth = depth.expect("a `Continue` is inside its loop");
        let targets: Vec<_> =
            self.loops[depth].params.iter().map(|param| self.variables[param].clone()).collect();
        let wants: Vec<_> =
            next.iter().zip(&targets).map(|(value, target)| (value, Want::As(target.1))).collect();
        let values = self.operands(&wants, out);
        let last_effect = next.iter().rposition(|value| self.has_effect(value));
        let mut pending = Vec::new();
        for (position, ((name, _), mut value)) in targets.into_iter().zip(values).enumerate() {
            // The assignments may be made in any order, so only one of them may have an effect.
            let is_name = matches!(value.code, Expression::Name(_));
            if Some(position) < last_effect && self.has_effect(&next[position]) && !is_name {
                value = self.temporary(&format!("{name}$next"), value, out);
            }
            if !matches!(&value.code, Expression::Name(source) if *source == name) {
                pending.push((name, names_in(&mut value.code), value));
            }
        }
        self.assign_in_parallel(pending, out);
        out.push(Statement::Continue(self.label_for(depth)));
    }

    /// Assigns each variable once no other value reads it, and breaks a cycle with a temporary.
    fn assign_in_parallel(
        &mut self,
        mut pending: Vec<(Identifier, HashSet<Identifier>, Typed)>,
        out: &mut Block,
    ) {
        while !pending.is_empty() {
            let reader = |at: usize| {
                (0..pending.len())
                    .find(|&other| other != at && pending[other].1.contains(&pending[at].0))
            };
            if let Some(free) = (0..pending.len()).find(|&at| reader(at).is_none()) {
                let (name, _, value) = pending.remove(free);
                out.push(Statement::Assign(Expression::Name(name), value.code));
                continue;
            }
            // Every variable has a reader, so following them long enough ends on a cycle.
            let on_cycle = (0..pending.len()).fold(0, |at, _| reader(at).unwrap_or(at));
            let (name, _, value) = pending.remove(on_cycle);
            let saved = self.temporary(&format!("{name}$next"), value, out);
            pending.push((name, HashSet::new(), saved));
        }
    }

    /// What a jump to the loop at this depth must name.
    pub(super) fn label_for(&mut self, depth: usize) -> Option<Identifier> {
        let is_innermost = depth + 1 == self.loops.len() && !self.loops[depth].is_in_switch;
        let name = || Identifier::fixed("loop").suffixed(depth + 1);
        (!is_innermost).then(|| self.loops[depth].name.get_or_insert_with(name).clone())
    }
}

fn names_in(code: &mut Expression) -> HashSet<Identifier> {
    let mut names = HashSet::new();
    code.walk(&mut |part| {
        if let Expression::Name(name) = part {
            names.insert(name.clone());
        }
    });
    names
}
