//! `atj check`: says which functions cannot run, and why.

use aij_core::{Guards, Program, Symbol, World};
use atj_gen::census::Census;
use atj_gen::diagnostic::Diagnostic;
use atj_gen::engine::Jvm;
use atj_gen::shallow::Declarations;

use super::arguments::{Backend, CheckArguments};
use super::{Outcome, terminal};

pub fn check(arguments: &CheckArguments) -> Outcome {
    let mut book = super::load(&arguments.source)?;
    let (functions, guards) = (book.all_functions()?, arguments.guards.into());
    let world = book.world_for(&functions)?;
    let redefined = book.acl2().map(|session| session.redefined_functions()).transpose()?;
    let census = Census::new(&world, &functions, guards, redefined.unwrap_or_default());
    terminal::result(&census.to_string())?;
    let runnable = census.runnable();
    if arguments.compile.is_empty() || runnable.is_empty() {
        return Ok(true);
    }

    // As in `gen`, the stobjs get their classes.
    let roots = [runnable, &book.stobj_support(runnable)?].concat();
    let world = book.world_for(&roots)?;
    let roots = Census::new(&world, &roots, guards, Vec::new());
    // ACL2 may hold gigabytes that javac needs.
    drop(book);
    let mut problems = Vec::new();
    for &backend in &arguments.compile {
        match compile(backend, &world, roots.runnable(), guards) {
            Ok(how) => terminal::result(&format!("All {} compile {how}\n", runnable.len()))?,
            Err(found) => problems.extend(found),
        }
    }
    if problems.is_empty() { Ok(true) } else { Err(problems) }
}

/// Compiles `functions` and all that they call, and says how.
fn compile(
    backend: Backend,
    world: &World,
    functions: &[Symbol],
    guards: Guards,
) -> Result<&'static str, Vec<Diagnostic>> {
    match backend {
        Backend::Native => {
            let faults = Program::new(world.clone(), guards).compile(functions);
            let report = |fault| Diagnostic::new(format!("cannot make machine code: {fault}"));
            let problems: Vec<_> = faults.iter().map(report).collect();
            if problems.is_empty() { Ok("to machine code") } else { Err(problems) }
        }
        Backend::Deep => {
            Jvm::deep(world, functions, guards)?.load().map(|()| "as deep Java").map_err(Vec::from)
        }
        Backend::Shallow => {
            let jvm = Jvm::shallow(world, functions, guards, &Declarations::default());
            jvm?.load().map(|()| "as shallow Java").map_err(Vec::from)
        }
    }
}
