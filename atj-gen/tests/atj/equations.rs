//! Code equations.

use crate::support::{Scratch, has_acl2};

const BOOK: &str = "
    (defun fib (n)
      (declare (xargs :guard (natp n)))
      (cond ((zp n) 0) ((eql n 1) 1) (t (+ (fib (- n 1)) (fib (- n 2))))))
    (defun fib-loop (n a b) (if (zp n) a (fib-loop (- n 1) b (+ a b))))
    (defthm fib-loop-adds
      (implies (and (natp a) (natp b) (posp n))
               (equal (fib-loop n a b) (+ (* a (fib (- n 1))) (* b (fib n))))))
    (defthm fib-fast (equal (fib k) (fib-loop k 0 1)))

    (defun-nx halves (x) (mv (floor x 2) (mod x 2)))
    (defthm halves-runs (equal (halves x) (list (floor x 2) (mod x 2))))
    (table atj-equations 'halves-runs t)

    ; Outside its guard, the :exec branch is wrong. The theorem calls it there.
    (defun size (x) (declare (xargs :guard (natp x))) (mbe :logic (nfix x) :exec x))
    (defun clamp (x) (declare (xargs :guard t)) (nfix x))
    (defthm clamp-is-size (equal (clamp x) (size x)))";

#[test]
fn an_equation_replaces_the_definition_in_every_back_end() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::with_book(BOOK);
    let equations = ["--equation", "fib-fast", "--equation", "clamp-is-size"];
    let export = ["export", "book.lisp", "-o", "book.world"];
    scratch.atj_with_acl2(&[&export[..], &equations].concat()).prints("");
    for command in [&["eval"][..], &["run", "--shallow"]] {
        let forms = ["book.world", "(fib 100)", "(halves 7)", "(clamp -5)", "(fib -1)"];
        let ran = scratch.atj(&[command, &forms].concat());
        assert_eq!(ran.out, "354224848179261915075\n(3 1)\n0\n", "{}", ran.err);
        ran.fails(&["violates the guard"]);
    }
}

#[test]
fn theorems_of_other_shapes_are_refused() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::with_book(
        "(defun f (x y) (declare (ignore y)) x)
         (defthm good (equal (f a b) a))
         (defthm again (equal (f a b) (identity a)))
         (defthm conditional (implies (natp x) (equal (f x y) x)))
         (defthm repeated (equal (f x x) x))
         (defthm constant (equal (f x 1) x))
         (defthm free (equal (f x y) (f x z)))
         (defthm backwards (equal x (f x y)) :rule-classes nil)
         (defthm primitive (equal (car x) (f (car x) x)) :rule-classes nil)
         (defaxiom assumed (equal (f x y) x))",
    );
    let refusals = [
        ("again", "the same function as `GOOD`"),
        ("conditional", "does not have the shape"),
        ("repeated", "distinct variables"),
        ("constant", "distinct variables"),
        ("free", "not on its left"),
        ("backwards", "does not have the shape"),
        ("primitive", "a primitive"),
        ("assumed", "an axiom"),
        ("f", "not the name of a theorem"),
    ];
    let mut arguments = vec!["eval", "book.lisp", "(f 1 2)", "--equation", "good"];
    arguments.extend(refusals.iter().flat_map(|&(name, _)| ["--equation", name]));
    let ran = scratch.atj_with_acl2(&arguments);
    ran.fails(&[]);
    let reports: Vec<_> = ran.err.split("error: ").skip(1).collect();
    assert_eq!(reports.len(), refusals.len(), "{}", ran.err);
    for (report, (name, reason)) in reports.iter().zip(refusals) {
        assert!(report.contains(&name.to_uppercase()) && report.contains(reason), "{report}");
    }
}
