//! The text of one file, as a series of events.

use aij_core::reader::{ReadError, ReadErrorKind, Reader, Span as Range};
use aij_core::{Package, Value};

use super::event;
use super::syntax::name_of;
use crate::diagnostic::{Source, Span};

/// How many `encapsulate`s and `progn`s may surround a skipped event that cannot be read.
const MAX_DEPTH: usize = 32;

/// Reads events, and knows where their parts are.
pub(super) struct Events<'s> {
    source: &'s Source,
    reader: Reader<'s>,
}

impl<'s> Events<'s> {
    pub(super) fn new(source: &'s Source) -> Self {
        let mut reader = Reader::new(source.bytes());
        reader.record_spans();
        Self { source, reader }
    }

    /// Where the next event will be read from.
    pub(super) fn offset(&self) -> usize {
        self.reader.offset()
    }

    pub(super) fn seek(&mut self, offset: usize) {
        self.reader.seek(offset);
    }

    /// The next event, with its place.
    pub(super) fn next(&mut self, package: Package) -> Result<Option<(Value, Span)>, ReadError> {
        self.reader.set_package(package);
        let event = self.read_event(0)?;
        Ok(event.map(|(form, range)| (form, self.source.span(range))))
    }

    /// Reads a form. A skipped event in it may have packages and syntax that only ACL2 knows.
    fn read_event(&mut self, depth: usize) -> Result<Option<(Value, Range)>, ReadError> {
        let before = self.reader.offset();
        let error = match self.reader.read() {
            Ok(form) => return Ok(form.map(|form| (form, self.reader.last_span()))),
            Err(error) => error,
        };
        if !matches!(error.kind, ReadErrorKind::UnknownPackage(_) | ReadErrorKind::Unsupported(_)) {
            return Err(error);
        }
        self.reader.seek(before);
        self.reader.skip_form()?;
        let whole = self.reader.last_span();
        self.reader.seek(whole.start + 1);
        let is_list = self.source.bytes().get(whole.start) == Some(&b'(');
        let Some(head) = self.reader.read().ok().flatten().filter(|_| is_list) else {
            return Err(error);
        };
        let mut parts = vec![head];
        if event::holds_events(name_of(&parts[0])) && depth < MAX_DEPTH {
            loop {
                match self.read_event(depth + 1) {
                    Ok(Some((part, _))) => parts.push(part),
                    // The reader has come to the closing parenthesis.
                    Err(error) if error.span.start + 1 == whole.end => break,
                    Err(error) => return Err(error),
                    Ok(None) => break,
                }
            }
        } else if !event::is_skipped(name_of(&parts[0])) {
            return Err(error);
        }
        self.reader.seek(whole.end);
        Ok(Some((Value::list(parts), whole)))
    }

    /// The place of a problem that is within each form of `trail`, innermost first.
    pub(super) fn place(&self, trail: &[Value]) -> Option<Span> {
        let (form, range) =
            trail.iter().find_map(|form| Some((form, self.reader.span_of(form)?)))?;
        Some(self.source.span(self.place_of_symbol(&trail[0], form).unwrap_or(range)))
    }

    /// The reader places only lists and strings. A symbol that `form` has just once can be found.
    fn place_of_symbol(&self, symbol: &Value, form: &Value) -> Option<Range> {
        let name = symbol.as_symbol()?.name();
        let mut pending = vec![form];
        let mut occurrences = Vec::new();
        while let Some(list) = pending.pop() {
            for (index, element) in list.iter().enumerate() {
                occurrences.extend((element == symbol).then_some((list, index)));
                pending.extend(element.as_cons().map(|_| element));
            }
        }
        let [(list, index)] = occurrences[..] else { return None };
        let mut reader = Reader::new(self.source.bytes());
        reader.seek(self.reader.span_of(list)?.start + 1);
        (0..=index).try_for_each(|_| reader.skip_form().ok().map(drop))?;
        let range = reader.last_span();
        self.source.bytes()[range.clone()].to_ascii_uppercase().ends_with(name).then_some(range)
    }
}
