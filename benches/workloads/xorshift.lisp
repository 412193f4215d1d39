; Two 64-bit random number generators, with declared types: words that are not fixnums.
(in-package "ACL2")

(program)

(defmacro u64 (x) `(the (unsigned-byte 64) (logand ,x #xFFFFFFFFFFFFFFFF)))

(defun rotate-left (x count)
  (declare (type (unsigned-byte 64) x) (type (integer 1 63) count))
  (u64 (logior (ash x count) (ash x (- count 64)))))

(defun splitmix (x)
  (declare (type (unsigned-byte 64) x))
  (let* ((z (u64 (* (logxor x (ash x -30)) #xBF58476D1CE4E5B9)))
         (z (u64 (* (logxor z (ash z -27)) #x94D049BB133111EB))))
    (logxor z (ash z -31))))

(defun xoroshiro (n a b sum)
  (declare (type (unsigned-byte 64) a b sum))
  (if (zp n)
      sum
    (let ((mixed (logxor a b)))
      (xoroshiro (- n 1)
                 (u64 (logxor (rotate-left a 24) mixed (ash mixed 16)))
                 (rotate-left mixed 37)
                 (u64 (+ sum (splitmix (u64 (+ a b)))))))))

(defun bench (n)
  (xoroshiro n (splitmix 1) (splitmix 2) 0))
