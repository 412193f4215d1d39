//! Type specifications, as `the` and `declare` take them.

use aij_core::{Symbol, Value, View};

use super::problem::{Outcome, Problem};
use super::syntax::{call, elements, exactly, name_of, quote, show};

/// How deeply `and`, `or`, `not` and `complex` may nest in one type.
const MAX_DEPTH: usize = 200;

/// An untranslated form that tests whether `variable` has the type `specification`.
pub(super) fn test(specification: &Value, variable: Symbol) -> Outcome<Value> {
    recognise(specification, &variable.into(), 0).ok_or_else(|| {
        let shown = show(specification.clone());
        Problem::needs_acl2(format!("the built-in front end does not know the type {shown}"))
            .help("ACL2's manual lists the types under `type-spec`")
            .within(specification)
    })
}

fn recognise(specification: &Value, x: &Value, depth: usize) -> Option<Value> {
    if specification.as_cons().is_none() {
        return atomic(name_of(specification), x);
    } else if depth > MAX_DEPTH {
        return None;
    }
    let is = |predicate| call(predicate, [x.clone()]);
    let part = |specification, x: &Value| recognise(specification, x, depth + 1);
    let head = name_of(specification.car());
    Some(match (head, &elements(specification.cdr())?[..]) {
        ("AND" | "OR", parts) => {
            call(head, parts.iter().map(|p| part(p, x)).collect::<Option<Vec<_>>>()?)
        }
        ("NOT", [negated]) => call("NOT", [part(negated, x)?]),
        ("MEMBER", _) => call("MEMBER", [x.clone(), quote(specification.cdr().clone())]),
        ("SATISFIES", [predicate]) => Value::list([predicate.as_symbol()?.into(), x.clone()]),
        ("COMPLEX", [parts]) => {
            let (real, imaginary) = (part(parts, &is("REALPART"))?, part(parts, &is("IMAGPART"))?);
            call("AND", [is("COMPLEX-RATIONALP"), real, imaginary])
        }
        ("INTEGER", [low, high]) => interval("INTEGERP", is_integer, low, x, high)?,
        ("RATIONAL" | "REAL", [low, high]) => interval("RATIONALP", is_rational, low, x, high)?,
        ("MOD", &[limit]) => {
            interval("INTEGERP", is_integer, &0.into(), x, &Value::list([limit.clone()]))?
        }
        ("SIGNED-BYTE" | "UNSIGNED-BYTE", &[bits]) if bits.as_fixnum()? > 0 => {
            call(&format!("{head}-P"), [bits.clone(), x.clone()])
        }
        ("STRING", &[length]) if length.as_fixnum()? >= 0 => {
            call("AND", [is("STRINGP"), call("EQUAL", [is("LENGTH"), length.clone()])])
        }
        _ => return None,
    })
}

fn atomic(name: &str, x: &Value) -> Option<Value> {
    let is = |predicate| call(predicate, [x.clone()]);
    Some(match name {
        "T" => Value::T,
        "NIL" => Value::NIL,
        "ATOM" | "NULL" => is(name),
        "BIT" => is("BITP"),
        "CHARACTER" => is("CHARACTERP"),
        "COMPLEX" => is("COMPLEX-RATIONALP"),
        "CONS" => is("CONSP"),
        "DOUBLE-FLOAT" => is("DFP"),
        "NUMBER" => is("ACL2-NUMBERP"),
        "INTEGER" | "SIGNED-BYTE" => is("INTEGERP"),
        "LIST" => is("LISTP"),
        "RATIO" => call("AND", [is("RATIONALP"), call("NOT", [is("INTEGERP")])]),
        "RATIONAL" | "REAL" => is("RATIONALP"),
        "STANDARD-CHAR" => is("STANDARD-CHAR-P+"),
        "STRING" => is("STRINGP"),
        "SYMBOL" => is("SYMBOLP"),
        "UNSIGNED-BYTE" => is("NATP"),
        _ => return None,
    })
}

/// Each end is `*` for none, a number for an inclusive bound, or a list of one for an exclusive.
fn interval(
    predicate: &str,
    is_bound: fn(&Value) -> bool,
    low: &Value,
    x: &Value,
    high: &Value,
) -> Option<Value> {
    let mut tests = vec![call(predicate, [x.clone()])];
    for (end, is_low) in [(low, true), (high, false)] {
        let (relation, bound) = exactly(end).map_or(("<=", end), |[bound]| ("<", bound));
        if is_bound(bound) {
            let operands = if is_low { [bound, x] } else { [x, bound] };
            tests.push(call(relation, operands.map(Value::clone)));
        } else if name_of(end) != "*" {
            return None;
        }
    }
    Some(call("AND", tests))
}

fn is_integer(value: &Value) -> bool {
    matches!(value.view(), View::Fixnum(_) | View::Bignum(_))
}

fn is_rational(value: &Value) -> bool {
    is_integer(value) || matches!(value.view(), View::Ratio(_))
}
