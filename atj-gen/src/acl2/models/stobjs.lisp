; The part of the exporter that describes stobjs.
;
; ACL2's records are read with ACCESS, and a field's functions are found by their names. What ACL2
; keeps in a plain list is checked against the world before it is used.

(defun atjx-reject-stobj (stobj part object)
  (er hard 'atj "In ~s0, ~s1 of the stobj ~x2 has a shape that atj does not know: ~x3."
      (cdr (assoc-eq 'acl2-version *initial-global-table*)) part stobj object))

(defun atjx-foundation (stobj wrld)
  ; The stobj that stores STOBJ, if that is abstract. ATTACH-STOBJ has chosen it by now.
  (let ((abstract (getpropc stobj 'absstobj-info nil wrld)))
    (and abstract (access absstobj-info abstract :st$c))))

(defun atjx-stobj-kind (stobj wrld)
  ; Stobjs of one kind are laid out alike.
  (if (atjx-foundation stobj wrld)
      (atjx-stobj-kind (atjx-foundation stobj wrld) wrld)
    (congruent-stobj-rep stobj wrld)))

(defun atjx-creators (names wrld)
  ; Each of NAMES that is a stobj, with its creator.
  (cond ((endp names) nil)
        ((and (not (eq (car names) 'state)) (stobjp (car names) t wrld))
         (acons (car names) (get-stobj-creator (car names) wrld) (atjx-creators (cdr names) wrld)))
        (t (atjx-creators (cdr names) wrld))))

(defun atjx-stobj-arguments (stobj macro wrld)
  ; What follows the name of STOBJ in its event, which is a call of MACRO.
  (let ((event (get-event stobj wrld)))
    (if (and (true-listp event) (eq (first event) macro) (eq (second event) stobj))
        (cddr event)
      (atjx-reject-stobj stobj "the event" event))))

; Concrete stobjs

(defrec atjx-field-source (template descriptor renaming . stobj) t)

(defun atjx-pair-sources (templates descriptors renaming stobj)
  (cond ((endp templates) nil)
        ((cdr templates)
         (let ((half (floor (len templates) 2)))
           (append (atjx-pair-sources (take half templates) descriptors renaming stobj)
                   (atjx-pair-sources (nthcdr half templates) (nthcdr half descriptors)
                                      renaming stobj))))
        (t (list (make atjx-field-source :template (car templates) :descriptor (car descriptors)
                       :renaming renaming :stobj stobj)))))

(defun atjx-field-sources (stobj wrld)
  (let* ((arguments (atjx-stobj-arguments stobj 'defstobj wrld))
         (templates (access defstobj-template (defstobj-template stobj arguments wrld)
                            :field-templates))
         (renaming (cadr (assoc-keyword :renaming (nthcdr (len templates) arguments)))))
    (atjx-pair-sources templates arguments renaming stobj)))

(defmacro atjx-template-part (source part)
  `(access defstobj-field-template (access atjx-field-source ,source :template) ,part))

(defun atjx-field-name (source)
  (let ((descriptor (access atjx-field-source source :descriptor)))
    (if (atom descriptor) descriptor (car descriptor))))

(defun atjx-table-functions (source suffixes)
  ; SUFFIXES has (suffix . operation) for functions that a table may have. The result has
  ; (function . operation) for those that this release gives the field of SOURCE.
  (and suffixes
       (let* ((root (atjx-field-name source))
              (default (packn-pos (list root (caar suffixes)) root))
              (renamed (assoc-eq default (access atjx-field-source source :renaming)))
              (name (if renamed (cadr renamed) default))
              (rest (atjx-table-functions source (cdr suffixes))))
         (if (member-eq name (atjx-template-part source :other))
             (acons name (cdar suffixes) rest)
           rest))))

(defconst *atjx-table-suffixes*
  ; GET? has no operation: its logical body calls the accessor and BOUNDP.
  '(("-BOUNDP" . :has) ("-KEYS" . :keys) ("-GET?" . nil) ("-REM" . :remove) ("-COUNT" . :count)
    ("-CLEAR" . :clear) ("-INIT" . :clear)))

(defun atjx-field-functions (source)
  ; (function . operation) for each function of the field of SOURCE but its recognizer.
  (let* ((others (remove nil (atjx-template-part source :other)))
         (known (and others (atjx-table-functions source *atjx-table-suffixes*))))
    (if (subsetp-equal others (strip-cars known))
        (append (list (cons (atjx-template-part source :accessor-name) :get)
                      (cons (atjx-template-part source :updater-name) :put))
                (and (atjx-template-part source :length-name)
                     (list (cons (atjx-template-part source :length-name) :length)
                           (cons (atjx-template-part source :resize-name) :resize)))
                known)
      (atjx-reject-stobj (access atjx-field-source source :stobj)
                         "the list of a table's functions" others))))

(defun atjx-field (source wrld)
  ; (type initially resizable creator holds-doubles), where the creator is that of a child stobj.
  (let* ((type (atjx-template-part source :type))
         (element (case-match type
                    (('array element &) element)
                    (('hash-table & & element) element)
                    (& type))))
    (list type
          (atjx-template-part source :init)
          (atjx-template-part source :resizable)
          (and (stobjp element t wrld) (get-stobj-creator element wrld))
          (equal (getpropc (atjx-template-part source :accessor-name) 'stobjs-out nil wrld)
                 '(:df)))))

(defun atjx-fields (sources wrld)
  (cond ((endp sources) nil)
        ((endp (cdr sources)) (list (atjx-field (car sources) wrld)))
        (t (append (atjx-fields (take (floor (len sources) 2) sources) wrld)
                   (atjx-fields (nthcdr (floor (len sources) 2) sources) wrld)))))

(defun atjx-operation (fn sources index wrld)
  ; (operation index field), if FN works on one of SOURCES, the first of which has this INDEX.
  (cond ((endp sources) nil)
        ((cdr sources)
         (let ((half (floor (len sources) 2)))
           (or (atjx-operation fn (take half sources) index wrld)
               (atjx-operation fn (nthcdr half sources) (+ index half) wrld))))
        (t (let ((operation (cdr (assoc-eq fn (atjx-field-functions (car sources))))))
             (and operation (list operation index (atjx-field (car sources) wrld)))))))

; Abstract stobjs

(defun atjx-absstobj-tuples (stobj wrld)
  (access absstobj-info (getpropc stobj 'absstobj-info nil wrld) :absstobj-tuples))

(defun atjx-absstobj-method (fn stobj wrld)
  ; (exec . updater) for the function FN of STOBJ. Only the accessor of a child has an updater.
  (let ((tuple (assoc-eq fn (atjx-absstobj-tuples stobj wrld))))
    (or (case-match tuple
          ((& logic exec . updater)
           (and (symbolp exec)
                (symbolp updater)
                (member-equal logic (all-fnnames (getpropc fn 'unnormalized-body nil wrld)))
                (function-symbolp exec wrld)
                (eql (arity exec wrld) (arity fn wrld))
                (or (null updater) (eq (getpropc updater 'stobj-function nil wrld) stobj))
                (cons exec updater))))
        (atjx-reject-stobj stobj "the record of an export" (or tuple fn)))))

(defun atjx-export-options (fn exports)
  ; The keywords and values that follow FN in EXPORTS, where a name may also stand alone.
  (cond ((endp exports) nil)
        ((cdr exports)
         (let ((half (floor (len exports) 2)))
           (or (atjx-export-options fn (take half exports))
               (atjx-export-options fn (nthcdr half exports)))))
        (t (and (consp (car exports)) (eq (caar exports) fn) (cdar exports)))))

(defun atjx-protected-p (fn stobj wrld)
  ; Whether the event of STOBJ gives the export FN the option :PROTECT T.
  (let* ((options (atjx-stobj-arguments stobj 'defabsstobj wrld))
         (own (atjx-export-options fn (cadr (assoc-keyword :exports options)))))
    (cadr (or (assoc-keyword :protect own) (assoc-keyword :protect-default options)))))

(defun atjx-export (fn stobj wrld)
  ; (:export exec creator stobj role), where the creator is that of the concrete stobj.
  (let ((method (atjx-absstobj-method fn stobj wrld)))
    (list :export
          (car method)
          (get-stobj-creator (atjx-stobj-kind stobj wrld) wrld)
          stobj
          (cond ((cdr method) :child-accessor)
                ((member-eq fn (strip-cdrs (strip-cddrs (atjx-absstobj-tuples stobj wrld))))
                 :child-updater)
                ((atjx-protected-p fn stobj wrld) :protected)
                (t :unprotected)))))

(defun atjx-stobj-primitive (fn wrld)
  ; What FN does to a live stobj, if its logical body cannot say.
  (let ((stobj (getpropc fn 'stobj-function nil wrld)))
    (cond ((null stobj) nil)
          ((eq fn (get-stobj-recognizer stobj wrld))
           (list :recognize (atjx-stobj-kind stobj wrld) (getpropc fn 'unnormalized-body nil wrld)))
          ((atjx-foundation stobj wrld) (atjx-export fn stobj wrld))
          ((eq fn (get-stobj-creator stobj wrld))
           (list* :create (atjx-stobj-kind stobj wrld)
                  (atjx-fields (atjx-field-sources stobj wrld) wrld)))
          (t (atjx-operation fn (atjx-field-sources stobj wrld) 0 wrld)))))

; What Java's class for a stobj needs

(defun atjx-children (creators wrld)
  (and creators
       (cons (car (getpropc (car creators) 'stobjs-out nil wrld))
             (atjx-children (cdr creators) wrld))))

(defun atjx-layouts (stobjs wrld)
  ; For each of STOBJS, all that decides how it is stored and what its fields mean.
  (cond ((endp stobjs) nil)
        ((cdr stobjs)
         (let ((half (floor (len stobjs) 2)))
           (append (atjx-layouts (take half stobjs) wrld) (atjx-layouts (nthcdr half stobjs) wrld))))
        (t (let* ((stobj (congruent-stobj-rep (car stobjs) wrld))
                  (foundation (atjx-foundation stobj wrld))
                  (fields (and (not foundation) (atjx-fields (atjx-field-sources stobj wrld) wrld)))
                  (inner (if foundation
                             (list foundation)
                           (atjx-children (remove nil (strip-cadrs (strip-cddrs fields))) wrld))))
             (list (list stobj
                         (and foundation (atjx-absstobj-tuples stobj wrld))
                         fields
                         (atjx-layouts inner wrld)))))))

(defun atjx-concrete-fields (sources wrld)
  (cond ((endp sources) nil)
        ((cdr sources)
         (let ((half (floor (len sources) 2)))
           (append (atjx-concrete-fields (take half sources) wrld)
                   (atjx-concrete-fields (nthcdr half sources) wrld))))
        (t (let ((field (atjx-field (car sources) wrld))
                 (functions (atjx-field-functions (car sources))))
             (list (list (atjx-field-name (car sources))
                         (car (atjx-children (remove nil (list (fourth field))) wrld))
                         field
                         (car (rassoc-eq :get functions))
                         (car (rassoc-eq :put functions))
                         (car (or (rassoc-eq :count functions) (rassoc-eq :length functions)))
                         (and (third field) (car (rassoc-eq :resize functions)))
                         (car (rassoc-eq :has functions))
                         (car (rassoc-eq :remove functions))
                         (car (rassoc-eq :clear functions))))))))

(defun atjx-abstract-fields (exports stobj wrld)
  ; An export that has an updater gives a child stobj.
  (cond ((endp exports) nil)
        ((cdr exports)
         (let ((half (floor (len exports) 2)))
           (append (atjx-abstract-fields (take half exports) stobj wrld)
                   (atjx-abstract-fields (nthcdr half exports) stobj wrld))))
        (t (let* ((accessor (car exports))
                  (updater (cdr (atjx-absstobj-method accessor stobj wrld)))
                  (child (car (getpropc accessor 'stobjs-out nil wrld))))
             (and updater (list (list accessor child nil accessor updater nil nil nil nil nil)))))))

(defun atjx-stobj (stobj wrld)
  ; (layout recognizer creator foundation exports field-count fields), where the count is that of
  ; the concrete stobj, and a field is (name child description get put length resize has remove clear).
  (let* ((foundation (atjx-foundation stobj wrld))
         (recognizer (get-stobj-recognizer stobj wrld))
         (creator (get-stobj-creator stobj wrld))
         (exports (and foundation
                       (set-difference-eq (strip-cars (atjx-absstobj-tuples stobj wrld))
                                          (list recognizer creator)))))
    (list (atjx-layouts (list stobj) wrld)
          recognizer
          creator
          foundation
          exports
          (len (atjx-field-sources (atjx-stobj-kind stobj wrld) wrld))
          (if foundation
              (atjx-abstract-fields exports stobj wrld)
            (atjx-concrete-fields (atjx-field-sources stobj wrld) wrld)))))
