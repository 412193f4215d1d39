//! Why one form was not accepted, and how the problems of a whole book add up.

use aij_core::Value;

use super::Error;
use crate::diagnostic::{Diagnostic, Span};

pub(super) type Outcome<T> = Result<T, Problem>;

/// A form that was not accepted. It is boxed because translation recurs deeply.
pub(super) struct Problem(Box<Details>);

struct Details {
    verdict: Verdict,
    diagnostic: Diagnostic,
    /// The forms around the problem, innermost first. Those that a macro made have no place.
    trail: Vec<Value>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Verdict {
    /// ACL2 would refuse it too.
    Invalid,
    /// Only ACL2 can tell.
    NeedsAcl2,
    /// It uses a definition whose own problem has been reported.
    Consequence,
}

impl Problem {
    /// A form that ACL2 would refuse too.
    pub(super) fn invalid(message: impl Into<String>) -> Self {
        Self::new(Verdict::Invalid, Diagnostic::new(message))
    }

    /// A form that only ACL2 can judge.
    pub(super) fn needs_acl2(message: impl Into<String>) -> Self {
        Self::new(Verdict::NeedsAcl2, Diagnostic::new(message))
    }

    /// The use of a definition that failed.
    pub(super) fn consequence() -> Self {
        Self::new(Verdict::Consequence, Diagnostic::new("an earlier definition failed"))
    }

    fn new(verdict: Verdict, diagnostic: Diagnostic) -> Self {
        Self(Box::new(Details { verdict, diagnostic, trail: Vec::new() }))
    }

    /// Makes this a problem that ACL2 may not have.
    pub(super) fn leave_to_acl2(mut self) -> Self {
        self.0.verdict = Verdict::NeedsAcl2;
        self
    }

    pub(super) fn note(mut self, note: impl Into<String>) -> Self {
        self.0.diagnostic.notes.push(note.into());
        self
    }

    pub(super) fn help(mut self, help: impl Into<String>) -> Self {
        self.0.diagnostic.help = Some(help.into());
        self
    }

    /// Records that the problem is in `form`.
    pub(super) fn within(mut self, form: &Value) -> Self {
        self.0.trail.push(form.clone());
        self
    }

    /// Places the problem where `place` finds its forms, which it is given innermost first.
    pub(super) fn locate(mut self, place: impl FnOnce(&[Value]) -> Option<Span>) -> Self {
        let trail = std::mem::take(&mut self.0.trail);
        match place(&trail) {
            Some(span) => self.at(span),
            None => self,
        }
    }

    /// Places the problem, unless it has a place.
    pub(super) fn at(mut self, span: Span) -> Self {
        self.0.diagnostic.span.get_or_insert(span);
        self
    }

    pub(super) fn is_consequence(&self) -> bool {
        self.0.verdict == Verdict::Consequence
    }

    pub(super) fn message(&self) -> &str {
        &self.0.diagnostic.message
    }
}

/// The problem is one that ACL2 would have too.
impl From<Diagnostic> for Problem {
    fn from(diagnostic: Diagnostic) -> Self {
        Self::new(Verdict::Invalid, diagnostic)
    }
}

/// The error for these problems, which are in the order of the text.
///
/// One certain fault makes the book invalid, whatever ACL2 would make of the rest.
pub(super) fn summarise(problems: Vec<Problem>) -> Error {
    let is_invalid = problems.iter().any(|problem| problem.0.verdict == Verdict::Invalid);
    let mut causes = problems
        .into_iter()
        .filter(|problem| !problem.is_consequence())
        .map(|problem| problem.0.diagnostic);
    if !is_invalid && let Some(first) = causes.next() {
        return Error::NeedsAcl2(first);
    }
    Error::Invalid(causes.collect())
}
