//! Gives a [status](super::status) to the stobjs of a saved world that has none.
//!
//! Such a world does not say which exports are protected, so each one that returns its stobj is.

use aij_core::{Body, Definition, Symbol, Term, Value, World};

use super::status::{Status, check_validity};
use crate::acl2::models::operator::{choose, list_status_cases};
use crate::acl2::models::syntax::{fill, quote, sequence, sequence_parts};
use crate::stobjs::{self, Shape, Stobj};

/// `world`, in which a failed export invalidates its stobj. Without an abstract stobj, or without
/// a description of every stobj, it is unchanged.
pub fn add_statuses(world: World) -> World {
    let described = stobjs::described(&world);
    let lacks_status = |stobj: &Stobj| stobj.foundation.is_some() && !stobj.has_status;
    if !described.iter().any(lacks_status) || described.len() < stobjs::names(&world).len() {
        return world;
    }
    let mut upgraded = world.clone();
    let is_complete = described.iter().all(|stobj| {
        count_fields(stobj, &described)
            .and_then(|count| add_status(&mut upgraded, stobj, count))
            .is_some()
    });
    if is_complete { upgraded } else { world }
}

fn count_fields(stobj: &Stobj, described: &[Stobj]) -> Option<usize> {
    let get_foundation =
        |stobj: &&Stobj| described.iter().find(|it| Some(it.name) == stobj.foundation);
    // The limit is for a corrupt file, in which foundations may form a cycle.
    let mut layers = std::iter::successors(Some(stobj), get_foundation).take(described.len());
    Some(layers.find(|layer| layer.foundation.is_none())?.fields.len())
}

fn add_status(world: &mut World, stobj: &Stobj, field_count: usize) -> Option<()> {
    if stobj.foundation.is_some() {
        let is_lender = |name| stobj.fields.iter().any(|field| field.lenders.contains(name));
        for &export in stobj.exports.iter().filter(|name| !is_lender(name)) {
            replace_body(world, export, |function, body| {
                protect(function, body, stobj.name, field_count)
            })?;
        }
    } else {
        replace_body(world, stobj.creator, |_, body| {
            fill("(aij$array-resize '0 $0 $1 '0)", &[body, &quote(field_count + 2)])
        })?;
        for field in stobj.fields.iter().filter(|field| !field.lenders.is_empty()) {
            replace_body(world, field.lenders[0], |accessor, body| {
                match (field.shape, &accessor.formals[..]) {
                    (Shape::StobjTable, &[key, ..]) => fill(
                        "((lambda (child key) (if child (aij$check-stobj key child) 'nil)) $0 $1)",
                        &[body, &key.into()],
                    ),
                    _ => check_validity(&quote(field.child.unwrap_or(field.name)), body),
                }
            })?;
        }
    }
    replace_body(world, stobjs::operator(stobj.name), |_, body| {
        let cases = choose(&list_status_cases(stobj.name, field_count));
        fill("(if (< code $0) $1 $2)", &[&quote(stobjs::Operation::CREATE), &cases, body])
    })?;
    // The kind changes, since Java may also load the file as it is, with the shorter arrays.
    replace_body(world, stobjs::description(stobj.name), |_, body| {
        let mut parts: Vec<_> = body.cdr().car().iter().cloned().chain([Value::T]).collect();
        parts[1] = Symbol::keyword(format!("{} with a status", parts[1])).into();
        quote(Value::list(parts))
    })
}

fn protect(export: &Definition, body: &Value, stobj: Symbol, field_count: usize) -> Value {
    let status = Status::new(stobj, field_count);
    match sequence_parts(body) {
        _ if !stobjs::updates(export, stobj) => body.clone(),
        Some([guard_check, call]) => {
            sequence(guard_check.clone(), status.protect_call(call.clone()))
        }
        None => status.protect_call(body.clone()),
    }
}

/// Does nothing if `function` cannot run. Returns `None` if its new body is not valid.
fn replace_body(
    world: &mut World,
    function: Symbol,
    rewrite: impl FnOnce(&Definition, &Value) -> Value,
) -> Option<()> {
    let Some(old) = world.get(function).filter(|old| old.term().is_some()) else { return Some(()) };
    let body = Body::Term(Term::new(rewrite(old, old.term()?.as_value())).ok()?);
    world.define(Definition { body, ..Definition::clone(old) }).ok()
}
