//! ACL2's own functions, macros and constants, as source that is read one definition at a time.
//!
//! The tests load every definition, so a problem in one is a fault of ours, and panics.

use aij_core::{Body, Class, Definition, Doubles, Package, Symbol, Term, Value, reader::Reader};
use hashbrown::HashMap;
use once_cell::sync::Lazy;

use super::names::{Meaning, Signature};
use super::packages::ACL2_EXPORTS;
use super::problem::Outcome;
use super::syntax::{call, elements, keyword_name, name_of, standard_name};
use super::translate::{Outputs, Translator};
use super::{Session, declare};

const SOURCES: [&str; 12] = [
    include_str!("primitives.lisp"),
    include_str!("numbers.lisp"),
    include_str!("floats.lisp"),
    include_str!("recognisers.lisp"),
    include_str!("lists.lisp"),
    include_str!("alists.lisp"),
    include_str!("text.lisp"),
    include_str!("sequences.lisp"),
    include_str!("variants.lisp"),
    include_str!("macros.lisp"),
    include_str!("tables.lisp"),
    include_str!("arrays.lisp"),
];

/// `F$GUARD-CHECK` has the formals and guard of `F`, and returns `T`.
const GUARD_CHECK: &str = "$GUARD-CHECK";

/// For each name, the source from the start of its form.
#[derive(Default)]
struct Index {
    definitions: HashMap<String, &'static str>,
    aliases: HashMap<String, &'static str>,
}

static INDEX: Lazy<Index> = Lazy::new(|| {
    let mut index = Index::default();
    for source in SOURCES {
        for (newline, _) in source.match_indices("\n(") {
            let text = &source[newline + 1..];
            let mut words = text.split_ascii_whitespace();
            let is_alias = words.next() == Some("(add-macro-alias");
            let table = if is_alias { &mut index.aliases } else { &mut index.definitions };
            table.extend(words.next().map(|name| (name.to_ascii_uppercase(), text)));
        }
    }
    index
});

/// The functions that the built-in front end has without a book, in order. Those whose names start
/// with `AIJ$` are helpers; ACL2 has all the others.
pub fn built_in_functions() -> Vec<Symbol> {
    defined_by(&["(defnative ", "(defbuiltin "])
}

/// The macros that the prelude defines, in order. The translator itself has `let` and a few more.
pub fn built_in_macros() -> Vec<Symbol> {
    defined_by(&["(defmacro "])
}

fn defined_by(heads: &[&str]) -> Vec<Symbol> {
    let wanted = |text: &str| heads.iter().any(|head| text.starts_with(head));
    let entries = INDEX.definitions.iter().filter(|(_, text)| wanted(text));
    let mut names: Vec<_> = entries.map(|(name, _)| Symbol::acl2(name)).collect();
    names.sort();
    names
}

/// The names that users know, in no order.
pub(super) fn names() -> impl Iterator<Item = Symbol> {
    INDEX.definitions.keys().filter(|name| !name.starts_with("AIJ$")).map(Symbol::acl2)
}

pub(super) fn defines(name: Symbol) -> bool {
    text_of(name).is_some() || symbol_list(name).is_some()
}

/// The function that the macro `name` stands for.
pub(super) fn alias(name: Symbol) -> Option<Symbol> {
    read(INDEX.aliases.get(standard_name(name))?).iter().nth(2)?.as_symbol()
}

/// Whether `name` is a function of the prelude whose value is a df.
pub(super) fn returns_double(name: Symbol) -> bool {
    let last = text_of(name).and_then(|text| read(text).iter().last().cloned());
    last.is_some_and(|last| keyword_name(&last) == "DF")
}

fn text_of(name: Symbol) -> Option<&'static str> {
    let name = standard_name(name);
    let checked = name.strip_suffix(GUARD_CHECK).filter(|function| function.ends_with("-EXEC"));
    INDEX.definitions.get(checked.unwrap_or(name)).copied()
}

/// The constants that are lists of names, which the packages need too.
fn symbol_list(name: Symbol) -> Option<&'static [Symbol]> {
    match standard_name(name) {
        "*ACL2-EXPORTS*" => Some(&ACL2_EXPORTS),
        "*COMMON-LISP-SYMBOLS-FROM-MAIN-LISP-PACKAGE*" => Some(Package::ACL2.imports()),
        _ => None,
    }
}

fn read(text: &str) -> Value {
    Package::define_standard();
    Reader::new(text.as_bytes()).read().ok().flatten().expect("the prelude is readable")
}

fn trusted<T>(name: Symbol, outcome: Outcome<T>) -> T {
    outcome.unwrap_or_else(|problem| panic!("{name} in the prelude: {}", problem.message()))
}

impl Session {
    /// What the prelude makes of `name`. A function's body waits until something may run it.
    pub(super) fn prelude_meaning(&mut self, name: Symbol) -> Option<Meaning> {
        if let Some(symbols) = symbol_list(name) {
            return Some(Meaning::Constant(Value::list(symbols.iter().copied().map(Value::from))));
        }
        let form = read(text_of(name)?);
        let [head, _, third, rest @ ..] = &elements(&form)?[..] else { return None };
        let meaning = match name_of(head) {
            "DEFCONST" => self.evaluate(third).map(Meaning::Constant),
            "DEFMACRO" => self
                .translate_macro(name, third, rest)
                .and_then(|(definition, guard)| self.prepare_macro(&definition, guard)),
            _ => {
                let arity = third.iter().count();
                Ok(Meaning::Function(Signature { arity, outputs: 1, is_program: false }))
            }
        };
        Some(trusted(name, meaning))
    }

    /// Translates the prelude's function `name`, if it has one.
    pub(super) fn install_built_in(&mut self, name: Symbol) {
        let Some(form) = text_of(name).map(read) else { return };
        if let Some([head, written_name, formals, guard, body @ ..]) = elements(&form).as_deref()
            && matches!(name_of(head), "DEFNATIVE" | "DEFBUILTIN")
        {
            let truth = Value::T;
            let is_guard_check = written_name.as_symbol() != Some(name);
            let body = body.first().copied().filter(|&body| keyword_name(body) != "DF");
            let body = if is_guard_check { Some(&truth) } else { body };
            let definition = trusted(name, self.translate_built_in(name, formals, guard, body));
            let conjuncts = if name_of(guard.car()) == "AND" {
                guard.cdr().iter().collect()
            } else {
                vec![*guard]
            };
            let is_double = |&index: &usize| {
                let test = call("DFP", [definition.formals[index].into()]);
                conjuncts.contains(&&test) || standard_name(name) == "DF-STRING"
            };
            let inputs = (0..definition.formals.len()).filter(is_double).collect();
            let outputs = Vec::from_iter(returns_double(name).then_some(0));
            self.install(Definition { doubles: Doubles { inputs, outputs }, ..definition });
        }
    }

    fn translate_built_in(
        &mut self,
        name: Symbol,
        formals: &Value,
        guard: &Value,
        body: Option<&Value>,
    ) -> Outcome<Definition> {
        let formals = declare::formals(formals)?;
        let mut translator = Translator::new(self);
        let mut term = |form| -> Outcome<Term> { translator.term(form, &formals, Outputs::ONE) };
        let guard = term(guard)?;
        let body = match (body, name.name().strip_prefix(b"AIJ$")) {
            (Some(body), _) => Body::Term(term(body)?),
            (None, None) => Body::Native,
            // A native that ACL2 does not have is named by a keyword, which source cannot call.
            (None, Some(native)) => {
                let call = [Symbol::keyword(native)].into_iter().chain(formals.iter().copied());
                Body::Term(Term::new(Value::list(call.map(Value::from))).expect("it is a call"))
            }
        };
        let plain = Definition::new(name, formals, Term::constant(Value::NIL));
        Ok(Definition { guard, class: Class::Verified, body, ..plain })
    }
}
