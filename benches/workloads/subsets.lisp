; Lists as sets: permutations, power sets, and the built-in set functions.
(in-package "ACL2")

(include-book "common")

(program)

(defun prefix-all (x lists)
  (and (consp lists) (cons (cons x (car lists)) (prefix-all x (cdr lists)))))

(defun permutations (choices all)
  (cond ((endp all) '(nil))
        ((endp choices) nil)
        (t (let ((rest (remove1-equal (car choices) all)))
             (append (prefix-all (car choices) (permutations rest rest))
                     (permutations (cdr choices) all))))))

(defun power-set (set)
  (if (endp set)
      '(nil)
    (let ((rest (power-set (cdr set))))
      (append rest (prefix-all (car set) rest)))))

(defun overlaps (sets other hash)
  (if (endp sets)
      hash
    (overlaps (cdr sets) (car sets)
              (mix hash (+ (len (union-equal (car sets) other))
                           (len (intersection-equal (car sets) other))
                           (if (subsetp-equal other (car sets)) 1 0))))))

(defun bench (n)
  (let ((items (take n '(a "b" 3 (d) #\e f "g" 8 (i . j) k))))
    (overlaps (remove-duplicates-equal (take 1500 (permutations items items))) nil
              (overlaps (power-set (append items '(1 2 "x" "y" (z) (w w) u v))) nil 0))))
