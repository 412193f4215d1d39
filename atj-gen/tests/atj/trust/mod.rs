//! Trust tags and uncertified books.

mod unproved;

use crate::support::{Scratch, has_acl2};

const REFUSAL: &str = "redefined in raw Lisp under a trust tag";

/// Each function returns 0 in the logic. Raw Lisp changes all but `intact` and `memoized`.
const REDEFINITIONS: &str = "
    (include-book \"tools/include-raw\" :dir :system)
    (defmacro define-zeros (&rest names)
      (if names
          `(progn (defun ,(car names) (x) (declare (xargs :guard t) (ignore x)) 0)
                  (define-zeros ,@(cdr names)))
        '(progn)))
    (define-zeros by-defun by-setf by-include by-macro by-compiler-macro intact memoized)
    (memoize 'memoized)
    (defun-inline inlined (x) (declare (xargs :guard t) (ignore x)) 0)
    (defun-inline shadowed (x) (declare (xargs :guard t) (ignore x)) 0)
    (defstobj counter (ticks :initially 0))
    (defttag :fast)
    (progn! (set-raw-mode t)
            (defun by-defun (x) (list x))
            (setf (symbol-function 'by-setf) #'nfix)
            (define-compiler-macro by-compiler-macro (x) (list 'list x))
            (defmacro shadowed (x) (list 'list x))
            (defun ticks (counter) (declare (ignore counter)) 7)
            (defun nonnegative-integer-quotient (i j) (list i j)))
    (include-raw \"more.lsp\")
    (defttag nil)
    (defun uses-shadowed (x) (declare (xargs :guard t)) (shadowed x))";

/// On SBCL, ACL2 cannot include a compiled book that turns its own function into a macro.
const TOP_BOOK: &str = "
    (include-book \"raw\" :ttags :all)
    (defttag :macros)
    (progn! (set-raw-mode t)
            (defmacro by-macro (x) (list 'list x))
            (defmacro inlined$inline (x) (list 'list x)))";

#[test]
fn a_redefined_function_is_refused_by_name_certified_or_not() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::with_book(TOP_BOOK);
    scratch.write("raw.lisp", format!("(in-package \"ACL2\") {REDEFINITIONS}"));
    scratch.write("more.lsp", "(in-package \"ACL2\") (defun by-include (x) (list x))");
    let refusals = [
        ("(by-defun 1)", "`BY-DEFUN`, which is"),
        ("(by-setf 1)", "`BY-SETF`, which is"),
        ("(by-include 1)", "`BY-INCLUDE`, which is"),
        ("(by-macro 1)", "`BY-MACRO`, which is"),
        ("(by-compiler-macro 1)", "`BY-COMPILER-MACRO`, which is"),
        ("(inlined 1)", "`INLINED$INLINE`, which is"),
        ("(uses-shadowed 1)", "`USES-SHADOWED`, which uses `SHADOWED`,"),
        ("(ticks counter)", "`TICKS`, which is"),
        ("(nonnegative-integer-quotient 7 2)", "`NONNEGATIVE-INTEGER-QUOTIENT`, which is"),
    ];
    let check_refusals = || {
        let forms = refusals.iter().map(|(form, _)| *form);
        let command = ["eval", "book.lisp", "(intact 1)", "(memoized 1)"];
        let ran = scratch.atj_with_acl2(&command.into_iter().chain(forms).collect::<Vec<_>>());
        refusals.iter().for_each(|(_, phrase)| ran.fails(&[&format!("{phrase} {REFUSAL}")]));
        assert_eq!(ran.out, "0\n0\n");
    };
    check_refusals();

    let listed = ["by-defun", "inlined", "shadowed"].map(|name| ["--logical-body", name]);
    let forms =
        ["eval", "book.lisp", "(by-defun 1)", "(inlined 1)", "(uses-shadowed 1)", "(by-setf 1)"];
    let ran = scratch.atj_with_acl2(&[&forms, listed.as_flattened()].concat());
    ran.fails(&["`BY-SETF`"]);
    assert_eq!(ran.out, "0\n0\n0\n");

    let log = scratch.acl2("(certify-book \"raw\" 0 t :ttags :all)");
    // Without a certificate for `include-raw` itself, ACL2 certifies no book that uses it.
    if !log.out.contains("uncertified-books") {
        assert!(scratch.path("raw.cert").is_file(), "{}", log.out);
        check_refusals();
    }
}

#[test]
fn a_redefinition_is_found_after_the_world_has_forgotten_its_tag() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::with_book(
        "(defun mix (x) (declare (xargs :guard t)) x)
         (make-event (er-progn (progn (defttag :hidden) (progn! (set-raw-mode t) (defun mix (x) (list x))))
                               (value '(value-triple nil))))",
    );
    scratch.atj_with_acl2(&["gen", "book.lisp", "mix"]).fails(&["`MIX` cannot run", REFUSAL]);
    assert_eq!(scratch.list("."), ["book.lisp"]);
}

#[test]
fn community_raw_code_runs_only_where_it_equals_the_logic() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::with_book(
        "(include-book \"std/strings/fast-cat\" :dir :system :ttags :all)
         (defttag :mine)
         (progn! (set-raw-mode t) (defun str::rchars-to-string (x) (declare (ignore x)) \"mine\"))",
    );
    let forms = ["(str::fast-string-append \"a\" \"b\")", "(str::rchars-to-string nil)"];
    let ran = scratch.atj_with_acl2(&[&["eval", "book.lisp"], &forms[..]].concat());
    ran.fails(&["RCHARS-TO-STRING`", REFUSAL]);
    assert_eq!(ran.out, "\"ab\"\n");
}

#[test]
fn java_atj_refuses_what_was_redefined_before_it_was_included() {
    if std::env::var_os("AIJ_GC_STRESS").is_some() || !has_acl2() {
        return;
    }
    let scratch = Scratch::new();
    let installed = scratch.atj_with_acl2(&["book", "-o", "installed"]);
    assert_eq!(installed.code, Some(0), "{installed:?}");
    let log = scratch.acl2(
        "(defun mix (x) (declare (xargs :guard t)) x)
         (defttag :fast) (progn! (set-raw-mode t) (defun mix (x) (list x))) (defttag nil)
         (include-book \"installed/generator\" :ttags ((:oslib)))
         (java::atj mix :deep t :java-class \"Refused\")
         (java::atj mix :deep t :java-class \"Listed\" :logical-bodies (mix))",
    );
    assert!(log.out.contains(REFUSAL), "{}", log.out);
    assert_eq!(
        scratch.list("."),
        ["Listed.java", "ListedEnvironment.java", "installed"],
        "{}",
        log.out
    );
}
