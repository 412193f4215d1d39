; Fixed-point and complex arithmetic: the Mandelbrot set, Collatz sequences and Gaussian integers.
(in-package "ACL2")

(include-book "common")

(program)

(defun escape (x y cx cy fuel)
  (let ((xx (truncate (* x x) 1000000000000))
        (yy (truncate (* y y) 1000000000000)))
    (if (or (zp fuel) (> (+ xx yy) 4000000000000))
        fuel
      (escape (+ (- xx yy) cx) (+ (truncate (* 2 x y) 1000000000000) cy) cx cy (- fuel 1)))))

(defun collatz (n steps)
  (cond ((<= n 1) steps)
        ((evenp n) (collatz (/ n 2) (+ steps 1)))
        (t (collatz (+ (* 3 n) 1) (+ steps 1)))))

(defun orbit (z c fuel)
  (if (zp fuel)
      (realpart z)
    (let ((next (+ (* z z) c)))
      (orbit (complex (mod (realpart next) 10007) (mod (imagpart next) 10007)) c (- fuel 1)))))

(defun points (k hash)
  (if (zp k)
      hash
    (let ((i (floor k 100)) (j (mod k 100)))
      (points (- k 1)
              (mix hash (+ (escape 0 0 (* (- j 70) 30000000000) (* (- i 50) 30000000000) 40)
                           (collatz k 0)
                           (orbit 0 (complex i j) 10)))))))

(defun bench (n)
  (points n 0))
