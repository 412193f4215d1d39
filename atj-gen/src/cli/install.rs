//! `atj book`: installs the book that defines `java::atj`.

use std::path::{Path, PathBuf};
use std::{env, fs, path};

use atj_gen::acl2::installed::{self, BOOKS};
use atj_gen::acl2::is_wild;
use atj_gen::diagnostic::Diagnostic;

use super::{Outcome, files, terminal};

pub fn book(directory: Option<&Path>) -> Outcome {
    let directory = directory.map_or_else(default_directory, |chosen| Ok(chosen.into()))?;
    let failed = |error| files::failed(&directory, &error);
    let directory = path::absolute(&directory).map_err(failed)?;
    if is_wild(&directory) {
        let problem = Diagnostic::new(format!("cannot install in {}", directory.display()));
        return Err(problem.note("Lisp misreads `*`, `?`, `[` or `\\` in a path").into());
    }
    let executable = env::current_exe()
        .map_err(|error| Diagnostic::new(format!("cannot find this executable: {error}")))?;
    fs::create_dir_all(&directory).map_err(failed)?;
    // Parallel builds may all install at once.
    let lock = fs::File::open(&directory).map_err(failed)?;
    lock.lock().map_err(failed)?;

    let sources = installed::sources(&executable);
    let paths = BOOKS.map(|book| directory.join(book).with_extension("lisp"));
    let books: Vec<_> = paths.into_iter().zip(sources.iter().map(Vec::as_slice)).collect();
    let mut is_current = true;
    for (path, source) in &books {
        let earlier = fs::read(path).ok();
        if earlier.as_ref().is_some_and(|text| !installed::is_ours(text)) {
            let problem = Diagnostic::new(format!("{} is another book", path.display()));
            return Err(problem.help("choose another directory with `--output-dir`").into());
        }
        is_current &= earlier.as_deref() == Some(source);
    }
    // Writing the same text again would void the certificates of the books that include these.
    if !is_current {
        files::replace(&books)?;
    }
    if !(is_current && installed::are_certified(&directory)) {
        terminal::notice("Certifying the book");
        if let Err(Diagnostic { message, notes, .. }) = installed::certify(&directory) {
            terminal::notice([vec![format!("warning: {message}")], notes].concat().join("\n"));
            terminal::notice("The book is not certified, so no certified book can include it.");
        }
    }
    let line = [directory.join(BOOKS[1]).as_os_str().as_encoded_bytes(), b"\n"].concat();
    super::output::write_bytes(&line)?;
    Ok(true)
}

fn default_directory() -> Result<PathBuf, Diagnostic> {
    files::own_directory("XDG_DATA_HOME", ".local/share").ok_or_else(|| {
        Diagnostic::new("there is no home directory").help("choose one with `--output-dir`")
    })
}
