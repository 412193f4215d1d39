//! ACL2's reader: 8-bit text in, values out.
//!
//! Nesting is bounded only by memory, and time is linear in the text but for huge numbers.

mod atom;
mod backquote;
mod double;
mod lexer;
#[cfg(test)]
mod tests;

use std::ops::Range;

use hashbrown::HashMap;

use crate::number::Fraction;
use crate::{Complex, Package, Symbol, Value};
use backquote::Markers;
use lexer::{Lexer, Prefix, Token};

/// A range of bytes in the text.
pub type Span = Range<usize>;

/// Why text could not be read, and where.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{kind}, at line {line}, column {column}")]
pub struct ReadError {
    /// What is wrong.
    pub kind: ReadErrorKind,
    /// The text that is wrong. For an unexpected end, the start of what was left open.
    pub span: Span,
    /// The line on which the span starts, from 1.
    pub line: usize,
    /// The byte of that line at which it starts, from 1.
    pub column: usize,
}

/// What is wrong with some text.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ReadErrorKind {
    /// The text ends inside a form or a comment. More text could mend it.
    #[error("the text ends before this is complete")]
    UnexpectedEnd,
    /// A package is named that is not defined.
    #[error("the package {0} is not defined")]
    UnknownPackage(String),
    /// ACL2 can read this syntax, but this reader cannot.
    #[error("the syntax {0} is not supported")]
    Unsupported(String),
    /// The text is not ACL2, for this reason.
    #[error("{0}")]
    Invalid(String),
}

fn invalid(reason: impl Into<String>) -> ReadErrorKind {
    ReadErrorKind::Invalid(reason.into())
}

/// The one form in `text`, with `package` as the current package.
///
/// ```
/// use aij_core::{Package, reader};
///
/// let value = reader::read_one(b"(a #xff . \"b\") ; a comment", Package::ACL2)?;
/// assert_eq!(value.to_string(), "(A 255 . \"b\")");
/// # Ok::<(), reader::ReadError>(())
/// ```
pub fn read_one(text: impl AsRef<[u8]>, package: Package) -> Result<Value, ReadError> {
    let mut reader = Reader::new(text.as_ref());
    reader.set_package(package);
    let form = reader.read()?;
    let (token, span) = reader.lexer.next().map_err(|problem| reader.locate(problem))?;
    match (form, token) {
        (Some(form), Token::End) => Ok(form),
        (Some(_), _) => Err(reader.locate((invalid("there is more after the first form"), span))),
        (None, _) => Err(reader.locate((invalid("there is no form"), span))),
    }
}

/// A [`ReadError`] whose line has not been counted.
type Problem = (ReadErrorKind, Span);

/// Reads the forms of a text, one at a time.
pub struct Reader<'t> {
    lexer: Lexer<'t>,
    package: Package,
    last_span: Span,
    /// Each holds its value, so that no other can take the address.
    spans: Option<HashMap<u64, (Value, Span)>>,
    /// An offset and its line, so that many errors in one text need not each count from the start.
    counted: (usize, usize),
}

/// Something begun, which later forms complete.
enum Open {
    /// Its elements start at this index, and, after a dot, its tail is at that one.
    List {
        first: usize,
        dot: Option<usize>,
    },
    Prefix(Prefix),
    /// `#!` and its package have been read; this is the package to go back to.
    InPackage(Package),
}

impl<'t> Reader<'t> {
    /// How deep backquotes may nest with no comma between. Each multiplies the size of a form.
    pub const MAX_BACKQUOTES: usize = 5;

    /// A reader at the start of `text`, in package ACL2.
    pub fn new(text: &'t [u8]) -> Self {
        Package::define_standard();
        let lexer = Lexer { text, offset: 0 };
        Self { lexer, package: Package::ACL2, last_span: 0..0, spans: None, counted: (0, 1) }
    }

    /// Makes `package` the current package for later forms.
    pub fn set_package(&mut self, package: Package) {
        self.package = package;
    }

    /// Keeps the places of the lists and strings read from now on, for [`span_of`](Self::span_of).
    pub fn record_spans(&mut self) {
        self.spans.get_or_insert_default();
    }

    /// Where this very list or string was read.
    pub fn span_of(&self, value: &Value) -> Option<Span> {
        Some(self.spans.as_ref()?.get(&value.identity())?.1.clone())
    }

    /// Where the form is that was last read or skipped.
    pub fn last_span(&self) -> Span {
        self.last_span.clone()
    }

    /// How many bytes have been consumed.
    pub fn offset(&self) -> usize {
        self.lexer.offset
    }

    /// Goes on from this offset.
    pub fn seek(&mut self, offset: usize) {
        self.lexer.offset = offset.min(self.lexer.text.len());
    }

    /// The next form, or `None` if only comments and white space are left.
    pub fn read(&mut self) -> Result<Option<Value>, ReadError> {
        self.form().map_err(|problem| self.locate(problem))
    }

    /// Passes over the next form, whatever packages and syntax it uses, and says if there was one.
    pub fn skip_form(&mut self) -> Result<bool, ReadError> {
        let span = self.lexer.skip_form().map_err(|problem| self.locate(problem))?;
        Ok(span.map(|span| self.last_span = span).is_some())
    }

    fn form(&mut self) -> Result<Option<Value>, Problem> {
        let mut open: Vec<(Open, Span)> = Vec::new();
        let mut elements = Vec::new();
        let mut package = self.package;
        let mut markers = Markers::default();
        let mut backquotes = 0;
        loop {
            let (token, mut span) = self.lexer.next()?;
            let here = |kind| (kind, span.clone());
            let text = &self.lexer.text[span.clone()];
            let mut value = match token {
                Token::Word => atom::word(text, package).map_err(here)?,
                Token::String => atom::string(text),
                Token::Character => atom::character(&text[2..]).map_err(here)?,
                Token::Double => double::read(&text[2..]).map_err(here)?,
                Token::Radix { radix, digits } => {
                    atom::in_radix(&text[digits..], radix).map_err(here)?
                }
                Token::Other { .. } => return Err(here(atom::refusal(text))),
                Token::End => {
                    let outermost = open.into_iter().next();
                    return outermost
                        .map_or(Ok(None), |(_, at)| Err((ReadErrorKind::UnexpectedEnd, at)));
                }
                Token::Open => {
                    open.push((Open::List { first: elements.len(), dot: None }, span));
                    continue;
                }
                Token::Dot => match open.last_mut() {
                    Some((Open::List { first, dot: dot @ None }, _)) if elements.len() > *first => {
                        *dot = Some(elements.len());
                        continue;
                    }
                    _ => return Err(here(invalid("a dot goes only before the tail of a list"))),
                },
                Token::Close => match open.pop() {
                    Some((Open::List { first, dot }, opening)) => {
                        let tail = match dot {
                            None => Value::NIL,
                            Some(at) if at + 1 == elements.len() => elements.remove(at),
                            Some(_) => return Err(here(invalid("a dot needs one form after it"))),
                        };
                        span.start = opening.start;
                        Value::list_with_tail(elements.drain(first..), tail)
                    }
                    Some((_, prefix)) => {
                        return Err((invalid("this needs a form after it"), prefix));
                    }
                    None => return Err(here(invalid("this parenthesis closes nothing"))),
                },
                Token::Prefix(prefix) => {
                    match prefix {
                        Prefix::Backquote if backquotes == Self::MAX_BACKQUOTES => {
                            let reason =
                                format!("backquotes are nested more than {backquotes} deep");
                            return Err(here(invalid(reason)));
                        }
                        Prefix::Backquote => backquotes += 1,
                        Prefix::Comma | Prefix::Splice if backquotes == 0 => {
                            return Err(here(invalid("this comma is not inside a backquote")));
                        }
                        Prefix::Comma | Prefix::Splice => backquotes -= 1,
                        _ => {}
                    }
                    open.push((Open::Prefix(prefix), span));
                    continue;
                }
            };
            // Completes each prefix that waits for this value.
            loop {
                if let Some(spans) = &mut self.spans
                    && (value.as_cons().is_some() || value.as_string().is_some())
                {
                    spans.insert(value.identity(), (value.clone(), span.clone()));
                }
                let is_list = |(open, _): &mut (Open, Span)| matches!(open, Open::List { .. });
                let Some((waiting, start)) = open.pop_if(|open| !is_list(open)) else {
                    if open.is_empty() {
                        self.last_span = span;
                        return Ok(Some(value));
                    }
                    elements.push(value);
                    break;
                };
                span.start = start.start;
                let here = |kind| (kind, span.clone());
                value = match waiting {
                    Open::Prefix(Prefix::Quote) => quoted(value),
                    Open::Prefix(Prefix::Function) => {
                        Value::list([Package::COMMON_LISP.intern("FUNCTION").into(), value])
                    }
                    Open::Prefix(Prefix::Complex) => complex(&value).map_err(here)?,
                    Open::Prefix(Prefix::Backquote) => {
                        backquotes -= 1;
                        markers.expand(&value).map_err(here)?
                    }
                    Open::Prefix(prefix @ (Prefix::Comma | Prefix::Splice)) => {
                        backquotes += 1;
                        markers.mark(value, prefix == Prefix::Splice)
                    }
                    Open::Prefix(Prefix::Package) => {
                        let name = value.as_symbol().map(Symbol::name).or(value.as_string());
                        let name =
                            name.ok_or_else(|| here(invalid("#! needs a package's name")))?;
                        let inner = atom::package_named(name).map_err(here)?;
                        open.push((Open::InPackage(std::mem::replace(&mut package, inner)), span));
                        break;
                    }
                    Open::Prefix(Prefix::Feature { wanted }) => {
                        if has_feature(&value, 0).map_err(here)? != wanted {
                            self.lexer.skip_form()?.ok_or(here(ReadErrorKind::UnexpectedEnd))?;
                        }
                        break;
                    }
                    Open::InPackage(outer) => {
                        package = outer;
                        value
                    }
                    Open::List { .. } => unreachable!("only prefixes are popped"),
                };
            }
        }
    }

    #[cold]
    fn locate(&mut self, (kind, span): Problem) -> ReadError {
        let text = self.lexer.text;
        let newlines = |range: Span| text[range].iter().filter(|&&c| c == b'\n').count();
        let (offset, line) = self.counted;
        let line = if offset <= span.start {
            line + newlines(offset..span.start)
        } else {
            line - newlines(span.start..offset)
        };
        self.counted = (span.start, line);
        let column = 1 + text[..span.start].iter().rev().take_while(|&&c| c != b'\n').count();
        ReadError { kind, span, line, column }
    }
}

fn quoted(value: Value) -> Value {
    Value::list([Symbol::QUOTE.into(), value])
}

fn complex(parts: &Value) -> Result<Value, ReadErrorKind> {
    let part = |value: &Value| Fraction::of(value.as_ref())?.into_checked().ok();
    match (part(parts.car()), part(parts.cdr().car())) {
        (Some(real), Some(imaginary)) if parts.cdr().cdr().is_nil() => {
            Ok(Complex { real, imaginary }.into())
        }
        _ => Err(invalid("#C needs a list of two rationals")),
    }
}

/// Whether `#+` takes `feature`, if that is the same in every standard build of ACL2 8.7.
fn has_feature(feature: &Value, depth: usize) -> Result<bool, ReadErrorKind> {
    let name = |value: &Value| value.as_symbol().map_or(&[][..], Symbol::name);
    let operands = || -> Result<Vec<bool>, ReadErrorKind> {
        feature.cdr().iter().map(|operand| has_feature(operand, depth + 1)).collect()
    };
    match (name(feature), name(feature.car())) {
        (b"ACL2", _) => Ok(true),
        (b"NIL" | b"IGNORE" | b"SKIP" | b"HONS" | b"NON-STANDARD-ANALYSIS" | b"ACL2-PAR", _) => {
            Ok(false)
        }
        (_, b"AND") if depth < 16 => Ok(!operands()?.contains(&false)),
        (_, b"OR") if depth < 16 => Ok(operands()?.contains(&true)),
        (_, b"NOT") if depth < 16 => Ok(operands()? == [false]),
        _ => Err(ReadErrorKind::Unsupported(format!("#+{}", feature.abbreviated()))),
    }
}
