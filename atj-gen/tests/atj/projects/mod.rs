//! Uncertified projects of several books load as they are cloned.

mod output;

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::path::{Path, PathBuf};

use crate::support::{Ran, Release, Scratch, get_release, has_acl2, run};

const GEOMETRY_PACKAGE: &str =
    "(defpkg \"GEO\" (union-eq *acl2-exports* *common-lisp-symbols-from-main-lisp-package*))";

fn create_project(files: &[(&str, &str)]) -> Scratch {
    let scratch = Scratch::new();
    files.iter().for_each(|(name, text)| scratch.write(name, text));
    scratch
}

fn list_files(directory: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(directory).unwrap().map(|entry| entry.unwrap().path());
    let mut files: Vec<_> = entries
        .flat_map(|path| if path.is_dir() { list_files(&path) } else { vec![path] })
        .collect();
    files.sort();
    files
}

/// Checks the value of `form` in both front ends, and that neither writes a file.
#[track_caller]
fn check_both_front_ends(scratch: &Scratch, book: &str, form: &str, expected: &str) {
    let files = list_files(&scratch.path("."));
    scratch.atj(&["eval", book, form]).prints(expected);
    if has_acl2() {
        scratch.atj_with_acl2(&["eval", "--acl2", book, form]).prints(expected);
    }
    assert_eq!(list_files(&scratch.path(".")), files);
}

fn run_with_variable(scratch: &Scratch, name: &str, file: &str, arguments: &[&str]) -> Ran {
    run(scratch.command(env!("CARGO_BIN_EXE_atj"), arguments).env(name, scratch.path(file)), "")
}

#[test]
fn command_files_run_at_every_level_of_includes() {
    let scratch = create_project(&[
        ("top.lisp", "(in-package \"ACL2\") (include-book \"geo/area\")
                      (defun main () (list (geo::area 6 7) (unit::scale 2)))"),
        ("geo/cert.acl2", "; cert-flags: ? t :ttags :all\n#|| (include-book \"absent\") ||#
                           (ld \"~/absent.lsp\" :ld-missing-input-ok t) (include-book \"portcullis\")"),
        ("geo/portcullis.acl2", "(ld \"package.lsp\") (certify-book \"portcullis\" ? t)"),
        ("geo/package.lsp", GEOMETRY_PACKAGE),
        ("geo/portcullis.lisp", "(in-package \"ACL2\")"),
        ("geo/area.lisp", "(in-package \"GEO\") (include-book \"../unit/scale\")
                           (defun area (w h) (unit::scale (* w h))) (program)"),
        ("unit/scale.acl2", ":logic (defpkg \"UNIT\" '(defun *))"),
        ("unit/scale.lisp", "(in-package \"UNIT\") (defun scale (x) (* 10 x))"),
    ]);
    check_both_front_ends(&scratch, "top.lisp", "(main)", "(420 20)\n");
}

#[test]
fn a_book_has_the_packages_of_its_includes_from_its_first_line() {
    let scratch = create_project(&[
        ("area.lisp", "(in-package \"GEO\")\n(include-book \"base\")\n(defun area (w) (square w))"),
        (
            "base.lisp",
            "(in-package \"GEO\")\n(include-book \"package\")\n(defun square (x) (* x x))",
        ),
        ("package.lisp", "(in-package \"ACL2\")"),
        ("package.acl2", GEOMETRY_PACKAGE),
    ]);
    check_both_front_ends(&scratch, "area.lisp", "(geo::area 5)", "25\n");
}

#[test]
fn a_cert_acl2_may_include_a_book_of_its_own_directory() {
    let scratch = create_project(&[
        ("cert.acl2", &format!("{GEOMETRY_PACKAGE} (include-book \"base\")")),
        ("base.lisp", "(in-package \"GEO\") (defconst *sides* 4)"),
        ("top.lisp", "(in-package \"GEO\") (defun sides () *sides*)"),
    ]);
    check_both_front_ends(&scratch, "top.lisp", "(geo::sides)", "4\n");
}

#[test]
fn a_file_for_ld_may_have_commands() {
    let scratch = create_project(&[
        ("top.lisp", ":program\n(ld \"collatz.lisp\")\n:logic\n(defun one () 1)\n:q\n(not lisp"),
        (
            "collatz.lisp",
            "(defun collatz (n k)
           (if (<= n 1) k (collatz (if (evenp n) (/ n 2) (+ 1 (* 3 n))) (+ k 1))))",
        ),
        (
            "session.lisp",
            "(defun f () 1)\n:u\n:set-guard-checking :none\n(defun f () 2)\n(f)\n:pe f",
        ),
    ]);
    check_both_front_ends(&scratch, "top.lisp", "(collatz 27 (one))", "112\n");
    if has_acl2() {
        scratch.atj_with_acl2(&["eval", "session.lisp", "(f)"]).prints("2\n");
    }
}

#[test]
fn project_directories_come_from_events_and_from_acl2_projects() {
    let scratch = create_project(&[
        ("app/cert.acl2", "(add-include-book-dir! :shapes \"../shapes\")"),
        ("app/top.lisp", "(in-package \"ACL2\") (include-book \"square\" :dir :shapes)"),
        (
            "shapes/square.lisp",
            "(in-package \"ACL2\") (add-include-book-dir :unit \"../unit/\")
                                (include-book \"one\" :dir :unit) (defun side () (+ 1 (one)))",
        ),
        ("unit/one.lisp", "(in-package \"ACL2\") (defun one () 1)"),
        ("other/top.lisp", "(in-package \"ACL2\")\n(include-book \"square\" :dir :shapes)"),
        ("config/projects", "; A comment.\n:shapes \"../shapes\"\n"),
        ("config/malformed", ":shapes shapes"),
    ]);
    check_both_front_ends(&scratch, "app/top.lisp", "(side)", "2\n");
    let evaluate = |file, options: &[&str]| {
        let arguments = [&["eval", "other/top.lisp", "(side)"], options].concat();
        run_with_variable(&scratch, "ACL2_PROJECTS", file, &arguments)
    };
    evaluate("config/projects", &[]).prints("2\n");
    evaluate("config/malformed", &[]).fails(&["config/malformed:1:1", "a keyword and a string"]);
    if has_acl2() {
        evaluate("config/projects", &["--acl2"]).prints("2\n");
        let ran = scratch.atj_with_acl2(&["eval", "other/top.lisp", "(side)"]);
        ran.fails(&["top.lisp:2:1", "no directory is known as `:shapes`", "ACL2_PROJECTS"]);
    }
}

#[test]
fn an_expansion_may_use_local_events_which_are_then_dropped() {
    if !has_acl2() {
        return;
    }
    let book = |name: &str, value: u32| {
        format!(
            "(in-package \"ACL2\")\n(local (include-book \"proofs\"))
             (local (defun helper () {value})) (local (defthm lemma (equal 'geo::a 'geo::a) :rule-classes nil))
             (program) (make-event `(defun {name} () ,(helper)))"
        )
    };
    let scratch = create_project(&[
        ("a.lisp", &book("a", 1)),
        ("b.lisp", &book("b", 2)),
        ("proofs.lisp", "(in-package \"GEO\")"),
        ("proofs.acl2", GEOMETRY_PACKAGE),
        (
            "top.lisp",
            "(in-package \"ACL2\") (make-event '(progn (include-book \"a\") (include-book \"b\")))
                      (program) (defun helper () (list (a) (b)))",
        ),
    ]);
    scratch.atj_with_acl2(&["eval", "top.lisp", "(helper)"]).prints("(1 2)\n");
}

#[test]
fn an_included_book_brings_in_the_package_of_a_library() {
    if !has_acl2() {
        return;
    }
    let scratch = create_project(&[
        (
            "top.lisp",
            "(in-package \"ACL2\") (include-book \"helper\") (defun main () (greet \"you\"))",
        ),
        (
            "helper.lisp",
            "(in-package \"ACL2\") (include-book \"std/strings/cat\" :dir :system)
                         (defun greet (s) (str::cat \"hi \" s))",
        ),
    ]);
    scratch.atj_with_acl2(&["eval", "top.lisp", "(main)"]).prints("\"hi you\"\n");
}

#[test]
fn a_failure_says_what_is_missing_and_where() {
    if !has_acl2() {
        return;
    }
    for (events, phrases) in [
        ("(include-book \"no/such\" :dir :system)", ["not among the community books", "release"]),
        ("(include-book \"generated\")", ["\"generated\" does not exist", "submodule"]),
        ("(defun f () 'nowhere::x)", ["the package \"NOWHERE\" is not defined", "inner.acl2"]),
        ("(definec f (x :nat) :nat x)", ["`definec` belongs to ACL2s", "ACL2s image"]),
        ("(in-package \"ACL2S\")", ["belongs to ACL2s", "ACL2s image"]),
        ("(include-book \"inner\")", ["includes itself", "a book of its own"]),
        ("(defun f (x) (absent x))", ["ABSENT", "--verbose"]),
    ] {
        let scratch = Scratch::with_book("(include-book \"lib/inner\")");
        scratch.write("lib/inner.lisp", format!("(in-package \"ACL2\")\n; A comment.\n{events}"));
        let ran = scratch.atj_with_acl2(&["eval", "--acl2", "book.lisp", "1"]);
        ran.fails(&[&["lib/inner.lisp:3:1"], &phrases[..]].concat());
        assert!(!ran.err.contains("Backtrace") && !ran.err.contains("ABORTING"), "{}", ran.err);
    }
}

#[test]
fn a_custom_image_supplies_its_macros_and_its_package() {
    if !has_acl2() {
        return;
    }
    let startup =
        "(defpkg \"COURSE\" '(* if zp -)) (defmacro course::def (&rest x) (cons 'defun x))
                   (in-package \"COURSE\")";
    let launcher =
        format!("#!/bin/sh\ncat startup.lsp - | '{}'\n", atj_gen::acl2::program().display());
    let scratch = create_project(&[
        ("startup.lsp", startup),
        ("image", &launcher),
        ("homework.lisp", "(def fact (n) (if (zp n) 1 (* n (fact (- n 1)))))"),
    ]);
    fs::set_permissions(scratch.path("image"), fs::Permissions::from_mode(0o755)).unwrap();
    let arguments = ["eval", "homework.lisp", "(fact 5)", "(course::fact 3)"];
    run_with_variable(&scratch, "ACL2", "image", &arguments).prints("120\n6\n");
}

#[test]
fn an_uncertified_library_of_apply_allows_warrants() {
    if get_release() <= Some(Release::V8_5) {
        return;
    }
    let book = r#"(include-book "projects/apply/base" :dir :system) (defun$ next (n) (+ n 1))"#;
    let scratch = Scratch::with_book(book);
    scratch.write("books/projects/apply/base.lisp", r#"(in-package "ACL2")"#);
    let arguments = ["eval", "book.lisp", "(apply$ 'next '(1))"];
    run_with_variable(&scratch, "ACL2_SYSTEM_BOOKS", "books", &arguments).prints("2\n");
}
