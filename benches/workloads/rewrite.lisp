; A term rewriter that multiplies Peano numerals: mutual recursion, matching, alists and MV.
(in-package "ACL2")

(program)

(defconst *rules*
  '(((plus (zero) y) . y)
    ((plus (next x) y) . (next (plus x y)))
    ((times (zero) y) . (zero))
    ((times (next x) y) . (plus y (times x y)))
    ((fact (zero)) . (next (zero)))
    ((fact (next x)) . (times (next x) (fact x)))))

(mutual-recursion
 (defun unify (pattern term bindings)
   (cond ((atom pattern)
          (let ((bound (assoc-eq pattern bindings)))
            (if bound (mv (equal (cdr bound) term) bindings) (mv t (acons pattern term bindings)))))
         ((and (consp term) (eq (car pattern) (car term)))
          (unify-list (cdr pattern) (cdr term) bindings))
         (t (mv nil bindings))))
 (defun unify-list (patterns terms bindings)
   (if (endp patterns)
       (mv t bindings)
     (mv-let (matched bindings)
       (unify (car patterns) (car terms) bindings)
       (if matched (unify-list (cdr patterns) (cdr terms) bindings) (mv nil bindings))))))

(mutual-recursion
 (defun normal-form (term bindings)
   (if (atom term)
       (cdr (assoc-eq term bindings))
     (try-rules (cons (car term) (normal-forms (cdr term) bindings)) *rules*)))
 (defun normal-forms (terms bindings)
   (and (consp terms)
        (cons (normal-form (car terms) bindings) (normal-forms (cdr terms) bindings))))
 (defun try-rules (term rules)
   (if (endp rules)
       term
     (mv-let (matched bindings)
       (unify (caar rules) term nil)
       (if matched (normal-form (cdar rules) bindings) (try-rules term (cdr rules)))))))

(defun numeral (n) (if (zp n) '(zero) (list 'next (numeral (- n 1)))))

(defun number-of (numeral n) (if (cdr numeral) (number-of (cadr numeral) (+ n 1)) n))

(defun repeat-factorial (n sum)
  (if (zp n)
      sum
    (repeat-factorial (- n 1) (number-of (normal-form (list 'fact (numeral 7)) nil) sum))))

(defun bench (n)
  (repeat-factorial n 0))
