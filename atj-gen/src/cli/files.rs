//! Where output goes. It is written so that a failure leaves earlier output whole.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{env, fs, path};

use atj_gen::diagnostic::Diagnostic;
use tempfile::NamedTempFile;

/// Writes every file in full beside its destination, and only then renames them into place.
pub fn replace(files: &[(PathBuf, &[u8])]) -> Result<(), Diagnostic> {
    let staged = files.iter().map(|(path, bytes)| stage(path, bytes).map_err(|e| failed(path, &e)));
    for (file, destination) in staged.collect::<Result<Vec<_>, _>>()? {
        file.persist(&destination).map_err(|error| failed(&destination, &error.error))?;
    }
    Ok(())
}

/// Refuses a `directory` that does not exist.
pub fn check_directory(directory: &Path) -> Result<(), Diagnostic> {
    let missing = || {
        Diagnostic::new(format!("there is no directory {}", directory.display()))
            .help("create it, or name another")
    };
    directory.is_dir().then_some(()).ok_or_else(missing)
}

/// Refuses a `file` whose directory does not exist.
pub fn check_parent(file: &Path) -> Result<(), Diagnostic> {
    check_directory(&Path::new(".").join(file).with_file_name(""))
}

/// The report of a write that failed.
pub fn failed(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot write {}: {error}", path.display()))
        .help("check its directory's permissions and free space, or write elsewhere")
}

/// atj's directory in the one that the XDG `variable` names, or else in `fallback` under the home.
pub fn own_directory(variable: &str, fallback: &str) -> Option<PathBuf> {
    let chosen = env::var_os(variable).map(PathBuf::from).filter(|path| path.is_absolute());
    Some(chosen.or_else(|| Some(env::home_dir()?.join(fallback)))?.join("atj"))
}

fn stage(path: &Path, bytes: &[u8]) -> io::Result<(NamedTempFile, PathBuf)> {
    // Renaming onto a symbolic link would replace the link, not the file.
    let destination = fs::canonicalize(path).or_else(|_| path::absolute(path))?;
    if fs::metadata(&destination).is_ok_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    // Unlike a temporary file's own, these are the permissions of any new file.
    let mut file = tempfile::Builder::new()
        .prefix(".atj-")
        .make_in(destination.with_file_name(""), |path| fs::File::create_new(path))?;
    file.write_all(bytes)?;
    Ok((file, destination))
}
