; Functions on lists and trees. The compiler turns recursion under CONS into a loop.
;
; A list that must be true is tested with ENDP, which fails below program mode as raw Lisp does.

(defbuiltin atom (x) t (not (consp x)))
(defbuiltin endp (x) (or (consp x) (eq x nil)) (not (consp x)))
(defbuiltin listp (x) t (or (consp x) (null x)))
(defbuiltin proper-consp (x) t (and (consp x) (true-listp (cdr x))))
(defbuiltin improper-consp (x) t (and (consp x) (not (true-listp (cdr x)))))

;;; Positions

(defnative len (x) t)
(defbuiltin nth (n l) (and (integerp n) (<= 0 n) (true-listp l))
  (and (not (endp l)) (if (zp n) (car l) (nth (- n 1) (cdr l)))))

(defbuiltin mv-nth (n l) (and (integerp n) (<= 0 n))
  (and (consp l) (if (zp n) (car l) (mv-nth (- n 1) (cdr l)))))

(defbuiltin nthcdr (n l) (and (integerp n) (<= 0 n) (true-listp l))
  (if (zp n) l (and (consp l) (nthcdr (- n 1) (cdr l)))))

(defbuiltin last (l) (listp l)
  (let ((rest (cdr l)))
    (if (consp rest) (last rest) l)))

(defbuiltin update-nth (key val l) (and (true-listp l) (integerp key) (<= 0 key))
  (if (zp key)
      (cons val (cdr l))
    (cons (car l) (update-nth (- key 1) val (cdr l)))))

(defbuiltin update-nth-array (j key val l)
  (and (integerp j) (integerp key) (<= 0 j) (<= 0 key) (true-listp l) (true-listp (nth j l)))
  (update-nth j (update-nth key val (nth j l)) l))

;;; Parts

(defbuiltin take (n l) (and (integerp n) (<= 0 n) (true-listp l))
  (if (zp n) nil (cons (car l) (take (- n 1) (cdr l)))))

(defbuiltin first-n-ac (i l ac) (and (integerp i) (<= 0 i) (true-listp l) (true-listp ac))
  (revappend ac (take i l)))

(defbuiltin butlast (lst n) (and (true-listp lst) (integerp n) (<= 0 n))
  (take (nfix (- (len lst) (nfix n))) lst))

(defbuiltin subseq-list (lst start end)
  (and (true-listp lst) (integerp start) (integerp end) (<= 0 start) (<= start end))
  (take (- end start) (nthcdr start lst)))

(defbuiltin evens (l) (true-listp l) (and (consp l) (cons (car l) (evens (cddr l)))))
(defbuiltin odds (l) (true-listp l) (evens (cdr l)))

;;; Building

(defbuiltin binary-append (x y) (true-listp x)
  (if (not (endp x)) (cons (car x) (binary-append (cdr x) y)) y))

(defbuiltin revappend (x y) (true-listp x)
  (if (not (endp x)) (revappend (cdr x) (cons (car x) y)) y))

(defbuiltin true-list-fix (x) t (if (true-listp x) x (aij$copy-list x)))
(defbuiltin aij$copy-list (x) t (and (consp x) (cons (car x) (aij$copy-list (cdr x)))))

(defbuiltin make-list-ac (n val ac) (and (integerp n) (<= 0 n))
  (if (zp n) ac (make-list-ac (- n 1) val (cons val ac))))

(defbuiltin resize-list (lst n default-value) t
  (cond ((not (posp n)) nil)
        ((consp lst) (cons (car lst) (resize-list (cdr lst) (- n 1) default-value)))
        (t (make-list-ac n default-value nil))))

;;; Lists as sets

(defbuiltin member-equal (x lst) (true-listp lst)
  (and (not (endp lst)) (if (equal x (car lst)) lst (member-equal x (cdr lst)))))

(defbuiltin add-to-set-equal (x l) (true-listp l) (if (member-equal x l) l (cons x l)))

(defbuiltin subsetp-equal (x y) (and (true-listp y) (true-listp x))
  (or (endp x) (and (member-equal (car x) y) (subsetp-equal (cdr x) y))))

(defbuiltin intersectp-equal (x y) (and (true-listp x) (true-listp y))
  (and (not (endp x)) (if (member-equal (car x) y) t (intersectp-equal (cdr x) y))))

(defbuiltin no-duplicatesp-equal (l) (true-listp l)
  (or (endp l) (and (not (member-equal (car l) (cdr l))) (no-duplicatesp-equal (cdr l)))))

(defbuiltin union-equal (l1 l2) (and (true-listp l1) (true-listp l2))
  (if (not (endp l1))
      (if (member-equal (car l1) l2)
          (union-equal (cdr l1) l2)
        (cons (car l1) (union-equal (cdr l1) l2)))
    l2))

(defbuiltin intersection-equal (l1 l2) (and (true-listp l1) (true-listp l2))
  (and (not (endp l1))
       (if (member-equal (car l1) l2)
           (cons (car l1) (intersection-equal (cdr l1) l2))
         (intersection-equal (cdr l1) l2))))

(defbuiltin set-difference-equal (l1 l2) (and (true-listp l1) (true-listp l2))
  (and (not (endp l1))
       (if (member-equal (car l1) l2)
           (set-difference-equal (cdr l1) l2)
         (cons (car l1) (set-difference-equal (cdr l1) l2)))))

(defbuiltin remove-equal (x l) (true-listp l)
  (and (not (endp l))
       (if (equal x (car l))
           (remove-equal x (cdr l))
         (cons (car l) (remove-equal x (cdr l))))))

(defbuiltin remove1-equal (x l) (true-listp l)
  (and (not (endp l)) (if (equal x (car l)) (cdr l) (cons (car l) (remove1-equal x (cdr l))))))

(defbuiltin remove-duplicates-equal (l) (true-listp l)
  (and (not (endp l))
       (if (member-equal (car l) (cdr l))
           (remove-duplicates-equal (cdr l))
         (cons (car l) (remove-duplicates-equal (cdr l))))))

(defbuiltin subsequencep (lst1 lst2) (and (eqlable-listp lst1) (true-listp lst2))
  (or (atom lst1)
      (and (consp lst2)
           (subsequencep (if (equal (car lst1) (car lst2)) (cdr lst1) lst1) (cdr lst2)))))

;;; Sorting

(defbuiltin merge-lexorder (l1 l2 acc) (and (true-listp l1) (true-listp l2) (true-listp acc))
  (revappend acc (aij$merge l1 l2)))

(defbuiltin aij$merge (x y) t
  (cond ((atom x) y)
        ((atom y) x)
        ((lexorder (car x) (car y)) (cons (car x) (aij$merge (cdr x) y)))
        (t (cons (car y) (aij$merge x (cdr y))))))

(defbuiltin merge-sort-lexorder (l) (true-listp l)
  (if (consp (cdr l))
      (aij$merge (merge-sort-lexorder (evens l)) (merge-sort-lexorder (odds l)))
    l))

;;; Trees

(defbuiltin subst (new old tree) (eqlablep old)
  (cond ((equal tree old) new)
        ((consp tree) (cons (subst new old (car tree)) (subst new old (cdr tree))))
        (t tree)))

(defbuiltin sublis (alist tree) (eqlable-alistp alist)
  (if (consp tree)
      (cons (sublis alist (car tree)) (sublis alist (cdr tree)))
    (let ((entry (assoc-equal tree alist)))
      (if entry (cdr entry) tree))))

(defbuiltin cons-count-bounded (x) t (aij$count-conses x 0))

(defbuiltin aij$count-conses (x found) (natp found)
  (if (and (consp x) (< found 200000))
      (aij$count-conses (cdr x) (aij$count-conses (car x) (+ found 1)))
    found))
