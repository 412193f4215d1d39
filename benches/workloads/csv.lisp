; Writes rows of numbers as text and reads them back: SUBSEQ, CONCATENATE and digits.
(in-package "ACL2")

(include-book "common")

(program)

(defun row-text (numbers)
  (if (endp numbers)
      ""
    (concatenate 'string (coerce (explode-atom (car numbers) 10) 'string) "," (row-text (cdr numbers)))))

(defun fields (text start)
  (let ((comma (search "," text :start2 start)))
    (and comma (cons (subseq text start comma) (fields text (+ comma 1))))))

(defun digits-value (text index value)
  (if (< index (length text))
      (digits-value text (+ index 1) (+ (* 10 value) (digit-char-p (char text index))))
    value))

(defun field-values (fields)
  (and (consp fields) (cons (digits-value (car fields) 0 0) (field-values (cdr fields)))))

(defun rows (n hash)
  (if (zp n)
      hash
    (rows (- n 1) (checksum (field-values (fields (row-text (random-list 12 1000000 n nil)) 0)) hash))))

(defun bench (n)
  (rows n 0))
