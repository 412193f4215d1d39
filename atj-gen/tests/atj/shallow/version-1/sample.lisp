; The Java beside this book is what version 1 of atj made of it, and is never generated again.

(in-package "ACL2")
(program)

(defun depth (n) (if (zp n) 0 (logxor n (depth (- n 1)))))

(defun tally (keys table)
  (if (atom keys)
      table
    (let ((count (nfix (cdr (hons-get (car keys) table)))))
      (tally (cdr keys) (hons-acons (car keys) (+ count 1) table)))))

(defun sample (keys n text)
  (declare (xargs :guard (and (natp n) (stringp text))))
  (prog2$ (cw "~x0~%" n)
          (mv (hons-get (car keys) (tally keys nil))
              (list (depth n) (mod (* n n n n) (expt 2 64)) (lexorder keys text) (subseq text 1 3)))))
