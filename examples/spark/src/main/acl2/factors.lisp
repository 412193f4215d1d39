; Factoring by trial division, proved to give factors whose product is the number.

(in-package "ACL2")

(local (include-book "arithmetic-5/top" :dir :system))

(defun factors-from (n divisor)
  (declare (xargs :guard (and (posp n) (integerp divisor) (<= 2 divisor))
                  :measure (nfix (- n divisor))
                  :hints (("Goal" :nonlinearp t))))
  (cond ((not (mbt (and (posp n) (integerp divisor) (<= 2 divisor)))) nil)
        ((< n (* divisor divisor)) (if (eql n 1) nil (list n)))
        ((eql (mod n divisor) 0) (cons divisor (factors-from (floor n divisor) divisor)))
        (t (factors-from n (+ divisor 1)))))

(defun factorize (n)
  (declare (xargs :guard (posp n)))
  (factors-from n 2))

(defun multiply-all (numbers)
  (declare (xargs :guard (integer-listp numbers)))
  (if (endp numbers) 1 (* (car numbers) (multiply-all (cdr numbers)))))

(defthm product-of-factors-from
  (implies (and (posp n) (integerp divisor) (<= 2 divisor))
           (equal (multiply-all (factors-from n divisor)) n)))

(defthm product-of-factorize
  (implies (posp n) (equal (multiply-all (factorize n)) n)))
