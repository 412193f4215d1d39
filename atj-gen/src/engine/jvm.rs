//! Generated Java, compiled by javac and called through its public methods in a JVM of its own.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs, io};

use aij_core::{Guards, Package, Symbol, Value, World, reader};
use base64::prelude::{BASE64_STANDARD, Engine as _};
use hashbrown::HashMap;
use tempfile::TempDir;

use super::timing::Repeat;
use super::worker::Worker;
use super::{Answer, Call, Engine, ErrorKind, Outcome, latin_1};
use crate::diagnostic::Diagnostic;
use crate::java::tree::File;
use crate::java::{self, Options, deep, names};
use crate::runtime;
use crate::select::Selection;
use crate::shallow::{self, Declarations, DeclaredType};

/// How long a JVM has to load the generated class.
const START_LIMIT: Duration = Duration::from_secs(120);

/// Generated Java. Its JVM starts with the first call, and again after a crash or a hang.
pub struct Jvm {
    name: &'static str,
    options: Options,
    /// For each value of a function with declared types, `j` if it models a Java value, else `a`.
    outputs: HashMap<Symbol, String>,
    worker: Option<Worker>,
    directory: TempDir,
}

impl Jvm {
    /// What reports call the deep embedding.
    pub const DEEP: &'static str = "native through JNI";
    /// What reports call the shallow embedding.
    pub const SHALLOW: &'static str = "shallow Java";

    /// The deep embedding of `targets`, which calls the native evaluator.
    pub fn deep(
        world: &World,
        targets: &[Symbol],
        guards: Guards,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (selection, options) = (&Selection::new(world, targets, guards)?, options()?);
        Ok(Self::compile(Self::DEEP, &deep::generate(selection, &options), options)?)
    }

    /// The shallow embedding of `targets`.
    pub fn shallow(
        world: &World,
        targets: &[Symbol],
        guards: Guards,
        types: &Declarations,
    ) -> Result<Self, Vec<Diagnostic>> {
        let (selection, options) = (&shallow::select(world, targets, guards, types)?, options()?);
        let sources = shallow::generate(selection, types, &options)?;
        let letter = |ty| if matches!(ty, DeclaredType::Primitive(_)) { 'j' } else { 'a' };
        let outputs = types.types.iter().filter_map(|(&function, signatures)| {
            let outputs = signatures.first()?.outputs.iter();
            Some((function, outputs.map(|output| letter(output.ty)).collect()))
        });
        let outputs = outputs.filter(|_| guards != Guards::Ignore).collect();
        Ok(Self { outputs, ..Self::compile(Self::SHALLOW, &sources, options)? })
    }

    fn compile(name: &'static str, sources: &[File], options: Options) -> Result<Self, Diagnostic> {
        let unwritable =
            |error: io::Error| Diagnostic::new(format!("cannot write a temporary file: {error}"));
        let directory = tempfile::Builder::new().prefix("atj-").tempdir().map_err(unwritable)?;
        let jvm = Self { name, options, outputs: HashMap::new(), worker: None, directory };
        fs::write(jvm.file("aij.jar"), runtime::jar_bytes()?).map_err(unwritable)?;

        let mut javac = jvm.with_class_path(Command::new(java::tool("javac")))?;
        javac.args(["-J-XX:TieredStopAtLevel=1", "-J-XX:+UseSerialGC"]).stdin(Stdio::null());
        let driver = ("Driver.java".into(), include_str!("Driver.java").into());
        for (path, text) in
            sources.iter().map(|file| (file.path(), file.to_string())).chain([driver])
        {
            fs::write(jvm.file(&path), text).map_err(unwritable)?;
            javac.arg(jvm.file(&path));
        }
        let compiled = javac.output().map_err(|error| runtime::missing_tool("javac", &error))?;
        if !compiled.status.success() {
            let errors = String::from_utf8_lossy(&compiled.stderr);
            let errors: Vec<_> = errors.lines().take(20).collect();
            let problem = Diagnostic::new(format!("javac failed on the code for {name}"));
            return Err(problem.note(errors.join("\n")));
        }
        Ok(jvm)
    }

    /// Starts the JVM now, which initialises the class.
    pub fn load(&mut self) -> Result<(), Diagnostic> {
        self.worker = Some(self.start()?);
        Ok(())
    }

    fn start(&self) -> Result<Worker, Diagnostic> {
        let mut crash_report = OsString::from("-XX:ErrorFile=");
        crash_report.push(self.file("crash.log"));
        let mut java = self.with_class_path(runtime::jvm())?;
        java.arg(crash_report).args(["Driver", self.options.class().as_str()]);
        let mut worker =
            Worker::spawn(java).map_err(|error| runtime::missing_tool("java", &error))?;
        let failed =
            |cause| Diagnostic::new(format!("the JVM for {} did not start", self.name)).note(cause);
        worker.listen(START_LIMIT).map_err(failed)?;
        Ok(worker)
    }

    /// Sends a request, whose fields `Driver.java` describes.
    fn ask(&mut self, call: &Call, count: u64, timeout: Duration) -> Result<Answer, Diagnostic> {
        let class = names::class(call.function.package(), self.options.class());
        let method = names::method(call.function, call.arguments.len());
        let outputs = self.outputs.get(&call.function).map_or("", String::as_str);
        let arguments = Value::list(call.arguments.iter().cloned()).printed().to_bytes();
        let arguments = BASE64_STANDARD.encode(arguments);
        let request = format!("{count} {class} {method} {outputs} {arguments}");

        let mut worker = self.worker.take().map_or_else(|| self.start(), Ok)?;
        let reply = worker.ask(&request, timeout);
        let answer = reply.and_then(|reply| answer(&reply).ok_or("its reply is garbled".into()));
        self.worker = answer.is_ok().then_some(worker);
        let fault =
            |cause| Answer { outcome: Outcome::Fault(cause), printed: None, time: Duration::ZERO };
        Ok(answer.unwrap_or_else(fault))
    }

    fn with_class_path(&self, mut command: Command) -> Result<Command, Diagnostic> {
        let class_path = env::join_paths([&self.file("aij.jar"), self.directory.path()]);
        let class_path = class_path.map_err(|error| {
            Diagnostic::new(format!("the temporary directory cannot be a class path: {error}"))
        })?;
        command.arg("-cp").arg(class_path);
        Ok(command)
    }

    fn file(&self, name: impl AsRef<Path>) -> PathBuf {
        self.directory.path().join(name)
    }
}

impl Engine for Jvm {
    fn name(&self) -> &str {
        self.name
    }

    fn call(&mut self, call: &Call, timeout: Duration) -> Result<Answer, Diagnostic> {
        self.ask(call, 0, timeout)
    }
}

impl Repeat for Jvm {
    fn repeat(&mut self, call: &Call, count: u64) -> Result<Answer, Diagnostic> {
        self.ask(call, count, Duration::MAX)
    }
}

fn options() -> Result<Options, Diagnostic> {
    Options::new(Options::DEFAULT_CLASS, None, "a book")
}

fn answer(reply: &str) -> Option<Answer> {
    let [kind, nanoseconds, text, printed] =
        reply.split(' ').collect::<Vec<_>>().try_into().ok()?;
    let text = BASE64_STANDARD.decode(text).ok()?;
    let outcome = match kind {
        "value" => Outcome::Value(reader::read_one(&text, Package::ACL2).ok()?),
        "guard" => Outcome::Error(ErrorKind::Guard, latin_1(&text)),
        "hard" => Outcome::Error(ErrorKind::Hard, latin_1(&text)),
        "other" => Outcome::Error(ErrorKind::Other, latin_1(&text)),
        _ => Outcome::Fault(latin_1(&text)),
    };
    let time = Duration::from_nanos(nanoseconds.parse().ok()?);
    Some(Answer { outcome, printed: Some(BASE64_STANDARD.decode(printed).ok()?), time })
}
