//! The commands, their options and their exit codes, on plain books and with no ACL2.

use std::io::{BufRead, BufReader, Read, Write};
use std::os::unix::fs::PermissionsExt;
use std::process::Stdio;

use nix::sys::signal::{Signal, kill};
use nix::unistd::Pid;

use crate::support::{Scratch, run};

const BOOK: &str = r#"
(defconst *limit* 10)
(defmacro twice (x) `(* 2 ,x))
(defun half (n) (declare (xargs :guard (natp n))) (floor n 2))
(defun branch (n) (declare (xargs :guard (natp n))) (mbe :logic (nfix n) :exec n))
(defun-inline both (x) (mv x (list x)))
(defun complain (x) (er hard? 'complain "It is ~x0." x))
(defun forever (n) (declare (xargs :mode :program)) (+ 1 (forever n)))"#;

#[test]
fn run_and_eval_print_values_as_acl2_does() {
    let scratch = Scratch::with_book(BOOK);
    let forms = ["(half (twice *limit*))", "(both :k)", "-5", r#"'("é\"" #\Space |a b| 1/2 . x)"#];
    let values = "10\n(:K (:K))\n-5\n(\"é\\\"\" #\\Space |a b| 1/2 . X)\n";
    for command in ["eval", "run"] {
        scratch.atj(&[&[command, "book.lisp"], &forms[..]].concat()).prints(values);
        scratch.atj_reading(&[command, "book"], &forms.join("\n; next\n")).prints(values);
    }
    assert_eq!(scratch.list("."), ["book.lisp"]);
}

#[test]
fn a_failed_form_does_not_stop_the_next() {
    let forms =
        ["(half -1)", "(complain 'odd)", "(nowhere)", "(half", "x", "(forever 0)", "(half 8)"];
    for command in ["eval", "run"] {
        let ran = Scratch::with_book(BOOK).atj(&[&[command, "book.lisp"], &forms[..]].concat());
        ran.fails(&["(HALF -1)", "It is ODD.", "<form 3>", "<form 4>", "<form 5>", "stack"]);
        assert_eq!(ran.out, "4\n");
    }
}

#[test]
fn guards_are_checked_assumed_or_ignored() {
    let scratch = Scratch::with_book(BOOK);
    for command in ["eval", "run"] {
        let with = |mode| scratch.atj(&[command, "book.lisp", "--guards", mode, "(branch -3)"]);
        with("check").fails(&["guard"]);
        with("assume").prints("-3\n");
        with("ignore").prints("0\n");
    }
}

#[test]
fn a_saved_world_serves_as_the_book() {
    let scratch = Scratch::with_book(BOOK);
    scratch.atj(&["export", "book.lisp", "-o", "saved.world"]).prints("");
    std::fs::remove_file(scratch.path("book.lisp")).unwrap();
    let forms = ["(half (twice *limit*))", "(both (reverse \"ab\"))"];
    scratch.atj(&["eval", "saved.world", forms[0], forms[1]]).prints("10\n(\"ba\" (\"ba\"))\n");
    scratch.atj(&["gen", "saved.world", "both"]).prints("");

    let saved = scratch.read("saved.world");
    scratch.write("cut.world", &saved[..saved.len() / 2]);
    scratch.atj(&["eval", "cut.world", "1"]).fails(&["cannot load cut.world"]);
}

#[test]
fn bad_usage_exits_with_2() {
    let scratch = Scratch::with_book(BOOK);
    let cases: [&[_]; 4] =
        [&[], &["eval"], &["export", "book.lisp"], &["run", "book.lisp", "--guards", "maybe"]];
    for arguments in cases {
        assert_eq!(scratch.atj(arguments).code, Some(2), "{arguments:?}");
    }
}

#[test]
fn bad_input_is_named_and_writes_nothing() {
    let scratch = Scratch::with_book(BOOK);
    let cases: [(&[_], _); 11] = [
        (&["eval", "missing.lisp", "1"], "cannot read missing.lisp"),
        (&["eval", ".", "1"], "directory"),
        (&["eval", "book.lisp", " "], "form 1 is empty"),
        (&["gen", "book.lisp", "half", "third-half"], "no function `THIRD-HALF`"),
        (&["gen", "book.lisp", "(half)"], "not the name of a function"),
        (&["gen", "book.lisp", "--java-class", "A{}"], "`A{}` cannot be the name"),
        (&["gen", "book.lisp", "--java-class", "String"], "`String` cannot be the name"),
        (&["gen", "book.lisp", "--java-package", "a..b"], "`a..b` cannot be the name"),
        (&["gen", "book.lisp", "--output-dir", "nowhere"], "there is no directory nowhere"),
        (&["export", "book.lisp", "-o", "book.lisp"], "does not end in .world"),
        (&["jar", "-o", "nowhere/aij.jar"], "there is no directory"),
    ];
    for (arguments, phrase) in cases {
        scratch.atj(arguments).fails(&[phrase]);
    }
    assert_eq!(scratch.list("."), ["book.lisp"]);
}

#[test]
fn a_failed_gen_leaves_earlier_output_whole() {
    let scratch = Scratch::with_book(BOOK);
    scratch.write("Acl2Code.java", "earlier");
    scratch.write("Acl2CodeEnvironment.java/in-the-way", "");
    scratch.atj(&["gen", "book.lisp"]).fails(&["cannot write", "Acl2CodeEnvironment.java"]);
    assert_eq!(scratch.read("Acl2Code.java"), b"earlier");
    assert_eq!(scratch.list("."), ["Acl2Code.java", "Acl2CodeEnvironment.java", "book.lisp"]);
}

#[test]
fn missing_tools_are_named_with_what_to_install() {
    let scratch = Scratch::with_book("(make-event '(defun f () 1))");
    let phrases = ["book.lisp:2:1", "(make-event", "no-such-acl2", "install ACL2"];
    scratch.atj(&["eval", "book.lisp", "(f)"]).fails(&phrases);

    let scratch = Scratch::with_book(BOOK);
    let atj = |arguments| scratch.command(env!("CARGO_BIN_EXE_atj"), arguments);
    run(atj(&["run", "book.lisp", "1"]).env("JAVA_HOME", "nowhere"), "").fails(&["install a JDK"]);
    run(atj(&["eval", "--acl2", "book.lisp", "1"]).env("ACL2", "true"), "")
        .fails(&["`true` did not start as ACL2"]);
}

#[test]
fn a_terminated_run_leaves_no_file_and_no_jvm() {
    let scratch = Scratch::with_book("(defun spin (n) (declare (xargs :mode :program)) (spin n))");
    std::fs::create_dir(scratch.path("tmp")).unwrap();
    let mut atj = scratch.command(env!("CARGO_BIN_EXE_atj"), &["run", "book", "1", "(spin 0)"]);
    let mut atj = atj.env("TMPDIR", scratch.path("tmp")).stdout(Stdio::piped()).spawn().unwrap();
    let mut output = BufReader::new(atj.stdout.take().unwrap());
    let mut printed = String::new();
    output.read_line(&mut printed).unwrap();
    assert_eq!(scratch.list("tmp").len(), 1);

    kill(Pid::from_raw(atj.id().cast_signed()), Signal::SIGTERM).unwrap();
    assert!(!atj.wait().unwrap().success());
    // The pipe closes only when the JVM has ended too.
    output.read_to_string(&mut printed).unwrap();
    assert_eq!((printed.as_str(), scratch.list("tmp").len()), ("1\n", 0));
}

#[test]
fn what_the_script_for_acl2_starts_ends_with_it() {
    let scratch = Scratch::with_book(BOOK);
    scratch.write("acl2", "#!/bin/sh\n(sleep 20; echo survived >&3) >/dev/null 2>&1 &\n");
    std::fs::set_permissions(scratch.path("acl2"), PermissionsExt::from_mode(0o755)).unwrap();
    // The test's own pipe stays open for as long as any of the script's processes has it.
    let command = ["-c", "ACL2=./acl2 \"$0\" eval --acl2 book 1 3>&1", env!("CARGO_BIN_EXE_atj")];
    let ran = run(&mut scratch.command("sh", &command), "");
    ran.fails(&["did not start as ACL2"]);
    assert_eq!(ran.out, "");
}

#[test]
fn the_prompt_joins_lines_survives_ctrl_c_and_keeps_history() {
    let scratch = Scratch::with_book("(defun spin (n) (declare (xargs :mode :program)) (spin n))");
    let terminal = nix::pty::openpty(None, None).unwrap();
    let side = || terminal.slave.try_clone().unwrap();
    let mut atj = scratch.command(env!("CARGO_BIN_EXE_atj"), &["eval", "book.lisp"]);
    atj.env("TERM", "xterm").env("XDG_STATE_HOME", scratch.path("state"));
    let mut child = atj.stdin(side()).stdout(side()).stderr(side()).spawn().unwrap();
    // Reading then fails if the command ends early.
    drop((atj, terminal.slave));
    let terminal = std::fs::File::from(terminal.master);
    let expect = |text: &str| {
        let mut shown = Vec::new();
        while !shown.ends_with(text.as_bytes()) {
            let mut byte = [0];
            (&terminal).read_exact(&mut byte).unwrap();
            shown.extend(byte);
        }
    };
    let enter = |line: &str| write!(&terminal, "{line}\r").unwrap();

    expect("atj> ");
    enter("(prog2$ (cw \"~x0\" (* 6 7))");
    expect("     ");
    enter("(spin 0))");
    expect("42");
    kill(Pid::from_raw(child.id().cast_signed()), Signal::SIGINT).unwrap();
    expect("interrupted");
    expect("atj> ");
    enter("(expt 2 10)");
    expect("1024");
    expect("atj> ");
    enter(":q");
    assert!(child.wait().unwrap().success());
    assert!(scratch.read("state/atj/history").ends_with(b"(expt 2 10)\n"));
}
