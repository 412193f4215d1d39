; The and-inverter graphs of the community books: builds a multiplier and evaluates it, memoized.
(in-package "ACL2")

(include-book "centaur/aig/aig-base" :dir :system)
(include-book "common")

(program)

(defun add-bits (xs ys carry)
  (and (consp xs)
       (let ((half (aig-xor (car xs) (car ys))))
         (cons (aig-xor half carry)
               (add-bits (cdr xs) (cdr ys)
                         (aig-or (aig-and (car xs) (car ys)) (aig-and half carry)))))))

(defun mask-bits (bit xs)
  (and (consp xs) (cons (aig-and bit (car xs)) (mask-bits bit (cdr xs)))))

(defun multiply-bits (xs ys)
  (and (consp xs)
       (add-bits (mask-bits (car xs) ys) (cons nil (multiply-bits (cdr xs) ys)) nil)))

(defun inputs (first count)
  (and (posp count) (cons first (inputs (+ first 1) (- count 1)))))

(defun assignment (variables seed)
  (and (consp variables)
       (hons-acons (car variables) (logbitp 9 seed) (assignment (cdr variables) (next-random seed)))))

(defun trials (count product variables hash)
  (if (zp count)
      hash
    (let* ((env (assignment variables count))
           (bits (aig-eval-list product env)))
      (trials (- count 1) product variables (prog2$ (fast-alist-free env) (checksum bits hash))))))

(defun bench (n)
  (prog2$ (clear-memoize-tables)
          (trials 20 (multiply-bits (inputs 0 n) (inputs n n)) (inputs 0 (* 2 n)) 0)))
