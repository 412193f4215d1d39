//! The prompt of `atj eval`, with editing and history.

use std::fs;
use std::path::PathBuf;

use aij_core::Guards;
use aij_core::reader::{ReadErrorKind, Reader};
use atj_gen::book::Book;
use atj_gen::diagnostic::{Diagnostic, Source};
use rustyline::error::ReadlineError;
use rustyline::history::{FileHistory, History};
use rustyline::{Config, DefaultEditor};

use super::output::OutputHost;
use super::{Outcome, eval, files, forms, signals, terminal};

/// Evaluates what the user types, until the end of input or `:q`.
pub fn converse(book: &mut Book, guards: Guards) -> Outcome {
    // History is a convenience: the prompt works where it cannot be read or kept.
    let (mut history, file) = (FileHistory::new(), history_file());
    let _ = file.as_ref().map(|file| history.load(file));
    terminal::notice("Ctrl-C stops an evaluation; Ctrl-D or :q leaves.");

    let failed = |error| Diagnostic::new(format!("cannot use the terminal: {error}"));
    let mut stobjs = None;
    while let Some(entry) = read_entry(&mut history).map_err(failed)? {
        let _ = history.add(entry.trim_end());
        let _ = file.as_ref().map(|file| history.append(file));
        let forms = forms::read(&Source::new("<input>", entry.as_bytes()), book.form_package());
        let is_interrupted = Some(signals::listen_for_interrupt());
        let mut host = OutputHost { is_interrupted, write_error: None };
        match eval::evaluate(book, &forms, guards, &mut stobjs, &mut host) {
            Err(problems) if host.write_error.is_some() => return Err(problems),
            Err(problems) => terminal::report(&problems),
            Ok(_) => {}
        }
    }
    Ok(true)
}

/// Lines up to one that completes its forms, unless the user leaves.
fn read_entry(history: &mut FileHistory) -> rustyline::Result<Option<String>> {
    // An editor keeps SIGINT to itself while it exists, so none does during an evaluation.
    let mut editor = DefaultEditor::with_history(Config::default(), std::mem::take(history))?;
    let mut text = String::new();
    while text.is_empty() || is_unfinished(&text) {
        match editor.readline(if text.is_empty() { "atj> " } else { "     " }) {
            Ok(line) => text.extend([&line, "\n"]),
            Err(ReadlineError::Interrupted) => text.clear(),
            Err(ReadlineError::Eof) => return Ok(None),
            Err(error) => return Err(error),
        }
    }
    *history = std::mem::take(editor.history_mut());
    Ok(Some(text).filter(|text| !text.trim().eq_ignore_ascii_case(":q")))
}

fn is_unfinished(text: &str) -> bool {
    let mut reader = Reader::new(text.as_bytes());
    loop {
        match reader.read() {
            Ok(Some(_)) => {}
            Ok(None) => return false,
            Err(error) => return matches!(error.kind, ReadErrorKind::UnexpectedEnd),
        }
    }
}

fn history_file() -> Option<PathBuf> {
    let directory = files::own_directory("XDG_STATE_HOME", ".local/state")?;
    fs::create_dir_all(&directory).ok()?;
    Some(directory.join("history"))
}
