//! `atj eval`: evaluates forms in this process.

use std::io::{self, IsTerminal};

use aij_core::{EvalError, Failure, Guards, Host, Limits, Program, Symbol, Value};
use atj_gen::acl2::prompt::printed_marker;
use atj_gen::book::Book;
use atj_gen::java::launcher::form_name;

use super::arguments::FormArguments;
use super::forms::{self, Batch, Form};
use super::output::{self, OutputHost};
use super::{Outcome, prompt, terminal};

pub fn eval(arguments: &FormArguments) -> Outcome {
    let mut book = super::load(&arguments.source)?;
    let guards = arguments.guards.into();
    if arguments.forms.is_empty() && io::stdin().is_terminal() {
        return prompt::converse(&mut book, guards);
    }
    let forms = forms::gather(&arguments.forms, book.form_package())?;
    evaluate(&mut book, &forms, guards, &mut None, &mut OutputHost::default())
}

/// Prints the value of each form, or why it has none. `stobjs` is what earlier forms have left.
pub fn evaluate(
    book: &mut Book,
    forms: &[Form],
    guards: Guards,
    stobjs: &mut Option<Value>,
    host: &mut OutputHost,
) -> Outcome {
    let Batch { world, forms } = forms::prepare(book, forms, guards)?;
    let program = Program::new(world, guards);
    let mut all_well = true;
    for form in forms {
        let result = form.map(|name| print_value(&call(&program, name, stobjs, host)?, host));
        if let Some(error) = host.write_error.clone() {
            return Err(error.into());
        }
        match result {
            Ok(Ok(())) => continue,
            Ok(Err(failure)) => {
                // Like values, messages go out in ACL2's own 8-bit characters.
                terminal::notice(terminal::eight_bit(&format!("error: {failure}")));
                remedy(failure.failure()).into_iter().for_each(terminal::notice);
            }
            Err(problems) => terminal::report(&problems),
        }
        all_well = false;
    }
    Ok(all_well)
}

/// Fails if the user interrupts. A failed write is left in `host`.
fn print_value(value: &Value, host: &mut OutputHost) -> Result<(), EvalError> {
    if host.write_error.is_none() && value.as_symbol() != Some(printed_marker()) {
        let written = (host as &mut dyn Host).run_interruptibly(|| output::write_value(value))?;
        host.write_error = written.err();
    }
    Ok(())
}

fn call(
    program: &Program,
    form: Symbol,
    stobjs: &mut Option<Value>,
    host: &mut dyn Host,
) -> Result<Value, EvalError> {
    let function = program.function(form)?;
    if function.arity() > 0 && stobjs.is_none() {
        *stobjs = Some(program.function(form_name(0))?.call(&[Value::NIL], host)?);
    }
    function.call(&stobjs.as_slice()[..function.arity()], host)
}

/// What to try about a limit.
fn remedy(failure: &Failure) -> Option<String> {
    let (cause, variable) = match failure {
        Failure::StackExhausted(1..) => ("recursion", Limits::STACK_VARIABLE),
        Failure::HeapExhausted(1..) => ("allocation", Limits::HEAP_VARIABLE),
        _ => return None,
    };
    Some(format!("help: look for endless {cause}, or set {variable} to a higher limit"))
}
