//! Backquote, which ACL2 expands as it reads, into calls of `cons` and `append`.

use super::{ReadErrorKind, invalid, quoted};
use crate::{Package, Symbol, Value};

/// Until its backquote is expanded, `,x` is `(comma . x)` and `,@x` is `(splice . x)`. The two
/// markers are objects that no text can denote.
#[derive(Default)]
pub(super) struct Markers(Option<[Value; 2]>);

enum Piece {
    /// It has no comma, and is quoted whole.
    Constant,
    Form(Value),
    Splice(Value),
}

impl Markers {
    pub(super) fn mark(&mut self, form: Value, is_splice: bool) -> Value {
        let markers = self.0.get_or_insert_with(|| [",", ",@"].map(Value::string));
        Value::cons(markers[usize::from(is_splice)].clone(), form)
    }

    /// The form that builds `template`.
    pub(super) fn expand(&self, template: &Value) -> Result<Value, ReadErrorKind> {
        // The conses above the part in hand, each with its car's piece once that is known.
        let mut path: Vec<(&Value, Option<Piece>)> = Vec::new();
        let mut part = template;
        loop {
            let Some(mut piece) = self.leaf(part) else {
                path.push((part, None));
                part = part.car();
                continue;
            };
            part = loop {
                match path.pop() {
                    None => return form(piece, template),
                    Some((cons, None)) => {
                        path.push((cons, Some(piece)));
                        break cons.cdr();
                    }
                    Some((cons, Some(car))) => {
                        let starts_list = path.last().is_none_or(|(_, car)| car.is_none());
                        piece = join(cons, car, piece, starts_list)?;
                    }
                }
            };
        }
    }

    fn leaf(&self, part: &Value) -> Option<Piece> {
        let Some((head, form)) = part.as_cons() else { return Some(Piece::Constant) };
        match self.0.as_ref()?.iter().position(|marker| marker.identity() == head.identity())? {
            0 => Some(Piece::Form(form.clone())),
            _ => Some(Piece::Splice(form.clone())),
        }
    }
}

fn join(cons: &Value, car: Piece, cdr: Piece, starts_list: bool) -> Result<Piece, ReadErrorKind> {
    // ACL2 never quotes a lambda whole, since a quoted one must be well formed.
    let is_lambda = starts_list && cons.car().as_symbol() == Some(Symbol::LAMBDA);
    let (function, first, rest) = match (car, cdr) {
        (Piece::Constant, Piece::Constant) if !is_lambda => return Ok(Piece::Constant),
        (Piece::Splice(list), _) if cons.cdr().is_nil() => return Ok(Piece::Form(list)),
        (Piece::Splice(list), cdr) => (Package::COMMON_LISP.intern("APPEND"), list, cdr),
        (car, cdr) => (Symbol::CONS, form(car, cons.car())?, cdr),
    };
    Ok(Piece::Form(Value::list([function.into(), first, form(rest, cons.cdr())?])))
}

fn form(piece: Piece, template: &Value) -> Result<Value, ReadErrorKind> {
    match piece {
        Piece::Constant => Ok(quoted(template.clone())),
        Piece::Form(form) => Ok(form),
        Piece::Splice(_) => Err(invalid(",@ goes only before an element of a list")),
    }
}
