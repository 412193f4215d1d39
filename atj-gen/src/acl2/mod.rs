//! The front end for any book: real ACL2 loads it, and the exporter book writes out its world.
//!
//! A [`Session`] sends requests to `exporter.lisp`, in an ACL2 that is either our child (`process`,
//! `load`) or our [`caller`]. Each reply is decoded (`serialized`) and taken apart (`reply`), and
//! `models` turns stobjs, `apply$` and `loop$` into ordinary definitions.

pub mod caller;
mod generation;
pub mod installed;
mod load;
mod load_failure;
mod models;
mod process;
mod reply;
mod serialized;
mod server;
mod trust;

use std::time::Duration;

use aij_core::{Native, Package, Symbol, Term, Value, World};

pub use self::generation::Test;
use self::models::{Fetch, Models, Report};
pub use self::models::{prompt, saved_form};
pub(crate) use self::process::command;
pub use self::process::{Process, Progress, is_wild, program};
use self::server::Server;
use crate::diagnostic::Diagnostic;

/// A book that is loaded in a running ACL2. Dropping it ends that process.
pub struct Session {
    process: Box<dyn Server>,
    /// What has been fetched so far. It holds the callees of all that it holds.
    world: World,
    /// Made with the first request for a definition.
    models: Option<Models>,
    form_package: Package,
    /// The value of `acl2-version`, such as `ACL2 Version 8.7`.
    release: String,
}

impl Session {
    fn on(process: Box<dyn Server>) -> Self {
        let (world, form_package) = (World::new(), Package::ACL2);
        Self { process, world, models: None, form_package, release: String::new() }
    }

    /// Reads ACL2's release, and defines the packages in the reply `packages`.
    fn initialize(&mut self, packages: &Value) -> Result<(), Diagnostic> {
        let release = self.compute("@", [Symbol::acl2("ACL2-VERSION").into()])?;
        self.release = String::from_utf8_lossy(release.as_string().unwrap_or_default()).into();
        self.world.packages = reply::packages(packages).map_err(|e| self.name_release(e))?;
        Ok(())
    }

    /// `error`, which names ACL2's release if it is about the shape of a reply.
    fn name_release(&self, error: Diagnostic) -> Diagnostic {
        match error.notes.iter().any(|note| note == reply::SUPPORTED_RELEASES) {
            true => error.note(format!("the reply is from {}", self.release)),
            false => error,
        }
    }

    /// The package in which to read the user's forms: ACL2, or the one that a custom image such as
    /// ACL2s starts in, if the book is in it too.
    pub fn form_package(&self) -> Package {
        self.form_package
    }

    /// The functions that the book itself defines, but for mere specifications.
    pub fn own_functions(&self) -> Vec<Symbol> {
        self.world.targets.clone()
    }

    /// As [`own_functions`](Self::own_functions), with those of the books that it includes.
    pub fn all_functions(&mut self) -> Result<Vec<Symbol>, Diagnostic> {
        let mut names = reply::symbols(&self.ask("FUNCTIONS", [])?)?;
        let mut seen = hashbrown::HashSet::new();
        names.retain(|&name| seen.insert(name));
        Ok(names)
    }

    /// `names`, with each macro alias replaced by its function.
    pub fn resolve_names(&mut self, names: &[Symbol]) -> Result<Vec<Symbol>, Diagnostic> {
        let aliases = self.ask("ALIASES", [])?;
        let resolve = |&name: &Symbol| {
            let entry = aliases.iter().find(|entry| entry.car().as_symbol() == Some(name));
            entry.and_then(|entry| entry.cdr().as_symbol()).unwrap_or(name)
        };
        Ok(names.iter().map(resolve).collect())
    }

    /// `form`, as ACL2 translates it at its prompt. Its stobjs come from [`prompt::stobjs_variable`].
    pub fn translate_form(&mut self, form: &Value) -> Result<Term, Diagnostic> {
        let translated = self.process.request(&request("TRANSLATE", [form.clone()]));
        let reply = translated
            .map_err(|cause| Diagnostic::new("ACL2 cannot translate the form").note(cause))?;
        let form = reply::form(&reply).map_err(|error| self.name_release(error))?;
        self.with_models(|models, _, fetch| models.form(&form, fetch))
    }

    /// The value of `form`, or else ACL2's account of why it has none. `checking` is as for
    /// `set-guard-checking`. Once `timeout` has run out, the session is of no further use.
    pub fn evaluate(
        &mut self,
        form: &Value,
        checking: Symbol,
        timeout: Duration,
    ) -> Result<Value, String> {
        let evaluate = request("EVALUATE", [form.clone(), checking.into()]);
        self.process.request_within(&evaluate, timeout)
    }

    /// A world with those of `roots` that are functions, and all that they mention.
    pub fn world_for(&mut self, roots: &[Symbol]) -> Result<World, Diagnostic> {
        self.with_models(|models, world, fetch| models.extend(world, roots, fetch))?;
        Ok(self.world.clone())
    }

    /// Adds the description and the operator of the stobj `name` to the worlds that follow.
    pub fn describe_stobj(&mut self, name: Symbol) -> Result<(), Diagnostic> {
        let reply = self.ask("STOBJ", [name.into()])?;
        let malformed = self.name_release(reply::malformed(&reply));
        let report = Report::new(name, &reply).ok_or_else(|| malformed.clone())?;
        self.with_models(|models, world, fetch| models.extend(world, &report.functions(), fetch))?;
        for definition in report.definitions(&self.world).ok_or(malformed)? {
            self.world.define(definition).expect("it uses only its formals");
        }
        Ok(())
    }

    /// As [`world_for`](Self::world_for), with what forms on it may use besides: the book's own
    /// macros and constants, and the aliases of its functions.
    pub fn world_with_macros(&mut self, roots: &[Symbol]) -> Result<World, Diagnostic> {
        let reached = self.world_for(roots)?;
        let mut aliases = Vec::new();
        let mut names = reply::symbols(&self.own("MACRO")?)?;
        for entry in self.ask("ALIASES", [])?.iter() {
            if let (Some(name), Some(function)) = (entry.car().as_symbol(), entry.cdr().as_symbol())
                && reached.get(function).is_some()
            {
                aliases.push((name, function));
                names.extend((!names.contains(&name)).then_some(name));
            }
        }
        let macros = self.ask("MACROS-AND-CONSTANTS", [list(names.into_iter())])?;
        let macros = macros.iter().map(reply::macro_definition).collect::<Result<Vec<_>, _>>();
        let macros = macros.map_err(|error| self.name_release(error))?;
        let constants = self.own("CONSTANT")?;
        let constants = self.ask("MACROS-AND-CONSTANTS", [constants])?;

        let terms = macros.iter().flat_map(|definition| [&definition.guard, &definition.body]);
        let helpers: Vec<_> = terms.flat_map(Term::calls).map(|(function, _)| function).collect();
        let mut world = self.world_for(&helpers)?;
        world.constants = constants.iter().map(reply::constant).collect::<Result<_, _>>()?;
        (world.macros, world.aliases) = (macros, aliases);
        Ok(world)
    }

    fn with_models<T>(
        &mut self,
        work: impl FnOnce(&mut Models, &mut World, &mut Fetch) -> Result<T, Diagnostic>,
    ) -> Result<T, Diagnostic> {
        let mut models = match self.models.take() {
            Some(models) => models,
            None => {
                self.find_redefinitions()?;
                let badges = reply::badges(&self.ask("BADGES", [])?);
                Models::new(badges.map_err(|error| self.name_release(error))?, &self.release)
            }
        };
        let mut world = std::mem::take(&mut self.world);
        let result = work(&mut models, &mut world, &mut |names, known| {
            let [names, known] = [names, known].map(|names| list(names.iter().copied()));
            let natives = list(Native::ALL.iter().map(|native| native.symbol()));
            self.ask("DEFINITIONS", [names, known, natives])?
                .iter()
                .map(reply::definition)
                .collect()
        });
        (self.models, self.world) = (Some(models), world);
        result.map_err(|error| self.name_release(error))
    }

    /// The names of one kind that the book itself introduces.
    fn own(&mut self, kind: &str) -> Result<Value, Diagnostic> {
        self.ask("OWN", [Symbol::keyword(kind).into()])
    }

    fn ask<const N: usize>(&mut self, name: &str, parts: [Value; N]) -> Result<Value, Diagnostic> {
        let reply = self.process.request(&request(name, parts));
        reply.map_err(|cause| Diagnostic::new("ACL2 cannot export the definitions").note(cause))
    }
}

fn request<const N: usize>(name: &str, parts: [Value; N]) -> Value {
    Value::cons(Symbol::keyword(name).into(), Value::list(parts))
}

fn list(symbols: impl Iterator<Item = Symbol>) -> Value {
    Value::list(symbols.map(Value::from))
}
