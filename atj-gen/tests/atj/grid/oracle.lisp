; Asks ACL2 about its own functions. QUESTIONS.LSP holds a pool of values, then rows
; (FUNCTION CASE ...), where a case lists each argument's place in the pool. For each row,
; ANSWERS.LSP gets a list with an entry per case: (GUARD-HOLDS VALUE), or (GUARD-HOLDS) if the call
; is an error, or NIL if the guard is an error, or if this ACL2 is known to get the case wrong or to
; differ from ACL2 8.7.

(set-slow-alist-action nil)

; Raw Lisp is only for its loops. The values come from ACL2's evaluator, with guard checking off.
:q

; The logic can make new symbols in COMMON-LISP, which SBCL locks.
#+sbcl (sb-ext:unlock-package "COMMON-LISP")

(defun grid-largep (x) (and (integerp x) (> (abs x) 256)))

(defun grid-host-fault-p (fn arguments)
  (let ((x (first arguments))
        (y (car (last arguments)))
        (gcl (member :gcl *features*)))
    (case fn
      ;; GCL 2.6 traps or rounds wrongly when a division meets -2^63, even as a negated divisor.
      ((floor ceiling truncate round mod rem mod-expt)
       (and gcl
            (rationalp x)
            (rationalp y)
            (member (- (expt 2 63))
                    (list x (* (numerator x) (denominator y)) (- (* y (denominator x)))))))
      ;; A number that ends a fast alist is taken for the size of its table.
      ((fast-alist-fork fast-alist-fork! fast-alist-clean fast-alist-clean! hons-acons hons-acons!)
       (grid-largep y))
      ;; Lisp overflows when it compares a df with a rational that is larger than any.
      ((df<-fn df=-fn df/=-fn) (member (expt 2 1024) arguments))
      ;; SBCL 2.2 truncates a subnormal result, and makes the upper case of code 255 code 376.
      ((to-df to-dfp rize df-rationalize) (and (rationalp x) (< 0 (abs x) (expt 2 -1022))))
      ((char-upcase lower-case-p) (eql x (code-char 255)))
      ;; SBCL counts up to the index, even past the end of the list.
      ((nth char) (and (not gcl) (some #'grid-largep arguments))))))

(defun grid-non-standard-p (x)
  (cond ((consp x) (or (grid-non-standard-p (car x)) (grid-non-standard-p (cdr x))))
        ((stringp x) (some #'grid-non-standard-p x))
        (t (and (characterp x) (not (standard-char-p x))))))

; The prelude follows ACL2 8.7, except where that has a bug.
(defun grid-release-differs-p (fn arguments guard-holds wrld)
  (let ((is-8.5 (not (function-symbolp 'dfp wrld)))
        (is-development (equal (symbol-package-name 'expt) "ACL2")))
    (case fn
      ;; After 8.5 the logic does not define these outside their guards.
      ((alpha-char-p upper-case-p lower-case-p char-upcase char-downcase char-equal string-equal
        string-upcase string-downcase assoc-string-equal)
       (if is-8.5 (grid-non-standard-p arguments) (not guard-holds)))
      (explode-atom (and is-8.5 (consp (first arguments))))
      ((packn packn1 packn-pos) (and is-8.5 (not guard-holds)))
      (zpf (and is-8.5 (integerp (first arguments)) (<= (expt 2 29) (first arguments))))
      (search-fn (and (eq (fourth arguments) 'eql) (not is-development)))
      (count-fn is-development)
      ;; Outside the guard, the logic of BOOLE$ runs, whose value on *BOOLE-SET* is the bug.
      (boole$ (and (eql (first arguments) 14) (not guard-holds))))))

; Host Lisps have their own names for some characters, so each is written as (:CHARACTER . CODE).
(defun grid-printable (x)
  (cond ((characterp x) (cons :character (char-code x)))
        ((atom x) x)
        (t (nconc (loop for rest on x collect (grid-printable (car rest)))
                  (grid-printable (cdr (last x)))))))

(defun grid-logical-value (term alist wrld)
  (ignore-errors
   (mv-let (failed value)
     (ev-w term alist wrld nil nil t t nil)
     (and (not failed) (list (grid-printable value))))))

(defun grid-row (fn cases pool wrld)
  (loop with formals = (getpropc fn 'formals nil wrld)
        for places in cases
        for arguments = (loop for place in places collect (nth place pool))
        for alist = (pairlis$ formals arguments)
        for guard = (and (function-symbolp fn wrld)
                         (not (grid-host-fault-p fn arguments))
                         (grid-logical-value (guard fn nil wrld) alist wrld))
        collect (and guard
                     (not (grid-release-differs-p fn arguments (car guard) wrld))
                     (cons (and (car guard) t) (grid-logical-value (cons fn formals) alist wrld)))))

(let* ((state *the-live-state*)
       (in (open-input-channel "questions.lsp" :object state))
       (out (open-output-channel "answers.lsp" :object state)))
  (flet ((next () (mv-let (eof object state) (read-object in state) (and state (not eof) object))))
    (loop with pool = (next)
          for row = (next)
          while row
          do (print-object$ (grid-row (car row) (cdr row) pool (w state)) out state)))
  (close-output-channel out state))
