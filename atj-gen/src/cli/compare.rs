//! `atj compare`: runs every engine on the same calls.

use std::ffi::OsStr;
use std::rc::Rc;

use aij_core::{Class, Definition, Guards, Symbol, World};
use atj_gen::book::Book;
use atj_gen::census::Census;
use atj_gen::compare::{Comparison, Row, Settings, report};
use atj_gen::diagnostic::Diagnostic;
use atj_gen::engine::{Acl2, Call, Engine, Jvm};
use atj_gen::select;
use atj_gen::shallow::Declarations;
use fastrand::Rng;
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::arguments::CompareArguments;
use super::{Outcome, calls, targets, terminal};

pub fn compare(arguments: &CompareArguments) -> Outcome {
    let CompareArguments { targets: chosen, tests, cases, time, sample, seed } = arguments;
    let (settings, guards) =
        (Settings { seed: *seed, cases: *cases, time: *time }, chosen.guards.into());
    let mut book = super::load(&chosen.source)?;
    let tests = tests.as_ref().map(|text| read_tests(&mut book, text, guards)).transpose()?;
    let tests = tests.unwrap_or_default();

    // A book may hold only tests, of the functions that it includes.
    let has_only_tests = chosen.functions.is_empty()
        && !chosen.all
        && book.own_functions().is_empty()
        && !tests.is_empty();
    let mut targets = if has_only_tests { Vec::new() } else { targets::chosen(&mut book, chosen)? };
    if chosen.functions.is_empty() {
        for test in &tests {
            targets.extend((!targets.contains(&test.function)).then_some(test.function));
        }
    }
    let world = book.world_for(&targets)?;
    let types = Declarations::from_table(&book.type_table()?)?;
    if let Some(size) = sample {
        targets = drawn(&world, &targets, guards, size.get(), *seed)?;
    }
    let targets = runnable(&world, targets, guards, chosen.functions.is_empty())?;
    super::report_unproved(&mut book, &world, &targets, guards)?;

    let mut engines: Vec<Box<dyn Engine>> = Vec::new();
    // Most of the time goes to javac, which uses one core.
    let (deep, shallow) = std::thread::scope(|scope| {
        let deep = scope.spawn(|| Jvm::deep(&world, &targets, guards));
        let shallow = Jvm::shallow(&world, &targets, guards, &types);
        (deep.join().expect("generating does not panic"), shallow)
    });
    engines.extend([deep?, shallow?].map(|jvm| Box::new(jvm) as Box<dyn Engine>));
    let path = book.path().to_owned();
    if let Some(session) = book.into_acl2().filter(|_| chosen.source.acl2) {
        let progress = Rc::new(terminal::Spinner::new(chosen.source.verbose));
        engines.push(Box::new(Acl2::new(session, path, progress, &world, guards)));
    }

    let mut comparison = Comparison::new(&world, guards, engines);
    let style = ProgressStyle::with_template("Comparing {msg} ({pos} of {len} done, {elapsed})");
    let bar = ProgressBar::new(targets.len() as u64).with_finish(ProgressFinish::AndClear);
    bar.set_style(style.expect("the template is valid"));
    let mut rows = Vec::new();
    for function in bar.wrap_iter(targets.iter().filter_map(|&name| world.get(name))) {
        bar.set_message(function.name.to_string());
        rows.push(comparison.run(function, &tests, settings)?);
    }

    terminal::result(&report::table(&comparison.names(), &rows))?;
    if sample.is_some() {
        terminal::result(&report::summary(&rows))?;
    }
    for notice in rows.iter().flat_map(|row| report::notices(row, settings)) {
        terminal::notice(terminal::eight_bit(&format!("note: {notice}")));
    }
    let differences: Vec<_> = rows.iter().filter_map(|row| row.difference.as_ref()).collect();
    for difference in &differences {
        terminal::result(&format!("\n{}", report::difference(difference)))?;
    }
    if rows.iter().all(|row| row.tests + row.generated == 0) {
        let help = "give calls with `--tests`";
        return Err(Diagnostic::new("no call was compared").help(help).into());
    }
    if differences.is_empty() && !rows.iter().any(Row::is_compared_on_all) {
        let help = "the notes above say why; give other calls with `--tests`";
        return Err(Diagnostic::new("no call had a result on every engine").help(help).into());
    }
    Ok(differences.is_empty())
}

/// The calls in the value of `text`, which has the form of ATJ's `:tests`.
fn read_tests(book: &mut Book, text: &OsStr, guards: Guards) -> Result<Vec<Call>, Vec<Diagnostic>> {
    let (_, term) = calls::translate(book, "tests", text)?;
    let list = calls::evaluate(book, &term, guards)?;
    let is_test = |test: &aij_core::Value| {
        test.is_true_list() && test.iter().count() == 2 && test.car().as_string().is_some()
    };
    if !list.is_true_list() || !list.iter().all(is_test) {
        let problem = Diagnostic::new(format!("{} is not a list of tests", list.abbreviated()));
        return Err(problem.help("write them as '((\"name\" (f 1 2)) ...)").into());
    }
    let terms = book.translate(&list.iter().map(|test| test.cdr().car()).collect::<Vec<_>>());
    let (mut tests, mut problems) = (Vec::new(), Vec::new());
    for (test, term) in list.iter().zip(terms) {
        let call = term.and_then(|term| {
            let call = calls::as_call(book, &term, guards)?;
            Ok(call.ok_or_else(|| Diagnostic::new("the form is not the call of a function"))?)
        });
        let place = |problem: Diagnostic| problem.note(format!("in the test {}", test.car()));
        match call {
            Ok(call) => tests.push(call),
            Err(found) => problems.extend(found.into_iter().map(place)),
        }
    }
    if problems.is_empty() { Ok(tests) } else { Err(problems) }
}

/// At most `size` of the guard-verified `functions` that can be compared, in their order.
fn drawn(
    world: &World,
    functions: &[Symbol],
    guards: Guards,
    size: usize,
    seed: u64,
) -> Result<Vec<Symbol>, Diagnostic> {
    let census = Census::new(world, functions, guards, Vec::new());
    let suits =
        |function: &Definition| function.class == Class::Verified && function.stobjs.is_none();
    let candidates =
        census.runnable().iter().filter(|&&name| world.get(name).is_some_and(|f| suits(f)));
    let mut chosen = Rng::with_seed(seed).choose_multiple(candidates.enumerate(), size);
    chosen.sort_unstable_by_key(|&(place, _)| place);
    let chosen: Vec<_> = chosen.into_iter().map(|(_, &name)| name).collect();
    match chosen.is_empty() {
        true => Err(Diagnostic::new("there is no guard-verified function to draw a sample from")),
        false => Ok(chosen),
    }
}

/// Those of `targets` that can be compared. Any other is an error, unless the user named none.
fn runnable(
    world: &World,
    targets: Vec<Symbol>,
    guards: Guards,
    is_lenient: bool,
) -> Result<Vec<Symbol>, Vec<Diagnostic>> {
    let all_run = select::check(world, &targets, guards).is_ok();
    let (mut kept, mut problems) = (Vec::new(), Vec::new());
    for target in targets {
        let verdict = if world.get(target).is_some_and(|function| function.stobjs.is_some()) {
            let problem = Diagnostic::new(format!("`{target}` cannot be compared"));
            Err(problem
                .note("it takes or returns a stobj; compare a caller that makes a local one")
                .into())
        } else if all_run {
            Ok(())
        } else {
            select::check(world, &[target], guards)
        };
        match verdict {
            Ok(()) => kept.push(target),
            Err(found) => problems.extend(found.into_iter().take(1)),
        }
    }
    if kept.is_empty() || !is_lenient && !problems.is_empty() {
        return Err(problems);
    }
    for Diagnostic { message, notes, .. } in problems {
        let reason = notes.first().map_or("", String::as_str);
        terminal::notice(format!("note: {message}, and is left out: {reason}"));
    }
    Ok(kept)
}
