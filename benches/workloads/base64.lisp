; Base64 from the community books' string library, there and back.
(in-package "ACL2")

(include-book "std/strings/base64" :dir :system)
(include-book "common")

(program)

(defun characters (codes)
  (and (consp codes) (cons (code-char (car codes)) (characters (cdr codes)))))

(defun round-trips (n text hash)
  (if (zp n)
      hash
    (let ((encoded (str::base64-encode text)))
      (mv-let (ok decoded) (str::base64-decode encoded)
        (round-trips (- n 1) decoded (if ok (mix hash (char-code (char encoded n))) 0))))))

(defun bench (n)
  (round-trips n (coerce (characters (random-list 10000 256 5 nil)) 'string) 0))
