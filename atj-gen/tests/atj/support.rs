//! Runs `atj` and the JDK in a scratch directory.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::OnceLock;

use tempfile::TempDir;

/// Whether ACL2 is installed. If not, says so loudly, or fails if `ATJ_REQUIRE_ACL2` is set.
pub fn has_acl2() -> bool {
    let found = Command::new(atj_gen::acl2::program()).stdin(Stdio::null()).output().is_ok();
    if !found {
        assert!(std::env::var_os("ATJ_REQUIRE_ACL2").is_none(), "ACL2 is required, but missing");
        // Straight to the stream: the test harness would hide `eprintln!`.
        let test = std::thread::current().name().unwrap_or("a test").to_owned();
        io::stderr().write_all(format!("SKIPPED {test}: there is no ACL2\n").as_bytes()).unwrap();
    }
    found
}

/// The releases of ACL2 that the tests tell apart, oldest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Release {
    V8_5,
    V8_6,
    V8_7,
    Development,
}

/// The release of the installed ACL2. If there is none, does as [`has_acl2`].
pub fn get_release() -> Option<Release> {
    static RELEASE: OnceLock<Release> = OnceLock::new();
    let query = || {
        let form = r#"(cw "~%<~s0 ~s1>~%" (@ acl2-version) (symbol-package-name 'expt))"#;
        let output = Scratch::new().acl2(form).out;
        match output.lines().find_map(|line| line.strip_prefix("<ACL2 Version ")) {
            Some("8.5 COMMON-LISP>") => Release::V8_5,
            Some("8.6 COMMON-LISP>") => Release::V8_6,
            Some("8.7 COMMON-LISP>") => Release::V8_7,
            Some(other) if other.ends_with(" ACL2>") => Release::Development,
            _ => panic!("the release of ACL2 is not supported:\n{output}"),
        }
    };
    has_acl2().then(|| *RELEASE.get_or_init(query))
}

/// A file of the repository, by its path from the root.
pub fn repository(path: &str) -> String {
    format!("{}/../{path}", env!("CARGO_MANIFEST_DIR"))
}

/// A directory to work in.
pub struct Scratch(TempDir);

/// What a command did.
#[derive(Debug)]
#[must_use]
pub struct Ran {
    pub code: Option<i32>,
    pub out: String,
    pub err: String,
}

impl Scratch {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A directory with `book.lisp`, which has these events in package ACL2.
    pub fn with_book(events: &str) -> Self {
        let scratch = Self::new();
        scratch.write("book.lisp", format!("(in-package \"ACL2\")\n{events}\n"));
        scratch
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::create_dir_all(self.path(name).with_file_name("")).unwrap();
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The names in one of its directories, sorted.
    pub fn list(&self, directory: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(directory)).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    pub fn command(&self, program: impl AsRef<Path>, arguments: &[&str]) -> Command {
        let mut command = Command::new(program.as_ref());
        command.args(arguments).current_dir(self.0.path());
        command
    }

    /// Runs `atj` as on a machine with no ACL2.
    pub fn atj(&self, arguments: &[&str]) -> Ran {
        self.atj_reading(arguments, "")
    }

    pub fn atj_reading(&self, arguments: &[&str], input: &str) -> Ran {
        let mut command = self.command(env!("CARGO_BIN_EXE_atj"), arguments);
        run(command.env("ACL2", self.path("no-such-acl2")), input)
    }

    pub fn atj_with_acl2(&self, arguments: &[&str]) -> Ran {
        run(&mut self.command(env!("CARGO_BIN_EXE_atj"), arguments), "")
    }

    pub fn acl2(&self, input: &str) -> Ran {
        let input = [include_str!("../../src/acl2/gcl.lsp"), input].concat();
        run(self.command(atj_gen::acl2::program(), &[]).env("ACL2_CUSTOMIZATION", "NONE"), &input)
    }

    /// Compiles `sources` with a `main` method of these statements, allowing no warning; runs it.
    pub fn java(&self, sources: &[&str], statements: &str) -> Ran {
        let program = format!(
            "import edu.kestrel.acl2.aij.*;
             import java.nio.file.Path;
             import java.util.Arrays;
             public final class Main {{
                 private Main() {{}}
                 static Acl2Value read(String text) {{ return Acl2Value.read(text); }}
                 static void show(Acl2Value value) {{ System.out.println(value.toLisp()); }}
                 public static void main(String[] args) throws Exception {{ {statements} }}
             }}"
        );
        self.write("Main.java", program);
        self.atj(&["jar", "-o", "aij.jar"]).prints("");
        let options =
            ["-g", "-Xlint:all", "-Werror", "-cp", "aij.jar", "-d", "classes", "Main.java"];
        let mut javac = self.command(atj_gen::java::tool("javac"), &["-J-XX:TieredStopAtLevel=1"]);
        run(javac.args(options).args(sources), "").prints("");
        run(&mut self.command(atj_gen::java::tool("java"), &["-cp", "aij.jar:classes", "Main"]), "")
    }
}

pub fn run(command: &mut Command, input: &str) -> Ran {
    let mut stdin = tempfile::tempfile().unwrap();
    stdin.write_all(input.as_bytes()).unwrap();
    io::Seek::rewind(&mut stdin).unwrap();
    let output = command.stdin(stdin).output().unwrap();
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    Ran { code: output.status.code(), out: text(&output.stdout), err: text(&output.stderr) }
}

impl Ran {
    /// Checks for success, with exactly this on standard output.
    #[track_caller]
    pub fn prints(&self, expected: &str) {
        assert_eq!((self.code, self.out.as_str()), (Some(0), expected), "{}", self.err);
    }

    /// Checks for exit code 1, with each of `phrases` on standard error.
    #[track_caller]
    pub fn fails(&self, phrases: &[&str]) {
        assert_eq!(self.code, Some(1), "{self:?}");
        for phrase in phrases {
            assert!(self.err.contains(phrase), "{phrase:?} is not in:\n{}", self.err);
        }
    }
}
