//! Turns a FOR `loop$` into one recursive function.
//!
//! ACL2 translates it to stages that each make a list, such as
//! `(sum$ 'body (when$ 'test (from-to-by i j k)))`. The function makes none of these lists.

use aij_core::{Symbol, Value};

use super::syntax::{
    Generated, LambdaObject, Names, arguments_of, call, check_declared, constant, fill, is,
    list_elements, list_term, parts, quote, sequence, sequence_parts, split_conjunction, variables,
};

const OPERATORS: [Operator; 5] = [
    Operator { name: "SUM$", start: Some("'0"), end: "|so far|", step: "(binary-+ |so far| $0)" },
    Operator {
        name: "APPEND$",
        start: Some("'nil"),
        end: "(revappend |so far| 'nil)",
        step: "(revappend $0 |so far|)",
    },
    Operator { name: "COLLECT$", start: None, end: "'nil", step: "(cons $0 $1)" },
    Operator { name: "ALWAYS$", start: None, end: "'t", step: "(if $0 $1 'nil)" },
    Operator { name: "THEREIS$", start: None, end: "'nil", step: "(or $0 $1)" },
];

struct Operator {
    name: &'static str,
    /// The first value of the accumulator, `|so far|`, if there is one.
    start: Option<&'static str>,
    /// The loop's value when no element is left.
    end: &'static str,
    /// From the body's value `$0`: the next accumulator, or else the loop's value, given that of
    /// the rest of the loop, `$1`.
    step: &'static str,
}

/// The call that replaces `term`, and its function. If `is_checked`, they check the guards of the
/// stages, as unverified code does.
pub fn translate(
    term: &Value,
    is_checked: bool,
    names: &mut Names,
) -> Option<(Value, Vec<Generated>)> {
    let (operator, body) = OPERATORS.iter().find_map(|op| Some((op, Stage::of(op.name, term)?)))?;
    let earlier = |name, source| {
        Stage::of(name, source).filter(|stage| stage.outer.is_some() == body.outer.is_some())
    };
    let when = earlier("WHEN$", body.source);
    let until = earlier("UNTIL$", when.as_ref().unwrap_or(&body).source);
    let source = until.as_ref().or(when.as_ref()).unwrap_or(&body).source;
    let targets = match body.outer {
        Some(_) => list_elements(arguments_of::<1>("LOOP$-AS", source)?[0])?,
        None => vec![source.clone()],
    };

    let mut state = State::default();
    let cursors: Vec<_> = targets.iter().map(|target| state.cursor(target)).collect();
    let stages = [Some(&body), when.as_ref(), until.as_ref()].into_iter().flatten();
    for &variable in stages.flat_map(|stage| stage.outer.iter().flatten()) {
        if !state.formals.contains(&variable) {
            state.add(variable, variable.into(), variable.into());
        }
    }
    if let Some(start) = operator.start {
        let so_far = Symbol::acl2("so far");
        state.add(so_far, fill(start, &[]), so_far.into());
    }

    let name = names.next("loop$");
    let (end, skip) = (fill(operator.end, &[]), call(name, state.next.clone()));
    let mut pass = fill(operator.step, &[&body.applied_to(&cursors, is_checked), &skip]);
    if operator.start.is_some() {
        state.next.pop();
        pass = call(name, state.next.into_iter().chain([pass]));
    }
    if let Some(when) = when {
        pass = call(Symbol::IF, [when.applied_to(&cursors, is_checked), pass, skip]);
    }
    if let Some(until) = until {
        pass = call(Symbol::IF, [until.applied_to(&cursors, is_checked), end.clone(), pass]);
    }
    let go_on = |pass, cursor: &Cursor| call(Symbol::IF, [cursor.more.clone(), pass, end.clone()]);
    let body = cursors.iter().rfold(pass, go_on);
    let start = match state.checks.into_iter().filter(|_| is_checked).reduce(sequence) {
        None => call(name, state.initial),
        Some(checks) => {
            let checks = fill("(return-last 'mbe1-raw 'nil $0)", &[&checks]);
            let body = &sequence(checks, call(name, variables(&state.formals)));
            LambdaObject { formals: state.formals.clone(), body, guard: None }
                .applied_to(state.initial)
        }
    };
    Some((start, vec![Generated { name, formals: state.formals, outputs: 1, body }]))
}

/// A call such as `(when$ 'lambda source)` or `(when$+ 'lambda (list outer ...) source)`.
struct Stage<'t> {
    lambda: LambdaObject<'t>,
    /// In the second form, the variables from outside the loop that the lambda uses.
    outer: Option<Vec<Symbol>>,
    source: &'t Value,
}

impl<'t> Stage<'t> {
    /// A user's own call of `when$` in a loop's target is no stage: its guards are not the loop's.
    fn of(name: &str, term: &'t Value) -> Option<Self> {
        let (lambda, outer, source, last_formal) = match arguments_of(name, term) {
            Some([lambda, source]) => (lambda, None, source, "LOOP$-IVAR"),
            None => {
                let [lambda, outer, source] = arguments_of(&format!("{name}+"), term)?;
                let outer =
                    list_elements(outer)?.iter().map(Value::as_symbol).collect::<Option<_>>();
                (lambda, Some(outer?), source, "LOOP$-IVARS")
            }
        };
        let lambda = LambdaObject::of(constant(lambda)?)?;
        let is_stage = lambda.formals.len() == 1 + usize::from(outer.is_some())
            && is(&(*lambda.formals.last()?).into(), last_formal);
        is_stage.then_some(Self { lambda, outer, source })
    }

    /// The lambda only takes these lists apart, so the compiler never makes them.
    fn applied_to(&self, cursors: &[Cursor], is_checked: bool) -> Value {
        // The guard of the second form starts with four tests of the shapes of those lists.
        let tests = self.lambda.guard.filter(|_| is_checked).map(split_conjunction);
        let tests = tests.into_iter().flatten().skip(if self.outer.is_some() { 4 } else { 0 });
        let tests: Vec<_> = tests.cloned().collect();
        let body = &check_declared(tests.into_iter(), self.lambda.body.clone());
        let lambda = LambdaObject { formals: self.lambda.formals.clone(), body, guard: None };
        let elements = cursors.iter().map(|cursor| cursor.element.clone());
        match &self.outer {
            None => lambda.applied_to(elements),
            Some(outer) => {
                let outer: Vec<_> = variables(outer).collect();
                lambda.applied_to([list_term(outer.into_iter()), list_term(elements)])
            }
        }
    }
}

/// The bounds and step of a target `from ... to ... by`. If it has a type, ACL2 8.6 and later check
/// the three against that first: the second result is then a lambda of them that does so.
fn parse_range(target: &Value) -> Option<([&Value; 3], Option<Value>)> {
    if let Some(bounds) = arguments_of("FROM-TO-BY", target) {
        return Some((bounds, None));
    }
    let LambdaObject { formals, mut body, .. } = LambdaObject::of(target.car())?;
    let mut checks = quote(false);
    while let Some([check, rest]) = sequence_parts(body) {
        (checks, body) = (sequence(checks, check.clone()), rest);
    }
    let bounds = arguments_of::<3>("FROM-TO-BY", body)?;
    let lambda = Value::list([Symbol::LAMBDA.into(), Value::list(variables(&formals)), checks]);
    bounds
        .into_iter()
        .cloned()
        .eq(variables(&formals))
        .then_some((parts(target.cdr())?, Some(lambda)))
}

/// The function's formals, each with its first value and its next.
#[derive(Default)]
struct State {
    formals: Vec<Symbol>,
    initial: Vec<Value>,
    next: Vec<Value>,
    /// Terms over the formals that check the targets before the first iteration.
    checks: Vec<Value>,
}

/// Terms for whether a target has another element, and for that element.
struct Cursor {
    more: Value,
    element: Value,
}

impl State {
    fn cursor(&mut self, target: &Value) -> Cursor {
        if let Some(([from, to, by], type_checks)) = parse_range(target) {
            let (place, index) = (self.formals.len(), self.fixed_variable(from));
            let (to, by) = (self.fixed(to), self.fixed(by));
            let bounds = [index.clone(), to.clone(), by.clone()];
            self.checks.extend(type_checks.map(|lambda| Value::cons(lambda, Value::list(bounds))));
            let guard = "(if (integerp $0) (if (integerp $1) (posp $2) 'nil) 'nil)";
            self.require(fill(guard, &[&index, &to, &by]));
            self.next[place] = fill("(binary-+ $0 $1)", &[&index, &by]);
            let more = "(if (return-last 'mbe1-raw 't
                              (if (integerp $0)
                                  (if (integerp $1) (if (integerp $2) (< '0 $2) 'nil) 'nil)
                                'nil))
                            (if (< $1 $0) 'nil 't)
                          'nil)";
            return Cursor { more: fill(more, &[&index, &to, &by]), element: index };
        }
        let tails = arguments_of("TAILS", target).map(|[list]| list);
        let (place, rest) = (self.formals.len(), self.fixed_variable(tails.unwrap_or(target)));
        self.next[place] = call(Symbol::CDR, [rest.clone()]);
        if tails.is_some() {
            return Cursor { more: fill("(consp $0)", &[&rest]), element: rest };
        }
        self.require(fill("(true-listp $0)", &[&rest]));
        Cursor { more: fill("(not (endp $0))", &[&rest]), element: call(Symbol::CAR, [rest]) }
    }

    fn require(&mut self, test: Value) {
        self.checks.push(check_declared([test].into_iter(), quote(false)));
    }

    /// A term for the value that `term` has before the loop.
    fn fixed(&mut self, term: &Value) -> Value {
        constant(term).cloned().map_or_else(|| self.fixed_variable(term), quote)
    }

    fn fixed_variable(&mut self, term: &Value) -> Value {
        let variable = Symbol::acl2(format!("loop {}", self.formals.len()));
        self.add(variable, term.clone(), variable.into());
        variable.into()
    }

    fn add(&mut self, formal: Symbol, initial: Value, next: Value) {
        self.formals.push(formal);
        self.initial.push(initial);
        self.next.push(next);
    }
}
