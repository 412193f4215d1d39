; Functions for the tests and benchmarks of the boundary.

(in-package "ACL2")

(defun version () (declare (xargs :guard t)) 1)

(defun same (x) (declare (xargs :guard t)) x)

(defun six (a b c d e f) (declare (xargs :guard t)) (list a b c d e f))

(defun swap (x y) (declare (xargs :guard t)) (mv y x))

(defun half (n)
  (declare (xargs :guard (and (natp n) (evenp n))))
  (/ n 2))

(defun iota-onto (n tail)
  (declare (xargs :guard (natp n)))
  (if (zp n) tail (iota-onto (1- n) (cons (1- n) tail))))

(defun iota (n) (declare (xargs :guard (natp n))) (iota-onto n nil))

(defun boxed (n) (declare (xargs :guard (natp n))) (list (iota n)))

(defun skip (n x)
  (declare (xargs :guard (natp n)))
  (if (or (zp n) (atom x)) x (skip (1- n) (cdr x))))

(defun copy (x)
  (declare (xargs :guard t))
  (if (consp x) (cons (copy (car x)) (copy (cdr x))) x))

(defun churn (n) (declare (xargs :guard (natp n))) (len (copy (iota n))))

; N conses with 2^N leaves.
(defun double (n x)
  (declare (xargs :guard (natp n)))
  (if (zp n) x (double (1- n) (cons x x))))

(defun height (x)
  (declare (xargs :guard t))
  (if (consp x) (1+ (height (car x))) 0))

(defun depth (n)
  (declare (xargs :guard (natp n)))
  (if (zp n) 0 (- 1 (depth (1- n)))))

(defun start (n) (declare (xargs :guard (natp n))) (cons 0 (iota n)))

(defun tick (machine)
  (declare (xargs :guard (and (consp machine) (natp (car machine)))))
  (cons (1+ (car machine)) (cdr machine)))

(defun text (doublings s)
  (declare (xargs :guard (and (natp doublings) (stringp s))))
  (if (zp doublings) s (text (1- doublings) (string-append s s))))

(defun power (base n)
  (declare (xargs :guard (and (integerp base) (natp n))))
  (expt base n))

(defun complain (x) (declare (xargs :guard t)) (er hard? 'complain "No good: ~x0" x))

(defun greet (x) (declare (xargs :guard t)) (prog2$ (cw "Hello, ~x0.~%" x) x))

(defun witness (name) (declare (xargs :mode :program)) (pkg-witness name))

(defun spin (n) (declare (xargs :mode :program)) (if (equal n -1) n (spin n)))

(defun sink (n) (declare (xargs :mode :program)) (- 1 (sink n)))

(defun hoard (x) (declare (xargs :mode :program)) (if (equal x 0) x (hoard (cons x x))))
