(in-package "ACL2")

(include-book "projects/apply/top" :dir :system)

(defun$ square (x) (declare (xargs :guard (integerp x))) (* x x))
(defun$ both (x) (mv x (list x)))
(defun$ map$ (fn list)
  (if (endp list) nil (cons (apply$ fn (list (car list))) (map$ fn (cdr list)))))
(defun$ twice (fn list) (let ((once (map$ fn list))) (map$ fn once)))

; The two branches differ outside the guard.
(defun$ next (n) (declare (xargs :guard (natp n))) (mbe :logic (+ 1 (nfix n)) :exec (+ 1 n)))

(defun sum-evens (n k)
  (declare (xargs :guard (and (natp n) (natp k))))
  (loop$ for i of-type integer from 1 to n by 3
         until (> i 100)
         when (evenp i)
         sum :guard (natp k) (* i k)))

(defun nexts (list)
  (declare (xargs :guard (nat-listp list)))
  (loop$ for n in list collect :guard (natp n) (next n)))

(defun nexts-in-the-logic (list) (nexts list))

(defun pairs (x y from by)
  (loop$ for a in x as b on y as i from from to 9 by by collect (list a b i)))

(defun table-of (n) (loop$ for i from 1 to n append (loop$ for j from i to n collect (* i j))))
(defun all-below (n list) (loop$ for x in list always (< x n)))
(defun first-above (n list) (loop$ for x in list thereis (and (> x n) (list x))))
(defun own-filter (list) (loop$ for x in (when$ 'natp list) collect (square x)))
(defun count-up (n) (declare (xargs :guard (natp n)))
  (len (loop$ for i of-type integer from 1 to n collect i)))

(defun$ leaves (x)
  (declare (xargs :loop$-recursion t :measure (acl2-count x)))
  (if (atom x) 1 (loop$ for e in x sum (leaves e))))

(defun program-sum (list)
  (declare (xargs :mode :program))
  (loop$ for x in list sum (square x)))

(defun position-of (key list)
  (loop$ with rest = list with i = 0
         do (cond ((atom rest) (loop-finish))
                  ((equal (car rest) key) (return (list :at i)))
                  (t (progn (setq i (+ i 1)) (setq rest (cdr rest)))))
         finally (return (list :none i))))

(defun fibonacci-pair (n)
  (declare (xargs :guard (natp n)))
  (loop$ with n of-type (integer 0 *) = n with a of-type integer = 0 with b of-type integer = 1
         do :values (nil nil)
         (if (zp n)
             (return (mv a b))
           (progn (mv-setq (a b) (mv b (+ a b))) (setq n (- n 1))))))

(defun no-value (list) (loop$ with x = list do (if (atom x) (loop-finish) (setq x (cdr x)))))

(defun climbs (n)
  (loop$ with i = n do :measure (nfix i) (if (equal i 5) (return :top) (setq i (+ i 1)))))

(defun dispatch (fn args) (apply$ fn args))
(defun each (names list) (map$ (car names) list))
(defun once (x) (or (loop$ for i in x collect (prog2$ (cw "[~x0]" i) i)) :empty))
(defun no-badge (x) x)
