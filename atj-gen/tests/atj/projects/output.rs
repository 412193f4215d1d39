//! A command whose output is lost stops with exit code 1.

use std::fs::File;
use std::io;
use std::process::Stdio;

use crate::support::Scratch;

/// `talk` never ends, so a command that goes on after a failed write hangs the test.
const BOOK: &str = "(defun talk (n) (declare (xargs :mode :program))
                      (prog2$ (cw \"line ~x0~%\" n) (talk (1+ n))))
                    (defun twice (n) (declare (xargs :guard (natp n))) (* 2 n))";

#[track_caller]
fn check_stops(scratch: &Scratch, arguments: &[&str], output: impl Into<Stdio>) {
    let mut command = scratch.command(env!("CARGO_BIN_EXE_atj"), arguments);
    let result = command.stdin(Stdio::null()).stdout(output).output().unwrap();
    let errors = String::from_utf8_lossy(&result.stderr);
    assert_eq!(result.status.code(), Some(1), "{arguments:?}: {errors}");
    assert_eq!(errors.matches("cannot write to standard output").count(), 1, "{errors}");
}

fn open_full_device() -> File {
    File::options().write(true).open("/dev/full").unwrap()
}

fn create_closed_pipe() -> io::PipeWriter {
    io::pipe().unwrap().1
}

#[test]
fn every_engine_stops_when_a_comment_or_a_value_is_lost() {
    let scratch = Scratch::with_book(BOOK);
    for command in [&["eval"][..], &["run"], &["run", "--shallow"]] {
        check_stops(&scratch, &[command, &["book", "(talk 0)"]].concat(), create_closed_pipe());
        check_stops(&scratch, &[command, &["book", "1", "2"]].concat(), open_full_device());
    }
}

#[test]
fn a_lost_report_is_an_error() {
    let scratch = Scratch::with_book(BOOK);
    for arguments in [&["--help"][..], &["--version"], &["check", "book"]] {
        check_stops(&scratch, arguments, open_full_device());
        check_stops(&scratch, arguments, create_closed_pipe());
    }
    check_stops(&scratch, &["compare", "book", "twice", "--cases", "1"], create_closed_pipe());
}
