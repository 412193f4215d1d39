; Binary decision diagrams from HONS and memoization, which count the solutions of n queens.
(in-package "ACL2")

(defun node (yes no)
  (declare (xargs :guard t))
  (if (and (atom yes) (equal yes no)) yes (hons yes no)))

(defun negate (x)
  (declare (xargs :guard t))
  (if (atom x) (not x) (hons (negate (car x)) (negate (cdr x)))))

(defun conjoin-two (x y)
  (declare (xargs :guard t))
  (cond ((atom x) (and x y))
        ((atom y) (and y x))
        ((hons-equal x y) x)
        (t (node (conjoin-two (car x) (car y)) (conjoin-two (cdr x) (cdr y))))))

(defun density (x)
  (declare (xargs :guard t))
  (if (atom x) (if x 1 0) (/ (+ (density (car x)) (density (cdr x))) 2)))

(memoize 'negate :condition '(consp x))
(memoize 'conjoin-two :condition '(and (consp x) (consp y)))
(memoize 'density :condition '(consp x))

(program)

(defun square (k)
  (if (zp k) (hons t nil) (let ((below (square (- k 1)))) (hons below below))))

(defun none-of (squares)
  (or (endp squares) (conjoin-two (negate (square (car squares))) (none-of (cdr squares)))))

(defun attacked (k other n)
  (and (< other (* n n))
       (let ((down (- (floor other n) (floor k n)))
             (across (abs (- (mod other n) (mod k n))))
             (rest (attacked k (+ other 1) n)))
         (if (or (= down 0) (= across 0) (= down across)) (cons other rest) rest))))

(defun row (k count)
  (and (posp count) (cons k (row (+ k 1) (- count 1)))))

(defun constrain (k n all)
  (if (zp k)
      all
    (let* ((k (- k 1))
           (safe (negate (conjoin-two (square k) (negate (none-of (attacked k (+ k 1) n))))))
           (filled (or (< 0 (mod k n)) (negate (none-of (row k n))))))
      (constrain k n (conjoin-two (conjoin-two all safe) filled)))))

(defun bench (n)
  (prog2$ (clear-memoize-tables)
          (* (density (constrain (* n n) n t)) (expt 2 (* n n)))))
