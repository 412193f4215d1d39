//! Turns self tail calls into loops, and so too a self call whose value only goes into a cons or a
//! sum.
//!
//! Such a cons is made first, with a hole, and the next pass fills that. So `append` or a merge
//! takes no stack, and writes its list from front to back. A sum is kept as a running total, which
//! is the same number because ACL2's arithmetic is exact.

use super::Context;
use crate::ir::{Bindings, Expr, Field, Function, FunctionId, Kind, Loop, Op, Type, Var, Vars};
use crate::{Class, Kinds, Native, Symbol, Value};

/// Returns whether `function` has become a loop.
pub(super) fn run(function: &mut Function, context: &Context) -> bool {
    let id = function.id;
    let exits = function.body.exits();
    // Filling a hole with its value would cost such a call its tail position.
    let leaves_for_cycle = exits.iter().any(|exit| {
        matches!(exit.kind, Kind::Call(callee, _) if callee != id && context.module.can_call_back(callee, id))
    });
    let with_holes = !leaves_for_cycle
        && exits
            .iter()
            .any(|exit| path_to_call(exit, id).is_some_and(|(path, _)| !path.is_empty()));
    // Recursion that nobody has proved to end must still run out of stack if it does not.
    let is_proved =
        context.linker.world().get(id.instance.name).is_some_and(|d| d.class == Class::Verified);
    let with_total = !leaves_for_cycle
        && is_proved
        && function.results[0].is(Kinds::NUMBER)
        && function.results.len() == 1
        && exits.iter().any(|exit| summed_call(exit, id).is_some());
    let calls: Vec<&[Expr]> = (exits.iter())
        .filter_map(|exit| match path_to_call(exit, id) {
            Some((path, arguments)) => (with_holes || path.is_empty()).then_some(arguments),
            None => summed_call(exit, id).filter(|_| with_total).map(|(_, arguments)| arguments),
        })
        .collect();
    if calls.is_empty() {
        return false;
    }
    let varies: Vec<bool> = (function.params.iter().enumerate())
        .map(|(index, &param)| calls.iter().any(|call| call[index].as_var() != Some(param)))
        .collect();

    let vars = &mut function.vars;
    let label = vars.add(Some(id.instance.name), Type::ANY);
    let pending = if with_holes {
        let [head, hole] = [(); 2].map(|()| vars.add(None, Kinds::CONS.into()));
        Pending::Cons { head, hole }
    } else if with_total {
        Pending::Sum(vars.add(Some(Symbol::SUM), Kinds::NUMBER.into()))
    } else {
        Pending::Nothing
    };
    let mut builder = Builder { id, label, varies: &varies, pending, vars };
    let mut body = function.body.take();
    builder.tail(&mut body);

    // The body keeps its variables, and the function gets new ones where they vary.
    let mut repeat = Loop { label, params: Vec::new(), initial: Vec::new(), body };
    for (param, _) in function.params.iter_mut().zip(&varies).filter(|(_, varies)| **varies) {
        repeat.params.push(*param);
        *param = builder.vars.add(builder.vars[*param].name, Type::ANY);
        repeat.initial.push(builder.vars.read(*param));
    }
    let start = match pending {
        Pending::Nothing => None,
        Pending::Cons { head, .. } => {
            Some(builder.op(Op::Hole(Field::Cdr), vec![builder.vars.read(head)]))
        }
        Pending::Sum(_) => Some(Expr::constant(0)),
    };
    repeat.params.extend(pending.variable());
    repeat.initial.extend(start);
    function.body = Expr { ty: repeat.body.ty, kind: Kind::Loop(Box::new(repeat)) };
    if let Pending::Cons { head, .. } = pending {
        let start = builder.op(Op::OpenCons(Field::Cdr), vec![Expr::constant(Value::NIL)]);
        function.body = Expr::bind([head], start, function.body.take());
    }
    true
}

/// The fields that lead through new conses to a self call that may be made last, and its arguments.
fn path_to_call(expr: &Expr, id: FunctionId) -> Option<(Vec<Field>, &[Expr])> {
    let through = |field, part| {
        let (mut path, arguments) = path_to_call(part, id)?;
        path.push(field);
        Some((path, arguments))
    };
    match (&expr.kind, expr.as_native()) {
        (Kind::Call(callee, arguments), _) if *callee == id => Some((Vec::new(), arguments)),
        (Kind::Let(_, parts), _) => path_to_call(&parts[1], id),
        (_, Some((Native::Cons, [car, cdr]))) => {
            through(Field::Cdr, cdr).or_else(|| through(Field::Car, car).filter(|_| cdr.is_pure()))
        }
        _ => None,
    }
}

/// Which operand of the sum `expr` is a self call that may be made last, and its arguments.
fn summed_call(expr: &Expr, id: FunctionId) -> Option<(usize, &[Expr])> {
    let Some((Native::Add, [first, second])) = expr.as_native() else { return None };
    let arguments = |operand| {
        path_to_call(operand, id).filter(|(path, _)| path.is_empty()).map(|found| found.1)
    };
    let last = arguments(second).map(|arguments| (1, arguments));
    last.or_else(|| arguments(first).filter(|_| second.is_pure()).map(|arguments| (0, arguments)))
}

/// What the earlier passes of a loop have left to do with its value.
#[derive(Clone, Copy)]
enum Pending {
    Nothing,
    /// To put it in `hole`. The result is then the cdr of `head`.
    Cons {
        head: Var,
        hole: Var,
    },
    /// To add it to this.
    Sum(Var),
}

impl Pending {
    fn variable(self) -> Option<Var> {
        match self {
            Self::Nothing => None,
            Self::Cons { hole: var, .. } | Self::Sum(var) => Some(var),
        }
    }
}

struct Builder<'b> {
    id: FunctionId,
    label: Var,
    varies: &'b [bool],
    pending: Pending,
    vars: &'b mut Vars,
}

impl Builder<'_> {
    fn tail(&mut self, expr: &mut Expr) {
        if !expr.tails().is_empty() {
            expr.tails_mut().iter_mut().for_each(|tail| self.tail(tail));
            expr.ty = expr.type_of_tails();
            return;
        }
        let path = path_to_call(expr, self.id).map(|(path, _)| path);
        *expr = match (path, self.pending) {
            _ if matches!(expr.kind, Kind::Continue(..) | Kind::Fail(..)) => return,
            (Some(path), pending) if path.is_empty() => {
                let arguments = expr.children_mut().map(Expr::take).collect();
                self.next_pass(arguments, pending.variable().map(|var| self.vars.read(var)))
            }
            (Some(path), Pending::Cons { hole, .. }) => self.extend(expr.take(), path, hole),
            (None, Pending::Cons { head, hole }) => {
                let result = self.op(Op::Filled, vec![self.vars.read(head)]);
                self.fill(hole, expr.take(), result)
            }
            (_, Pending::Sum(total)) => self.add(expr.take(), total),
            (_, Pending::Nothing) => return,
        };
    }

    /// Adds `expr` to `total`: as the result, or, if it is a sum with a self call, for the next pass.
    fn add(&mut self, mut expr: Expr, total: Var) -> Expr {
        let plus_total =
            |this: &Self, term| this.op(Native::Add.into(), vec![this.vars.read(total), term]);
        let Some((place, _)) = summed_call(&expr, self.id) else { return plus_total(self, expr) };
        let mut operands: Vec<Expr> = expr.children_mut().map(Expr::take).collect();
        let (mut call, mut bindings) = (operands.remove(place), Bindings::default());
        let sum = self.name(plus_total(self, operands.remove(0)), &mut bindings);
        while let Kind::Let(vars, parts) = call.kind {
            let [value, body] = *parts;
            bindings.push(&vars, value);
            call = body;
        }
        let next = self.next_pass(call.children_mut().map(Expr::take).collect(), Some(sum));
        bindings.around(next)
    }

    /// Makes the conses around the self call in `expr`, and goes on to fill the call's place.
    fn extend(&mut self, mut expr: Expr, mut path: Vec<Field>, hole: Var) -> Expr {
        let mut bindings = Bindings::default();
        let mut conses = Vec::new();
        let mut arguments = loop {
            match expr.kind {
                Kind::Let(vars, parts) => {
                    let [value, body] = *parts;
                    bindings.push(&vars, value);
                    expr = body;
                }
                Kind::Op(_, mut fields, _) => {
                    let field = path.pop().expect("the path has a field for each cons");
                    expr = fields.remove(usize::from(field == Field::Cdr));
                    let other = fields.remove(0);
                    // A car comes before the call. A cdr is pure, and may wait.
                    let other =
                        if field == Field::Cdr { self.name(other, &mut bindings) } else { other };
                    conses.push((field, other));
                }
                Kind::Call(_, arguments) => break arguments,
                _ => unreachable!("`path_to_call` goes through nothing else"),
            }
        };
        arguments
            .iter_mut()
            .for_each(|argument| *argument = self.name(argument.take(), &mut bindings));
        conses.iter_mut().for_each(|(_, other)| *other = self.name(other.take(), &mut bindings));

        let (open_field, other) = conses.pop().expect("the path is not empty");
        let open = self.name(self.op(Op::OpenCons(open_field), vec![other]), &mut bindings);
        let whole = conses.into_iter().rfold(open.clone(), |inner, (field, other)| {
            let fields = if field == Field::Car { vec![inner, other] } else { vec![other, inner] };
            self.op(Native::Cons.into(), fields)
        });
        let next = self.next_pass(arguments, Some(self.op(Op::Hole(open_field), vec![open])));
        bindings.around(self.fill(hole, whole, next))
    }

    fn next_pass(&self, arguments: Vec<Expr>, pending: Option<Expr>) -> Expr {
        let varying = arguments.into_iter().zip(self.varies).filter(|(_, varies)| **varies);
        let arguments = varying.map(|(argument, _)| argument).chain(pending).collect();
        Expr { kind: Kind::Continue(self.label, arguments), ty: Type::NEVER }
    }

    fn fill(&mut self, hole: Var, value: Expr, then: Expr) -> Expr {
        let fill = self.op(Op::Fill, vec![self.vars.read(hole), value]);
        Expr::bind([self.vars.add(None, Type::ANY)], fill, then)
    }

    fn name(&mut self, value: Expr, bindings: &mut Bindings) -> Expr {
        if value.is_atom() {
            return value;
        }
        let var = self.vars.add(None, value.ty);
        bindings.push(&[var], value);
        self.vars.read(var)
    }

    fn op(&self, op: Op, operands: Vec<Expr>) -> Expr {
        Expr::op(op, operands, self.id.instance.name)
    }
}
