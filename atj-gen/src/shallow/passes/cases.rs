//! Turns a long chain of tests for constants, such as a large `case`, into a look-up of the number
//! of its arm and a choice by that number, which becomes a `switch`.

use std::rc::Rc;

use aij_core::ir::{Expr, Kind, Range, Var};
use aij_core::{Kinds, Native, Symbol, Value};

use super::outline::HEAVIEST;
use super::{is_place, is_same_place};
use crate::shallow::program::{Helper, Program};
use crate::shallow::rep::Rep;

/// Testing for fewer keys one by one is as fast as a look-up.
const FEWEST_KEYS: usize = 12;
/// The look-up must stay too light to be outlined.
const LONGEST_PLACE: usize = 8;

/// Runs on every method, before outlining, unless there is no runtime.
pub fn run(program: &mut Program) {
    if program.declarations.no_aij_types {
        return;
    }
    for index in 0..program.methods.len() {
        let mut body = program.methods[index].body.take();
        visit(&mut body, program, index);
        program.methods[index].body = body;
    }
}

fn visit(expr: &mut Expr, program: &mut Program, method: usize) {
    let (key, keys) = chain(expr);
    let Some(key) = key.filter(|_| keys.iter().map(Vec::len).sum::<usize>() >= FEWEST_KEYS) else {
        return expr.children_mut().for_each(|child| visit(child, program, method));
    };
    let (key, ty) = (key.clone(), expr.ty);
    let mut arms = vec![expr.take()];
    for _ in &keys {
        let mut choice = arms.pop().expect("the rest of the chain is last");
        if choice.children().next().is_some_and(is_place) {
            choice.tails_mut().reverse();
        }
        arms.extend(choice.tails_mut().iter_mut().map(Expr::take));
    }
    arms.iter_mut().for_each(|arm| visit(arm, program, method));

    let numbers = Range::new(0, keys.len() as i128);
    let keys: Rc<[Value]> = keys.into_iter().map(Value::list).collect();
    let look_up = Expr::call(program.add_helper(Helper::ArmOf(Rc::clone(&keys))), vec![key]);
    let locals = program.methods[method].locals_mut();
    let number = locals.vars.add(Some(Symbol::acl2("ARM")), numbers.into());
    locals.reps.push(Rep::Int);
    locals.cases.insert(number, keys);
    let arms = arms.into_iter().enumerate().map(|(at, arm)| (at, weight(&arm), arm)).collect();
    let choice = choose(&locals.vars.read(number), arms);
    *expr = Expr { ty, ..Expr::bind([number], Expr { ty: numbers.into(), ..look_up }, choice) };
}

/// The place that `expr` starts by testing, and the keys of each arm.
fn chain(mut expr: &Expr) -> (Option<&Expr>, Vec<Vec<Value>>) {
    let (mut place, mut arms) = (None, Vec::new());
    while let Kind::If(parts) = &expr.kind {
        // A test for `NIL` is the place itself, with the branches exchanged.
        let is_for_nil = is_tested(&parts[0], &mut place);
        let mut keys = if is_for_nil { vec![Value::NIL] } else { Vec::new() };
        if !is_for_nil && !collect_keys(&parts[0], &mut place, &mut keys) || keys.is_empty() {
            break;
        }
        arms.push(keys);
        expr = &parts[if is_for_nil { 1 } else { 2 }];
    }
    (place, arms)
}

/// Whether `test` is true just when `place` is one of the keys that this adds.
fn collect_keys<'e>(test: &'e Expr, place: &mut Option<&'e Expr>, keys: &mut Vec<Value>) -> bool {
    let is_true = |arm: &Expr| arm.as_constant().is_some_and(|value| !value.is_nil());
    match (&test.kind, test.as_native()) {
        (Kind::Const(value), _) => value.is_nil(),
        (Kind::If(parts), _) if is_true(&parts[2]) && is_tested(&parts[0], place) => {
            keys.push(Value::NIL);
            collect_keys(&parts[1], place, keys)
        }
        (Kind::If(parts), _) => {
            is_true(&parts[1])
                && collect_keys(&parts[0], place, keys)
                && collect_keys(&parts[2], place, keys)
        }
        (_, Some((Native::Equal, [tested, key]))) if is_key(key) && is_tested(tested, place) => {
            keys.extend(key.as_constant().cloned());
            true
        }
        _ => false,
    }
}

/// Whether `expr` is `place`, or can be if there is none yet.
fn is_tested<'e>(expr: &'e Expr, place: &mut Option<&'e Expr>) -> bool {
    is_place(expr) && expr.size() <= LONGEST_PLACE && is_same_place(place.get_or_insert(expr), expr)
}

fn is_key(expr: &Expr) -> bool {
    let is_small = expr.ty.is_within(Range::new(-1 << 60, (1 << 60) - 1));
    expr.as_constant().is_some() && (is_small || expr.ty.is(Kinds::SYMBOL | Kinds::CHARACTER))
}

fn weight(expr: &Expr) -> usize {
    let mut parts = 4;
    expr.walk(&mut |_| parts += 1);
    parts
}

/// One chain of tests of `number`, or if that would not fit a method, a choice between two halves.
fn choose(number: &Expr, mut arms: Vec<(usize, usize, Expr)>) -> Expr {
    let test = |native: Native, at: usize| {
        Expr::op(native, vec![number.clone(), Expr::constant(at)], Symbol::NIL)
    };
    if arms.len() > 1 && arms.iter().map(|arm| arm.1).sum::<usize>() > HEAVIEST {
        let upper = arms.split_off(arms.len() / 2);
        let is_lower = test(Native::Less, upper[0].0);
        return Expr::branch(is_lower, choose(number, arms), choose(number, upper));
    }
    let (.., last) = arms.pop().expect("no half is empty");
    arms.into_iter()
        .rfold(last, |rest, (at, _, arm)| Expr::branch(test(Native::Equal, at), arm, rest))
}

/// The variable and the number, if `test` is one of a chain that [`choose`] has made.
pub fn as_arm_test(test: &Expr) -> Option<(Var, usize)> {
    let (Native::Equal, [number, at]) = test.as_native()? else { return None };
    Some((number.as_var()?, at.as_constant()?.as_fixnum()?.try_into().ok()?))
}
