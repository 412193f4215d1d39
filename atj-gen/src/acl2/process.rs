//! A running ACL2 with the exporter loaded, which answers one request at a time.
//!
//! Requests and replies go through files, so users' text is never read as a command.

use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::rc::Rc;
use std::sync::mpsc::RecvTimeoutError;
use std::time::{Duration, Instant};
use std::{env, fs, io};

use aij_core::Value;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;
use tempfile::TempDir;

use super::reply::SUPPORTED_RELEASES;
use super::serialized;
use super::server::{EXPORTER, Server};
use crate::child::Child;
use crate::diagnostic::Diagnostic;

/// `start.lsp` makes ACL2's prompt a line of this and the number of the last request. Nothing else
/// marks the end of a request reliably: after a Lisp error, ACL2 discards its pending input.
const PROMPT: &str = "atj-export-ready-";
/// `sources.lsp` prints this line when the errors before it no longer matter.
const RECOVERED: &str = "atj-export-ready-recovered";
/// ACL2 prints this line once it has loaded the exporter.
const LOADED: &str = "atj-exporter-loaded";
/// A custom image, such as ACL2s, may start in its own package.
const ENTER_PACKAGE: &[u8] =
    b"(acl2::assign acl2::atjx-initial-package (acl2::@ acl2::current-package))
(acl2::in-package \"ACL2\")\n";
/// How long a program has to show that it is ACL2.
const START_LIMIT: Duration = Duration::from_secs(60);
/// How much of ACL2's output a report shows.
const REPORT_LINES: usize = 24;

/// A running ACL2. Dropping it ends the process.
pub struct Process {
    program: PathBuf,
    child: Child,
    requests: usize,
    /// When the current request must have its reply.
    deadline: Option<Instant>,
    /// Whether ACL2 has announced a trust tag since this was cleared.
    pub(super) saw_trust_tag: bool,
    directory: TempDir,
    progress: Rc<dyn Progress>,
}

/// Hears of the one slow step: loading a book in ACL2.
pub trait Progress {
    /// ACL2 starts to load `book`, for this reason unless the user asked for it.
    fn started(&self, _book: &Path, _reason: Option<&Diagnostic>) {}
    /// ACL2 now runs as this process, or no longer runs. The terminal's signals do not reach it.
    fn running(&self, _process: Option<u32>) {}
    /// ACL2 has printed a line.
    fn output(&self, _line: &str) {}
    /// The load has ended, well or badly.
    fn finished(&self) {}
}

/// Reports no progress.
impl Progress for () {}

/// The program to run as ACL2: `$ACL2`, else `acl2` on the path.
pub fn program() -> PathBuf {
    env::var_os("ACL2").filter(|name| !name.is_empty()).unwrap_or_else(|| "acl2".into()).into()
}

/// A command that runs `program` as ACL2, without the user's customization file.
pub(crate) fn command(program: &Path) -> Command {
    let mut command = Command::new(program);
    command.env("ACL2_CUSTOMIZATION", "NONE");
    command
}

impl Process {
    /// Starts [`program`], and loads the exporter.
    pub fn start(progress: Rc<dyn Progress>) -> Result<Self, Diagnostic> {
        Self::start_program(&program(), progress)
    }

    /// Starts this ACL2, and loads the exporter.
    pub fn start_program(program: &Path, progress: Rc<dyn Progress>) -> Result<Self, Diagnostic> {
        let mut process = Self::spawn(program, progress).map_err(|error| {
            Diagnostic::new(format!("cannot run ACL2 as `{}`: {error}", program.display())).help(
                "install ACL2 (on Debian, `apt-get install acl2 acl2-books`), or set ACL2 to its \
                 path; `atj export` saves a book for machines that have none",
            )
        })?;
        let directory = path_value(process.directory.path()).printed().to_bytes();
        let exporter = process.file("exporter");
        let (gcl, start) = (include_bytes!("gcl.lsp"), include_bytes!("start.lsp"));
        let commands = [ENTER_PACKAGE, gcl, b"(assign tmp-dir ", &directory, b")\n", start];
        let started = process.run(&commands.concat(), Some(Instant::now() + START_LIMIT));
        let print = |text: &str| format!("(value (cw \"~%~s0~%\" {text}))").into_bytes();
        let (release, loaded) = (print("(@ acl2-version)"), print(&format!("{LOADED:?}")));
        let include = [&release[..], b"(include-book ", &exporter, b")", &loaded].concat();
        let transcript = started.and_then(|_| process.command(&include)).map_err(|failure| {
            Diagnostic::new(format!("`{}` did not start as ACL2", program.display())).note(failure)
        })?;
        if !transcript.iter().any(|line| line == LOADED) {
            let release = transcript.iter().find(|line| !line.is_empty()).map_or("ACL2", |l| l);
            let error = Diagnostic::new(format!("{release} cannot load atj's exporter"));
            return Err(error.note(excerpt(&transcript)).note(SUPPORTED_RELEASES));
        }
        Ok(process)
    }

    /// A fresh ACL2 in place of this one.
    pub(super) fn restart(self) -> Result<Self, Diagnostic> {
        let (program, progress) = (self.program.clone(), Rc::clone(&self.progress));
        drop(self);
        Self::start_program(&program, progress)
    }

    fn spawn(program: &Path, progress: Rc<dyn Progress>) -> io::Result<Self> {
        let directory = tempfile::Builder::new().prefix("atj-").tempdir()?;
        fs::write(directory.path().join("exporter.lisp"), EXPORTER)?;
        let mut command = command(program);
        // Ctrl-C at atj's prompt is not meant for ACL2.
        command.process_group(0);
        let child = Child::spawn(command)?;
        progress.running(Some(child.id()));
        let program = program.into();
        Ok(Self {
            program,
            child,
            requests: 0,
            deadline: None,
            saw_trust_tag: false,
            directory,
            progress,
        })
    }

    /// The name of a file in the private directory, as an ACL2 string literal.
    fn file(&self, name: &str) -> Vec<u8> {
        path_value(&self.directory.path().join(name)).printed().to_bytes()
    }

    /// Runs a form that returns an error triple, as the next request.
    fn command(&mut self, form: &[u8]) -> Result<Vec<String>, String> {
        self.requests += 1;
        let start = format!("(er-progn (assign atjx-request {}) ", self.requests);
        self.run(&[start.as_bytes(), form, b")\n"].concat(), self.deadline)
    }

    /// Sends `text`, and returns the lines that ACL2 prints before its next prompt.
    fn run(&mut self, text: &[u8], deadline: Option<Instant>) -> Result<Vec<String>, String> {
        self.child.send(text);
        let prompt = format!("{PROMPT}{}", self.requests);
        let mut transcript = Vec::new();
        loop {
            let wait = deadline.map_or(Duration::MAX, |end| end.duration_since(Instant::now()));
            let ending = match self.child.line(wait) {
                Ok(line) if line == prompt => return Ok(transcript),
                Ok(line) if line == RECOVERED => {
                    transcript.clear();
                    continue;
                }
                Ok(line) if line.starts_with(PROMPT) => continue,
                Ok(line) => {
                    self.progress.output(&line);
                    self.saw_trust_tag |= line.contains("TTAG NOTE");
                    transcript.push(line);
                    continue;
                }
                Err(RecvTimeoutError::Timeout) => "(it shows no prompt)",
                Err(RecvTimeoutError::Disconnected) => "(it has exited)",
            };
            return Err(format!("{}\n{ending}", excerpt(&transcript)).trim_start().into());
        }
    }
}

impl Server for Process {
    fn request(&mut self, request: &Value) -> Result<Value, String> {
        let reply_path = self.directory.path().join("reply");
        fs::write(self.directory.path().join("request"), request.printed().to_bytes())
            .map_err(|error| format!("cannot write a temporary file: {error}"))?;
        let serve =
            [b"(atjx-serve ", &self.file("request")[..], b" ", &self.file("reply"), b" state)"];
        let transcript = self.command(&serve.concat());
        let reply = fs::read(&reply_path);
        // There is none after a failure.
        let _ = fs::remove_file(&reply_path);
        let transcript = transcript?;
        let reply = reply.ok().and_then(|bytes| serialized::decode(&bytes));
        reply.map(|reply| reply.car().clone()).ok_or_else(|| excerpt(&transcript))
    }

    fn request_within(&mut self, request: &Value, timeout: Duration) -> Result<Value, String> {
        self.deadline = Instant::now().checked_add(timeout);
        let reply = self.request(request);
        self.deadline = None;
        reply
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        // The child may be a script that runs ACL2 without `exec`. This fails if all have ended.
        let _ = killpg(Pid::from_raw(self.child.id().cast_signed()), Signal::SIGKILL);
        self.progress.running(None);
    }
}

/// A path as an ACL2 string.
pub fn path_value(path: &Path) -> Value {
    Value::string(path.as_os_str().as_encoded_bytes())
}

/// Whether `path` has `*`, `?`, `[` or `\`, which Lisp misreads.
pub fn is_wild(path: &Path) -> bool {
    path.as_os_str().as_encoded_bytes().iter().any(|c| b"*?[\\".contains(c))
}

/// The first error in ACL2's output, or else the end of it.
pub(super) fn excerpt(transcript: &[String]) -> String {
    const STARTS: [&str; 4] = ["ACL2 Error", "HARD ACL2 ERROR", "Error:", "Unhandled "];
    let first_error =
        transcript.iter().position(|line| STARTS.iter().any(|start| line.starts_with(start)));
    let start = first_error.unwrap_or(transcript.len().saturating_sub(REPORT_LINES));
    // What follows these is the same for every error.
    let is_trailer = |line: &&String| {
        ["*******", "Summary", "Backtrace for"].iter().any(|end| line.starts_with(end))
    };
    let lines =
        transcript[start..].iter().take_while(|line| first_error.is_none() || !is_trailer(line));
    let lines = lines.map(|line| line.trim_end()).filter(|line| !line.is_empty());
    // A form that fails is evaluated a second time, and fails alike.
    let first = first_error.map(|first| transcript[first].trim_end());
    let lines = lines.enumerate().take_while(|&(index, line)| index == 0 || Some(line) != first);
    lines.map(|(_, line)| line).take(REPORT_LINES).collect::<Vec<_>>().join("\n")
}
