//! Moves code out of large methods: HotSpot compiles none of more than 8,000 bytes.
//!
//! A part becomes a method of its free variables. A loop that is too large even so becomes a method
//! that calls itself in tail position.

use std::rc::Rc;

use aij_core::Symbol;
use aij_core::ir::{Expr, FunctionId, Kind, Var};
use hashbrown::HashMap;

use crate::shallow::program::{Locals, Method, Program, Role, continues_outside, invented_id};
use crate::shallow::rep::Rep;

/// The most parts of the IR in one method. A part takes about 4 bytes, and seldom more than 10.
pub(super) const HEAVIEST: usize = 700;
/// A part that is lighter than this is not worth a call.
const LIGHTEST: usize = 12;

/// Adds the pieces to `program`. They share the variables of their methods, which are then fixed.
pub fn run(program: &mut Program) {
    let mut pieces = HashMap::new();
    let mut index = 0;
    while let Some(method) = program.methods.get_mut(index) {
        let (mut body, results) = (method.body.take(), method.results.clone());
        let (function, locals) = (method.function, Rc::clone(&method.locals));
        if !matches!(method.role, Role::Piece(_)) {
            let pieces = pieces.entry(function).or_default();
            Outliner { program, function, locals, pieces }.lighten(&mut body, &results);
        }
        program.methods[index].body = body;
        index += 1;
    }
}

struct Outliner<'o, 'd> {
    program: &'o mut Program<'d>,
    function: Symbol,
    locals: Rc<Locals>,
    /// How many pieces the function has.
    pieces: &'o mut usize,
}

impl Outliner<'_, '_> {
    /// Returns what `expr` then weighs. `wanted` is how its values are held, if that is settled.
    fn lighten(&mut self, expr: &mut Expr, wanted: &[Rep]) -> usize {
        let first_tail = expr.children().count() - expr.tails().len();
        let bound: Vec<Rep> = match &expr.kind {
            Kind::Let(vars, _) => vars.iter().map(|&var| self.locals.rep(var)).collect(),
            _ => Vec::new(),
        };
        let wanted_of = |position| if position < first_tail { &bound[..] } else { wanted };
        let children = expr.children_mut().enumerate();
        let mut parts: Vec<_> =
            children.map(|(at, child)| (self.lighten(child, wanted_of(at)), at, child)).collect();
        let mut weight = 1 + bound.len() + parts.iter().map(|part| part.0).sum::<usize>();
        parts.sort_by_key(|&(weight, at, _)| (std::cmp::Reverse(weight), at));
        for (own, at, child) in parts {
            if weight > HEAVIEST && own >= LIGHTEST && !continues_outside(child) {
                weight = weight - own + self.move_out(child, wanted_of(at));
            }
        }
        if weight > HEAVIEST && matches!(expr.kind, Kind::Loop(_)) && !continues_outside(expr) {
            return self.lift_loop(expr, wanted);
        }
        weight
    }

    fn move_out(&mut self, expr: &mut Expr, wanted: &[Rep]) -> usize {
        let params = expr.free_variables();
        let results = self.results(expr, wanted);
        let call = Kind::Call(self.next_id(), self.read(&params));
        let body = Expr { kind: std::mem::replace(&mut expr.kind, call), ty: expr.ty };
        self.add(params, results, body)
    }

    fn lift_loop(&mut self, expr: &mut Expr, wanted: &[Rep]) -> usize {
        let (id, results) = (self.next_id(), self.results(expr, wanted));
        let Kind::Loop(repeat) = &mut expr.kind else { unreachable!("the caller has a loop") };
        let mut fixed = repeat.body.free_variables();
        fixed.retain(|var| !repeat.params.contains(var));
        let call = |varying: &mut Vec<Expr>| {
            Kind::Call(id, varying.drain(..).chain(self.read(&fixed)).collect())
        };
        let mut body = repeat.body.take();
        body.rewrite(&mut |part| {
            if let Kind::Continue(label, next) = &mut part.kind
                && *label == repeat.label
            {
                part.kind = call(next);
            }
        });
        let params = [&repeat.params[..], &fixed].concat();
        expr.kind = call(&mut repeat.initial);
        self.add(params, results.clone(), Expr::constant(false));
        // With its jumps gone, any part of the body can move.
        self.lighten(&mut body, &results);
        self.program.methods[self.program.workers[&id]].body = body;
        self.lighten(expr, wanted).min(HEAVIEST / 2)
    }

    fn results(&self, expr: &Expr, wanted: &[Rep]) -> Vec<Rep> {
        match wanted {
            [] => vec![self.program.natural(expr, 0, &self.locals.reps)],
            _ => wanted.to_vec(),
        }
    }

    fn next_id(&self) -> FunctionId {
        invented_id("piece", self.program.methods.len())
    }

    /// Returns what a call of the new piece weighs.
    fn add(&mut self, params: Vec<Var>, results: Vec<Rep>, body: Expr) -> usize {
        // Where very many variables are live, a heavier call would itself be moved out, and so on.
        let weight = 1 + params.len().min(HEAVIEST / 2);
        *self.pieces += 1;
        let (role, locals) = (Role::Piece(*self.pieces), Rc::clone(&self.locals));
        self.program.workers.insert(self.next_id(), self.program.methods.len());
        let function = self.function;
        self.program.methods.push(Method { function, role, params, results, body, locals });
        weight
    }

    fn read(&self, vars: &[Var]) -> Vec<Expr> {
        vars.iter().map(|&var| self.locals.vars.read(var)).collect()
    }
}
