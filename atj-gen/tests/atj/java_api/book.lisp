(in-package "ACL2")

; Stobjs with every kind of field

(defun even-byte-p (x) (declare (xargs :guard t)) (and (integerp x) (evenp x)))

(defstobj st
  (total :type integer :initially 0)
  (wide :type (unsigned-byte 64) :initially 7)
  (bytes :type (array (unsigned-byte 8) (3)) :initially 9 :resizable t)
  (bits :type (array bit (10)) :initially 0)
  (words :type (array (unsigned-byte 64) (2)) :initially 0)
  (shorts :type (array (signed-byte 16) (2)) :initially -1)
  (digits :type (array (integer 0 (10)) (2)) :initially 0)
  (halves :type (array (and (unsigned-byte 8) (satisfies even-byte-p)) (2)) :initially 0)
  (elements :type (array t (2)) :initially (a . b) :resizable t)
  (counts :type (hash-table eql 10 integer) :initially 5)
  (others :type (stobj-table))
  :renaming ((update-total set-total)))

(defstobj cell content)
(defstobj twin twin-content :congruent-to cell)
(defstobj parent
  (only :type cell)
  (cells :type (array cell (2)) :resizable t)
  (keyed :type (hash-table eq nil cell)))

(defun add (n st)
  (declare (xargs :stobjs st :guard (integerp n)))
  (let* ((before (total st)) (st (set-total (+ before n) st)))
    (mv before st)))

(defun sum-bytes (i st)
  (declare (xargs :stobjs st :guard (and (natp i) (<= i (bytes-length st))) :verify-guards nil))
  (if (zp i) 0 (+ (bytesi (- i 1) st) (sum-bytes (- i 1) st))))

(defun add-deeply (n st)
  (declare (xargs :stobjs st :guard (natp n)))
  (if (zp n)
      st
    (let* ((st (set-total (+ 1 (ifix (total st))) st)) (st (add-deeply (- n 1) st)))
      (set-total (+ 1 (ifix (total st))) st))))

(defun exchange (cell twin) (declare (xargs :stobjs (cell twin))) (swap-stobjs cell twin))

(defun get-only (parent)
  (declare (xargs :stobjs parent))
  (stobj-let ((cell (only parent))) (x) (content cell) x))

(defun get-other (st)
  (declare (xargs :stobjs st))
  (stobj-let ((cell (others-get 'cell st (create-cell)))) (x) (content cell) x))

(defun same (x) (declare (xargs :guard t)) x)

; An abstract stobj: an even number, of which the foundation keeps half, and a child.

(defstobj half$c (half :type integer :initially 0) (inner :type cell))
(defun even$ap (x)
  (declare (xargs :guard t))
  (and (consp x) (integerp (car x)) (evenp (car x)) (cellp (cdr x))))
(defun create-even$a () (declare (xargs :guard t)) (list 0 nil))
(defun amount$a (x) (declare (xargs :guard (even$ap x))) (car x))
(defun amount$c (half$c) (declare (xargs :stobjs half$c)) (* 2 (half half$c)))
(defun deposit$a (n x)
  (declare (xargs :guard (and (integerp n) (evenp n) (even$ap x))))
  (cons (+ n (car x)) (cdr x)))
(defun deposit$c (n half$c)
  (declare (xargs :stobjs half$c :guard (integerp n)))
  (update-half (+ (floor n 2) (half half$c)) half$c))
(defun note$a (x) (declare (xargs :guard (even$ap x))) (cdr x))
(defun update-note$a (cell x)
  (declare (xargs :stobjs cell :guard (even$ap x)))
  (cons (car x) (non-exec cell)))
(defun-nx even-corr (half$c x)
  (and (half$cp half$c) (equal x (cons (* 2 (half half$c)) (inner half$c)))))

(defconst *even*
  '(even :foundation half$c
         :recognizer (evenp$ :logic even$ap :exec half$cp)
         :creator (create-even :logic create-even$a :exec create-half$c)
         :corr-fn even-corr
         :exports ((amount :logic amount$a :exec amount$c)
                   (deposit :logic deposit$a :exec deposit$c)
                   (note :logic note$a :exec inner :updater update-note)
                   (update-note :logic update-note$a :exec update-inner))))

(make-event
 (er-let* ((lemmas (trans-eval (cons 'defabsstobj-missing-events *even*) 'even state t)))
   (let ((lemmas (caddr lemmas)))
     (value `(progn (skip-proofs
                     (progn ,@(pairlis-x1 'defthm
                                          (pairlis$ (strip-cars lemmas)
                                                    (pairlis-x2 (strip-cadrs lemmas)
                                                                '(:rule-classes nil))))))
                    (defabsstobj ,@*even*))))))

; Callbacks

(encapsulate (((ask *) => *) ((divide * *) => (mv * *)) ((unsupplied) => *))
  (local (defun ask (x) x))
  (local (defun divide (x y) (mv x y)))
  (local (defun unsupplied () nil)))

(defun ask-twice () (declare (xargs :guard t)) (list (ask 1) (ask 1)))

(defun ask-each (list)
  (declare (xargs :guard t))
  (if (atom list) nil (cons (ask (cons (car list) "text")) (ask-each (cdr list)))))

(defun ask-often (n last)
  (declare (xargs :guard (natp n)))
  (if (zp n) last (ask-often (- n 1) (ask n))))

(defun ask-and-add (st)
  (declare (xargs :stobjs st))
  (let ((st (set-total 1 st)))
    (set-total (ifix (ask 0)) st)))

(defun divide-up (x y)
  (declare (xargs :guard t))
  (mv-let (quotient remainder) (divide x y) (list remainder quotient)))

(defun ask-once (x) (declare (xargs :guard t)) (ask x))
(memoize 'ask-once)

(defun ask-if (needed) (declare (xargs :guard t)) (if needed (unsupplied) 'spared))

(defun spin (n) (declare (xargs :guard (natp n))) (if (zp n) 'done (spin (- n 1))))

; Values of every sort, for the soak

(defun mixed (n list)
  (declare (xargs :guard (natp n)))
  (if (zp n)
      list
    (mixed (- n 1) (cons (case (mod n 50) (0 (expt 3 (mod n 300))) (1 (list (/ n) "s")) (t n)) list))))

(defun backward (x list)
  (declare (xargs :guard t))
  (if (atom x) list (backward (cdr x) (cons (car x) list))))
