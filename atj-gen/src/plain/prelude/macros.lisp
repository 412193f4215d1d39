; The everyday macros. Each expansion has the value and the guards of ACL2's own.
;
; The translator itself knows the forms that these are written with: AND, OR, COND, LIST, LIST*,
; CADR and its kin, LET, LET*, MV, MV-LET, FLET and THE. No macro may need itself in order to
; run, not even through the guard of a function that it calls.

;;; Arithmetic

(defmacro + (&rest args) (aij$nest 'binary-+ (if (cdr args) args (cons 0 args))))
(defmacro * (&rest args) (aij$nest 'binary-* (if (cdr args) args (cons 1 args))))
(defmacro 1+ (x) (list 'binary-+ 1 x))
(defmacro 1- (x) (list 'binary-+ -1 x))

(defmacro - (x &optional (y 'nil binaryp))
  (let ((negation (aij$negate (if binaryp y x))))
    (cond ((not binaryp) negation)
          ((consp negation) (list 'binary-+ x negation))
          (t (list 'binary-+ negation x)))))

(defmacro / (x &optional (y 'nil binaryp))
  (if binaryp (list 'binary-* x (list 'unary-/ y)) (list 'unary-/ x)))

(defmacro > (x y) (list '< y x))
(defmacro <= (x y) (list 'not (list '< y x)))
(defmacro >= (x y) (list 'not (list '< x y)))
(defmacro int= (i j) `(eql (the integer ,i) (the integer ,j)))
(defmacro the-fixnum (n) `(the (signed-byte 61) ,n))
(defmacro real/rationalp (x) (list 'rationalp x))
(defmacro complex/complex-rationalp (x) (list 'complex-rationalp x))

(defmacro logand (&rest args) (aij$bitwise 'binary-logand -1 args))
(defmacro logior (&rest args) (aij$bitwise 'binary-logior 0 args))
(defmacro logxor (&rest args) (aij$bitwise 'binary-logxor 0 args))
(defmacro logeqv (&rest args) (aij$bitwise 'binary-logeqv -1 args))

(defmacro o-infp (x) `(not (o-finp ,x)))
(defmacro o> (x y) `(o< ,y ,x))
(defmacro o<= (x y) `(not (o< ,y ,x)))
(defmacro o>= (x y) `(not (o< ,x ,y)))

; (FN A (FN B C)) for the forms A, B and C; the form itself for one form; NIL for none.
(defbuiltin aij$nest (fn forms) (true-listp forms)
  (if (cdr forms) (list fn (car forms) (aij$nest fn (cdr forms))) (car forms)))

(defbuiltin aij$negate (form) t
  (cond ((acl2-numberp form) (unary-- form))
        ((and (quotep form) (consp (cdr form)) (acl2-numberp (cadr form)) (null (cddr form)))
         (unary-- (cadr form)))
        (t (list 'unary-- form))))

(defbuiltin aij$bitwise (fn identity forms) (true-listp forms)
  (cond ((cdr forms) (aij$nest fn forms))
        (forms (list 'the 'integer (car forms)))
        (t identity)))

;;; Lists, strings and symbols

(defmacro first (x) (list 'car x))
(defmacro second (x) (list 'cadr x))
(defmacro third (x) (list 'caddr x))
(defmacro fourth (x) (list 'cadddr x))
(defmacro fifth (x) `(first (cddddr ,x)))
(defmacro sixth (x) `(second (cddddr ,x)))
(defmacro seventh (x) `(third (cddddr ,x)))
(defmacro eighth (x) `(fourth (cddddr ,x)))
(defmacro ninth (x) `(fifth (cddddr ,x)))
(defmacro tenth (x) `(sixth (cddddr ,x)))
(defmacro rest (x) (list 'cdr x))
(defmacro unquote (x) (list 'cadr x))

(defmacro append (&rest args) (aij$nest 'binary-append args))
(defmacro make-list (size &key initial-element) `(make-list-ac ,size ,initial-element nil))
(defmacro fix-true-list (x) `(true-list-fix ,x))
(defmacro digit-char-p (ch &optional (radix '10)) `(our-digit-char-p ,ch ,radix))
(defmacro count (item sequence &key (start '0) end) `(count-fn ,item ,sequence ,start ,end))

(defmacro search (seq1 seq2 &key from-end (test ''equal) (start1 '0) (start2 '0)
                       (end1 'nil end1p) (end2 'nil end2p))
  `(search-fn ,seq1 ,seq2 ,from-end ,test ,start1 ,start2 ,end1 ,end2 ,end1p ,end2p))

(defmacro concatenate (result-type &rest sequences)
  (declare (xargs :guard (or (equal result-type ''string) (equal result-type ''list))))
  (cond ((equal result-type ''list) `(append ,@sequences nil))
        ((aij$length-is 2 sequences) `(string-append ,@sequences))
        (t `(string-append-lst (list ,@sequences)))))

(defmacro intern$ (name package) `(intern-in-package-of-symbol ,name (pkg-witness ,package)))

(defmacro intern (name package)
  (declare (xargs :guard (member-equal package '("ACL2" "KEYWORD" "COMMON-LISP"
                                                 *main-lisp-package-name*
                                                 "ACL2-INPUT-CHANNEL" "ACL2-OUTPUT-CHANNEL"))))
  (if (equal package "ACL2")
      `(intern-in-package-of-symbol ,name 'rewrite)
    `(intern$ ,name ,package)))

(defmacro hons-shrink-alist (alist ans) `(fast-alist-fork ,alist ,ans))
(defmacro hons-shrink-alist! (alist ans) `(fast-alist-fork! ,alist ,ans))

;;; Control

(defmacro prog2$ (x y) (list 'return-last ''progn x y))
(defmacro progn$ (&rest forms) (aij$nest 'prog2$ forms))
(defmacro mbe1 (exec logic) (list 'return-last ''mbe1-raw exec logic))
(defmacro must-be-equal (logic exec) (list 'mbe1 exec logic))
(defmacro mbt (x) (list 'mbe1 t x))
(defmacro mbt* (x) (list 'mbe1 (list 'mbt x) t))

(defmacro mbe (&key (exec 'nil exec-p) (logic 'nil logic-p))
  (declare (xargs :guard (and exec-p logic-p)))
  (list 'mbe1 exec logic))

(defmacro ec-call (call &key dfs-in dfs-out) `(return-last 'ec-call1-raw nil ,call))
(defmacro with-fast-alist (alist form) `(return-last 'with-fast-alist-raw ,alist ,form))
(defmacro with-stolen-alist (alist form) `(return-last 'with-stolen-alist-raw ,alist ,form))

(defmacro fast-alist-free-on-exit (alist form)
  `(return-last 'fast-alist-free-on-exit-raw ,alist ,form))

(defmacro time$ (form &key (mintime '0) (real-mintime 'nil realp) run-mintime minalloc msg args)
  `(return-last 'time$1-raw
                (list ,(if realp real-mintime mintime) ,run-mintime ,minalloc ,msg ,args)
                ,form))

(defmacro mv? (form &rest forms) (if forms `(mv ,form ,@forms) form))

(defmacro mv?-let (vars form &rest rest)
  (declare (xargs :guard (and (true-listp vars) vars)))
  (if (cdr vars) `(mv-let ,vars ,form ,@rest) `(let ((,(car vars) ,form)) ,@rest)))

(defmacro check-vars-not-free (vars form) form)

;;; Parallelism, run in sequence

(defmacro plet (&rest args) (aij$after-granularity args (cons 'let (aij$without-granularity args))))
(defmacro pand (&rest args) (aij$truth 'binary-pand t args))
(defmacro por (&rest args) (aij$truth 'binary-por nil args))

(defmacro pargs (&rest args)
  (declare (xargs :guard (aij$length-is 1 (aij$without-granularity args))))
  (aij$after-granularity args (car (last args))))

(defbuiltin aij$without-granularity (args) (true-listp args)
  (if (and (consp (car args)) (eq (caar args) 'declare)) (cdr args) args))

; ACL2 evaluates the granularity form, with its errors and output, even though nothing is parallel.
(defbuiltin aij$after-granularity (args form) (true-listp args)
  (case-match args
    ((('declare (& granularity)) . &) `(prog2$ ,granularity ,form))
    (& form)))

(defbuiltin aij$truth (fn identity args) (true-listp args)
  (let ((forms (aij$without-granularity args)))
    (cond ((endp forms) identity)
          ((endp (cdr forms)) `(if ,(car forms) t nil))
          (t (aij$after-granularity args (aij$nest fn forms))))))

;;; CASE

(defmacro case (key &rest clauses)
  (if (consp key)
      `(let ((case-do-not-use-elsewhere ,key))
         ,(aij$case-tests 'case-do-not-use-elsewhere clauses))
    (aij$case-tests key clauses)))

(defbuiltin aij$case-tests (key clauses) (true-listp clauses)
  (cond ((null clauses) nil)
        ((not (aij$length-is 2 (car clauses)))
         (er hard? 'case "The clause ~x0 is not of the form (KEYS RESULT)." (car clauses)))
        (t (let ((keys (caar clauses))
                 (result (cadar clauses)))
             (cond ((or (eq keys t) (eq keys 'otherwise))
                    (if (cdr clauses)
                        (er hard? 'case "The ~x0 clause must be the last." keys)
                      result))
                   ((null keys) (aij$case-tests key (cdr clauses)))
                   ((or (eqlablep keys) (eqlable-listp keys))
                    `(if (,(if (consp keys) 'member 'eql) ,key ',keys)
                         ,result
                       ,(aij$case-tests key (cdr clauses))))
                   (t (er hard? 'case "Keys must be numbers, symbols or characters, unlike ~x0."
                          keys)))))))

;;; CASE-MATCH

(defmacro case-match (var &rest clauses)
  (declare (xargs :guard (and (symbolp var) (alistp clauses))))
  (aij$match-clauses var clauses))

(defbuiltin aij$match-clauses (var clauses) (alistp clauses)
  (cond ((null clauses) nil)
        ((not (eq (caar clauses) '&))
         (let ((match (aij$match (list (cons var (caar clauses))) nil nil)))
           `(if (and ,@(car match))
                (let ,(cdr match) ,@(true-list-fix (cdar clauses)))
              ,(aij$match-clauses var (cdr clauses)))))
        ((cdr clauses) (er hard? 'case-match "The & clause must be the last."))
        (t `(let () ,@(true-list-fix (cdar clauses))))))

; Takes pairs (PLACE . PATTERN) from AGENDA, and gives (TESTS . BINDINGS) to match them all.
(defbuiltin aij$match (agenda tests bindings)
  (and (alistp agenda) (true-listp tests) (symbol-doublet-listp bindings))
  (if (null agenda)
      (cons (revappend tests nil) (revappend bindings nil))
    (let* ((place (caar agenda))
           (pattern (cdar agenda))
           (agenda (cdr agenda))
           (test (aij$leaf-test place pattern bindings)))
      (cond (test (aij$match agenda (cons test tests) bindings))
            ((eq pattern '&) (aij$match agenda tests bindings))
            ((atom pattern) (aij$match agenda tests (cons (list pattern place) bindings)))
            (t (aij$match `(((car ,place) . ,(car pattern)) ((cdr ,place) . ,(cdr pattern)) ,@agenda)
                          (cons (list 'consp place) tests)
                          bindings))))))

; The test for a pattern that stands for one known value, and NIL for any other pattern.
(defbuiltin aij$leaf-test (place pattern bindings) (symbol-doublet-listp bindings)
  (cond ((consp pattern)
         (and (aij$length-is 2 pattern)
              (cond ((eq (car pattern) 'quote) (aij$constant-test place (cadr pattern)))
                    ((and (eq (car pattern) 'quote~) (symbolp (cadr pattern)))
                     (list 'symbol-name-equal place (symbol-name (cadr pattern)))))))
        ((or (not (symbolp pattern)) (booleanp pattern) (keywordp pattern))
         (aij$constant-test place pattern))
        (t (let ((letters (coerce (symbol-name pattern) 'list))
                 (earlier (assoc-equal pattern bindings)))
             (cond ((and (eql (car letters) #\*) (eql (car (last letters)) #\*))
                    (list 'equal place pattern))
                   ((eql (car letters) #\!)
                    (list 'equal place
                          (intern-in-package-of-symbol (coerce (cdr letters) 'string) pattern)))
                   (earlier (list 'equal place (cadr earlier))))))))

(defbuiltin aij$constant-test (place value) t
  (list (cond ((symbolp value) 'eq) ((eqlablep value) 'eql) (t 'equal)) place (kwote value)))

;;; Errors and output

(defconst *base-10-chars* '(#\0 #\1 #\2 #\3 #\4 #\5 #\6 #\7 #\8 #\9))

(defmacro er (severity context str &rest args)
  (declare (xargs :guard (and (symbolp severity)
                              (member-equal (symbol-name severity)
                                            '("HARD" "HARD!" "HARD?" "HARD?!" "SOFT" "VERY-SOFT"))
                              (<= (len args) 10))))
  (let ((name (symbol-name severity))
        (alist (aij$format-arguments *base-10-chars* args)))
    (cond ((member-equal name '("HARD" "HARD!")) (list 'illegal context str alist))
          ((member-equal name '("HARD?" "HARD?!")) (list 'hard-error context str alist))
          ((equal name "SOFT") (list 'error1 context nil str alist 'state))
          (t (list 'error1-safe context str alist 'state)))))

(defmacro msg (str &rest args)
  (declare (xargs :guard (<= (len args) 10)))
  (list 'cons str (aij$format-arguments *base-10-chars* args)))

(defbuiltin aij$format-arguments (keys forms) (true-listp keys)
  (and (consp forms)
       (list 'cons
             (list 'cons (car keys) (car forms))
             (aij$format-arguments (cdr keys) (cdr forms)))))

(defmacro cw (str &rest args) (aij$comment 'fmt-to-comment-window str args))
(defmacro cw! (str &rest args) (aij$comment 'fmt-to-comment-window! str args))
(defmacro cw+ (str &rest args) (aij$comment 'fmt-to-comment-window+ str args))
(defmacro cw!+ (str &rest args) (aij$comment 'fmt-to-comment-window!+ str args))

(defbuiltin aij$comment (printer str args) (true-listp args)
  `(,printer ,str (pairlis2 *base-10-chars* (list ,@args)) 0 nil nil))

(defmacro assert$ (&whole whole test form)
  `(prog2$ (or ,test (er hard 'assert$ "Assertion failed:~%~x0" ',whole)) ,form))

(defmacro assert* (test form) `(and (mbt* ,test) ,form))

;;; Events

(defmacro defund (&rest definition) (cons 'defun definition))
(defmacro defn (name formals &rest rest) `(defun ,name ,formals (declare (xargs :guard t)) ,@rest))
(defmacro defnd (&rest definition) (cons 'defn definition))

(defmacro defun-inline (name formals &rest rest) (aij$define-aliased name formals rest "$INLINE"))
(defmacro defund-inline (&rest definition) (cons 'defun-inline definition))

(defmacro defun-notinline (name formals &rest rest)
  (aij$define-aliased name formals rest "$NOTINLINE"))

(defmacro defund-notinline (&rest definition) (cons 'defun-notinline definition))

(defbuiltin aij$define-aliased (name formals rest suffix) (and (true-listp rest) (stringp suffix))
  (if (and (symbolp name) (symbol-listp formals))
      (let ((function (add-suffix name suffix)))
        `(progn (defmacro ,name ,formals (list ',function ,@formals))
                (add-macro-alias ,name ,function)
                (defun ,function ,formals ,@rest)))
    (er hard? 'defun-inline "The name must be a symbol, and the formals a list of symbols.")))

(defmacro defabbrev (name formals &rest rest)
  (declare (xargs :guard (and (symbol-listp formals) (consp rest))))
  `(defmacro ,name ,formals
     (list* 'let
            (aij$bindings ',formals (list ,@formals))
            ',(if (and (stringp (car rest)) (cdr rest)) (cdr rest) rest))))

(defbuiltin aij$bindings (variables forms) (true-listp forms)
  (and (consp variables)
       (cons (list (car variables) (car forms)) (aij$bindings (cdr variables) (cdr forms)))))

;;; The functions that macros stand for, where a user names a function

(add-macro-alias + binary-+)
(add-macro-alias * binary-*)
(add-macro-alias logand binary-logand)
(add-macro-alias logior binary-logior)
(add-macro-alias logxor binary-logxor)
(add-macro-alias logeqv binary-logeqv)
(add-macro-alias real/rationalp rationalp)
(add-macro-alias first car)
(add-macro-alias rest cdr)
(add-macro-alias append binary-append)
(add-macro-alias fix-true-list true-list-fix)
(add-macro-alias digit-char-p our-digit-char-p)
(add-macro-alias intern intern-in-package-of-symbol)
(add-macro-alias hons-shrink-alist fast-alist-fork)
(add-macro-alias hons-shrink-alist! fast-alist-fork!)
