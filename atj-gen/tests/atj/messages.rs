//! What users read when their input is bad: the place, the source line, the cause and what to try.

use crate::support::{Scratch, has_acl2, run};

/// Checks the whole report on a book whose `events` start on line 2, with no ACL2 at hand.
#[track_caller]
fn reports(events: &str, expected: &str) {
    let ran = Scratch::with_book(events).atj(&["eval", "book.lisp", "1"]);
    assert_eq!((ran.code, ran.out.as_str()), (Some(1), ""));
    assert_eq!(ran.err.trim(), expected.trim());
}

#[test]
fn unbalanced_parentheses() {
    reports(
        "(defun f (x)\n  (if x 1 2)\n\n(defun g (x) x)",
        "
error: this parenthesis is never closed
 --> book.lisp:2:1
  |
2 | (defun f (x)
  | ^
  |
  = help: look for a missing `)` before the form on line 5",
    );
    reports(
        "(defun f (x) x))",
        "
error: this parenthesis closes nothing
 --> book.lisp:2:16
  |
2 | (defun f (x) x))
  |                ^
  |
  = help: delete it, or look for an earlier `)` that ends the form too soon",
    );
}

#[test]
fn an_open_string_or_comment() {
    let report = |events| Scratch::with_book(events).atj(&["eval", "book.lisp", "1"]);
    report("(defconst *a* \"a)").fails(&["string never ends", "book.lisp:2:15", "missing `\"`"]);
    report("#| #| |#").fails(&["comment never ends", "book.lisp:2:1", "with `|#`"]);
}

#[test]
fn an_unknown_function() {
    Scratch::with_book("(defun f (x) (lenght x))").atj(&["eval", "book.lisp", "1"]).fails(&[
        "`lenght` is not defined",
        "book.lisp:2:14",
        "2 | (defun f (x) (lenght x))",
        "did you mean `length`?",
        "install ACL2",
    ]);
}

#[test]
fn an_unknown_variable_or_package() {
    reports(
        "(defun f (item) itme)",
        "
error: the variable `itme` is not bound
 --> book.lisp:2:17
  |
2 | (defun f (item) itme)
  |                 ^^^^
  |
  = help: did you mean `item`?",
    );
    reports(
        "(defun f (x) (lists::g x))",
        "
error: the package \"LISTS\" is not defined
 --> book.lisp:2:15
  |
2 | (defun f (x) (lists::g x))
  |               ^^^^^^^^
  |
  = help: put a `defpkg` for it in book.acl2",
    );
}

#[test]
fn the_wrong_number_of_arguments() {
    reports(
        "(defun g (key alist) (assoc key alist))\n(defun f (x) (g x))",
        "
error: `g` takes 2 arguments, but is given 1
 --> book.lisp:3:14
  |
3 | (defun f (x) (g x))
  |              ^^^^^
  |
  = help: call it as `(g key alist)`",
    );
}

#[test]
fn a_missing_or_circular_include() {
    reports(
        "(include-book \"lists\")",
        "
error: cannot read lists.lisp: No such file or directory (os error 2)
 --> book.lisp:2:1
  |
2 | (include-book \"lists\")
  | ^^^^^^^^^^^^^^^^^^^^^^
  |
  = help: the name is relative to the file that it is written in",
    );
    let scratch = Scratch::with_book("(include-book \"other\")");
    scratch.write("other.lisp", "(in-package \"ACL2\")\n\n(include-book \"book\")");
    scratch.atj(&["eval", "book.lisp", "1"]).fails(&[
        "book.lisp includes itself",
        "other.lisp:3:1",
        "3 | (include-book \"book\")",
        "book.lisp -> other.lisp -> book.lisp",
        "help: move what the books share",
    ]);
}

#[test]
fn a_macro_that_never_ends() {
    reports(
        "(defmacro m (x) `(m ,x))\n(defun f (x) (m x))",
        "
error: forms and macro expansions nest more than 60000 deep
 --> book.lisp:3:14
  |
3 | (defun f (x) (m x))
  |              ^^^^^
  |
  = note: the last form was `(m x)`
  = help: look for a macro that always expands to another call of itself",
    );
}

#[test]
fn a_damaged_or_newer_world() {
    let scratch = Scratch::with_book("(defun f (x) x)");
    scratch.atj(&["export", "book.lisp", "-o", "good.world"]).prints("");
    let good = scratch.read("good.world");
    let again = "help: save it again with `atj export`";
    for (name, bytes, phrases) in [
        ("cut.world", good[..good.len() - 9].to_vec(), ["cut.world: the data is damaged", again]),
        ("text.world", b"(in-package".to_vec(), ["is not an encoded world", again]),
        ("new.world", [b"AIJW\x63", &good[5..]].concat(), ["in format 99", "a newer atj saved it"]),
        ("world.lisp", good.clone(), ["is not 8-bit text", "a name that ends in .world"]),
    ] {
        scratch.write(name, bytes);
        scratch.atj(&["eval", name, "1"]).fails(&phrases);
    }
}

#[test]
fn a_missing_compiler() {
    let scratch = Scratch::with_book("(defun f (x) x)");
    let mut compare = scratch.command(env!("CARGO_BIN_EXE_atj"), &["compare", "book.lisp"]);
    run(compare.env("JAVA_HOME", "nowhere"), "")
        .fails(&["cannot run `nowhere/bin/javac`", "help: install a JDK"]);
}

#[test]
fn acl2_failing_on_the_book() {
    if !has_acl2() {
        return;
    }
    let report = |events: &str| {
        let book = format!("(make-event '(defun g (x) x))\n{events}");
        Scratch::with_book(&book).atj_with_acl2(&["eval", "book.lisp", "1"])
    };
    let ran = report("(encapsulate ()\n  (defund f (x)\n    (g x x)))\n; (defun f");
    ran.fails(&["ACL2 cannot load book.lisp", "book.lisp:4:3", "4 |   (defund f (x)", "--verbose"]);
    assert_eq!(ran.err.matches("G takes 1 argument").count(), 1, "{}", ran.err);
    report("(include-book \"std/absent\" :dir :system)").fails(&["book.lisp:3:1", "absent.lisp"]);
    report("(defun f (x)\n  (g x)").fails(&["never closed", "book.lisp:3:1", "missing `)`"]);

    let misspelt = Scratch::with_book("(defun f (x)\n  (lenght x))");
    let ran = misspelt.atj_with_acl2(&["eval", "book.lisp", "1"]);
    ran.fails(&["LENGHT", "book.lisp:3:3", "did you mean `length`?"]);
}

/// Not even root can make a file in `/proc`.
#[test]
fn an_unwritable_folder() {
    let scratch = Scratch::with_book("(defun f (x) x)");
    let help = "help: check its directory's permissions";
    scratch.atj(&["gen", "book.lisp", "-o", "/proc"]).fails(&["cannot write /proc/Acl2Code", help]);
    scratch.atj(&["export", "book.lisp", "-o", "/proc/a.world"]).fails(&["cannot write", help]);
}

#[test]
fn a_gen_that_fails_at_any_stage_leaves_earlier_output_whole() {
    let scratch = Scratch::with_book("(defun f (x) x)");
    scratch.atj(&["gen", "book.lisp"]).prints("");
    let contents = || scratch.list(".").into_iter().map(|name| (scratch.read(&name), name));
    scratch.write("bad.lisp", "(in-package \"ACL2\") (defun f (x) y)");
    scratch.write("book.lisp", "(in-package \"ACL2\") (defun g (x) x)");
    let before: Vec<_> = contents().collect();

    scratch.atj(&["gen", "bad.lisp"]).fails(&["not bound"]);
    scratch.atj(&["gen", "book.lisp", "f"]).fails(&["has no function"]);
    // As on a full disk, a write fails part of the way through.
    let full =
        ["-c", "trap '' XFSZ; ulimit -f 1; exec \"$0\" gen book.lisp", env!("CARGO_BIN_EXE_atj")];
    run(&mut scratch.command("sh", &full), "").fails(&["cannot write", "File too large"]);
    assert!(contents().eq(before));
}
