; Follows `preamble.lisp` in a book of programs that need ACL2.

(defstobj cell content)
(defstobj st
  (total :type integer :initially 0)
  (word :type (unsigned-byte 64) :initially 18446744073709551615)
  thing
  (bytes :type (array (unsigned-byte 8) (8)) :initially 255)
  (words :type (array (unsigned-byte 64) (4)) :initially 1)
  (signed :type (array (signed-byte 32) (2)) :initially -1)
  (things :type (array t (2)) :initially (a) :resizable t)
  (lookup :type (hash-table equal))
  (cells :type (array cell (2))))

(defun first-things (n st)
  (declare (xargs :stobjs st :guard (and (natp n) (<= n (things-length st)))))
  (if (zp n) nil (cons (thingsi (- n 1) st) (first-things (- n 1) st))))

(defun contents (st)
  (declare (xargs :stobjs st))
  (list (total st) (word st) (thing st) (bytesi 0 st) (bytesi 7 st) (wordsi 0 st) (wordsi 3 st)
        (signedi 1 st) (first-things (things-length st) st) (lookup-count st) (lookup-get 1 st)
        (stobj-let ((cell (cellsi 0 st))) (y) (content cell) y)))
