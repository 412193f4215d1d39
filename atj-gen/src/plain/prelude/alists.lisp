; Functions on association lists.

(defbuiltin acons (key datum alist) (alistp alist) (cons (cons key datum) alist))

;;; Looking up

(defbuiltin assoc-equal (x alist) (alistp alist)
  (and (not (endp alist)) (if (equal x (caar alist)) (car alist) (assoc-equal x (cdr alist)))))

(defbuiltin rassoc-equal (x alist) (alistp alist)
  (and (not (endp alist)) (if (equal x (cdar alist)) (car alist) (rassoc-equal x (cdr alist)))))

(defbuiltin assoc-string-equal (str alist) (and (stringp str) (string-alistp alist))
  (and (consp alist)
       (if (string-equal str (caar alist)) (car alist) (assoc-string-equal str (cdr alist)))))

(defbuiltin assoc-keyword (key l) (keyword-value-listp l)
  (and (consp l) (if (equal key (car l)) l (assoc-keyword key (cddr l)))))

(defbuiltin alist-keys-subsetp (x keys) (and (alistp x) (symbol-listp keys))
  (or (endp x) (and (member-equal (caar x) keys) (alist-keys-subsetp (cdr x) keys))))

;;; Changing

(defbuiltin put-assoc-equal (name val alist) (alistp alist)
  (if (or (endp alist) (equal name (caar alist)))
      (cons (cons name val) (cdr alist))
    (cons (car alist) (put-assoc-equal name val (cdr alist)))))

(defbuiltin remove1-assoc-equal (key alist) (alistp alist)
  (if (or (endp alist) (equal key (caar alist)))
      (cdr alist)
    (cons (car alist) (remove1-assoc-equal key (cdr alist)))))

(defbuiltin remove-assoc-equal (x alist) (alistp alist)
  (and (not (endp alist))
       (if (equal x (caar alist))
           (remove-assoc-equal x (cdr alist))
         (cons (car alist) (remove-assoc-equal x (cdr alist))))))

;;; To and from lists

(defbuiltin strip-cars (x) (alistp x) (and (consp x) (cons (caar x) (strip-cars (cdr x)))))
(defbuiltin strip-cdrs (x) (alistp x) (and (consp x) (cons (cdar x) (strip-cdrs (cdr x)))))

(defbuiltin strip-cadrs (x) (all->=-len x 2)
  (and (consp x) (cons (cadar x) (strip-cadrs (cdr x)))))

(defbuiltin alist-to-doublets (alist) (alistp alist)
  (and (not (endp alist))
       (cons (list (caar alist) (cdar alist)) (alist-to-doublets (cdr alist)))))

(defbuiltin pairlis$ (x y) (and (true-listp x) (true-listp y))
  (and (not (endp x)) (cons (cons (car x) (car y)) (pairlis$ (cdr x) (cdr y)))))

(defbuiltin pairlis2 (x y) (and (true-listp x) (true-listp y))
  (and (not (endp y)) (cons (cons (car x) (car y)) (pairlis2 (cdr x) (cdr y)))))

(defbuiltin pairlis-x1 (x1 lst) (true-listp lst)
  (and (not (endp lst)) (cons (cons x1 (car lst)) (pairlis-x1 x1 (cdr lst)))))

(defbuiltin pairlis-x2 (lst x2) (true-listp lst)
  (and (not (endp lst)) (cons (cons (car lst) x2) (pairlis-x2 (cdr lst) x2))))

;;; Fast alists, by their logical meaning. These skip entries that are atoms.

(defbuiltin hons-assoc-equal (key alist) t
  (and (consp alist)
       (let ((entry (car alist)))
         (if (and (consp entry) (equal key (car entry)))
             entry
           (hons-assoc-equal key (cdr alist))))))

(defbuiltin hons-remove-assoc (k x) t
  (and (consp x)
       (if (or (atom (car x)) (equal k (caar x)))
           (hons-remove-assoc k (cdr x))
         (cons (car x) (hons-remove-assoc k (cdr x))))))

(defbuiltin fast-alist-fork (alist ans) t (aij$fast-alist-fork alist ans))
(defbuiltin fast-alist-clean (alist) t (fast-alist-fork alist (aij$final-cdr alist)))
(defbuiltin aij$final-cdr (x) t (if (consp x) (aij$final-cdr (cdr x)) x))

(defbuiltin hons-get (key alist) t (aij$hons-get key alist))
(defbuiltin hons-acons (key val alist) t (aij$hons-acons key val alist))
(defbuiltin hons-acons! (key val alist) t (hons-acons key val alist))
(defbuiltin fast-alist-fork! (alist ans) t (fast-alist-fork alist ans))
(defbuiltin fast-alist-clean! (alist) t (fast-alist-clean alist))
(defbuiltin fast-alist-len (alist) t (aij$fast-alist-len alist))
(defbuiltin count-keys (al) t (fast-alist-len al))
(defbuiltin make-fast-alist (alist) t (aij$make-fast-alist alist))
(defbuiltin fast-alist-free (alist) t (aij$fast-alist-free alist))
(defbuiltin flush-hons-get-hash-table-link (alist) t alist)
