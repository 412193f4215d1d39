; Gaussian elimination over the rationals, on lists of rows.
(in-package "ACL2")

(include-book "common")

(program)

(defun matrix (rows columns seed)
  (and (posp rows)
       (cons (random-list columns 19 (+ seed rows) nil) (matrix (- rows 1) columns seed))))

(defun subtract-multiple (row factor pivot)
  (and (consp row)
       (cons (- (car row) (* factor (car pivot)))
             (subtract-multiple (cdr row) factor (cdr pivot)))))

(defun eliminate (rows pivot)
  (and (consp rows)
       (cons (subtract-multiple (cdar rows) (/ (caar rows) (car pivot)) (cdr pivot))
             (eliminate (cdr rows) pivot))))

(defun determinant (rows passed sign)
  (cond ((endp rows) (if passed 0 sign))
        ((zerop (caar rows)) (determinant (cdr rows) (cons (car rows) passed) (- sign)))
        (t (* (caar rows)
              (determinant (eliminate (revappend passed (cdr rows)) (car rows)) nil sign)))))

(defun determinants (count size hash)
  (if (zp count)
      hash
    (determinants (- count 1) (+ 3 (mod size 23))
                  (mix hash (determinant (matrix size size (* 100 count)) nil 1)))))

(defun bench (n)
  (determinants n 3 0))
