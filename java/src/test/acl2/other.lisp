; Gives a name of calls.lisp another meaning.

(in-package "ACL2")

(defun version () (declare (xargs :guard t)) 2)
