; The check digit of an ISBN-10, proved to make the whole number valid.

(in-package "ACL2")

(local (include-book "arithmetic-5/top" :dir :system))

(defun digit-listp (x)
  (declare (xargs :guard t))
  (if (atom x)
      (null x)
    (and (natp (car x)) (< (car x) 10) (digit-listp (cdr x)))))

(defun weighted-sum (digits weight)
  (declare (xargs :guard (and (nat-listp digits) (natp weight))))
  (if (endp digits)
      0
    (+ (* weight (car digits)) (weighted-sum (cdr digits) (+ weight 1)))))

(defthm digits-are-naturals
  (implies (digit-listp x) (nat-listp x))
  :rule-classes :forward-chaining)

(defthm weighted-sum-is-an-integer
  (implies (and (nat-listp digits) (natp weight))
           (integerp (weighted-sum digits weight)))
  :rule-classes :type-prescription)

(defun valid-isbn-p (digits)
  (declare (xargs :guard (nat-listp digits)))
  (equal (mod (weighted-sum digits 1) 11) 0))

; From 0 to 10, which is written X.
(defun check-digit (digits)
  (declare (xargs :guard (and (digit-listp digits) (equal (len digits) 9))))
  (mod (weighted-sum digits 1) 11))

(defthm weighted-sum-of-append
  (implies (natp weight)
           (equal (weighted-sum (append x y) weight)
                  (+ (weighted-sum x weight) (weighted-sum y (+ weight (len x)))))))

(defthm check-digit-makes-a-valid-isbn
  (implies (and (digit-listp digits) (equal (len digits) 9))
           (valid-isbn-p (append digits (list (check-digit digits)))))
  :hints (("Goal" :in-theory (enable mod))))
