; The exporter: writes translated definitions out of ACL2's world.
;
; The atj command sends requests to ATJX-SERVE, in files. Each reply is written by
; SERIALIZE-WRITE, which keeps the sharing in constants. Only ACL2's own functions are used, so
; this loads on any host Lisp, with no other book.
;
; GCL interprets this code, with no tail calls and a small stack. So the heavy work is left to
; built-in functions, and a loop whose length depends on the book recurs by halves.

; Definitions

(defconst *atjx-aborting-functions*
  ; In the logic these return nil. In ACL2 they never return.
  '(abort! p! break$ good-bye-fn))

(defconst *atjx-unspecified-applications*
  ; APPLY$ gets to these only with what it cannot apply.
  '(apply$-prim apply$-userfn untame-apply$ untame-ev$))

(defun atjx-obstacle (fn state)
  ; Why FN cannot run outside ACL2, if it cannot: the rest of a sentence that starts with its name.
  (let* ((wrld (w state))
         (stobjs (remove nil (append (getpropc fn 'stobjs-in nil wrld)
                                     (getpropc fn 'stobjs-out nil wrld)))))
    (cond ((member-eq 'state stobjs) "needs `state`")
          ((attachment-pair fn wrld) nil)
          ((getpropc fn 'non-executablep nil wrld) "is non-executable")
          ((getpropc fn 'constrainedp nil wrld) "is constrained, and has no attachment")
          (t (atjx-raw-code-obstacle fn state)))))

(defun atjx-source-body (form fn state)
  (mv-let (failed term)
    (translate-cmp form t nil t fn (w state) (default-state-vars t))
    (if failed (list :unavailable "is internal to ACL2") (list :term term))))

(defun atjx-term-body (fn state)
  (let* ((wrld (w state))
         (body (getpropc fn 'unnormalized-body nil wrld))
         (invoked (atjx-memoize-option :invoke fn wrld))
         (total (atjx-memoize-option :total fn wrld))
         (source (cond (total (cltl-def-memoize-partial fn total wrld))
                       ; The world keeps only the source of a built-in function in program mode.
                       ((not body) (cltl-def-from-name fn wrld)))))
    (cond (source (atjx-source-body (car (last source)) fn state))
          ((not body) (list :unavailable "has no body"))
          ; The logic of the function that is invoked may call FN.
          (invoked (list :term `(return-last 'mbe1-raw (,invoked ,@(formals fn wrld)) ,body)))
          (t (list :term body)))))

(defconst *atjx-apply-lambda-source*
  ; The raw Lisp of APPLY$-LAMBDA checks the guard that the lambda declares.
  '(prog2$ (mbe :logic nil
                :exec (let* ((declarations (and (eql (len fn) 4) (true-list-fix (third fn))))
                             (options (cdr (hons-assoc-equal 'xargs declarations)))
                             (guard (cadr (assoc-keyword :guard options))))
                        (and guard
                             (tamep guard)
                             (ec-call (check-dcl-guardian (ev$ guard (pairlis$ (second fn) args))
                                                          guard)))))
           (ev$ (lambda-object-body fn) (ec-call (pairlis$ (lambda-object-formals fn) args)))))

(defun atjx-case-characters (fn code)
  ; A character for each code from CODE on: the host Lisp's value of FN, or else #\1 or #\0.
  (and (< code 256)
       (let* ((x (code-char code))
              (result (case fn
                        (char-upcase (char-upcase x))
                        (char-downcase (char-downcase x))
                        (alpha-char-p (if (alpha-char-p x) #\1 #\0))
                        (upper-case-p (if (upper-case-p x) #\1 #\0))
                        (t (if (lower-case-p x) #\1 #\0)))))
         ; Some releases of SBCL convert code 255 to a character that ACL2 does not have.
         (cons (if (< (char-code result) 256) result x) (atjx-case-characters fn (1+ code))))))

(defun atjx-case-table (fn)
  (kwote (coerce (atjx-case-characters fn 0) 'string)))

(defun atjx-case-body (fn state)
  ; From ACL2 8.6 on, the host Lisp decides the case of the characters that are not standard.
  (and (function-symbolp 'char-upcase-non-standard (w state))
       (let ((x (car (formals fn (w state)))))
         (case fn
           ((char-upcase char-downcase) `(:term (char ,(atjx-case-table fn) (char-code ,x))))
           ((alpha-char-p upper-case-p lower-case-p)
            `(:term (equal (char ,(atjx-case-table fn) (char-code ,x)) '#\1)))
           (string-upcase `(:term (:map-string ,(atjx-case-table 'char-upcase) ,x)))
           (string-downcase `(:term (:map-string ,(atjx-case-table 'char-downcase) ,x)))
           (string-equal (atjx-term-body fn state))))))

(defun atjx-body (fn natives state)
  (let ((wrld (w state)))
    (cond ((atjx-equation-body fn state) (list :term (atjx-equation-body fn state)))
          ((atjx-redefined-body fn state))
          ((and (getpropc fn 'predefined nil wrld) (member-equal (symbol-name fn) natives))
           (or (atjx-case-body fn state) (list :native nil)))
          ((and (eq fn 'df-pi) (getpropc fn 'predefined nil wrld))
           (list :term (getpropc '*df-pi* 'const nil wrld)))
          ((eq fn 'apply$-lambda) (atjx-source-body *atjx-apply-lambda-source* fn state))
          ((member-eq fn *atjx-aborting-functions*)
           (list :term `(hard-error ',fn '"Evaluation was aborted." 'nil)))
          ((eq fn 'throw-nonexec-error)
           (list :term '(hard-error fn '"ACL2 cannot execute this code." 'nil)))
          ((member-eq fn *atjx-unspecified-applications*)
           (list :term `(hard-error 'apply$ '"~x0 has no badge, is not tame, or cannot run."
                                    (cons (cons '#\0 ,(car (formals fn wrld))) 'nil))))
          ((eq fn 'badge-userfn)
           (list :term `(or (cdr (assoc-equal fn ',(atjx-user-badges wrld)))
                            (hard-error 'badge '"~x0 has no badge." (cons (cons '#\0 fn) 'nil)))))
          (t (let ((obstacle (atjx-obstacle fn state))
                   (primitive (atjx-stobj-primitive fn wrld))
                   (attachment (attachment-pair fn wrld)))
               (cond (obstacle (list :unavailable obstacle))
                     (primitive (list :stobj primitive))
                     (attachment (list :attached (cdr attachment)))
                     (t (atjx-term-body fn state))))))))

(defun atjx-definition (fn natives state)
  ; (mv (name formals guard class stobjs-in stobjs-out risk memo body-kind body) callees)
  (let* ((wrld (w state))
         (body (atjx-body fn natives state))
         (stobjs (set-difference-eq (getpropc fn 'stobjs-in nil wrld) '(nil :df)))
         (guard (cond ((eq (car body) :unavailable) *t*)
                      ; The rest of its guard always holds, and could overflow if it were evaluated.
                      ((and (eq fn 'df-tanh-fn) (eq (car body) :native))
                       (cons 'dfp (formals fn wrld)))
                      (t (getpropc fn 'guard *t* wrld)))))
    (mv (list* fn
               (formals fn wrld)
               guard
               (if (atjx-equation-body fn state) :equation (symbol-class fn wrld))
               (getpropc fn 'stobjs-in nil wrld)
               (or (getpropc fn 'stobjs-out nil wrld) '(nil))
               (getpropc fn 'invariant-risk nil wrld)
               (atjx-memo-condition fn wrld)
               body)
        (append (strip-cdrs (atjx-creators stobjs wrld))
                (all-fnnames1 nil guard (case (car body)
                                          (:term (all-fnnames (cadr body)))
                                          (:stobj (and (eq (caadr body) :export) (cdadr body)))
                                          (:attached (cdr body))))))))

(defun atjx-reach (depth work natives state)
  ; WORK is (pending seen definitions), where SEEN is a fast alist. This takes at most 2^DEPTH
  ; functions off PENDING. With multiple values in place of a list, GCL runs out of stack.
  (let ((pending (first work)) (seen (second work)) (definitions (third work)))
    (cond ((endp pending) work)
          ((< 0 depth)
           (atjx-reach (1- depth) (atjx-reach (1- depth) work natives state) natives state))
          ((or (hons-get (car pending) seen)
               (not (function-symbolp (car pending) (w state))))
           (list (cdr pending) seen definitions))
          (t (mv-let (definition callees)
               (atjx-definition (car pending) natives state)
               (list (append callees (cdr pending))
                     (hons-acons (car pending) t seen)
                     (cons definition definitions)))))))

(defun atjx-native-names (natives)
  ; Releases differ in the package of a built-in function. A keyword names no function.
  (cond ((endp natives) nil)
        ((keywordp (car natives)) (atjx-native-names (cdr natives)))
        (t (cons (symbol-name (car natives)) (atjx-native-names (cdr natives))))))

(defun atjx-definitions (roots known natives state)
  ; The functions that ROOTS reach in any branch or guard, short of those that are KNOWN.
  (let* ((seen (make-fast-alist (pairlis$ (cons 'return-last known) nil)))
         (work (atjx-reach 40 (list roots seen nil) (atjx-native-names natives) state)))
    (prog2$ (fast-alist-free (second work)) (reverse (third work)))))

(defun atjx-macros-and-constants (names wrld)
  ; (name lambda-list guard body) for a macro, and (name value) for a constant.
  (cond ((endp names) nil)
        ((cdr names)
         (let ((half (floor (len names) 2)))
           (append (atjx-macros-and-constants (take half names) wrld)
                   (atjx-macros-and-constants (nthcdr half names) wrld))))
        ((getpropc (car names) 'const nil wrld)
         (list (list (car names) (unquote (getpropc (car names) 'const nil wrld)))))
        (t (list (list (car names)
                       (macro-args (car names) wrld)
                       (getpropc (car names) 'guard *t* wrld)
                       (getpropc (car names) 'macro-body nil wrld))))))

; Requests

(defun atjx-translate (form state)
  ; (term stobjs-and-creators stobjs-out)
  (mv-let (failed term bindings state)
    (translate1 form :stobjs-out '((:stobjs-out . :stobjs-out)) t 'top-level (w state) state)
    (let ((variables (and (not failed) (all-vars term)))
          (outputs (and (not failed) (translate-deref :stobjs-out bindings))))
      (cond (failed (mv t nil state))
            ((or (member-eq 'state variables) (atom outputs)) (value (list term nil nil)))
            ((subsetp-eq outputs (list* nil :df variables))
             (value (list term (atjx-creators variables (w state)) outputs)))
            (t (er soft 'top-level "A form cannot create a stobj."))))))

(defun atjx-has-recognizer (fns wrld)
  (and fns (or (stobj-recognizer-p (car fns) wrld) (atjx-has-recognizer (cdr fns) wrld))))

(defun atjx-recognizes-children (fn wrld)
  ; Whether FN is the recognizer of a field that holds stobjs.
  (and (symbolp fn)
       (getpropc fn 'stobj-function nil wrld)
       (equal (stobjs-in fn wrld) '(nil))
       (atjx-has-recognizer (all-fnnames (body fn nil wrld)) wrld)))

(defun atjx-evaluate (form checking state)
  ; The value of FORM, with guard checking set to CHECKING. Several values are a list.
  (if (and (consp form) (atjx-recognizes-children (car form) (w state)))
      (er soft 'top-level "On a child that is not live, the raw Lisp of ~x0 may not be its logic."
          (car form))
    (er-let* ((result (with-guard-checking-error-triple checking
                        (trans-eval form 'top-level state t))))
      (value (cdr result)))))

(defun atjx-answer (request state)
  (let ((wrld (w state)))
    (case-match request
      ((':stobj name) (value (atjx-stobj name wrld)))
      ((':badges) (value (atjx-badges wrld)))
      ((':aliases) (value (macro-aliases wrld)))
      ((':translate form) (atjx-translate form state))
      ((':tests form targets guards) (atjx-tests form targets guards state))
      ((':equations names) (atjx-use-equations names state))
      ((':evaluate form checking) (atjx-evaluate form checking state))
      ((':definitions roots known natives) (value (atjx-definitions roots known natives state)))
      ((':macros-and-constants names) (value (atjx-macros-and-constants names wrld)))
      (& (atjx-answer-loading request state)))))

(defun atjx-serve (request-file reply-file state)
  ; Writes no reply on failure: ACL2 has then printed the cause.
  (er-let* ((requests (read-file request-file state))
            (reply (atjx-answer (car requests) state)))
    (pprogn (serialize-write reply-file (list reply))
            (value :invisible))))
