//! Makes `swap-stobjs` exchange the fields of its stobjs, as ACL2 does.
//!
//! Its translation only returns the two stobjs in the other order. Run like that, a failure before
//! each is stored in its new owner (a parent, a form's table, a Java object) would leave one array
//! with two owners. Afterwards a stobj is the same array for as long as it lives.

use aij_core::{Class, Symbol, Value};

use super::status::Status;
use super::{FieldSlot, IS_LIVE, LambdaCall, count_fields};
use crate::acl2::models::Models;
use crate::acl2::models::syntax::{
    Generated, arguments_of, bind, call, fill, is, list_term, part_of, quote, sequence, variables,
};

/// If `term` is an `mv-let` of two stobjs whose producer swaps them: `term`, with that done in place.
pub fn rewrite_mv_let(term: &Value, models: &mut Models) -> Option<Value> {
    let outer = LambdaCall::parse(term)?;
    let inner = LambdaCall::parse(outer.body)?;
    let is_value = |(index, argument): (usize, &Value)| {
        // The value for an ignored variable is hidden.
        let argument = arguments_of("HIDE", argument).map_or(argument, |[hidden]| hidden);
        arguments_of("MV-NTH", argument) == Some([&quote(index), outer.formals.car()])
    };
    if inner.arguments.iter().take(2).enumerate().filter(|&each| is_value(each)).count() < 2 {
        return None;
    }
    let stobjs = [inner.formals.car().as_symbol()?, inner.formals.cdr().car().as_symbol()?];
    let producer = rewrite_results(outer.arguments.car(), stobjs, models)?;
    Some(Value::cons(term.car().clone(), Value::cons(producer, outer.arguments.cdr().clone())))
}

/// If `term`, whose two values are for `stobjs`, swaps them: `term`, with that done in place.
pub fn rewrite_results(term: &Value, stobjs: [Symbol; 2], models: &mut Models) -> Option<Value> {
    let [field_count, other_count] =
        stobjs.map(|stobj| count_fields(*models.creators.get(&stobj)?, models));
    let field_count = field_count.filter(|_| field_count == other_count)?;
    let swapped = list_term(stobjs.into_iter().rev().map(Value::from));
    let name = Symbol::keyword(format!("swap of {field_count} fields"));
    // Where they are not declared as stobjs, these names are ordinary variables.
    let in_place = fill(
        "(if $0 (return-last 'progn $1 (cons $2 (cons $3 'nil))) $4)",
        &[
            &fill(IS_LIVE, &[&stobjs[0].into()]),
            &call(name, variables(&stobjs)),
            &stobjs[0].into(),
            &stobjs[1].into(),
            &swapped,
        ],
    );
    let rewritten = replace_results(term, &swapped, &in_place);
    if rewritten == *term {
        return None;
    }
    models.generate(make_swap_function(name, field_count), part_of(Class::Unverified));
    Some(rewritten)
}

/// `term`, with `new` for each `old` in tail position that is not yet part of a `new`.
fn replace_results(term: &Value, old: &Value, new: &Value) -> Value {
    if term == old || term == new {
        new.clone()
    } else if let Some(lambda) = LambdaCall::parse(term) {
        lambda.with_body(replace_results(lambda.body, old, new))
    } else if let Some([test, then, otherwise]) = arguments_of("IF", term) {
        let [then, otherwise] = [then, otherwise].map(|branch| replace_results(branch, old, new));
        call(Symbol::IF, [test.clone(), then, otherwise])
    } else if let Some([key, first, last]) = arguments_of("RETURN-LAST", term) {
        let is_mbe = is(key.cdr().car(), "MBE1-RAW");
        let first = if is_mbe { replace_results(first, old, new) } else { first.clone() };
        call(Symbol::RETURN_LAST, [key.clone(), first, replace_results(last, old, new)])
    } else {
        term.clone()
    }
}

/// The function has no loop and no call, so machine code is never interrupted within it.
fn make_swap_function(name: Symbol, field_count: usize) -> Generated {
    let stobjs = ["LEFT", "RIGHT"].map(Symbol::acl2);
    let (operands, saved) = (stobjs.map(Value::from), Symbol::acl2("SAVED"));
    let swap_field = |index| {
        let [left, right] = operands.each_ref().map(|stobj| FieldSlot { stobj, index });
        let stores = sequence(left.store(&right.load()), right.store(&saved.into()));
        bind(saved, left.load(), &stobjs, stores)
    };
    let statuses = stobjs.map(|stobj| Status::new(stobj, field_count));
    let steps = (statuses.iter().map(Status::begin_update))
        .chain((0..field_count).map(swap_field))
        .chain(statuses.iter().map(Status::end_update));
    let body = steps.rfold(quote(false), |rest, step| sequence(step, rest));
    Generated { name, formals: stobjs.into(), outputs: 1, body }
}
