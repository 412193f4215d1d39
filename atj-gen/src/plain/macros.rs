//! Defining and expanding macros.

use std::sync::Arc;

use aij_core::{Definition, Macro, Symbol, Term, Value};

use super::Session;
use super::declare::{Declared, Site};
use super::lambda_list::LambdaList;
use super::names::Meaning;
use super::problem::{Outcome, Problem};
use super::syntax::{call, keyword_name, quote, show};
use super::translate::{Outputs, Translator};

/// A macro that is ready to expand. The session's world has a function of the same name, which
/// returns the expansion in a list, or `NIL` if the macro's guard is false.
pub(super) struct Expander {
    name: Symbol,
    lambda_list: LambdaList,
    /// The guard, as it is best shown.
    guard: Value,
}

impl Session {
    /// Translates the parts of a `defmacro` that follow its name.
    pub(super) fn translate_macro(
        &mut self,
        name: Symbol,
        lambda_list: &Value,
        rest: &[&Value],
    ) -> Outcome<(Macro, Value)> {
        let variables = LambdaList::parse(lambda_list)?.variables;
        let declared = Declared::parse(rest, &variables, Site::Definition)?;
        if let Some(&(key, _)) = declared.xargs.iter().find(|(key, _)| keyword_name(key) != "GUARD")
        {
            let message = format!("{} in a macro's `xargs` needs ACL2", show(key.clone()));
            return Err(Problem::needs_acl2(message));
        }
        let written_guard = declared.guard();
        let mut translator = Translator::new(self);
        let guard = translator.term(&written_guard, &variables, Outputs::ONE)?;
        let body = translator.term(declared.body, &variables, Outputs::ONE)?;
        Ok((Macro { name, lambda_list: lambda_list.clone(), guard, body }, written_guard))
    }

    /// Makes `definition` ready to expand. A call that violates its guard is shown `guard`.
    pub(super) fn prepare_macro(&mut self, definition: &Macro, guard: Value) -> Outcome<Meaning> {
        let name = definition.name;
        let lambda_list = LambdaList::parse(&definition.lambda_list)?;
        let nil = || quote(Value::NIL);
        let expansion = call("CONS", [definition.body.as_value().clone(), nil()]);
        let body = call("IF", [definition.guard.as_value().clone(), expansion, nil()]);
        Term::new(body)
            .and_then(|body| {
                self.world.define(Definition::new(name, lambda_list.variables.clone(), body))
            })
            .map_err(|error| Problem::invalid(error.to_string()))?;
        Ok(Meaning::Macro(Arc::new(Expander { name, lambda_list, guard })))
    }

    /// Expands the macro call `form` by one step.
    pub(super) fn expand(&mut self, expander: &Expander, form: &Value) -> Outcome<Value> {
        let arguments = expander.lambda_list.bind(form)?;
        let result = self.run_macro(expander.name, &arguments)?;
        if result.is_nil() {
            let (name, guard) = (show(expander.name), show(expander.guard.clone()));
            return Err(Problem::invalid(format!(
                "the macro {name} does not accept these arguments"
            ))
            .note(format!("its guard is {guard}")));
        }
        Ok(result.car().clone())
    }
}
