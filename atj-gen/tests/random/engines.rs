//! Runs many programs as one book, and finds the calls on which an engine departs from the
//! interpreter.

use std::fmt::Write;
use std::rc::Rc;
use std::time::{Duration, Instant};

use aij_core::{Guards, Host, Package, Symbol, World, reader};
use atj_gen::acl2::{Process, Session};
use atj_gen::book::Book;
use atj_gen::compare::{agrees, is_within};
use atj_gen::diagnostic::Diagnostic;
use atj_gen::engine::{Acl2, Answer, Call, Engine, Jvm, Outcome, Reference};
use atj_gen::shallow::Declarations;

use crate::generate::{DEEP, Language};
use crate::program::{self, Program};
use crate::support::Scratch;

/// The interpreter's steps for a call. One that needs more is skipped.
const STEPS: u64 = 3_000_000;
/// The most parts in a value, which ACL2 and Java send without its sharing.
const PARTS: usize = 100_000;
const TIMEOUT: Duration = Duration::from_secs(60);
/// Stops ACL2 from breaking in on fast alists and arrays that are out of discipline.
const QUIET: &str = "(set-slow-alist-action nil) (assign slow-array-action nil)";

/// An engine that is judged by the interpreter.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Native,
    Shallow,
    Acl2,
    /// Native code for the book with `logior` for `logxor`, to show that a fault is found.
    Faulty,
}

/// How programs are run.
#[derive(Clone, Copy, Debug)]
pub struct Setup<'k> {
    pub language: Language,
    pub guards: Guards,
    pub kinds: &'k [Kind],
}

/// What came of some programs.
#[derive(Default)]
pub struct Findings {
    pub calls: usize,
    /// The calls that have a value, and no error.
    pub values: usize,
    /// The calls on which ACL2 gave a verdict.
    pub judged: usize,
    /// At most one for each program.
    pub differences: Vec<Difference>,
}

pub struct Difference {
    /// Indices of the program and of its call.
    pub program: usize,
    pub call: usize,
    pub kind: Kind,
    pub report: String,
}

/// Whether every allocation collects, which takes time in proportion to the stack.
pub fn is_stressed() -> bool {
    std::env::var_os("AIJ_GC_STRESS").is_some()
}

/// The text of a book with these events.
pub fn book(language: Language, events: &str) -> String {
    let stobj = if language == Language::Models { include_str!("stobj.lisp") } else { "" };
    [include_str!("preamble.lisp"), stobj, events].concat()
}

impl Setup<'_> {
    /// Makes the calls of `programs`, each of which has a prefix for its names.
    pub fn run(&self, programs: &[(String, Program)]) -> Findings {
        let events: String =
            programs.iter().map(|(prefix, program)| program.text(prefix)).collect();
        let read_calls = |(prefix, program): &(String, Program)| -> Vec<Call> {
            program.calls.iter().map(|call| read_call(&program.call_text(call, prefix))).collect()
        };
        let calls: Vec<_> = programs.iter().map(read_calls).collect();
        let mut targets: Vec<_> = calls.iter().flatten().map(|call| call.function).collect();
        targets.sort();
        targets.dedup();

        let (scratch, text) = (Scratch::new(), book(self.language, &events));
        let (world, mut session) = self.load(&scratch, &text, &targets);
        let start = |&kind| -> Box<dyn Engine> {
            match kind {
                Kind::Native => {
                    Box::new(Native(aij_core::Program::new(world.clone(), self.guards)))
                }
                Kind::Faulty => {
                    let text = text.replace("(logxor ", "(logior ");
                    let (world, _) = self.load(&scratch, &text, &targets);
                    Box::new(Native(aij_core::Program::new(world, self.guards)))
                }
                Kind::Shallow => {
                    let untyped = Declarations::default();
                    Box::new(reported(Jvm::shallow(&world, &targets, self.guards, &untyped)))
                }
                Kind::Acl2 => Box::new(self.acl2(&scratch, &text, session.take(), &world)),
            }
        };
        let mut engines: Vec<_> = self.kinds.iter().map(start).collect();

        let reference = Reference::new(&world, self.guards, TIMEOUT).with_budget(STEPS);
        let mut findings = Findings::default();
        'programs: for (index, ((_, program), calls)) in programs.iter().zip(&calls).enumerate() {
            for (number, (source, call)) in program.calls.iter().zip(calls).enumerate() {
                if source.rounds > DEEP && is_stressed() {
                    continue;
                }
                findings.calls += 1;
                let expected = reference.call(call);
                match &expected.outcome {
                    Outcome::Value(value) if is_within(value, PARTS) => findings.values += 1,
                    Outcome::Value(_) | Outcome::Unguarded(_) | Outcome::Declined(_) => continue,
                    Outcome::Error(..) | Outcome::Fault(_) => {}
                }
                for (&kind, engine) in self.kinds.iter().zip(&mut engines) {
                    if kind == Kind::Acl2 && !self.acl2_can_judge(program, source) {
                        continue;
                    }
                    let answer = reported(engine.call(call, TIMEOUT).map_err(Vec::from));
                    // Only ACL2 may give up on a call that the interpreter finishes.
                    let declines = !answer.outcome.is_comparable_with(&expected.outcome);
                    findings.judged += usize::from(kind == Kind::Acl2 && !declines);
                    if !agrees(&answer, &expected) || declines && kind != Kind::Acl2 {
                        let report = report(call, &expected, engine.name(), &answer);
                        let difference = Difference { program: index, call: number, kind, report };
                        findings.differences.push(difference);
                        continue 'programs;
                    }
                }
            }
        }
        findings
    }

    /// The world of the book `text`, and the ACL2 that has loaded it if one had to.
    fn load(&self, scratch: &Scratch, text: &str, targets: &[Symbol]) -> (World, Option<Session>) {
        let quiet = if self.language == Language::Models { QUIET } else { "" };
        scratch.write("book.lisp", [text, quiet].concat());
        let mut book = reported(Book::load(&scratch.path("book.lisp"), Rc::new(())));
        assert_eq!(book.acl2().is_some(), self.language == Language::Models);
        (reported(book.world_for(targets).map_err(Vec::from)), book.into_acl2())
    }

    fn acl2<'w>(
        &self,
        scratch: &Scratch,
        text: &str,
        session: Option<Session>,
        world: &'w World,
    ) -> Acl2<'w> {
        let path = scratch.path("judge.lisp");
        scratch.write("judge.lisp", [text, QUIET].concat());
        let load = || Session::load(Process::start(Rc::new(()))?, &path);
        let session = reported(session.map_or_else(load, Ok).map_err(Vec::from));
        Acl2::new(session, path, Rc::new(()), world, self.guards)
    }

    /// Whether ACL2's prompt has a mode that means what `self.guards` does for `call`.
    fn acl2_can_judge(&self, program: &Program, call: &program::Call) -> bool {
        let checks_alike = match self.guards {
            Guards::Check => true,
            Guards::Assume => call.is_guarded,
            // In program mode ACL2 runs `:exec`, whatever its guard checking.
            Guards::Ignore => !program.has_program_mode(),
        };
        program.is_honest && checks_alike && call.rounds <= DEEP
    }
}

/// Machine code in this process.
struct Native(aij_core::Program);

impl Engine for Native {
    fn name(&self) -> &str {
        "native"
    }

    fn call(&mut self, call: &Call, timeout: Duration) -> Result<Answer, Diagnostic> {
        let mut host = Deadline(Instant::now() + timeout, Vec::new());
        let function = self.0.function(call.function);
        let result = function.and_then(|function| function.call(&call.arguments, &mut host));
        Ok(Answer { outcome: result.into(), printed: Some(host.1), time: Duration::ZERO })
    }
}

/// Stops a call that a wrong compilation has made endless, and keeps what it prints.
struct Deadline(Instant, Vec<u8>);

impl Host for Deadline {
    fn print(&mut self, text: &[u8]) {
        self.1.extend(text);
    }

    fn interrupted(&mut self) -> bool {
        Instant::now() > self.0
    }
}

fn read_call(text: &str) -> Call {
    Package::define_standard();
    let list = reader::read_one(text, Package::ACL2).unwrap();
    let arguments = list.cdr().iter().cloned().collect();
    Call { function: list.car().as_symbol().unwrap(), arguments }
}

fn report(call: &Call, expected: &Answer, name: &str, answer: &Answer) -> String {
    let mut report = call.form().to_string();
    for (name, answer) in [(Reference::NAME, expected), (name, answer)] {
        write!(report, "\n; {name}: {}", answer.outcome.summary()).unwrap();
        if let Some(printed) = answer.printed.as_ref().filter(|printed| !printed.is_empty()) {
            write!(report, ", after printing {}", printed.escape_ascii()).unwrap();
        }
    }
    report
}

fn reported<T>(result: Result<T, Vec<Diagnostic>>) -> T {
    result.unwrap_or_else(|problems| panic!("{}", problems[0]))
}
