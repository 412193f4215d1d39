//! The commands and their options. These comments are the text of `--help`.

use std::ffi::OsString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

use aij_core::Guards;
use atj_gen::java::Options;
use clap::{Args, Parser, ValueEnum};

/// Runs ACL2 code from Java.
#[derive(Parser)]
#[command(name = "atj", version)]
pub enum Command {
    /// Generate Java, compile it, run it on the JVM and print each form's value
    Run(RunArguments),
    /// Print each form's value, with no JVM; a prompt on a terminal
    Eval(FormArguments),
    /// Write Java for some functions and all that they call
    Gen(GenArguments),
    /// Run every engine on the same inputs, and report any difference
    Compare(CompareArguments),
    /// Time a call on each engine
    Bench(BenchArguments),
    /// Say which functions of a book and its includes cannot run, and why
    Check(CheckArguments),
    /// Save definitions in a .world file, for builds that have no ACL2
    Export(ExportArguments),
    /// Install the ACL2 book that defines java::atj, and print its include-book path
    Book {
        /// Where to install it [default: $XDG_DATA_HOME/atj, else ~/.local/share/atj]
        #[arg(short, long, value_name = "DIR")]
        output_dir: Option<PathBuf>,
    },
    /// What that book runs
    #[command(hide = true)]
    FromAcl2(FromAcl2Arguments),
    /// Write the runtime jar, with the native library inside
    Jar {
        /// The file to write
        #[arg(short, long, value_name = "FILE.jar")]
        output: PathBuf,
    },
}

#[derive(Args, Clone)]
pub struct BookArguments {
    /// A .lisp file, certified or not, or a .world file
    pub book: PathBuf,
    /// Load the book with real ACL2 ($ACL2, else acl2 on the path) even if it is plain
    #[arg(long)]
    pub acl2: bool,
    /// Run f by this theorem, (equal (f x ...) rhs), not by its definition. Needs ACL2
    #[arg(long = "equation", value_name = "THEOREM")]
    pub equations: Vec<OsString>,
    /// Run this function by its logical body, although raw Lisp redefines it. Needs ACL2
    #[arg(long = "logical-body", value_name = "FN")]
    pub logical_bodies: Vec<OsString>,
    /// Show ACL2's output, the Java name of each function, and the files written
    #[arg(short, long)]
    pub verbose: bool,
}

#[derive(Args)]
pub struct FormArguments {
    #[command(flatten)]
    pub source: BookArguments,
    /// Closed terms [default: those on standard input]
    #[arg(value_name = "FORM", allow_negative_numbers = true)]
    pub forms: Vec<OsString>,
    /// How guards are treated
    #[arg(long, value_enum, default_value_t)]
    pub guards: GuardMode,
}

#[derive(Args)]
pub struct RunArguments {
    #[command(flatten)]
    pub forms: FormArguments,
    /// Compute on the JVM, with a Java method for each function
    #[arg(long)]
    pub shallow: bool,
}

#[derive(Args)]
pub struct CheckArguments {
    #[command(flatten)]
    pub source: BookArguments,
    /// Also compile all that can run: to machine code, or with javac [default: all three]
    #[arg(long, value_enum, value_name = "ENGINES", num_args = 0..=1, require_equals = true)]
    #[arg(value_delimiter = ',', default_missing_value = "native,deep,shallow")]
    pub compile: Vec<Backend>,
    /// How guards are treated
    #[arg(long, value_enum, default_value_t)]
    pub guards: GuardMode,
}

#[derive(Args)]
pub struct TargetArguments {
    #[command(flatten)]
    pub source: BookArguments,
    /// Names of functions [default: all that the book itself defines]
    #[arg(value_name = "FN")]
    pub functions: Vec<OsString>,
    /// Take all the functions of the book and of the books that it includes
    #[arg(long, conflicts_with = "functions")]
    pub all: bool,
    /// How guards are treated
    #[arg(long, value_enum, default_value_t)]
    pub guards: GuardMode,
}

#[derive(Args)]
pub struct GenArguments {
    #[command(flatten)]
    pub targets: TargetArguments,
    /// Compute on the JVM, with a Java method for each function
    #[arg(long)]
    pub shallow: bool,
    /// Write Java that needs no runtime, from functions on Java's own types
    #[arg(long, requires = "shallow")]
    pub no_aij_types: bool,
    /// Also write a class of these tests: a form whose value is ((name call) ...). Needs ACL2
    #[arg(long, value_name = "FORM")]
    pub tests: Option<OsString>,
    /// The name of the class
    #[arg(long, value_name = "NAME", default_value = Options::DEFAULT_CLASS)]
    pub java_class: String,
    /// The package of the class [default: the unnamed one]
    #[arg(long, value_name = "NAME")]
    pub java_package: Option<String>,
    /// An existing directory: the root of the source tree
    #[arg(short, long, value_name = "DIR", default_value = ".")]
    pub output_dir: PathBuf,
}

#[derive(Args)]
pub struct CompareArguments {
    #[command(flatten)]
    pub targets: TargetArguments,
    /// A term whose value is ((name call) ...): calls to compare before the generated ones
    #[arg(long, value_name = "TERM")]
    pub tests: Option<OsString>,
    /// The most generated calls for each function
    #[arg(long, value_name = "N", default_value_t = 200)]
    pub cases: usize,
    /// The most time for each function's generated calls
    #[arg(long, value_name = "SECONDS", default_value = "5", value_parser = seconds)]
    pub time: Duration,
    /// Compare only so many of the functions, drawn from those that are guard-verified and can run
    #[arg(long, value_name = "N")]
    pub sample: Option<NonZeroUsize>,
    /// Decides the sample and the generated inputs
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,
}

#[derive(Args)]
pub struct BenchArguments {
    #[command(flatten)]
    pub source: BookArguments,
    /// A closed term. If it is a call, its arguments are computed once and not timed
    #[arg(value_name = "FORM")]
    pub form: OsString,
    /// How guards are treated
    #[arg(long, value_enum, default_value_t)]
    pub guards: GuardMode,
    /// The least time for each engine
    #[arg(long, value_name = "SECONDS", default_value = "2", value_parser = seconds)]
    pub time: Duration,
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let time = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    time.filter(|time| !time.is_zero()).ok_or("it is not a positive number of seconds")
}

#[derive(Args)]
pub struct ExportArguments {
    #[command(flatten)]
    pub targets: TargetArguments,
    /// The file to write
    #[arg(short, long, value_name = "FILE.world")]
    pub output: PathBuf,
}

#[derive(Args)]
pub struct FromAcl2Arguments {
    /// The version of the book's side of the conversation
    #[arg(long)]
    pub protocol: u32,
    /// Go on with the conversation in this directory [default: begin one]
    #[arg(long)]
    pub step: Option<PathBuf>,
    /// End the conversation in this directory
    #[arg(long)]
    pub end: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Backend {
    /// Machine code
    Native,
    /// What `gen` writes
    Deep,
    /// What `gen --shallow` writes
    Shallow,
}

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum GuardMode {
    /// A call from outside has its guard checked; verified code then runs unchecked
    #[default]
    Check,
    /// No check on entry. Still memory safe
    Assume,
    /// Run in the logic
    Ignore,
}

impl From<GuardMode> for Guards {
    fn from(mode: GuardMode) -> Self {
        match mode {
            GuardMode::Check => Self::Check,
            GuardMode::Assume => Self::Assume,
            GuardMode::Ignore => Self::Ignore,
        }
    }
}
