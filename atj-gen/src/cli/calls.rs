//! From a user's form to a function and the values of its arguments.

use std::ffi::OsStr;

use aij_core::term::TermView;
use aij_core::{Definition, Guards, Program, Symbol, Term, Value};
use atj_gen::book::Book;
use atj_gen::diagnostic::{Diagnostic, Source};
use atj_gen::engine::Call;
use atj_gen::java::launcher::form_name;

use super::forms;

/// The one form in `text`, which reports call `name`, and its translation.
pub fn translate(
    book: &mut Book,
    name: &str,
    text: &OsStr,
) -> Result<(Value, Term), Vec<Diagnostic>> {
    let forms = forms::read(
        &Source::new(format!("<{name}>"), text.as_encoded_bytes()),
        book.form_package(),
    );
    let forms = forms.into_iter().collect::<Result<Vec<_>, _>>()?;
    let [(form, span)] = &forms[..] else {
        return Err(Diagnostic::new(format!(
            "expected one form as the {name}, found {}",
            forms.len()
        ))
        .into());
    };
    let placed = |problems: Vec<Diagnostic>| -> Vec<_> {
        problems.into_iter().map(|problem| problem.at(span.clone())).collect()
    };
    Ok((form.clone(), book.translate(&[form]).remove(0).map_err(placed)?))
}

/// The value of the closed `term`.
pub fn evaluate(book: &mut Book, term: &Term, guards: Guards) -> Result<Value, Diagnostic> {
    let callees: Vec<_> = term.calls().map(|(function, _)| function).collect();
    let program = Program::new(book.world_for(&callees)?, guards);
    program.define(Definition::top_level(form_name(1), term.clone())).expect("the term is closed");
    let value = program.function(form_name(1)).and_then(|form| form.call(&[], &mut Vec::new()));
    value.map_err(|failure| Diagnostic::new(failure.to_string()))
}

/// `term` with its arguments computed, if it is the call of a function.
pub fn as_call(book: &mut Book, term: &Term, guards: Guards) -> Result<Option<Call>, Diagnostic> {
    let TermView::Call(function, operands) = term.root().view() else { return Ok(None) };
    // A keyword names a function that the front end has made, which ACL2 does not know.
    if function == Symbol::RETURN_LAST || function.is_keyword() {
        return Ok(None);
    }
    let arguments = operands.map(|operand| match operand.as_constant() {
        Some(value) => Ok(value.clone()),
        None => evaluate(
            book,
            &Term::new(operand.as_value().clone()).expect("it is part of a term"),
            guards,
        ),
    });
    Ok(Some(Call { function, arguments: arguments.collect::<Result<_, _>>()? }))
}
