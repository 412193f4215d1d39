//! Fast alists, hash tables and ACL2 arrays, in and out of discipline.

use crate::support::{Scratch, has_acl2};

/// Each step updates the newest version or, now and then, an old one, and reads some version.
const HISTORIES: &str = "
    (set-slow-alist-action nil)
    (program)
    (defun next (seed) (mod (+ (* seed 1103515245) 12345) 2147483648))
    (defun pick (bound seed) (mod (floor seed 256) bound))
    (defun version (versions seed)
      (if (eql (pick 16 seed) 0) (nth (pick (len versions) (next seed)) versions) (car versions)))
    (defun key (n) (case (mod n 4) (0 n) (1 (expt 7 n)) (2 (list n \"k\")) (t (make-list n))))

    (defun alists (n seed versions reads)
      (if (zp n)
          (list reads (fast-alist-len (car versions)) (fast-alist-clean (car versions)))
        (let* ((a (next seed)) (b (next a)) (c (next b)))
          (alists (- n 1) c
                  (cons (hons-acons (key (pick 90 b)) n (version versions a)) versions)
                  (cons (hons-get (key (pick 99 c)) (version versions b)) reads)))))

    (defun vectors (n seed versions reads)
      (if (zp n)
          (list reads (car versions))
        (let* ((a (next seed)) (b (next a)) (c (next b)))
          (vectors (- n 1) c
                   (cons (aset1 'v (version versions a) (pick 20 b) (mod n 5)) versions)
                   (cons (aref1 'v (version versions b) (pick 20 c)) reads)))))

    (defun matrices (n seed versions reads)
      (if (zp n)
          (list reads (car versions))
        (let* ((a (next seed)) (b (next a)) (c (next b)))
          (matrices (- n 1) c
                    (cons (aset2 'm (version versions a) (pick 3 b) (pick 7 c) (mod n 5)) versions)
                    (cons (aref2 'm (version versions b) (pick 3 c) (pick 7 a)) reads)))))

    (defstobj store (entries :type (hash-table equal)))
    (defun churn (n seed reads store)
      (declare (xargs :stobjs store))
      (if (zp n)
          (mv (cons (entries-count store) reads) store)
        (let* ((a (next seed)) (b (next a)) (c (next b))
               (store (entries-put (key (pick 90 a)) n store))
               (store (entries-rem (key (pick 90 b)) store)))
          (churn (- n 1) c (cons (entries-get (key (pick 90 c)) store) reads) store))))
    (defun table-reads ()
      (with-local-stobj store (mv-let (reads store) (churn 2000 6 nil store) reads)))

    (defun fresh (order size)
      (compress1 'v `((3 . x) (:header :dimensions (20) :maximum-length ,size :default 2 :order ,order))))
    (defun all ()
      (list (alists 500 1 '(name) nil)
            (table-reads)
            (vectors 500 2 (list (fresh '< 30)) nil)
            (vectors 500 3 (list (fresh '> 25)) nil)
            (vectors 500 4 (list (fresh :none 999)) nil)
            (matrices 500 5 (list (compress2 'm '((:header :dimensions (3 7) :maximum-length 40 :default 0)))) nil)))
    (make-event (pprogn (f-put-global 'slow-array-action nil state)
                        (value `(defconst *in-acl2* ',(all)))))

    (defun sum-down (n a) (if (zp n) a (sum-down (- n 1) (aset1 'a a (- n 1) (+ n (aref1 'a a n))))))
    (defun triangle (n)
      (aref1 'a (sum-down n (compress1 'a `((:header :dimensions (,(+ n 1)) :maximum-length ,(+ n 2) :default 0)))) 0))
    (defun graph (n node seen)
      (if (zp n)
          (fast-alist-len seen)
        (graph (- n 1) (hons node node) (if (hons-get node seen) seen (hons-acons node n seen)))))";

#[test]
fn fast_alists_and_arrays_give_acl2s_values() {
    if !has_acl2() {
        return;
    }
    let scratch = Scratch::with_book(HISTORIES);
    // In quadratic time the last two would take minutes.
    let n: u64 = if std::env::var_os("AIJ_GC_STRESS").is_some() { 300 } else { 300_000 };
    let [triangle, graph] = [format!("(triangle {n})"), format!("(graph {n} 0 nil)")];
    let ran =
        scratch.atj_with_acl2(&["eval", "book.lisp", "(equal (all) *in-acl2*)", &triangle, &graph]);
    ran.prints(&format!("T\n{}\n{n}\n", n * (n + 1) / 2));
}
