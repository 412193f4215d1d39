//! What generation takes from ACL2 besides definitions: code equations, declared types and tests.

use aij_core::{Guards, Symbol, Value};

use super::{Session, list, reply, request};
use crate::diagnostic::Diagnostic;
use crate::form::{call, quote};

/// One of ATJ's `:tests`. A Java value or array is given by its model, such as `(:INT 3)`.
#[derive(Clone, Debug)]
pub struct Test {
    /// Letters and digits.
    pub name: String,
    /// The target that it calls.
    pub function: Symbol,
    /// What it calls that with.
    pub arguments: Vec<Value>,
    /// ACL2's value for the call, or the list of its values.
    pub expected: Value,
}

impl Session {
    /// Replaces definitions by these `theorems`, and by those in the table `atj-equations`. This
    /// must come before any definition is fetched.
    pub fn use_equations(&mut self, theorems: &[Symbol]) -> Result<(), Vec<Diagnostic>> {
        let reply = self.ask("EQUATIONS", [list(theorems.iter().copied())])?;
        let refused = |entry: &Value| {
            Diagnostic::new(format!("`{}` cannot be a code equation", entry.car()))
                .note(format!("it {}", text(entry.cdr())))
        };
        if !reply.car().is_nil() {
            return Err(reply.car().iter().map(refused).collect());
        }
        for function in reply::symbols(reply.cdr())? {
            if !self.world.targets.contains(&function) {
                self.world.targets.push(function);
            }
        }
        Ok(())
    }

    /// The types that the book declares, in the form that `Declarations::from_table` reads.
    pub fn type_table(&mut self) -> Result<Value, Diagnostic> {
        let model_names = Value::list(crate::shallow::list_model_names().map(Value::string));
        self.compute("ATJX-TYPES", [quote(model_names), state()])
    }

    /// The functions for which Kestrel's ATJ would write a method. It has fewer natives than we
    /// do, so it also translates what their logical bodies call.
    pub fn functions_of_atj(
        &mut self,
        targets: &[Symbol],
        guards: Guards,
    ) -> Result<Vec<Symbol>, Diagnostic> {
        let arguments = [quote(list(targets.iter().copied())), flag(guards), state()];
        reply::symbols(&self.compute("ATJX-ATJ-FUNCTIONS", arguments)?)
    }

    /// Evaluates `form` to `((name call) ...)`, and then each call, which must be of a target.
    pub fn tests(
        &mut self,
        form: &Value,
        targets: &[Symbol],
        guards: Guards,
    ) -> Result<Vec<Test>, Vec<Diagnostic>> {
        let targets = list(targets.iter().copied());
        let tests = request("TESTS", [form.clone(), targets, flag(guards)]);
        let entries = self
            .process
            .request(&tests)
            .map_err(|cause| Diagnostic::new("ACL2 cannot evaluate the tests").note(cause))?;
        if entries.as_string().is_some() {
            return Err(Diagnostic::new(format!("the tests {}", text(&entries))).into());
        }
        let (mut tests, mut problems) = (Vec::new(), Vec::new());
        for entry in entries.iter() {
            match test(entry.car(), entry.cdr()) {
                Ok(test) => tests.push(test),
                Err(problem) => problems.push(problem),
            }
        }
        if problems.is_empty() { Ok(tests) } else { Err(problems) }
    }

    /// The value of a call of one of the exporter's functions.
    pub(super) fn compute<const N: usize>(
        &mut self,
        function: &str,
        arguments: [Value; N],
    ) -> Result<Value, Diagnostic> {
        self.ask("EVALUATE", [call(function, arguments), Value::T])
    }
}

/// A test from its name and `(function arguments value)`.
fn test(name: &Value, outcome: &Value) -> Result<Test, Diagnostic> {
    let is_name = |name: &[u8]| !name.is_empty() && name.iter().all(u8::is_ascii_alphanumeric);
    if !name.as_string().is_some_and(is_name) {
        return Err(Diagnostic::new(format!("{} cannot name a test", name.abbreviated()))
            .help("use a string of letters and digits"));
    }
    let Some(function) = outcome.car().as_symbol().filter(|_| outcome.as_cons().is_some()) else {
        let reason = text(outcome);
        let mut lines = reason.lines().filter(|line| !line.is_empty());
        let problem = Diagnostic::new(format!("the test {name} {}", lines.next().unwrap_or("")));
        let cause = lines.collect::<Vec<_>>().join("\n");
        return Err(if cause.is_empty() { problem } else { problem.note(cause) });
    };
    let (arguments, expected) = (outcome.cdr().car(), outcome.cdr().cdr().car());
    let arguments = arguments.iter().cloned().collect();
    Ok(Test { name: text(name), function, arguments, expected: expected.clone() })
}

fn text(string: &Value) -> String {
    String::from_utf8_lossy(string.as_string().unwrap_or_default()).into_owned()
}

pub(super) fn state() -> Value {
    Symbol::acl2("STATE").into()
}

/// ATJ's `:guards`.
fn flag(guards: Guards) -> Value {
    if guards == Guards::Ignore { Value::NIL } else { Value::T }
}
