; Takeuchi's and Ackermann's functions: calls whose arguments are calls.
(in-package "ACL2")

(program)

(defun tak (x y z)
  (if (< y x)
      (tak (tak (- x 1) y z) (tak (- y 1) z x) (tak (- z 1) x y))
    z))

(defun ackermann (m n)
  (cond ((zp m) (+ n 1))
        ((zp n) (ackermann (- m 1) 1))
        (t (ackermann (- m 1) (ackermann m (- n 1))))))

(defun bench (n)
  (list (tak (* 3 n) (* 2 n) n) (ackermann 2 (* 100 n))))
