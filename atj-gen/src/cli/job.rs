//! From a loaded book to Java files: what `atj gen` and `java::atj` share.

use std::fs;
use std::path::PathBuf;

use aij_core::{Guards, Symbol, Value};
use atj_gen::book::Book;
use atj_gen::diagnostic::Diagnostic;
use atj_gen::java::{Options, deep, names};
use atj_gen::select::Selection;
use atj_gen::shallow::{self, Declarations, Embedding};

use super::files;

/// What to generate, whichever way it was asked for.
pub struct Job {
    pub options: Options,
    pub output_dir: PathBuf,
    pub guards: Guards,
    pub shallow: bool,
    pub no_aij_types: bool,
    /// A form whose value is the tests. ACL2 must have loaded the book.
    pub tests: Option<Value>,
    /// Whether shallow Java has every method that Kestrel's ATJ writes, even one that nothing calls.
    pub covers_atj: bool,
}

/// What a job has written.
pub struct Written {
    /// A line for each function, with the name of its method.
    pub methods: Vec<String>,
    pub files: Vec<PathBuf>,
    /// What to tell the user, if the Java can reach a function that has no code.
    pub caution: Option<String>,
    /// What to tell the user, if the Java relies on a proof that no certificate vouches for.
    pub unproved: Option<String>,
}

impl Job {
    /// Generates Java for `targets`. Every question to ACL2 comes before any file is written.
    pub fn run(&self, book: &mut Book, targets: &[Symbol]) -> Result<Written, Vec<Diagnostic>> {
        let declarations = self.shallow.then(|| self.declarations(book)).transpose()?;
        // Unlike a plain selection, shallow Java's lets `if` be a target, as ATJ does.
        let untyped = Declarations::default();
        let selection = self.select(book, targets, declarations.as_ref().unwrap_or(&untyped))?;
        let tests = match (&self.tests, book.acl2()) {
            (Some(form), Some(acl2)) => acl2.tests(form, targets, self.guards)?,
            _ => Vec::new(),
        };

        let unproved = book.report_unproved(selection.world(), targets, self.guards)?;

        let mut sources = match &declarations {
            Some(declarations) => shallow::generate(&selection, declarations, &self.options)?,
            None => deep::generate(&selection, &self.options),
        };
        if !tests.is_empty() {
            let embedding = declarations.as_ref().map_or(Embedding::Deep, Embedding::Shallow);
            sources.push(shallow::test_class(&selection, embedding, &tests, &self.options)?);
        }

        let texts: Vec<_> = sources.iter().map(ToString::to_string).collect();
        let paths = sources.iter().map(|source| self.output_dir.join(source.path()));
        let outputs: Vec<_> = paths.zip(texts.iter().map(String::as_bytes)).collect();
        let directory = outputs[0].0.with_file_name("");
        fs::create_dir_all(&directory).map_err(|error| files::failed(&directory, &error))?;
        files::replace(&outputs)?;

        let outer = self.options.class();
        let methods = selection.functions().map(|function| {
            let class = names::class(function.name.package(), outer);
            let method = names::method(function.name, function.formals.len());
            format!("{} is {outer}.{class}.{method}", function.name)
        });
        let files = outputs.into_iter().map(|(path, _)| path).collect();
        let without_code: Vec<_> = selection.without_code().iter().map(Symbol::to_string).collect();
        let caution = (!without_code.is_empty()).then(|| {
            let note = format!(
                "note: as in ACL2, a call fails if it gets to {}",
                without_code.join(" or ")
            );
            let is_open = selection.world().definitions().iter().any(|f| f.asking_host().is_some());
            if is_open {
                format!(
                    "{note}\nhelp: `{outer}.implement` gives a constrained function code in Java"
                )
            } else {
                note
            }
        });
        Ok(Written { methods: methods.collect(), files, caution, unproved })
    }

    fn declarations(&self, book: &mut Book) -> Result<Declarations, Diagnostic> {
        let declared = Declarations::from_table(&book.type_table()?)?;
        Ok(Declarations { no_aij_types: self.no_aij_types, ..declared })
    }

    fn select(
        &self,
        book: &mut Book,
        targets: &[Symbol],
        declarations: &Declarations,
    ) -> Result<Selection, Vec<Diagnostic>> {
        let mut roots = targets.to_vec();
        let covers_atj = self.covers_atj && self.shallow && !self.no_aij_types;
        if let (true, Some(acl2)) = (covers_atj, book.acl2()) {
            let others = acl2.functions_of_atj(targets, self.guards)?;
            roots.extend(others.into_iter().filter(|other| !targets.contains(other)));
        }
        if !self.no_aij_types {
            roots.extend(book.stobj_support(&roots)?);
        }
        let world = book.world_for(&roots)?;
        let select = |roots: &[Symbol]| shallow::select(&world, roots, self.guards, declarations);
        select(&roots).or_else(|_| {
            // Nobody has asked for the other roots, so those that cannot run are left out.
            select(targets)?;
            let others = roots.split_off(targets.len());
            roots.extend(others.into_iter().filter(|&other| select(&[other]).is_ok()));
            select(&roots)
        })
    }
}
