//! Real ACL2: as at its prompt, for verdicts, and as compiled Lisp, for times.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::time::{Duration, Instant};

use aij_core::{Class, Guards, Package, Symbol, Value, World, reader};

use super::timing::Repeat;
use super::worker::{MARK, Worker};
use super::{Answer, Call, Engine, ErrorKind, Outcome};
use crate::acl2::{self, Process, Progress, Session};
use crate::diagnostic::Diagnostic;
use crate::form;

/// ACL2 with a book loaded. After a crash or a hang, it loads the book again.
pub struct Acl2<'w> {
    session: Option<Session>,
    book: PathBuf,
    progress: Rc<dyn Progress>,
    world: &'w World,
    guards: Guards,
}

impl<'w> Acl2<'w> {
    /// `session` has loaded `book`, and exported `world`.
    pub fn new(
        session: Session,
        book: PathBuf,
        progress: Rc<dyn Progress>,
        world: &'w World,
        guards: Guards,
    ) -> Self {
        Self { session: Some(session), book, progress, world, guards }
    }

    /// The argument of `set-guard-checking` under which ACL2 means what the other engines do.
    fn get_checking(&self, is_program: bool) -> Symbol {
        match self.guards {
            Guards::Ignore if is_program => Symbol::keyword("NONE"),
            Guards::Ignore => Symbol::NIL,
            Guards::Check | Guards::Assume => Symbol::T,
        }
    }

    /// `call` as a form, in which each df argument is converted.
    fn make_form(&self, call: &Call) -> Value {
        let doubles = self.world.get(call.function).map_or(&[][..], |f| &f.doubles.inputs);
        let form = call.form();
        let convert = |(index, argument): (usize, &Value)| match doubles.contains(&index) {
            true => form::call("TO-DF", [argument.clone()]),
            false => argument.clone(),
        };
        Value::cons(form.car().clone(), Value::list(form.cdr().iter().enumerate().map(convert)))
    }

    fn evaluate(
        &mut self,
        form: &Value,
        checking: Symbol,
        timeout: Duration,
    ) -> Result<Answer, Diagnostic> {
        let reload = || Session::load(Process::start(Rc::clone(&self.progress))?, &self.book);
        let mut session = self.session.take().map_or_else(reload, Ok)?;
        let start = Instant::now();
        let result = session.evaluate(form, checking, timeout);
        let time = start.elapsed();
        let is_late = time >= timeout;
        if result.is_ok() || !is_late && session.evaluate(&Value::T, checking, timeout).is_ok() {
            self.session = Some(session);
        }
        let outcome = match result {
            Ok(value) => Outcome::Value(value),
            Err(_) if is_late => Outcome::Declined("it takes too long".into()),
            Err(report) => classify_failure(&report),
        };
        Ok(Answer { outcome, printed: None, time })
    }
}

impl Engine for Acl2<'_> {
    fn name(&self) -> &str {
        "ACL2"
    }

    fn call(&mut self, call: &Call, timeout: Duration) -> Result<Answer, Diagnostic> {
        let is_program = self.world.get(call.function).is_some_and(|f| f.class == Class::Program);
        let (form, checking) = (self.make_form(call), self.get_checking(is_program));
        let mut answer = self.evaluate(&form, checking, timeout)?;
        // ACL2 always evaluates the guard of `search`, which signals an error in place of `nil`.
        if self.guards == Guards::Ignore
            && let Outcome::Error(ErrorKind::Hard, report) = &answer.outcome
            && report.contains("ERROR in SEARCH:")
        {
            answer.outcome = Outcome::Declined(report.clone());
        }
        // Program mode runs as raw Lisp. Only `:all` shows whether that kept within the guards.
        if let (Outcome::Value(value), true) =
            (&answer.outcome, is_program && checking == Symbol::T)
            && !matches!(
                self.evaluate(&form, Symbol::keyword("ALL"), timeout)?.outcome,
                Outcome::Value(_)
            )
        {
            answer.outcome = Outcome::Unguarded(value.clone());
        }
        Ok(answer)
    }
}

/// Phrases in ACL2's reports, in lower case, with the errors that they show.
const ERROR_PHRASES: [(&str, ErrorKind); 10] = [
    ("hard acl2 error", ErrorKind::Hard),
    ("the guard for the function call", ErrorKind::Guard),
    ("the guard for the :program function call", ErrorKind::Guard),
    ("the guard condition", ErrorKind::Guard),
    ("acl2 cannot ev the call of", ErrorKind::Other),
    ("division-by-zero", ErrorKind::Lisp),
    ("zero divisor", ErrorKind::Lisp),
    ("floating-point-", ErrorKind::Lisp),
    ("not of type", ErrorKind::Lisp),
    ("memory fault", ErrorKind::Lisp),
];

fn classify_failure(report: &str) -> Outcome {
    let report = report.split_whitespace().collect::<Vec<_>>().join(" ");
    let report = report.split(" See :DOC").next().unwrap_or_default().to_owned();
    let text = report.to_ascii_lowercase();
    // ACL2 8.7 declares one value for a function of dfs, though `floor` or `intern` may give two.
    if text.contains("not of type (values") {
        return Outcome::Declined(report);
    }
    let found = ERROR_PHRASES.iter().filter_map(|&(phrase, kind)| Some((text.find(phrase)?, kind)));
    match found.min_by_key(|&(offset, _)| offset) {
        Some((_, kind)) => Outcome::Error(kind, report),
        None => Outcome::Declined(report),
    }
}

/// A book's functions as compiled Lisp, called with no check: the fastest that ACL2 can run them.
pub struct CompiledAcl2(Session);

impl CompiledAcl2 {
    /// What reports call the ACL2 `program`, by its host Lisp. There is none if it does not run.
    pub fn name(program: &Path) -> Option<String> {
        let command = acl2::command(program);
        let question = format!("(cw \"~%{MARK}~s0~%\" (symbol-name (@ host-lisp)))");
        let host = Worker::spawn(command).ok()?.ask(&question, Duration::from_secs(60)).ok()?;
        Some(format!("ACL2 on {host}"))
    }

    /// Loads `book` in `process` and compiles it, to time calls like `call`. If that stands for a
    /// user's form, and so is of no function of the book, `form` gives it.
    pub fn load(
        process: Process,
        book: &Path,
        call: &Call,
        form: Option<&Value>,
    ) -> Result<Self, Diagnostic> {
        let mut session = Session::load(process, book)?;
        let read = |text: &str| reader::read_one(text, Package::ACL2).expect("it is well formed");
        let formals = Value::list((0..call.arguments.len()).map(|n| read(&format!("x{n}"))));
        let body =
            form.cloned().unwrap_or_else(|| Value::cons(call.function.into(), formals.clone()));
        let declaration = read("(declare (xargs :mode :program))");
        let timed = Value::list([read("defun"), read("atjx-timed"), formals, declaration, body]);
        let timer = read(include_str!("timer.lsp"));
        for event in [timed, read("(comp t)"), read("(defttag :atjx-timer)"), timer] {
            let failed = || Diagnostic::new(format!("ACL2 fails on {}", event.abbreviated()));
            let result = session.evaluate(&event, Symbol::T, Duration::MAX);
            if !result.map_err(|cause| failed().note(cause))?.car().is_nil() {
                return Err(failed().help("`--verbose` shows all of ACL2's output"));
            }
        }
        Ok(Self(session))
    }
}

impl Repeat for CompiledAcl2 {
    fn repeat(&mut self, call: &Call, count: u64) -> Result<Answer, Diagnostic> {
        let arguments = vec![count.into(), Value::list(call.arguments.iter().cloned())];
        let timer = Call { function: Symbol::acl2("ATJX-TIME"), arguments };
        let (outcome, nanoseconds) = match self.0.evaluate(&timer.form(), Symbol::T, Duration::MAX)
        {
            Ok(reply) => (Outcome::Value(reply.cdr().clone()), reply.car().as_fixnum()),
            Err(report) => (classify_failure(&report), None),
        };
        let time = Duration::from_nanos(nanoseconds.unwrap_or(0).unsigned_abs());
        Ok(Answer { outcome, printed: None, time })
    }
}
