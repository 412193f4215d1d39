; The Keccak-256 specification of the community books, on N messages of 100 bytes.
(in-package "ACL2")

(include-book "kestrel/crypto/keccak/keccak" :dir :system)
(include-book "common")

(program)

(defun digests (n hash)
  (if (zp n) hash (digests (- n 1) (checksum (keccak::keccak-256-bytes (random-list 100 256 n nil)) hash))))

(defun bench (n)
  (digests n 0))
