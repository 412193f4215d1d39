//! From ACL2's definitions to ones that the core runs as they are.
//!
//! Afterwards a `loop$` is a recursive function, a quoted function is called directly, `apply$`
//! searches for its function by name, and a stobj is an array that is updated in place.

mod apply;
mod do_loop;
mod for_loop;
mod operator;
pub mod prompt;
mod rewrite;
pub mod saved_form;
mod stobj;
mod syntax;

use std::rc::Rc;

use aij_core::linkage::{Linker, Mode};
use aij_core::{Body, Class, Definition, Guards, Symbol, Term, TermError, Value, World};
use hashbrown::{HashMap, HashSet};

pub use self::apply::Badges;
pub use self::operator::Report;
use self::rewrite::{Rewriter, Scope};
pub use self::stobj::Primitive;
use self::syntax::{Generated, Names, is, part_of, quote};
use crate::diagnostic::Diagnostic;
use crate::survey::Survey;
use crate::{library, select, stobjs};

/// Gets the definitions of those of some names that are functions, and of all that they mention
/// outside quoted constants, short of those that are known.
pub type Fetch<'f> = dyn FnMut(&[Symbol], &[Symbol]) -> Result<Vec<Exported>, Diagnostic> + 'f;

/// A function as the exporter describes it.
pub struct Exported {
    pub definition: Definition,
    /// What takes the place of its body, if a stobj event has introduced it.
    pub primitive: Option<Primitive>,
    /// If the book memoizes it, the term that says for which arguments.
    pub memo_condition: Option<Term>,
    /// Whether ACL2 finds that a call outside its guard could corrupt a stobj.
    pub has_invariant_risk: bool,
}

/// A user's form, as ACL2 translates it.
pub struct Form {
    pub term: Term,
    /// The stobjs among its variables, each with its creator.
    pub inputs: Vec<(Symbol, Symbol)>,
    /// Which of its values are stobjs.
    pub outputs: Vec<Option<Symbol>>,
    /// The indices of its values that are dfs.
    pub doubles: Vec<usize>,
}

/// The definitions of a book, made as they are asked for.
pub struct Models {
    badges: Badges,
    /// ACL2's release, for messages.
    release: String,
    exported: HashMap<Symbol, Rc<Exported>>,
    /// The names that have been fetched or asked for, in that order.
    known: Vec<Symbol>,
    /// Generated functions that are not in the world yet.
    generated: HashMap<Symbol, Result<Definition, TermError>>,
    /// The creator of each stobj.
    creators: HashMap<Symbol, Symbol>,
    /// The function for each quoted lambda.
    lambdas: HashMap<Value, Symbol>,
    /// The quoted lambdas of guard-verified functions, whose guards ACL2 has verified too.
    verified_lambdas: HashSet<Value>,
    /// The copy of a function for each set of quoted functions that it is called with.
    copies: HashMap<(Symbol, Vec<(usize, Value)>), Symbol>,
    forms: usize,
}

impl Models {
    pub fn new(badges: Badges, release: &str) -> Self {
        let (exported, generated, creators, lambdas, copies) = Default::default();
        let mut models = Self {
            badges,
            release: release.into(),
            exported,
            known: Vec::new(),
            generated,
            creators,
            lambdas,
            verified_lambdas: HashSet::new(),
            copies,
            forms: 0,
        };
        models.generate(stobj::live_recognizer(), part_of(Class::Unverified));
        models
    }

    /// Rewrites a user's form.
    pub fn form(&mut self, form: &Form, fetch: &mut Fetch) -> Result<Term, Diagnostic> {
        let Form { term: form, inputs, outputs, doubles } = form;
        let mut callees: Vec<_> = form.calls().map(|(function, _)| function).collect();
        on_large_stack(|| self.badges.find_quoted(form, &mut callees, &mut Vec::new()))?;
        self.fetch(callees, fetch)?;
        self.forms += 1;
        let names = Names::new(format!("form {}", self.forms));
        let scope =
            Scope { live: inputs.iter().map(|(name, _)| *name).collect(), ..Scope::default() };
        let mut rewriter =
            Rewriter { models: self, names, class: Class::TopLevel, in_guard: false };
        let mut term = on_large_stack(|| rewriter.term(form.as_value(), &scope))?;
        if !inputs.is_empty() {
            term = prompt::with_stobjs(term, inputs, outputs, doubles);
        }
        Term::new(term).map_err(|error| Diagnostic::new(error.to_string()))
    }

    /// Adds to `world` those of `roots` that are functions, and all that they mention.
    pub fn extend(
        &mut self,
        world: &mut World,
        roots: &[Symbol],
        fetch: &mut Fetch,
    ) -> Result<(), Diagnostic> {
        let apply = Symbol::acl2("APPLY$");
        let had_apply = world.get(apply).is_some();
        self.add_all(world, roots.to_vec(), fetch)?;
        let Some(original) = world.get(apply).filter(|_| !had_apply).cloned() else {
            return Ok(());
        };

        // A function that cannot run must not keep `apply$` from calling the others.
        let mut functions = self.badges.names();
        functions.retain(|&name| name != apply);
        self.add_all(world, functions.clone(), fetch)?;
        functions.retain(|&name| self.can_apply(name));
        let whole = library::complete(world.clone());
        for guards in [Guards::Check, Guards::Ignore] {
            let linker = Linker::new(&whole, guards);
            let entry = |name| linker.callee(name, Mode::Counterpart(None));
            let survey = Survey::new(&linker, functions.iter().map(|&name| entry(name)));
            let blocked = survey.blocked(|failure| !select::has_no_code(failure));
            functions.retain(|&name| is_special_form(name) || !blocked.contains(entry(name)));
        }

        let Some(otherwise) = original.term() else { return Ok(()) };
        let (body, cases) = self.badges.dispatch(&functions, otherwise.as_value());
        cases.into_iter().for_each(|case| self.generate(case, part_of(Class::Unverified)));
        let dispatcher = Term::new(body)
            .map(|body| Definition { body: Body::Term(body), ..Definition::clone(&original) });
        let mut callees = Vec::new();
        install(world, apply, dispatcher, &mut callees)?;
        self.add_all(world, callees, fetch)
    }

    fn add_all(
        &mut self,
        world: &mut World,
        mut wanted: Vec<Symbol>,
        fetch: &mut Fetch,
    ) -> Result<(), Diagnostic> {
        // Each round is one request, for the functions that rewriting has brought in.
        while !wanted.is_empty() {
            self.fetch(wanted.clone(), fetch)?;
            let known: HashSet<_> = self.known.iter().copied().collect();
            let mut pending = std::mem::take(&mut wanted);
            pending.reverse();
            on_large_stack(|| {
                while let Some(name) = pending.pop() {
                    if world.get(name).is_some() {
                        continue;
                    } else if let Some(definition) = self.generated.remove(&name) {
                        install(world, name, definition, &mut pending)?;
                    } else if let Some(exported) = self.exported.get(&name).cloned() {
                        let stobjs = stobjs::taken(&exported.definition);
                        pending.extend(stobjs.filter_map(|stobj| self.creators.get(&stobj)));
                        let definition = self.rewritten(&exported, name, Vec::new());
                        install(world, name, definition, &mut pending)?;
                    } else if !library::is_helper(name) && !known.contains(&name) {
                        wanted.push(name);
                    }
                }
                Ok::<_, Diagnostic>(())
            })??;
        }
        Ok(())
    }

    /// Fetches `names`, and all that they mention, in quoted functions too.
    fn fetch(&mut self, mut names: Vec<Symbol>, fetch: &mut Fetch) -> Result<(), Diagnostic> {
        loop {
            let mut seen: HashSet<_> = self.known.iter().copied().collect();
            names.retain(|&name| !library::is_helper(name) && seen.insert(name));
            if names.is_empty() {
                return Ok(());
            }
            let reply = fetch(&names, &self.known)?;
            self.known.append(&mut names);
            on_large_stack(|| {
                for exported in reply {
                    let definition = &exported.definition;
                    let mut lambdas = Vec::new();
                    for term in exported.terms() {
                        self.badges.find_quoted(term, &mut names, &mut lambdas);
                    }
                    if definition.class == Class::Verified {
                        self.verified_lambdas.extend(lambdas);
                    }
                    self.known.extend(seen.insert(definition.name).then_some(definition.name));
                    self.creators.extend(stobjs::created(definition).zip(Some(definition.name)));
                    self.exported.insert(definition.name, Rc::new(exported));
                }
            })?;
        }
    }

    /// `exported` under this name, for calls where some formals are these `functions`.
    fn rewritten(
        &mut self,
        exported: &Exported,
        name: Symbol,
        functions: Vec<(Symbol, Value)>,
    ) -> Result<Definition, TermError> {
        let original = &exported.definition;
        let inputs = original.stobjs.iter().flat_map(|stobjs| &stobjs.inputs);
        let live = original
            .formals
            .iter()
            .zip(inputs)
            .filter_map(|(&formal, stobj)| stobj.and(Some(formal)));
        let scope = Scope { live: live.collect(), functions };
        let names = Names::new(name.to_string());
        let mut rewriter = Rewriter { models: self, names, class: original.class, in_guard: true };
        let guard = rewriter.term(original.guard.as_value(), &scope);
        rewriter.in_guard = false;

        let mut body = match (&exported.primitive, &original.body) {
            (Some(primitive), _) => primitive.body(original),
            (None, Body::Term(body)) => rewriter.term(body.as_value(), &scope),
            (None, _) => return Ok(Definition { guard: Term::new(guard)?, ..original.clone() }),
        };
        body = stobj::protect_body(original, body, rewriter.models);
        if exported.needs_its_guard() {
            let test = rewriter.term(original.guard.as_value(), &scope);
            body = stobj::insisting_on(&test, original, body);
        }
        let mut definition = Definition { name, guard: Term::new(guard)?, ..original.clone() };
        let mut body = Term::new(body)?;
        // A stobj can change without becoming another key.
        if let (Some(condition), None) = (&exported.memo_condition, &original.stobjs) {
            body = library::memoized(&definition, &body, condition)?;
        }
        definition.body = Body::Term(body);
        Ok(definition)
    }

    /// A copy of `function` for calls that have these quoted functions in these places.
    fn specialise(&mut self, function: Symbol, known: &[(usize, &Value)]) -> Option<Symbol> {
        let exported = Rc::clone(self.exported.get(&function)?);
        exported.definition.term()?;
        let key =
            (function, known.iter().map(|&(place, object)| (place, object.clone())).collect());
        if let Some(&name) = self.copies.get(&key) {
            return Some(name);
        }
        let name = Symbol::keyword(format!("copy {} of {function}", self.copies.len() + 1));
        self.copies.insert(key, name);
        let formals = &exported.definition.formals;
        let functions = known.iter().map(|&(place, object)| (formals[place], object.clone()));
        let copy = self.rewritten(&exported, name, functions.collect());
        self.generated.insert(name, copy);
        Some(name)
    }

    fn generate(&mut self, function: Generated, (class, guard): (Class, Value)) {
        let Generated { name, formals, outputs, body } = function;
        let definition = Term::new(guard).and_then(|guard| {
            Ok(Definition {
                guard,
                class,
                outputs,
                ..Definition::new(name, formals, Term::new(body)?)
            })
        });
        self.generated.insert(name, definition);
    }

    /// Generates `name`, in place of a `loop$` over stobjs whose translation is not recognized.
    fn refuse_loop(&mut self, name: Symbol) {
        let cause = format!("uses stobjs, and {} translates it to an unknown shape", self.release);
        let body = Body::Unavailable(cause);
        let plain = Definition::new(name, Vec::new(), Term::constant(Value::NIL));
        self.generated.insert(name, Ok(Definition { body, ..plain }));
    }

    /// `apply$` passes only ordinary values, and a function of stobjs runs only on live ones.
    fn can_apply(&self, name: Symbol) -> bool {
        is_special_form(name)
            || self.exported.get(&name).is_some_and(|f| f.definition.stobjs.is_none())
    }

    /// Whether `head` names a function whose one value is a stobj.
    fn returns_a_stobj(&self, head: &Value) -> bool {
        let exported = head.as_symbol().and_then(|name| self.exported.get(&name));
        matches!(exported.map(|function| function.stobjs_out()), Some([Some(_)]))
    }
}

impl Exported {
    fn terms(&self) -> impl Iterator<Item = &Term> {
        self.definition.term().into_iter().chain([&self.definition.guard])
    }

    fn stobjs_out(&self) -> &[Option<Symbol>] {
        self.definition.stobjs.as_ref().map_or(&[], |stobjs| &stobjs.outputs)
    }

    fn reads_a_stobj_table(&self) -> bool {
        matches!(self.stobjs_out(), [Some(name)] if name.is_keyword())
    }

    /// `stobj-let` calls the function named here, whose guard says that its children differ.
    fn needs_its_guard(&self) -> bool {
        let has_guard = *self.definition.guard.as_value() != quote(true);
        self.primitive.as_ref().is_some_and(|primitive| primitive.needs_its_guard() && has_guard)
            || is(&self.definition.name.into(), "CHK-NO-STOBJ-INDEX-ALIASING")
    }

    fn risks_invariants(&self) -> bool {
        self.needs_its_guard()
            || self.has_invariant_risk && self.definition.class == Class::Verified
    }
}

/// Adds `definition` to `world`, and the functions that it mentions to `callees`.
fn install(
    world: &mut World,
    name: Symbol,
    definition: Result<Definition, TermError>,
    callees: &mut Vec<Symbol>,
) -> Result<(), Diagnostic> {
    let defined = definition.and_then(|definition| {
        let terms = definition.term().into_iter().chain([&definition.guard]);
        callees.extend(terms.flat_map(Term::calls).map(|(function, _)| function));
        if let Body::Attached(attachment) = definition.body {
            callees.push(attachment);
        }
        world.define(definition)
    });
    defined.map_err(|error| Diagnostic::new(format!("in `{name}`, {error}")))
}

/// These have a badge, but no definition that could run.
fn is_special_form(name: Symbol) -> bool {
    matches!(name, Symbol::IF | Symbol::RETURN_LAST)
}

fn on_large_stack<T>(work: impl FnOnce() -> T) -> Result<T, Diagnostic> {
    aij_core::with_large_stack(work).map_err(|error| Diagnostic::new(error.to_string()))
}
