; The first release saved this book as released-1.world. Never export that file again: it shows that
; users' files still open, with the helpers for stobjs, tables and arrays that they hold.
(in-package "ACL2")

(defconst *words* '("one" two #\3 1/4 #c(5 6) 18446744073709551616))
(defmacro twice (x) `(list ,x ,x))

(defun-inline branch (n) (declare (xargs :guard (natp n))) (mbe :logic (nfix n) :exec n))
(defun both (n) (declare (xargs :guard (natp n))) (mv (branch n) (nth n *words*)))

(defstobj st
  (bytes :type (array (unsigned-byte 8) (4)) :initially 7 :resizable t)
  (names :type (hash-table equal)))

(defun fill-names (n st)
  (declare (xargs :stobjs st :guard (natp n)))
  (if (zp n) st (let ((st (names-put (list n) (* n n) st))) (fill-names (- n 1) st))))

(defun use-stobj (n)
  (declare (xargs :guard (natp n)))
  (with-local-stobj st
    (mv-let (answer st)
      (let* ((st (resize-bytes 10 st))
             (st (update-bytesi 9 255 st))
             (st (fill-names n st))
             (st (names-rem '(1) st)))
        (mv (list (bytesi 0 st) (bytesi 9 st) (names-get '(12) st) (names-count st)) st))
      answer)))

(defun squares (n alist)
  (declare (xargs :guard (natp n)))
  (if (zp n) alist (squares (- n 1) (hons-acons n (* n n) alist))))

(defun use-fast-alist (n)
  (declare (xargs :guard (natp n)))
  (let ((alist (make-fast-alist (squares n nil))))
    (list (hons-get 90 alist) (hons-get 0 alist))))

(defun use-array (x)
  (let ((array (compress1 'a '((:header :dimensions (3) :maximum-length 4 :default 0 :name a)))))
    (aref1 'a (aset1 'a array 2 x) 2)))

(defun use-loop (n) (loop$ for i from 1 to n when (oddp i) collect (* i i)))

(defun paths (n)
  (declare (xargs :guard (natp n)))
  (if (zp n) 1 (+ (paths (- n 1)) (paths (- n 1)))))
(memoize 'paths)
