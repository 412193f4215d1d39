//! Drives the ACL2 that has called `java::atj`.
//!
//! ACL2 has no portable way to talk to a running child, so it runs `atj` again and again. Each run
//! starts the job afresh, on the replies so far, and stops at the first request that has none.
//! Requests and replies are numbered files in a directory. The other side is `caller.lisp`.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::{env, fs, io};

use aij_core::{Package, Symbol, Value};

use super::generation::state;
use super::process::path_value;
use super::server::{EXPORTER, Server};
use super::{Session, serialized};
use crate::diagnostic::Diagnostic;
use crate::form::call;

const SCRIPT: &str = "start.lsp";

/// A call of `java::atj`.
pub struct Call {
    /// The ACL2 that made it.
    pub session: Session,
    /// Its arguments, not evaluated.
    pub arguments: Value,
    /// ACL2's connected book directory.
    pub directory: Value,
}

/// How a run of a job has ended.
pub enum Step<T> {
    /// ACL2 has to answer the request of this number.
    Request(usize),
    /// The job has had all its replies.
    Finished(Result<T, Vec<Diagnostic>>),
}

/// Makes the directory for a conversation, and gives the script there that ACL2 must load.
pub fn begin() -> io::Result<PathBuf> {
    let directory = tempfile::Builder::new().prefix("atj-").tempdir_in(env::temp_dir())?;
    let name = path_value(&std::path::absolute(directory.path())?).printed().to_bytes();
    let lisp = [EXPORTER, include_str!("caller.lisp"), "(atjx-generate "].concat();
    fs::write(directory.path().join(SCRIPT), [lisp.as_bytes(), &name, b" state)\n"].concat())?;
    std::path::absolute(directory.keep().join(SCRIPT))
}

/// Runs `job` as far as the replies in `directory` allow. It must make the same requests every
/// time, give up when one fails, and have no effect before its last.
pub fn step<T>(directory: &Path, job: impl FnOnce(Call) -> Result<T, Vec<Diagnostic>>) -> Step<T> {
    let unanswered = Rc::default();
    let replay =
        Replay { directory: directory.into(), requests: 0, unanswered: Rc::clone(&unanswered) };
    let outcome = receive(Session::on(Box::new(replay))).map_err(Vec::from).and_then(job);
    unanswered.get().map_or(Step::Finished(outcome), Step::Request)
}

/// Removes a conversation's files, and then its directory.
pub fn end(directory: &Path) -> io::Result<()> {
    fs::remove_file(directory.join(SCRIPT))?;
    for number in (1..).take_while(|&n| fs::remove_file(file(directory, "request", n)).is_ok()) {
        // A request that failed has none.
        let _ = fs::remove_file(file(directory, "reply", number));
    }
    fs::remove_dir(directory)
}

fn receive(mut session: Session) -> Result<Call, Diagnostic> {
    Package::define_standard();
    let packages = [call("KNOWN-PACKAGE-ALIST", [state()]), Value::NIL];
    let packages = session.compute("ATJX-PACKAGES", packages)?;
    session.initialize(&packages)?;
    let both = session.compute("@", [Symbol::acl2("ATJ-CALL").into()])?;
    Ok(Call { session, arguments: both.car().clone(), directory: both.cdr().clone() })
}

struct Replay {
    directory: PathBuf,
    requests: usize,
    unanswered: Rc<Cell<Option<usize>>>,
}

impl Server for Replay {
    fn request(&mut self, request: &Value) -> Result<Value, String> {
        const WAITING: &str = "it has yet to reply";
        if self.unanswered.get().is_some() {
            return Err(WAITING.into());
        }
        self.requests += 1;
        let (path, text) =
            (file(&self.directory, "request", self.requests), request.printed().to_bytes());
        match fs::read(&path) {
            Ok(earlier) if earlier == text => {
                let reply = fs::read(file(&self.directory, "reply", self.requests));
                let reply = reply.map_err(|_| "its message is above")?;
                let reply = serialized::decode(&reply).ok_or("its reply cannot be read")?;
                Ok(reply.car().clone())
            }
            Ok(_) => Err("atj has changed its request; was it replaced while it ran?".into()),
            Err(_) => {
                let written = fs::write(&path, text);
                written.map_err(|error| format!("cannot write {}: {error}", path.display()))?;
                self.unanswered.set(Some(self.requests));
                Err(WAITING.into())
            }
        }
    }
}

fn file(directory: &Path, kind: &str, number: usize) -> PathBuf {
    directory.join(format!("{kind}-{number}"))
}
