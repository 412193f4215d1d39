//! Makes each loop and each cycle of calls check whether its thread has been interrupted.
//!
//! A poll goes as late as it can, so that base cases have none. A loop that only walks down conses
//! has none either: it ends within the time that it took to make them.

use aij_core::ir::{Expr, Kind, Loop, Var};
use aij_core::{Kinds, Native};
use hashbrown::HashMap;

use crate::shallow::program::{Helper, Program, exits};
use crate::shallow::stack::Stack;

/// Runs on every method, unless there is no runtime.
pub fn run(program: &mut Program, stack: &Stack) {
    if program.declarations.no_aij_types {
        return;
    }
    let poll = Expr::call(program.add_helper(Helper::Poll), Vec::new());
    for index in 0..program.methods.len() {
        let mut body = program.methods[index].body.take();
        let recurs = |part: &Expr| match part.kind {
            Kind::Call(id, _) => {
                program.workers.get(&id).is_some_and(|&callee| stack.closes_cycle(index, callee))
            }
            _ => false,
        };
        poll_before(&mut body, &recurs, &poll);
        body.rewrite(&mut |expr| {
            if let Kind::Loop(repeat) = &mut expr.kind
                && !is_walk(repeat)
            {
                let label = repeat.label;
                let repeats =
                    |part: &Expr| matches!(part.kind, Kind::Continue(to, _) if to == label);
                poll_before(&mut repeat.body, &repeats, &poll);
            }
        });
        program.methods[index].body = body;
    }
}

/// Puts one poll where it comes before each part of `expr` that `matters`.
fn poll_before(expr: &mut Expr, matters: &impl Fn(&Expr) -> bool, poll: &Expr) {
    if !expr.contains(matters) {
        return;
    }
    let first_tail = expr.children().count() - expr.tails().len();
    let has_it = |(at, child): (usize, &Expr)| child.contains(matters).then_some(at);
    let places: Vec<_> = expr.children().enumerate().filter_map(has_it).collect();
    match (&expr.kind, &places[..]) {
        // Only a poll binds nothing.
        (Kind::Let(vars, _), _) if vars.is_empty() => {}
        (_, &[at]) if at >= first_tail => {
            poll_before(&mut expr.tails_mut()[at - first_tail], matters, poll);
        }
        _ => *expr = Expr::bind([], poll.clone(), expr.take()),
    }
}

/// Whether each pass of `repeat` is short, and goes on to a part of some cons.
fn is_walk(repeat: &Loop) -> bool {
    let exits = exits(&repeat.body);
    let (mut values, mut jumps, mut is_short) = (HashMap::new(), Vec::new(), true);
    repeat.body.walk(&mut |part| match &part.kind {
        Kind::Let(vars, parts) if vars.len() == 1 => _ = values.insert(vars[0], &parts[0]),
        Kind::Continue(label, next) if *label == repeat.label => jumps.push(next),
        Kind::Loop(_) => is_short = false,
        // A call that gives the loop's value is made only once, and so is that of a fallback.
        Kind::Call(id, _) => {
            is_short &= id.fallback || exits.iter().any(|&exit| std::ptr::eq(exit, part))
        }
        _ => {}
    });
    let step = |next: &Expr, at: usize| descent(next, repeat.params[at], &values);
    let never_grows = |&at: &usize| jumps.iter().all(|next| step(&next[at], at).is_some());
    let walkers: Vec<_> = (0..repeat.params.len()).filter(never_grows).collect();
    is_short && jumps.iter().all(|next| walkers.iter().any(|&at| step(&next[at], at) == Some(true)))
}

/// If `expr` is `var` or a part of it: whether it is surely a proper part.
fn descent(expr: &Expr, var: Var, values: &HashMap<Var, &Expr>) -> Option<bool> {
    match (expr.as_var(), expr.as_native()) {
        (Some(found), _) if found == var => Some(false),
        (Some(other), _) => descent(values.get(&other)?, var, values),
        (_, Some((Native::Car | Native::Cdr, [pair]))) => {
            Some(descent(pair, var, values)? || pair.ty.is(Kinds::CONS))
        }
        _ => None,
    }
}
