(in-package "ACL2")

(include-book "projects/apply/top" :dir :system)

(defconst *size* 3)

(defstobj st
  (total :type integer :initially 0)
  (wide :type (unsigned-byte 64) :initially 7)
  (bytes :type (array (unsigned-byte 8) (*size*)) :initially 9 :resizable t)
  (signed :type (array (signed-byte 64) (2)) :initially -1)
  (digits :type (array (integer 0 (10)) (2)) :initially 0)
  (things :type (array t (2)) :initially (a . b) :resizable t)
  (names :type (hash-table equal))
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

(defun unverified-digit (d st)
  (declare (xargs :stobjs st :verify-guards nil))
  (update-digitsi 0 d st))

(defun program-total (n st) (declare (xargs :stobjs st :mode :program)) (set-total n st))

(defun local-total (n)
  (with-local-stobj st (mv-let (sum st) (mv-let (old st) (add n st) (mv (+ old (total st)) st)) sum)))

(defwarrant stp)
(defwarrant total)
(defwarrant set-total)
(defun add-all (list st)
  (declare (xargs :stobjs st :verify-guards nil))
  (loop$ with x = list do :values (st) :guard (stp st)
         (if (atom x) (return st)
           (progn (setq st (set-total (+ (car x) (total st)) st)) (setq x (cdr x))))))

(defun exchange (cell twin) (declare (xargs :stobjs (cell twin))) (swap-stobjs cell twin))

(defun put-only (x parent)
  (declare (xargs :stobjs parent))
  (stobj-let ((cell (only parent))) (cell) (update-content x cell) parent))

(defun put-cell (i x parent)
  (declare (xargs :stobjs parent :verify-guards nil))
  (stobj-let ((cell (cellsi i parent))) (cell) (update-content x cell) parent))

(defun get-cell (i parent)
  (declare (xargs :stobjs parent :verify-guards nil))
  (stobj-let ((cell (cellsi i parent))) (x) (content cell) x))

(defun swap-cells (i j parent)
  (declare (xargs :stobjs parent
                  :guard (and (natp i) (natp j) (< i j) (< j (cells-length parent)))))
  (stobj-let ((cell (cellsi i parent)) (twin (cellsi j parent)))
             (cell twin) (exchange cell twin) parent))

(defun push-keyed (key x parent)
  (declare (xargs :stobjs parent :verify-guards nil))
  (stobj-let ((cell (keyed-get key parent)))
             (all cell)
             (let ((cell (update-content (cons x (content cell)) cell))) (mv (content cell) cell))
             (mv all parent)))

(defun push-other (x st)
  (declare (xargs :stobjs st))
  (stobj-let ((cell (others-get 'cell st (create-cell))))
             (all cell)
             (let ((cell (update-content (cons x (content cell)) cell))) (mv (content cell) cell))
             (mv all st)))

(defun peek (st) (declare (xargs :stobjs st :verify-guards nil)) (non-exec (nth 0 st)))

; In the logic an even number, of which the foundation keeps half.
(defstobj half$c (half :type integer :initially 0))
(defun even$ap (x) (declare (xargs :guard t)) (and (integerp x) (evenp x)))
(defun create-even$a () (declare (xargs :guard t)) 0)
(defun amount$a (x) (declare (xargs :guard (even$ap x))) x)
(defun amount$c (half$c) (declare (xargs :stobjs half$c)) (* 2 (half half$c)))
(defun deposit$a (n x) (declare (xargs :guard (and (integerp n) (evenp n) (even$ap x)))) (+ n x))
(defun deposit$c (n half$c)
  (declare (xargs :stobjs half$c :guard (integerp n)))
  (update-half (+ (floor n 2) (half half$c)) half$c))
(defun-nx even-corr (half$c x) (and (half$cp half$c) (equal x (* 2 (half half$c)))))

(make-event
 (er-let* ((lemmas (defabsstobj-missing-events even
                     :foundation half$c
                     :recognizer (evenp$ :logic even$ap :exec half$cp)
                     :creator (create-even :logic create-even$a :exec create-half$c)
                     :corr-fn even-corr
                     :exports ((amount :logic amount$a :exec amount$c)
                               (deposit :logic deposit$a :exec deposit$c)))))
   (value `(skip-proofs
            (progn ,@(pairlis-x1 'defthm
                                 (pairlis$ (strip-cars lemmas)
                                           (pairlis-x2 (strip-cadrs lemmas)
                                                       '(:rule-classes nil)))))))))

(defabsstobj even
  :foundation half$c
  :recognizer (evenp$ :logic even$ap :exec half$cp)
  :creator (create-even :logic create-even$a :exec create-half$c)
  :corr-fn even-corr
  :exports ((amount :logic amount$a :exec amount$c) (deposit :logic deposit$a :exec deposit$c)))

(defun unverified-deposit (n even)
  (declare (xargs :stobjs even :verify-guards nil))
  (deposit n even))

(defun paths (n)
  (declare (xargs :guard (natp n)))
  (if (zp n) 1 (+ (paths (- n 1)) (paths (- n 1)))))
(memoize 'paths :condition '(< 2 n))
