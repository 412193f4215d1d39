; The part of the exporter that finds declared types, code equations and tests.
;
; Where the user's input is at fault, the result is a string that completes a sentence about it.

(defun atjx-java-name (name wrld)
  ; The package JAVA need not exist.
  (and (find-non-hidden-package-entry "JAVA" (global-val 'known-package-alist wrld))
       (intern$ name "JAVA")))

(defun atjx-text (message)
  (fms-to-string "~@0" (list (cons #\0 message))))

; Declared types

(defun atjx-with-formals (entries wrld)
  (cond ((endp entries) nil)
        ((cdr entries)
         (let ((half (floor (len entries) 2)))
           (append (atjx-with-formals (take half entries) wrld)
                   (atjx-with-formals (nthcdr half entries) wrld))))
        (t (list (list* (caar entries) (formals (caar entries) wrld) (cdar entries))))))

(defun atjx-java-library-function-p (fn state)
  ; Whether FN is defined by a community book under kestrel/java.
  (let* ((wrld (w state))
         (number (and (function-symbolp fn wrld) (getpropc fn 'absolute-event-number nil wrld)))
         (book (and number
                    (car (global-val 'include-book-path (lookup-world-index 'event number wrld)))))
         (books (include-book-dir :system state))
         ; From 8.6 on, the name of a community book is (:system . relative-path).
         (path (if (and (consp book) (eq (car book) :system))
                   (concatenate 'string books (cdr book))
                 book)))
    (and (stringp path) (string-prefixp (concatenate 'string books "kestrel/java/") path))))

(defun atjx-java-library-functions (names state)
  (cond ((endp names) nil)
        ((cdr names)
         (let ((half (floor (len names) 2)))
           (append (atjx-java-library-functions (take half names) state)
                   (atjx-java-library-functions (nthcdr half names) state))))
        (t (let ((fn (intern$ (car names) "JAVA")))
             (and (atjx-java-library-function-p fn state) (list fn))))))

(defun atjx-types (model-names state)
  ; The community books' functions among MODEL-NAMES, then (name formals main-type other-types) for
  ; each function in the table that JAVA::ATJ-MAIN-FUNCTION-TYPE fills.
  (let* ((wrld (w state))
         (table (atjx-java-name "ATJ-FUNCTION-TYPE-INFO-TABLE" wrld)))
    (cons (and table (atjx-java-library-functions model-names state))
          (atjx-with-formals (table-alist table wrld) wrld))))

; Code equations

(defun atjx-stobj-free-p (fn wrld)
  (and (all-nils (getpropc fn 'stobjs-in nil wrld))
       (all-nils (getpropc fn 'stobjs-out nil wrld))))

(defun atjx-first-with-stobjs (fns wrld)
  (cond ((endp fns) nil)
        ((atjx-stobj-free-p (car fns) wrld) (atjx-first-with-stobjs (cdr fns) wrld))
        (t (car fns))))

(defun atjx-equation (name wrld)
  ; (function name body), where BODY is the right side of the theorem NAME, in the function's formals.
  (let ((theorem (and (symbolp name) (getpropc name 'theorem nil wrld))))
    (case-match theorem
      (nil "is not the name of a theorem")
      (('equal (fn . formals) body)
       (cond ((or (not (symbolp fn)) (eq fn 'quote))
              "does not have a call of a function on its left side")
             ((eq (car (get-event name wrld)) 'defaxiom) "is an axiom, which is not proved")
             ((not (and (symbol-listp formals) (no-duplicatesp-eq formals)))
              "does not have distinct variables as the arguments on its left side")
             ((not (subsetp-eq (all-vars body) formals))
              "has a variable on its right side that is not on its left")
             ((or (eq fn 'return-last) (assoc-eq fn *primitive-formals-and-guards*))
              "is about a primitive of ACL2")
             ; A theorem may copy a stobj, which code that updates it in place must never do.
             ((atjx-first-with-stobjs (cons fn (all-fnnames body)) wrld)
              "mentions a function that takes or returns a stobj")
             ((equal formals (formals fn wrld)) (list fn name body))
             (t (list fn name (cons (make-lambda formals body) (formals fn wrld))))))
      (& "does not have the shape (equal (f x ...) rhs)"))))

(defun atjx-equations (state)
  (and (boundp-global 'atjx-equations state) (@ atjx-equations)))

(defun atjx-add-equations (names refusals state)
  ; Gives (name . reason) for each of NAMES that is refused.
  (let* ((name (car names))
         (equation (atjx-equation name (w state)))
         (earlier (and (consp equation) (assoc-eq (car equation) (atjx-equations state)))))
    (cond ((endp names) (value (reverse refusals)))
          ((stringp equation) (atjx-add-equations (cdr names) (acons name equation refusals) state))
          ((and earlier (not (equal earlier equation)))
           (let ((reason (concatenate 'string "is about the same function as `"
                                      (symbol-name (cadr earlier)) "`")))
             (atjx-add-equations (cdr names) (acons name reason refusals) state)))
          (t (pprogn (f-put-global 'atjx-equations
                                   (add-to-set-equal equation (atjx-equations state))
                                   state)
                     (atjx-add-equations (cdr names) refusals state))))))

(defun atjx-declared-equations (entries)
  (cond ((endp entries) nil)
        ((cdar entries) (cons (caar entries) (atjx-declared-equations (cdr entries))))
        (t (atjx-declared-equations (cdr entries)))))

(defun atjx-use-equations (names state)
  ; (refusals . functions that now have an equation)
  (let ((declared (atjx-declared-equations (table-alist 'atj-equations (w state)))))
    (er-let* ((refusals (atjx-add-equations (revappend declared names) nil state)))
      (value (cons refusals (reverse (strip-cars (atjx-equations state))))))))

(defun atjx-equation-body (fn state)
  (caddr (assoc-eq fn (atjx-equations state))))

; The functions for which Kestrel's ATJ writes a method

(defun atjx-atj-calls (terms guards fns)
  ; ATJ translates one branch of each MBE, and only the last form of a PROG2$.
  (let ((term (car terms)))
    (cond ((endp terms) fns)
          ((cdr terms) (atjx-atj-calls (cdr terms) guards (atjx-atj-calls (list term) guards fns)))
          ((or (variablep term) (fquotep term)) fns)
          ((flambda-applicationp term)
           (atjx-atj-calls (cons (lambda-body (ffn-symb term)) (fargs term)) guards fns))
          ((eq (ffn-symb term) 'return-last)
           (let ((exec (and guards (equal (fargn term 1) ''mbe1-raw))))
             (atjx-atj-calls (list (if exec (fargn term 2) (fargn term 3))) guards fns)))
          (t (atjx-atj-calls (fargs term) guards (add-to-set-eq (ffn-symb term) fns))))))

(defun atjx-atj-reach (depth pending seen leaves guards wrld)
  ; Takes at most 2^DEPTH functions off PENDING. The bodies of LEAVES are not followed.
  (let ((fn (car pending)))
    (cond ((endp pending) (mv nil seen))
          ((< 0 depth)
           (mv-let (pending seen)
             (atjx-atj-reach (1- depth) pending seen leaves guards wrld)
             (atjx-atj-reach (1- depth) pending seen leaves guards wrld)))
          ((or (member-eq fn seen) (not (atjx-stobj-free-p fn wrld))) (mv (cdr pending) seen))
          (t (let ((body (and (not (member-eq fn leaves))
                              (getpropc fn 'unnormalized-body nil wrld))))
               (mv (append (and body (atjx-atj-calls (list body) guards nil)) (cdr pending))
                   (cons fn seen)))))))

(defun atjx-java-models (wrld)
  (append (cadr (getpropc (atjx-java-name "*ATJ-JPRIM-FNS*" wrld) 'const nil wrld))
          (cadr (getpropc (atjx-java-name "*ATJ-JPRIMARR-FNS*" wrld) 'const nil wrld))))

(defun atjx-atj-functions (targets guards state)
  (let ((models (and guards (atjx-java-models (w state))))
        ; With the primitives, which have no bodies, these are the natives of Kestrel's runtime.
        (natives '(nonnegative-integer-quotient string-append len char)))
    (mv-let (pending seen)
      (atjx-atj-reach 40 targets models (append natives (strip-cars (atjx-equations state)))
                      guards (w state))
      (declare (ignore pending))
      (reverse (butlast seen (len models))))))

; Tests

(mutual-recursion
 ; TRANS-EVAL refuses a translated term that takes multiple values apart as a list, and ACL2's
 ; evaluators for terms are untouchable. So TRANS-EVAL gets one call at a time.

 (defun atjx-evaluate-term (term bindings state)
   (cond ((variablep term) (value (cdr (assoc-eq term bindings))))
         ((fquotep term) (value (unquote term)))
         ((eq (ffn-symb term) 'if)
          (er-let* ((test (atjx-evaluate-term (fargn term 1) bindings state)))
            (atjx-evaluate-term (if test (fargn term 2) (fargn term 3)) bindings state)))
         ((member-eq (ffn-symb term) '(return-last mv-list))
          (er-progn (if (equal (fargn term 1) ''progn)
                        (atjx-evaluate-term (fargn term 2) bindings state)
                      (value nil))
                    (atjx-evaluate-term (car (last term)) bindings state)))
         (t (er-let* ((actuals (atjx-evaluate-terms (fargs term) bindings state)))
              (if (flambda-applicationp term)
                  (atjx-evaluate-term (lambda-body (ffn-symb term))
                                      (pairlis$ (lambda-formals (ffn-symb term)) actuals)
                                      state)
                (er-let* ((result (trans-eval (cons (ffn-symb term) (kwote-lst actuals))
                                              'tests state t)))
                  (value (cdr result))))))))

 (defun atjx-evaluate-terms (terms bindings state)
   (if (endp terms)
       (value nil)
     (er-let* ((front (atjx-evaluate-term (car terms) bindings state))
               (back (atjx-evaluate-terms (cdr terms) bindings state)))
       (value (cons front back))))))

(defun atjx-value (term guards name state)
  ; As a term, a call that returns several values has their list as its value.
  (mv-let (failed result state)
    (with-guard-checking-error-triple guards (atjx-evaluate-term term nil state))
    (if failed (er soft 'tests "The test ~x0 has no value." name) (value result))))

(defun atjx-expected (name fn arguments guards state)
  ; (function arguments value). ACL2 may be unable to run a function that has an equation.
  (let* ((formals (formals fn (w state)))
         (quoted (kwote-lst arguments))
         (guard (make-lambda formals (if guards (getpropc fn 'guard *t*) *t*)))
         (body (atjx-equation-body fn state))
         (call (cons (if body (make-lambda formals body) fn) quoted)))
    (er-let* ((holds (atjx-value (cons guard quoted) nil name state)))
      (if holds
          (er-let* ((result (atjx-value call (and guards (not body)) name state)))
            (value (list fn arguments result)))
        (value "violates the guard of its function")))))

(defun atjx-test (name form targets guards state)
  (mv-let (failed term)
    (translate-cmp form t nil nil 'tests (w state) (default-state-vars t))
    (cond (failed (value (concatenate 'string "is not a term" (atjx-text term))))
          ((not (and (consp term) (member-equal (car term) targets)))
           (value "is not a call of a target function"))
          ((all-vars term) (value "has a variable"))
          ((atjx-first-with-stobjs (all-fnnames term) (w state))
           (value "calls a function that takes or returns a stobj"))
          (t (er-let* ((arguments (atjx-value (make-true-list-cons-nest (fargs term))
                                              t name state)))
               (atjx-expected name (car term) arguments guards state))))))

(defun atjx-each-test (tests targets guards state)
  (cond ((endp tests) (value nil))
        ((cdr tests)
         (let ((half (floor (len tests) 2)))
           (er-let* ((front (atjx-each-test (take half tests) targets guards state))
                     (back (atjx-each-test (nthcdr half tests) targets guards state)))
             (value (append front back)))))
        (t (er-let* ((test (atjx-test (caar tests) (cadar tests) targets guards state)))
             (value (acons (caar tests) test nil))))))

(defun atjx-tests (form targets guards state)
  ; (name function arguments value) for each test in the value of FORM.
  (er-let* ((tests (trans-eval form 'tests state t)))
    (if (doublet-listp (cdr tests))
        (atjx-each-test (cdr tests) targets guards state)
      (value "are not a list of the form ((name call) ...)"))))
