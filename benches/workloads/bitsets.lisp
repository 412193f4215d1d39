; The sparse bit sets of the community books: insertion, union, intersection and listing.
(in-package "ACL2")

(include-book "std/bitsets/sbitsets" :dir :system)
(include-book "common")

(program)

(defun insert-all (members set)
  (if (endp members)
      set
    (insert-all (cdr members) (bitsets::sbitset-union (bitsets::sbitset-singleton (car members)) set))))

(defun combine (n all hash)
  (if (zp n)
      hash
    (let ((fresh (insert-all (random-list 400 20000 n nil) nil)))
      (combine (- n 1)
               (bitsets::sbitset-union (bitsets::sbitset-difference all fresh)
                                       (bitsets::sbitset-difference fresh all))
               (checksum (bitsets::sbitset-members (bitsets::sbitset-intersect all fresh)) hash)))))

(defun bench (n)
  (combine n nil 0))
