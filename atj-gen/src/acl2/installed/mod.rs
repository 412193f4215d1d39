//! The books that `atj book` installs.

use std::io::{Seek, Write};
use std::path::Path;

use super::process::{self, excerpt, path_value, program};
use crate::diagnostic::Diagnostic;

/// The names of the books, each after those that it includes. Users include the last.
pub const BOOKS: [&str; 2] = ["generator", "atj"];

/// No Lisp exits with this code by accident.
const SUCCESS: i32 = 42;

/// The text of each of [`BOOKS`], tied to `executable`.
pub fn sources(executable: &Path) -> [Vec<u8>; 2] {
    let (before, after) =
        include_str!("generator.lisp").split_once("EXECUTABLE").expect("the book has a blank");
    let path = path_value(executable).printed().to_bytes();
    [[before.as_bytes(), &path, after.as_bytes()].concat(), include_bytes!("atj.lisp").into()]
}

/// Whether `text` is one of these books, of any version.
pub fn is_ours(text: &[u8]) -> bool {
    String::from_utf8_lossy(text).contains("Written by \"atj book\"")
}

/// Whether ACL2 accepts the certificates of the books in `directory`.
pub fn are_certified(directory: &Path) -> bool {
    // The two are certified together, and only the first is quick to include.
    let include = r#"(include-book "generator" :ttags ((:oslib)) :uncertified-okp nil)"#;
    directory.join("atj.cert").is_file() && run(directory, include).is_ok()
}

/// Certifies the books in `directory`. With no compiled file, they serve every host Lisp.
pub fn certify(directory: &Path) -> Result<(), Diagnostic> {
    BOOKS.iter().try_for_each(|book| {
        run(directory, &format!("(certify-book \"{book}\" 1 nil :ttags ((:oslib)))"))
    })
}

/// Runs a command in a fresh ACL2 that knows the package `JAVA`.
fn run(directory: &Path, command: &str) -> Result<(), Diagnostic> {
    let directory = path_value(&directory.join("")).printed().to_bytes();
    let rest = format!(
        ") (include-book \"kestrel/java/portcullis\" :dir :system)
         (er-progn {command} (value (good-bye {SUCCESS})))"
    );
    let output = tempfile::tempfile().and_then(|mut script| {
        script.write_all(&[b"(set-cbd ", &directory[..], rest.as_bytes()].concat())?;
        script.rewind()?;
        process::command(&program()).stdin(script).output()
    });
    let output = output.map_err(|error| {
        Diagnostic::new(format!("cannot run ACL2 as `{}`: {error}", program().display()))
    })?;
    if output.status.code() == Some(SUCCESS) {
        return Ok(());
    }
    let lines: Vec<_> = String::from_utf8_lossy(&output.stdout).lines().map(Into::into).collect();
    Err(Diagnostic::new("ACL2 cannot certify the book").note(excerpt(&lines)))
}
