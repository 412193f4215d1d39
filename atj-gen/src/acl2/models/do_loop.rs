//! Turns a DO `loop$` into a tail-recursive function of its variables.
//!
//! ACL2 translates it to a call of `do$`, on lambdas that take an alist of the variables and
//! return `(token value alist)`. The function makes neither list.

use aij_core::{Symbol, Value};

use super::syntax::{
    Generated, LambdaObject, Names, arguments_of, bind, call, check_declared, constant, fill, is,
    list_elements, quote, sequence, sequence_parts, split_conjunction, variables,
};

/// The call that replaces `term`, and its functions. `source` is the quoted `loop$`. If
/// `is_checked`, they check the guards that the loop declares, as unverified code does.
pub fn translate(
    term: &Value,
    source: &Value,
    is_checked: bool,
    names: &mut Names,
) -> Option<(Value, Vec<Generated>)> {
    // The fifth argument has an element for each value: in ACL2 8.5 its default, later its type.
    let ([measure, alist, body, finally], values) = match arguments_of("DO$", term) {
        Some([measure, alist, body, finally, values, _]) => {
            ([measure, alist, body, finally], values)
        }
        None => {
            let [measure, alist, body, finally, defaults, _, _] = arguments_of("DO$", term)?;
            ([measure, alist, body, finally], defaults)
        }
    };
    let (formals, initial): (Vec<_>, Vec<_>) = bindings(alist)?.into_iter().unzip();
    let outputs = list_elements(values).map_or(1, |values| values.len().max(1));
    let (name, finish) = (names.next("loop$"), names.next("finally"));
    let (now, before) = (Symbol::acl2("measure"), Symbol::acl2("last measure"));

    let jump = |function, alist: &Value, last: Option<Symbol>| {
        map_tails(alist, Some(now), &mut |alist| {
            let bindings = bindings(alist)?;
            let value_of =
                |formal| Some(bindings.iter().find(|(name, _)| name == formal)?.1.clone());
            let values = formals.iter().map(value_of).collect::<Option<Vec<_>>>()?;
            Some(call(function, values.into_iter().chain(last.map(Value::from))))
        })
    };
    let open_checked = |lambda| {
        let guard = LambdaObject::of(constant(lambda)?)?.guard.filter(|_| is_checked);
        let tests = guard.map(|guard| open_guard(guard, &formals)).unwrap_or_default();
        Some(check_declared(tests.into_iter(), opened(lambda, &formals)?))
    };
    let pass = map_tails(&open_checked(body)?, Some(now), &mut |triple| match Exit::of(triple)? {
        Exit::Return(value) => Some(value),
        Exit::Finish(alist) => jump(finish, &alist, None),
        Exit::Continue(alist) => jump(name, &alist, Some(now)),
    })?;
    let finally =
        map_tails(&open_checked(finally)?, None, &mut |triple| match Exit::of(triple)? {
            Exit::Return(value) => Some(value),
            Exit::Finish(alist) | Exit::Continue(alist) => Some(sequence(alist, quote(false))),
        })?;

    // As in ACL2, only code in the logic evaluates the measure.
    let checked = fill(
        "(if (return-last 'mbe1-raw 't (if $0 (l< (car $1) (car $0)) 't))
             $2
           (hard-error 'do$ '\"The measure of ~x0 has failed to decrease.\"
                       (cons (cons '#\\0 $3) 'nil)))",
        &[&before.into(), &now.into(), &pass, source],
    );
    let measure = opened(measure, &formals)?;
    let measure = fill("(return-last 'mbe1-raw 'nil (cons (lex-fix $0) 'nil))", &[&measure]);
    let all: Vec<_> = formals.iter().copied().chain([before]).collect();
    let body = bind(now, measure, &all, checked);
    let functions = vec![
        Generated { name, formals: all, outputs, body },
        Generated { name: finish, formals, outputs, body: finally },
    ];
    let start = call(name, initial.into_iter().chain([quote(false)]));
    // This changes no value, and shows that the loop's is a df.
    let is_double = *values == quote(Value::list([Symbol::keyword("DF").into()]));
    Some((if is_double { fill("(to-df $0)", &[&start]) } else { start }, functions))
}

/// How a pass ends: with the term for a value, or that for an alist.
enum Exit {
    Return(Value),
    Finish(Value),
    Continue(Value),
}

impl Exit {
    fn of(triple: &Value) -> Option<Self> {
        let [token, value, alist] = list_elements(triple)?.try_into().ok()?;
        let token = constant(&token)?.as_symbol()?;
        if token == Symbol::keyword("RETURN") {
            // An alist that only lists variables has no effect to keep.
            let is_plain = bindings(&alist)?.iter().all(|(_, term)| term.as_symbol().is_some());
            return is_plain.then_some(Self::Return(value));
        }
        constant(&value)?;
        let finishes = token == Symbol::keyword("LOOP-FINISH");
        Some(if finishes { Self::Finish(alist) } else { Self::Continue(alist) })
    }
}

/// The variables and terms of `(list (cons 'variable term) ...)`.
fn bindings(alist: &Value) -> Option<Vec<(Symbol, Value)>> {
    let binding = |pair: &Value| {
        let [variable, term] = arguments_of("CONS", pair)?;
        Some((constant(variable)?.as_symbol()?, term.clone()))
    };
    list_elements(alist)?.iter().map(binding).collect()
}

/// The body of a quoted lambda over the alist, as a term over the loop's variables, `known`.
fn opened(lambda: &Value, known: &[Symbol]) -> Option<Value> {
    let body = LambdaObject::of(constant(lambda)?)?.body;
    if known.is_empty() {
        return Some(body.clone());
    }
    let inner = LambdaObject::of(body.car())?;
    let is_look_up =
        |(formal, term): (&Symbol, &Value)| known.contains(formal) && *term == look_up(*formal);
    let only_looks_up = inner.formals.iter().zip(body.cdr().iter()).all(is_look_up);
    only_looks_up.then(|| inner.applied_to(variables(&inner.formals)))
}

/// The conjuncts of the `guard` of a lambda over the alist, as terms over the loop's variables.
fn open_guard(guard: &Value, known: &[Symbol]) -> Vec<Value> {
    fn replace(term: &Value, look_ups: &[(Value, Symbol)]) -> Value {
        match look_ups.iter().find(|(look_up, _)| look_up == term) {
            Some(&(_, variable)) => variable.into(),
            None if term.as_cons().is_none() || constant(term).is_some() => term.clone(),
            None => {
                let arguments = term.cdr().iter().map(|argument| replace(argument, look_ups));
                Value::cons(term.car().clone(), Value::list(arguments))
            }
        }
    }
    let look_ups: Vec<_> = known.iter().map(|&variable| (look_up(variable), variable)).collect();
    let guard = if is(guard.car(), "DO-BODY-GUARD-WRAPPER") { guard.cdr().car() } else { guard };
    let conjuncts = split_conjunction(guard).into_iter();
    let of_variables = conjuncts.filter(|&conjunct| *conjunct != fill("(alistp alist)", &[]));
    of_variables.map(|conjunct| replace(conjunct, &look_ups)).collect()
}

fn look_up(variable: Symbol) -> Value {
    fill("(cdr (assoc-eq-safe '$0 alist))", &[&variable.into()])
}

/// Replaces each part of `term` that is in tail position. The replacements may use `extra`.
fn map_tails(
    term: &Value,
    extra: Option<Symbol>,
    replace: &mut dyn FnMut(&Value) -> Option<Value>,
) -> Option<Value> {
    if let Some([test, then, otherwise]) = arguments_of("IF", term) {
        let (then, otherwise) =
            (map_tails(then, extra, replace)?, map_tails(otherwise, extra, replace)?);
        Some(call(Symbol::IF, [test.clone(), then, otherwise]))
    } else if let Some([first, last]) = sequence_parts(term) {
        Some(sequence(first.clone(), map_tails(last, extra, replace)?))
    } else if let Some(LambdaObject { mut formals, body, .. }) = LambdaObject::of(term.car()) {
        formals.extend(extra);
        let lambda = LambdaObject { formals, body: &map_tails(body, extra, replace)?, guard: None };
        Some(lambda.applied_to(term.cdr().iter().cloned().chain(extra.map(Value::from))))
    } else {
        replace(term)
    }
}
