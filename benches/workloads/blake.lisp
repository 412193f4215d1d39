; The BLAKE2s specification of the community books, on N messages of 200 bytes.
(in-package "ACL2")

(include-book "kestrel/crypto/blake/blake2s" :dir :system)
(include-book "common")

(program)

(defun digests (n hash)
  (if (zp n) hash (digests (- n 1) (checksum (blake::blake2s (random-list 200 256 n nil) nil 32) hash))))

(defun bench (n)
  (digests n 0))
