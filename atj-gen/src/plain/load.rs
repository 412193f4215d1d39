//! Files: a book, the commands of its `.acl2` file, and the books that it includes.

use std::path::{Path, PathBuf};

use aij_core::reader::{ReadError, ReadErrorKind, Reader};
use aij_core::{Package, Symbol, Value};
use hashbrown::{HashMap, HashSet};

use super::defun::Defaults;
use super::problem::{Outcome, Problem};
use super::source::Events;
use super::syntax::{keyword_name, keyword_pairs, name_of, show};
use super::{Error, Session};
use crate::book_file;
use crate::diagnostic::{Source, Span};
use crate::unproved::Unproved;

/// How deep files may include each other.
const MAX_FILE_DEPTH: usize = 1_000;

/// A session that is being loaded.
pub(super) struct Loader {
    pub(super) session: Session,
    /// The problems that did not end the loading.
    pub(super) problems: Vec<Problem>,
    pub(super) package: Package,
    pub(super) defaults: Defaults,
    /// Whether the events come from the book that was asked for.
    pub(super) is_in_main_book: bool,
    /// How many events enclose the current one, and how many there have been.
    pub(super) depth: usize,
    pub(super) events: usize,
    /// The files being read, outermost first.
    open: Vec<OpenFile>,
    /// The canonical paths of the books that have been started.
    included: HashSet<PathBuf>,
    /// The directory of each keyword for `:dir`.
    directories: HashMap<Symbol, PathBuf>,
    /// The functions that the current book has defined, or verified the guards of.
    pub(super) proved: Vec<Symbol>,
    /// The canonical paths of the books that have no current certificate, or include such a book.
    uncertified: HashSet<PathBuf>,
    unproved: Unproved,
}

struct OpenFile {
    path: PathBuf,
    canonical: PathBuf,
}

/// What a file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Role {
    MainBook,
    IncludedBook,
    /// What is run before a book is certified: events, `ld` and `certify-book`.
    Commands,
}

impl Session {
    /// As [`load`](Self::load), with what no certificate vouches for.
    pub(crate) fn load_with_unproved(path: &Path) -> Result<(Self, Unproved), Error> {
        super::on_large_stack(|| load_project(Self::new(), path))
    }
}

/// Loads the book at `path` into `session`.
pub(super) fn book(session: Session, path: &Path) -> Result<Session, Vec<Problem>> {
    load_project(session, path).map(|(session, _)| session)
}

fn load_project(session: Session, path: &Path) -> Result<(Session, Unproved), Vec<Problem>> {
    let directories = book_file::read_project_directories().map_err(|error| vec![error.into()])?;
    let mut loader = Loader {
        session,
        problems: Vec::new(),
        package: Package::ACL2,
        defaults: Defaults::INITIAL,
        is_in_main_book: false,
        depth: 0,
        events: 0,
        open: Vec::new(),
        included: HashSet::new(),
        directories: directories.into_iter().collect(),
        proved: Vec::new(),
        uncertified: HashSet::new(),
        unproved: Unproved::default(),
    };
    let outcome = loader.book(path, Role::MainBook);
    loader.problems.extend(outcome.err());
    let Loader { session, unproved, problems, .. } = loader;
    if problems.is_empty() { Ok((session, unproved)) } else { Err(problems) }
}

impl Loader {
    /// Includes the book `name`, unless that was done. `options` are those of `include-book`.
    pub(super) fn include(&mut self, name: &[u8], options: &[(&Value, &Value)]) -> Outcome<()> {
        if name.ends_with(b".lisp") {
            return Err(Problem::invalid("the name of a book has no `.lisp`").help("leave it off"));
        }
        self.book(&self.resolve(name, options)?.with_added_extension("lisp"), Role::IncludedBook)
    }

    /// `add-include-book-dir`, of a directory that is relative to the current file.
    pub(super) fn add_directory(&mut self, keyword: Symbol, directory: &[u8]) -> Outcome<()> {
        self.directories.insert(keyword, self.resolve(directory, &[])?);
        Ok(())
    }

    fn book(&mut self, path: &Path, role: Role) -> Outcome<()> {
        let canonical = canonical(path)?;
        let is_open = self.open.iter().any(|file| file.canonical == canonical);
        if self.included.insert(canonical.clone()) || is_open {
            let outer = (self.defaults, std::mem::take(&mut self.proved));
            self.run_commands_once(path)?;
            self.defaults = Defaults::INITIAL;
            self.file(path, role, Package::ACL2)?;
            if !book_file::has_current_certificate(path) || self.uncertified.contains(&canonical) {
                self.uncertified.insert(canonical.clone());
                self.unproved.add_book(path, self.proved.drain(..));
            }
            (self.defaults, self.proved) = outer;
        }
        if self.uncertified.contains(&canonical) {
            self.uncertified.extend(self.open.iter().map(|file| file.canonical.clone()));
        }
        Ok(())
    }

    /// The commands may include a book of the same directory, which has the same commands.
    fn run_commands_once(&mut self, book: &Path) -> Outcome<()> {
        if let Some(commands) = &book_file::commands(book)
            && self.included.insert(canonical(commands)?)
        {
            let outer = std::mem::replace(&mut self.defaults, Defaults::INITIAL);
            self.commands(commands, book)?;
            self.defaults = outer;
        }
        Ok(())
    }

    /// Runs the commands of every book that the file at `path` includes, local or not, at any depth. cert.pl
    /// does so before it certifies a book, which can then use their packages from its first line.
    fn run_included_commands(&mut self, path: &Path, seen: &mut HashSet<PathBuf>) -> Outcome<()> {
        let source = Source::read(path).map_err(|error| unreadable(path, &error))?;
        for form in source.bytes().split(|&c| c == b'\n').filter_map(parse_include_line) {
            let options = keyword_pairs(form.cdr().cdr()).unwrap_or_default();
            let name = form.cdr().car().as_string().unwrap_or_default();
            let book = self.resolve_from(path, name, &options)?.with_added_extension("lisp");
            if book.canonicalize().is_ok_and(|canonical| seen.insert(canonical)) {
                self.run_commands_once(&book)?;
                self.run_included_commands(&book, seen)?;
            }
        }
        Ok(())
    }

    /// Runs the `commands` that come before `book`.
    fn commands(&mut self, commands: &Path, book: &Path) -> Outcome<()> {
        let known = self.problems.len();
        let outcome = self.file(commands, Role::Commands, Package::ACL2);
        let outcome = self.problems.drain(known..).next().map_or(outcome, Err);
        // Installed books often come without the files that their commands load.
        outcome.map_err(
            |problem| if has_portcullis(book) { leave_to_portcullis(problem) } else { problem },
        )
    }

    /// Takes the events of a file, which is read in `package` until it names another.
    fn file(&mut self, path: &Path, role: Role, package: Package) -> Outcome<()> {
        let canonical = canonical(path)?;
        self.check_nesting(path, &canonical)?;
        let source = Source::read(path).map_err(|error| unreadable(path, &error))?;
        book_file::check_text(&source)?;

        let outer = (self.package, self.is_in_main_book);
        (self.package, self.is_in_main_book) = (package, role == Role::MainBook);
        self.open.push(OpenFile { path: path.into(), canonical });
        self.events_of(&source, role)?;
        self.open.pop();
        (self.package, self.is_in_main_book) = outer;
        Ok(())
    }

    fn events_of(&mut self, source: &Source, role: Role) -> Outcome<()> {
        let mut events = Events::new(source);
        loop {
            let Some((form, span)) = self.read_event(source, &mut events)? else { return Ok(()) };
            let known = self.problems.len();
            let is_script = role != Role::IncludedBook;
            let outcome = match (name_of(form.car()), keyword_name(&form)) {
                ("CERTIFY-BOOK" | "CERTIFY-BOOK!", _) if is_script => return Ok(()),
                (_, "Q") if role == Role::MainBook => return Ok(()),
                ("LD", _) if is_script => self.ld(&form, role),
                (_, name @ ("PROGRAM" | "LOGIC")) if is_script => {
                    self.event(&Value::list([Symbol::acl2(name).into()]))
                }
                _ if is_script && self.is_command(&form) => Err(Problem::needs_acl2(format!(
                    "{} is not an event, so only ACL2 can load this file",
                    show(form.clone())
                ))),
                _ => self.event(&form),
            };
            let place =
                |problem: Problem| problem.locate(|trail| events.place(trail)).at(span.clone());
            let found = self.problems.split_off(known);
            self.problems.extend(found.into_iter().map(place));
            outcome.map_err(place)?;
        }
    }

    /// The next event. If it names an unknown package, an included book may have that.
    fn read_event(
        &mut self,
        source: &Source,
        events: &mut Events,
    ) -> Outcome<Option<(Value, Span)>> {
        let start = events.offset();
        let mut next = events.next(self.package);
        let lacks_package = match &next {
            Ok(Some((form, _))) if name_of(form.car()) == "IN-PACKAGE" => {
                let name = form.cdr().car().as_string();
                !self.session.world.packages.iter().any(|package| Some(package.name()) == name)
            }
            Ok(_) => false,
            Err(error) => matches!(error.kind, ReadErrorKind::UnknownPackage(_)),
        };
        if lacks_package {
            let path = self.current().to_owned();
            self.run_included_commands(&path, &mut HashSet::new())
                .map_err(Problem::leave_to_acl2)?;
            events.seek(start);
            next = events.next(self.package);
        }
        next.map_err(|error| self.syntax_problem(source, &error))
    }

    fn ld(&mut self, form: &Value, role: Role) -> Outcome<()> {
        let needs_acl2 = || Problem::needs_acl2("`ld` with these arguments needs ACL2");
        let name = form.cdr().car().as_string().ok_or_else(needs_acl2)?;
        let options = keyword_pairs(form.cdr().cdr()).ok_or_else(needs_acl2)?;
        let mut may_be_missing = false;
        for (key, value) in &options {
            match keyword_name(key) {
                "LD-MISSING-INPUT-OK" => may_be_missing = !value.is_nil(),
                "DIR" | "LD-PRE-EVAL-PRINT" | "LD-POST-EVAL-PRINT" | "LD-PROMPT" | "LD-VERBOSE" => {
                }
                _ => return Err(needs_acl2()),
            }
        }
        let path = self.resolve(name, &options)?;
        if may_be_missing && !path.exists() { Ok(()) } else { self.file(&path, role, self.package) }
    }

    /// The path of the file that the current one calls `name`, with the `:dir` among `options`.
    fn resolve(&self, name: &[u8], options: &[(&Value, &Value)]) -> Outcome<PathBuf> {
        self.resolve_from(self.current(), name, options)
    }

    fn resolve_from(
        &self,
        file: &Path,
        name: &[u8],
        options: &[(&Value, &Value)],
    ) -> Outcome<PathBuf> {
        let name = str::from_utf8(name)
            .map_err(|_| Problem::invalid("the file's name is not UTF-8").help("save as UTF-8"))?;
        if let Some(rest) = name.strip_prefix('~') {
            let home = std::env::home_dir().zip(rest.strip_prefix('/'));
            let needs_acl2 = || Problem::needs_acl2("this file name with `~` needs ACL2");
            return home.map(|(home, rest)| home.join(rest)).ok_or_else(needs_acl2);
        }
        let dir = options.iter().find(|(key, value)| keyword_name(key) == "DIR" && !value.is_nil());
        let Some((_, keyword)) = dir else {
            return Ok(file.parent().unwrap_or(Path::new("")).join(name));
        };
        match (keyword_name(keyword), keyword.as_symbol().and_then(|k| self.directories.get(&k))) {
            ("SYSTEM" | "", _) => {
                Err(Problem::needs_acl2("including a book from a `:dir` needs ACL2")
                    .help("if only proofs use that book, wrap the `include-book` in `local`"))
            }
            (_, Some(directory)) => Ok(directory.join(name)),
            (keyword, None) => {
                let keyword = keyword.to_lowercase();
                Err(Problem::needs_acl2(format!("no directory is known as `:{keyword}`"))
                    .help(book_file::suggest_directory(&keyword)))
            }
        }
    }

    fn current(&self) -> &Path {
        self.open.last().map_or(Path::new(""), |file| &file.path)
    }

    fn check_nesting(&self, path: &Path, canonical: &Path) -> Outcome<()> {
        if let Some(start) = self.open.iter().position(|file| file.canonical == canonical) {
            let cycle = self.open[start..].iter().map(|file| &*file.path).chain([path]);
            let cycle: Vec<_> = cycle.map(|path| path.display().to_string()).collect();
            return Err(Problem::invalid(format!("{} includes itself", path.display()))
                .note(format!("by way of: {}", cycle.join(" -> ")))
                .help("move what the books share into a book of its own"));
        }
        if self.open.len() >= MAX_FILE_DEPTH {
            return Err(Problem::invalid(format!("includes nest more than {MAX_FILE_DEPTH} deep"))
                .help("include the books side by side, not each from the one before"));
        }
        Ok(())
    }

    /// The problem with a package that no `defpkg` has defined.
    pub(super) fn unknown_package(&self, name: &[u8]) -> Problem {
        let message = format!("the package \"{}\" is not defined", name.escape_ascii());
        if self.open.iter().any(|file| has_portcullis(&file.path)) {
            return leave_to_portcullis(Problem::invalid(message));
        }
        if name.starts_with(b"ACL2S") {
            return Problem::needs_acl2(message).note("it belongs to ACL2s");
        }
        let commands = self.current().with_extension("acl2");
        Problem::invalid(message).help(format!("put a `defpkg` for it in {}", commands.display()))
    }

    fn syntax_problem(&self, source: &Source, error: &ReadError) -> Problem {
        match &error.kind {
            ReadErrorKind::UnknownPackage(name) => {
                self.unknown_package(name.as_bytes()).at(source.span(error.span.clone()))
            }
            ReadErrorKind::Unsupported(_) => {
                Problem::from(source.syntax_error(error)).leave_to_acl2()
            }
            _ => source.syntax_error(error).into(),
        }
    }
}

/// The `include-book` in a line of a book, unless it is in a comment.
fn parse_include_line(line: &[u8]) -> Option<Value> {
    const HEAD: &[u8] = b"include-book ";
    let start = line.windows(HEAD.len()).position(|word| word.eq_ignore_ascii_case(HEAD))?;
    let text = [b"(", &line[start..], b")"].concat();
    Reader::new(&text).read().ok()?.filter(|_| !line[..start].contains(&b';'))
}

/// Whether certification has recorded the commands that came before `book`.
fn has_portcullis(book: &Path) -> bool {
    ["cert", "port"].iter().any(|extension| book.with_extension(extension).is_file())
}

fn leave_to_portcullis(problem: Problem) -> Problem {
    problem.leave_to_acl2().note("ACL2 may find what is missing in the book's certificate")
}

fn canonical(path: &Path) -> Outcome<PathBuf> {
    path.canonicalize().map_err(|error| unreadable(path, &error))
}

fn unreadable(path: &Path, error: &std::io::Error) -> Problem {
    Problem::invalid(format!("cannot read {}: {error}", path.display()))
        .help("the name is relative to the file that it is written in")
}
