; Functions that take a string or a list alike.

(defnative length (x) (or (true-listp x) (stringp x)))

(defnative subseq (seq start end)
  (and (or (true-listp seq) (stringp seq))
       (integerp start)
       (<= 0 start)
       (or (null end) (and (integerp end) (<= end (length seq))))
       (<= start (or end (length seq)))))

(defbuiltin reverse (x) (or (true-listp x) (stringp x))
  (if (stringp x) (coerce (revappend (coerce x 'list) nil) 'string) (revappend x nil)))

(defbuiltin substitute (new old seq)
  (or (and (stringp seq) (characterp new))
      (and (true-listp seq) (or (eqlablep old) (eqlable-listp seq))))
  (if (stringp seq)
      (coerce (aij$substitute new old (coerce seq 'list)) 'string)
    (aij$substitute new old seq)))

(defbuiltin aij$substitute (new old x) t
  (and (consp x) (cons (if (equal (car x) old) new (car x)) (aij$substitute new old (cdr x)))))

;;; POSITION

(defbuiltin position-equal (item lst) (or (stringp lst) (true-listp lst))
  (if (stringp lst) (aij$char-position item lst 0) (position-equal-ac item lst 0)))

(defbuiltin position-equal-ac (item lst acc) (and (true-listp lst) (acl2-numberp acc))
  (and (consp lst)
       (if (equal item (car lst)) (fix acc) (position-equal-ac item (cdr lst) (+ acc 1)))))

(defbuiltin aij$char-position (item s i) (and (stringp s) (natp i))
  (and (< i (length s)) (if (equal item (char s i)) i (aij$char-position item s (+ i 1)))))

;;; COUNT

(defbuiltin count-fn (item sequence start end)
  (and (or (true-listp sequence) (stringp sequence))
       (natp start)
       (or (null end) (and (natp end) (<= end (length sequence)))))
  (let ((end (or end (length sequence))))
    (cond ((not (< start end)) 0)
          ((not (stringp sequence))
           (aij$count-elements item (nthcdr start sequence) (- end start) 0))
          ((and (integerp start) (integerp end)) (aij$count-characters item sequence start end 0))
          (t 0))))

(defbuiltin aij$count-elements (item x n found) (and (natp n) (natp found))
  (if (or (zp n) (atom x))
      found
    (aij$count-elements item (cdr x) (- n 1) (if (equal item (car x)) (+ found 1) found))))

(defbuiltin aij$count-characters (item s i end found)
  (and (stringp s) (natp i) (natp end) (<= end (length s)) (natp found))
  (if (< i end)
      (aij$count-characters item s (+ i 1) end (if (equal item (char s i)) (+ found 1) found))
    found))

;;; SEARCH. ACL2 has the test EQL after 8.7.

(defbuiltin search-fn-guard (seq1 seq2 from-end test start1 start2 end1 end2 end1p end2p) t
  (if (cond ((stringp seq1) (and (stringp seq2) (member-eq test '(equal eql char-equal))))
            ((eq test 'equal) (and (true-listp seq1) (true-listp seq2)))
            (t (and (eq test 'eql)
                    (true-listp seq1)
                    (true-listp seq2)
                    (or (eqlable-listp seq1) (eqlable-listp seq2)))))
      (and (aij$boundsp seq1 start1 (if end1p end1 (length seq1)))
           (aij$boundsp seq2 start2 (if end2p end2 (length seq2))))
    (hard-error 'search
                "SEARCH takes two true lists or two strings with the test EQUAL or EQL, or two ~
                 strings with the test CHAR-EQUAL."
                nil)))

(defbuiltin aij$boundsp (seq start end) (or (stringp seq) (true-listp seq))
  (and (natp start) (natp end) (<= start end) (<= end (length seq))))

(defbuiltin search-fn (seq1 seq2 from-end test start1 start2 end1 end2 end1p end2p)
  (search-fn-guard seq1 seq2 from-end test start1 start2 end1 end2 end1p end2p)
  (let* ((end1 (if end1p end1 (length seq1)))
         (end2 (if end2p end2 (length seq2)))
         (pattern (subseq seq1 start1 end1))
         (pattern (if (eq test 'char-equal) (string-downcase pattern) pattern))
         (text (if (eq test 'char-equal) (string-downcase seq2) seq2)))
    (and (<= (- end1 start1) (- end2 start2))
         (integerp start2)
         (integerp end2)
         (let ((final (- end2 (length pattern))))
           (mbe :logic (aij$search-parts pattern text start2 final from-end nil)
                :exec (cond ((not (stringp text))
                             (aij$search-list pattern (nthcdr start2 text) start2 final from-end nil))
                            (from-end (aij$search-string pattern text final start2 -1))
                            (t (aij$search-string pattern text start2 final 1))))))))

; Outside SEARCH's guard, SUBSEQ pads and coerces, and the first place is always tried.
(defbuiltin aij$search-parts (pattern text i final from-end found)
  (and (or (stringp pattern) (true-listp pattern))
       (or (stringp text) (true-listp text))
       (natp i)
       (natp final)
       (<= i final)
       (<= (+ final (length pattern)) (length text)))
  (let ((found (if (equal pattern (subseq text i (+ i (length pattern)))) i found)))
    (if (and (< i final) (or from-end (not found)))
        (aij$search-parts pattern text (+ i 1) final from-end found)
      found)))

(defbuiltin aij$search-list (pattern text i final from-end found)
  (and (true-listp text) (natp i) (natp final))
  (let ((found (if (aij$prefixp pattern text) i found)))
    (if (and (< i final) (or from-end (not found)))
        (aij$search-list pattern (cdr text) (+ i 1) final from-end found)
      found)))

(defbuiltin aij$prefixp (x y) (true-listp y)
  (or (atom x) (and (equal (car x) (car y)) (aij$prefixp (cdr x) (cdr y)))))

(defbuiltin aij$search-string (pattern text i final step)
  (and (stringp pattern) (stringp text) (integerp i) (integerp final) (integerp step))
  (cond ((aij$occurs-at pattern 0 text i) i)
        ((= i final) nil)
        (t (aij$search-string pattern text (+ i step) final step))))

(defbuiltin aij$occurs-at (pattern j text i)
  (and (stringp pattern) (natp j) (stringp text) (integerp i))
  (or (<= (length pattern) j)
      (and (integer-range-p 0 (length text) i)
           (equal (char pattern j) (char text i))
           (aij$occurs-at pattern (+ j 1) text (+ i 1)))))
