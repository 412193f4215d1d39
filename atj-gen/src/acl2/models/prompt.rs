//! Forms whose values ACL2's prompt treats specially: stobjs, which keep their values from one form
//! to the next, and dfs, which print as `#d0.5`.

use aij_core::{Symbol, Term, Value, World};

use super::on_large_stack;
use super::stobj::status::check_validity;
use super::syntax::{bind, element, fill, quote, sequence};
use crate::plain::doubles;

/// The one free variable of a form that uses stobjs. It holds a table of them, by name.
pub fn stobjs_variable() -> Symbol {
    Symbol::acl2("the stobjs")
}

/// The term that makes that table.
pub fn no_stobjs() -> Term {
    Term::new(fill("(aij$make-table '0)", &[])).expect("that is a term")
}

/// What a form returns when it has printed its own value, as one that returns a stobj does.
pub fn printed_marker() -> Symbol {
    Symbol::keyword("value is printed")
}

/// `form`, whose free variables are the stobjs `inputs`, each with its creator, as a term over
/// [`stobjs_variable`]. `outputs` says which of its values are stobjs, and `doubles` has the
/// indices of those that are dfs.
pub(super) fn with_stobjs(
    form: Value,
    inputs: &[(Symbol, Symbol)],
    outputs: &[Option<Symbol>],
    doubles: &[usize],
) -> Value {
    bind_stobjs(form, inputs, outputs, doubles, |_| true)
}

/// As [`with_stobjs`], for a saved world, where only a stobj that `has_status` can be invalid.
pub(super) fn bind_stobjs(
    form: Value,
    inputs: &[(Symbol, Symbol)],
    outputs: &[Option<Symbol>],
    doubles: &[usize],
    has_status: impl Fn(Symbol) -> bool,
) -> Value {
    let (table, result) = (stobjs_variable(), Symbol::acl2("the result"));
    let mut body = form;
    if outputs.iter().any(Option::is_some) || !doubles.is_empty() {
        body = bind(result, body, &[table], keep_and_print(&result.into(), outputs, doubles));
    }
    let mut scope: Vec<_> =
        [table].into_iter().chain(inputs.iter().map(|(name, _)| *name)).collect();
    for &(name, creator) in inputs.iter().rev() {
        let stobj = "(or (cdr (aij$table-entry $0 $1))
                         ((lambda (new $0) (return-last 'progn (aij$table-put $0 $1 new) new)) ($2) $0))";
        let stobj = fill(stobj, &[&table.into(), &quote(name), &creator.into()]);
        let stobj = if has_status(name) { check_validity(&quote(name), &stobj) } else { stobj };
        scope.pop();
        body = bind(name, stobj, &scope, body);
    }
    body
}

/// `form`, made to print its own values if one is a df. `world` has the functions that it calls.
pub fn print_doubles(form: Term, world: &World) -> Term {
    let is_double = on_large_stack(|| doubles::infer_form(&form, world)).unwrap_or_default();
    let doubles: Vec<_> = (0..is_double.len()).filter(|&index| is_double[index]).collect();
    if doubles.is_empty() {
        return form;
    }
    let result = Symbol::acl2("the result");
    let print = keep_and_print(&result.into(), &vec![None; is_double.len()], &doubles);
    Term::new(bind(result, form.as_value().clone(), &[], print)).unwrap_or(form)
}

/// The stobjs are stored again, since a saved world's `swap-stobjs` may exchange their arrays.
fn keep_and_print(result: &Value, outputs: &[Option<Symbol>], doubles: &[usize]) -> Value {
    let print = |format: &str, value: &Value| {
        let text = "(fmt-to-comment-window $0 (cons (cons '#\\0 $1) 'nil) '0 'nil 'nil)";
        fill(text, &[&quote(Value::string(format)), value])
    };
    let is_single = outputs.len() == 1;
    let mut steps = Vec::new();
    for (index, output) in outputs.iter().enumerate() {
        let value = if is_single { result.clone() } else { element(index, result) };
        let before = if is_single {
            ""
        } else if index == 0 {
            "("
        } else {
            " "
        };
        if doubles.contains(&index) {
            steps.push(print(&format!("{before}#d~s0"), &fill("(df-string $0)", &[&value])));
            continue;
        }
        let Some(name) = *output else {
            steps.push(print(&format!("{before}~f0"), &value));
            continue;
        };
        let store =
            fill("(aij$table-put $0 $1 $2)", &[&stobjs_variable().into(), &quote(name), &value]);
        let shown = quote(Value::string(name.name().to_ascii_lowercase()));
        steps.extend([store, print(&format!("{before}<~s0>"), &shown)]);
    }
    steps.push(print(if is_single { "~%" } else { ")~%" }, &quote(false)));
    steps.into_iter().rfold(quote(printed_marker()), |rest, step| sequence(step, rest))
}
