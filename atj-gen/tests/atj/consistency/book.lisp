; Workloads that update each kind of stobj field, table and array, and a check of each one's invariant.
; A test makes RUN-WORKLOAD fail, and then calls CHECK-WORKLOAD.
(in-package "ACL2")

(defmacro defabsstobj-unproved (&rest arguments)
  `(make-event
    (er-let* ((result (trans-eval '(defabsstobj-missing-events ,@arguments) 'book state t)))
      (let* ((lemmas (caddr result))
             (bodies (pairlis-x2 (strip-cadrs lemmas) '(:rule-classes nil))))
        (value (list 'progn
                     (list 'skip-proofs
                           (cons 'progn (pairlis-x1 'defthm (pairlis$ (strip-cars lemmas) bodies))))
                     '(defabsstobj ,@arguments)))))))

; A function of STOBJS whose other arguments are naturals. Its guards are verified, but not proved.
(defmacro defun-unproved (name formals stobjs body)
  `(skip-proofs
    (defun ,name (,@formals ,@stobjs)
      (declare (xargs :stobjs ,stobjs :guard (nat-listp (list ,@formals))) (ignorable ,@formals))
      ,body)))

(defstobj cell (content :type integer :initially 0) (notes :type (array t (1))))
(defstobj spare (spare-content :type integer :initially 0) (spare-notes :type (array t (1)))
  :congruent-to cell)

(defun-unproved increment () (cell) (update-content (+ (content cell) 1) cell))

; Allocates and loops, so that any kind of failure can come between the updates around it. N is not
; a constant and the error cannot be ruled out, or else the call would be optimized away.
(defun delay (n)
  (declare (xargs :guard (integerp n)))
  (or (< (len (make-list (+ 2 (logand n 1)))) 4) (er hard? 'delay "The list is too long.")))

(encapsulate (((approve *) => *)) (local (defun approve (amount) amount)))

; BANK: the total is 100. MOVE is protected.

(defstobj bank$c (left :type integer :initially 100) (right :type integer :initially 0))
(defun-unproved total$c () (bank$c) (+ (left bank$c) (right bank$c)))
(defun-unproved move$c (n) (bank$c)
  (let ((bank$c (update-left (- (left bank$c) n) bank$c)))
    (prog2$ (case n
              (60 (er hard? 'move "The amount ~x0 is not allowed." n))
              (61 (approve n))
              (t (delay n)))
            (update-right (+ (right bank$c) n) bank$c))))
(defun bank$ap (x) (declare (xargs :guard t)) (equal x 100))
(defun create-bank$a () (declare (xargs :guard t)) 100)
(defun total$a (x) (declare (xargs :guard (bank$ap x)) (ignore x)) 100)
(defun move$a (n x) (declare (xargs :guard (and (natp n) (bank$ap x))) (ignore n)) x)
(defun-nx bank-corr (bank$c x) (and (bank$cp bank$c) (equal (total$c bank$c) x)))
(defabsstobj-unproved bank :foundation bank$c :corr-fn bank-corr
  :recognizer (bankp :logic bank$ap :exec bank$cp)
  :creator (create-bank :logic create-bank$a :exec create-bank$c)
  :exports ((total :logic total$a :exec total$c) (move :logic move$a :exec move$c :protect t)))
(defabsstobj branch :foundation bank$c :corr-fn bank-corr :congruent-to bank
  :recognizer (branchp :logic bank$ap :exec bank$cp)
  :creator (create-branch :logic create-bank$a :exec create-bank$c)
  :protect-default t
  :exports ((branch-total :logic total$a :exec total$c) (branch-move :logic move$a :exec move$c)))

(defun-unproved swap-and-move (n) (bank branch)
  (mv-let (bank branch) (swap-stobjs bank branch)
    (let ((branch (move n branch))) (mv bank branch))))

; GROUP is abstract over BANK. Its export makes two protected calls.

(defun-unproved move-twice (n) (bank) (let ((bank (move 1 bank))) (move n bank)))
(defun-nx group-corr (bank x) (equal bank x))
(defabsstobj-unproved group :foundation bank :corr-fn group-corr
  :recognizer (groupp :logic bank$ap :exec bankp)
  :creator (create-group :logic create-bank$a :exec create-bank)
  :exports ((group-total :logic total$a :exec total)
            (group-move :logic move$a :exec move-twice :protect t)))

; LEDGER: the content of its child is even. ACL2 does not ask to protect ADD-TWO, which updates only
; the child. SET-MARK makes one store.

(defstobj ledger$c (entry$c :type cell) (mark$c :initially 0))
(defun-unproved add-two$c () (ledger$c)
  (stobj-let ((cell (entry$c ledger$c))) (cell)
             (let ((cell (increment cell))) (prog2$ (delay (content cell)) (increment cell)))
             ledger$c))
(defun-unproved set-mark$c (n) (ledger$c) (prog2$ (delay n) (update-mark$c n ledger$c)))
(defun ledger$ap (x) (declare (xargs :guard t)) (and (cellp x) (evenp (car x))))
(defun create-ledger$a () (declare (xargs :guard t)) '(0 (nil)))
(defun entry$a (x) (declare (xargs :guard (ledger$ap x))) x)
(defun update-entry$a (cell x)
  (declare (xargs :stobjs cell :guard (and (ledger$ap x) (evenp (content cell)))) (ignore x))
  (non-exec cell))
(defun add-two$a (x) (declare (xargs :guard (ledger$ap x))) (cons (+ (car x) 2) (cdr x)))
(defun set-mark$a (n x) (declare (xargs :guard (and (natp n) (ledger$ap x))) (ignore n)) x)
(defun-nx ledger-corr (ledger$c x) (and (ledger$cp ledger$c) (equal (entry$c ledger$c) x)))
(defabsstobj-unproved ledger :foundation ledger$c :corr-fn ledger-corr
  :recognizer (ledgerp :logic ledger$ap :exec ledger$cp)
  :creator (create-ledger :logic create-ledger$a :exec create-ledger$c)
  :exports ((entry :logic entry$a :exec entry$c :updater update-entry)
            (update-entry :logic update-entry$a :exec update-entry$c)
            (add-two :logic add-two$a :exec add-two$c)
            (set-mark :logic set-mark$a :exec set-mark$c)))

(defun-unproved add-two-to-entry () (ledger)
  (stobj-let ((cell (entry ledger))) (cell)
             (let ((cell (increment cell))) (prog2$ (delay (content cell)) (increment cell)))
             ledger))

(defun-unproved entry-evenp () (ledger)
  (stobj-let ((cell (entry ledger))) (result) (evenp (content cell)) result))

; STORE has each kind of field.

(defstobj store
  (word :type (unsigned-byte 64) :initially 0)
  (bytes :type (array (unsigned-byte 8) (2)) :initially 7 :resizable t)
  (items :type (array t (2)) :initially 7 :resizable t)
  (cells :type (array cell (2)) :resizable t)
  (pairs :type (hash-table equal))
  (children :type (stobj-table))
  (inner-bank :type bank)
  (banks :type (hash-table eql nil bank))
  (inner-group :type group)
  (inner-ledger :type ledger)
  fast-alist vector-alist matrix-alist)

; Hash tables. A key is an integer or a list, and its value is the list of it. Key 0 is never removed.

(defun make-key (n) (declare (xargs :guard (natp n))) (if (evenp n) n (list n)))
(defconst *key-count* 9)

(defun-unproved put-keys (start end) (store)
  (if (>= start end)
      store
    (let ((store (pairs-put (make-key start) (list start) store))) (put-keys (+ start 1) end store))))

(defun-unproved remove-keys (start end) (store)
  (if (>= start end)
      store
    (let ((store (pairs-rem (make-key start) store))) (remove-keys (+ start 1) end store))))

; The number of keys below END in the table, or a larger number if one has a wrong value.
(defun-unproved count-bound-keys (end) (store)
  (if (zp end)
      0
    (+ (count-bound-keys (- end 1) store)
       (cond ((not (pairs-boundp (make-key (- end 1)) store)) 0)
             ((equal (pairs-get (make-key (- end 1)) store) (list (- end 1))) 1)
             (t 1000)))))

(defun-unproved pairs-consistentp () (store)
  (and (not (pairs-boundp nil store))
       (equal (count-bound-keys *key-count* store) (pairs-count store))))

; Checks the table as it is, emptied, and refilled. Leaves it full, so that a new key makes it grow.
(defun-unproved check-pairs () (store)
  (let* ((as-found (pairs-consistentp store))
         (store (remove-keys 0 *key-count* store))
         (emptied (and (pairs-consistentp store) (equal (pairs-count store) 0)))
         (store (put-keys 0 7 store))
         (refilled (equal (count-bound-keys *key-count* store) 7))
         (store (pairs-clear store))
         (store (put-keys 0 5 store)))
    (mv (and as-found emptied refilled) store)))

; The stobj-table

(defun-unproved update-children (n) (store)
  (let* ((store (stobj-let ((cell (children-get 'cell store (create-cell)))
                            (spare (children-get 'spare store (create-spare))))
                           (cell spare)
                           (let* ((cell (increment cell)) (spare (increment spare))) (mv cell spare))
                           store)))
    (case (mod n 3)
      (0 (children-clear store))
      (1 (children-rem 'cell store))
      (t (children-rem 'spare store)))))

(defun-unproved children-consistentp () (store)
  (and (not (children-boundp nil store))
       (equal (children-count store)
              (+ (if (children-boundp 'cell store) 1 0) (if (children-boundp 'spare store) 1 0)))))

; Arrays and scalars. Element 0 is 9, and the last one is 7 or its index.

(defun-unproved update-arrays (n) (store)
  (let* ((length (+ 2 (* 50 (mod n 5))))
         (store (update-word (- (1- (expt 2 64)) (mod n 2)) store))
         (store (resize-bytes length store))
         (store (update-bytesi (- length 1) (- length 1) store))
         (store (resize-items length store))
         (store (update-itemsi (- length 1) (list (- length 1)) store))
         (store (resize-cells length store))
         (index (- length 1)))
    (stobj-let ((cell (cellsi index store))) (cell) (increment cell) store)))

(defun-unproved arrays-consistentp () (store)
  (let ((last-byte (- (bytes-length store) 1)) (last-item (- (items-length store) 1))
        (last-cell (- (cells-length store) 1)))
    (and (member (word store) (list 0 (- (expt 2 64) 1) (- (expt 2 64) 2)))
         (equal (list (mod last-byte 50) (mod last-item 50) (mod last-cell 50)) '(1 1 1))
         (equal (list (bytesi 0 store) (itemsi 0 store)) '(9 9))
         (member (bytesi last-byte store) (list 7 last-byte))
         (member-equal (itemsi last-item store) (list 7 (list last-item)))
         (stobj-let ((cell (cellsi last-cell store))) (result) (natp (content cell)) result))))

; A fast alist and ACL2 arrays, each compared with a search of the list

(defun-unproved update-fast-alist-field (n) (store)
  (let* ((old (if (< (len (fast-alist store)) 40) (fast-alist store) nil))
         (new (hons-acons (make-key (mod n 23)) n (make-fast-alist old))))
    (update-fast-alist new store)))

(defun-unproved fast-alist-consistentp (n) (store)
  (let ((alist (fast-alist store)))
    (if (zp n)
        (equal (fast-alist-len alist) (len (remove-duplicates-equal (strip-cars alist))))
      (and (equal (hons-get (make-key (- n 1)) alist) (assoc-equal (make-key (- n 1)) alist))
           (fast-alist-consistentp (- n 1) store)))))

(defun-unproved update-acl2-arrays (n) (store)
  (let ((store (update-vector-alist (aset1 'v (vector-alist store) (mod n 4) (mod n 3)) store)))
    (update-matrix-alist (aset2 'm (matrix-alist store) (mod n 2) (floor (mod n 4) 2) (mod n 3))
                         store)))

(defun-unproved acl2-arrays-consistentp (n) (store)
  (or (zp n)
      (let* ((index (- n 1)) (row (mod index 2)) (column (floor index 2)))
        (and (equal (aref1 'v (vector-alist store) index)
                    (nfix (cdr (assoc-equal index (vector-alist store)))))
             (equal (aref2 'm (matrix-alist store) row column)
                    (nfix (cdr (assoc-equal (cons row column) (matrix-alist store)))))
             (acl2-arrays-consistentp index store)))))

(defun count-paths (n)
  (declare (xargs :guard (natp n)))
  (if (zp n) 1 (+ (count-paths (- n 1)) (count-paths (- n 1)))))
(memoize 'count-paths)

; Children that are abstract

(defun-unproved move-in-child (n) (store)
  (stobj-let ((bank (inner-bank store))) (bank) (move n bank) store))
(defun-unproved get-child-total () (store)
  (stobj-let ((bank (inner-bank store))) (result) (total bank) result))

(defun-unproved move-in-tables (n) (store)
  (let ((store (stobj-let ((bank (banks-get 1 store))) (bank) (move 1 bank) store)))
    (stobj-let ((bank (children-get 'bank store (create-bank)))) (bank) (move n bank) store)))
(defun-unproved get-table-totals () (store)
  (list (stobj-let ((bank (banks-get 1 store))) (result) (total bank) result)
        (stobj-let ((bank (children-get 'bank store (create-bank)))) (result) (total bank) result)))

; SWAP-STOBJS. The three cells hold 0, 1 and 2 in some order, and each has its number in its notes.

(defun-unproved swap-pair () (cell spare) (swap-stobjs cell spare))

(defun-unproved swap-cells () (store spare)
  (mv-let (store spare)
    (stobj-let ((cell (cellsi 0 store))) (cell spare) (swap-stobjs cell spare) (mv store spare))
    (prog2$ (delay (word store))
            (stobj-let ((cell (cellsi 1 store))) (cell spare) (swap-pair cell spare)
                       (mv store spare)))))

(defun-unproved label-cell (n) (cell) (let ((cell (update-content n cell))) (update-notesi 0 n cell)))
(defun-unproved get-label () (cell) (and (equal (content cell) (notesi 0 cell)) (content cell)))
(defun-unproved get-child-label (index) (store)
  (stobj-let ((cell (cellsi index store))) (result) (get-label cell) result))

; Entry points. The workloads from PROTECTED-EXPORT on may leave a stobj invalid.

(defconst *workloads*
  '(hash-table cleared-table stobj-table arrays fast-alist acl2-arrays memoization single-store
    protected-export abstract-child abstract-in-tables abstract-foundation unprotected-export
    abstract-stobj-let swap))

(defun get-workload-names () (declare (xargs :guard t)) *workloads*)

(defun-unproved prepare () (store spare)
  (let* ((store (put-keys 0 5 store))
         (store (update-bytesi 0 9 store))
         (store (update-itemsi 0 9 store))
         (store (update-vector-alist
                 (compress1 'v '((:header :dimensions (4) :maximum-length 8 :default 0))) store))
         (store (update-matrix-alist
                 (compress2 'm '((:header :dimensions (2 2) :maximum-length 8 :default 0))) store))
         (store (stobj-let ((cell (cellsi 0 store))) (cell) (label-cell 0 cell) store))
         (store (stobj-let ((cell (cellsi 1 store))) (cell) (label-cell 1 cell) store))
         (spare (label-cell 2 spare)))
    (mv store spare)))

(defun-unproved update-store (workload n) (store)
  (case (nth workload *workloads*)
    (hash-table (let* ((store (remove-keys 1 3 store))
                       (store (put-keys 1 *key-count* store)))
                  (remove-keys 3 *key-count* store)))
    (cleared-table (let* ((store (put-keys 0 7 store)) (store (pairs-clear store)))
                     (put-keys 0 2 store)))
    (stobj-table (update-children n store))
    (arrays (update-arrays n store))
    (fast-alist (update-fast-alist-field n store))
    (acl2-arrays (update-acl2-arrays n store))
    (memoization (update-itemsi 1 (list n (count-paths (mod n 8))) store))
    (single-store (stobj-let ((ledger (inner-ledger store))) (ledger) (set-mark n ledger) store))
    (abstract-child (move-in-child 1 store))
    (abstract-in-tables (move-in-tables 1 store))
    (abstract-foundation
     (stobj-let ((group (inner-group store))) (group) (group-move 1 group) store))
    (unprotected-export (stobj-let ((ledger (inner-ledger store))) (ledger) (add-two ledger) store))
    (abstract-stobj-let
     (stobj-let ((ledger (inner-ledger store))) (ledger) (add-two-to-entry ledger) store))
    (t store)))

(defun-unproved repeat-workload (workload n) (store spare bank)
  (if (zp n)
      (mv store spare bank)
    (case (nth workload *workloads*)
      (protected-export (let ((bank (move 1 bank))) (repeat-workload workload (- n 1) store spare bank)))
      (swap (mv-let (store spare) (swap-cells store spare)
              (repeat-workload workload (- n 1) store spare bank)))
      (t (let ((store (update-store workload n store)))
           (repeat-workload workload (- n 1) store spare bank))))))

; Runs the workload with this index N times, while a list of LIVE-COUNT conses is in the heap.
(defun-unproved run-workload (workload n live-count) (store spare bank)
  (let ((live (make-list live-count)))
    (mv-let (store spare bank) (repeat-workload workload n store spare bank)
      (mv (len live) store spare bank))))

(defun-unproved check-workload (workload) (store spare bank)
  (case (nth workload *workloads*)
    (hash-table (let ((has-key (pairs-boundp 0 store)))
                  (mv-let (consistent store) (check-pairs store) (mv (and has-key consistent) store))))
    (cleared-table (check-pairs store))
    (t (mv (case (nth workload *workloads*)
             (stobj-table (children-consistentp store))
             (arrays (arrays-consistentp store))
             (fast-alist (fast-alist-consistentp 23 store))
             (acl2-arrays (acl2-arrays-consistentp 4 store))
             (memoization (let ((item (itemsi 1 store)))
                            (and (equal (count-paths 7) 128)
                                 (or (atom item) (equal (cadr item) (expt 2 (mod (car item) 8)))))))
             (protected-export (equal (total bank) 100))
             (abstract-child (equal (get-child-total store) 100))
             (abstract-in-tables (equal (get-table-totals store) '(100 100)))
             (abstract-foundation
              (stobj-let ((group (inner-group store))) (result) (equal (group-total group) 100) result))
             (swap (subsetp '(0 1 2) (list (get-child-label 0 store) (get-child-label 1 store)
                                           (get-label spare))))
             (t (stobj-let ((ledger (inner-ledger store))) (result) (entry-evenp ledger) result)))
           store))))
