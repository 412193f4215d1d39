; Raw Lisp that loads books from their sources, with nothing written beside them.
;
; On a book with no certificate, INCLUDE-BOOK runs none of the commands that precede certification,
; reads the whole file before any package of an included book exists, and expands MAKE-EVENT without
; the local events. So this takes the place of INCLUDE-BOOK for such a book, at any depth, and
; evaluates it form by form as a certification under cert.pl would, but with no proofs.
;
; A failure is left in the global ATJX-FAILURE, as (file offset kind detail).

(defvar *atjx-include-book* (symbol-function (*1*-symbol 'include-book-fn)))
(defvar *atjx-in-commands* nil)
(defvar *atjx-open-files* nil)
(defvar *atjx-cause* nil) ; (kind detail) for the form that is failing
(defvar *atjx-locals* nil) ; (event . defaults-table) for each local event so far, newest first

(defmacro atjx-with-globals (bindings &rest body)
  ; A binding that is only a name keeps its value, and is restored afterwards.
  `(progv (mapcar #'global-symbol ',(mapcar (lambda (x) (if (consp x) (car x) x)) bindings))
       (list ,@(mapcar (lambda (x) (if (consp x) (cadr x) `(f-get-global ',x state))) bindings))
     ,@body))

(defun atjx-forget-errors (state)
  ; The line makes atj discard the output before it.
  (setq *atjx-cause* nil)
  (f-put-global 'atjx-failure nil state)
  (format t "~%atj-export-ready-recovered~%")
  t)

; Files

(defun atjx-existing-file (directory name state)
  (let ((path (canonical-pathname (extend-pathname directory name state) nil state)))
    (and path (not (eql (char path (1- (length path))) #\/)) path)))

(defun atjx-sibling (book extension state)
  (let ((end (position #\. book :from-end t)))
    (and (not (find #\/ book :start (or end 0)))
         (atjx-existing-file "/" (concatenate 'string (subseq book 0 end) extension) state))))

(defun atjx-directory (file)
  (subseq file 0 (1+ (position #\/ file :from-end t))))

(defun atjx-system-book-p (book state)
  (let ((root (include-book-dir :system state)))
    (eql (mismatch root book) (length root))))

(defun atjx-find-book (name dir state)
  (let ((directory (if dir (and (keywordp dir) (include-book-dir dir state)) (cbd))))
    (and directory (atjx-existing-file directory (concatenate 'string name ".lisp") state))))

(defun atjx-call-with-file (file function state)
  ; Calls FUNCTION with the channel and the stream of FILE, whose directory is then current.
  (let ((channel (open-input-channel file :object state))
        (*atjx-open-files* (cons file *atjx-open-files*))
        (outer-directory (cbd)))
    (if channel
        (unwind-protect
            (atjx-with-globals ((standard-oi channel) current-package)
              (set-cbd-fn (atjx-directory file) state)
              (funcall function channel (get-input-stream-from-channel channel)))
          (set-cbd-fn outer-directory state)
          (close-input-channel channel state))
      (format t "~%Error: cannot read ~a~%" file))))

(defun atjx-certificate (book state)
  ; The certificate of BOOK, unless it is older than the book, or from another release.
  (let ((certificate (atjx-sibling book ".cert" state)))
    (and certificate
         (or (atjx-system-book-p book state)
             (and (>= (file-write-date certificate) (file-write-date book))
                  (atjx-call-with-file
                   certificate
                   (lambda (channel stream)
                     (declare (ignore stream))
                     (atjx-read channel state)
                     (equal (atjx-read channel state) (@ acl2-version)))
                   state)))
         certificate)))

; Forms

(defun atjx-read (channel state)
  ; The next form, or CHANNEL at the end of the file, or the condition that the reader signals.
  (handler-case (mv-let (end form state)
                  (read-object channel state)
                  (declare (ignore state))
                  (if end channel form))
    (error (condition) condition)))

(defun atjx-report-condition (condition)
  (format t "~%Error: ~a~%*******~%" condition))

(defun atjx-evaluate-form (form skip-proofs state)
  ; T after success, :Q if FORM ends the file, and else nil.
  (handler-case
      (atjx-with-globals ((ld-skip-proofsp skip-proofs))
        (mv-let (failed result state)
          (if (raw-mode-p state) (acl2-raw-eval form state) (trans-eval-no-warning form 'load state t))
          (declare (ignore state))
          (cond (failed nil)
                ((not (equal (car result) *error-triple-sig*)) t)
                ((or (cadr result) (and (consp (caddr result)) (eq (car (caddr result)) :stop-ld)))
                 nil)
                ((eq (caddr result) :q) :q)
                (t t))))
    (serious-condition (condition)
      (atjx-report-condition condition)
      (setq *atjx-cause* (or *atjx-cause* '(:lisp-error nil)))
      nil)))

(defun atjx-record-locals (form state)
  ; Adds the local events that FORM would leave in the world of a certification.
  (when (and (consp form) (true-listp form))
    (case (car form)
      (local (push (cons form (table-alist 'acl2-defaults-table (w state))) *atjx-locals*))
      (progn (dolist (event (cdr form)) (atjx-record-locals event state)))
      ((record-expansion with-output) (atjx-record-locals (car (last form)) state)))))

(defun atjx-evaluate-with-locals (form locals state)
  ; As a certification does, expands FORM where the local events exist, and keeps only the expansion.
  (let ((start (w state))
        (defaults (table-alist 'acl2-defaults-table (w state)))
        (event (list 'progn form)))
    (flet ((expand ()
             (loop for (local . local-defaults) in (reverse locals)
                   do (maybe-install-acl2-defaults-table local-defaults state)
                      (atjx-evaluate-form local t state))
             (maybe-install-acl2-defaults-table defaults state)
             (f-put-global 'last-make-event-expansion nil state)
             (and (atjx-evaluate-form event t state) (or (@ last-make-event-expansion) event))))
      (let ((expansion (expand)))
        (set-w! start state)
        (atjx-record-locals expansion state)
        (and expansion
             (or (atjx-evaluate-form expansion 'include-book state)
                 ; A file for LD may use its local definitions anywhere.
                 (expand))
             (atjx-forget-errors state))))))

(defun atjx-run-form (form state)
  (let ((head (and (consp form) (car form))))
    (when (and (eq head 'in-package) (stringp (cadr form))
               (not (find-non-hidden-package-entry (cadr form) (known-package-alist state))))
      (setq *atjx-cause* (list :package (cadr form))))
    (cond ((and (eq head 'ld) (stringp (cadr form))
                (not (intersection '(:dir :current-package :ld-error-action) (cddr form)))
                (atjx-existing-file (cbd) (cadr form) state))
           (and (atjx-run-file (atjx-existing-file (cbd) (cadr form) state) state) t))
          ((let ((result (progn (f-put-global 'last-make-event-expansion nil state)
                                (atjx-evaluate-form form 'include-book state))))
             (when result (atjx-record-locals (or (@ last-make-event-expansion) form) state))
             ; The form may have expected a failure, as MUST-FAIL does.
             (when (and result (or *atjx-cause* (@ atjx-failure))) (atjx-forget-errors state))
             result))
          ((or *atjx-cause* (@ atjx-failure) (raw-mode-p state)) nil)
          ((and head (symbolp head) (not (logical-namep head (w state))))
           (setq *atjx-cause* (list :macro (symbol-name head)))
           nil)
          (t (or (atjx-evaluate-with-locals form nil state)
                 (and *atjx-locals* (atjx-evaluate-with-locals form *atjx-locals* state)))))))

; The packages of included books

(defun atjx-included-books (file state)
  ; As cert.pl does, this takes every INCLUDE-BOOK, local or not, that is not after a semicolon.
  (with-open-file (stream file)
    (loop for line = (read-line stream nil)
          while line
          append (let* ((start (search "include-book " line :test #'char-equal))
                        (form (and start
                                   (not (find #\; line :end start))
                                   (let ((*package* (find-package "ACL2")))
                                     (ignore-errors
                                       (read-from-string
                                        (concatenate 'string "(" (subseq line start) ")"))))))
                        (book (and (stringp (cadr form))
                                   (atjx-find-book (cadr form) (cadr (member :dir form)) state))))
                   (and book (list book))))))

(defun atjx-run-certificate-commands (channel state)
  (loop with started = nil
        for form = (atjx-read channel state)
        until (or (eq form channel) (eq form :end-portcullis-cmds) (typep form 'condition))
        do (if started
               (atjx-evaluate-form form 'include-book state)
             (setq started (eq form :begin-portcullis-cmds)))))

(defun atjx-run-included-commands (file seen state)
  ; Before it certifies FILE, cert.pl loads the portcullis of each book that FILE includes.
  (dolist (book (atjx-included-books file state))
    ; ACL2 may give the same channel for a file that is opened twice.
    (unless (or (gethash book seen) (member book *atjx-open-files* :test #'equal))
      (setf (gethash book seen) t)
      (let ((certificate (atjx-certificate book state))
            (defaults (table-alist 'acl2-defaults-table (w state))))
        (atjx-call-with-file
         (or certificate book)
         (lambda (channel stream)
           (declare (ignore stream))
           (f-put-global 'current-package "ACL2" state)
           (cond (certificate (atjx-run-certificate-commands channel state))
                 (t (atjx-run-commands book state)
                    (atjx-run-included-commands book seen state))))
         state)
        (maybe-install-acl2-defaults-table defaults state)))))

; Loading

(defun atjx-read-command (file channel stream state)
  ; As ATJX-READ, with the packages that FILE gets from other books, and with keyword commands.
  (let* ((start (file-position stream))
         (form (atjx-read channel state)))
    (when (or (typep form 'condition)
              (and (consp form) (eq (car form) 'in-package) (stringp (cadr form))
                   (not (find-non-hidden-package-entry (cadr form) (known-package-alist state)))))
      (atjx-run-included-commands file (make-hash-table :test 'equal) state)
      (atjx-forget-errors state)
      (file-position stream start)
      (setq form (atjx-read channel state)))
    (if (keywordp form)
        (mv-let (failed command form state)
          (ld-read-keyword-command form state)
          (declare (ignore command state))
          (if failed '(mv t nil state) form))
      form)))

(defun atjx-skip-raw-lisp (stream)
  ; After :Q, a file of commands has raw Lisp, and may come back.
  (loop for line = (read-line stream nil)
        while line
        thereis (eql (search "(lp)" (string-left-trim " " line) :test #'char-equal) 0)))

(defun atjx-run-forms (file channel stream state)
  (unless (loop for code in '(#xEF #xBB #xBF) always (eql (read-char stream nil) (code-char code)))
    (file-position stream 0))
  (loop (let* ((offset (file-position stream))
               (form (atjx-read-command file channel stream state))
               (wrld (w state))
               (mode (default-defun-mode wrld))
               (result (cond ((typep form 'condition)
                              (atjx-report-condition form)
                              (setq *atjx-cause* '(:syntax nil))
                              nil)
                             ((or (eq form channel)
                                  (and (consp form)
                                       (member (car form) '(certify-book certify-book!))))
                              (return (@ current-package)))
                             (t (atjx-run-form form state)))))
          (cond ((null result)
                 (unless (@ atjx-failure)
                   (f-put-global 'atjx-failure (list* file offset (or *atjx-cause* '(:form nil)))
                                 state))
                 (return nil))
                ((eq result :q)
                 (unless (and *atjx-in-commands* (atjx-skip-raw-lisp stream))
                   (return (@ current-package))))
                ; :U and :UBT need the boundaries of commands.
                ((null (global-val 'include-book-path (w state)))
                 (maybe-add-command-landmark wrld mode form
                                             (list *error-triple-sig* nil nil 'replaced-state)
                                             state))))))

(defun atjx-run-file (file state)
  ; Evaluates the forms of FILE. The value is the package that it ends in, or nil after a failure.
  (let ((*atjx-locals* nil))
    (atjx-with-globals ((ld-okp t) acl2-raw-mode-p raw-include-book-dir-alist
                        raw-include-book-dir!-alist ld-prompt ld-verbose ld-error-action
                        ld-error-triples ld-redefinition-action ld-pre-eval-filter
                        ld-pre-eval-print standard-co proofs-co)
      (atjx-call-with-file file
                           (lambda (channel stream) (atjx-run-forms file channel stream state))
                           state))))

(defun atjx-run-commands (book state)
  ; Runs the commands that precede the certification of BOOK.
  (let ((*atjx-in-commands* t)
        (commands (or (atjx-sibling book ".acl2" state)
                      (atjx-existing-file (atjx-directory book) "cert.acl2" state))))
    (atjx-with-globals ((current-package "ACL2"))
      (or (null commands)
          (member commands *atjx-open-files* :test #'equal)
          (atjx-run-file commands state)
          ; Installed community books often lack the files that their commands load.
          (and (atjx-system-book-p book state) (atjx-forget-errors state))))))

(defun atjx-include-source (book book-name user-name state)
  (let* ((start (w state))
         (path (global-val 'include-book-path start))
         (defaults (table-alist 'acl2-defaults-table start))
         (directories (assoc :include-book-dir-alist defaults)))
    (flet ((set-global (name value) (set-w 'extension (global-set name value (w state)) state)))
      (set-global 'include-book-path (cons book-name path))
      (maybe-install-acl2-defaults-table
       (append (and directories (list directories)) *initial-acl2-defaults-table*) state)
      (cond ((atjx-with-globals ((guard-checking-on t)
                                 (cert-data nil)
                                 (in-local-flg (and (@ in-local-flg) 'local-include-book))
                                 (including-uncertified-p t))
               (and (atjx-run-commands book state)
                    (let ((*atjx-in-commands* nil)) (atjx-run-file book state))))
             (set-global 'include-book-path path)
             ; Since 8.6, DEFWARRANT reads this global and not the list of books.
             (when (equal book-name '(:system . "projects/apply/base.lisp"))
               (set-global 'projects/apply/base-includedp t))
             (set-global 'include-book-alist
                         (cons (list book-name user-name (pathname-name book) nil)
                               (global-val 'include-book-alist (w state))))
             (maybe-install-acl2-defaults-table defaults state)
             ; A book's expansions are not those of the form that includes it.
             (f-put-global 'last-make-event-expansion nil state)
             (value book))
            (t (set-w! start state) (mv t nil state))))))

(defun atjx-include-book (&rest arguments)
  ; The arguments are those of INCLUDE-BOOK-FN.
  (let* ((state *the-live-state*)
         (name (first arguments))
         (dir (car (last arguments 2)))
         (book (and (stringp name) (atjx-find-book name dir state)))
         (book-name (if (and book (fboundp 'filename-to-book-name))
                        (funcall 'filename-to-book-name book (w state))
                      book)))
    (cond ((and (stringp name) (null book))
           (setq *atjx-cause*
                 (cond ((null dir) (list :book name))
                       ((eq dir :system) (list :community-book name))
                       ((and (keywordp dir) (include-book-dir dir state)) (list :book name))
                       (t (list :directory (princ-to-string dir)))))
           (apply *atjx-include-book* arguments))
          ((or (null book)
               (assoc book-name (global-val 'include-book-alist (w state)) :test #'equal)
               (atjx-certificate book state))
           (apply *atjx-include-book* arguments))
          ((not (member book-name (global-val 'include-book-path (w state)) :test #'equal))
           (atjx-include-source book book-name name state))
          ; A cert.acl2 may include a book of its own directory, whose commands it also is.
          (*atjx-in-commands* (value :redundant))
          (t (setq *atjx-cause* (list :cycle name))
             (mv t nil state)))))

(defun atjx-load-main-file (file commands-only state)
  ; This is ATJX-LOAD-SOURCE of loading.lisp.
  (atjx-forget-errors state)
  (atjx-with-globals ((current-package (@ atjx-initial-package)))
    (let ((result (if commands-only (atjx-run-commands file state) (atjx-run-file file state))))
      (mv (not result) result state))))

; With this hook, which --disable-debugger sets, SBCL exits after an error with a backtrace.
#+sbcl (setq sb-ext:*invoke-debugger-hook* nil)

(progn (setf (symbol-function (*1*-symbol 'include-book-fn)) #'atjx-include-book)
       (setf (symbol-function (*1*-symbol 'atjx-load-source)) #'atjx-load-main-file)
       (f-put-global 'atjx-failure nil *the-live-state*)
       nil)
