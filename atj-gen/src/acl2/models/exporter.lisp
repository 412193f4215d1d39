; The part of the exporter that describes badges and memoized functions.

; Badges

(defun atjx-user-badges (wrld)
  (let ((tuples (cdr (assoc-eq :badge-userfn-structure (table-alist 'badge-table wrld)))))
    (pairlis$ (strip-cars tuples) (strip-caddrs tuples))))

(defun atjx-badges (wrld)
  (append (list (cons 'apply$ *apply$-badge*))
          (atjx-user-badges wrld)
          (unquote (getpropc '*badge-prim-falist* 'const nil wrld))))

; Memoization

(defun atjx-memoize-option (key fn wrld)
  (cdr (assoc-eq key (cdr (assoc-eq fn (table-alist 'memoize-table wrld))))))

(defun atjx-memo-condition (fn wrld)
  ; If FN is memoized, a term for whether a call's value is remembered.
  (let ((condition (atjx-memoize-option :condition-fn fn wrld)))
    (cond ((null condition) nil)
          ((eq condition t) *t*)
          (t (cons condition (formals fn wrld))))))
