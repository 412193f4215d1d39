//! Damages good input at random, and gives it to the parsers and to all that trusts them. Any answer
//! will do but a panic, a crash or a hang.
//!
//! `AIJ_FUZZ=FIRST..LAST` chooses the seeds of a longer run, or repeats one.

mod mutate;
#[path = "../random/seeds.rs"]
mod seeds;
#[allow(dead_code)]
#[path = "../atj/support.rs"]
mod support;

use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::time::{Duration, Instant};

use aij_core::reader::{Reader, read_one};
use aij_core::{
    Failure, Guards, Host, Interpreter, Limits, Package, Program, Symbol, Value, World, codec,
};
use atj_gen::diagnostic::Source;
use atj_gen::java::{Options, deep};
use atj_gen::plain::Session;
use atj_gen::select::Selection;
use atj_gen::shallow::{self, Declarations};
use fastrand::Rng;

use seeds::seeds;
use support::Scratch;

const LANGUAGE: &str = include_str!("../books/language.lisp");
const CASES: &str = include_str!("../books/language.cases");
const RELEASED: &[u8] = include_bytes!("../books/released-1.world");

/// Runs `attempt` with each seed. It says whether the input was accepted, as some must be and some
/// must not.
fn fuzz(quick: Range<u64>, attempt: impl Fn(&mut Rng) -> bool) {
    Limits { stack: 16 << 20, heap: 64 << 20 }.install();
    let (seeds, mut accepted) = (seeds(quick), 0);
    for seed in seeds.clone() {
        let outcome = catch_unwind(AssertUnwindSafe(|| attempt(&mut Rng::with_seed(seed))));
        accepted += u64::from(outcome.unwrap_or_else(|_| panic!("with the seed {seed}")));
    }
    let count = seeds.end - seeds.start;
    println!("{accepted} of {count} were accepted");
    assert!(count < 100 || (count / 50..count - count / 50).contains(&accepted));
}

#[test]
fn the_reader() {
    fuzz(0..20_000, |rng| {
        let whole = rng.choice([LANGUAGE, CASES]).unwrap().as_bytes();
        let start = rng.usize(..whole.len() - 200);
        let text = mutate::text(&whole[start..start + rng.usize(..200)], rng);
        let (mut reader, mut skipper) = (Reader::new(&text), Reader::new(&text));
        loop {
            let skipped = skipper.skip_form();
            match reader.read() {
                Ok(None) => return true,
                Ok(Some(form)) => {
                    assert_eq!((skipped, skipper.last_span()), (Ok(true), reader.last_span()));
                    assert_eq!(read_one(form.printed().to_bytes(), Package::ACL2), Ok(form));
                }
                Err(error) => {
                    let report = Source::new("text", &text[..]).syntax_error(&error).to_string();
                    assert!(report.contains("--> text:"), "{report}");
                    return false;
                }
            }
        }
    });
}

#[test]
fn the_built_in_front_end() {
    let scratch = Scratch::new();
    let shapes = [include_str!("../books/packages.lsp"), include_str!("../books/shapes.lisp")];
    scratch.write("shapes.lisp", shapes.concat());
    // Mutants could otherwise define the packages differently.
    Session::load(scratch.path("shapes.lisp")).unwrap();
    let book = read_one(format!("({LANGUAGE})"), Package::ACL2).unwrap();
    fuzz(0..400, |rng| {
        let events = mutate::tree(&book, rng);
        let lines = events.iter().map(|event| event.printed().to_bytes()).collect::<Vec<_>>();
        scratch.write("book.lisp", lines.join(&b'\n'));
        let outcome = Session::load(scratch.path("book.lisp"));
        outcome.map_err(|error| assert!(error.to_string().starts_with("error: "))).is_ok()
    });
}

/// The constants of shallow classes and serialised values are such bytes.
#[test]
fn encoded_values() {
    let value = Value::list(released().constants.into_iter().map(|(_, value)| value));
    let bytes = codec::encode_value(&Value::list([value.clone(), Symbol::CAR.into(), value]));
    fuzz(0..20_000, |rng| {
        let Ok(value) = codec::decode_value(&mutate::encoding(&bytes, rng)) else { return false };
        assert_eq!(codec::decode_value(&codec::encode_value(&value)), Ok(value));
        true
    });
}

/// `.world` files and the data of deep classes are such bytes.
#[test]
fn encoded_worlds() {
    let mut world = released();
    // Their imports would take most of the mutations.
    world.packages.truncate(3);
    let bytes = codec::encode_world(&world);
    fuzz(0..1_500, |rng| {
        let decoded = codec::decode_world(&mutate::encoding(&bytes, rng));
        decoded.map(|world| exercise(world, rng)).is_ok()
    });
}

/// These are well encoded, but no front end would make them.
#[test]
fn forged_worlds() {
    let world = released();
    fuzz(0..200, |rng| {
        let forged = mutate::world(&world, rng).map(|forged| codec::encode_world(&forged));
        let decoded = forged.and_then(|bytes| codec::decode_world(&bytes).ok());
        decoded.map(|world| exercise(world, rng)).is_some()
    });
}

fn released() -> World {
    atj_gen::plain::standard_packages();
    codec::decode_world(RELEASED).unwrap()
}

/// Does with one function of `world` what the commands do.
fn exercise(world: World, rng: &mut Rng) {
    let form = read_one("(twice *words*)", Package::ACL2).unwrap();
    drop(Session::on_world(world.clone()).translate_form(&form));

    let guards = rng.choice([Guards::Check, Guards::Assume, Guards::Ignore]).unwrap();
    let Some(&target) = rng.choice(&world.targets) else { return };
    let (options, untyped) = (Options::new("Code", None, "").unwrap(), Declarations::default());
    if let Ok(selection) = Selection::new(&world, &[target], guards) {
        deep::generate(&selection, &options).iter().for_each(|file| drop(file.to_string()));
    }
    if let Ok(selection) = shallow::select(&world, &[target], guards, &untyped) {
        drop(shallow::generate(&selection, &untyped, &options));
    }

    let arguments = vec![Value::from(20); world.arity(target).unwrap_or(0)];
    let deadline = || Deadline(Instant::now() + Duration::from_millis(100));
    let interpreter = Interpreter::new(&world, guards).with_budget(100_000);
    let interpreted = interpreter.call(target, &arguments, &mut deadline());
    let function = Program::new(world.clone(), guards).function(target);
    let compiled = function.and_then(|function| function.call(&arguments, &mut deadline()));
    for error in [interpreted, compiled].into_iter().filter_map(Result::err) {
        assert!(!matches!(error.failure(), Failure::Internal(_)), "{error}");
    }
}

/// A damaged function may never end, but can be interrupted.
struct Deadline(Instant);

impl Host for Deadline {
    fn print(&mut self, _: &[u8]) {}

    fn interrupted(&mut self) -> bool {
        Instant::now() > self.0
    }
}
