use std::fs;

use aij_core::{Guards, Interpreter, Symbol};

use super::*;
use crate::plain::Session;

const RECOGNISERS: &str = r#"(in-package "ACL2")
(defun bytes-p (x)
  (declare (xargs :guard t))
  (if (atom x) (null x) (and (unsigned-byte-p 8 (car x)) (bytes-p (cdr x)))))
(defun block-p (x) (declare (xargs :guard t)) (and (bytes-p x) (= (len x) 64)))
(defun ascending-p (x)
  (declare (xargs :guard (integer-listp x)))
  (or (endp x) (endp (cdr x)) (and (< (car x) (cadr x)) (ascending-p (cdr x)))))
(defun rows-p (x n)
  (declare (xargs :guard (natp n)))
  (if (zp n) (null x) (and (consp x) (bytes-p (car x)) (rows-p (cdr x) (- n 1)))))
(defun digits-p (x)
  (declare (xargs :guard (character-listp x)))
  (or (endp x) (and (<= 48 (char-code (car x))) (<= (char-code (car x)) 57) (digits-p (cdr x)))))
(mutual-recursion
 (defun expr-p (x)
   (declare (xargs :guard t))
   (and (consp x)
        (case (car x)
          (:const (integerp (cdr x)))
          (:var (keywordp (cdr x)))
          (:neg (expr-p (cdr x)))
          (:if (and (exprs-p (cdr x)) (equal (len (cdr x)) 3)))
          (:call (and (consp (cdr x)) (member (cadr x) '(f g h)) (exprs-p (cddr x)))))))
 (defun exprs-p (x)
   (declare (xargs :guard t))
   (if (atom x) (null x) (and (expr-p (car x)) (exprs-p (cdr x))))))
"#;

/// The distinct `(x y)` of 400 attempts that satisfy `guard`, printed.
fn inputs(guard: &str, body: &str, seed: u64) -> Vec<String> {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("book.lisp");
    let subject =
        format!("(defun subject (x y) (declare (xargs :guard {guard})) (list x y {body}))");
    fs::write(&path, format!("{RECOGNISERS}{subject}")).unwrap();
    let name = Symbol::acl2("SUBJECT");
    let world = Session::load(&path).expect("the book is plain").world_for(&[name]);
    let mut inputs = Inputs::new(&world, world.get(name).unwrap(), seed);
    let interpreter = Interpreter::new(&world, Guards::Check);
    let found = (0..400).filter_map(|_| inputs.attempt(true));
    let admitted =
        found.filter(|arguments| interpreter.call(name, arguments, &mut Vec::new()).is_ok());
    let mut printed: Vec<_> =
        admitted.map(|arguments| Value::list(arguments).to_string()).collect();
    printed.sort();
    printed.dedup();
    printed
}

/// Checks that there are many inputs, and that some input has each of `parts`.
#[track_caller]
fn check(guard: &str, body: &str, parts: &[&str]) {
    let inputs = inputs(guard, body, 0);
    assert!(inputs.len() >= 100, "only {} inputs satisfy {guard}: {inputs:?}", inputs.len());
    for part in parts {
        assert!(
            inputs.iter().any(|input| input.contains(part)),
            "no {part} for {guard}: {inputs:?}"
        );
    }
}

#[test]
fn numbers_come_with_their_edges() {
    check(
        "(and (unsigned-byte-p 64 x) (signed-byte-p 8 y))",
        "0",
        &["(0 ", "(18446744073709551615 ", " -128)"],
    );
    check("(and (integerp x) (integerp y))", "0", &["461168601842738790", "922337203685477580"]);
    check("(and (rationalp x) (< 0 x) (< x 1) (acl2-numberp y))", "0", &["(1/2 ", "#C("]);
}

#[test]
fn arguments_may_depend_on_each_other() {
    check("(and (bytes-p x) (natp y) (< y (len x)))", "0", &[" 0)", " 3)"]);
    check("(and (true-listp x) (symbol-listp y) (equal (len x) (len y)))", "0", &[]);
    check("(and (bytes-p x) (equal (mod (len x) 32) 0) (null y))", "0", &[]);
    check("(and (natp y) (rows-p x y))", "0", &[" 3)"]);
    check("(and (symbol-alistp x) (symbolp y) (assoc-equal y x))", "0", &[]);
}

#[test]
fn recursive_recognisers_shape_the_input() {
    check("(and (block-p x) (block-p y))", "0", &["255"]);
    check("(and (integer-listp x) (ascending-p x) (< 4 (len x)) (null y))", "0", &[]);
    check("(and (stringp x) (digits-p (coerce x 'list)) (null y))", "0", &["(\"\" ", "9"]);
    check(
        "(and (expr-p x) (null y))",
        "0",
        &[":CONST", ":VAR", ":NEG :", ":IF (:", ":CALL F", ":CALL H"],
    );
    check("(and (pseudo-termp x) (null y))", "0", &["LAMBDA"]);
}

#[test]
fn the_body_leads_to_its_rare_branches() {
    let body = "(and (consp x) (equal (car x) \"key\") (equal (cdr x) 8675309) (eq y :rare))";
    check("t", body, &["((\"key\" . 8675309) :RARE)"]);
}

#[test]
fn the_seed_decides_the_inputs() {
    let [first, again, other] = [1, 1, 2].map(|seed| inputs("(expr-p x)", "0", seed));
    assert_eq!(first, again);
    assert_ne!(first, other);
}

#[test]
fn a_guard_that_nothing_satisfies_gives_nothing() {
    assert_eq!(inputs("(and (bytes-p x) (stringp x))", "0", 0), [""; 0]);
}
