; Digits of pi by a spigot: growing integers, multiplied, added and divided.
(in-package "ACL2")

(include-book "common")

(program)

(defun spigot (n q r s k hash)
  (if (zp n)
      hash
    (let ((digit (floor (+ (* 3 q) r) s)))
      (if (and (< 1 k) (eql digit (floor (+ (* 4 q) r) s)))
          (spigot (- n 1) (* 10 q) (* 10 (- r (* digit s))) s k (mix hash digit))
        (let ((odd (+ (* 2 k) 1)))
          (spigot n (* q k) (* (+ (* 2 q) r) odd) (* s odd) (+ k 1) hash))))))

(defun bench (n)
  (spigot n 1 0 1 1 0))
