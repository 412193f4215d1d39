; Raw Lisp that finds the functions whose code a trust tag has replaced.
;
; ACL2 records only what INCLUDE-RAW replaces. So this compares each installed function, macro and
; constant with the definition that the world gave to Lisp. That needs no hook, and so works on a
; world that was loaded earlier, as that of JAVA::ATJ is.
;
; The value of the last form is a list of (function cause . substitute). CAUSE is the redefined name:
; the function itself, or a macro or constant that it uses. SUBSTITUTE is nil, or as in the table below.

(defparameter *atjx-community-redefinitions*
  ; (book package substitute name ...). The substitute :LOGIC says that the raw code has the value of
  ; the logical body. :ERROR says that it reaches outside the model, so that a call must fail when
  ; it is made. :ZERO-AND-STOBJ says that it returns 0 and its argument. Any other is a term that
  ; does what the raw code does.
  '(("centaur/aig/aig-vars-fast" "ACL2" :logic aig-vars-unordered aig-vars-unordered-list
     aig-vars-1pass aig-vars-fast aigtab-collect-vars accumulate-aig-vars-fast)
    ("centaur/aig/bddify" "ACL2" :logic count-branches-to)
    ("centaur/aignet/from-hons-aig-fast" "AIGNET" :logic aiglist-to-aignet-top)
    ("centaur/esim/vltoe/emodwire" "VL2014" :logic vl-emodwire-encode vl-emodwire-decode
     vl-emodwire-scan$inline)
    ("centaur/misc/fast-alist-pop" "ACL2" :logic fast-alist-pop fast-alist-pop*)
    ("centaur/misc/memory-mgmt" "ACL2" :logic set-max-mem maybe-wash-memory-fn
     last-chance-wash-memory-fn hons-analyze-memory print-quick-memory-summary)
    ; Only functions on STATE can read what these write.
    ("centaur/misc/sneaky-load" "ACL2" :logic sneaky-mutate sneaky-delete sneaky-clear)
    ("centaur/nrev/fast" "NREV" :logic nrev$c-copy nrev$c-finish nrev$c-push nrev$c-set-hint)
    ("centaur/vl/loader/preprocessor/top" "VL" :logic vl-ppst-unsound-nreverse-acc)
    ("centaur/vl/util/cw-unformatted" "ACL2"
     (fmt-to-comment-window! '"~S0" (cons (cons '#\0 x) 'nil) '0 'nil 'nil) cw-unformatted)
    ("centaur/vl/util/echars" "VL" :logic vl-echarlist->string)
    ("centaur/vl/util/gc" "VL" :logic vl-gc set-vl-gc-baseline set-vl-gc-threshold)
    ("centaur/vl2014/util/cw-unformatted" "ACL2"
     (fmt-to-comment-window! '"~S0" (cons (cons '#\0 x) 'nil) '0 'nil 'nil) cw-unformatted)
    ("centaur/vl2014/util/echars" "VL2014" :logic vl-echarlist->string)
    ("centaur/vl2014/util/gc" "VL2014" :logic vl-gc set-vl-gc-baseline set-vl-gc-threshold)
    ("centaur/vl2014/util/printedlist" "VL2014" :logic vl-printedlist->string)
    ("misc/profiling" "ACL2" :logic with-profiling-raw with-sprofiling-internal-raw)
    ("projects/x86isa/machine/other-non-det" "X86ISA" :error hw_rnd_gen$notinline)
    ("projects/x86isa/machine/register-readers-and-writers" "X86ISA" :zero-and-stobj
     undef-flg$notinline undef-read$notinline)
    ("projects/x86isa/machine/syscalls" "X86ISA" :error env-read$notinline env-write$notinline
     read-x86-file-des$notinline write-x86-file-des$notinline delete-x86-file-des$notinline
     read-x86-file-contents$notinline write-x86-file-contents$notinline
     delete-x86-file-contents$notinline pop-x86-oracle$notinline syscall-read$notinline
     syscall-write$notinline syscall-open$notinline syscall-close$notinline syscall-lseek$notinline
     syscall-fadvise64$notinline syscall-link$notinline syscall-unlink$notinline
     syscall-dup$notinline syscall-dup2$notinline syscall-dup3$notinline syscall-fcntl$notinline
     syscall-truncate$notinline syscall-ftruncate$notinline syscall-stat$notinline
     syscall-fstat$notinline syscall-lstat$notinline)
    ("projects/x86isa/machine/tty" "X86ISA" :error write-tty read-tty)
    ("std/bitsets/bignum-extract-opt" "BITSETS" :logic bignum-extract)
    ("std/bitsets/bitsets-opt" "BITSETS" :logic bitset-members ttag-bitset-members)
    ("std/strings/fast-cat" "STR" :logic fast-string-append fast-string-append-lst rchars-to-string
     printtree->str1)
    ("tools/oracle-time" "ACL2" :logic oracle-time-exec-raw)
    ("tools/time-dollar-with-gc" "ACL2" :logic time$-with-gc1-raw)))

(defparameter *atjx-reclassified* (make-hash-table :test 'eq))

; What the host Lisp knows of a function object

(defun atjx-retained-source (code)
  ; (formals . body), if CODE did not come from a compiled file.
  #+gcl (and (consp code)
             (case (car code)
               (lambda (cdr code))
               (si::lambda-block (cddr code))
               (si::lambda-closure (cddddr code))
               (t (cdr (cddddr code)))))
  #-gcl (let* ((source (function-lambda-expression code))
               (final (car (last source))))
          (cond ((not (eq (car source) 'lambda)) nil)
                ((and (consp final) (eq (car final) 'block)) (cons (cadr source) (cddr final)))
                (t (cdr source)))))

(defun atjx-code-name (code)
  #+gcl (if (consp code) (cadr code) (si::compiled-function-name code))
  #-gcl (nth-value 2 (function-lambda-expression code)))

(defun atjx-code-file (code)
  (declare (ignorable code))
  #+sbcl (sb-c::debug-source-namestring
          (sb-c::debug-info-source
           (sb-kernel:%code-debug-info (sb-kernel:fun-code-header (sb-kernel:%fun-fun code)))))
  #-sbcl nil)

(defun atjx-in-saved-image-p (code)
  ; GCL cannot tell, but has compiled all of ACL2's own functions.
  (declare (ignorable code))
  #+sbcl (eql (sb-kernel:generation-of code) sb-vm:+pseudo-static-generation+)
  #+gcl (atom code)
  #-(or sbcl gcl) t)

(defun atjx-installed-code (name)
  ; MEMOIZE puts a wrapper in place of the function.
  (let ((code (or (macro-function name) (and (fboundp name) (symbol-function name))))
        (entry (gethash name *memoize-info-ht*)))
    (if (and entry (eq code (access memoize-info-ht-entry entry :memoized-fn)))
        (access memoize-info-ht-entry entry :old-fn)
      code)))

; Comparison with the world

(defun atjx-without-declarations (body)
  (loop while (and (cdr body) (or (stringp (car body))
                                  (and (consp (car body)) (eq (caar body) 'declare))))
        do (pop body))
  body)

(defun atjx-source-matches-p (source definition)
  (if (eq (car definition) 'defun)
      (and (equal (car source) (caddr definition))
           (equal (atjx-without-declarations (cdr source))
                  (atjx-without-declarations (cdddr definition))))
    ; Each Lisp wraps the body of a macro in its own way.
    (let ((expected (car (last (if (eq (car definition) 'defabbrev)
                                   (funcall (macro-function 'defabbrev) definition nil)
                                 definition)))))
      (loop for form = (car (last source)) then (car (last form))
            thereis (equal form expected)
            while (consp form)))))

(defun atjx-compiled-with-book-p (name code wrld)
  ; Whether CODE, which has no source, can be from the compiled file of a book.
  (declare (ignorable name code wrld))
  #+sbcl (let ((file (or (atjx-code-file code) "")))
           (or (search "@expansion.lsp" file)
               (and (equal (pathname-type file) "lisp")
                    (or (search (include-book-dir :system *the-live-state*) file)
                        (find (pathname-name file) (global-val 'include-book-alist wrld)
                              :key #'caddr :test #'equal)))))
  ; ACL2 compiles a function with its executable counterpart, which VERIFY-TERMINATION replaces.
  #+gcl (or (not (fboundp (*1*-symbol name)))
            (atom (symbol-function (*1*-symbol name)))
            (gethash name *atjx-reclassified*))
  #-(or sbcl gcl) t)

(defun atjx-built-in-intact-p (name)
  ; The raw code of a built-in is often not its logical definition, so it has no expected source.
  (let ((code (and (not (special-operator-p name)) (atjx-installed-code name))))
    (or (null code)
        (and (atjx-in-saved-image-p code)
             (or (macro-function name)
                 (and (eq (atjx-code-name code) name)
                      (let ((expander (compiler-macro-function name)))
                        (or (null expander) (atjx-in-saved-image-p expander)))))))))

(defun atjx-intact-p (definition wrld)
  ; Whether Lisp still has DEFINITION, which is a DEFUN, DEFMACRO, DEFABBREV or DEFCONST.
  (let* ((name (cadr definition))
         (code (atjx-installed-code name))
         (is-function (eq (car definition) 'defun)))
    (cond ((eq (car definition) 'defconst)
           (or (not (boundp name)) (equal (symbol-value name) (cadddr definition))))
          ((or (null code) (eq is-function (and (macro-function name) t))) nil)
          ((compiler-macro-function name) nil)
          (t (let ((source (atjx-retained-source code)))
               (if source
                   (atjx-source-matches-p source definition)
                 (and (or (not is-function) (eq (atjx-code-name code) name))
                      (atjx-compiled-with-book-p name code wrld))))))))

(defun atjx-raw-definitions (wrld)
  ; The latest form that ACL2 has given to Lisp for each name: those of books, and then ACL2's own.
  (let ((seen (make-hash-table :test 'eq :size 65536))
        (last-built-in (global-val 'cltl-command (atjx-initial-world wrld)))
        (definitions nil)
        (of-books nil))
    (flet ((add (kind definition)
             (unless (gethash (car definition) seen)
               (setf (gethash (car definition) seen) t)
               (push (cons kind definition) definitions))))
      (dolist (command (cdr (assoc 'global-value (get 'cltl-command *current-acl2-world-key*))))
        (when (eq command last-built-in) (shiftf of-books definitions nil))
        (case (and (consp command) (car command))
          ; VERIFY-TERMINATION leaves the code as it was.
          (defuns (dolist (definition (cdddr command))
                    (if (eq (caddr command) 'reclassifying)
                        (setf (gethash (car definition) *atjx-reclassified*) t)
                      (add 'defun definition))))
          ((defmacro defconst) (add (car command) (cdr command)))
          (defabsstobj (dolist (definition (nth 4 command)) (add 'defmacro definition)))
          (defstobj (dolist (definition (nth 4 command))
                      (if (member *stobj-inline-declare* definition :test #'equal)
                          (add 'defabbrev (remove-stobj-inline-declare definition))
                        (add 'defun definition)))))))
    (values of-books definitions)))

(defun atjx-redefined-names (definitions built-ins state)
  (let ((wrld (w state)))
    (remove-duplicates
     (append (loop for definition in definitions
                   unless (atjx-intact-p definition wrld) collect (cadr definition))
             ; A book's VERIFY-TERMINATION of a built-in can compile it again.
             (loop for definition in built-ins
                   unless (or (atjx-built-in-intact-p (cadr definition))
                              (atjx-intact-p definition wrld))
                   collect (cadr definition))
             (set-difference (@ logic-fns-with-raw-code) *initial-logic-fns-with-raw-code*)
             (set-difference (@ program-fns-with-raw-code) *initial-program-fns-with-raw-code*)
             (set-difference (@ macros-with-raw-code) *initial-macros-with-raw-code*)
             ; DEFMACRO-LAST gives RETURN-LAST a macro that exists only in raw Lisp.
             (set-difference (strip-cars (table-alist 'return-last-table wrld))
                             (strip-cars *initial-return-last-table*))))))

; The community books

(defun atjx-community-path (book state)
  ; The path of BOOK among the community books, if it is one.
  (let ((root (include-book-dir :system state)))
    (cond ((consp book) (and (eq (car book) :system) (cdr book)))
          ((and book (eql (mismatch root book) (length root))) (subseq book (length root))))))

(defun atjx-community-substitute (name state)
  ; If NAME has the raw code that a community book gave it, what runs in place of that.
  (let ((tags (remove-if (lambda (entry) (member (car entry) '(:atjx-prompt :oslib))) ; atj's own
                         (global-val 'ttags-seen (w state))))
        (code (atjx-installed-code name)))
    (loop for (book package substitute . names) in *atjx-community-redefinitions*
          when (and (find-package package)
                    (member name names :key (lambda (x) (find-symbol (symbol-name x) package)))
                    (find (concatenate 'string book ".lisp")
                          (global-val 'include-book-alist (w state))
                          :key (lambda (entry) (atjx-community-path (car entry) state))
                          :test #'equal)
                    ; Under a trust tag of the user's, the code may have been replaced again.
                    (or (loop for (nil . books) in tags
                              always (loop for x in books always (atjx-community-path x state)))
                        (if (atjx-code-file code)
                            (search (subseq book 0 (position #\/ book :from-end t))
                                    (atjx-code-file code))
                          (not (atjx-retained-source code)))))
          return substitute)))

; The users of redefined macros and constants

(defun atjx-find-cause (form causes in-macro)
  ; Whether FORM has a symbol of the table CAUSES. Only a macro can use a quotation as code.
  (loop while (consp form)
        do (when (and (eq (car form) 'quote) (not in-macro))
             (return-from atjx-find-cause nil))
           (when (and (eq (car form) 'return-last) (consp (cdr form)) (quotep (cadr form))
                      (gethash (cadadr form) causes))
             (return-from atjx-find-cause t))
           (let ((cause (atjx-find-cause (pop form) causes in-macro)))
             (when cause (return-from atjx-find-cause cause))))
  (and (symbolp form) (gethash form causes)))

(defun atjx-dependents (cause definitions)
  ; The functions whose source uses the macro or constant CAUSE, directly or through other macros.
  (let ((causes (make-hash-table :test 'eq)))
    (setf (gethash cause causes) t)
    (loop while (loop for (kind name . rest) in definitions
                      when (and (eq kind 'defmacro)
                                (not (gethash name causes))
                                (atjx-find-cause rest causes t))
                      collect (setf (gethash name causes) t)))
    (loop for (kind name . rest) in definitions
          when (and (eq kind 'defun) (atjx-find-cause (last rest) causes nil))
          collect name)))

(let ((state *the-live-state*))
  (multiple-value-bind (definitions built-ins) (atjx-raw-definitions (w state))
    (loop for name in (atjx-redefined-names definitions built-ins state)
          for substitute = (atjx-community-substitute name state)
          append (cond ((function-symbolp name (w state)) (list (list* name name substitute)))
                       ; No function can use the macro of an event.
                       ((member name (list* 'progn! (primitive-event-macros))) nil)
                       ((null substitute)
                        (loop for dependent in (atjx-dependents name definitions)
                              collect (list dependent name)))))))
