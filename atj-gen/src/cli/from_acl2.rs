//! The executable's side of `java::atj`. All that it prints goes to ACL2, on standard output.

use std::ffi::OsStr;
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

use aij_core::{Guards, Symbol, Value};
use atj_gen::acl2::caller::{self, Call, Step};
use atj_gen::book::Book;
use atj_gen::diagnostic::Diagnostic;
use atj_gen::java::Options;

use super::arguments::FromAcl2Arguments;
use super::job::Job;
use super::{Outcome, files, output, targets};

/// The version of the way that an installed book runs this command.
const PROTOCOL: u32 = 1;

const OPTIONS: [&str; 12] = [
    "DEEP",
    "GUARDS",
    "NO-AIJ-TYPES",
    "JAVA-PACKAGE",
    "JAVA-CLASS",
    "OUTPUT-DIR",
    "TESTS",
    "IGNORE-WHITELIST",
    "VERBOSE",
    "CHECK-GUARDS",
    "EQUATIONS",
    "LOGICAL-BODIES",
];

pub fn converse(arguments: &FromAcl2Arguments) -> Outcome {
    let answer = match (&arguments.step, &arguments.end) {
        _ if arguments.protocol != PROTOCOL => Err("the book is of another version of atj".into()),
        (Some(directory), _) => Ok(step(directory).into_bytes()),
        (_, Some(directory)) => caller::end(directory).map(|()| vec![]).map_err(|e| e.to_string()),
        _ => match caller::begin() {
            Ok(script) => Ok(script.into_os_string().into_encoded_bytes()),
            Err(error) => Err(format!("cannot write a temporary file: {error}")),
        },
    };
    let is_ok = answer.is_ok();
    output::write_bytes(&answer.unwrap_or_else(String::into_bytes))?;
    Ok(is_ok)
}

fn step(directory: &Path) -> String {
    match caller::step(directory, generate) {
        Step::Request(number) => format!("request {number}"),
        Step::Finished(Ok(report)) => format!("done {report}"),
        Step::Finished(Err(problems)) => {
            let reports: Vec<_> = problems.iter().map(ToString::to_string).collect();
            format!("failed {}", reports.join("\n"))
        }
    }
}

fn generate(Call { mut session, arguments, directory }: Call) -> Result<String, Vec<Diagnostic>> {
    let inputs = Inputs::parse(&arguments)?;
    let (job, verbose) = (inputs.job(&directory)?, inputs.flag("VERBOSE", false)?);
    session.use_equations(&inputs.names("EQUATIONS", "a list of theorems' names")?)?;
    let logical_bodies = inputs.names("LOGICAL-BODIES", "a list of functions' names")?;
    if !logical_bodies.is_empty() {
        session.use_logical_bodies(&logical_bodies)?;
    }
    if inputs.flag("IGNORE-WHITELIST", false)? {
        session.ignore_raw_code()?;
    }
    let mut book = Book::in_acl2(session);
    let targets = targets::named(&mut book, &inputs.targets)?;
    let written = job.run(&mut book, &targets)?;
    let mut lines = if verbose { written.methods } else { Vec::new() };
    lines.extend(written.unproved);
    lines.push("Generated Java files:".into());
    lines.extend(written.files.iter().map(|path| format!(" {}", path.display())));
    Ok(lines.join("\n"))
}

/// The arguments of `java::atj`.
struct Inputs<'a> {
    targets: Vec<Symbol>,
    options: Vec<(Symbol, &'a Value)>,
}

impl<'a> Inputs<'a> {
    fn parse(arguments: &'a Value) -> Result<Self, Diagnostic> {
        let mut inputs = Self { targets: Vec::new(), options: Vec::new() };
        let mut rest = arguments.iter().peekable();
        let is_option = |value: &Value| value.as_symbol().is_some_and(Symbol::is_keyword);
        while let Some(target) = rest.next_if(|&value| !is_option(value)) {
            let refused = |why| Diagnostic::new(format!("`{}` {why}", target.abbreviated()));
            let name =
                target.as_symbol().ok_or_else(|| refused("is not the name of a function"))?;
            if inputs.targets.contains(&name) {
                return Err(refused("is a target twice"));
            }
            inputs.targets.push(name);
        }
        while let Some(key) = rest.next() {
            let refused = |why| Diagnostic::new(format!("`{}` {why}", key.abbreviated()));
            let mut known = OPTIONS.into_iter().map(Symbol::keyword);
            let option =
                known.find(|&option| key.as_symbol() == Some(option)).ok_or_else(|| {
                    refused("is not an option")
                        .help(format!("the options are :{}", OPTIONS.join(" :")))
                })?;
            if inputs.options.iter().any(|&(earlier, _)| earlier == option) {
                return Err(refused("is given twice"));
            }
            inputs.options.push((option, rest.next().ok_or_else(|| refused("has no value"))?));
        }
        if inputs.targets.is_empty() {
            return Err(Diagnostic::new("there is no target function")
                .help("write `(java::atj fn ... :option value ...)`"));
        }
        Ok(inputs)
    }

    /// `directory` is the one that a relative `:output-dir` starts from.
    fn job(&self, directory: &Value) -> Result<Job, Diagnostic> {
        let guards = match (self.flag("GUARDS", true)?, self.flag("CHECK-GUARDS", false)?) {
            (true, true) => Guards::Check,
            (true, false) => Guards::Assume,
            (false, false) => Guards::Ignore,
            (false, true) => return Err(Diagnostic::new("`:CHECK-GUARDS T` needs `:GUARDS T`")),
        };
        let (shallow, no_aij_types) =
            (!self.flag("DEEP", false)?, self.flag("NO-AIJ-TYPES", false)?);
        if no_aij_types && (!shallow || guards == Guards::Ignore) {
            return Err(Diagnostic::new("`:NO-AIJ-TYPES T` needs `:DEEP NIL` and `:GUARDS T`"));
        }
        let class = self.string("JAVA-CLASS")?.map(String::from_utf8_lossy);
        let package = self.string("JAVA-PACKAGE")?.map(String::from_utf8_lossy);
        let class = class.as_deref().unwrap_or(Options::DEFAULT_CLASS);
        let options = Options::new(class, package.as_deref(), "a call of java::atj")?;
        let path = |bytes: Option<&'_ [u8]>| OsStr::from_bytes(bytes.unwrap_or(b".")).to_owned();
        let output_dir =
            Path::new(&path(directory.as_string())).join(path(self.string("OUTPUT-DIR")?));
        let output_dir = output_dir.components().collect::<std::path::PathBuf>();
        files::check_directory(&output_dir)?;
        let tests = self.get("TESTS").filter(|form| !form.is_nil()).cloned();
        Ok(Job { options, output_dir, guards, shallow, no_aij_types, tests, covers_atj: true })
    }

    fn names(&self, option: &str, expected: &str) -> Result<Vec<Symbol>, Diagnostic> {
        let Some(list) = self.get(option) else { return Ok(Vec::new()) };
        let names: Option<_> = list.iter().map(Value::as_symbol).collect();
        let names = names.filter(|_| list.is_true_list());
        names.ok_or_else(|| wrong(option, expected, list))
    }

    fn flag(&self, option: &str, default: bool) -> Result<bool, Diagnostic> {
        match self.get(option) {
            None => Ok(default),
            Some(value) if value.is_nil() || *value == Value::T => Ok(!value.is_nil()),
            Some(value) => Err(wrong(option, "T or NIL", value)),
        }
    }

    fn string(&self, option: &str) -> Result<Option<&'a [u8]>, Diagnostic> {
        let given = self.get(option).filter(|value| !value.is_nil());
        given
            .map(|value| value.as_string().ok_or_else(|| wrong(option, "a string", value)))
            .transpose()
    }

    fn get(&self, option: &str) -> Option<&'a Value> {
        let found = self.options.iter().find(|(key, _)| key.name() == option.as_bytes());
        found.map(|&(_, value)| value)
    }
}

fn wrong(option: &str, expected: &str, found: &Value) -> Diagnostic {
    Diagnostic::new(format!("`:{option}` must be {expected}, not {}", found.abbreviated()))
}
