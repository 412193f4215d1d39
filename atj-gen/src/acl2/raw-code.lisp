; The part of the exporter that finds functions whose raw Lisp code is not their definition.

(defconst *atjx-effectful-functions*
  ; These are called for an effect that their logical bodies lack.
  '(sys-call setenv$ sleep wormhole1 wormhole-eval))

(defun atjx-get-global (name state)
  (and (boundp-global name state) (get-global name state)))

(defun atjx-accepts-logical-body-p (fn cause state)
  ; Whether the user has asked for the logical body of FN, despite the raw code of CAUSE.
  (let ((listed (atjx-get-global 'atjx-logical-bodies state)))
    (if (eq listed t)
        (getpropc fn 'unnormalized-body)
      (or (member-eq fn listed) (member-eq cause listed)))))

(defun atjx-raw-code-obstacle (fn state)
  ; Why the raw Lisp code that ACL2 itself gives FN keeps it from running outside ACL2, if it does.
  (and (or (member-eq fn *atjx-effectful-functions*)
           (member-eq fn *initial-program-fns-with-raw-code*))
       (not (atjx-accepts-logical-body-p fn fn state))
       "works through raw Lisp code"))

; Redefinition under a trust tag

(defun atjx-command (form state)
  ; Runs FORM as if at the prompt, and fails if it does.
  (er-let* ((result (trans-eval form 'load state t)))
    (mv (and (equal (car result) *error-triple-sig*) (cadr result)) nil state)))

(defun atjx-initial-world (wrld)
  ; The tail of WRLD that has only ACL2's own definitions.
  (lookup-world-index 'command
                      (access command-number-baseline-info
                              (global-val 'command-number-baseline-info wrld)
                              :original)
                      wrld))

(defun atjx-run-raw-lisp (text state)
  ; The value of the last form in TEXT. The tag is the one that the caller of JAVA::ATJ has allowed.
  (revert-world
   (er-progn
    (atjx-command '(defttag :oslib) state)
    (atjx-command `(progn! (set-raw-mode t)
                           (with-input-from-string (input ,text)
                             (loop with *package* = (find-package "ACL2")
                                   for form = (read input nil input)
                                   until (eq form input)
                                   do (f-put-global 'atjx-raw-value (eval form) state))))
                  state)
    (value (@ atjx-raw-value)))))

(defun atjx-has-foreign-book-p (books)
  ; Whether BOOKS has any but those that define JAVA::ATJ. NIL stands for the top level.
  (and books
       (or (not (and (stringp (car books))
                     (or (terminal-substringp "/generator.lisp" (car books) 14
                                              (1- (length (car books))))
                         (terminal-substringp "/atj.lisp" (car books) 8
                                              (1- (length (car books)))))))
           (atjx-has-foreign-book-p (cdr books)))))

(defun atjx-find-redefinitions (text state)
  ; TEXT is that of redefinitions.lsp. The world forgets a tag in a MAKE-EVENT, but atj sees its note.
  (let ((tags (remove1-assoc-eq :atjx-prompt (global-val 'ttags-seen (w state)))))
    (er-let* ((entries (if (or (atjx-get-global 'atjx-saw-trust-tag state)
                               (remove1-assoc-eq :oslib tags)
                               (atjx-has-foreign-book-p (cdr (assoc-eq :oslib tags))))
                           (atjx-run-raw-lisp text state)
                         (value nil))))
      (pprogn (f-put-global 'atjx-redefinitions entries state) (value nil)))))

(defun atjx-redefinition (fn entries state)
  ; The first (cause . substitute) of FN in ENTRIES that keeps its logical body from running.
  (let ((entry (assoc-eq fn entries)))
    (cond ((null entry) nil)
          ((or (eq (cddr entry) :logic) (atjx-accepts-logical-body-p fn (cadr entry) state))
           (atjx-redefinition fn (cdr (member-equal entry entries)) state))
          (t (cdr entry)))))

(defun atjx-redefined-body (fn state)
  ; What the exporter gives as the body of FN, if a trust tag rules out its logical body.
  (let* ((wrld (w state))
         (entry (atjx-redefinition fn (atjx-get-global 'atjx-redefinitions state) state))
         (cause (car entry))
         (formals (and entry (formals fn wrld))))
    (cond ((null entry) nil)
          ; Such a function has a better reason not to run. Java may implement a constrained one.
          ((or (member-eq 'state formals)
               (and (getpropc fn 'constrainedp nil wrld) (not (attachment-pair fn wrld))))
           nil)
          ((null (cdr entry))
           (list :unavailable
                 (concatenate 'string
                              (if (eq cause fn)
                                  "is"
                                (concatenate 'string "uses `" (symbol-name cause) "`,"))
                              " redefined in raw Lisp under a trust tag (see `--logical-body`)")))
          ((eq (cdr entry) :zero-and-stobj) (list :term `(cons '0 (cons ,(car formals) 'nil))))
          ((eq (cdr entry) :error)
           (list :term `(return-last
                         'progn
                         (hard-error ',fn '"A trust tag redefines this function in raw Lisp." 'nil)
                         ,(getpropc fn 'unnormalized-body nil wrld))))
          (t (list :term (cdr entry))))))

(defun atjx-accepted-redefinitions (entries state)
  ; The functions of ENTRIES that run by their logical bodies all the same.
  (cond ((endp entries) nil)
        ((cdr entries)
         (let ((half (floor (len entries) 2)))
           (append (atjx-accepted-redefinitions (take half entries) state)
                   (atjx-accepted-redefinitions (nthcdr half entries) state))))
        ((atjx-redefinition (caar entries) (@ atjx-redefinitions) state) nil)
        (t (list (caar entries)))))
