//! `atj book`, `java::atj`, and the options that `atj gen` shares with it.

use std::fs;

use crate::support::{Scratch, has_acl2, repository, run};

/// A shell would misread this.
const INSTALLED: &str = "it's $here";

const FACTORIAL: &str = r#"
    (defun fact (n) (declare (xargs :guard (natp n))) (if (zp n) 1 (* n (fact (- n 1)))))
    (defconst *tests* '(("Zero" (fact 0)) ("Large" (fact (* 5 6)))))"#;
const PASSED: &str = "Testing 'Zero'... PASS\nTesting 'Large'... PASS\nAll tests passed.\n\n";

/// These take long, and run almost no native code.
fn should_run() -> bool {
    std::env::var_os("AIJ_GC_STRESS").is_none() && has_acl2()
}

/// Installs the books, and gives the path to include.
fn install(scratch: &Scratch) -> String {
    let ran = scratch.atj_with_acl2(&["book", "-o", INSTALLED]);
    assert_eq!(ran.code, Some(0), "{ran:?}");
    assert!(ran.out.ends_with(&format!("/{INSTALLED}/atj\n")), "{ran:?}");
    assert!(!ran.err.contains("warning"), "{}", ran.err);
    ran.out.trim_end().into()
}

#[test]
fn a_book_being_certified_generates_java_and_tests() {
    if !should_run() {
        return;
    }
    let scratch = Scratch::new();
    let path = install(&scratch);
    scratch.write(
        "src/book.lisp",
        format!(
            r#"(in-package "ACL2") (include-book "{path}" :ttags ((:oslib))) {FACTORIAL}
               (java::atj fact :tests *tests*)
               (java::atj fact :deep t :guards nil :java-class "Deep" :java-package "a.b"
                          :output-dir ".." :tests *tests*)"#
        ),
    );
    let ran = scratch.acl2(
        r#"(include-book "kestrel/java/portcullis" :dir :system)
           (certify-book "src/book" 1 nil :ttags ((:oslib)))"#,
    );
    assert!(scratch.path("src/book.cert").is_file(), "{}", ran.out);
    let classes = ["src/Acl2Code", "a/b/Deep"];
    let sources = classes.map(|c| ["", "Environment", "Tests"].map(|end| format!("{c}{end}.java")));
    let sources: Vec<_> = sources.iter().flatten().map(String::as_str).collect();
    // Only the shallow embedding has a method for `if`.
    let program = "show(Acl2Code.COMMON_LISP.if$(read(\"nil\"), read(\"1\"), read(\"2\")));
                   Acl2CodeTests.main(args);";
    scratch.java(&sources, program).prints(&format!("2\n{PASSED}"));
    let deep = ["-cp", "aij.jar:classes", "a.b.DeepTests"];
    run(&mut scratch.command(atj_gen::java::tool("java"), &deep), "").prints(PASSED);

    // A new date on the installed book would void the certificate.
    let written = || fs::metadata(format!("{path}.lisp")).unwrap().modified().unwrap();
    let before = written();
    assert_eq!(install(&scratch), path);
    assert_eq!(written(), before);
}

#[test]
fn the_first_example_of_the_manual_works() {
    if !should_run() {
        return;
    }
    let scratch = Scratch::new();
    let page = fs::read_to_string(repository("docs/from-acl2.md")).unwrap();
    let example = page.split("```").find_map(|block| block.strip_prefix("lisp\n")).unwrap();
    let ran = scratch.acl2(&example.replace("/home/me/.local/share/atj/atj", &install(&scratch)));
    assert!(ran.out.contains("Generated Java files:"), "{}", ran.out);
    let passed = "Testing 'Ten'... PASS\nAll tests passed.\n";
    assert!(page.contains(passed));
    let sources = ["Fact.java", "FactEnvironment.java", "FactTests.java"];
    scratch.java(&sources, "FactTests.main(args);").prints(&format!("{passed}\n"));
}

#[test]
fn bad_calls_are_errors_and_leave_nothing_behind() {
    if !should_run() {
        return;
    }
    let scratch = Scratch::new();
    install(&scratch);
    let calls = [
        (":deep t", "there is no target"),
        ("fact fact", "is a target twice"),
        ("missing", "has no function `MISSING`"),
        ("fact :depth t", "`:DEPTH` is not an option"),
        ("fact :deep 1", "must be T or NIL"),
        ("fact :deep t :no-aij-types t", "needs `:DEEP NIL`"),
        (r#"fact :java-class "class""#, "cannot be the name of the Java class"),
        (r#"fact :output-dir "none""#, "there is no directory"),
        ("fact :tests 5", "are not a list"),
        (r#"fact :tests '(("A" (fact -1)))"#, "violates the guard"),
        (r#"fact :tests '(("A" (nfix 1)))"#, "not a call of a target"),
        (r#"fact :tests '(("A!" (fact 1)))"#, "cannot name a test"),
        ("fact :equations (fact)", "cannot be a code equation"),
        ("nap", "raw Lisp"),
    ];
    let mut session = format!(
        r#"(include-book "{INSTALLED}/generator" :ttags :all) {FACTORIAL} (defun nap () (sleep 1))"#
    );
    session.extend(calls.map(|(call, _)| format!("(java::atj {call})\n")));
    session += r#"(java::atj nap :ignore-whitelist t :java-class "Nap" :verbose t)
                  (cw "World: ~x0" (function-symbolp 'atjx-serve (w state)))"#;
    fs::create_dir(scratch.path("tmp")).unwrap();
    let mut acl2 = scratch.command(atj_gen::acl2::program(), &[]);
    let ran = run(acl2.env("TMPDIR", scratch.path("tmp")), &session);

    let reports: Vec<_> = ran.out.split("No Java was generated.").collect();
    assert_eq!(reports.len(), calls.len() + 1, "{}", ran.out);
    for (report, (call, phrase)) in reports.iter().zip(calls) {
        assert!(report.contains(phrase), "{call}: {report}");
    }
    assert!(ran.out.contains("NAP is Nap.ACL2.nap") && ran.out.contains("World: NIL"));
    assert_eq!(scratch.list("."), ["Nap.java", "NapEnvironment.java", INSTALLED, "tmp"]);
    assert!(scratch.list("tmp").is_empty());
}

#[test]
fn declared_types_reach_gen_through_a_saved_world() {
    if !should_run() {
        return;
    }
    let scratch = Scratch::new();
    let path = install(&scratch);
    scratch.write(
        "book.lisp",
        format!(
            r#"(in-package "ACL2") (include-book "{path}" :ttags :all)
               (defun square-first (a)
                 (declare (xargs :guard (and (java::int-arrayp a)
                                             (java::int-array-index-in-range-p a (java::int-value 0)))))
                 (let ((x (java::int-array-read a (java::int-value 0))))
                   (java::int-array-write a (java::int-value 0) (java::int-mul x x))))
               (java::atj-main-function-type square-first (:jint[]) (a :jint[]))
               (java::atj square-first :java-class "Unwanted")"#
        ),
    );
    scratch.atj_with_acl2(&["export", "book.lisp", "-o", "book.world"]).prints("");
    scratch.atj(&["gen", "book.world", "--shallow", "--no-aij-types"]).prints("");
    assert_eq!(scratch.list("."), ["Acl2Code.java", "book.lisp", "book.world", INSTALLED]);
    let program = "int[] a = {65537};
                   System.out.println(Acl2Code.ACL2.square_first(a) == a ? a[0] : 0);";
    scratch.java(&["Acl2Code.java"], program).prints("131073\n");
}

#[test]
fn gen_writes_tests_with_the_values_of_acl2() {
    if !should_run() {
        return;
    }
    let scratch = Scratch::with_book(FACTORIAL);
    scratch.atj(&["gen", "book.lisp", "--tests", "*tests*"]).fails(&["cannot run ACL2"]);
    scratch.atj_with_acl2(&["gen", "book.lisp", "--tests", "*tests*"]).prints("");
    let sources = ["Acl2Code.java", "Acl2CodeEnvironment.java", "Acl2CodeTests.java"];
    scratch.java(&sources, "Acl2CodeTests.main(args);").prints(PASSED);
}

#[test]
fn another_book_is_not_overwritten() {
    let scratch = Scratch::new();
    scratch.write("atj.lisp", "(in-package \"ACL2\")");
    scratch.atj(&["book", "-o", "."]).fails(&["is another book"]);
    assert_eq!(scratch.list("."), ["atj.lisp"]);
}
