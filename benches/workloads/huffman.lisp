; Huffman coding: counts symbols, builds the tree, encodes to a list of bits and decodes.
(in-package "ACL2")

(include-book "common")

(program)

(defun frequencies (symbols counts)
  (if (endp symbols)
      counts
    (frequencies (cdr symbols)
                 (put-assoc (car symbols) (+ 1 (nfix (cdr (assoc (car symbols) counts)))) counts))))

(defun enqueue (entry queue)
  (if (or (endp queue) (<= (cdr entry) (cdar queue)))
      (cons entry queue)
    (cons (car queue) (enqueue entry (cdr queue)))))

(defun by-weight (entries)
  (and (consp entries) (enqueue (car entries) (by-weight (cdr entries)))))

(defun code-tree (queue)
  (if (endp (cdr queue))
      (caar queue)
    (code-tree (enqueue (cons (cons (caar queue) (caadr queue)) (+ (cdar queue) (cdadr queue)))
                        (cddr queue)))))

(defun codes (tree path table)
  (if (atom tree)
      (acons tree (reverse path) table)
    (codes (car tree) (cons 0 path) (codes (cdr tree) (cons 1 path) table))))

(defun encode (symbols table bits)
  (if (endp symbols)
      (reverse bits)
    (encode (cdr symbols) table (revappend (cdr (assoc (car symbols) table)) bits))))

(defun decode (bits at tree symbols)
  (cond ((atom at) (decode bits tree tree (cons at symbols)))
        ((endp bits) (reverse symbols))
        (t (decode (cdr bits) (if (eql (car bits) 0) (car at) (cdr at)) tree symbols))))

(defun skew (numbers symbols)
  (if (endp numbers)
      symbols
    (skew (cdr numbers) (cons (floor (* (car numbers) (car numbers)) 25000) symbols))))

(defun bench (n)
  (let* ((symbols (skew (random-list n 1000 9 nil) nil))
         (tree (code-tree (by-weight (frequencies symbols nil))))
         (bits (encode symbols (codes tree nil nil) nil)))
    (list (len bits) (equal (decode bits tree tree nil) symbols))))
