; The part of the exporter that loads a book, and lists the packages and names that it introduces.

; Packages

(defun atjx-symbol-strings (symbols count)
  ; The package name and name of each of the first COUNT symbols, in one flat list.
  (cond ((eql count 0) nil)
        ((eql count 1) (list (symbol-package-name (car symbols)) (symbol-name (car symbols))))
        (t (let ((half (floor count 2)))
             (append (atjx-symbol-strings symbols half)
                     (atjx-symbol-strings (nthcdr half symbols) (- count half)))))))

(defun atjx-packages (entries packages)
  ; Oldest first, and as strings only: no symbol can be decoded until its package is defined.
  (cond ((endp entries) packages)
        ((package-entry-hidden-p (car entries)) (atjx-packages (cdr entries) packages))
        (t (let ((imports (package-entry-imports (car entries))))
             (atjx-packages (cdr entries)
                            (acons (package-entry-name (car entries))
                                   (atjx-symbol-strings imports (len imports))
                                   packages))))))

; The names that a book itself introduces

(defun atjx-introduced-names (event)
  (let ((namex (access-event-tuple-namex event)))
    (cond ((listp namex) namex) ((eql namex 0) nil) (t (list namex)))))

(defun atjx-proved-names (event wrld)
  ; The theorems that EVENT proves, and the functions whose guards it may verify.
  (let ((name (and (eq (access-event-tuple-type event) 'verify-guards)
                   (cadr (access-event-tuple-form event)))))
    (if (and name (symbolp name))
        (let ((fn (deref-macro-name name (macro-aliases wrld))))
          (or (getpropc fn 'recursivep nil wrld) (list fn)))
      (atjx-introduced-names event))))

(defun atjx-scan (depth work start proved wrld)
  ; WORK is (tail . names). Walks that tail of the world back to event START, over at most 2^DEPTH
  ; events, and adds their names. Finding an event by its number takes linear time.
  (cond ((<= (max-absolute-event-number (car work)) start) work)
        ((< 0 depth)
         (atjx-scan (1- depth) (atjx-scan (1- depth) work start proved wrld) start proved wrld))
        (t (let ((tail (scan-to-event (car work))))
             (cons (cdr tail)
                   (append (if proved
                               (atjx-proved-names (cddar tail) wrld)
                             (atjx-introduced-names (cddar tail)))
                           (cdr work)))))))

(defun atjx-event-names (start tail proved wrld)
  ; The names that the events of TAIL after event START introduce, or if PROVED, prove.
  (cdr (atjx-scan 40 (list tail) start proved wrld)))

(defun atjx-segments (depth work start)
  ; WORK is (tail . segments). Walks that tail of the world back to event START, over at most 2^DEPTH
  ; changes of the include-book path. A segment is (path start . tail).
  (let ((tail (car work)))
    (cond ((<= (max-absolute-event-number tail) start) work)
          ((< 0 depth) (atjx-segments (1- depth) (atjx-segments (1- depth) work start) start))
          (t (let* ((change (assoc-eq-eq 'include-book-path 'global-value tail))
                    (older (cdr (member-equal change tail))))
               (list* older
                      (list* (cddr change) (max start (max-absolute-event-number older)) tail)
                      (cdr work)))))))

(defun atjx-own-names (segments level wrld)
  ; Where the include-book path has LEVEL books, the events are the book's own.
  (cond ((endp segments) nil)
        ((cdr segments)
         (let ((half (floor (len segments) 2)))
           (append (atjx-own-names (take half segments) level wrld)
                   (atjx-own-names (nthcdr half segments) level wrld))))
        ((eql (len (caar segments)) level)
         (atjx-event-names (cadar segments) (cddar segments) nil wrld))))

(defun atjx-uncertified-names (segments top-level wrld)
  ; (file name ...) for each of SEGMENTS whose book ACL2 has not accepted as certified. TOP-LEVEL is
  ; the file of the events outside any book, if their proofs were skipped.
  (if (cdr segments)
      (let ((half (floor (len segments) 2)))
        (append (atjx-uncertified-names (take half segments) top-level wrld)
                (atjx-uncertified-names (nthcdr half segments) top-level wrld)))
    (let* ((book (car (caar segments)))
           (entry (assoc-equal book (global-val 'include-book-alist wrld)))
           (file (cond ((null book) top-level)
                       ; A book with no entry is the one that is calling JAVA::ATJ.
                       ((or (null entry) (cddddr entry)) nil)
                       ((consp book) (cdr book))
                       (t book))))
      (and segments file
           (list (cons file (atjx-event-names (cadar segments) (cddar segments) t wrld)))))))

(defun atjx-uncertified (state)
  ; (equations . books), where an equation is (function . theorem).
  (let* ((wrld (w state))
         (equations (atjx-equations state))
         ; In a custom image, only the events of the book are in question.
         (start (or (atjx-get-global 'atjx-first-command-event state)
                    (max-absolute-event-number (atjx-initial-world wrld)))))
    (cons (pairlis$ (strip-cars equations) (strip-cadrs equations))
          (atjx-uncertified-names (cdr (atjx-segments 40 (list wrld) start))
                                  (atjx-get-global 'atjx-source-file state)
                                  wrld))))

(defun atjx-kind (name wrld)
  (cond ((not (symbolp name)) nil)
        ((function-symbolp name wrld)
         ; A specification has no code, in ACL2 either.
         (and (or (attachment-pair name wrld)
                  (not (or (getpropc name 'non-executablep nil wrld)
                           (getpropc name 'constrainedp nil wrld))))
              :function))
        ((getpropc name 'macro-body nil wrld) :macro)
        ((getpropc name 'const nil wrld) :constant)))

(defun atjx-names-of-kind (kind names wrld)
  (cond ((endp names) nil)
        ((endp (cdr names)) (and (eq (atjx-kind (car names) wrld) kind) names))
        (t (let ((half (floor (len names) 2)))
             (append (atjx-names-of-kind kind (take half names) wrld)
                     (atjx-names-of-kind kind (nthcdr half names) wrld))))))

; Loading a book

(defun atjx-load-source (file commands-only state)
  ; sources.lsp defines the executable counterpart. It evaluates FILE, and gives the package that it
  ; ends in. If COMMANDS-ONLY, it evaluates the commands that precede its certification instead.
  (er soft 'load "The loader is not installed for ~x0 and ~x1." file commands-only))

(defun atjx-add-directories (entries state)
  ; ACL2 itself reads ACL2_PROJECTS only from 8.6 on.
  (cond ((endp entries) (value nil))
        ((include-book-dir (caar entries) state) (atjx-add-directories (cdr entries) state))
        (t (er-progn (atjx-command (cons 'add-include-book-dir! (car entries)) state)
                     (atjx-add-directories (cdr entries) state)))))

(defun atjx-finish-load (start level package state)
  ; The book's own events are those after event START inside LEVEL calls of INCLUDE-BOOK.
  (let ((wrld (w state)))
    (pprogn (f-put-global 'atjx-own-names
                          (atjx-own-names (cdr (atjx-segments 40 (list wrld) start)) level wrld)
                          state)
            (f-put-global 'atjx-first-event start state)
            (f-put-global 'atjx-form-package
                          (if (equal package (@ atjx-initial-package)) package "ACL2")
                          state)
            (value (atjx-packages (known-package-alist state) nil)))))

(defun atjx-answer-loading (request state)
  (let* ((wrld (w state))
         (last-event (max-absolute-event-number wrld)))
    (case-match request
      ((':raw-lisp text) (atjx-run-raw-lisp text state))
      ((':project-directories entries)
       (pprogn (f-put-global 'atjx-first-command-event last-event state)
               (atjx-add-directories entries state)))
      ((':include book)
       (er-progn (atjx-command `(include-book ,book :ttags :all) state)
                 (atjx-finish-load last-event 1 "ACL2" state)))
      ((':load file)
       (er-progn (assign atjx-source-file file)
                 (atjx-command `(atjx-load-source ,file t state) state)
                 (let ((start (max-absolute-event-number (w state))))
                   (er-let* ((result (trans-eval `(atjx-load-source ,file nil state) 'load state t)))
                     (if (cadr result)
                         (mv t nil state)
                       (atjx-finish-load start 0 (caddr result) state))))))
      ((':failure)
       (value (list* (include-book-dir :system state) (@ acl2-version) (@ atjx-failure))))
      ((':own kind) (value (atjx-names-of-kind kind (@ atjx-own-names) wrld)))
      ((':functions)
       (value (atjx-names-of-kind :function (atjx-event-names (@ atjx-first-event) wrld nil wrld)
                                  wrld)))
      ((':uncertified) (value (atjx-uncertified state)))
      ((':find-redefinitions text) (atjx-find-redefinitions text state))
      ((':redefined) (value (atjx-accepted-redefinitions (@ atjx-redefinitions) state)))
      (& (er soft 'atjx-answer "The request ~x0 is unknown." request)))))
