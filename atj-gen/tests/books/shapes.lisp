; A book in a package of its own, whose settings must not leak into the book that includes it.
(in-package "SHAPES")

(defun count (shape)
  (declare (xargs :guard t))
  (case shape (triangle 3) ((square diamond) 4) (otherwise 0)))

(defconst *all* '(triangle square diamond circle))

(set-verify-guards-eagerness 0)
(program)

(defun sides (shapes)
  (if (endp shapes) nil (cons (count (car shapes)) (sides (cdr shapes)))))
