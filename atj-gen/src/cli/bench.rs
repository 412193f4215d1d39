//! `atj bench`: times a user's call on each engine at hand.

use std::rc::Rc;
use std::time::Duration;

use aij_core::{Definition, Program, Symbol};
use atj_gen::acl2::{self, Process, Progress};
use atj_gen::book;
use atj_gen::diagnostic::Diagnostic;
use atj_gen::engine::timing::{self, Repeat, Timing, Untimed};
use atj_gen::engine::{Call, CompiledAcl2, Jvm, Reference};
use atj_gen::shallow::Declarations;
use atj_gen::{select, table};

use super::arguments::BenchArguments;
use super::{Outcome, calls, terminal};

/// The interpreter is left out of the table if one call takes it longer.
const INTERPRETER_TIMEOUT: Duration = Duration::from_secs(3);

type Started<'e> = Result<Box<dyn Repeat + 'e>, Vec<Diagnostic>>;

pub fn bench(BenchArguments { source, form, guards, time }: &BenchArguments) -> Outcome {
    let guards = (*guards).into();
    let mut book = super::load(source)?;
    let (form, term) = calls::translate(&mut book, "form", form)?;
    let direct = calls::as_call(&mut book, &term, guards)?;
    let mut world = book.world_for(&term.calls().map(|(callee, _)| callee).collect::<Vec<_>>())?;
    let (call, form) = match direct {
        Some(call) => (call, None),
        None => {
            let function = Symbol::acl2("timed form");
            world.define(Definition::top_level(function, term)).expect("the term is closed");
            (Call { function, arguments: Vec::new() }, Some(&form))
        }
    };
    let types = Declarations::from_table(&book.type_table()?)?;
    let (path, targets) = (book.path().to_owned(), [call.function]);
    super::report_unproved(&mut book, &world, &targets, guards)?;
    // ACL2 may hold gigabytes.
    drop(book);
    select::check(&world, &targets, guards)?;
    let failed = |failure: aij_core::EvalError| Diagnostic::new(failure.to_string());
    let native = || Program::new(world.clone(), guards).function(call.function).map_err(failed);
    let expected = native()?.call(&call.arguments, &mut Vec::new()).map_err(failed)?;

    let start_acl2 = || -> Started {
        let progress = Rc::new(terminal::Spinner::new(source.verbose));
        let process = Process::start(progress.clone())?;
        progress.started(&path, None);
        let loaded = CompiledAcl2::load(process, &path, &call, form);
        progress.finished();
        Ok(Box::new(loaded?))
    };
    let acl2 = (!book::is_world(&path)).then(|| CompiledAcl2::name(&acl2::program())).flatten();
    let engines: [(Option<&str>, &dyn Fn() -> _); 5] = [
        (Some("native"), &|| -> Started { Ok(Box::new(native()?)) }),
        (Some(Jvm::DEEP), &|| Ok(Box::new(Jvm::deep(&world, &targets, guards)?))),
        (Some(Jvm::SHALLOW), &|| Ok(Box::new(Jvm::shallow(&world, &targets, guards, &types)?))),
        (acl2.as_deref(), &start_acl2),
        (Some(Reference::NAME), &|| {
            Ok(Box::new(Reference::new(&world, guards, INTERPRETER_TIMEOUT)))
        }),
    ];

    let (mut timings, mut problems) = (Vec::new(), Vec::new());
    for (name, start) in engines.into_iter().filter_map(|(name, start)| Some((name?, start))) {
        let engine = start().map_err(|mut problems| Untimed::Broken(problems.remove(0)));
        let timing =
            engine.and_then(|mut engine| timing::measure(&mut *engine, &call, &expected, *time));
        let left_out = |cause: &str| terminal::notice(format!("note: {name} is left out: {cause}"));
        match timing {
            Ok(timing) => timings.push((name, timing)),
            Err(Untimed::Declined(cause)) => left_out(&cause),
            Err(Untimed::Broken(problem)) => {
                left_out(&[vec![problem.message], problem.notes].concat().join("\n  "))
            }
            Err(Untimed::Wrong(cause)) => {
                problems.push(
                    Diagnostic::new(format!("{name} differs from the native evaluator"))
                        .note(cause),
                );
            }
        }
    }
    terminal::result(&render(&timings))?;
    if problems.is_empty() { Ok(true) } else { Err(problems) }
}

fn render(timings: &[(&str, Timing)]) -> String {
    let fastest = timings.iter().map(|(_, timing)| timing.best).fold(f64::INFINITY, f64::min);
    let head = ["Engine", "First call", "Best", "Relative", "Calls"].map(String::from).into();
    let rows = timings.iter().map(|&(name, Timing { first, best, calls })| {
        let relative = format!("{:.2}", best / fastest);
        vec![
            name.into(),
            table::duration(first),
            table::duration(best),
            relative,
            calls.to_string(),
        ]
    });
    table::render(&[head].into_iter().chain(rows).collect::<Vec<_>>())
}
