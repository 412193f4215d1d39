//! The note on `mbe`s and code equations from books with no current certificate.

use std::fs::File;
use std::time::{Duration, SystemTime};

use crate::support::{Ran, Scratch, has_acl2};

const LIBRARY: &str = "(in-package \"ACL2\")
    (defun size (x) (declare (xargs :guard (natp x))) (mbe :logic (nfix x) :exec x))
    (defun draft (x) (mbe :logic (nfix x) :exec x))
    (defun late (x) (declare (xargs :guard (natp x) :verify-guards nil)) (mbe :logic (nfix x) :exec x))
    (defun finds (x) (declare (xargs :guard t)) (member x '(1 2)))
    (defun double (x) (* 2 x))
    (defthm double-adds (equal (double x) (+ x x)))";

fn create_project() -> Scratch {
    let scratch = Scratch::with_book(
        "(include-book \"library\") (verify-guards late)
         (defun outer (x) (declare (xargs :guard (natp x))) (size x))",
    );
    scratch.write("library.lisp", LIBRARY);
    scratch
}

/// Checks for success, and that the notes on standard error are exactly `expected`.
#[track_caller]
fn check_note(ran: Ran, expected: Option<(&str, &str)>) {
    assert_eq!(ran.code, Some(0), "{ran:?}");
    let notes: Vec<_> = ran.err.lines().filter(|line| line.starts_with("note:")).collect();
    let expected = expected.map(|(book, item)| {
        format!("note: {book} has no current certificate, so atj trusts {item} without proof")
    });
    assert_eq!(notes, expected.as_slice());
}

const SIZE: Option<(&str, &str)> = Some(("library.lisp", "the `mbe` in `SIZE`"));

#[test]
fn the_note_comes_once_and_only_if_an_exec_branch_is_in_reach() {
    let scratch = create_project();
    check_note(scratch.atj(&["eval", "book", "(outer 1)", "(size 2)"]), SIZE);
    check_note(scratch.atj(&["gen", "book", "outer"]), SIZE);
    check_note(scratch.atj(&["export", "book", "-o", "book.world"]), SIZE);
    check_note(scratch.atj(&["eval", "book", "(draft 1)", "(finds 1)", "(double 1)"]), None);
    check_note(scratch.atj(&["eval", "book", "(outer 1)", "--guards", "ignore"]), None);
}

#[test]
fn a_current_certificate_removes_the_note_in_both_front_ends() {
    if !has_acl2() {
        return;
    }
    let scratch = create_project();
    let check_both = |forms: &[&str], expected| {
        check_note(scratch.atj(&[&["eval", "book"], forms].concat()), expected);
        check_note(scratch.atj_with_acl2(&[&["eval", "--acl2", "book"], forms].concat()), expected);
    };
    let equation = ["eval", "book", "--equation", "double-adds"];
    let run_equation = |form| scratch.atj_with_acl2(&[&equation[..], &[form]].concat());
    check_both(&["(outer 1)", "(draft 1)", "(finds 1)"], SIZE);
    check_note(
        run_equation("(double 1)"),
        Some(("library.lisp", "the code equation `DOUBLE-ADDS`")),
    );
    check_note(run_equation("(finds 1)"), None);

    let log = scratch.acl2("(certify-book \"library\" 0 nil)");
    assert!(scratch.path("library.cert").is_file(), "{}", log.out);
    check_both(&["(outer 1)"], None);
    check_both(&["(late 1)"], Some(("book.lisp", "the `mbe` in `LATE`")));
    check_note(run_equation("(double 1)"), None);

    scratch.write("library.lisp", format!("{LIBRARY} (defun added () 0)"));
    let later = SystemTime::now() + Duration::from_secs(5);
    File::open(scratch.path("library.lisp")).unwrap().set_modified(later).unwrap();
    check_both(&["(outer 1)"], SIZE);
}
