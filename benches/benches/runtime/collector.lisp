; SHORT-LIVED, LONG-LIVED, DEEP-STACK and BIGNUMS each make N objects, and count them.

(in-package "ACL2")

(defun push-onto (n list)
  (if (zp n) list (push-onto (1- n) (cons n list))))

(defun count-batches (n count)
  (if (zp n)
      count
    (let ((batch (min n 100)))
      (count-batches (- n batch) (+ count (len (push-onto batch nil)))))))

(defun short-lived (n) (count-batches n 0))

(defun long-lived (n) (len (push-onto n nil)))

; Each frame holds a cons while the others are made.
(defun held-by-frames (n last)
  (if (zp n)
      0
    (let* ((held (cons (car last) n))
           (count (held-by-frames (1- n) held)))
      (if (equal (cdr held) (1+ count)) (1+ count) held))))

(defun deep-stack (n) (held-by-frames n nil))

(defun count-up (n sum)
  (if (zp n) sum (count-up (1- n) (1+ sum))))

(defun bignums (n) (- (count-up n (expt 2 200)) (expt 2 200)))
