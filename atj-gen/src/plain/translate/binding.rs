//! The forms that bind names. All become calls of closed lambdas.

use aij_core::{Symbol, Term, Value};
use hashbrown::HashSet;

use super::{Outputs, Translator, check_arity};
use crate::plain::Session;
use crate::plain::declare::{self, Declared, Site};
use crate::plain::problem::{Outcome, Problem};
use crate::plain::syntax::{elements, exactly, quote, show};

/// A function that `flet` binds. Each call of it is a call of its lambda.
pub(super) struct LocalFunction {
    name: Symbol,
    pub(super) lambda: Value,
    pub(super) arity: usize,
    pub(super) outputs: Outputs,
}

impl Translator<'_> {
    /// Runs `work` with `variables` in scope.
    pub(super) fn binding<T>(
        &mut self,
        variables: &[Symbol],
        work: impl FnOnce(&mut Self) -> T,
    ) -> T {
        variables.iter().for_each(|&variable| *self.scope.entry(variable).or_default() += 1);
        let result = work(self);
        variables.iter().for_each(|&variable| *self.scope.entry(variable).or_default() -= 1);
        result
    }

    pub(super) fn local_function(&self, name: Symbol) -> Option<&LocalFunction> {
        self.local_functions.iter().rfind(|function| function.name == name)
    }

    pub(super) fn parallel_let(
        &mut self,
        arguments: &[&Value],
        outputs: Outputs,
    ) -> Outcome<Value> {
        let (bindings, rest) = split_bindings(arguments)?;
        let (names, forms): (Vec<_>, Vec<_>) = bindings.into_iter().unzip();
        let variables = declare::distinct_variables(names)?;
        let actuals = self.singles(&forms)?;
        let body = self.declared_body(&variables, rest, outputs)?;
        Ok(close(variables, body, actuals))
    }

    pub(super) fn sequential_let(
        &mut self,
        arguments: &[&Value],
        outputs: Outputs,
    ) -> Outcome<Value> {
        let (bindings, rest) = split_bindings(arguments)?;
        if bindings.len() > Term::MAX_DEPTH {
            let message = format!("`let*` has more than {} bindings", Term::MAX_DEPTH);
            return Err(Problem::invalid(message));
        }
        let variables = bindings.iter().map(|(name, _)| declare::variable(name));
        let variables = variables.collect::<Outcome<Vec<_>>>()?;
        let declared = Declared::parse(rest, &variables, Site::Binding)?;
        // A problem ends the whole translation, so the scope need not be restored after one.
        let mut levels = Vec::with_capacity(variables.len());
        for (&variable, (_, form)) in variables.iter().zip(bindings) {
            let actual = self.single(form)?;
            *self.scope.entry(variable).or_default() += 1;
            // As in ACL2, a type applies to every binding of its variable.
            levels.push((variable, actual, self.type_tests(&declared, &[variable])?));
        }
        let body = self.translate(declared.body, outputs)?;
        Ok(levels.into_iter().rfold(body, |body, (variable, actual, tests)| {
            *self.scope.entry(variable).or_default() -= 1;
            close(vec![variable], with_type_checks(tests, body), vec![actual])
        }))
    }

    pub(super) fn mv_let(&mut self, arguments: &[&Value], outputs: Outputs) -> Outcome<Value> {
        let [names, producer, rest @ ..] = arguments else {
            return Err(Problem::invalid("`mv-let` takes variables, a form and a body"));
        };
        let variables = declare::formals(names)?;
        if variables.len() < 2 {
            return Err(Problem::invalid("`mv-let` binds at least 2 variables")
                .help("bind a single value with `let`"));
        }
        let values = self.translate(producer, Outputs::Count(variables.len()))?;
        let body = self.declared_body(&variables, rest, outputs)?;
        let taken = free_variables(&body, &variables);
        let mut whole = Symbol::MV;
        for index in 0.. {
            if !taken.contains(&whole) {
                break;
            }
            whole = Symbol::acl2(format!("MV{index}"));
        }
        let part = |index| Value::list([Symbol::MV_NTH.into(), quote(index), whole.into()]);
        let parts = (0..variables.len()).map(part).collect();
        Ok(close(vec![whole], close(variables, body, parts), vec![values]))
    }

    /// A call whose head is not the name of a function.
    pub(super) fn lambda_call(
        &mut self,
        head: &Value,
        arguments: &[&Value],
        outputs: Outputs,
    ) -> Outcome<Value> {
        let parts = elements(head).unwrap_or_default();
        let ([_, formals, rest @ ..], Some(Symbol::LAMBDA)) = (&parts[..], head.car().as_symbol())
        else {
            return Err(Problem::invalid(format!("{} is not a function", show(head.clone())))
                .help("check the parentheses, or quote the list to mean data"));
        };
        let variables = declare::formals(formals)?;
        check_arity(Symbol::LAMBDA, variables.len(), arguments)?;
        let actuals = self.singles(arguments)?;
        let body = self.declared_body(&variables, rest, outputs)?;
        Ok(close(variables, body, actuals))
    }

    pub(super) fn flet(&mut self, arguments: &[&Value], outputs: Outputs) -> Outcome<Value> {
        let malformed = || Problem::invalid("`flet` takes a list of definitions and a body");
        let [definitions, declarations @ .., body] = arguments else { return Err(malformed()) };
        // These can only say whether to inline.
        if !declarations.iter().all(|form| declare::is_declare(form)) {
            return Err(malformed());
        }
        // The functions see no outer variable, and not each other.
        let scope = std::mem::take(&mut self.scope);
        let definitions = elements(definitions).ok_or_else(malformed)?.into_iter();
        let functions = definitions.map(|d| self.define_local(d).map_err(|p| p.within(d)));
        let functions = functions.collect::<Outcome<Vec<_>>>();
        self.scope = scope;

        let outer = self.local_functions.len();
        self.local_functions.extend(functions?);
        let term = self.translate(body, outputs);
        self.local_functions.truncate(outer);
        term
    }

    fn define_local(&mut self, definition: &Value) -> Outcome<LocalFunction> {
        let parts = elements(definition).unwrap_or_default();
        let [name, formals, rest @ ..] = &parts[..] else {
            return Err(Problem::invalid("a definition in `flet` is `(name (formal ...) body)`"));
        };
        let name = Session::definable(name)?;
        let formals = declare::formals(formals)?;
        let outputs = self.any_outputs();
        let body = self.declared_body(&formals, rest, outputs)?;
        Ok(LocalFunction { name, arity: formals.len(), lambda: lambda(formals, body), outputs })
    }

    /// The term for `forms`, which are declarations about `variables` and then a body.
    fn declared_body(
        &mut self,
        variables: &[Symbol],
        forms: &[&Value],
        outputs: Outputs,
    ) -> Outcome<Value> {
        let declared = Declared::parse(forms, variables, Site::Binding)?;
        self.binding(variables, |translator| {
            let tests = translator.type_tests(&declared, variables)?;
            Ok(with_type_checks(tests, translator.translate(declared.body, outputs)?))
        })
    }

    fn type_tests(&mut self, declared: &Declared, variables: &[Symbol]) -> Outcome<Vec<Value>> {
        declared.types_of(variables).map(|test| self.single(test)).collect()
    }
}

type Binding<'f> = (&'f Value, &'f Value);

/// The bindings of a `let` or `let*`, and the forms after them.
fn split_bindings<'a, 'f>(
    arguments: &'a [&'f Value],
) -> Outcome<(Vec<Binding<'f>>, &'a [&'f Value])> {
    let malformed = |form: &Value| {
        Problem::invalid(format!("{} is not a binding", show(form.clone())))
            .help("write the bindings as `((variable form) ...)`")
            .within(form)
    };
    let (&bindings, rest) =
        arguments.split_first().ok_or_else(|| Problem::invalid("the bindings are missing"))?;
    let binding = |form| {
        exactly::<2>(form).map(Binding::from).ok_or_else(|| malformed(form).within(bindings))
    };
    let bindings = elements(bindings).ok_or_else(|| malformed(bindings))?;
    Ok((bindings.into_iter().map(binding).collect::<Outcome<_>>()?, rest))
}

fn with_type_checks(tests: Vec<Value>, body: Value) -> Value {
    tests.into_iter().rfold(body, |body, test| {
        let check = Value::list([Symbol::CHECK_DCL_GUARDIAN.into(), test.clone(), quote(test)]);
        Value::list([Symbol::RETURN_LAST.into(), quote(Symbol::PROGN), check, body])
    })
}

fn lambda(formals: Vec<Symbol>, body: Value) -> Value {
    Value::list([Symbol::LAMBDA.into(), Value::list(formals.into_iter().map(Value::from)), body])
}

/// A call of a lambda that binds `formals`, and passes on the other variables of `body`.
fn close(mut formals: Vec<Symbol>, body: Value, mut actuals: Vec<Value>) -> Value {
    if formals.is_empty() {
        return body;
    }
    let others = free_variables(&body, &formals);
    actuals.extend(others.iter().copied().map(Value::from));
    formals.extend(others);
    Value::cons(lambda(formals, body), Value::list(actuals))
}

/// The variables of `term` other than `bound`. Lambdas are closed, so no body is walked twice.
fn free_variables(term: &Value, bound: &[Symbol]) -> Vec<Symbol> {
    let mut seen: HashSet<_> = bound.iter().copied().collect();
    let mut free = Vec::new();
    let mut pending = vec![term];
    while let Some(term) = pending.pop() {
        match term.as_symbol() {
            Some(variable) => free.extend(seen.insert(variable).then_some(variable)),
            None if term.car().as_symbol() == Some(Symbol::QUOTE) => {}
            None => pending.extend(term.cdr().iter()),
        }
    }
    free
}
