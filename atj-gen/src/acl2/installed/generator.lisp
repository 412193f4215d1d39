; Defines JAVA::ATJ. Written by "atj book"; do not edit.
;
; This book only starts the atj executable, which replies with the Lisp that does the work. That
; runs inside MAKE-EVENT, so the world is left as it was, and the book outlives upgrades of atj.

(in-package "ACL2")

(include-book "kestrel/java/portcullis" :dir :system)

(program)
(set-state-ok t)

(defconst *atj-executable* EXECUTABLE)

(defun atj-escape-quotes (chars)
  (cond ((endp chars) nil)
        ((eql (car chars) #\') (list* #\' #\\ #\' #\' (atj-escape-quotes (cdr chars))))
        (t (cons (car chars) (atj-escape-quotes (cdr chars))))))

(defun atj-words (words state)
  ; On these hosts, SYS-CALL+ joins its words and gives them to a shell.
  (if (and words (member-eq (@ host-lisp) '(:gcl :allegro :lispworks)))
      (cons (coerce (append '(#\') (atj-escape-quotes (coerce (car words) 'list)) '(#\')) 'string)
            (atj-words (cdr words) state))
    words))

; The trust tag is for running the executable. Kestrel's ATJ needs this tag for its own calls of the
; operating system, so the :TTAGS of a book that was written for it still hold.
(defttag :oslib)

(defun atj-run (arguments state)
  ; What the executable prints.
  (let ((words (atj-words (list* *atj-executable* "from-acl2" "--protocol=1" arguments) state)))
    (mv-let (status output state)
      (sys-call+ (car words) (cdr words) state)
      (if status
          (er soft 'atj "Running ~x0 failed.  If it has moved, run \"atj book\" again.~|~S1"
              *atj-executable* (or output ""))
        (value output)))))

(defttag nil)

(defun atj-generate (arguments state)
  ; A book that an atj command is loading must write nothing.
  (if (boundp-global 'atjx-request state)
      (value nil)
    (er-let* ((script (atj-run nil state)))
      (pprogn (f-put-global 'atj-call (cons arguments (cbd)) state)
              (ld script
                  :current-package "ACL2" :ld-error-action :error :ld-error-triples t
                  :ld-prompt nil :ld-verbose nil :ld-pre-eval-print nil :ld-post-eval-print nil
                  :ld-pre-eval-filter :all :ld-user-stobjs-modified-warning :same)))))

; The name is made here, so that this book can be read where the package JAVA is not yet defined.
(make-event
 `(defmacro ,(intern$ "ATJ" "JAVA") (&rest arguments)
    `(with-output :off :all :on error
       (make-event (er-progn (atj-generate ',arguments state) (value '(value-triple :invisible)))
                   :on-behalf-of :quiet!))))
