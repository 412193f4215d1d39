//! The built-in front end: loads plain books with no ACL2 installed.
//!
//! It gives the definitions that ACL2's world would show, or says that the book needs ACL2. It
//! never guesses, and like `include-book` it proves nothing.
//!
//! A book's text is read (`source`, `load`) as events (`event`), which define functions (`defun`),
//! macros (`macros`) and constants. Their bodies become terms (`translate`), for which macros and
//! constants are run (`evaluate`). ACL2's own functions and macros come from the `prelude`, each
//! when it is first needed.

mod declare;
mod defun;
pub(crate) mod doubles;
mod evaluate;
mod event;
mod lambda_list;
mod load;
mod macros;
mod names;
mod packages;
mod prelude;
mod problem;
mod source;
mod syntax;
mod translate;
mod types;

use std::path::Path;
use std::sync::Arc;

use aij_core::{Symbol, Term, Value, World, with_large_stack};
use hashbrown::{HashMap, HashSet};

pub use packages::standard_packages;
pub use prelude::{built_in_functions, built_in_macros};

use crate::diagnostic::Diagnostic;
use names::Meaning;
use problem::Problem;
use translate::Translator;

/// A loaded book, or a world, against which forms can be translated.
///
/// ```
/// use aij_core::{Guards, Interpreter, Package, Symbol, Value, reader};
/// use atj_gen::plain::Session;
///
/// let mut session = Session::new();
/// let form = reader::read_one(b"(reverse (list 1 (+ 1 1)))", Package::ACL2)?;
/// let term = session.translate_form(&form)?;
/// let calls: Vec<Symbol> = term.calls().map(|(function, _)| function).collect();
/// let world = session.world_for(&calls);
/// let value = Interpreter::new(&world, Guards::Check).evaluate(&term, &[], &mut Vec::new())?;
/// assert_eq!(value, Value::list([2.into(), 1.into()]));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Session {
    /// Everything of the book's, what has been needed of the prelude, and a function per macro.
    world: World,
    meanings: HashMap<Symbol, Meaning>,
    /// For each function of the book, the `defun` forms of its clique.
    cliques: HashMap<Symbol, Arc<[Value]>>,
    /// The functions for which `world` has all that they call.
    runnable: HashSet<Symbol>,
}

/// Why a book or a form was not accepted.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Error {
    /// It may be valid, but only ACL2 can tell. This is the first form that needs it.
    #[error("{0}")]
    NeedsAcl2(Diagnostic),
    /// It is wrong, in each of these independent ways.
    #[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n\n"))]
    Invalid(Vec<Diagnostic>),
}

impl Session {
    /// A session that has only ACL2's own packages, functions and macros.
    pub fn new() -> Self {
        let mut world = World::new();
        world.packages = standard_packages();
        Self::on_world(world)
    }

    /// Loads the book at `path`, with its `.acl2` file and the books that it includes.
    pub fn load(path: impl AsRef<Path>) -> Result<Self, Error> {
        on_large_stack(|| load::book(Self::new(), path.as_ref()))
    }

    /// A session with the functions, constants, macros and aliases of `world`. What `world` lacks
    /// of ACL2's own functions and macros comes from the prelude.
    pub fn on_world(world: World) -> Self {
        let functions = world.definitions().iter().map(|f| (f.name, Meaning::from(&**f)));
        let constants = world.constants.iter().map(|(n, v)| (*n, Meaning::Constant(v.clone())));
        let meanings = functions.chain(constants).collect();
        let macros = world.macros.clone();
        let mut session =
            Self { world, meanings, cliques: HashMap::new(), runnable: HashSet::new() };
        for definition in macros {
            // One that cannot be prepared stays undefined, and a form that uses it is refused.
            if let Ok(meaning) =
                session.prepare_macro(&definition, definition.guard.as_value().clone())
            {
                session.meanings.insert(definition.name, meaning);
            }
        }
        session
    }

    /// The functions that the book itself defines, in order, without those of included books.
    pub fn own_functions(&self) -> Vec<Symbol> {
        self.world.targets.clone()
    }

    /// The functions of the book and of the books that it includes, in order.
    pub fn all_functions(&self) -> Vec<Symbol> {
        let names = self.world.definitions().iter().map(|definition| definition.name);
        names.filter(|name| self.cliques.contains_key(name)).collect()
    }

    /// The function that makes `stobj`, which only a session on a saved world can have.
    pub fn creator(&self, stobj: Symbol) -> Option<Symbol> {
        let mut all = self.world.definitions().iter();
        all.find(|function| crate::stobjs::created(function) == Some(stobj)).map(|found| found.name)
    }

    /// The stobjs that a saved world describes.
    pub(crate) fn stobjs(&self) -> Vec<crate::stobjs::Stobj> {
        crate::stobjs::described(&self.world)
    }

    /// The function that a user means by `name`: `f$inline` for `f`, or `binary-+` for `+`.
    pub fn resolve_name(&self, name: Symbol) -> Symbol {
        let alias = self.world.aliases.iter().rfind(|&&(alias, _)| alias == name);
        alias.map(|&(_, function)| function).or_else(|| prelude::alias(name)).unwrap_or(name)
    }

    /// Translates a closed form. If it returns several values, the term gives them as a list.
    pub fn translate_form(&mut self, form: &Value) -> Result<Term, Error> {
        self.translate_over(form, &[])
    }

    /// As [`translate_form`](Self::translate_form), for a form that may use these variables.
    pub(crate) fn translate_over(
        &mut self,
        form: &Value,
        variables: &[Symbol],
    ) -> Result<Term, Error> {
        on_large_stack(|| {
            let mut translator = Translator::new(self);
            let outputs = translator.any_outputs();
            translator.term(form, variables, outputs).map_err(|problem| vec![problem])
        })
    }

    /// A world with the packages, and with `roots` as its targets and every function that they or
    /// their guards can call. A root that names no function has no definition there.
    pub fn world_for(&mut self, roots: &[Symbol]) -> World {
        let mut world = self.closure(roots);
        world.targets = roots.to_vec();
        world
    }

    /// As [`world_for`](Self::world_for), with the book's constants, macros and aliases too, so
    /// that [`on_world`](Self::on_world) can translate forms that use them.
    pub fn export(&mut self, roots: &[Symbol]) -> World {
        let terms = self.world.macros.iter().flat_map(|m| [&m.guard, &m.body]);
        let helpers = terms.flat_map(Term::calls).map(|(function, _)| function);
        let needed: Vec<_> = roots.iter().copied().chain(helpers).collect();
        let mut world = self.closure(&needed);
        world.targets = roots.to_vec();
        world.constants = self.world.constants.clone();
        world.macros = self.world.macros.clone();
        world.aliases = self.world.aliases.clone();
        world
    }
}

impl Default for Session {
    fn default() -> Self {
        Self::new()
    }
}

fn on_large_stack<T>(work: impl FnOnce() -> Result<T, Vec<Problem>>) -> Result<T, Error> {
    with_large_stack(work)
        .map_err(|error| Error::Invalid(vec![Diagnostic::new(error.to_string())]))?
        .map_err(problem::summarise)
}
