//! `atj compare` and `atj bench`.

use std::fs;
use std::os::unix::fs::PermissionsExt;

use crate::support::{Ran, Scratch, has_acl2, repository, run};

/// The cells after the first, in the row of a table that starts with `name`.
#[track_caller]
fn row<'r>(ran: &'r Ran, name: &str) -> Vec<&'r str> {
    let line = ran.out.lines().find_map(|line| line.strip_prefix(name)?.strip_prefix("  "));
    let line = line.unwrap_or_else(|| panic!("there is no row for {name}: {ran:?}"));
    line.split("  ").map(str::trim).filter(|cell| !cell.is_empty()).collect()
}

/// The numbers of tests, generated calls, errors and skipped calls of `function`.
#[track_caller]
fn counts(ran: &Ran, function: &str) -> [usize; 4] {
    std::array::from_fn(|column| row(ran, function)[column].parse().unwrap())
}

#[track_caller]
fn assert_clean(ran: &Ran) {
    assert_eq!(ran.code, Some(0), "{}{}", ran.out, ran.err);
    let rows: Vec<_> = ran.out.lines().skip(1).collect();
    assert!(rows.iter().any(|row| row.ends_with("same")), "{}", ran.out);
}

/// Runs `atj` with a JDK whose javac first applies this `sed` script to the shallow Java.
fn with_faulty_javac(scratch: &Scratch, script: &str, arguments: &[&str]) -> Ran {
    let edit = r#"for file; do case $file in *Acl2Code.java)
        grep -qF 'world.call(' "$file" || sed -E -i "$SCRIPT" "$file"
    esac; done"#;
    for (tool, before) in [("javac", edit), ("java", "")] {
        let path = format!("jdk/bin/{tool}");
        scratch.write(&path, format!("#!/bin/sh\n{before}\nexec \"$REAL_{tool}\" \"$@\"\n"));
        fs::set_permissions(scratch.path(&path), fs::Permissions::from_mode(0o755)).unwrap();
    }
    // A development build compiles its jar on first use, which needs the real JDK.
    scratch.atj(&["jar", "-o", "aij.jar"]).prints("");
    let mut command = scratch.command(env!("CARGO_BIN_EXE_atj"), arguments);
    let real = ["javac", "java"].map(|tool| (format!("REAL_{tool}"), atj_gen::java::tool(tool)));
    run(command.env("JAVA_HOME", scratch.path("jdk")).env("SCRIPT", script).envs(real), "")
}

const PAYROLL: &str = "
    (defun staff-p (staff)
      (declare (xargs :guard t))
      (if (atom staff)
          (null staff)
        (and (consp (car staff)) (stringp (caar staff)) (natp (cdar staff)) (staff-p (cdr staff)))))
    (defun count-high (staff)
      (declare (xargs :guard (staff-p staff)))
      (cond ((endp staff) 0)
            ((< (cdar staff) 70001) (count-high (cdr staff)))
            (t (+ 1 (count-high (cdr staff))))))
    (defun head-count (staff) (declare (xargs :guard (staff-p staff))) (len staff))";

#[test]
fn a_sample_is_drawn_from_the_verified_functions_of_the_includes() {
    let scratch = Scratch::with_book("(include-book \"payroll\") (defun draft (x) x)");
    scratch.write("payroll.lisp", format!("(in-package \"ACL2\") {PAYROLL}"));
    let ran = scratch.atj(&["compare", "book.lisp", "--all", "--sample", "2", "--cases", "5"]);
    assert_clean(&ran);
    let totals = "10 calls of 2 functions were compared, 2 of them on every engine; 0 differ";
    assert!(ran.out.contains(totals) && !ran.out.contains("DRAFT"), "{}", ran.out);
    scratch.atj(&["compare", "book.lisp", "--sample", "2"]).fails(&["no guard-verified function"]);
}

#[test]
fn a_planted_miscompilation_is_found_and_shrunk() {
    let scratch = Scratch::with_book(PAYROLL);
    let arguments = ["compare", "book.lisp", "--time", "600"];
    let ran = with_faulty_javac(&scratch, "s/70_?001/90001/g", &arguments);
    assert_eq!(ran.code, Some(1), "{ran:?}");
    let call = r#"(COUNT-HIGH '(("" . 70001)))"#;
    let report = format!(
        "\n  {call}\n\n  interpreter         1\n  native through JNI  1\n! shallow Java        0\n"
    );
    assert!(ran.out.contains(&report) && ran.out.contains("It was shrunk from"), "{}", ran.out);
    assert_eq!(row(&ran, "COUNT-HIGH").last(), Some(&"DIFFERENT"));
    assert_eq!(row(&ran, "HEAD-COUNT").last(), Some(&"same"));
    scratch.atj(&["eval", "book.lisp", call]).prints("1\n");

    let timed = with_faulty_javac(
        &scratch,
        "s/70_?001/90001/g",
        &["bench", "book.lisp", call, "--time", "0.01"],
    );
    timed.fails(&["shallow Java differs", "the value is 0, not 1"]);
}

#[test]
fn an_engine_that_dies_is_a_difference_and_is_started_again() {
    let scratch = Scratch::with_book(
        "(defun f (x) (declare (xargs :guard t)) (consp x))
         (defun g (x) (declare (xargs :guard t)) (list x))",
    );
    let script = r"/public static .* f\(/ s/\{/{ Runtime.getRuntime().halt(3);/";
    let ran = with_faulty_javac(&scratch, script, &["compare", "book.lisp", "--time", "600"]);
    assert_eq!(ran.code, Some(1), "{ran:?}");
    assert!(
        ran.out.contains("(F NIL)") && ran.out.contains("fault: it ended with exit status: 3"),
        "{}",
        ran.out
    );
    assert_eq!(counts(&ran, "G")[1], 200);
}

#[test]
fn tests_errors_output_costs_and_narrow_guards_are_accounted_for() {
    let scratch = Scratch::with_book(
        r#"(defun fib (n)
             (declare (xargs :guard (natp n)))
             (if (< n 2) n (+ (fib (- n 1)) (fib (- n 2)))))
           (defun power (n) (declare (xargs :guard (natp n))) (expt 3 n))
           (defun divide (x y)
             (declare (xargs :guard (and (integerp x) (integerp y))))
             (if (eql y 0)
                 (mv (er hard? 'divide "~x0 by zero" x) nil)
               (prog2$ (cw "~x0~%" x) (mv (floor x y) (mod x y)))))
           (defun narrow (x)
             (declare (xargs :guard (and (natp x) (equal (mod (* x x x) 1000003) 777))))
             x)
           (defconst *tests* '(("a" (fib 20)) ("b" (divide (fib 10) 0)) ("c" (fib -1))))"#,
    );
    let ran =
        scratch.atj(&["compare", "book", "--tests", "*tests*", "--cases", "100", "--time", "600"]);
    assert_clean(&ran);
    let [tests, generated, errors, skipped] = counts(&ran, "FIB");
    assert!(
        (tests, errors) == (2, 1) && (15..35).contains(&generated) && skipped > 0,
        "{}",
        ran.out
    );
    assert!(counts(&ran, "POWER")[3] > 0, "{}", ran.out);
    let [tests, generated, errors, _] = counts(&ran, "DIVIDE");
    assert!((tests, generated) == (1, 100) && errors > 1, "{}", ran.out);
    assert_eq!(row(&ran, "NARROW").last(), Some(&"untested"));
    let notice = "`NARROW` is thinly tested: its guard let only 0 different inputs through";
    assert!(ran.err.contains(notice) && ran.err.lines().count() == 1, "{}", ran.err);
}

#[test]
fn bad_input_is_refused() {
    let scratch = Scratch::with_book(PAYROLL);
    let tests = |text| scratch.atj(&["compare", "book", "--tests", text]);
    tests("'(1 2)").fails(&["(1 2) is not a list of tests"]);
    tests(r#"'(("a" (head-count)) ("b" 3))"#)
        .fails(&["in the test \"a\"", "not the call of a function"]);
    scratch.atj(&["compare", "book", "missing"]).fails(&["has no function `MISSING`"]);
    scratch.atj(&["bench", "book", "(head-count 3)"]).fails(&["violates the guard"]);
    scratch.atj(&["bench", "book", "1 2"]).fails(&["expected one form"]);
    assert_eq!(scratch.atj(&["compare", "book", "--time", "-1"]).code, Some(2));
}

#[test]
fn acl2_is_an_engine() {
    if !has_acl2() {
        return;
    }
    // With `--logical-body`, only ACL2 runs the raw Lisp that has replaced SWAPPED.
    let scratch = Scratch::with_book(
        r#"(defun swapped (x) (declare (xargs :guard (integerp x))) (min x 500))
           (defun unverified (x y) (mv (car x) (if (stringp y) (er hard? 'top "no") y)))
           (defun careless (x) (declare (xargs :mode :program)) (car x))
           (encapsulate (((unknown *) => *)) (local (defun unknown (x) x)))
           (defun abstract (x) (unknown x))
           (defun internal (x w) (declare (xargs :mode :program)) (untranslate x nil w))
           (defun lenient (x) (declare (xargs :guard t)) (ec-call (nth 1 x)))
           (defstobj child toy)
           (defstobj parent (kid :type child))
           (defttag :swap)
           (progn! (set-raw-mode t) (defun swapped (x) x))"#,
    );
    let options = ["--acl2", "--logical-body", "swapped", "--cases", "60", "--time", "600"];
    let ran = scratch.atj_with_acl2(&[&["compare", "book"], &options[..]].concat());
    ran.fails(&["`INTERNAL` cannot run, and is left out", "of `KIDP`"]);
    let is_unconfirmed = |line: &str| line.starts_with("KIDP") && line.ends_with("unconfirmed");
    assert!(ran.out.lines().any(is_unconfirmed), "{}", ran.out);
    assert!(
        ran.out.contains("(SWAPPED 501)") && ran.out.contains("! ACL2                501"),
        "{}",
        ran.out
    );
    assert_eq!(ran.out.matches("The engines differ").count(), 1, "{}", ran.out);
    for failing in ["UNVERIFIED", "CARELESS", "ABSTRACT"] {
        assert!(counts(&ran, failing)[2] > 0, "{}", ran.out);
    }
}

#[track_caller]
fn check_clean(book: &str, options: &[&str]) {
    let command = ["compare", &repository(book), "--cases", "50", "--time", "1"];
    assert_clean(&Scratch::new().atj_with_acl2(&[&command, options].concat()));
}

#[test]
fn the_examples_are_clean() {
    check_clean("examples/fibonacci.lisp", &[]);
    check_clean("examples/sort.lisp", &["--guards", "assume"]);
    check_clean("examples/compiler.lisp", &["--guards", "ignore"]);
    if has_acl2() {
        check_clean("examples/run-length.lisp", &["--acl2"]);
    }
}

#[test]
fn workloads_of_lists_and_of_words_are_clean() {
    check_clean("benches/workloads/queens.lisp", &[]);
    check_clean("benches/workloads/words.lisp", &[]);
}

#[test]
fn bench_times_each_engine_at_hand() {
    let (scratch, book) = (Scratch::new(), repository("examples/fibonacci.lisp"));
    let engines = |ran: &Ran| {
        assert_eq!(ran.code, Some(0), "{ran:?}");
        ran.out
            .lines()
            .skip(1)
            .map(|line| line.split("  ").next().unwrap().to_owned())
            .collect::<Vec<_>>()
    };
    let alone = scratch.atj(&["bench", &book, "(fib (* 5 4))", "--time", "0.01"]);
    assert_eq!(engines(&alone), ["native", "native through JNI", "shallow Java", "interpreter"]);
    if has_acl2() {
        let form = "(let ((n (fib 5))) (mv n (fib n)))";
        let all = engines(&scratch.atj_with_acl2(&["bench", &book, form, "--time", "0.01"]));
        assert!(all.len() == 5 && all[3].starts_with("ACL2 on "), "{all:?}");
    }
}
