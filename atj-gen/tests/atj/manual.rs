//! Runs the manual, block by block.
//!
//! | Block | Is |
//! |---|---|
//! | `console` | Commands after `$`, and what they print. A line `...` stands for any lines |
//! | Any that starts with a file's name in a comment | Part of that file, or all of it if there is none |
//! | `sh` | Commands, which must succeed |
//! | Any other `java` | Statements, and a `text` straight after is what they print |
//!
//! The last two run only on the pages of [`WHOLLY_RUN`]. A block that cannot run here has a second
//! word after its fence: `console not-run`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::support::{Ran, Scratch, has_acl2, repository, run};

/// On other pages, commands may take minutes, and Java may be a fragment.
const WHOLLY_RUN: [&str; 7] =
    ["../README", "cli", "compare", "java-api", "language", "migrating", "tutorial"];

#[test]
fn the_tutorial_works() {
    if has_acl2() {
        let scratch = Scratch::new();
        shell(&scratch, &format!("cp -r '{}'/{{pom.xml,src}} .", repository("examples/maven")))
            .prints("");
        borrow_maven_repository(&scratch);
        follow(&scratch, &["tutorial"]);
    }
}

#[test]
fn the_examples_of_the_java_api_work() {
    if has_acl2() {
        follow(&beside_the_examples(), &["java-api", "migrating"]);
    }
}

#[test]
fn the_commands_that_compare_and_time_work() {
    if has_acl2() {
        follow(&beside_the_examples(), &["compare"]);
    }
}

#[test]
fn the_readme_and_the_pages_on_plain_books_work() {
    for page in ["../README", "cli", "language"] {
        follow(&beside_the_examples(), &[page]);
    }
}

#[test]
fn the_sessions_on_the_other_pages_work() {
    if has_acl2() {
        for entry in fs::read_dir(repository("docs")).unwrap() {
            let name = entry.unwrap().file_name().into_string().unwrap();
            if let Some(page) = name.strip_suffix(".md").filter(|page| !WHOLLY_RUN.contains(page)) {
                follow(&beside_the_examples(), &[page]);
            }
        }
    }
}

fn beside_the_examples() -> Scratch {
    let scratch = Scratch::new();
    for folder in ["examples", "benches"] {
        std::os::unix::fs::symlink(repository(folder), scratch.path(folder)).unwrap();
    }
    scratch
}

fn follow(scratch: &Scratch, pages: &[&str]) {
    let (mut statements, mut printed) = (String::new(), String::new());
    for page in pages {
        let text = fs::read_to_string(repository(&format!("docs/{page}.md"))).unwrap();
        let blocks: Vec<_> = text.split("```").skip(1).step_by(2).collect();
        let is_whole = WHOLLY_RUN.contains(page);
        assert!(!is_whole || !blocks.is_empty(), "{page} has no example");
        let mut previous = "";
        for block in blocks {
            let (kind, content) = block.split_once('\n').unwrap();
            match (kind, file_named(content)) {
                ("console", _) => converse(scratch, content),
                ("sh", _) if is_whole => obey(scratch, content),
                ("text", _) if is_whole && previous == "java" => printed += content,
                (_, Some(name)) if !kind.contains(' ') => match_file(scratch, name, content),
                ("java", None) if is_whole => statements += &format!("{{ {content} }}"),
                _ => {}
            }
            previous = kind;
        }
    }
    if !statements.is_empty() {
        let mut sources = scratch.list(".");
        sources.retain(|file| file.ends_with(".java"));
        let sources: Vec<_> = sources.iter().map(String::as_str).collect();
        scratch.java(&sources, &statements).prints(&printed);
    }
}

/// Runs `commands`, but for those that build this project and run these tests.
fn obey(scratch: &Scratch, commands: &str) {
    let commands = commands.replace("cargo run --release --", "atj");
    let builds = |line: &&str| line.starts_with("cargo ") || line.starts_with("./test");
    let script: Vec<_> = commands.lines().filter(|line| !builds(line)).collect();
    let ran = shell(scratch, &script.join("\n"));
    assert_eq!(ran.code, Some(0), "{ran:?}");
    for (_, value) in script.iter().filter_map(|line| line.split_once("# prints ")) {
        assert!(ran.out.lines().any(|line| line == value), "{ran:?}");
    }
}

fn converse(scratch: &Scratch, session: &str) {
    for exchange in format!("\n{session}").split("\n$ ").skip(1) {
        let (command, expected) = exchange.split_once('\n').unwrap_or((exchange, ""));
        let Ran { code, out, err } = shell(scratch, command);
        // Maven resets the terminal's colours even when it is quiet.
        let shown = if code == Some(0) { out.replace("\x1b[0m", "") } else { out + &err };
        // On a terminal, a spinner takes the place of this line and then goes.
        let lines = shown.trim_end().lines().filter(|line| !line.ends_with(".lisp with ACL2"));
        let (expected, lines) =
            (Vec::from_iter(expected.trim_end().lines()), Vec::from_iter(lines));
        assert!(matches(&expected, &lines), "`{command}` prints:\n{shown}");
        assert!(code == Some(0) || !lines.is_empty(), "`{command}` fails");
    }
}

fn matches(expected: &[&str], found: &[&str]) -> bool {
    match expected {
        [] => found.is_empty(),
        ["...", rest @ ..] => (0..=found.len()).any(|skipped| matches(rest, &found[skipped..])),
        [line, rest @ ..] => found.first() == Some(line) && matches(rest, &found[1..]),
    }
}

/// The name in a first line such as `; book.lisp` or `<!-- pom.xml -->`.
fn file_named(block: &str) -> Option<&str> {
    let mut words = block.lines().next()?.split(' ');
    let is_comment = [";", "//", "<!--"].contains(&words.next()?);
    words
        .next()
        .filter(|name| is_comment && Path::new(name).extension().is_some_and(|e| !e.is_empty()))
}

fn match_file(scratch: &Scratch, name: &str, block: &str) {
    let (_, content) = block.split_once('\n').unwrap();
    let words = |text: &str| text.split_whitespace().collect::<Vec<_>>().join(" ");
    match fs::read_to_string(scratch.path(name)) {
        Ok(file) => assert!(words(&file).contains(&words(content)), "{name} lacks:\n{content}"),
        Err(_) => scratch.write(name, content),
    }
}

/// Runs `commands` with this build's `atj` on the path, and the ACL2 of the tests as `acl2`.
fn shell(scratch: &Scratch, commands: &str) -> Ran {
    let own = Path::new(env!("CARGO_BIN_EXE_atj")).with_file_name("");
    let path = env::var_os("PATH").unwrap_or_default();
    let path = env::join_paths([own].into_iter().chain(env::split_paths(&path))).unwrap();
    let script = format!("acl2() {{ command \"${{ACL2:-acl2}}\"; }}\n{commands}");
    let maven =
        format!("-XX:TieredStopAtLevel=1 -Dmaven.repo.local={}", scratch.path("m2").display());
    run(scratch.command("bash", &["-ec", &script]).env("PATH", path).env("MAVEN_OPTS", maven), "")
}

/// Gives Maven a repository that has the user's plugins, but keeps the tutorial's jar to itself.
fn borrow_maven_repository(scratch: &Scratch) {
    fs::create_dir(scratch.path("m2")).unwrap();
    let home: PathBuf = env::var_os("HOME").unwrap_or_default().into();
    for group in fs::read_dir(home.join(".m2/repository")).into_iter().flatten().flatten() {
        if group.file_name() != "atj" {
            let link = scratch.path("m2").join(group.file_name());
            std::os::unix::fs::symlink(group.path(), link).unwrap();
        }
    }
}
