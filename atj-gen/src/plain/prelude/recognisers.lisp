; Recognisers of lists and alists by the type of their elements.

(defbuiltin true-listp (x) t
  (if (consp x) (true-listp (cdr x)) (null x)))

(defbuiltin true-list-listp (x) t
  (if (consp x) (and (true-listp (car x)) (true-list-listp (cdr x))) (null x)))

(defbuiltin atom-listp (lst) t
  (if (consp lst) (and (atom (car lst)) (atom-listp (cdr lst))) (null lst)))

(defbuiltin eqlable-listp (l) t
  (if (consp l) (and (eqlablep (car l)) (eqlable-listp (cdr l))) (null l)))

(defbuiltin boolean-listp (lst) t
  (if (consp lst) (and (booleanp (car lst)) (boolean-listp (cdr lst))) (null lst)))

(defbuiltin symbol-listp (lst) t
  (if (consp lst) (and (symbolp (car lst)) (symbol-listp (cdr lst))) (null lst)))

(defbuiltin keyword-listp (x) t
  (if (consp x) (and (keywordp (car x)) (keyword-listp (cdr x))) (null x)))

(defbuiltin character-listp (l) t
  (if (consp l) (and (characterp (car l)) (character-listp (cdr l))) (null l)))

(defbuiltin standard-char-listp (l) t
  (if (consp l) (and (standard-char-p+ (car l)) (standard-char-listp (cdr l))) (null l)))

(defbuiltin string-listp (x) t
  (if (consp x) (and (stringp (car x)) (string-listp (cdr x))) (null x)))

(defbuiltin standard-string-listp (x) t
  (if (consp x) (and (aij$standard-stringp (car x)) (standard-string-listp (cdr x))) (null x)))

(defbuiltin acl2-number-listp (l) t
  (if (consp l) (and (acl2-numberp (car l)) (acl2-number-listp (cdr l))) (null l)))

(defbuiltin rational-listp (l) t
  (if (consp l) (and (rationalp (car l)) (rational-listp (cdr l))) (null l)))

(defbuiltin integer-listp (l) t
  (if (consp l) (and (integerp (car l)) (integer-listp (cdr l))) (null l)))

(defbuiltin nat-listp (l) t
  (if (consp l) (and (natp (car l)) (nat-listp (cdr l))) (null l)))

(defbuiltin pos-listp (l) t
  (if (consp l) (and (posp (car l)) (pos-listp (cdr l))) (null l)))

(defbuiltin doublet-listp (x) t
  (if (consp x) (and (aij$length-is 2 (car x)) (doublet-listp (cdr x))) (null x)))

(defbuiltin alistp (l) t
  (if (consp l) (and (consp (car l)) (alistp (cdr l))) (null l)))

(defbuiltin symbol-doublet-listp (lst) t
  (if (consp lst)
      (and (aij$length-is 2 (car lst)) (symbolp (caar lst)) (symbol-doublet-listp (cdr lst)))
    (null lst)))

(defbuiltin eqlable-alistp (x) t
  (if (consp x) (and (consp (car x)) (eqlablep (caar x)) (eqlable-alistp (cdr x))) (null x)))

(defbuiltin symbol-alistp (x) t
  (if (consp x) (and (consp (car x)) (symbolp (caar x)) (symbol-alistp (cdr x))) (null x)))

(defbuiltin character-alistp (x) t
  (if (consp x) (and (consp (car x)) (characterp (caar x)) (character-alistp (cdr x))) (null x)))

(defbuiltin string-alistp (x) t
  (if (consp x) (and (consp (car x)) (stringp (caar x)) (string-alistp (cdr x))) (null x)))

(defbuiltin r-eqlable-alistp (x) t
  (if (consp x) (and (consp (car x)) (eqlablep (cdar x)) (r-eqlable-alistp (cdr x))) (null x)))

(defbuiltin r-symbol-alistp (x) t
  (if (consp x) (and (consp (car x)) (symbolp (cdar x)) (r-symbol-alistp (cdr x))) (null x)))

(defbuiltin keyword-value-listp (l) t
  (if (consp l)
      (and (keywordp (car l)) (consp (cdr l)) (keyword-value-listp (cddr l)))
    (null l)))

(defbuiltin >=-len (x n) (and (integerp n) (<= 0 n))
  (or (equal n 0) (and (consp x) (>=-len (cdr x) (- n 1)))))

(defbuiltin all->=-len (lst n) (and (integerp n) (<= 0 n))
  (if (consp lst) (and (>=-len (car lst) n) (all->=-len (cdr lst) n)) (null lst)))

; Whether X is a true list of N elements.
(defbuiltin aij$length-is (n x) (natp n)
  (if (zp n) (null x) (and (consp x) (aij$length-is (- n 1) (cdr x)))))
