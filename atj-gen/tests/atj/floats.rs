//! Floating point: ACL2's dfs, and Java's doubles for them.

use crate::prompt::{Case, FAILS, check_acl2, check_engines};
use crate::support::{Release, Scratch, get_release};

const PLAIN_BOOK: &str = "
    (defconst *tenth* #d0.1)
    (defun hypotenuse (x y)
      (declare (xargs :guard (and (rationalp x) (rationalp y))))
      (let ((x (to-df x)) (y (to-df y)))
        (from-df (df-sqrt (df-abs (df+ (df* x x) (df* y y)))))))
    (defun square (x) (declare (type double-float x)) (df* x x))
    (defun tenths (n total)
      (declare (xargs :guard (natp n) :dfs total))
      (if (zp n) total (tenths (- n 1) (df+ total *tenth*))))
    (defun split (x)
      (declare (type double-float x))
      (let ((whole (floor (from-df x) 1))) (mv whole (df- x (to-df whole)))))
    (defun fraction (x)
      (declare (type double-float x))
      (mv-let (whole rest) (split x) (declare (ignore whole) (type double-float rest)) rest))
    (defun root (x) (declare (xargs :dfs x :verify-guards nil)) (df-sqrt x))
    (defun raw-inverse (x) (declare (xargs :dfs x :mode :program)) (df/ x))";

/// The values are those of ACL2 8.7 on SBCL.
const PLAIN_CASES: [Case; 14] = [
    ("(hypotenuse 1 1)", "6369051672525773/4503599627370496"),
    ("(square (to-df 3/2))", "#d2.25"),
    ("(tenths 10 (df0))", "#d0.9999999999999999"),
    ("(split (to-df -5/4))", "(-2 #d0.75)"),
    ("(fraction (df-pi))", "#d0.14159265358979312"),
    ("(df-log 1000 10)", "#d2.9999999999999996"),
    ("(df-exp -20)", "#d2.061153622438558E-9"),
    ("(df-rationalize (df/ 1 3))", "1/3"),
    ("(df-string (to-df (expt 10 23)))", "\"1.0E+23\""),
    ("(list (dfp 1/3) (dfp 1/4) (dfp 'a))", "(NIL T NIL)"),
    ("(square (to-df (expt 10 200)))", FAILS),
    ("(to-df (expt 2 1024))", FAILS),
    ("(root (df-minus-1))", FAILS),
    ("(raw-inverse (df0))", FAILS),
];

const MODEL_EVENTS: &str = "
    (include-book \"projects/apply/top\" :dir :system)
    (defstobj samples
      (scale :type double-float :initially 1/2)
      (points :type (array double-float (3)) :initially 0))
    (defun add-point (i x samples)
      (declare (xargs :stobjs samples :dfs x :guard (and (natp i) (< i 3))))
      (update-pointsi i (df* x (scale samples)) samples))
    (defun recorded (x)
      (declare (xargs :dfs x))
      (with-local-stobj samples
        (mv-let (y samples)
          (let ((samples (add-point 2 x samples))) (mv (from-df (pointsi 2 samples)) samples))
          y)))
    (defun harmonic (n)
      (declare (xargs :guard (natp n)))
      (loop$ with i of-type (integer 0 *) = n with sum of-type double-float = (df0)
             do :values (:df)
             (if (zp i) (return sum) (progn (setq sum (df+ sum (df/ (to-df i)))) (setq i (- i 1))))))";

const MODEL_CASES: [Case; 3] = [
    ("(recorded (to-df 3))", "3/2"),
    ("(harmonic 10)", "#d2.9289682539682538"),
    ("(loop$ for i from 1 to 3 sum (from-df (df/ (to-df i) 2)))", "3"),
];

const JAVA_CALLS: &str = r#"
    double square = Acl2Code.ACL2.square(-1.5);
    var parts = Acl2Code.ACL2.split(2.25);
    double rest = parts.$1;
    System.out.println(square + " " + parts.$0.toLisp() + " " + rest);
    System.out.println(Acl2Code.ACL2.tenths(Acl2Integer.make(3), 0.0) == 0.1 + 0.1 + 0.1);
    System.out.println(Acl2Code.ACL2.fraction(Double.MIN_VALUE) == Double.MIN_VALUE);
    for (double invalid : new double[] {Double.NaN, Double.MAX_VALUE}) {
        try {
            Acl2Code.ACL2.square(invalid);
        } catch (IllegalArgumentException | Acl2HardError failure) {
            System.out.println(failure.getClass().getSimpleName());
        }
    }"#;
const JAVA_OUTPUT: &str = "2.25 2 0.25\ntrue\ntrue\nIllegalArgumentException\nAcl2HardError\n";

fn has_floats() -> bool {
    get_release() > Some(Release::V8_5)
}

/// Generates deep and shallow Java from `source`, and runs `statements` on each.
fn check_java(scratch: &Scratch, source: &[&str], statements: &str, expected: &str) {
    for embedding in [&["gen"][..], &["gen", "--shallow"]] {
        scratch.atj_with_acl2(&[embedding, source].concat()).prints("");
        scratch.java(&["Acl2Code.java", "Acl2CodeEnvironment.java"], statements).prints(expected);
    }
}

#[test]
fn dfs_have_acl2s_values_and_errors() {
    let scratch = Scratch::with_book(PLAIN_BOOK);
    scratch.atj(&["export", "book.lisp", "-o", "book.world"]).prints("");
    check_engines(&scratch, &["book.world"], &PLAIN_CASES);
    if has_floats() {
        check_engines(&scratch, &["--acl2", "book.lisp"], &PLAIN_CASES);
        check_acl2(&scratch, "", &PLAIN_CASES);
    }
}

#[test]
fn java_passes_and_gets_doubles() {
    let scratch = Scratch::with_book(PLAIN_BOOK);
    check_java(&scratch, &["book.lisp"], JAVA_CALLS, JAVA_OUTPUT);
    if has_floats() {
        check_java(&scratch, &["--acl2", "book.lisp"], JAVA_CALLS, JAVA_OUTPUT);
    }
}

#[test]
fn loops_and_stobjs_hold_dfs() {
    let scratch = Scratch::with_book(MODEL_EVENTS);
    if !has_floats() {
        // ACL2 8.5 cannot load the book, which is an error that names the type.
        if get_release().is_some() {
            scratch.atj_with_acl2(&["eval", "book.lisp", "0"]).fails(&["DOUBLE-FLOAT"]);
        }
        return;
    }
    check_acl2(&scratch, "", &MODEL_CASES);
    let on_stobjs =
        [("(add-point 1 (to-df 5) samples)", "<samples>"), ("(pointsi 1 samples)", "#d2.5")];
    check_engines(&scratch, &["book.lisp"], &[&MODEL_CASES[..], &on_stobjs].concat());
    let statements = "var samples = new Acl2Code.SamplesStobj();
        samples.scale().set(0.25);
        samples.points().set(0, -0.1);
        Acl2Code.ACL2.add_point(Acl2Integer.make(2), 3.0, samples);
        System.out.println(samples.scale().getDouble() + \" \" + samples.points().getDouble(0)
            + \" \" + Acl2Code.ACL2.pointsi(Acl2Integer.make(2), samples));";
    check_java(&scratch, &["book.lisp"], statements, "0.25 -0.1 0.75\n");
}
