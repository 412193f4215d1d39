//! From the record that `sources.lsp` keeps of a failure to a report: where, and what is missing.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::{env, fs};

use aij_core::Value;
use aij_core::reader::{ReadErrorKind, Reader};

use crate::book_file;
use crate::diagnostic::{Diagnostic, Source};

/// The macros that only an ACL2s image has at its prompt.
const ACL2S_MACROS: [&str; 10] = [
    "CHECK=",
    "DEFDATA",
    "DEFDATA-ALIAS",
    "DEFINEC",
    "DEFINECD",
    "DEFUNC",
    "DEFUNCD",
    "MODELING-START",
    "PROPERTY",
    "TEST?",
];

/// The form at which the loading of a source file stopped.
pub(super) struct LoadFailure {
    file: PathBuf,
    /// Of the end of the previous form, in bytes.
    offset: usize,
    /// The name of a keyword: `BOOK`, `COMMUNITY-BOOK`, `DIRECTORY`, `PACKAGE`, `MACRO`, `CYCLE`,
    /// `SYNTAX`, `LISP-ERROR` or `FORM`.
    kind: String,
    /// The name of what is missing.
    name: String,
    community_books: PathBuf,
    release: String,
}

impl LoadFailure {
    /// From `(community-books release file offset kind name)`.
    pub(super) fn new(reply: &Value) -> Option<Self> {
        let fields: Vec<_> = reply.iter().collect();
        let [community_books, release, file, offset, kind, name] = fields[..] else { return None };
        let path = |value: &Value| Some(PathBuf::from(OsStr::from_bytes(value.as_string()?)));
        let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
        Some(Self {
            file: path(file)?,
            offset: usize::try_from(offset.as_fixnum()?).ok()?,
            kind: text(kind.as_symbol()?.name()),
            name: text(name.as_string().unwrap_or_default()),
            community_books: path(community_books)?,
            release: text(release.as_string()?),
        })
    }

    /// Adds the location and the remedy to `report`, which has ACL2's message about `book`.
    pub(super) fn explain(mut self, mut report: Diagnostic, book: &Path) -> Diagnostic {
        let is_main = book.canonicalize().ok() == self.file.canonicalize().ok();
        let directory = env::current_dir().unwrap_or_default();
        let shown = self.file.strip_prefix(directory).unwrap_or(&self.file);
        if let Ok(source) = Source::read(if is_main { book } else { shown }) {
            // The source has no byte-order mark, but ACL2's offset counts one.
            let file_length = fs::metadata(&self.file).map_or(0, |file| file.len() as usize);
            let start =
                self.offset.saturating_sub(file_length.saturating_sub(source.bytes().len()));
            let mut reader = Reader::new(source.bytes());
            reader.seek(start);
            match reader.skip_form() {
                Err(error) => {
                    let syntax = source.syntax_error(&error);
                    return report
                        .notes
                        .into_iter()
                        .fold(syntax.note(report.message), Diagnostic::note);
                }
                Ok(false) => {}
                Ok(true) => {
                    let form = reader.last_span();
                    let line = source.bytes()[form.clone()].split(|&c| c == b'\n').next();
                    let end = form.start + line.map_or(0, <[u8]>::len);
                    report = report.at(source.span(form.start..end));
                    if self.kind == "SYNTAX"
                        && let Some(name) = find_missing_package(&source, form, &report.notes)
                    {
                        (self.kind, self.name) = ("PACKAGE".into(), name);
                    }
                }
            }
        }
        if let Some((cause, help)) = self.describe_missing() {
            report.notes = vec![cause];
            report = report.help(help);
        }
        match self.file.strip_prefix(&self.community_books) {
            Ok(name) if !is_main => {
                let (name, root) = (name.with_extension(""), self.community_books.display());
                let name = name.display();
                let note =
                    format!("the community book {name} is not certified, so atj read its source");
                report.note(note).help(format!(
                    "certify it with `build/cert.pl {name}` in {root}; on Debian, install acl2-books-certs"
                ))
            }
            _ => report,
        }
    }

    /// What ACL2 lacks, and how to get it.
    fn describe_missing(&self) -> Option<(String, String)> {
        let Self { name, release, .. } = self;
        let needs_acl2s = |cause| {
            let help = "set ACL2 to the path of an ACL2s image; the topic ACL2S-INSTALLATION of the \
                        ACL2 manual says how to get one";
            (format!("{cause} belongs to ACL2s, and this ACL2 is not ACL2s"), help.to_owned())
        };
        Some(match self.kind.as_str() {
            "BOOK" => (
                format!("the book \"{name}\" does not exist"),
                "the project may generate it, or keep it in a Git submodule: see its build \
                 instructions, or run `git submodule update --init`"
                    .into(),
            ),
            "COMMUNITY-BOOK" => (
                format!(
                    "{name}.lisp is not among the community books of {release}, in {}",
                    self.community_books.display()
                ),
                "books move between releases: set ACL2 to the release that the project uses, with \
                 its books from https://github.com/acl2/acl2 (on Debian, acl2-books-source)"
                    .into(),
            ),
            "DIRECTORY" => {
                let name = name.to_lowercase();
                (format!("no directory is known as `:{name}`"), book_file::suggest_directory(&name))
            }
            "PACKAGE" if matches!(name.as_str(), "ACL2S" | "ACL2S B" | "ACL2S BB") => {
                needs_acl2s(format!("the package \"{name}\""))
            }
            "PACKAGE" => (
                format!("the package \"{name}\" is not defined"),
                format!(
                    "put its `defpkg`, or an `include-book` of a book that has one, in {} or cert.acl2",
                    self.file.with_extension("acl2").file_name()?.display()
                ),
            ),
            "MACRO" if ACL2S_MACROS.contains(&name.as_str()) => {
                needs_acl2s(format!("`{}`", name.to_lowercase()))
            }
            "CYCLE" => (
                format!("the book \"{name}\" includes itself"),
                "move what the books share into a book of its own".into(),
            ),
            _ => return None,
        })
    }
}

/// The package of a symbol in `form` that Lisp's reader names in `messages`.
fn find_missing_package(
    source: &Source,
    form: std::ops::Range<usize>,
    messages: &[String],
) -> Option<String> {
    let message = messages.join(" ").to_uppercase();
    let words: Vec<_> = message.split([' ', '\n', '"', '.', ',', ':']).collect();
    let tokens = source.bytes()[form].split(|c| c.is_ascii_whitespace() || b"()'`,@".contains(c));
    let mut packages = tokens.filter_map(|token| match Reader::new(token).read().err()?.kind {
        ReadErrorKind::UnknownPackage(name) => Some(name.to_string()),
        _ => None,
    });
    packages.find(|name| words.contains(&"PACKAGE") && words.contains(&name.as_str()))
}
