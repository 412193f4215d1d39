//! Loads a book in a fresh ACL2: from its certificate if that is current, and else from its source.

use std::path::Path;

use aij_core::{Package, Symbol, Value};

use super::load_failure::LoadFailure;
use super::process::{is_wild, path_value};
use super::server::Server;
use super::{Process, Session, reply, request};
use crate::book_file;
use crate::diagnostic::Diagnostic;

impl Session {
    /// Loads the book at `path`, skipping its proofs. Nothing is written beside it.
    pub fn load(mut process: Process, path: &Path) -> Result<Self, Diagnostic> {
        Package::define_standard();
        let failed = |cause: String| {
            Diagnostic::new(format!("ACL2 cannot load {}", path.display()))
                .note(cause)
                .help("`--verbose` shows all of ACL2's output")
        };
        let book = std::path::absolute(path).map_err(|error| failed(error.to_string()))?;
        let failed = |cause| match is_wild(&book) {
            true => {
                failed(cause).help("move the book: Lisp misreads `*`, `?`, `[` or `\\` in a path")
            }
            false => failed(cause),
        };
        let directories = book_file::read_project_directories()?;
        let directories = Value::list(directories.iter().map(|(keyword, directory)| {
            Value::list([(*keyword).into(), path_value(&directory.join(""))])
        }));
        let prepare = |process: &mut Process| {
            let loader = request("RAW-LISP", [Value::string(include_bytes!("sources.lsp"))]);
            process.request(&loader)?;
            process.saw_trust_tag = false;
            process.request(&request("PROJECT-DIRECTORIES", [directories.clone()]))
        };
        prepare(&mut process).map_err(failed)?;

        let mut packages = None;
        if book_file::has_current_certificate(&book) {
            let include = request("INCLUDE", [path_value(&book.with_extension(""))]);
            packages = process.request(&include).ok();
            if packages.is_none() {
                // ACL2 cannot forget the packages that the certificate has defined.
                process = process.restart()?;
                prepare(&mut process).map_err(failed)?;
            }
        }
        let packages = match packages {
            Some(packages) => packages,
            None => process.request(&request("LOAD", [path_value(&book)])).map_err(|cause| {
                let details = process.request(&request("FAILURE", [])).ok();
                match details.as_ref().and_then(LoadFailure::new) {
                    Some(details) => details.explain(failed(cause), path),
                    None => failed(cause),
                }
            })?,
        };

        let saw_trust_tag = process.saw_trust_tag;
        let mut session = Self::on(Box::new(process));
        if saw_trust_tag {
            session.compute("ASSIGN", [Symbol::acl2("ATJX-SAW-TRUST-TAG").into(), Value::T])?;
        }
        session.initialize(&packages)?;
        session.world.targets = reply::symbols(&session.own("FUNCTION")?)?;
        // `verify-termination` introduces a name for the second time.
        let mut seen = hashbrown::HashSet::new();
        session.world.targets.retain(|&name| seen.insert(name));
        let package = session.compute("@", [Symbol::acl2("ATJX-FORM-PACKAGE").into()])?;
        session.form_package = package.as_string().and_then(Package::find).unwrap_or(Package::ACL2);
        Ok(session)
    }
}
