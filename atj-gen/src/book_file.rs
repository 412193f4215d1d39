//! What both front ends know of the files of a book.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use aij_core::Symbol;
use aij_core::reader::Reader;

use crate::diagnostic::{Diagnostic, Source};

/// The file of the commands that come before certifying `book`, if there is one.
pub fn commands(book: &Path) -> Option<PathBuf> {
    let candidates = [book.with_extension("acl2"), book.with_file_name("cert.acl2")];
    candidates.into_iter().find(|file| file.is_file())
}

/// Whether `book` has been certified since it was written. The certificates of the books that it
/// includes may be stale, as some of Debian's are: `include-book` then reads their sources.
pub fn has_current_certificate(book: &Path) -> bool {
    let written = |file: &Path| file.metadata().and_then(|metadata| metadata.modified()).ok();
    // The certificate beside `name.lsp` is for `name.lisp`, which `include-book` would then load.
    book.extension().is_some_and(|extension| extension == "lisp")
        && written(&book.with_extension("cert"))
            .is_some_and(|certified| Some(certified) >= written(book))
}

/// The keywords for `:dir`, with their directories, in the file that `$ACL2_PROJECTS` names.
pub fn read_project_directories() -> Result<Vec<(Symbol, PathBuf)>, Diagnostic> {
    let Some(file) = std::env::var_os("ACL2_PROJECTS").filter(|name| !name.is_empty()) else {
        return Ok(Vec::new());
    };
    let unreadable = |error| {
        Diagnostic::new(format!(
            "cannot read {}, which ACL2_PROJECTS names: {error}",
            file.display()
        ))
    };
    let path = std::path::absolute(&file).map_err(unreadable)?;
    let source = Source::read(&path).map_err(unreadable)?;
    let mut reader = Reader::new(source.bytes());
    let mut directories = Vec::new();
    while let Some(key) = reader.read().map_err(|error| source.syntax_error(&error))? {
        let span = source.span(reader.last_span());
        let directory = reader.read().map_err(|error| source.syntax_error(&error))?;
        let keyword = key.as_symbol().filter(|key| key.is_keyword());
        let Some((keyword, directory)) =
            keyword.zip(directory.as_ref().and_then(|d| d.as_string()))
        else {
            let problem =
                Diagnostic::new("expected a keyword and a string in the file of ACL2_PROJECTS");
            return Err(problem.at(span).help("write each line as `:name \"directory\"`"));
        };
        directories.push((keyword, path.with_file_name("").join(OsStr::from_bytes(directory))));
    }
    Ok(directories)
}

/// How to define the keyword `name` for `:dir`.
pub fn suggest_directory(name: &str) -> String {
    format!(
        "get that project, and set ACL2_PROJECTS to a file with the line `:{name} \"DIRECTORY\"`, or \
         put `(add-include-book-dir! :{name} \"DIRECTORY\")` in cert.acl2"
    )
}

/// Refuses a file that ACL2 would read as nonsense, or as one long comment.
pub fn check_text(source: &Source) -> Result<(), Diagnostic> {
    let (name, text) = (source.name(), source.bytes());
    let problem = if text.iter().take(8).any(|&c| c < b'\t') {
        Diagnostic::new(format!("{name} is not 8-bit text")).help(
            "save a book as UTF-8 and not UTF-16; give a saved world a name that ends in .world",
        )
    } else if text.contains(&b'\r') && text.contains(&b';') && !text.contains(&b'\n') {
        Diagnostic::new(format!("the lines of {name} end in carriage returns alone"))
            .help("save it with LF or CRLF line ends: only a line feed ends a comment")
    } else {
        return Ok(());
    };
    Err(problem)
}
