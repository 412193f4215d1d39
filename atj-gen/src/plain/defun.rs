//! Defining functions, and deciding their class as ACL2 does.

use aij_core::{Class, Definition, Doubles, Symbol, Value};
use hashbrown::HashSet;

use super::declare::{self, Declared, Site};
use super::names::{Meaning, redefinition};
use super::problem::{Outcome, Problem};
use super::syntax::{elements, keyword_name, show};
use super::translate::{Outputs, Translator};
use super::{Session, doubles};

/// The settings that a book can change, and that `encapsulate` and `include-book` restore.
#[derive(Clone, Copy)]
pub(super) struct Defaults {
    pub(super) is_program: bool,
    /// 0 verifies guards only on request, 1 where a guard is declared, 2 by default, and 3 even
    /// under `:verify-guards nil`.
    pub(super) eagerness: i64,
}

impl Defaults {
    pub(super) const INITIAL: Self = Self { is_program: false, eagerness: 1 };
}

/// One function of a clique, taken apart.
struct Function<'f> {
    form: &'f Value,
    name: Symbol,
    formals: Vec<Symbol>,
    declared: Declared<'f>,
}

impl<'f> Function<'f> {
    /// Parses `(defun name formals declaration ... body)`.
    fn parse(form: &'f Value) -> Outcome<Self> {
        let parse = || {
            let parts = elements(form).unwrap_or_default();
            let [_, name, formals, rest @ ..] = &parts[..] else {
                return Err(Problem::invalid("a function needs a name, formals and a body"));
            };
            let name = Session::definable(name)?;
            let formals = declare::formals(formals)?;
            let declared = Declared::parse(rest, &formals, Site::Definition)?;
            declared.xargs.iter().try_for_each(|&(key, value)| check_xarg(key, value))?;
            Ok(Self { form, name, formals, declared })
        };
        parse().map_err(|problem| problem.within(form))
    }
}

impl Session {
    /// Defines the functions of these `defun` forms, which may call each other. Returns the names
    /// that are new.
    pub(super) fn define_functions(
        &mut self,
        forms: &[Value],
        defaults: Defaults,
    ) -> Outcome<Vec<Symbol>> {
        let functions = forms.iter().map(Function::parse).collect::<Outcome<Vec<_>>>()?;
        let class = class_of(&functions, defaults)?;
        let mut names = HashSet::new();
        if let Some(twice) = functions.iter().find(|function| !names.insert(function.name)) {
            return Err(redefinition(twice.name).within(twice.form));
        }
        let is_new = functions.iter().all(|function| !self.meanings.contains_key(&function.name));
        let definitions = self.translate_clique(&functions, class)?;
        if !is_new {
            for (function, definition) in functions.iter().zip(&definitions) {
                self.check_redundant(definition)
                    .map_err(|problem| problem.within(function.form))?;
            }
            return Ok(Vec::new());
        }
        let clique: std::sync::Arc<[Value]> = forms.into();
        for definition in definitions {
            self.cliques.insert(definition.name, clique.clone());
            self.install(definition);
        }
        Ok(functions.iter().map(|function| function.name).collect())
    }

    fn translate_clique(
        &mut self,
        functions: &[Function],
        class: Class,
    ) -> Outcome<Vec<Definition>> {
        let mut translator = Translator::new(self);
        if class != Class::Program {
            translator.restrict_to_logic();
        }
        let outputs: Vec<_> =
            functions.iter().map(|f| translator.admit(f.name, f.formals.len())).collect();
        let mut definitions = Vec::with_capacity(functions.len());
        for (Function { form, name, formals, declared }, &outputs) in functions.iter().zip(&outputs)
        {
            let mut term = |part: &Value, outputs| {
                translator.term(part, formals, outputs).map_err(|problem| problem.within(form))
            };
            let guard = term(&declared.guard(), Outputs::ONE)?;
            let plain = Definition::new(*name, formals.clone(), term(declared.body, outputs)?);
            let is_double = |&index: &usize| declared.doubles.contains(&formals[index]);
            let inputs = (0..formals.len()).filter(is_double).collect();
            let doubles = Doubles { inputs, outputs: Vec::new() };
            definitions.push(Definition { guard, class, doubles, ..plain });
        }
        for (definition, outputs) in definitions.iter_mut().zip(outputs) {
            definition.outputs = translator.count(outputs);
        }
        doubles::infer_clique(&mut definitions, &self.world);
        Ok(definitions)
    }

    /// Accepts a second definition if it changes nothing.
    fn check_redundant(&self, new: &Definition) -> Outcome<()> {
        let old = match (self.meanings.get(&new.name), self.world.get(new.name)) {
            (Some(Meaning::Failed), _) => return Err(Problem::consequence()),
            (Some(Meaning::Function(_)), Some(old)) => old,
            (None, _) => return Err(Problem::invalid("this clique is partly defined already")),
            _ => return Err(redefinition(new.name)),
        };
        if old.formals != new.formals || old.body != new.body {
            return Err(redefinition(new.name));
        }
        let asks_no_more =
            old.class == new.class || old.class == Class::Verified || new.class == Class::Program;
        if old.guard == new.guard && asks_no_more {
            return Ok(());
        }
        let name = show(new.name);
        Err(Problem::needs_acl2(format!("{name} is defined again, with another guard or mode")))
    }

    /// `verify-guards`, which covers the whole clique. The name may also be a theorem's.
    pub(super) fn verify_guards(&mut self, name: Symbol) -> Outcome<()> {
        match self.world.get(name).map(|definition| definition.class) {
            Some(Class::Program) => Err(Problem::invalid(format!(
                "{} is in program mode, so its guards cannot be verified",
                show(name)
            ))),
            Some(Class::Unverified) => {
                self.reclassify(name, Class::Verified);
                Ok(())
            }
            _ => Ok(()),
        }
    }

    /// `verify-termination`, with nothing more declared than how to prove it.
    pub(super) fn verify_termination(&mut self, name: Symbol, defaults: Defaults) -> Outcome<()> {
        let Some(forms) = self.cliques.get(&name).cloned() else {
            if let Some(Meaning::Failed) = self.meanings.get(&name) {
                return Err(Problem::consequence());
            }
            return Err(self.undefined("function in program mode", name));
        };
        if self.world.get(name).is_some_and(|definition| definition.class == Class::Program) {
            let functions = forms.iter().map(Function::parse).collect::<Outcome<Vec<_>>>()?;
            self.reclassify(name, logic_class(&functions, defaults)?);
        }
        Ok(())
    }

    fn reclassify(&mut self, member: Symbol, class: Class) {
        for form in self.cliques.get(&member).cloned().unwrap_or_default().iter() {
            let old = form.cdr().car().as_symbol().and_then(|name| self.world.get(name));
            if let Some(old) = old {
                self.install(Definition { class, ..Definition::clone(old) });
            }
        }
    }

    /// Enters a function whose terms the translator made.
    pub(super) fn install(&mut self, definition: Definition) {
        self.meanings.insert(definition.name, Meaning::from(&definition));
        self.world.define(definition).expect("translation leaves no free variable");
    }
}

/// Whether `key` in `xargs` matters only to the prover.
pub(super) fn is_proof_advice(key: &Value) -> bool {
    matches!(
        keyword_name(key),
        "MEASURE"
            | "MEASURE-DEBUG"
            | "HINTS"
            | "GUARD-HINTS"
            | "GUARD-DEBUG"
            | "GUARD-SIMPLIFY"
            | "NORMALIZE"
            | "OTF-FLG"
            | "RULER-EXTENDERS"
            | "TYPE-PRESCRIPTION"
            | "WELL-FOUNDED-RELATION"
    )
}

fn check_xarg(key: &Value, value: &Value) -> Outcome<()> {
    let setting = || format!("{} {}", show(key.clone()), show(value.clone())).replace("` `", " ");
    match keyword_name(key) {
        "MODE" if matches!(keyword_name(value), "LOGIC" | "PROGRAM") => Ok(()),
        "VERIFY-GUARDS" | "SPLIT-TYPES" if value.is_nil() || *value == Value::T => Ok(()),
        "MODE" | "VERIFY-GUARDS" | "SPLIT-TYPES" => {
            Err(Problem::invalid(format!("{} is not a valid setting", setting())))
        }
        "STOBJS" | "NON-EXECUTABLE" | "LOOP$-RECURSION" if value.is_nil() => Ok(()),
        _ if is_proof_advice(key) => Ok(()),
        _ => Err(Problem::needs_acl2(format!("{} in `xargs` needs ACL2", setting()))),
    }
}

fn class_of(functions: &[Function], defaults: Defaults) -> Outcome<Class> {
    let mode = setting(functions, "MODE")?;
    if mode.map_or(defaults.is_program, |mode| keyword_name(mode) == "PROGRAM") {
        Ok(Class::Program)
    } else {
        logic_class(functions, defaults)
    }
}

fn logic_class(functions: &[Function], defaults: Defaults) -> Outcome<Class> {
    let is_verified = match (setting(functions, "VERIFY-GUARDS")?, defaults.eagerness) {
        (_, 3) => true,
        (Some(request), _) => !request.is_nil(),
        (None, 0) => false,
        (None, 1) => functions.iter().any(|function| function.declared.has_guard()),
        (None, _) => true,
    };
    Ok(if is_verified { Class::Verified } else { Class::Unverified })
}

/// The value that the clique's `xargs` give `key`. One function can give it for all.
fn setting<'f>(functions: &[Function<'f>], key: &str) -> Outcome<Option<&'f Value>> {
    let xargs = functions.iter().flat_map(|function| &function.declared.xargs);
    let mut settings = xargs.filter(|(given, _)| keyword_name(given) == key);
    let Some(&(key, value)) = settings.next() else { return Ok(None) };
    if settings.all(|&(_, other)| other == value) {
        Ok(Some(value))
    } else {
        Err(Problem::invalid(format!("{} is given two different values", show(key.clone()))))
    }
}
