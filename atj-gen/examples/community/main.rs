//! Checks the built-in front end against ACL2 on many books, such as the community's.
//!
//! Each book is handed to ACL2, refused, or accepted. If it is accepted, its functions and constants
//! must be as in ACL2's world. If it is refused, it must have no certificate.
//!
//! The books are named on standard input, one to a line.

mod normal;

use std::collections::BTreeMap;
use std::io;
use std::path::Path;
use std::process::ExitCode;
use std::rc::Rc;
use std::time::Duration;

use aij_core::{Class, Definition, Package, Symbol, Term, Value, reader};
use atj_gen::acl2::{self, Process};
use atj_gen::plain::{Error, Session};

use normal::Normaliser;

/// A book that gives ACL2 `(world-of "book" '(("PACKAGE" . "NAME") ...))`, which changes nothing.
const QUESTIONS: &str = include_str!("questions.lisp");

fn main() -> Result<ExitCode, Box<dyn std::error::Error>> {
    let questions = tempfile::NamedTempFile::with_suffix(".lisp")?;
    std::fs::write(&questions, QUESTIONS)?;
    let mut judge = Judge { questions: questions.path(), session: None, compared: 0 };
    let mut counts = BTreeMap::<_, usize>::new();
    for book in io::stdin().lines() {
        let book = book?;
        let (verdict, details) = match Session::load(&book) {
            Err(Error::NeedsAcl2(_)) => ("handed to ACL2", None),
            Err(error) if Path::new(&book).with_extension("cert").is_file() => {
                ("WRONGLY REFUSED", Some(error.to_string()))
            }
            Err(_) => ("refused, and not certified", None),
            Ok(mut session) => match judge.differences(&book, &mut session) {
                Ok(differences) if differences.is_empty() => ("read as ACL2 reads it", None),
                Ok(differences) => ("MISREAD", Some(differences.join("\n"))),
                Err(cause) => ("accepted, but ACL2 fails on it", Some(cause)),
            },
        };
        details.inspect(|details| println!("{book}: {verdict}\n{details}\n"));
        *counts.entry(verdict).or_default() += 1;
    }
    counts.iter().for_each(|(verdict, count)| println!("{count:6} {verdict}"));
    println!("{:6} definitions compared", judge.compared);
    let has_passed = !counts.contains_key("MISREAD") && !counts.contains_key("WRONGLY REFUSED");
    Ok(if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

/// One ACL2 for all the books, until one of them makes it fail.
struct Judge<'q> {
    questions: &'q Path,
    session: Option<acl2::Session>,
    compared: usize,
}

impl Judge<'_> {
    /// How the book's own functions, and all its constants, differ from ACL2's.
    fn differences(&mut self, book: &str, ours: &mut Session) -> Result<Vec<String>, String> {
        let functions = ours.own_functions();
        let world = ours.export(&functions);
        let names = functions.iter().chain(world.constants.iter().map(|(name, _)| name));
        let theirs = self.ask(book, &names.copied().collect::<Vec<_>>())?;
        let mut theirs = theirs.iter();

        let mut differences = Vec::new();
        for (&name, theirs) in functions.iter().zip(&mut theirs) {
            let definition = world.get(name).expect("the book defines it");
            differences
                .extend(difference(definition, theirs).map(|text| format!("{name}: {text}")));
        }
        for ((name, value), theirs) in world.constants.iter().zip(theirs) {
            differences
                .extend((value != theirs).then(|| contrast(&name.to_string(), value, theirs)));
        }
        self.compared += functions.len() + world.constants.len();
        Ok(differences)
    }

    fn ask(&mut self, book: &str, names: &[Symbol]) -> Result<Value, String> {
        if names.is_empty() {
            return Ok(Value::NIL);
        }
        let spelling = |name: &Symbol| {
            Value::cons(name.package().name_value().clone(), name.name_value().clone())
        };
        let (book, names) =
            (book.trim_end_matches(".lisp"), Value::list(names.iter().map(spelling)));
        let question = format!("(world-of {} '{names})", Value::string(book));
        let question = reader::read_one(question, Package::ACL2).expect("it has only strings");
        loop {
            let is_fresh = self.session.is_none();
            let start = || acl2::Session::load(Process::start(Rc::new(()))?, self.questions);
            let mut session =
                self.session.take().map_or_else(start, Ok).map_err(|e| e.to_string())?;
            match session.evaluate(&question, Symbol::T, Duration::from_secs(600)) {
                Ok(triple) if triple.car().is_nil() => {
                    self.session = Some(session);
                    return Ok(triple.cdr().car().clone());
                }
                failure if is_fresh => return Err(failure.err().unwrap_or_default()),
                _ => {}
            }
        }
    }
}

/// `theirs` is `(formals class outputs guard body)`.
fn difference(ours: &Definition, theirs: &Value) -> Option<String> {
    let class = match ours.class {
        Class::Verified => "COMMON-LISP-COMPLIANT",
        Class::Program => "PROGRAM",
        Class::Unverified | Class::Equation | Class::TopLevel => "IDEAL",
    };
    let formals = Value::list(ours.formals.iter().map(|&formal| formal.into()));
    let signature = Value::list([formals, Symbol::keyword(class).into(), ours.outputs.into()]);
    let their_signature = Value::list(theirs.iter().take(3).cloned());
    if signature != their_signature {
        return Some(contrast("the signature", &signature, &their_signature));
    }
    let forms: [fn(&mut Normaliser, &Term) -> Value; 2] = [Normaliser::guard, Normaliser::body];
    let terms = [("the guard", &ours.guard), ("the body", ours.term()?)].into_iter().zip(forms);
    terms.zip(theirs.iter().skip(3)).find_map(|(((part, ours), normal_form), theirs)| {
        let mut normaliser = Normaliser::default();
        let theirs = Term::new(theirs.clone()).expect("ACL2 has translated it");
        let [ours, theirs] = [ours, &theirs].map(|term| normal_form(&mut normaliser, term));
        let (ours, theirs) = normal::first_difference(&ours, &theirs)?;
        Some(contrast(part, ours, theirs))
    })
}

fn contrast(part: &str, ours: &Value, theirs: &Value) -> String {
    format!("{part} has\n  {}\nwhere ACL2 has\n  {}", ours.abbreviated(), theirs.abbreviated())
}
