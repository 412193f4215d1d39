; The ordered sets of the community books: insertion, union, intersection and difference.
(in-package "ACL2")

(include-book "std/osets/top" :dir :system)
(include-book "common")

(program)

(defun random-set (seed) (set::mergesort (random-list 2000 5000 seed nil)))

(defun combine (n all hash)
  (if (zp n)
      (checksum all hash)
    (let ((fresh (random-set n)))
      (combine (- n 1)
               (set::insert n (set::union (set::difference all fresh) (set::difference fresh all)))
               (mix hash (set::cardinality (set::intersect all fresh)))))))

(defun bench (n)
  (combine n nil 0))
