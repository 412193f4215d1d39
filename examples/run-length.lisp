; Run-length coding, proved to lose nothing. DEFINE and B* come from the community books, so atj
; loads this book with ACL2.
;
;   atj run examples/run-length.lisp "(encode '(a a a b c c))"

(in-package "ACL2")

(include-book "std/util/define" :dir :system)

(define runs-p (x)
  :enabled t
  (if (atom x)
      (null x)
    (and (consp (car x)) (posp (caar x)) (runs-p (cdr x)))))

(define encode ((x true-listp))
  :returns (runs runs-p)
  :verify-guards :after-returns
  (b* (((when (endp x)) nil)
       (runs (encode (cdr x)))
       ((unless (and runs (equal (cdar runs) (car x)))) (acons 1 (car x) runs)))
    (acons (+ 1 (caar runs)) (car x) (cdr runs))))

(define prepend-copies ((n natp) element rest)
  :enabled t
  (if (zp n) rest (cons element (prepend-copies (- n 1) element rest))))

(define decode ((runs runs-p))
  :enabled t
  (if (endp runs) nil (prepend-copies (caar runs) (cdar runs) (decode (cdr runs)))))

(defthm encode-starts-with-a-count
  (implies (encode x)
           (and (consp (encode x)) (posp (caar (encode x)))))
  :hints (("Goal" :in-theory (enable encode)))
  :rule-classes ((:forward-chaining :trigger-terms ((encode x)))))

(defthm decode-of-encode
  (implies (true-listp x) (equal (decode (encode x)) x))
  :hints (("Goal" :in-theory (enable encode)
           :expand ((:free (element rest) (prepend-copies 1 element rest))))))
