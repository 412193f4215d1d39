//! What a loaded book takes on trust: raw Lisp under trust tags, and books with no certificate.

use aij_core::{Symbol, Value};

use super::{Session, reply};
use crate::diagnostic::Diagnostic;
use crate::form::quote;
use crate::unproved::Unproved;

impl Session {
    /// Lets each of `names` run by its logical body despite its raw Lisp code. A macro or constant
    /// stands for the functions that use it. This must come before any definition is fetched.
    pub fn use_logical_bodies(&mut self, names: &[Symbol]) -> Result<(), Diagnostic> {
        let functions = self.resolve_names(names)?;
        self.set_logical_bodies(super::list(names.iter().copied().chain(functions)))
    }

    /// As [`use_logical_bodies`](Self::use_logical_bodies) for all that have one, which is ATJ's
    /// `:ignore-whitelist`.
    pub fn ignore_raw_code(&mut self) -> Result<(), Diagnostic> {
        self.set_logical_bodies(Value::T)
    }

    fn set_logical_bodies(&mut self, names: Value) -> Result<(), Diagnostic> {
        self.compute("ASSIGN", [Symbol::acl2("ATJX-LOGICAL-BODIES").into(), quote(names)]).map(drop)
    }

    /// Has ACL2 find what trust tags have redefined, so that it exports no such function.
    pub(super) fn find_redefinitions(&mut self) -> Result<(), Diagnostic> {
        let program = Value::string(include_bytes!("redefinitions.lsp"));
        self.ask("FIND-REDEFINITIONS", [program]).map(drop)
    }

    /// The functions that a trust tag redefines, and that run by their logical bodies all the same.
    pub fn redefined_functions(&mut self) -> Result<Vec<Symbol>, Diagnostic> {
        self.world_for(&[])?;
        reply::symbols(&self.ask("REDEFINED", [])?)
    }

    /// The guards and code equations whose proofs no certificate vouches for.
    pub(crate) fn find_unproved(&mut self) -> Result<Unproved, Diagnostic> {
        let reply = self.ask("UNCERTIFIED", [])?;
        let mut unproved = Unproved::default();
        for entry in reply.cdr().iter() {
            let book = String::from_utf8_lossy(entry.car().as_string().unwrap_or_default());
            unproved
                .add_book(book.as_ref().as_ref(), entry.cdr().iter().filter_map(Value::as_symbol));
        }
        for equation in reply.car().iter() {
            let names = equation.car().as_symbol().zip(equation.cdr().as_symbol());
            unproved.equations.extend(names);
        }
        Ok(unproved)
    }
}
