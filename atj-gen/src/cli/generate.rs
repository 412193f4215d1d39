//! `atj gen`, `atj export` and `atj jar`: the commands that write files.

use std::ffi::OsStr;
use std::path::Path;

use aij_core::{Guards, Package, Value, codec, reader};
use atj_gen::book;
use atj_gen::diagnostic::{Diagnostic, Source};
use atj_gen::java::Options;
use atj_gen::{runtime, select};

use super::arguments::{BookArguments, ExportArguments, GenArguments};
use super::job::Job;
use super::{Outcome, files, targets, terminal};

pub fn java(arguments: &GenArguments) -> Outcome {
    let GenArguments { targets: chosen, java_class, java_package, .. } = arguments;
    // These come before the book, which can take ACL2 a minute.
    let title = super::title(&chosen.source.book);
    let job = Job {
        options: Options::new(java_class, java_package.as_deref(), &title)?,
        output_dir: arguments.output_dir.clone(),
        guards: chosen.guards.into(),
        shallow: arguments.shallow,
        no_aij_types: arguments.no_aij_types,
        tests: None,
        covers_atj: false,
    };
    files::check_directory(&job.output_dir)?;
    if job.no_aij_types && job.guards == Guards::Ignore {
        return Err(Diagnostic::new("`--no-aij-types` cannot go with `--guards ignore`").into());
    }

    // The expected results of tests come from ACL2.
    let source = BookArguments {
        acl2: chosen.source.acl2 || arguments.tests.is_some(),
        ..chosen.source.clone()
    };
    let mut book = super::load(&source)?;
    let tests = arguments.tests.as_deref().map(read_tests).transpose()?;
    let targets = targets::chosen(&mut book, chosen)?;
    let written = Job { tests, ..job }.run(&mut book, &targets).map_err(|mut problems| {
        if let (true, Some(last)) = (chosen.functions.is_empty(), problems.last_mut()) {
            last.help.get_or_insert("name the functions that you want, after the book".into());
        }
        problems
    })?;
    written.unproved.iter().for_each(terminal::notice);
    written.caution.iter().for_each(|caution| terminal::notice(terminal::eight_bit(caution)));
    if source.verbose {
        let files = written.files.iter().map(|path| format!("Wrote {}", path.display()));
        written.methods.into_iter().chain(files).for_each(terminal::notice);
    }
    Ok(true)
}

/// The form is read after the book, whose packages it may use.
fn read_tests(text: &OsStr) -> Result<Value, Diagnostic> {
    reader::read_one(text.as_encoded_bytes(), Package::ACL2)
        .map_err(|error| Source::new("<tests>", text.as_encoded_bytes()).syntax_error(&error))
}

pub fn world(ExportArguments { targets: chosen, output }: &ExportArguments) -> Outcome {
    if !book::is_world(output) {
        let problem = Diagnostic::new(format!("{} does not end in .world", output.display()));
        return Err(problem.note("that is how atj tells a saved world from a book").into());
    }
    files::check_parent(output)?;

    let mut book = super::load(&chosen.source)?;
    let targets = targets::chosen(&mut book, chosen)?;
    let world = book.export(&targets)?;
    // A whole book is saved as it is: what cannot run is reported to whoever selects it.
    if !chosen.functions.is_empty() {
        select::check(&world, &targets, chosen.guards.into())?;
    }
    super::report_unproved(&mut book, &world, &targets, chosen.guards.into())?;
    files::replace(&[(output.clone(), &codec::encode_world(&world))])?;
    if chosen.source.verbose {
        let count = world.definitions().len();
        terminal::notice(format!("Wrote {count} functions to {}", output.display()));
    }
    Ok(true)
}

pub fn jar(output: &Path) -> Outcome {
    files::check_parent(output)?;
    files::replace(&[(output.into(), runtime::jar_bytes()?)])?;
    Ok(true)
}
