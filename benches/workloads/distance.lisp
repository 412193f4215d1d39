; Edit distance by rows of a table: lists of small integers, and MIN.
(in-package "ACL2")

(include-book "common")

(program)

(defun next-row (item columns above diagonal left)
  (if (endp columns)
      nil
    (let ((here (min (+ diagonal (if (eql item (car columns)) 0 1))
                     (+ 1 (min left (car above))))))
      (cons here (next-row item (cdr columns) (cdr above) (car above) here)))))

(defun last-row (items columns row done)
  (if (endp items)
      row
    (last-row (cdr items) columns (next-row (car items) columns row done (+ done 1)) (+ done 1))))

(defun counting (from to)
  (if (> from to) nil (cons from (counting (+ from 1) to))))

(defun bench (n)
  (car (last (last-row (random-list n 4 1 nil) (random-list n 4 2 nil) (counting 1 n) 0))))
