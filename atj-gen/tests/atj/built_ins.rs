//! Every primitive, native and function of the prelude, against real ACL2.

use aij_core::{Body, EvalError, Failure, Guards, Interpreter, Native, Program, Value};
use atj_gen::plain::{self, Session};

use crate::grid::{Grid, Operands, Outcome, Suite};

fn outcome(result: Result<Value, EvalError>) -> Outcome {
    match result.as_ref().map_err(EvalError::failure) {
        Ok(value) => Outcome::Value(value.clone()),
        // The guard of `search` explains itself with a hard error.
        Err(Failure::HardError { context, .. }) if context.to_string() == "SEARCH" => {
            Outcome::GuardViolation
        }
        Err(Failure::GuardViolation { .. }) => Outcome::GuardViolation,
        Err(_) => Outcome::Error,
    }
}

fn interpret(guards: Guards) {
    let Some(grid) = Grid::get() else { return };
    let suite = grid.suite(guards, Operands::Passed);
    let interpreter = Interpreter::new(&suite.world, guards);
    suite.check(|name, arguments| outcome(interpreter.call(name, arguments, &mut Vec::new())));
}

fn compile(guards: Guards, operands: Operands) {
    let Some(grid) = Grid::get() else { return };
    run_compiled(&grid.suite(guards, operands), guards);
}

fn run_compiled(suite: &Suite, guards: Guards) {
    let program = Program::new(suite.world.clone(), guards);
    suite.check(|name, arguments| {
        outcome(program.function(name).and_then(|probe| probe.call(arguments, &mut Vec::new())))
    });
}

#[test]
fn the_interpreter_gives_the_logical_values() {
    interpret(Guards::Ignore);
}

#[test]
fn the_interpreter_checks_the_guards() {
    interpret(Guards::Check);
}

#[test]
fn compiled_code_gives_the_logical_values() {
    compile(Guards::Ignore, Operands::Passed);
}

#[test]
fn compiled_code_checks_the_guards() {
    compile(Guards::Check, Operands::Passed);
}

#[test]
fn compiled_code_gives_the_logical_values_on_a_constant() {
    compile(Guards::Ignore, Operands::OneConstant);
}

#[test]
fn compiled_code_checks_the_guards_on_a_constant() {
    compile(Guards::Check, Operands::OneConstant);
}

#[test]
fn raw_lisp_gives_the_same_values_within_the_guards() {
    let Some(grid) = Grid::get() else { return };
    run_compiled(&grid.suite(Guards::Check, Operands::Passed).into_program_mode(), Guards::Check);
}

#[test]
fn the_prelude_declares_exactly_the_natives() {
    let functions = plain::built_in_functions();
    let world = Session::new().world_for(&functions);
    for &name in &functions {
        let definition = world.get(name).unwrap();
        let arity = (definition.body == Body::Native).then_some(definition.formals.len());
        let is_about_case = ["CASE", "ALPHA-CHAR-P", "STRING-EQUAL"]
            .iter()
            .any(|part| name.to_string().contains(part));
        let native = Native::named(name).filter(|_| !is_about_case);
        assert_eq!(arity, native.map(Native::arity), "{name}");
    }
    // A native that is named by a keyword is one that only the compiler calls. Those for the case
    // of a character serve ACL2 8.5, and the prelude defines their names as 8.7 does.
    for name in Native::ALL.iter().map(|native| native.symbol()) {
        assert!(name.is_keyword() || functions.contains(&name), "{name} is not in the prelude");
    }
}

#[test]
fn each_definition_of_the_prelude_loads_first() {
    for name in plain::built_in_functions() {
        let world = Session::new().world_for(&[name]);
        for definition in world.definitions() {
            let mut terms = definition.term().into_iter().chain([&definition.guard]);
            assert_eq!(terms.try_for_each(|term| world.check_calls(term)), Ok(()), "{name}");
        }
    }
    for name in plain::built_in_macros() {
        // Most refuse a call with no arguments, but only once they have loaded.
        if let Err(error) = Session::new().translate_form(&Value::list([name.into()])) {
            assert!(!error.to_string().contains("is not defined"), "{name}: {error}");
        }
    }
}
