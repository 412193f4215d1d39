; Integers of a few words: Fibonacci numbers, Euclid's algorithm, square roots and digit sums.
(in-package "ACL2")

(include-book "common")

(program)

(defun fibonacci (n a b)
  (if (zp n) a (fibonacci (- n 1) b (+ a b))))

(defun bezout (a b x y)
  (if (zp b)
      x
    (let ((q (floor a b)))
      (bezout b (- a (* q b)) y (- x (* q y))))))

(defun root (n guess)
  (let ((next (floor (+ guess (floor n guess)) 2)))
    (if (< next guess) (root n next) guess)))

(defun digit-sum (n sum)
  (if (zp n) sum (digit-sum (floor n 10) (+ sum (mod n 10)))))

(defun rounds (n hash)
  (if (zp n)
      hash
    (let* ((a (fibonacci (+ 200 (mod n 400)) 0 1))
           (b (+ n (expt 7 (+ 40 (mod n 90))))))
      (rounds (- n 1)
              (mix (mix hash (bezout a b 1 0))
                   (digit-sum (root (* a b) (+ a b)) 0))))))

(defun bench (n)
  (rounds n 0))
