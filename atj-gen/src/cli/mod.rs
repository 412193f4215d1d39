//! The command line: the only part of the generator that writes to the user's files or terminal.

mod arguments;
mod bench;
mod calls;
mod check;
mod compare;
mod eval;
mod files;
mod forms;
mod from_acl2;
mod generate;
mod install;
mod job;
mod output;
mod prompt;
mod run;
mod signals;
mod targets;
mod terminal;

use std::ffi::{OsStr, OsString};
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;

use aij_core::{Guards, Package, Symbol, World, reader};
use atj_gen::book::Book;
use atj_gen::diagnostic::Diagnostic;
use clap::Parser;

use self::arguments::{BookArguments, Command};

/// Whether all went well, or else problems that are not reported yet.
type Outcome = Result<bool, Vec<Diagnostic>>;

pub fn main() -> ExitCode {
    let command = match Command::try_parse() {
        Ok(command) => command,
        Err(usage) if usage.use_stderr() => usage.exit(),
        Err(help) => {
            return finish(
                help.print().map(|()| true).map_err(|e| output::describe_error(e).into()),
            );
        }
    };
    let _scratch = signals::install();
    let outcome = match command {
        Command::Run(arguments) => run::run(&arguments),
        Command::Eval(arguments) => eval::eval(&arguments),
        Command::Gen(arguments) => generate::java(&arguments),
        Command::Compare(arguments) => compare::compare(&arguments),
        Command::Bench(arguments) => bench::bench(&arguments),
        Command::Check(arguments) => check::check(&arguments),
        Command::Export(arguments) => generate::world(&arguments),
        Command::Book { output_dir } => install::book(output_dir.as_deref()),
        Command::FromAcl2(arguments) => from_acl2::converse(&arguments),
        Command::Jar { output } => generate::jar(&output),
    };
    finish(outcome)
}

fn finish(outcome: Outcome) -> ExitCode {
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(problems) => {
            terminal::report(&problems);
            ExitCode::FAILURE
        }
    }
}

fn load(arguments: &BookArguments) -> Result<Book, Vec<Diagnostic>> {
    let progress = Rc::new(terminal::Spinner::new(arguments.verbose));
    if !arguments.acl2 && arguments.equations.is_empty() && arguments.logical_bodies.is_empty() {
        return Book::load(&arguments.book, progress);
    }
    let mut book = Book::load_with_acl2(&arguments.book, progress)?;
    let package = book.form_package();
    let read_names = |texts: &[OsString], kind| -> Result<Vec<_>, _> {
        texts.iter().map(|text| read_name(text, kind, package)).collect()
    };
    let session = book.acl2().expect("ACL2 has loaded the book");
    session.use_equations(&read_names(&arguments.equations, "theorem")?)?;
    session.use_logical_bodies(&read_names(&arguments.logical_bodies, "function")?)?;
    Ok(book)
}

/// Says, once, if `targets` can reach an `mbe` or a code equation that no certificate vouches for.
fn report_unproved(
    book: &mut Book,
    world: &World,
    targets: &[Symbol],
    guards: Guards,
) -> Result<(), Diagnostic> {
    book.report_unproved(world, targets, guards)?.into_iter().for_each(terminal::notice);
    Ok(())
}

/// The name of a `kind` of thing, read in `package`.
fn read_name(text: &OsStr, kind: &str, package: Package) -> Result<Symbol, Diagnostic> {
    let not_a_name =
        || Diagnostic::new(format!("`{}` is not the name of a {kind}", text.display()));
    let value = reader::read_one(text.as_encoded_bytes(), package)
        .map_err(|error| not_a_name().note(error.kind.to_string()))?;
    value.as_symbol().ok_or_else(not_a_name)
}

/// What generated comments call `book`: not its path, which differs between machines.
fn title(book: &Path) -> String {
    book.file_name().unwrap_or_default().to_string_lossy().into_owned()
}
