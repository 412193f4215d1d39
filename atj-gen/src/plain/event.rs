//! Events: the forms of a book, taken as `include-book` takes them.

use aij_core::{Class, Package, Symbol, Value};

use super::Session;
use super::declare::is_declare;
use super::defun::is_proof_advice;
use super::load::Loader;
use super::names::{Meaning, redefinition};
use super::packages;
use super::problem::{Outcome, Problem};
use super::syntax::{elements, keyword_name, keyword_pairs, name_of, show, standard_name};

/// How deep events, and the expansions of macros into events, may nest.
const MAX_DEPTH: usize = 10_000;
/// How many events a book and its includes may expand to.
const MAX_EVENTS: usize = 10_000_000;
/// After this many, more problems would only cost time: each looks for a name to suggest.
const MAX_PROBLEMS: usize = 100;

/// From the whole form and its arguments. An error ends the loading, as later names are uncertain.
type Event = fn(&mut Loader, &Value, &[&Value]) -> Outcome<()>;

fn event(name: &str) -> Option<Event> {
    Some(match name {
        "DEFUN" => |loader, form, _| loader.functions(vec![form.clone()]),
        "DEFUNS" => |loader, _, definitions| {
            let as_defun = |&tail: &&Value| Value::cons(Symbol::acl2("DEFUN").into(), tail.clone());
            loader.functions(definitions.iter().map(as_defun).collect())
        },
        "MUTUAL-RECURSION" => Loader::mutual_recursion,
        "DEFMACRO" => Loader::defmacro,
        "DEFCONST" => Loader::defconst,
        "DEFPKG" => Loader::defpkg,
        "IN-PACKAGE" => Loader::in_package,
        "INCLUDE-BOOK" => Loader::include_book,
        "ADD-INCLUDE-BOOK-DIR" | "ADD-INCLUDE-BOOK-DIR!" => Loader::add_include_book_dir,
        "PROGN" => |loader, _, events| events.iter().try_for_each(|event| loader.event(event)),
        "ENCAPSULATE" => Loader::encapsulate,
        "SKIP-PROOFS" | "WITH-OUTPUT" | "WITH-PROVER-STEP-LIMIT" => |loader, form, arguments| {
            loader.event(arguments.last().ok_or_else(|| malformed(form, "... event"))?)
        },
        "PROGRAM" => |loader, _, _| loader.set_mode(true),
        "LOGIC" => |loader, _, _| loader.set_mode(false),
        "SET-VERIFY-GUARDS-EAGERNESS" => Loader::set_eagerness,
        "VERIFY-GUARDS" | "VERIFY-GUARDS+" => Loader::verify_guards,
        "VERIFY-TERMINATION" => Loader::verify_termination,
        "ADD-MACRO-ALIAS" | "ADD-MACRO-FN" | "ADD-BINOP" => Loader::add_alias,
        "ASSERT-EVENT" => |_, form, arguments| {
            let has_event = arguments.iter().skip(1).any(|key| keyword_name(key) == "EVENT");
            if has_event { Err(needs_acl2(form)) } else { Ok(()) }
        },
        _ if is_skipped(name) => |_, _, _| Ok(()),
        _ => return None,
    })
}

/// Whether `name` is an event that the front end knows.
pub(super) fn is_event(name: Symbol) -> bool {
    event(standard_name(name)).is_some()
}

/// Whether the arguments of the event `name` may be events.
pub(super) fn holds_events(name: &str) -> bool {
    matches!(
        name,
        "PROGN" | "ENCAPSULATE" | "SKIP-PROOFS" | "WITH-OUTPUT" | "WITH-PROVER-STEP-LIMIT"
    )
}

/// Whether the event `name` cannot change what a function computes, or what a form means.
pub(super) fn is_skipped(name: &str) -> bool {
    const SKIPPED: &str = "\
        LOCAL DEFTHM DEFTHMD DEFAXIOM THM DEFCONG DEFEQUIV DEFREFINEMENT DEFLABEL VALUE-TRIPLE \
        IN-THEORY IN-ARITHMETIC-THEORY DEFTHEORY DEFTHEORY-STATIC DEFTHY THEORY-INVARIANT \
        ADD-DEFAULT-HINTS ADD-DEFAULT-HINTS! REMOVE-DEFAULT-HINTS REMOVE-DEFAULT-HINTS! \
        SET-DEFAULT-HINTS SET-DEFAULT-HINTS! ADD-OVERRIDE-HINTS SET-OVERRIDE-HINTS \
        ADD-INVISIBLE-FNS ADD-MATCH-FREE-OVERRIDE ADD-NTH-ALIAS COMP DISABLE-FORCING ENABLE-FORCING \
        SET-BACKCHAIN-LIMIT SET-DEFAULT-BACKCHAIN-LIMIT SET-BODY SET-BOGUS-DEFUN-HINTS-OK \
        SET-BOGUS-MEASURE-OK SET-BOGUS-MUTUAL-RECURSION-OK SET-CASE-SPLIT-LIMITATIONS \
        SET-COMPILE-FNS SET-ENFORCE-REDUNDANCY SET-IGNORE-OK SET-INDUCTION-DEPTH-LIMIT \
        SET-INHIBIT-WARNINGS SET-INHIBIT-WARNINGS! SET-INVISIBLE-FNS-TABLE SET-IRRELEVANT-FORMALS-OK \
        SET-LET*-ABSTRACTIONP SET-MATCH-FREE-DEFAULT SET-MEASURE-FUNCTION SET-NON-LINEARP \
        SET-PROVER-STEP-LIMIT SET-REWRITE-STACK-LIMIT SET-RULER-EXTENDERS SET-RW-CACHE-STATE \
        SET-DEFERRED-TTAG-NOTES SET-GAG-MODE SET-INHIBIT-OUTPUT-LST SET-INHIBITED-SUMMARY-TYPES \
        SET-STATE-OK SET-TAU-AUTO-MODE SET-WATERFALL-PARALLELISM SET-WELL-FOUNDED-RELATION";
    SKIPPED.split(' ').any(|skipped| skipped == name)
}

impl Loader {
    /// Takes one event. A faulty definition is recorded, and the loading goes on without it.
    pub(super) fn event(&mut self, form: &Value) -> Outcome<()> {
        self.events += 1;
        if self.depth > MAX_DEPTH || self.events > MAX_EVENTS {
            let message = if self.depth > MAX_DEPTH {
                format!("events and their expansions nest more than {MAX_DEPTH} deep")
            } else {
                format!("the book expands to more than {MAX_EVENTS} events")
            };
            return Err(Problem::invalid(message)
                .help("look for a macro that always expands to another call of itself"));
        }
        self.depth += 1;
        let outcome = self.dispatch(form);
        self.depth -= 1;
        outcome.map_err(|problem| problem.within(form))
    }

    /// Whether `form` is no event, but `ld` accepts it: a keyword command, a constant, or a call of
    /// a function.
    pub(super) fn is_command(&mut self, form: &Value) -> bool {
        let head = form.car().as_symbol().filter(|&head| !is_event(head));
        let meaning = head.and_then(|head| self.session.meaning(head));
        form.as_cons().is_none()
            || !matches!(meaning, None | Some(Meaning::Macro(_) | Meaning::Failed))
    }

    fn dispatch(&mut self, form: &Value) -> Outcome<()> {
        let not_an_event = || {
            Problem::invalid(format!("{} is not an event", show(form.clone())))
                .help("a book holds only definitions, theorems and other events")
        };
        let (Some(_), Some(head), Some(arguments)) =
            (form.as_cons(), form.car().as_symbol(), elements(form.cdr()))
        else {
            return Err(not_an_event());
        };
        if let Some(event) = event(standard_name(head)) {
            return event(self, form, &arguments);
        }
        match self.session.meaning(head) {
            Some(Meaning::Macro(expander)) => {
                let expansion = self.session.expand(&expander, form)?;
                self.event(&expansion)
            }
            Some(Meaning::Failed) => Err(Problem::consequence()),
            Some(_) => Err(not_an_event()),
            None if matches!(head.package(), Package::ACL2 | Package::COMMON_LISP) => {
                Err(needs_acl2(form))
            }
            None => Err(self.session.undefined("macro", head)),
        }
    }

    /// Runs `define`. If it fails, later uses of `names` are not reported as further problems.
    fn attempt<'f>(
        &mut self,
        form: &Value,
        names: impl IntoIterator<Item = &'f Value>,
        define: impl FnOnce(&mut Self) -> Outcome<()>,
    ) -> Outcome<()> {
        if let Err(problem) = define(self) {
            if !problem.is_consequence() {
                if self.problems.len() + 1 == MAX_PROBLEMS {
                    return Err(problem.note("there may be more problems after this one"));
                }
                self.problems.push(problem.within(form));
            }
            for name in names.into_iter().filter_map(|name| Session::definable(name).ok()) {
                self.session.meanings.entry(name).or_insert(Meaning::Failed);
            }
        }
        Ok(())
    }

    fn functions(&mut self, forms: Vec<Value>) -> Outcome<()> {
        let Some(first) = forms.first() else { return Ok(()) };
        self.attempt(first, forms.iter().map(|form| form.cdr().car()), |loader| {
            let names = loader.session.define_functions(&forms, loader.defaults)?;
            loader.proved.extend(&names);
            if loader.is_in_main_book {
                loader.session.world.targets.extend(names);
            }
            Ok(())
        })
    }

    fn mutual_recursion(&mut self, _: &Value, members: &[&Value]) -> Outcome<()> {
        let is_defun = |form: &Value| matches!(name_of(form.car()), "DEFUN" | "DEFUND");
        if let Some(&other) = members.iter().find(|form| !is_defun(form)) {
            let message = "a `mutual-recursion` of more than `defun` and `defund` needs ACL2";
            return Err(Problem::needs_acl2(message).within(other));
        }
        self.functions(members.iter().copied().cloned().collect())
    }

    fn defmacro(&mut self, form: &Value, arguments: &[&Value]) -> Outcome<()> {
        self.attempt(form, arguments.first().copied(), |Self { session, .. }| {
            let [name, lambda_list, rest @ ..] = arguments else {
                return Err(malformed(form, "name (parameter ...) body"));
            };
            let name = Session::definable(name)?;
            let (definition, guard) = session.translate_macro(name, lambda_list, rest)?;
            match session.meanings.get(&name) {
                Some(Meaning::Failed) => Err(Problem::consequence()),
                Some(_) if session.world.macros.contains(&definition) => Ok(()),
                Some(_) => Err(redefinition(name)),
                None => {
                    let meaning = session.prepare_macro(&definition, guard)?;
                    session.meanings.insert(name, meaning);
                    session.world.macros.push(definition);
                    Ok(())
                }
            }
        })
    }

    fn defconst(&mut self, form: &Value, arguments: &[&Value]) -> Outcome<()> {
        self.attempt(form, arguments.first().copied(), |Self { session, .. }| {
            let [name, body] = arguments else { return Err(malformed(form, "*name* form")) };
            let name = Session::definable(name)?;
            if !super::syntax::is_constant_name(name) {
                return Err(Problem::invalid(format!("{} cannot name a constant", show(name)))
                    .help("a constant's name starts and ends with `*`"));
            }
            let value = session.evaluate(body)?;
            match session.meanings.get(&name) {
                Some(Meaning::Failed) => Err(Problem::consequence()),
                Some(Meaning::Constant(old)) if *old == value => Ok(()),
                Some(_) => Err(redefinition(name)),
                None => {
                    session.meanings.insert(name, Meaning::Constant(value.clone()));
                    session.world.constants.push((name, value));
                    Ok(())
                }
            }
        })
    }

    fn defpkg(&mut self, form: &Value, arguments: &[&Value]) -> Outcome<()> {
        let (Some(name), Some(imports)) = (form.cdr().car().as_string(), arguments.get(1)) else {
            return Err(malformed(form, "\"NAME\" imports"));
        };
        let imports = self.session.evaluate(imports)?;
        let package = packages::define(name, &imports, &self.session.world.packages)?;
        if !self.session.world.packages.contains(&package) {
            self.session.world.packages.push(package);
        }
        Ok(())
    }

    fn in_package(&mut self, form: &Value, arguments: &[&Value]) -> Outcome<()> {
        let (Some(name), 1) = (form.cdr().car().as_string(), arguments.len()) else {
            return Err(malformed(form, "\"NAME\""));
        };
        let mut known = self.session.world.packages.iter();
        let package = known.find(|package| package.name() == name).copied();
        self.package = package.ok_or_else(|| self.unknown_package(name))?;
        Ok(())
    }

    fn include_book(&mut self, form: &Value, _: &[&Value]) -> Outcome<()> {
        let (Some(name), Some(options)) =
            (form.cdr().car().as_string(), keyword_pairs(form.cdr().cdr()))
        else {
            return Err(malformed(form, "\"name\""));
        };
        self.include(name, &options)
    }

    fn add_include_book_dir(&mut self, form: &Value, arguments: &[&Value]) -> Outcome<()> {
        let [keyword, directory] = arguments else { return Err(needs_acl2(form)) };
        let keyword = keyword.as_symbol().filter(|keyword| keyword.is_keyword());
        let (keyword, directory) =
            keyword.zip(directory.as_string()).ok_or_else(|| needs_acl2(form))?;
        self.add_directory(keyword, directory)
    }

    fn encapsulate(&mut self, form: &Value, arguments: &[&Value]) -> Outcome<()> {
        let [signatures, events @ ..] = arguments else {
            return Err(malformed(form, "() event ..."));
        };
        if !signatures.is_nil() {
            return Err(Problem::needs_acl2("constrained functions need ACL2").within(signatures));
        }
        let defaults = self.defaults;
        events.iter().try_for_each(|event| self.event(event))?;
        self.defaults = defaults;
        Ok(())
    }

    fn set_mode(&mut self, is_program: bool) -> Outcome<()> {
        self.defaults.is_program = is_program;
        Ok(())
    }

    fn set_eagerness(&mut self, form: &Value, _: &[&Value]) -> Outcome<()> {
        let level = form.cdr().car().as_fixnum().filter(|level| (0..=3).contains(level));
        self.defaults.eagerness = level.ok_or_else(|| needs_acl2(form))?;
        Ok(())
    }

    fn verify_guards(&mut self, form: &Value, _: &[&Value]) -> Outcome<()> {
        // ACL2 skips this event, and the next, when the default is program mode.
        match form.cdr().car().as_symbol() {
            _ if self.defaults.is_program => Ok(()),
            Some(name) => self.attempt(form, None, |Self { session, proved, .. }| {
                let function = session.resolve_name(name);
                if session.world.get(function).is_some_and(|f| f.class == Class::Unverified) {
                    let clique = session.cliques.get(&function).into_iter().flat_map(|c| c.iter());
                    proved.extend(clique.filter_map(|form| form.cdr().car().as_symbol()));
                }
                session.verify_guards(function)
            }),
            None => Err(needs_acl2(form)),
        }
    }

    fn verify_termination(&mut self, form: &Value, _: &[&Value]) -> Outcome<()> {
        let is_advice = |declaration: &Value| {
            name_of(declaration.car()) == "XARGS"
                && declaration.cdr().iter().step_by(2).all(is_proof_advice)
        };
        let only_advises = |form: &Value| is_declare(form) && form.cdr().iter().all(is_advice);
        match form.cdr().car().as_symbol() {
            _ if self.defaults.is_program => Ok(()),
            Some(name) if form.cdr().cdr().iter().all(only_advises) => {
                self.session.verify_termination(name, self.defaults)
            }
            _ => {
                Err(Problem::needs_acl2("`verify-termination` with these declarations needs ACL2"))
            }
        }
    }

    fn add_alias(&mut self, form: &Value, _: &[&Value]) -> Outcome<()> {
        let mut names = form.cdr().iter().map_while(Value::as_symbol);
        let alias = names.next().zip(names.next());
        self.session.world.aliases.push(alias.ok_or_else(|| malformed(form, "macro function"))?);
        Ok(())
    }
}

fn needs_acl2(form: &Value) -> Problem {
    let head = show(form.car().clone());
    Problem::needs_acl2(format!("the built-in front end does not know this {head} event"))
}

fn malformed(form: &Value, arguments: &str) -> Problem {
    let head = show(form.car().clone());
    Problem::invalid(format!("this {head} is malformed"))
        .help(format!("write `({} {arguments})`", head.trim_matches('`')))
}
