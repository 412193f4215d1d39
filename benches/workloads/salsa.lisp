; The Salsa20 specification of the community books, applied N times to its own output.
(in-package "ACL2")

(include-book "kestrel/crypto/salsa/salsa20" :dir :system)
(include-book "common")

(program)

(defun churn (n block)
  (if (zp n) block (churn (- n 1) (salsa::salsa20 block))))

(defun bench (n)
  (checksum (churn n (random-list 64 256 1 nil)) 0))
