//! Problems with the user's input, as data. Only the command line renders them.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;
use std::{fmt, fs, io};

use aij_core::reader::{ReadError, ReadErrorKind};
use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};

/// What some editors put at the start of a file in UTF-8.
pub const BYTE_ORDER_MARK: &[u8] = "\u{FEFF}".as_bytes();

/// One problem: what is wrong, where, how we got there and what to try.
///
/// ```
/// use atj_gen::diagnostic::{Diagnostic, Source};
///
/// let source = Source::new("book.lisp", b"(defun f (x)\n  (g x))".as_slice());
/// let problem = Diagnostic::new("`g` is not defined").at(source.span(15..20));
/// assert!(problem.to_string().contains("book.lisp:2:3"));
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Diagnostic {
    /// What is wrong: one line, in lower case, with no full stop.
    pub message: String,
    /// The text at fault.
    pub span: Option<Span>,
    /// Facts that explain the problem. A note may have several lines.
    pub notes: Vec<String>,
    /// What to try.
    pub help: Option<String>,
}

/// A named text, such as a book or a form from the command line. Clones share the bytes.
#[derive(Clone, PartialEq, Eq)]
pub struct Source {
    name: Arc<str>,
    bytes: Arc<[u8]>,
}

/// A range of bytes in a [`Source`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span {
    source: Source,
    range: Range<usize>,
}

impl Diagnostic {
    /// A problem with no place, notes or help.
    pub fn new(message: impl Into<String>) -> Self {
        Self { message: message.into(), span: None, notes: Vec::new(), help: None }
    }

    /// Places the problem, unless it has a place already: the innermost one is the most exact.
    #[must_use]
    pub fn at(mut self, span: Span) -> Self {
        self.span.get_or_insert(span);
        self
    }

    /// Adds a note.
    #[must_use]
    pub fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    /// Says what to try.
    #[must_use]
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// The report for a terminal, with no final newline. `Display` gives it without colour.
    pub fn render(&self, colour: bool) -> String {
        let mut group = Group::with_title(Level::ERROR.primary_title(&self.message));
        if let Some(span) = &self.span {
            let (text, range) = span.decode();
            group = group.element(
                Snippet::source(text)
                    .path(span.source.name())
                    .annotation(AnnotationKind::Primary.span(range)),
            );
        }
        let notes = self.notes.iter().map(|note| Level::NOTE.message(note));
        let help = self.help.iter().map(|help| Level::HELP.message(help));
        let renderer = if colour { Renderer::styled() } else { Renderer::plain() };
        renderer.render(&[group.elements(notes).elements(help)])
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.render(false))
    }
}

impl std::error::Error for Diagnostic {}

impl From<Diagnostic> for Vec<Diagnostic> {
    fn from(diagnostic: Diagnostic) -> Self {
        vec![diagnostic]
    }
}

impl Source {
    /// `name` is what reports call the text: a path, or a label such as `<form 1>`.
    pub fn new(name: impl Into<Arc<str>>, bytes: impl Into<Arc<[u8]>>) -> Self {
        Self { name: name.into(), bytes: bytes.into() }
    }

    /// The file at `path`, after any byte-order mark.
    pub fn read(path: &Path) -> io::Result<Self> {
        let bytes = fs::read(path)?;
        let text = bytes.strip_prefix(BYTE_ORDER_MARK).unwrap_or(&bytes);
        Ok(Self::new(path.display().to_string(), text))
    }

    /// What reports call the text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The text, which ACL2 reads as 8-bit characters.
    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    /// The part of `range` that lies within the text.
    pub fn span(&self, range: Range<usize>) -> Span {
        let end = range.end.min(self.bytes.len());
        Span { source: self.clone(), range: range.start.min(end)..end }
    }

    /// The problem that the reader has with this text.
    pub fn syntax_error(&self, error: &ReadError) -> Diagnostic {
        let rest = &self.bytes[error.span.start..];
        let problem = match (&error.kind, rest) {
            (ReadErrorKind::UnexpectedEnd, [b'(', ..]) => {
                let next_form =
                    rest.split(|&c| c == b'\n').skip(1).position(|l| l.starts_with(b"("));
                let help = match next_form.map(|skipped| error.line + 1 + skipped) {
                    Some(line) => format!("look for a missing `)` before the form on line {line}"),
                    None => "look for a missing `)`".into(),
                };
                Diagnostic::new("this parenthesis is never closed").help(help)
            }
            (ReadErrorKind::UnexpectedEnd, [b'"', ..]) => Diagnostic::new("this string never ends")
                .help("look for a missing `\"`, here or in an earlier string"),
            (ReadErrorKind::UnexpectedEnd, [b'#', b'|', ..]) => {
                Diagnostic::new("this comment never ends").help("close each `#|` with `|#`")
            }
            (ReadErrorKind::Invalid(reason), [b')', ..]) => Diagnostic::new(reason)
                .help("delete it, or look for an earlier `)` that ends the form too soon"),
            (kind, _) => Diagnostic::new(kind.to_string()),
        };
        problem.at(self.span(error.span.clone()))
    }
}

impl fmt::Debug for Source {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Source").field(&self.name).finish()
    }
}

impl Span {
    /// The text that the span lies in.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The byte offsets.
    pub fn range(&self) -> Range<usize> {
        self.range.clone()
    }

    /// The source as a terminal shows it, and the span within that.
    fn decode(&self) -> (String, Range<usize>) {
        let bytes = self.source.bytes();
        let mut text = String::from_utf8_lossy(&bytes[..self.range.start]).into_owned();
        let start = text.len();
        text += &String::from_utf8_lossy(&bytes[self.range()]);
        let end = text.len();
        text += &String::from_utf8_lossy(&bytes[self.range.end..]);
        (text, start..end)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_report_shows_place_notes_and_help() {
        let source = Source::new("book.lisp", b"(defun f (x)\n  (g x))\n".as_slice());
        let report = Diagnostic::new("`g` is not defined")
            .at(source.span(15..20))
            .at(source.span(0..21))
            .note("in `f`")
            .help("define it first");
        let expected = "\
error: `g` is not defined
 --> book.lisp:2:3
  |
2 |   (g x))
  |   ^^^^^
  |
  = note: in `f`
  = help: define it first";
        assert_eq!(report.to_string(), expected);
    }

    #[test]
    fn any_span_of_any_bytes_renders() {
        let source = Source::new("odd.lisp", b"\xff\"\xc3\xa9\"\r\n\0".as_slice());
        for start in 0..11 {
            for end in 0..11 {
                let report = Diagnostic::new("odd").at(source.span(start..end));
                assert!(report.to_string().contains("odd.lisp:"));
            }
        }
    }
}
