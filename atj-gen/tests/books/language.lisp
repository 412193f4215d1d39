; Every event that the built-in front end reads. LANGUAGE.CASES has forms that use these.
(in-package "ACL2")

(include-book "shapes")
(include-book "./shapes")
(local (include-book "std/lists/rev" :dir :system))

;;; Classes

(defun no-guard (x) (mbe :logic (list :logic x) :exec (list :exec x)))

(defun with-guard (x)
  "Documentation."
  (declare (xargs :guard (natp x)))
  (+ x 1))

(defun with-type (x) (declare (type (integer 0 (10)) x)) (* x x))
(defun with-trivial-type (x) (declare (type t x)) x)

(defun two-guards (x y)
  (declare (type (or cons null) x) (xargs :guard (true-listp x)))
  (declare (xargs :guard (< (len x) 3)) (ignore y))
  (car x))

(defun split (x)
  (declare (type integer x) (xargs :guard (natp x) :split-types t))
  x)

(defun postponed (x) (declare (xargs :guard (consp x) :verify-guards nil)) (car x))
(defun verified-later (x) (declare (xargs :guard (consp x) :verify-guards nil)) (cdr x))
(verify-guards verified-later)
(local (verify-guards postponed))
(defun requested (x) (declare (xargs :verify-guards t)) (list x))
(defund disabled (x) (list x x))
(defn total (x) (consp x))
(defnd total-and-disabled (x) (atom x))

(encapsulate ()
  (set-verify-guards-eagerness 2)
  (local (defun only-local (x) x))
  (defun eager (x) (cons x x)))

(defun no-longer-eager (x) (cons x x))

(encapsulate ()
  (set-verify-guards-eagerness 0)
  (defun reluctant (x) (declare (xargs :guard t)) x))

(progn (program)
       (defun in-program-mode (x) (mbe :logic (list :logic x) :exec (list :exec x)))
       (defun in-logic-anyway (x) (declare (xargs :mode :logic)) x)
       (verify-guards in-logic-anyway)
       (defun admitted-later (x)
         (declare (xargs :guard (natp x)))
         (if (zp x) 0 (+ 2 (admitted-later (1- x)))))
       (logic))

(verify-termination admitted-later)
(defun no-longer-eager (x) (cons x x))

;;; Cliques and multiple values

(mutual-recursion
 (defun evens-and-odds (x)
   (declare (xargs :guard (true-listp x) :verify-guards nil))
   (if (consp x) (odds-and-evens (cdr x)) (mv :even 0)))
 (defund odds-and-evens (x)
   (declare (xargs :guard (true-listp x)))
   (if (consp x) (evens-and-odds (cdr x)) (mv :odd 1))))

(verify-guards odds-and-evens)

(defun partition (x)
  (if (atom x)
      (mv nil nil 0)
    (mv-let (small large mv) (partition (cdr x))
      (mv-let (a b) (if (< (car x) 10) (mv (cons (car x) small) large) (mv small (cons (car x) large)))
        (mv a b (+ mv 1))))))

(defun-inline twice (x) (declare (xargs :guard (integerp x))) (* 2 x))
(defund-notinline thrice (x) (* 3 x))

;;; Constants and macros

(defconst *squares* (list (with-type 2) (with-type 3)))
(defconst *heavy* (len (remove-duplicates-equal (append *acl2-exports* '(car cdr no-guard)))))

(defmacro echo (&whole whole a &optional (b '2 b-p) c &rest rest &key ((:dee d) '4 d-p) e)
  `',(list whole a b b-p c rest d d-p e))

(defmacro lenient (&key a &allow-other-keys) (list 'quote a))

(defun bind-all (names body)
  (declare (xargs :mode :program))
  (if (endp names) body `(let ((,(car names) ',(car names))) ,(bind-all (cdr names) body))))

(defmacro with-self-bound (names &body body)
  (declare (xargs :guard (symbol-listp names)))
  (bind-all names `(list ,@body)))

(defmacro define-adder (n)
  `(defun ,(packn (list 'add- n)) (x) (declare (xargs :guard (integerp x))) (+ x ,n)))

(define-adder 5)
(defabbrev square (x) (declare (type integer x)) (* x x))

(defun simplify (e)
  (let ((unit 1))
    (case-match e
      (('+ 0 x) x)
      (('* !unit x) x)
      (('- x x) (declare (ignore x)) 0)
      (((quote~ neg) ('neg x)) x)
      (("s" #\c :k t . *squares*) :literals)
      (('if test & other) (declare (ignore other)) test)
      (nil :nothing)
      (& e))))

;;; Events that are skipped

(defthm natp-of-with-guard (implies (natp x) (natp (with-guard x))))
(in-theory (disable with-guard))
(deftheory mine '(with-guard))
(set-irrelevant-formals-ok t)
(assert-event (equal (with-guard 1) 2))
(with-output :off :all (defun quiet (x) x))
