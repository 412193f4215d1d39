; Merge sort, proved to return its input's elements in order.
;
;   atj run examples/sort.lisp "(merge-sort '(3 1/2 -7 3 100))"

(in-package "ACL2")

(defun alternate-elements (x)
  (declare (xargs :guard (true-listp x)))
  (if (endp x)
      nil
    (cons (car x) (alternate-elements (cddr x)))))

(defun merge-lists (x y)
  (declare (xargs :guard (and (rational-listp x) (rational-listp y))
                  :measure (+ (len x) (len y))))
  (cond ((endp x) y)
        ((endp y) x)
        ((<= (car x) (car y)) (cons (car x) (merge-lists (cdr x) y)))
        (t (cons (car y) (merge-lists x (cdr y))))))

(defthm alternate-elements-are-no-more
  (<= (len (alternate-elements x)) (len x))
  :hints (("Goal" :induct (alternate-elements x)))
  :rule-classes :linear)

(defthm alternate-elements-are-fewer
  (implies (consp (cdr x)) (< (len (alternate-elements x)) (len x)))
  :hints (("Goal" :expand (alternate-elements x) :do-not-induct t))
  :rule-classes :linear)

(defun merge-sort (x)
  (declare (xargs :guard (rational-listp x) :measure (len x) :verify-guards nil
                  :hints (("Goal" :in-theory (disable alternate-elements)))))
  (if (endp (cdr x))
      x
    (merge-lists (merge-sort (alternate-elements x))
                 (merge-sort (alternate-elements (cdr x))))))

(defthm rational-listp-of-alternate-elements
  (implies (rational-listp x) (rational-listp (alternate-elements x)))
  :hints (("Goal" :induct (alternate-elements x))))

(defthm rational-listp-of-merge-lists
  (implies (and (rational-listp x) (rational-listp y))
           (rational-listp (merge-lists x y))))

(defthm rational-listp-of-merge-sort
  (implies (rational-listp x) (rational-listp (merge-sort x))))

(verify-guards merge-sort)

; The specification

(defun orderedp (x)
  (declare (xargs :guard (rational-listp x)))
  (or (endp (cdr x))
      (and (<= (car x) (cadr x)) (orderedp (cdr x)))))

(defun occurrences (element x)
  (declare (xargs :guard (true-listp x)))
  (if (endp x)
      0
    (+ (if (equal element (car x)) 1 0) (occurrences element (cdr x)))))

(defthm merge-lists-keeps-order
  (implies (and (orderedp x) (orderedp y)) (orderedp (merge-lists x y))))

(defthm merge-sort-orders
  (orderedp (merge-sort x)))

(defthm merge-lists-keeps-elements
  (equal (occurrences element (merge-lists x y))
         (+ (occurrences element x) (occurrences element y))))

(defthm alternate-elements-split-a-list
  (equal (+ (occurrences element (alternate-elements x))
            (occurrences element (alternate-elements (cdr x))))
         (occurrences element x))
  :hints (("Goal" :induct (len x) :expand (alternate-elements x))))

(defthm merge-sort-keeps-elements
  (equal (occurrences element (merge-sort x)) (occurrences element x))
  :hints (("Goal" :in-theory (disable alternate-elements))))
