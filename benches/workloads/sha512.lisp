; The SHA-512 specification of the community books, on N messages of 1,000 bytes: 64-bit words.
(in-package "ACL2")

(include-book "kestrel/crypto/sha-2/sha-512" :dir :system)
(include-book "common")

(program)

(defun digests (n hash)
  (if (zp n) hash (digests (- n 1) (checksum (sha2::sha-512-bytes (random-list 1000 256 n nil)) hash))))

(defun bench (n)
  (digests n 0))
