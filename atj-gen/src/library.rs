//! Gives a world from ACL2 the prelude's versions of what ACL2 runs as raw Lisp: fast alists,
//! arrays, hash tables and memoization. They are ordinary definitions, so every back end has them.

use std::sync::Arc;

use aij_core::{Body, Definition, Symbol, Term, TermError, Value, World};

use crate::form::{call, quote};
use crate::plain;

/// ACL2's functions whose bodies become a call of the prelude's `AIJ$` function of that name.
const REPLACED: [&str; 17] = [
    "BOOLE$",
    "HONS",
    "HONS-COPY",
    "HONS-GET",
    "HONS-ACONS",
    "HONS-ACONS!",
    "MAKE-FAST-ALIST",
    "FAST-ALIST-FREE",
    "FAST-ALIST-FORK",
    "FAST-ALIST-LEN",
    "HEADER",
    "AREF1",
    "ASET1",
    "COMPRESS1",
    "AREF2",
    "ASET2",
    "COMPRESS2",
];

/// Replaces those bodies, and adds each function of the prelude that `world` then calls and lacks.
pub fn complete(mut world: World) -> World {
    for name in REPLACED {
        // A function that a trust tag has redefined stays unavailable.
        let is_available =
            |function: &&Arc<Definition>| !matches!(function.body, Body::Unavailable(_));
        let Some(original) = world.get(Symbol::acl2(name)).filter(is_available) else { continue };
        let body =
            call(&format!("AIJ${name}"), original.formals.iter().map(|&formal| formal.into()));
        let body = Body::Term(Term::new(body).expect("a call on variables is a term"));
        world
            .define(Definition { body, ..Definition::clone(original) })
            .expect("its formals are the same");
    }
    for (name, tag) in [("ARRAY1P", "AIJ$ARRAY"), ("ARRAY2P", "AIJ$MATRIX")] {
        let remembering = world.get(Symbol::acl2(name)).and_then(|old| remembering(old, tag));
        if let Some(definition) = remembering {
            world.define(definition).expect("its formals are the same");
        }
    }
    let bodies = world.definitions().iter().filter_map(|definition| definition.term());
    let callees = bodies.flat_map(Term::calls).map(|(callee, _)| callee);
    let missing: Vec<_> =
        callees.filter(|&callee| is_in_library(callee) && world.get(callee).is_none()).collect();
    with_prelude(world, &missing)
}

/// A saved world, with this release's version of each of the prelude's helpers. Those of two
/// releases can lay out a table differently, so they must not meet. The ones that other code calls
/// keep their meaning.
pub fn renew(world: World) -> World {
    let world = crate::acl2::saved_form::add_statuses(world);
    let names = world.definitions().iter().map(|definition| definition.name);
    let saved: Vec<_> = names.filter(|&name| is_in_library(name)).collect();
    with_prelude(world, &saved)
}

fn with_prelude(mut world: World, helpers: &[Symbol]) -> World {
    if !helpers.is_empty() {
        for definition in plain::Session::new().world_for(helpers).definitions() {
            if is_in_library(definition.name) || world.get(definition.name).is_none() {
                world.define(definition.clone()).expect("the prelude's world has checked it");
            }
        }
    }
    world
}

fn is_in_library(name: Symbol) -> bool {
    name.name().starts_with(b"AIJ$")
}

/// The recogniser of arrays with this tag, made to read each only until it has a view.
fn remembering(recogniser: &Definition, tag: &str) -> Option<Definition> {
    let [name, array] = <[Symbol; 2]>::try_from(&recogniser.formals[..]).ok()?.map(Value::from);
    let (tag, definition) = (quote(Symbol::acl2(tag)), recogniser.term()?.as_value());
    let is_checked = call("AIJ$IS-CHECKED", [tag.clone(), name, array.clone()]);
    let checking = call("AIJ$NOTE-CHECKED", [tag, array, definition.clone()]);
    let body = Term::new(call("IF", [is_checked, quote(Value::T), checking])).ok()?;
    Some(Definition { body: Body::Term(body), ..recogniser.clone() })
}

/// Whether `name` is no function of ACL2's or of a book's, but one that serves their code here.
pub fn is_helper(name: Symbol) -> bool {
    name.is_keyword() || is_in_library(name)
}

/// The body of `definition`, made to remember its values for the arguments that satisfy
/// `condition`, a term over its formals. It must have no stobjs.
pub fn memoized(definition: &Definition, body: &Term, condition: &Term) -> Result<Term, TermError> {
    let formals = || definition.formals.iter().map(|&formal| Value::from(formal));
    let [anchor, key, known] =
        ["AIJ$ANCHOR", "AIJ$KEY", "AIJ$KNOWN"].map(|name| Value::from(Symbol::acl2(name)));
    let bind = |bound: &[&Value], inner: &Value, value, body| {
        let outer = || formals().chain(bound.iter().copied().cloned());
        let lambda =
            Value::list([Symbol::LAMBDA.into(), Value::list(outer().chain([inner.clone()])), body]);
        Value::cons(lambda, Value::list(outer().chain([value])))
    };
    let computed = call("AIJ$REMEMBER", [anchor.clone(), key.clone(), body.as_value().clone()]);
    let choice = call("IF", [known.clone(), call("CDR", [known.clone()]), computed]);
    let recalled =
        bind(&[&anchor, &key], &known, call("AIJ$RECALL", [anchor.clone(), key.clone()]), choice);
    let arguments = formals().rev().reduce(|rest, first| call("CONS", [first, rest]));
    let keyed = bind(&[&anchor], &key, arguments.unwrap_or(quote(Value::NIL)), recalled);
    let anchored = bind(&[], &anchor, quote(Value::list([definition.name.into()])), keyed);
    Term::new(call("IF", [condition.as_value().clone(), anchored, body.as_value().clone()]))
}
