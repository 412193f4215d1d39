//! The macros that the prelude's own macros are written with.

use aij_core::{Symbol, Value};

use super::{check_arity, fixed};
use crate::plain::problem::{Outcome, Problem};
use crate::plain::syntax::{call, elements, quote, show};
use crate::plain::types;

/// From a macro's name and arguments to its expansion.
type Rewriter = fn(Symbol, &[&Value]) -> Outcome<Value>;

pub(super) fn rewriter(name: &str) -> Option<Rewriter> {
    Some(match name {
        "AND" => |_, forms| Ok(and(forms)),
        "COND" => |_, clauses| cond(clauses),
        "LIST" => |_, forms| Ok(cons_chain(forms.iter().copied().cloned(), Value::NIL)),
        "LIST*" => |_, forms| list_star(forms),
        "THE" => |_, arguments| the(arguments),
        _ if accessor_path(name.as_bytes()).is_some() => accessor,
        _ => return None,
    })
}

/// `(cons a (cons b tail))`.
pub(super) fn cons_chain(forms: impl DoubleEndedIterator<Item = Value>, tail: Value) -> Value {
    forms.rfold(tail, |rest, form| Value::list([Symbol::CONS.into(), form, rest]))
}

fn list_star(forms: &[&Value]) -> Outcome<Value> {
    let (&tail, forms) =
        forms.split_last().ok_or_else(|| Problem::invalid("`list*` takes at least 1 argument"))?;
    Ok(cons_chain(forms.iter().copied().cloned(), tail.clone()))
}

fn and(forms: &[&Value]) -> Value {
    let nest = |rest, test| Value::list([Symbol::IF.into(), test, rest, Value::NIL]);
    forms.iter().copied().cloned().rev().reduce(nest).unwrap_or(Value::T)
}

fn cond(clauses: &[&Value]) -> Outcome<Value> {
    let mut rest = None;
    for &clause in clauses.iter().rev() {
        let otherwise = rest.clone().unwrap_or(Value::NIL);
        rest = Some(match elements(clause).as_deref() {
            // The last clause may return several values, which `NIL` does not.
            Some(&[test, result]) if rest.is_none() && *test == Value::T => result.clone(),
            Some(&[test, result]) => {
                Value::list([Symbol::IF.into(), test.clone(), result.clone(), otherwise])
            }
            Some(&[test]) => Value::list([Symbol::OR.into(), test.clone(), otherwise]),
            _ => {
                let message = format!("{} is not a clause of `cond`", show(clause.clone()));
                return Err(Problem::invalid(message)
                    .help("a clause is `(test result)` or `(test)`")
                    .within(clause));
            }
        });
    }
    Ok(rest.unwrap_or(Value::NIL))
}

fn the(arguments: &[&Value]) -> Outcome<Value> {
    let [specification, form] = fixed("THE", arguments)?;
    let variable = Symbol::acl2("VAR");
    let test = types::test(specification, variable)?;
    let check = call("THE-CHECK", [test, quote(specification.clone()), variable.into()]);
    Ok(call("LET", [Value::list([Value::list([variable.into(), form.clone()])]), check]))
}

/// The letters between the C and R of `CADR` and its kin.
fn accessor_path(name: &[u8]) -> Option<&[u8]> {
    let path = name.strip_prefix(b"C")?.strip_suffix(b"R")?;
    ((2..=4).contains(&path.len()) && path.iter().all(|letter| b"AD".contains(letter)))
        .then_some(path)
}

fn accessor(name: Symbol, arguments: &[&Value]) -> Outcome<Value> {
    check_arity(name, 1, arguments)?;
    let path = accessor_path(name.name()).unwrap_or_default();
    Ok(path.iter().rfold(arguments[0].clone(), |form, &letter| {
        Value::list([if letter == b'A' { Symbol::CAR } else { Symbol::CDR }.into(), form])
    }))
}
