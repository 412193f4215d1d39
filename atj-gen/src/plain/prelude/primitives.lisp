; ACL2's 32 primitives, and the functions on objects of any type.
;
; Every definition of the prelude starts in column 0, with its name on that line:
;   (defnative NAME FORMALS GUARD)        a function that the runtime implements
;   (defbuiltin NAME FORMALS GUARD BODY)  a guard-verified function
; Each has ACL2's guard, and ACL2's logical value on all arguments, outside the guard too.
; A name that starts with AIJ$ is a helper that ACL2 does not have.

(defnative acl2-numberp (x) t)
(defnative bad-atom<= (x y) (and (bad-atom x) (bad-atom y)))
(defnative binary-* (x y) (and (acl2-numberp x) (acl2-numberp y)))
(defnative binary-+ (x y) (and (acl2-numberp x) (acl2-numberp y)))
(defnative unary-- (x) (acl2-numberp x))
(defnative unary-/ (x) (and (acl2-numberp x) (not (equal x 0))))
(defnative < (x y) (and (rationalp x) (rationalp y)))
(defnative car (x) (or (consp x) (equal x nil)))
(defnative cdr (x) (or (consp x) (equal x nil)))
(defnative char-code (x) (characterp x))
(defnative characterp (x) t)
(defnative code-char (x) (and (integerp x) (<= 0 x) (< x 256)))
(defnative complex (x y) (and (rationalp x) (rationalp y)))
(defnative complex-rationalp (x) t)
(defnative coerce (x y)
  (cond ((equal y 'list) (stringp x))
        ((equal y 'string) (character-listp x))))
(defnative cons (x y) t)
(defnative consp (x) t)
(defnative denominator (x) (rationalp x))
(defnative equal (x y) t)
(defbuiltin if (x y z) t (if x y z))
(defnative imagpart (x) (acl2-numberp x))
(defnative integerp (x) t)
(defnative intern-in-package-of-symbol (str sym) (and (stringp str) (symbolp sym)))
(defnative numerator (x) (rationalp x))
(defnative pkg-imports (pkg) (stringp pkg))
(defnative pkg-witness (pkg) (and (stringp pkg) (not (equal pkg ""))))
(defnative rationalp (x) t)
(defnative realpart (x) (acl2-numberp x))
(defnative stringp (x) t)
(defnative symbol-name (x) (symbolp x))
(defnative symbol-package-name (x) (symbolp x))
(defnative symbolp (x) t)

;;; Truth values

(defbuiltin not (p) t (if p nil t))
(defbuiltin null (x) t (equal x nil))
(defbuiltin booleanp (x) t (or (equal x t) (equal x nil)))
(defbuiltin implies (p q) t (not (and p (not q))))
(defbuiltin iff (p q) t (equal (not p) (not q)))
(defbuiltin xor (p q) t (not (iff p q)))
(defbuiltin if* (x y z) t (if x y z))
(defbuiltin binary-pand (x y) t (and x y t))
(defbuiltin binary-por (x y) t (and (or x y) t))

;;; Equality and order

(defbuiltin eqlablep (x) t (or (symbolp x) (acl2-numberp x) (characterp x)))
(defbuiltin eq (x y) (or (symbolp x) (symbolp y)) (equal x y))
(defbuiltin eql (x y) (or (eqlablep x) (eqlablep y)) (equal x y))
(defbuiltin bad-atom (x) t (not (or (consp x) (stringp x) (eqlablep x))))
(defnative alphorder (x y) (and (atom x) (atom y)))
(defnative lexorder (x y) t)

;;; Functions that matter only to the prover or to the host Lisp

(defbuiltin identity (x) t x)
(defbuiltin hide (x) t x)
(defbuiltin force (x) t x)
(defbuiltin case-split (x) t x)
(defbuiltin double-rewrite (x) t x)
(defbuiltin mv-list (input-arity x) t x)
(defbuiltin the-check (guard x y) guard y)
(defbuiltin check-dcl-guardian (val term) val t)
(defbuiltin cons-with-hint (x y hint) t (cons x y))
(defbuiltin hons (x y) t (aij$hons x y))
(defbuiltin hons-copy (x) t (aij$hons-copy x))
(defbuiltin hons-copy-persistent (x) t x)
(defbuiltin hons-equal (x y) t (equal x y))
(defbuiltin hons-equal-lite (x y) t (equal x y))

;;; Errors and output

(defnative hard-error (ctx str alist) t)
(defbuiltin illegal (ctx str alist) (hard-error ctx str alist) (hard-error ctx str alist))
(defnative fmt-to-comment-window (str alist col evisc-tuple print-base-radix) t)
(defnative fmt-to-comment-window! (str alist col evisc-tuple print-base-radix) t)
(defnative fmt-to-comment-window+ (str alist col evisc-tuple print-base-radix) t)
(defnative fmt-to-comment-window!+ (str alist col evisc-tuple print-base-radix) t)

(defbuiltin msgp (x) t
  (if (consp x)
      (and (stringp (car x)) (character-alistp (cdr x)))
    (stringp x)))

;;; Terms, for writing macros

(defbuiltin quotep (x) t (and (consp x) (eq (car x) 'quote)))
(defbuiltin kwote (x) t (list 'quote x))

(defbuiltin kwote-lst (lst) (true-listp lst)
  (and (consp lst) (cons (kwote (car lst)) (kwote-lst (cdr lst)))))

(defbuiltin xxxjoin (fn args) (and (true-listp args) (cdr args))
  (cons fn (if (cddr args) (list (car args) (xxxjoin fn (cdr args))) args)))

(defbuiltin pseudo-termp (x) t
  (cond ((atom x) (symbolp x))
        ((eq (car x) 'quote) (aij$length-is 2 x))
        (t (and (pseudo-term-listp (cdr x))
                (let ((head (car x)))
                  (or (symbolp head)
                      (and (aij$length-is 3 head)
                           (eq (car head) 'lambda)
                           (symbol-listp (cadr head))
                           (= (len (cadr head)) (len (cdr x)))
                           (pseudo-termp (caddr head)))))))))

(defbuiltin pseudo-term-listp (lst) t
  (if (consp lst) (and (pseudo-termp (car lst)) (pseudo-term-listp (cdr lst))) (null lst)))

;;; Measures and ordinals

(defbuiltin acl2-count (x) t
  (cond ((consp x) (+ (acl2-count (car x)) (acl2-count (cdr x)) 1))
        ((integerp x) (abs x))
        ((stringp x) (length x))
        ((rationalp x) (+ (abs (numerator x)) (denominator x)))
        ((acl2-numberp x) (+ (acl2-count (realpart x)) (acl2-count (imagpart x)) 1))
        (t 0)))

(defbuiltin o-finp (x) t (atom x))
(defbuiltin o-first-expt (x) (or (o-finp x) (consp (car x))) (if (consp x) (caar x) 0))
(defbuiltin o-first-coeff (x) (or (o-finp x) (consp (car x))) (if (consp x) (cdar x) x))
(defbuiltin o-rst (x) (consp x) (cdr x))
(defbuiltin make-ord (fe fco rst) (and (posp fco) (o-p fe) (o-p rst)) (cons (cons fe fco) rst))

(defbuiltin o<g (x) t
  (if (consp x)
      (and (consp (car x)) (rationalp (cdar x)) (o<g (caar x)) (o<g (cdr x)))
    (rationalp x)))

(defbuiltin o< (x y) (and (o<g x) (o<g y))
  (cond ((atom y) (and (atom x) (< x y)))
        ((atom x) t)
        ((equal (caar x) (caar y))
         (if (equal (cdar x) (cdar y)) (o< (cdr x) (cdr y)) (< (cdar x) (cdar y))))
        (t (o< (caar x) (caar y)))))

(defbuiltin o-p (x) t
  (if (consp x)
      (and (consp (car x))
           (posp (cdar x))
           (not (equal (caar x) 0))
           (o-p (caar x))
           (o-p (cdr x))
           (o< (o-first-expt (cdr x)) (caar x)))
    (natp x)))

(defbuiltin lexp (x) t (if (consp x) (nat-listp x) (natp x)))
(defbuiltin lex-fix (x) t (if (consp x) (nfix-list x) (nfix x)))
(defbuiltin nfix-list (list) t (and (consp list) (cons (nfix (car list)) (nfix-list (cdr list)))))

(defbuiltin d< (x y) (and (nat-listp x) (nat-listp y))
  (and (consp x)
       (consp y)
       (if (equal (car x) (car y)) (d< (cdr x) (cdr y)) (< (car x) (car y)))))

(defbuiltin l< (x y) (and (lexp x) (lexp y))
  (cond ((/= (len x) (len y)) (< (len x) (len y)))
        ((consp x) (d< x y))
        (t (< x y))))
