; ACL2's arrays of one and two dimensions, in constant time.
;
; In the logic an array is an alist with a header. Its annotation AIJ$ARRAY is a view: a vector of
; the visible pair at each index, the header, the alist's length, the number of columns (NIL for one
; dimension), the default, the maximum length, and whether the alist is known to be well formed. An
; update moves the view to the longer alist, and changes it only in between, so a failure only loses it.
;
; Nothing here may reach an MBE: unverified callers would then evaluate ARRAY1P, in linear time.

(defmacro aij$view-pairs (view) `(aij$get ,view 0))
(defmacro aij$view-header (view) `(aij$get ,view 1))
(defmacro aij$view-length (view) `(aij$get ,view 2))
(defmacro aij$view-columns (view) `(aij$get ,view 3))
(defmacro aij$view-default (view) `(aij$get ,view 4))
(defmacro aij$view-maximum (view) `(aij$get ,view 5))
(defmacro aij$view-checked (view) `(aij$get ,view 6))

; What ARRAY1P and ARRAY2P do before and after their definitions. No update makes them false.
(defbuiltin aij$is-checked (tag name l) t
  (let ((view (aij$annotation tag l)))
    (and (symbolp name) (not (symbolp view)) (aij$view-checked view))))

(defbuiltin aij$note-checked (tag l verdict) t
  (let ((view (aij$annotation tag l)))
    (progn$ (and verdict (not (symbolp view)) (aij$set view 6 t)) verdict)))

(defbuiltin aij$header-field (keyword header) t (cadr (assoc-keyword keyword (cdr header))))

(defbuiltin aij$header (name l) t
  (prog2$ name
    (let ((view (or (aij$annotation 'aij$array l) (aij$annotation 'aij$matrix l))))
      (if (symbolp view) (assoc-equal :header l) (aij$view-header view)))))

; The place of KEY in the vector, if it is within the dimensions.
(defbuiltin aij$place (tag key view) t
  (let ((place (if (eq tag 'aij$array)
                   key
                 (let ((columns (aij$view-columns view)))
                   (and (consp key) (natp (car key)) (natp (cdr key)) (< (cdr key) columns)
                        (+ (* (car key) columns) (cdr key)))))))
    (and (unsigned-byte-p 56 place) (< place (aij$array-length 0 (aij$view-pairs view))) place)))

; The view of L. TAG is AIJ$ARRAY, or AIJ$MATRIX for two dimensions.
(defbuiltin aij$view (tag name l) t
  (let ((view (aij$annotation tag l)))
    (if (symbolp view) (aij$new-view tag name l) view)))

(defbuiltin aij$new-view (tag name l) t
  (let* ((header (assoc-equal :header l))
         (dimensions (aij$header-field :dimensions header))
         (columns (and (eq tag 'aij$matrix) (or (cadr dimensions) t)))
         (view (aij$vector 7)))
    (progn$ (or (and (natp (car dimensions)) (natp (or columns 1)))
                (er hard? 'compress1 "The array ~x0 has no dimensions in its header." name))
            (aij$set view 0 (aij$vector (* (car dimensions) (or columns 1))))
            (aij$set view 1 header)
            (aij$set view 2 (len l))
            (aij$set view 3 columns)
            (aij$set view 4 (aij$header-field :default header))
            (aij$set view 5 (aij$header-field :maximum-length header))
            (aij$fill-view tag l view)
            (aij$annotate tag l view)
            view)))

(defbuiltin aij$fill-view (tag l view) t
  (and (consp l)
       (let ((place (aij$place tag (caar l) view)))
         (progn$ (and place
                      (not (aij$get (aij$view-pairs view) place))
                      (aij$set (aij$view-pairs view) place (car l)))
                 (aij$fill-view tag (cdr l) view)))))

(defbuiltin aij$aref (tag name l key) t
  (let* ((view (aij$annotation tag l))
         (place (and (not (symbolp view)) (aij$place tag key view))))
    (if place
        (let ((pair (aij$get (aij$view-pairs view) place)))
          (if pair (cdr pair) (aij$view-default view)))
      (aij$slow-aref tag name l key view))))

; A single read costs less than a view, so only the second makes one.
(defbuiltin aij$slow-aref (tag name l key view) t
  (let ((pair (and (not (eq key :header)) (assoc-equal key l)))
        (header (assoc-equal :header l)))
    (progn$ (cond ((not view) (aij$annotate tag l t))
                  ((and (eq view t) header) (aij$new-view tag name l)))
            (if pair (cdr pair) (aij$header-field :default header)))))

(defbuiltin aij$aset (tag name l key value) t
  (let* ((view (aij$view tag name l))
         (place (aij$place tag key view))
         (longer (acons key value l))
         (length (+ (aij$view-length view) 1)))
    (progn$ (or place (er hard? 'aset1 "~x0 is not an index of the array ~x1." key name))
            (aij$annotate tag l nil)
            (aij$set (aij$view-pairs view) place (car longer))
            (aij$set view 2 length)
            (aij$annotate tag longer view)
            (if (< (aij$view-maximum view) length) (aij$compress tag name longer) longer))))

(defbuiltin aij$compress (tag name l) t
  (let* ((view (aij$view tag name l))
         (order (and (eq tag 'aij$array) (assoc-keyword :order (cdr (aij$view-header view))))))
    (if (and order (member-equal (cadr order) '(nil :none)))
        (progn$ (and (< (aij$view-maximum view) (aij$view-length view))
                     (er hard? 'compress1 "The unordered array ~x0 is past its maximum length." name))
                l)
      (let* ((pairs (aij$view-pairs view))
             (kept (aij$other-than (aij$view-default view) pairs (aij$array-length 0 pairs) nil))
             (shorter (cons (aij$view-header view) (if (eq (cadr order) '>) (revappend kept nil) kept))))
        (progn$ (aij$annotate tag l nil)
                (aij$set view 2 (len shorter))
                (aij$annotate tag shorter view)
                shorter)))))

; The first N pairs in order, but for those with the default, which also leave the vector.
(defbuiltin aij$other-than (default pairs n kept) t
  (if (zp n)
      kept
    (let ((pair (aij$get pairs (- n 1))))
      (aij$other-than default pairs (- n 1)
                      (cond ((not pair) kept)
                            ((equal (cdr pair) default) (progn$ (aij$set pairs (- n 1) nil) kept))
                            (t (cons pair kept)))))))

(defbuiltin aij$aref1 (name l n) t (aij$aref 'aij$array name l n))
(defbuiltin aij$aset1 (name l n value) t (aij$aset 'aij$array name l n value))
(defbuiltin aij$compress1 (name l) t (aij$compress 'aij$array name l))
(defbuiltin aij$aref2 (name l i j) t (aij$aref 'aij$matrix name l (cons i j)))
(defbuiltin aij$aset2 (name l i j value) t (aij$aset 'aij$matrix name l (cons i j) value))
(defbuiltin aij$compress2 (name l) t (aij$compress 'aij$matrix name l))
