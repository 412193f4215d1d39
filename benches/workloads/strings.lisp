; The string library of the community books: printing, joining, splitting, sorting and Base64.
(in-package "ACL2")

(include-book "std/strings/top" :dir :system)
(include-book "std/strings/base64" :dir :system)
(include-book "common")

(program)

(defun names (numbers)
  (and (consp numbers) (cons (str::cat "item" (str::natstr (car numbers))) (names (cdr numbers)))))

(defun shuffle-text (n hash)
  (if (zp n)
      hash
    (let* ((text (str::join (names (random-list 200 100000 n nil)) " "))
           (words (str::strtok (str::strsubst "item" "Entry-" text) '(#\Space))))
      (shuffle-text (- n 1) (checksum (list (str::istrsort words) (str::base64-encode text)) hash)))))

(defun bench (n)
  (shuffle-text n 0))
