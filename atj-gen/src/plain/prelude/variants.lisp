; The equality variants: MEMBER, MEMBER-EQ and their kin.
;
; Each macro means its -EQUAL function, under the guard of the function that ACL2 runs for the
; test. For each such function F-EXEC, the loader supplies F-EXEC$GUARD-CHECK, which has that guard.

(defbuiltin aij$testp (test) t (member-equal test '('eq 'eql 'equal)))

(defbuiltin aij$exec-name (stem test) (and (symbolp stem) (aij$testp test))
  (add-suffix-to-fn stem (if (equal test ''eq) "-EQ-EXEC" "-EQL-EXEC")))

(defbuiltin aij$variant (stem test formals actuals)
  (and (symbolp stem) (aij$testp test) (true-listp formals) (true-listp actuals))
  (let ((logic (add-suffix-to-fn stem "-EQUAL")))
    (if (equal test ''equal)
        (cons logic actuals)
      (let ((exec (aij$exec-name stem test)))
        `(let ,(aij$bindings formals actuals)
           (mbe :logic (prog2$ (,(add-suffix exec "$GUARD-CHECK") ,@formals) (,logic ,@formals))
                :exec (,exec ,@formals)))))))

; UNION$ and INTERSECTION$ take any number of lists, and then perhaps a test.
(defbuiltin aij$variadic-variant (stem args test) (and (symbolp stem) (consp args) (true-listp args))
  (cond ((eq (cadr (reverse args)) :test)
         (if (and (cddr args) (aij$testp (car (last args))))
             (aij$variadic-variant stem (butlast args 2) (car (last args)))
           (hard-error stem "The test must be 'EQ, 'EQL or 'EQUAL, and follow a list." nil)))
        ((null (cdr args)) (car args))
        ((aij$testp test)
         (aij$variant stem test '(l1 l2)
                      (list (car args) (aij$variadic-variant stem (cdr args) test))))))

;;; MEMBER

(defmacro member (x l &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (aij$variant 'member test '(x l) (list x l)))
(defmacro member-eq (x l) `(member ,x ,l :test 'eq))
(defbuiltin member-eq-exec (x lst) (if (symbolp x) (true-listp lst) (symbol-listp lst))
  (member-equal x lst))
(defbuiltin member-eql-exec (x lst) (if (eqlablep x) (true-listp lst) (eqlable-listp lst))
  (member-equal x lst))
(add-macro-alias member member-equal)
(add-macro-alias member-eq member-equal)

;;; ADD-TO-SET

(defmacro add-to-set (x lst &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (aij$variant 'add-to-set test '(x lst) (list x lst)))
(defmacro add-to-set-eq (x lst) `(add-to-set ,x ,lst :test 'eq))
(defmacro add-to-set-eql (x lst) `(add-to-set ,x ,lst :test 'eql))
(defbuiltin add-to-set-eq-exec (x lst) (if (symbolp x) (true-listp lst) (symbol-listp lst))
  (add-to-set-equal x lst))
(defbuiltin add-to-set-eql-exec (x lst) (if (eqlablep x) (true-listp lst) (eqlable-listp lst))
  (add-to-set-equal x lst))
(add-macro-alias add-to-set add-to-set-equal)
(add-macro-alias add-to-set-eq add-to-set-equal)
(add-macro-alias add-to-set-eql add-to-set-equal)

;;; REMOVE

(defmacro remove (x l &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (aij$variant 'remove test '(x l) (list x l)))
(defmacro remove-eq (x l) `(remove ,x ,l :test 'eq))
(defbuiltin remove-eq-exec (x l) (if (symbolp x) (true-listp l) (symbol-listp l))
  (remove-equal x l))
(defbuiltin remove-eql-exec (x l) (if (eqlablep x) (true-listp l) (eqlable-listp l))
  (remove-equal x l))
(add-macro-alias remove remove-equal)
(add-macro-alias remove-eq remove-equal)

;;; REMOVE1

(defmacro remove1 (x l &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (aij$variant 'remove1 test '(x l) (list x l)))
(defmacro remove1-eq (x l) `(remove1 ,x ,l :test 'eq))
(defbuiltin remove1-eq-exec (x l) (if (symbolp x) (true-listp l) (symbol-listp l))
  (remove1-equal x l))
(defbuiltin remove1-eql-exec (x l) (if (eqlablep x) (true-listp l) (eqlable-listp l))
  (remove1-equal x l))
(add-macro-alias remove1 remove1-equal)
(add-macro-alias remove1-eq remove1-equal)

;;; POSITION

(defmacro position (x seq &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (aij$variant 'position test '(x seq) (list x seq)))
(defmacro position-eq (x seq) `(position ,x ,seq :test 'eq))
(defbuiltin position-eq-exec (item lst)
  (and (true-listp lst) (or (symbolp item) (symbol-listp lst)))
  (position-equal-ac item lst 0))
(defbuiltin position-eql-exec (item lst)
  (or (stringp lst) (and (true-listp lst) (or (eqlablep item) (eqlable-listp lst))))
  (position-equal item lst))
(add-macro-alias position position-equal)
(add-macro-alias position-eq position-equal)

;;; NO-DUPLICATESP

(defmacro no-duplicatesp (x &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (aij$variant 'no-duplicatesp test '(x) (list x)))
(defmacro no-duplicatesp-eq (x) `(no-duplicatesp ,x :test 'eq))
(defbuiltin no-duplicatesp-eq-exec (l) (symbol-listp l) (no-duplicatesp-equal l))
(defbuiltin no-duplicatesp-eql-exec (l) (eqlable-listp l) (no-duplicatesp-equal l))
(add-macro-alias no-duplicatesp no-duplicatesp-equal)
(add-macro-alias no-duplicatesp-eq no-duplicatesp-equal)

;;; SUBSETP

(defmacro subsetp (x y &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (aij$variant 'subsetp test '(x y) (list x y)))
(defmacro subsetp-eq (x y) `(subsetp ,x ,y :test 'eq))
(defbuiltin subsetp-eq-exec (x y)
  (and (true-listp x) (true-listp y) (or (symbol-listp x) (symbol-listp y)))
  (subsetp-equal x y))
(defbuiltin subsetp-eql-exec (x y)
  (and (true-listp x) (true-listp y) (or (eqlable-listp x) (eqlable-listp y)))
  (subsetp-equal x y))
(add-macro-alias subsetp subsetp-equal)
(add-macro-alias subsetp-eq subsetp-equal)

;;; INTERSECTP

(defmacro intersectp (x y &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (aij$variant 'intersectp test '(x y) (list x y)))
(defmacro intersectp-eq (x y) `(intersectp ,x ,y :test 'eq))
(defbuiltin intersectp-eq-exec (x y)
  (and (true-listp x) (true-listp y) (or (symbol-listp x) (symbol-listp y)))
  (intersectp-equal x y))
(defbuiltin intersectp-eql-exec (x y)
  (and (true-listp x) (true-listp y) (or (eqlable-listp x) (eqlable-listp y)))
  (intersectp-equal x y))
(add-macro-alias intersectp intersectp-equal)
(add-macro-alias intersectp-eq intersectp-equal)

;;; SET-DIFFERENCE$

(defmacro set-difference$ (l1 l2 &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (aij$variant 'set-difference test '(l1 l2) (list l1 l2)))
(defmacro set-difference-eq (l1 l2) `(set-difference$ ,l1 ,l2 :test 'eq))
(defbuiltin set-difference-eq-exec (l1 l2)
  (and (true-listp l1) (true-listp l2) (or (symbol-listp l1) (symbol-listp l2)))
  (set-difference-equal l1 l2))
(defbuiltin set-difference-eql-exec (l1 l2)
  (and (true-listp l1) (true-listp l2) (or (eqlable-listp l1) (eqlable-listp l2)))
  (set-difference-equal l1 l2))
(add-macro-alias set-difference$ set-difference-equal)
(add-macro-alias set-difference-eq set-difference-equal)

;;; ASSOC

(defmacro assoc (x alist &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (aij$variant 'assoc test '(x alist) (list x alist)))
(defmacro assoc-eq (x alist) `(assoc ,x ,alist :test 'eq))
(defbuiltin assoc-eq-exec (x alist) (if (symbolp x) (alistp alist) (symbol-alistp alist))
  (assoc-equal x alist))
(defbuiltin assoc-eql-exec (x alist) (if (eqlablep x) (alistp alist) (eqlable-alistp alist))
  (assoc-equal x alist))
(add-macro-alias assoc assoc-equal)
(add-macro-alias assoc-eq assoc-equal)

;;; RASSOC

(defmacro rassoc (x alist &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (aij$variant 'rassoc test '(x alist) (list x alist)))
(defmacro rassoc-eq (x alist) `(rassoc ,x ,alist :test 'eq))
(defbuiltin rassoc-eq-exec (x alist) (if (symbolp x) (alistp alist) (r-symbol-alistp alist))
  (rassoc-equal x alist))
(defbuiltin rassoc-eql-exec (x alist) (if (eqlablep x) (alistp alist) (r-eqlable-alistp alist))
  (rassoc-equal x alist))
(add-macro-alias rassoc rassoc-equal)
(add-macro-alias rassoc-eq rassoc-equal)

;;; PUT-ASSOC

(defmacro put-assoc (name val alist &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (aij$variant 'put-assoc test '(name val alist) (list name val alist)))
(defmacro put-assoc-eq (name val alist) `(put-assoc ,name ,val ,alist :test 'eq))
(defmacro put-assoc-eql (name val alist) `(put-assoc ,name ,val ,alist :test 'eql))
(defbuiltin put-assoc-eq-exec (name val alist)
  (if (symbolp name) (alistp alist) (symbol-alistp alist))
  (put-assoc-equal name val alist))
(defbuiltin put-assoc-eql-exec (name val alist)
  (if (eqlablep name) (alistp alist) (eqlable-alistp alist))
  (put-assoc-equal name val alist))
(add-macro-alias put-assoc put-assoc-equal)
(add-macro-alias put-assoc-eq put-assoc-equal)
(add-macro-alias put-assoc-eql put-assoc-equal)

;;; REMOVE-ASSOC

(defmacro remove-assoc (x alist &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (aij$variant 'remove-assoc test '(x alist) (list x alist)))
(defmacro remove-assoc-eq (x alist) `(remove-assoc ,x ,alist :test 'eq))
(defbuiltin remove-assoc-eq-exec (x alist) (if (symbolp x) (alistp alist) (symbol-alistp alist))
  (remove-assoc-equal x alist))
(defbuiltin remove-assoc-eql-exec (x alist) (if (eqlablep x) (alistp alist) (eqlable-alistp alist))
  (remove-assoc-equal x alist))
(add-macro-alias remove-assoc remove-assoc-equal)
(add-macro-alias remove-assoc-eq remove-assoc-equal)

;;; REMOVE1-ASSOC

(defmacro remove1-assoc (key alist &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (aij$variant 'remove1-assoc test '(key alist) (list key alist)))
(defmacro remove1-assoc-eq (key alist) `(remove1-assoc ,key ,alist :test 'eq))
(defbuiltin remove1-assoc-eq-exec (key alist)
  (if (symbolp key) (alistp alist) (symbol-alistp alist))
  (remove1-assoc-equal key alist))
(defbuiltin remove1-assoc-eql-exec (key alist)
  (if (eqlablep key) (alistp alist) (eqlable-alistp alist))
  (remove1-assoc-equal key alist))
(add-macro-alias remove1-assoc remove1-assoc-equal)
(add-macro-alias remove1-assoc-eq remove1-assoc-equal)

;;; UNION$

(defmacro union$ (&rest args) (and args (aij$variadic-variant 'union args ''eql)))
(defmacro union-eq (&rest args) (and args `(union$ ,@args :test 'eq)))
(defbuiltin union-eq-exec (l1 l2)
  (and (true-listp l1) (true-listp l2) (or (symbol-listp l1) (symbol-listp l2)))
  (union-equal l1 l2))
(defbuiltin union-eql-exec (l1 l2)
  (and (true-listp l1) (true-listp l2) (or (eqlable-listp l1) (eqlable-listp l2)))
  (union-equal l1 l2))
(add-macro-alias union$ union-equal)
(add-macro-alias union-eq union-equal)

;;; INTERSECTION$

(defmacro intersection$ (x &rest args) (aij$variadic-variant 'intersection (cons x args) ''eql))
(defmacro intersection-eq (x &rest args) `(intersection$ ,x ,@args :test 'eq))
(defbuiltin intersection-eq-exec (l1 l2)
  (and (true-listp l1) (true-listp l2) (or (symbol-listp l1) (symbol-listp l2)))
  (intersection-equal l1 l2))
(defbuiltin intersection-eql-exec (l1 l2)
  (and (true-listp l1) (true-listp l2) (or (eqlable-listp l1) (eqlable-listp l2)))
  (intersection-equal l1 l2))
(add-macro-alias intersection$ intersection-equal)
(add-macro-alias intersection-eq intersection-equal)

;;; REMOVE-DUPLICATES

(defmacro remove-duplicates (x &key (test ''eql))
  (declare (xargs :guard (aij$testp test)))
  (let ((on-list (aij$variant 'remove-duplicates test '(l) '(x))))
    `(let ((x ,x))
       (if (stringp x)
           ,(if (equal test ''eq)
                '(prog2$ (remove-duplicates-eq-exec$guard-check x) (remove-duplicates x))
              '(coerce (remove-duplicates-equal (coerce x 'list)) 'string))
         ,on-list))))
(defmacro remove-duplicates-eq (x) `(remove-duplicates ,x :test 'eq))
(defbuiltin remove-duplicates-eq-exec (l) (symbol-listp l) (remove-duplicates-equal l))
(defbuiltin remove-duplicates-eql-exec (l) (eqlable-listp l) (remove-duplicates-equal l))
(add-macro-alias remove-duplicates remove-duplicates-equal)
(add-macro-alias remove-duplicates-eq remove-duplicates-equal)

;;; DELETE-ASSOC, another name for REMOVE1-ASSOC

(defmacro delete-assoc (&rest args) `(remove1-assoc ,@args))
(defmacro delete-assoc-eq (key alist) `(remove1-assoc-eq ,key ,alist))
(defmacro delete-assoc-equal (key alist) `(remove1-assoc-equal ,key ,alist))
(add-macro-alias delete-assoc-equal remove1-assoc-equal)
