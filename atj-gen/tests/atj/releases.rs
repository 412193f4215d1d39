//! What differs between releases of ACL2, on whichever release is installed.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::prompt::{Case, check_acl2, check_engines};
use crate::support::{Release, Scratch, get_release, has_acl2, run};

/// A package whose imports differ in each release: 8.6 adds `LAST-CDR` and drops `T-STACK`.
const PACKAGE: &str = r#"
    (defpkg "GEO" (union-eq *acl2-exports* *common-lisp-symbols-from-main-lisp-package*))"#;

#[test]
fn the_built_in_front_end_follows_the_latest_release() {
    let scratch = Scratch::with_book("(defconst *feature* #+hons 'old #-hons 'new)");
    let cases = [
        ("*feature*", "NEW"),
        ("(char-code (char-upcase (code-char 233)))", "201"),
        (
            "(string-equal (coerce (list (code-char 233)) 'string) (coerce (list (code-char 201)) 'string))",
            "T",
        ),
        ("(list (the-fixnum (expt 2 40)) (zpf (expt 2 30)))", "(1099511627776 NIL)"),
        ("(boole$ *boole-set* 1 2)", "-1"),
        ("(search '(2) '(1 2) :test 'eql)", "1"),
        ("(string-alistp '((\"a\" . 1)))", "T"),
    ];
    for (form, value) in cases {
        scratch.atj(&["eval", "book.lisp", form]).prints(&format!("{value}\n"));
    }
}

#[test]
fn built_in_functions_come_from_the_acl2_at_hand() {
    let Some(release) = get_release() else { return };
    let has_latin_1 = if release > Release::V8_5 { "t" } else { "nil" };
    let scratch = Scratch::with_book(&format!(
        "(program)
         (defun describe-case (code)
           (and (< code 255)
                (let ((x (code-char code)))
                  (cons (and (or (standard-char-p x) {has_latin_1})
                             (list (alpha-char-p x) (upper-case-p x) (lower-case-p x)
                                   (char-upcase x) (char-downcase x)
                                   (string-upcase (string x)) (string-downcase (string x))))
                        (describe-case (+ code 1))))))
         (defconst *in-acl2* (describe-case 0))"
    ));
    let home = if release == Release::Development { "\"ACL2\"" } else { "\"COMMON-LISP\"" };
    let cases: [Case; 5] = [
        ("(equal (describe-case 0) *in-acl2*)", "T"),
        ("(symbol-package-name 'expt)", home),
        (
            "(list (expt 2 70) (abs -1) (coerce '(#\\a) 'string))",
            "(1180591620717411303424 1 \"a\")",
        ),
        ("(boole$ *boole-set* 1 2)", "-1"),
        ("(search '(2) '(1 2))", "1"),
    ];
    check_acl2(&scratch, "", &cases);
    check_engines(&scratch, &["--acl2", "book.lisp"], &cases);
}

#[test]
fn a_hard_error_with_a_summary_keeps_its_message() {
    let form = r#"(hard-error 'here '("Summary" . "The value is ~x0.") '((#\0 . 7)))"#;
    Scratch::with_book("").atj(&["eval", "book.lisp", form]).fails(&["HERE: The value is 7."]);
}

#[test]
fn a_book_moves_to_an_acl2_whose_packages_differ() {
    let Some(release) = get_release() else { return };
    let scratch = Scratch::new();
    scratch.write("book.acl2", PACKAGE);
    scratch.write("book.lisp", "(in-package \"GEO\") (table t0 1 2) (defun final (x) (cdr x))");
    let home = if release > Release::V8_5 { "ACL2" } else { "GEO" };
    let home_form = r#"(symbol-package-name (intern$ "LAST-CDR" "GEO"))"#;
    scratch
        .atj_with_acl2(&["eval", "book.lisp", "(geo::final '(1 . 2))", home_form])
        .prints(&format!("2\n\"{home}\"\n"));

    // Here it is the form that needs ACL2, after the built-in front end has read it.
    scratch.write("book.lisp", "(in-package \"GEO\") (defun double (x) (* 2 x))");
    let form = "(geo::double (loop$ for i from 1 to (expt 2 2) sum i))";
    scratch.atj_with_acl2(&["eval", "book.lisp", form]).prints("20\n");
}

#[test]
fn classes_from_both_front_ends_share_a_jvm() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::new();
    scratch.write("book.acl2", PACKAGE);
    scratch.write(
        "book.lisp",
        "(in-package \"GEO\")
         (defun names () '(area last-cdr t-stack))
         (defun make-name (name) (declare (xargs :guard (stringp name))) (intern$ name \"GEO\"))",
    );
    let expected = |form| scratch.atj_with_acl2(&["eval", "--acl2", "book.lisp", form]).out;
    let names_in_acl2 = expected("(geo::names)");
    let names = "(GEO::AREA LAST-CDR GEO::T-STACK)\n";
    // A name on which the two disagree has no one symbol.
    let ambiguous = if names_in_acl2 == names { "LAST-CDR" } else { "ambiguous" };
    for embedding in [&["gen"][..], &["gen", "--shallow"]] {
        scratch.atj(&[embedding, &["book.lisp", "--java-class", "Plain"]].concat()).prints("");
        let options = ["--acl2", "book.lisp", "--java-class", "Exported"];
        scratch.atj_with_acl2(&[embedding, &options].concat()).prints("");
        let sources =
            ["Plain.java", "PlainEnvironment.java", "Exported.java", "ExportedEnvironment.java"];
        let statements = r#"
            show(Plain.GEO.make_name(Acl2String.make("LAST-CDR")));
            show(Exported.GEO.names());
            show(Plain.GEO.names());
            show(Exported.GEO.make_name(Acl2String.make("CONS")));
            try {
                show(Plain.GEO.make_name(Acl2String.make("LAST-CDR")));
            } catch (Acl2EvaluationException failure) {
                System.out.println(failure.getMessage().contains("different imports") ? "ambiguous" : failure);
            }"#;
        let expected = format!("LAST-CDR\n{names_in_acl2}{names}CONS\n{ambiguous}\n");
        scratch.java(&sources, statements).prints(&expected);
    }
}

#[test]
fn an_acl2_that_cannot_load_the_exporter_is_named() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::with_book("(defun f (x) x)");
    let script = "#!/bin/sh\n(echo '(defun atjx-serve (x) x)'; cat) | \"$REAL_ACL2\"\n";
    scratch.write("acl2", script);
    fs::set_permissions(scratch.path("acl2"), fs::Permissions::from_mode(0o755)).unwrap();
    let mut command = scratch.command(env!("CARGO_BIN_EXE_atj"), &["eval", "--acl2", "book", "1"]);
    command.env("REAL_ACL2", atj_gen::acl2::program()).env("ACL2", scratch.path("acl2"));
    run(&mut command, "").fails(&["error: ACL2 Version 8.", "cannot load atj's exporter"]);
}
