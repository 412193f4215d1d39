//! `atj run`: evaluates forms through generated Java, on the JVM.

use std::path::Path;
use std::process::Stdio;
use std::{env, fs};

use atj_gen::diagnostic::Diagnostic;
use atj_gen::java::{Options, launcher};
use atj_gen::runtime;
use atj_gen::select::Selection;
use atj_gen::shallow;

use super::arguments::RunArguments;
use super::forms::{self, Batch};
use super::{Outcome, files, signals, terminal};

pub fn run(RunArguments { forms: arguments, shallow }: &RunArguments) -> Outcome {
    let mut book = super::load(&arguments.source)?;
    let guards = arguments.guards.into();
    let forms = forms::gather(&arguments.forms, book.form_package())?;
    let Batch { world, forms } = forms::prepare(&mut book, &forms, guards)?;
    let options = Options::new(Options::DEFAULT_CLASS, None, &super::title(book.path()))?;
    // ACL2 may hold gigabytes.
    drop(book);
    let problems: Vec<_> = forms.into_iter().filter_map(Result::err).flatten().collect();
    terminal::report(&problems);
    if world.targets.is_empty() {
        return Ok(problems.is_empty());
    }

    let selection = Selection::new(&world, &world.targets, guards)?;
    let program = if *shallow {
        shallow::launcher(&selection, &options)?
    } else {
        launcher::generate(&selection, &options)
    };
    let directory = tempfile::Builder::new().prefix("atj-").tempdir();
    let directory = directory.map_err(|error| files::failed(&env::temp_dir(), &error))?;
    let (source, jar) = (directory.path().join(program.path()), directory.path().join("aij.jar"));
    let (support_name, support_text) = launcher::SUPPORT_FILE;
    for (path, bytes) in [
        (&directory.path().join(support_name), support_text.as_bytes()),
        (&source, program.to_string().as_bytes()),
        (&jar, runtime::jar_bytes()?),
    ] {
        fs::write(path, bytes).map_err(|error| files::failed(path, &error))?;
    }
    Ok(launch(&source, &jar, *shallow)? && problems.is_empty())
}

/// Compiles and runs `source` and the files beside it in one JVM, which starts sooner than javac and then java.
fn launch(source: &Path, jar: &Path, shallow: bool) -> Result<bool, Diagnostic> {
    let mut command = runtime::jvm();
    command
        // Unless the code is shallow, most of the Java that runs is javac, once.
        .args((!shallow).then_some("-XX:TieredStopAtLevel=1"))
        // The heap and the stack keep their defaults.
        .args(["-XX:+UseSerialGC", "-cp"])
        .args([jar, source])
        .stdin(Stdio::null());
    let status =
        signals::run(&mut command).map_err(|error| runtime::missing_tool("java", &error))?;
    match status.code() {
        Some(code @ (0 | 1)) => Ok(code == 0),
        _ => Err(Diagnostic::new(format!("the JVM ended with {status}"))),
    }
}
