//! Finds where in a book ACL2 failed. ACL2 names the event, but has no notion of a line.

use std::ops::Range;
use std::path::Path;

use aij_core::reader::Reader;

use crate::diagnostic::{Diagnostic, Source};

/// Places `failure`, whose notes have ACL2's words on the book at `path`. `reason` is why the
/// built-in front end left that book to ACL2.
pub(super) fn place(failure: Diagnostic, path: &Path, reason: Option<Diagnostic>) -> Diagnostic {
    let Ok(source) = Source::read(path) else { return failure };
    let words = failure.notes.join(" ");
    if let Some(range) = character_before_return(source.bytes()).filter(|_| words.contains("#\\x"))
    {
        let help = "ACL2 cannot read a character at a CRLF line end: save the book with LF";
        return Diagnostic { span: Some(source.span(range)), ..failure }.help(help);
    }
    // The loader knows the top-level form. ACL2's message may name an event inside it.
    let top_level =
        failure.span.as_ref().filter(|span| *span.source() == source).and_then(|span| {
            let mut reader = Reader::new(source.bytes());
            reader.seek(span.range().start);
            reader.skip_form().ok()?.then(|| reader.last_span())
        });
    let Some(top_level) = top_level else { return failure };
    let event =
        event_named(&words).and_then(|event| find(source.bytes(), top_level.clone(), event));
    let range = event.unwrap_or(top_level);
    let is_inside = |reason: &Diagnostic| {
        let span = reason.span.as_ref();
        span.is_some_and(|span| *span.source() == source && range.contains(&span.range().start))
    };
    // The front end knows the very call of a name that ACL2 lacks too, and may know a better name.
    let is_undefined = words.split_whitespace().any(|word| word == "neither");
    match reason.filter(|reason| is_undefined && is_inside(reason)) {
        Some(Diagnostic { span, help, .. }) => Diagnostic { span, help, ..failure },
        None => {
            let line = source.bytes()[range.clone()].split(|&c| c == b'\n').next();
            let span = source.span(range.start..range.start + line.map_or(0, <[u8]>::len));
            Diagnostic { span: Some(span), ..failure }
        }
    }
}

/// The first `#\` and name that a carriage return follows.
fn character_before_return(text: &[u8]) -> Option<Range<usize>> {
    (0..text.len()).filter(|&at| text[at..].starts_with(b"#\\")).find_map(|start| {
        let name = text.get(start + 3..)?.iter().take_while(|c| c.is_ascii_alphabetic());
        let end = start + 3 + name.count();
        (text.get(end) == Some(&b'\r')).then_some(start..end)
    })
}

/// The last head and name in a heading such as `ACL2 Error in ( MUTUAL-RECURSION ( DEFUN F ...) ...):`.
fn event_named(report: &str) -> Option<[&str; 2]> {
    let heading = report.split_once("ACL2 Error")?.1.split_once("):")?.0;
    let mut words = heading.rsplit_once('(')?.1.split_whitespace();
    Some([words.next()?, words.next()?])
}

/// The last form in the `range` of `text` that is this event, or that defines its name by way of a macro.
fn find(text: &[u8], range: Range<usize>, [head, name]: [&str; 2]) -> Option<Range<usize>> {
    let plain = |word: &[u8]| word.rsplit(|&c| c == b':').next().map(<[u8]>::to_ascii_uppercase);
    let mut reader = Reader::new(text);
    let mut form_at = |offset| {
        reader.seek(offset);
        reader.skip_form().ok()?.then(|| reader.last_span())
    };
    let is_opening =
        |&at: &usize| text[at] == b'(' && text.get(at + 1).is_some_and(u8::is_ascii_alphabetic);
    range.rev().filter(is_opening).find_map(|start| {
        let first = form_at(start + 1)?;
        let own_head = plain(&text[first.clone()])?;
        let is_event = own_head.starts_with(b"DEF") || Some(own_head) == plain(head.as_bytes());
        let second = is_event.then(|| form_at(first.end))??;
        let is_named = plain(&text[second]) == plain(name.as_bytes());
        let is_comment =
            || text[..start].iter().rev().take_while(|&&c| c != b'\n').any(|&c| c == b';');
        (is_named && !is_comment()).then(|| form_at(start))?
    })
}
