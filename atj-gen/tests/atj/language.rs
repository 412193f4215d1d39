//! The built-in front end on valid books: against recorded values, ACL2 and the exporter.

use std::path::Path;
use std::rc::Rc;

use aij_core::reader::Reader;
use aij_core::{Definition, Guards, Package, Program, Symbol, Value};
use atj_gen::book::Book;
use atj_gen::plain::{self, Session};

use crate::prompt::ask_acl2;
use crate::support::{Release, Scratch, get_release, has_acl2, repository};

fn language() -> String {
    repository("atj-gen/tests/books/language.lisp")
}

/// Forms and their values. The book's packages must be defined.
fn cases() -> Vec<(Value, Value)> {
    let mut reader = Reader::new(include_bytes!("../books/language.cases"));
    let mut next = || reader.read().unwrap();
    std::iter::from_fn(|| Some((next()?, next().unwrap()))).collect()
}

/// Checks every case, with the forms translated by the front end that `book` has.
fn check_cases(mut book: Book) {
    for (form, expected) in cases() {
        let term = book.translate(&[&form]).remove(0).unwrap_or_else(|e| panic!("{form}: {e:?}"));
        let callees: Vec<_> = term.calls().map(|(function, _)| function).collect();
        let program = Program::new(book.world_for(&callees).unwrap(), Guards::Check);
        let name = Symbol::keyword("FORM");
        program.define(Definition::top_level(name, term)).unwrap();
        let value = program.function(name).unwrap().call(&[], &mut Vec::new());
        assert_eq!(value.unwrap_or(Symbol::keyword("FAILS").into()), expected, "{form}");
    }
}

#[test]
fn the_built_in_front_end_gives_the_recorded_values() {
    let mut session = Session::load(language()).unwrap();
    for (form, _) in cases() {
        session.translate_form(&form).unwrap();
    }
    check_cases(Book::load(language().as_ref(), Rc::new(())).unwrap());
}

#[test]
fn the_exporter_gives_the_recorded_values() {
    if has_acl2() {
        check_cases(Book::load_with_acl2(language().as_ref(), Rc::new(())).unwrap());
    }
}

#[test]
fn a_saved_world_gives_the_recorded_values() {
    let mut session = Session::load(language()).unwrap();
    let mut targets = session.own_functions();
    targets.push(Package::find("SHAPES").unwrap().intern("SIDES"));
    let scratch = Scratch::new();
    scratch.write("language.world", aij_core::codec::encode_world(&session.export(&targets)));
    check_cases(Book::load(&scratch.path("language.world"), Rc::new(())).unwrap());
}

#[test]
fn acl2_gives_the_recorded_values() {
    if !has_acl2() {
        return;
    }
    Session::load(language()).unwrap();
    let books = Value::string(repository("atj-gen/tests/books/"));
    let mut commands =
        format!("(set-cbd {books}) (ld \"packages.lsp\") (include-book \"language\")");
    commands.extend(cases().iter().map(|(form, _)| format!("\n(answer {form})")));
    let answers = ask_acl2(&commands);
    assert_eq!(answers.len(), cases().len());
    for ((form, expected), answer) in cases().into_iter().zip(answers) {
        assert_eq!(answer, expected, "{form}");
    }
}

#[test]
fn the_standard_packages_are_acl2s() {
    let Some(release) = get_release() else { return };
    let answers = ask_acl2(
        "(answer (reverse (strip-cars (known-package-alist state))))
         (answer (reverse (strip-cadrs (known-package-alist state))))
         (answer *acl2-exports*)",
    );
    let mut packages = plain::standard_packages();
    if release != Release::V8_7 {
        // The built-in front end follows 8.7. Other releases export other names, and 8.5 lacks BIB.
        packages.retain(|package| release != Release::V8_5 || package.name() != b"BIB");
        assert_eq!(answers[0], Value::list(packages.iter().map(|p| p.name_value().clone())));
        return;
    }
    let imports = |package: &Package| Value::list(package.imports().iter().map(|&s| s.into()));
    assert_eq!(answers[0], Value::list(packages.iter().map(|p| p.name_value().clone())));
    assert_eq!(answers[1], Value::list(packages.iter().map(imports)));
    let exports = Session::new().translate_form(&Symbol::acl2("*ACL2-EXPORTS*").into()).unwrap();
    assert_eq!(Some(&answers[2]), exports.root().as_constant());
}

#[test]
fn acl2_has_each_built_in_macro() {
    let Some(release) = get_release() else { return };
    let mut macros = plain::built_in_macros();
    macros.retain(|name| !name.name().starts_with(b"AIJ$"));
    macros.retain(|name| release > Release::V8_5 || !name.name().starts_with(b"DF"));
    let ask = |name| format!("(answer (and (getpropc '{name} 'macro-body) '{name}))");
    let answers = ask_acl2(&macros.iter().map(ask).collect::<String>());
    assert_eq!(answers, macros.into_iter().map(Value::from).collect::<Vec<_>>());
}

/// What a caller sees of each function that `book` defines.
fn signatures(book: &mut Book) -> Vec<String> {
    let functions = book.own_functions();
    let world = book.world_for(&functions).unwrap();
    let describe = |name| {
        let Definition { formals, class, outputs, .. } = &**world.get(name).unwrap();
        format!("{name} {formals:?} {class:?} {outputs}")
    };
    let mut signatures: Vec<_> = functions.into_iter().map(describe).collect();
    signatures.sort();
    signatures
}

#[test]
fn both_front_ends_give_the_same_signatures() {
    if has_acl2() {
        let language = language();
        let path = Path::new(&language);
        let plain = signatures(&mut Book::load(path, Rc::new(())).unwrap());
        assert_eq!(plain, signatures(&mut Book::load_with_acl2(path, Rc::new(())).unwrap()));
    }
}

#[test]
fn a_macro_alias_names_its_function() {
    let session = Session::load(language()).unwrap();
    for (alias, function) in [("TWICE", "TWICE$INLINE"), ("+", "BINARY-+"), ("SQUARE", "SQUARE")] {
        assert_eq!(session.resolve_name(Symbol::acl2(alias)), Symbol::acl2(function));
    }
}
