; LZW compression with a stobj's hash table, and a count of words in a fast alist of strings.
(in-package "ACL2")

(include-book "common")

(defstobj dictionary
  (codes :type (hash-table equal)))

(program)

(defun compress (bytes prefix out dictionary)
  (declare (xargs :stobjs dictionary))
  (if (endp bytes)
      (mv (cons prefix out) dictionary)
    (let* ((key (cons prefix (car bytes)))
           (code (codes-get key dictionary)))
      (if code
          (compress (cdr bytes) code out dictionary)
        (let ((dictionary (codes-put key (+ 256 (codes-count dictionary)) dictionary)))
          (compress (cdr bytes) (car bytes) (cons prefix out) dictionary))))))

(defun count-words (bytes word counts)
  (cond ((endp bytes) counts)
        ((posp (car bytes)) (count-words (cdr bytes) (cons (code-char (+ 96 (car bytes))) word) counts))
        (t (let ((word (coerce word 'string)))
             (count-words (cdr bytes) nil
                          (hons-acons word (+ 1 (nfix (cdr (hons-get word counts)))) counts))))))

(defun bench (n)
  (let ((bytes (random-list n 5 3 nil)))
    (with-local-stobj dictionary
      (mv-let (out dictionary)
        (compress bytes 0 nil dictionary)
        (checksum (fast-alist-free (count-words bytes nil nil)) (checksum out 0))))))
