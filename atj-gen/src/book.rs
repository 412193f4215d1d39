//! A loaded book, whichever front end it needs.

mod blame;

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{fs, io};

use aij_core::codec::{self, DecodeError};
use aij_core::{Guards, Package, Symbol, Term, Value, World, reader};
use hashbrown::HashSet;

use crate::acl2::{self, Progress};
use crate::diagnostic::{Diagnostic, Source};
use crate::stobjs::{self, Stobj};
use crate::unproved::Unproved;
use crate::{book_file, library, plain};

/// The constant in which a `.world` keeps its declared types.
const TYPE_TABLE: &str = "*AIJ$DECLARED-TYPES*";

/// A `.lisp` or `.world` file, loaded.
///
/// A book starts in the built-in front end, and moves to real ACL2 if it or a form needs that.
pub struct Book {
    path: PathBuf,
    front_end: FrontEnd,
    progress: Rc<dyn Progress>,
    /// What the built-in front end has loaded with no certificate, or what ACL2 has said of that.
    unproved: Option<Unproved>,
    has_reported_unproved: bool,
}

enum FrontEnd {
    Plain(plain::Session),
    /// A `.world`, with the functions that it was saved for.
    Saved(plain::Session, Vec<Symbol>),
    Acl2(Box<acl2::Session>),
}

impl Book {
    /// Loads a book with the built-in front end if that can, and else with ACL2.
    pub fn load(path: &Path, progress: Rc<dyn Progress>) -> Result<Self, Vec<Diagnostic>> {
        let path = locate(path)?;
        let mut unproved = None;
        let front_end = if is_world(&path) {
            let world = library::renew(read_world(&path)?);
            let targets = world.targets.clone();
            FrontEnd::Saved(plain::Session::on_world(world), targets)
        } else {
            match plain::Session::load_with_unproved(&path) {
                Ok((session, found)) => {
                    unproved = Some(found);
                    FrontEnd::Plain(session)
                }
                // A certificate can stand in for files that are gone, such as a package's.
                Err(plain::Error::Invalid(problems)) if path.with_extension("cert").is_file() => {
                    start_acl2(&path, problems.into_iter().next(), &progress)?
                }
                Err(plain::Error::Invalid(problems)) => return Err(problems),
                Err(plain::Error::NeedsAcl2(reason)) => start_acl2(&path, Some(reason), &progress)?,
            }
        };
        Ok(Self { unproved, ..Self::new(path, front_end, progress) })
    }

    fn new(path: PathBuf, front_end: FrontEnd, progress: Rc<dyn Progress>) -> Self {
        Self { path, front_end, progress, unproved: None, has_reported_unproved: false }
    }

    /// Loads a book with ACL2, even if it is plain.
    pub fn load_with_acl2(
        path: &Path,
        progress: Rc<dyn Progress>,
    ) -> Result<Self, Vec<Diagnostic>> {
        let path = locate(path)?;
        if is_world(&path) {
            let problem = Diagnostic::new(format!("ACL2 cannot load {}", path.display()));
            return Err(problem.note("it is a saved world, not a book").into());
        }
        book_file::check_text(&Source::read(&path).map_err(|error| unreadable(&path, &error))?)?;
        let front_end = start_acl2(&path, None, &progress)?;
        Ok(Self::new(path, front_end, progress))
    }

    /// The world of an ACL2 that is already running.
    pub fn in_acl2(session: acl2::Session) -> Self {
        Self::new("ACL2".into(), FrontEnd::Acl2(Box::new(session)), Rc::new(()))
    }

    /// The file that was loaded.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The ACL2 that has loaded the book, if one has.
    pub fn acl2(&mut self) -> Option<&mut acl2::Session> {
        if let FrontEnd::Acl2(session) = &mut self.front_end { Some(session) } else { None }
    }

    /// As [`acl2`](Self::acl2), in place of the book.
    pub fn into_acl2(self) -> Option<acl2::Session> {
        if let FrontEnd::Acl2(session) = self.front_end { Some(*session) } else { None }
    }

    /// The package in which to read the user's forms and names.
    pub fn form_package(&self) -> Package {
        if let FrontEnd::Acl2(session) = &self.front_end {
            session.form_package()
        } else {
            Package::ACL2
        }
    }

    /// A note for the user, the first time that `targets` can reach an `:exec` branch or a code
    /// equation from a book with no current certificate.
    pub fn report_unproved(
        &mut self,
        world: &World,
        targets: &[Symbol],
        guards: Guards,
    ) -> Result<Option<String>, Diagnostic> {
        if self.has_reported_unproved {
            return Ok(None);
        }
        if let (None, FrontEnd::Acl2(session)) = (&self.unproved, &mut self.front_end) {
            self.unproved = Some(session.find_unproved()?);
        }
        let note = self.unproved.as_ref().and_then(|all| all.describe(world, targets, guards));
        self.has_reported_unproved = note.is_some();
        Ok(note)
    }

    /// The functions that the book itself defines, or that a `.world` was saved for.
    pub fn own_functions(&self) -> Vec<Symbol> {
        match &self.front_end {
            FrontEnd::Plain(session) => session.own_functions(),
            FrontEnd::Saved(_, targets) => targets.clone(),
            FrontEnd::Acl2(session) => session.own_functions(),
        }
    }

    /// The functions of the book and of the books that it includes.
    pub fn all_functions(&mut self) -> Result<Vec<Symbol>, Diagnostic> {
        match &mut self.front_end {
            FrontEnd::Plain(session) => Ok(session.all_functions()),
            FrontEnd::Saved(_, targets) => Ok(targets.clone()),
            FrontEnd::Acl2(session) => session.all_functions(),
        }
    }

    /// `names`, with each macro alias replaced by its function.
    pub fn resolve_names(&mut self, names: &[Symbol]) -> Result<Vec<Symbol>, Diagnostic> {
        match &mut self.front_end {
            FrontEnd::Plain(session) | FrontEnd::Saved(session, _) => {
                Ok(names.iter().map(|&name| session.resolve_name(name)).collect())
            }
            FrontEnd::Acl2(session) => session.resolve_names(names),
        }
    }

    /// The functions that the classes of the stobjs in reach of `targets` need, but for those targets.
    pub fn stobj_support(&mut self, targets: &[Symbol]) -> Result<Vec<Symbol>, Diagnostic> {
        let mut roots = targets.to_vec();
        let mut seen = HashSet::new();
        loop {
            let mut new = stobjs::names(&self.world_for(&roots)?);
            new.retain(|&name| seen.insert(name));
            if new.is_empty() {
                return Ok(roots.split_off(targets.len()));
            }
            let mut functions = Vec::new();
            for &name in &new {
                functions.extend(self.stobj_functions(name)?);
            }
            let world = self.world_for(&functions)?;
            functions.retain(|&function| world.get(function).is_some());
            let described = new.into_iter().filter_map(|name| Stobj::new(&world, name));
            functions.extend(described.flat_map(|stobj| stobj.exports));
            roots.extend(functions.into_iter().filter(|function| !targets.contains(function)));
        }
    }

    /// The functions for Java's use of `stobj`: its [description and operator](stobjs), and its
    /// creator if the book is a `.world`, which may lack those.
    fn stobj_functions(&mut self, stobj: Symbol) -> Result<Vec<Symbol>, Diagnostic> {
        let creator = match &mut self.front_end {
            FrontEnd::Plain(session) | FrontEnd::Saved(session, _) => session.creator(stobj),
            FrontEnd::Acl2(session) => session.describe_stobj(stobj).map(|()| None)?,
        };
        Ok([stobjs::description(stobj), stobjs::operator(stobj)]
            .into_iter()
            .chain(creator)
            .collect())
    }

    /// The declared types, for [`Declarations::from_table`](crate::shallow::Declarations).
    pub fn type_table(&mut self) -> Result<Value, Diagnostic> {
        match &mut self.front_end {
            FrontEnd::Plain(_) => Ok(Value::NIL),
            FrontEnd::Saved(session, _) => {
                let mut constants = session.export(&[]).constants.into_iter();
                let saved = constants.find(|&(name, _)| name == Symbol::acl2(TYPE_TABLE));
                Ok(saved.map_or(Value::NIL, |(_, table)| table))
            }
            FrontEnd::Acl2(session) => session.type_table(),
        }
    }

    /// Translates closed forms, all with the same front end.
    pub fn translate(&mut self, forms: &[&Value]) -> Vec<Result<Term, Vec<Diagnostic>>> {
        let refuse_stobjs = |term: Term| match term.free_variables() {
            [] => Ok(term),
            _ => Err(Diagnostic::new("only the forms of `eval` and `run` can use a stobj").into()),
        };
        self.translate_with_stobjs(forms).into_iter().map(|term| refuse_stobjs(term?)).collect()
    }

    /// As [`translate`](Self::translate), but a term may use [`acl2::prompt::stobjs_variable`].
    pub fn translate_with_stobjs(
        &mut self,
        forms: &[&Value],
    ) -> Vec<Result<Term, Vec<Diagnostic>>> {
        let mut forms: Vec<Value> = forms.iter().copied().cloned().collect();
        let mut terms = Vec::new();
        while let Some(form) = forms.get(terms.len()) {
            let translated = match &mut self.front_end {
                FrontEnd::Plain(session) => session.translate_form(form),
                FrontEnd::Saved(session, _) => acl2::saved_form::translate(session, form),
                FrontEnd::Acl2(session) => {
                    session.translate_form(form).map_err(|e| plain::Error::Invalid(e.into()))
                }
            };
            match translated {
                Ok(term) => terms.push(closed(term)),
                Err(plain::Error::Invalid(problems)) => terms.push(Err(problems)),
                Err(plain::Error::NeedsAcl2(reason)) if is_world(&self.path) => {
                    let help = "a .world has only what was exported; use the book itself";
                    terms.push(Err(reason.help(help).into()));
                }
                Err(plain::Error::NeedsAcl2(reason)) => {
                    // That ACL2 may have other imports in its packages, so the forms are read again.
                    let texts: Vec<_> =
                        forms.iter().map(|form| form.printed().to_bytes()).collect();
                    match start_acl2(&self.path, Some(reason), &self.progress) {
                        Ok(front_end) => {
                            (self.front_end, self.unproved) = (front_end, None);
                            for (form, text) in forms.iter_mut().zip(texts) {
                                if let Ok(reread) = reader::read_one(text, Package::ACL2) {
                                    *form = reread;
                                }
                            }
                            terms.clear();
                        }
                        Err(problems) => terms.push(Err(problems)),
                    }
                }
            }
        }
        terms
    }

    /// A world with those of `roots` that are functions, and at least all that they call.
    pub fn world_for(&mut self, roots: &[Symbol]) -> Result<World, Diagnostic> {
        match &mut self.front_end {
            FrontEnd::Plain(session) | FrontEnd::Saved(session, _) => Ok(session.world_for(roots)),
            FrontEnd::Acl2(session) => session.world_for(roots).map(library::complete),
        }
    }

    /// What a `.world` for `targets` holds: their world, and the book's macros and constants.
    pub fn export(&mut self, targets: &[Symbol]) -> Result<World, Diagnostic> {
        let roots = [targets, &self.stobj_support(targets)?].concat();
        let mut world = match &mut self.front_end {
            FrontEnd::Plain(session) | FrontEnd::Saved(session, _) => session.export(&roots),
            FrontEnd::Acl2(session) => library::complete(session.world_with_macros(&roots)?),
        };
        if let Some(table) = self.acl2().map(acl2::Session::type_table).transpose()?
            && !table.iter().all(Value::is_nil)
        {
            world.constants.push((Symbol::acl2(TYPE_TABLE), table));
        }
        world.targets = targets.to_vec();
        Ok(world)
    }
}

/// Whether `path` names a saved world.
pub fn is_world(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "world")
}

/// The file that `path` means. As with `include-book`, `.lisp` may be left off.
fn locate(path: &Path) -> Result<PathBuf, Diagnostic> {
    let completed = path.with_added_extension("lisp");
    let path = if !path.is_file() && completed.is_file() { completed } else { path.into() };
    let metadata = fs::metadata(&path).map_err(|error| unreadable(&path, &error))?;
    if metadata.is_dir() {
        return Err(unreadable(&path, &io::ErrorKind::IsADirectory.into()));
    }
    Ok(path)
}

fn read_world(path: &Path) -> Result<World, Diagnostic> {
    let bytes = fs::read(path).map_err(|error| unreadable(path, &error))?;
    codec::decode_world(&bytes).map_err(|error| {
        let help = match error {
            DecodeError::Version(found) if found > codec::VERSION => {
                "a newer atj saved it: upgrade, or save it again with this `atj export`"
            }
            _ => "save it again with `atj export`, and copy it as a binary file",
        };
        Diagnostic::new(format!("cannot load {}: {error}", path.display())).help(help)
    })
}

fn unreadable(path: &Path, error: &io::Error) -> Diagnostic {
    Diagnostic::new(format!("cannot read {}: {error}", path.display()))
        .help("give the path of a .lisp or .world file")
}

fn start_acl2(
    path: &Path,
    reason: Option<Diagnostic>,
    progress: &Rc<dyn Progress>,
) -> Result<FrontEnd, Vec<Diagnostic>> {
    let process = acl2::Process::start(Rc::clone(progress)).map_err(|missing| match &reason {
        // With no ACL2, the form that asked for one is what the user has to see.
        Some(reason) => {
            let own = reason.notes.iter().chain(&reason.help).cloned();
            let notes = own.chain([missing.message]).chain(missing.notes).collect();
            Diagnostic { notes, help: missing.help, ..reason.clone() }
        }
        None => missing,
    })?;
    progress.started(path, reason.as_ref());
    let session = acl2::Session::load(process, path);
    progress.finished();
    let mut session = session.map_err(|failure| blame::place(failure, path, reason))?;
    session.use_equations(&[])?;
    Ok(FrontEnd::Acl2(Box::new(session)))
}

fn closed(term: Term) -> Result<Term, Vec<Diagnostic>> {
    let variables = term.free_variables();
    let unbound = variables.iter().find(|&&variable| variable != acl2::prompt::stobjs_variable());
    let Some(variable) = unbound else { return Ok(term) };
    let message = match variables.contains(&Symbol::acl2("STATE")) {
        true => "the form needs `state`".into(),
        false => format!("the variable `{variable}` is not bound"),
    };
    Err(Diagnostic::new(message).into())
}
