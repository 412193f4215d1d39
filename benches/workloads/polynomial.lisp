; Sparse polynomials with rational coefficients: products, powers and integrals.
(in-package "ACL2")

(include-book "common")

(program)

; A polynomial is a list of (exponents . coefficient), in the order of LEXORDER on the exponents.
(defun plus (p q)
  (cond ((endp p) q)
        ((endp q) p)
        ((equal (caar p) (caar q))
         (let ((sum (+ (cdar p) (cdar q))))
           (if (zerop sum) (plus (cdr p) (cdr q)) (acons (caar p) sum (plus (cdr p) (cdr q))))))
        ((lexorder (caar p) (caar q)) (cons (car p) (plus (cdr p) q)))
        (t (cons (car q) (plus p (cdr q))))))

(defun add-exponents (xs ys)
  (and (consp xs) (cons (+ (car xs) (car ys)) (add-exponents (cdr xs) (cdr ys)))))

(defun scale (term p)
  (and (consp p)
       (acons (add-exponents (car term) (caar p)) (* (cdr term) (cdar p)) (scale term (cdr p)))))

(defun times (p q)
  (and (consp p) (plus (scale (car p) q) (times (cdr p) q))))

(defun power (p n)
  (if (zp n) '(((0 0 0) . 1)) (times p (power p (- n 1)))))

(defun volume (exponents)
  (if (endp exponents) 1 (/ (volume (cdr exponents)) (+ 1 (car exponents)))))

(defun integral (p sum)
  (if (endp p) sum (integral (cdr p) (+ sum (* (cdar p) (volume (caar p)))))))

(defun bench (n)
  (let ((sum (integral (power '(((0 0 0) . 1) ((0 0 1) . -2) ((0 1 0) . 1/2) ((1 0 0) . 3)) n) 0)))
    (mix (mix 0 (numerator sum)) (denominator sum))))
