(in-package "ACL2")
(program)

(defun atjq-describe (names wrld)
  (if (endp names)
      nil
    (let ((name (intern$ (cdar names) (caar names))))
      (cons (if (function-symbolp name wrld)
                (list (formals name wrld)
                      (symbol-class name wrld)
                      (len (stobjs-out name wrld))
                      (getpropc name 'guard *t* wrld)
                      (getpropc name 'unnormalized-body *nil* wrld))
              (cadr (getpropc name 'const nil wrld)))
            (atjq-describe (cdr names) wrld)))))

(defmacro world-of (book names)
  `(revert-world (er-progn (include-book ,book :load-compiled-file nil)
                           (value (atjq-describe ,names (w state))))))
