//! Only the community books' own models of Java become its operators.

use super::is_second_run;
use crate::support::{Scratch, has_acl2};

/// Evaluates `call` on the shallow Java for `book`, which must give `expected`. Returns that Java.
fn check_call(book: &str, call: &str, expected: &str) -> String {
    let scratch = Scratch::with_book(book);
    scratch.atj_with_acl2(&["gen", "book.lisp", "--acl2", "--shallow", "f"]).prints("");
    let statements = format!("Acl2Code.initialize(); show(Acl2Code.ACL2.{call});");
    scratch.java(&["Acl2Code.java", "Acl2CodeEnvironment.java"], &statements).prints(expected);
    String::from_utf8(scratch.read("Acl2Code.java")).unwrap()
}

#[test]
fn a_function_that_is_only_named_like_a_model_runs_by_its_definition() {
    if is_second_run() || !has_acl2() {
        return;
    }
    let book = r#"(defpkg "JAVA" nil)
                  (defun java::primitive-valuep (x) x)
                  (defun java::int-add (x y) (list x y))
                  (defun f (x) (java::int-add x x))"#;
    check_call(book, r#"f(read("(:int 1)"))"#, "((:INT 1) (:INT 1))\n");

    // An installation need not have the library.
    let library = r#"(include-book "kestrel/java/atj/java-primitive-arrays" :dir :system)"#;
    let probe =
        r#"(concatenate 'string (include-book-dir :system state) "kestrel/java/atj/types.lisp")"#;
    let probe = format!(
        "(mv-let (date state) (file-write-date$ {probe} state) (value (list 'has (natp date))))"
    );
    if !Scratch::new().acl2(&probe).out.contains("(HAS T)") {
        return;
    }
    // That book lacks the library's `int-add`.
    let book = format!(
        "{library}
         (defun java::int-array-to-reversed-list (a) (reverse (java::int-array-to-sbyte32-list a)))
         (defun java::int-add (x y) (cons x y))
         (defun f (a) (java::int-add (java::int-array-length a) (java::int-array-to-reversed-list a)))"
    );
    let java =
        check_call(&book, r#"f(read("(:int-array ((:int 1) (:int 2)))"))"#, "((:INT 2) 2 1)\n");
    assert!(java.contains("toList(") && !java.contains("int_array_length"), "{java}");
}
