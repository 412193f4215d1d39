; Hash tables, and what ACL2 keeps in them behind the logic: fast alists and memoized values.
;
; A table is an annotation on the cons that it describes. The runtime may forget an annotation, so
; each use has a slow way to the same answer. One whose tag is no keyword can pass to a later call,
; of any program: so a change of its layout needs a new tag.

(defnative aij$make-array (kind length initial) t)
(defnative aij$array-resize (kind array length initial) t)
(defnative aij$array-length (kind array) t)
(defnative aij$array-get (kind array index) t)
(defnative aij$array-set (kind array index value) t)
(defnative aij$annotation (tag cons) t)
(defnative aij$annotate (tag cons value) t)
(defnative aij$hash (x) t)
(defnative aij$hons (x y) t)

(defmacro aij$vector (length) `(aij$make-array 0 ,length nil))
(defmacro aij$get (vector index) `(aij$array-get 0 ,vector ,index))
(defmacro aij$set (vector index value) `(aij$array-set 0 ,vector ,index ,value))

; A table is a vector of its slots, its count, its pairs and their keys' hashes.
;
; The pairs (key . value) are in a vector, with no gaps, after a first element that is NIL. A slot is
; 32 bits: 0 if it is empty, else the place of a pair, under the bits of its hash that did not choose
; the slot. So the part that is read at random is small, probing seldom visits other keys' pairs, and
; the collector has only the pairs to scan. Probing is linear; the number of slots is a power of two,
; and at most five eighths are in use.
;
; A call can fail between any two stores. So an update first sets the count to -1, takes effect with
; a single store of a pair or of their vector, and sets the count last. While the count is -1, the
; table's contents are the pairs up to the first atom, of which the last may repeat an earlier one,
; and its next use rebuilds the rest from them. The slots and hashes always have room for the pairs.

(defmacro aij$table-slots (table) `(aij$get ,table 0))
(defmacro aij$table-vector (table) `(aij$get ,table 2))
(defmacro aij$table-hashes (table) `(aij$get ,table 3))
(defmacro aij$word (words index) `(aij$array-get 32 ,words ,index))
(defmacro aij$set-word (words index word) `(aij$array-set 32 ,words ,index ,word))
(defmacro aij$mask (slots) `(logand (- (aij$array-length 32 ,slots) 1) #xFFFFFFFF))
(defmacro aij$slot (hash place mask) `(logior (logandc2 ,hash ,mask) ,place))
(defmacro aij$room (size) `(+ (* 5 (ash ,size -3)) 1))
(defmacro aij$stored-count (table) `(aij$get ,table 1))
(defmacro aij$begin-table-update (table) `(aij$set ,table 1 -1))
(defmacro aij$end-table-update (table count) `(aij$set ,table 1 ,count))

(defmacro aij$with-repaired-table (table form)
  `(progn$ (and (eql (aij$stored-count ,table) -1) (aij$repair-table ,table)) ,form))

(defbuiltin aij$make-table (size-hint) t
  (let ((table (aij$vector 4)))
    (progn$ (aij$table-reset table (ash 8 (integer-length (min (floor (nfix size-hint) 5) 16383))))
            table)))

(defbuiltin aij$table-reset (table size) t
  (let ((slots (aij$make-array 32 size 0))
        (pairs (aij$vector (aij$room size)))
        (hashes (aij$make-array 32 (aij$room size) 0)))
    (progn$ (aij$begin-table-update table)
            (aij$set table 2 pairs)
            (aij$set table 3 hashes)
            (aij$set table 0 slots)
            (aij$end-table-update table 0))))

(defbuiltin aij$table-count (table) t (aij$with-repaired-table table (aij$stored-count table)))

(defbuiltin aij$table-clear (table) t (aij$table-reset table 8))

(defbuiltin aij$key-hash (key) t
  (if (unsigned-byte-p 60 key)
      (let ((mixed (logand (* key #x1E3779B97F4A7C15) #x3FFFFFFFFFFFFFFF)))
        (ash (logand (* (logxor mixed (ash mixed -31)) #x3F58476D1CE4E5B9) #x3FFFFFFFFFFFFFFF) -30))
    (logand (aij$hash key) #xFFFFFFFF)))

; The index, from INDEX on, of the slot that has KEY, or of the empty one where it belongs.
(defbuiltin aij$probe (key hash slots pairs index) t
  (let* ((mask (aij$mask slots))
         (index (logand index mask))
         (slot (aij$word slots index)))
    (if (or (eql slot 0)
            (and (<= (logxor slot hash) mask) (equal (car (aij$get pairs (logand slot mask))) key)))
        index
      (aij$probe key hash slots pairs (+ index 1)))))

(defmacro aij$place-at (slots index) `(logand (aij$word ,slots ,index) (aij$mask ,slots)))

(defbuiltin aij$table-entry (table key) t (aij$with-repaired-table table (aij$find-pair table key)))

; This and AIJ$TABLE-ENTER take a table that needs no repair.
(defbuiltin aij$find-pair (table key) t
  (let* ((pairs (aij$table-vector table))
         (slots (aij$table-slots table))
         (hash (aij$key-hash key))
         (index (aij$probe key hash slots pairs hash)))
    (aij$get pairs (aij$place-at slots index))))

(defbuiltin aij$table-put (table key value) t
  (aij$with-repaired-table table (aij$table-enter table (cons key value))))

(defbuiltin aij$table-enter (table pair) t
  (let* ((pairs (aij$table-vector table))
         (slots (aij$table-slots table))
         (hash (aij$key-hash (car pair)))
         (index (aij$probe (car pair) hash slots pairs hash))
         (place (aij$place-at slots index)))
    (if (eql place 0)
        (let ((place (logand (+ (aij$stored-count table) 1) #xFFFFFFFF)))
          (if (< place (aij$array-length 0 pairs))
              (progn$ (aij$begin-table-update table)
                      (aij$set pairs place pair)
                      (aij$set-word (aij$table-hashes table) place hash)
                      (aij$set-word slots index (aij$slot hash place (aij$mask slots)))
                      (aij$end-table-update table place))
            (aij$table-grow table pair hash place)))
      (aij$set pairs place pair))))

; Enters a new PAIR in a full table.
(defbuiltin aij$table-grow (table pair hash place) t
  (let* ((size (* (if (< place 16384) 4 2) (aij$array-length 32 (aij$table-slots table))))
         (pairs (aij$array-resize 0 (aij$table-vector table) (aij$room size) 0))
         (hashes (aij$array-resize 32 (aij$table-hashes table) (aij$room size) 0))
         (slots (progn$ (aij$set pairs place pair)
                        (aij$set-word hashes place hash)
                        (aij$rehash hashes place (aij$make-array 32 size 0)))))
    (progn$ (aij$begin-table-update table)
            (aij$set table 0 slots)
            (aij$set table 3 hashes)
            (aij$set table 2 pairs)
            (aij$end-table-update table place))))

(defbuiltin aij$rehash (hashes place slots) t
  (if (zp place)
      slots
    (let ((hash (aij$word hashes place)))
      (progn$ (aij$set-word slots (aij$index-of 0 slots hash) (aij$slot hash place (aij$mask slots)))
              (aij$rehash hashes (- place 1) slots)))))

; The first index, from INDEX on, of a slot with PLACE.
(defbuiltin aij$index-of (place slots index) t
  (let ((index (logand index (aij$mask slots))))
    (if (eql (aij$place-at slots index) place) index (aij$index-of place slots (+ index 1)))))

; The last pair takes the place of the one that goes.
(defbuiltin aij$table-remove (table key) t
  (let* ((count (aij$table-count table))
         (pairs (aij$table-vector table))
         (slots (aij$table-slots table))
         (hashes (aij$table-hashes table))
         (hash (aij$key-hash key))
         (index (aij$probe key hash slots pairs hash))
         (place (aij$place-at slots index)))
    (and (< 0 place)
         (let* ((last-hash (aij$word hashes count))
                (last-index (aij$index-of count slots last-hash)))
           (progn$ (aij$begin-table-update table)
                   (aij$set pairs place (aij$get pairs count))
                   (aij$set pairs count nil)
                   (aij$set-word hashes place last-hash)
                   (aij$set-word slots last-index (aij$slot last-hash place (aij$mask slots)))
                   (aij$close-gap slots hashes index index)
                   (aij$end-table-update table (- count 1)))))))

; Moves into GAP each later slot that a probe would otherwise no longer reach.
(defbuiltin aij$close-gap (slots hashes gap index) t
  (let* ((mask (aij$mask slots))
         (index (logand (+ index 1) mask))
         (slot (aij$word slots index)))
    (cond ((eql slot 0) (aij$set-word slots gap 0))
          ((< (logand (- index (aij$word hashes (logand slot mask))) mask)
              (logand (- index gap) mask))
           (aij$close-gap slots hashes gap index))
          (t (progn$ (aij$set-word slots gap slot) (aij$close-gap slots hashes index index))))))

; Rebuilds the slots, hashes and count of TABLE from its pairs. It allocates no array, so it works
; when the heap is exhausted, and if it fails the next use starts it again.
(defbuiltin aij$repair-table (table) t
  (let ((slots (aij$table-slots table)))
    (progn$ (aij$clear-slots slots (aij$mask slots))
            (aij$end-table-update
             table (aij$index-pairs (aij$table-vector table) (aij$table-hashes table) slots 0)))))

(defbuiltin aij$clear-slots (slots last-index) t
  (progn$ (aij$set-word slots last-index 0)
          (or (zp last-index) (aij$clear-slots slots (- last-index 1)))))

; Gives a slot to each of PAIRS after the first COUNT, and returns the number of pairs.
(defbuiltin aij$index-pairs (pairs hashes slots count) t
  (let* ((position (logand (+ count 1) #xFFFFFFFF))
         (pair (and (< position (aij$array-length 0 pairs)) (aij$get pairs position))))
    (if (atom pair)
        count
      (let* ((hash (aij$key-hash (car pair)))
             (index (aij$probe (car pair) hash slots pairs hash)))
        (if (eql (aij$word slots index) 0)
            (progn$ (aij$set-word hashes position hash)
                    (aij$set-word slots index (aij$slot hash position (aij$mask slots)))
                    (aij$index-pairs pairs hashes slots position))
          (progn$ (aij$set pairs position nil) count))))))

; STOBJ, unless its last element counts an update that has begun and not ended.
(defbuiltin aij$check-stobj (name stobj) t
  (if (eql (aij$get stobj (- (aij$array-length 0 stobj) 1)) 0) stobj (aij$reject-stobj name)))

(defbuiltin aij$reject-stobj (name) t
  (er hard? name "The stobj ~x0 is invalid: an earlier call failed while updating it." name))

; What Java sees of a stobj's fields: a table's pairs, in no order, and an array's elements.

(defbuiltin aij$table-pairs (table) t
  (cdr (aij$elements-below 0 (aij$table-vector table) (+ (aij$table-count table) 1) nil)))

(defbuiltin aij$elements-below (kind array end elements) t
  (if (zp end)
      elements
    (aij$elements-below kind array (- end 1) (cons (aij$array-get kind array (- end 1)) elements))))

; Fast alists. The annotation AIJ$FAST is a table of the alist's visible pairs, which HONS-ACONS moves
; to the longer alist. An alist without one is searched, and gets one if that is slow twice: so a
; short alist, or a single look-up, costs no table. A table is on no alist while it is being updated,
; so a failure only loses it.

(defbuiltin aij$hons-get (key alist) t
  (let ((table (aij$annotation 'aij$fast alist)))
    (if (symbolp table)
        (aij$search key alist 16 alist table)
      (aij$find-pair table key))))

(defbuiltin aij$search (key rest patience alist slow-before) t
  (cond ((atom rest) nil)
        ((and (consp (car rest)) (equal key (caar rest))) (car rest))
        ((posp patience) (aij$search key (cdr rest) (- patience 1) alist slow-before))
        (slow-before (aij$find-pair (aij$new-index alist) key))
        (t (progn$ (aij$annotate 'aij$fast alist t) (hons-assoc-equal key rest)))))

(defbuiltin aij$hons-acons (key value alist) t (aij$extend (cons key value) alist))
(defbuiltin aij$hons-acons! (key value alist) t (aij$hons-acons key value alist))

(defbuiltin aij$extend (pair alist) t
  (let ((longer (cons pair alist))
        (table (aij$annotation 'aij$fast alist)))
    (progn$ (and table
                 (progn$ (aij$annotate 'aij$fast alist nil)
                         (or (symbolp table) (aij$table-enter table pair))
                         (aij$annotate 'aij$fast longer table)))
            longer)))

(defbuiltin aij$make-fast-alist (alist) t
  (progn$ (and (consp alist) (symbolp (aij$annotation 'aij$fast alist)) (aij$new-index alist))
          alist))

(defbuiltin aij$new-index (alist) t
  (let ((table (aij$index alist (aij$make-table (len alist)))))
    (progn$ (aij$annotate 'aij$fast alist table) table)))

(defbuiltin aij$index (alist table) t
  (if (atom alist)
      table
    (progn$ (and (consp (car alist))
                 (not (aij$find-pair table (caar alist)))
                 (aij$table-enter table (car alist)))
            (aij$index (cdr alist) table))))

(defbuiltin aij$fast-alist-free (alist) t
  (progn$ (and (aij$annotation 'aij$fast alist) (aij$annotate 'aij$fast alist nil)) alist))

(defbuiltin aij$fast-alist-fork (alist ans) t
  (if (consp alist)
      (let ((pair (car alist)))
        (aij$fast-alist-fork (cdr alist)
                             (if (or (atom pair) (aij$hons-get (car pair) ans))
                                 ans
                               (aij$extend pair ans))))
    ans))

(defbuiltin aij$fast-alist-len (alist) t
  (let ((table (aij$annotation 'aij$fast (aij$make-fast-alist alist))))
    (if (symbolp table) (len (aij$fast-alist-fork alist nil)) (aij$table-count table))))

(defbuiltin aij$hons-copy (x) t (if (consp x) (aij$hons (car x) (cdr x)) x))

; Memoization. ANCHOR is a constant list of the function's name, and carries its table for the rest
; of the call. A table that reaches four million values starts again.

(defbuiltin aij$recall (anchor arguments) t
  (let ((table (aij$annotation :memo anchor)))
    (and table (aij$table-entry table arguments))))

(defbuiltin aij$remember (anchor arguments value) t
  (let* ((known (aij$annotation :memo anchor))
         (table (if (and known (< (aij$table-count known) 4000000)) known (aij$make-table 0))))
    (progn$ (aij$annotate :memo anchor table)
            (aij$table-put table arguments value)
            value)))
