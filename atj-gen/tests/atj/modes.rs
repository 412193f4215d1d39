//! Which branch of `mbe` runs and which guards are checked, outside guard-verified code.

use crate::prompt::{Case, FAILS, check_acl2, check_engines};
use crate::support::{Scratch, has_acl2};

const PLAIN_BOOK: &str = "
    (defun fix-natural (x) (mbe :logic (nfix x) :exec x))
    (defun select-branch (x) (if (mbt (natp x)) 'main 'fallback))
    (defun verified-fix (x) (declare (xargs :guard (natp x))) (mbe :logic (nfix x) :exec x))
    (defun verified-divide (n) (declare (xargs :guard (posp n))) (floor 100 n))
    (defun raw-fix (x)
      (declare (xargs :mode :program))
      (list (fix-natural x) (select-branch x) (verified-fix x)))
    (defun raw-divide (n) (declare (xargs :mode :program)) (+ 1 (floor 100 n)))
    (defun raw-call (n) (declare (xargs :mode :program)) (verified-divide n))
    (defun raw-sum (x y) (declare (xargs :mode :program)) (+ x y))
    (defun raw-power (x n) (declare (xargs :mode :program)) (expt x n))
    (defun raw-ec-call (x) (declare (xargs :mode :program)) (ec-call (verified-fix x)))
    (defun raw-lookup (key alist) (declare (xargs :mode :program)) (assoc-eq key alist))

    (defun divide (n) (+ 1 (floor 100 n)))
    (defun head (x) (car x))
    (defun call-verified (x) (verified-fix x))
    (defun declared (x) (let ((y x)) (declare (type integer y)) y))
    (defun asserted (x) (the string x))
    (defun unused-error (x) (let ((y (car x))) (declare (ignore y)) 0))
    (defun count-down (n)
      (declare (xargs :guard (and (natp n) (evenp n)) :verify-guards nil))
      (if (zp n) 'done (count-down (- n 1))))
    (defun checked-head (x) (declare (xargs :guard t)) (ec-call (car x)))
    (defun sum-list (x) (if (endp x) 0 (+ (car x) (sum-list (cdr x)))))";

/// Each form, its value by default, and its value in the logic.
const PLAIN_CASES: [(&str, &str, &str); 20] = [
    ("(raw-fix -5)", "(-5 MAIN -5)", "(0 FALLBACK 0)"),
    ("(list (fix-natural -5) (select-branch -5))", "(0 FALLBACK)", "(0 FALLBACK)"),
    ("(raw-divide 7)", "15", "15"),
    ("(raw-divide 0)", FAILS, "1"),
    ("(raw-call -7)", "-15", "-15"),
    ("(raw-call 0)", FAILS, "0"),
    ("(raw-sum 1 'a)", FAILS, "1"),
    ("(raw-power 0 -1)", FAILS, "0"),
    ("(raw-ec-call -5)", FAILS, "0"),
    ("(raw-lookup 'b '(nil (b . 2)))", "(B . 2)", "(B . 2)"),
    ("(divide 0)", FAILS, "1"),
    ("(head 5)", FAILS, "NIL"),
    ("(call-verified -5)", FAILS, "0"),
    ("(declared 1/2)", FAILS, "1/2"),
    ("(asserted 1)", FAILS, "1"),
    ("(unused-error 5)", FAILS, "0"),
    ("(count-down 4)", "DONE", "DONE"),
    ("(checked-head 5)", FAILS, "NIL"),
    ("(sum-list '(1 2 1/2))", "7/2", "7/2"),
    ("(sum-list '(1 a . 2))", FAILS, "1"),
];

const MODEL_BOOK: &str = "
    (include-book \"projects/apply/top\" :dir :system)
    (defun$ next (n) (declare (xargs :guard (natp n))) (+ n 1))
    (defun apply-to (f x) (apply$ f (list x)))
    (defconst *typed* '(lambda (y) (declare (xargs :guard (integerp y) :split-types t)) y))
    (defun lambda-head (x) (apply$ (lambda$ (y) (car y)) (list x)))
    (defun typed-lambda (x)
      (declare (xargs :guard t))
      (apply$ (lambda$ (y) (declare (type integer y)) (* 2 y)) (list x)))
    (defun typed-loop (x) (loop$ for i of-type integer in x collect i))
    (defun range-loop (n) (loop$ for i of-type (integer 0 9) from 1 to n sum i))
    (defun do-loop (n)
      (loop$ with i = n with seen = nil do :guard (natp i) :measure (nfix i)
             (if (zp i) (return seen) (progn (setq seen (cons i seen)) (setq i (- i 2))))))
    (defun unchecked (x) (with-guard-checking :none (list (car x) (apply-to 'next x))))

    (encapsulate (((choose *) => * :formals (x) :guard (natp x))) (local (defun choose (x) x)))
    (defattach choose identity)

    (defstobj counter (total :type (unsigned-byte 8) :initially 0))
    (defun store (n counter) (declare (xargs :stobjs counter :verify-guards nil)) (update-total n counter))
    (defun raw-store (n)
      (declare (xargs :mode :program))
      (with-local-stobj counter
        (mv-let (total counter) (let ((counter (store n counter))) (mv (total counter) counter)) total)))

    (defun count-slowly (n)
      (declare (xargs :guard (natp n)))
      (if (zp n) 0 (+ (count-slowly (- n 1)) (count-slowly (- n 1)))))
    (defun count-quickly (n) (declare (xargs :guard (natp n))) (mbe :logic (count-slowly n) :exec 0))
    (defthm counts-agree (equal (count-slowly n) (count-quickly n)) :rule-classes nil)
    (memoize 'count-slowly :invoke 'count-quickly)

    (defun collatz-limit (n limit)
      (declare (xargs :guard (and (posp n) (natp limit)) :measure (acl2-count limit)))
      (if (zp limit)
          0
        (let ((limit (1- limit)))
          (if (= n 1) 0 (1+ (collatz-limit (if (evenp n) (/ n 2) (1+ (* 3 n))) limit))))))
    (memoize-partial collatz)";

const MODEL_CASES: [Case; 22] = [
    ("(apply-to 'next 1)", "2"),
    ("(apply-to 'next -1)", FAILS),
    ("(apply-to 'car 5)", FAILS),
    ("(apply-to '(lambda (y) (car y)) 5)", FAILS),
    ("(apply-to *typed* 5)", "5"),
    ("(apply-to *typed* 1/2)", FAILS),
    ("(lambda-head 5)", FAILS),
    ("(typed-lambda 3)", "6"),
    ("(typed-lambda 1/2)", FAILS),
    ("(typed-loop '(1 2))", "(1 2)"),
    ("(typed-loop '(1 a))", FAILS),
    ("(typed-loop '(1 . 2))", FAILS),
    ("(range-loop 8)", "36"),
    ("(range-loop 10)", FAILS),
    ("(do-loop 4)", "(2 4)"),
    ("(do-loop 3)", FAILS),
    ("(unchecked -3)", "(NIL -2)"),
    ("(choose 'a)", "A"),
    ("(raw-store 255)", "255"),
    ("(raw-store 256)", FAILS),
    ("(count-slowly 100)", "0"),
    ("(collatz 27)", "111"),
];

#[test]
fn plain_code_runs_as_at_acl2s_prompt() {
    let scratch = Scratch::with_book(PLAIN_BOOK);
    let cases = PLAIN_CASES.map(|(form, value, _)| (form, value));
    check_engines(&scratch, &["book.lisp"], &cases);
    if has_acl2() {
        check_engines(&scratch, &["--acl2", "book.lisp"], &cases);
        check_acl2(&scratch, "", &cases);
    }
}

#[test]
fn ignoring_guards_gives_the_logical_values() {
    let cases = PLAIN_CASES.map(|(form, _, value)| (form, value));
    check_engines(&Scratch::with_book(PLAIN_BOOK), &["--guards", "ignore", "book.lisp"], &cases);
}

#[test]
fn lambdas_loops_and_memoized_functions_run_as_at_acl2s_prompt() {
    if has_acl2() {
        let scratch = Scratch::with_book(MODEL_BOOK);
        check_acl2(&scratch, "", &MODEL_CASES);
        check_engines(&scratch, &["book.lisp"], &MODEL_CASES);
    }
}

#[test]
fn compare_does_not_confirm_what_acl2_did_not_evaluate() {
    if !has_acl2() {
        return;
    }
    // Raw Lisp's `zp` is undefined on a negative number, yet ACL2 gives a value.
    let scratch = Scratch::with_book(
        "(defun undefined () (declare (xargs :mode :program)) (zp (- (len '(a)) 2)))
         (defun defined () 1)",
    );
    let ran = scratch.atj_with_acl2(&["compare", "--acl2", "book.lisp"]);
    let results: Vec<_> = ran.out.lines().skip(1).map(|row| row.rsplit(' ').next()).collect();
    assert_eq!(results, [Some("unconfirmed"), Some("same")], "{ran:?}");
    scratch
        .atj_with_acl2(&["compare", "--acl2", "book.lisp", "undefined"])
        .fails(&["no call had a result on every engine"]);
}
