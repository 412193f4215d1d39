; Functions on characters, strings and symbols.

;;; Characters. CHAR-CODE takes any other object for the character of code 0.

(defbuiltin aij$code-within (low high x) (and (natp low) (natp high) (characterp x))
  (let ((code (char-code x)))
    (and (<= low code) (<= code high))))

(defconst *standard-chars* (cons #\Newline (aij$characters 32 126)))

(defbuiltin aij$characters (low high) (and (natp low) (natp high) (< high 256))
  (and (<= low high) (cons (code-char low) (aij$characters (+ low 1) high))))

(defnative standard-char-p (x) (characterp x))
(defbuiltin standard-char-p+ (x) t (and (characterp x) (standard-char-p x)))

; The host Lisp decides the case of the other characters. These are SBCL's answers, from Latin-1.

(defbuiltin upper-case-p (x) (characterp x)
  (or (aij$code-within 65 90 x) (aij$code-within 192 214 x) (aij$code-within 216 222 x)))

(defbuiltin lower-case-p (x) (characterp x)
  (or (aij$code-within 97 122 x) (aij$code-within 224 246 x) (aij$code-within 248 254 x)))

(defbuiltin alpha-char-p (x) (characterp x)
  (or (lower-case-p x) (upper-case-p x) (and (member (char-code x) '(170 181 186 223 255)) t)))

(defbuiltin char-upcase (x) (characterp x)
  (code-char (if (lower-case-p x) (- (char-code x) 32) (char-code x))))

(defbuiltin char-downcase (x) (characterp x)
  (code-char (if (upper-case-p x) (+ (char-code x) 32) (char-code x))))

(defbuiltin char-equal (x y) (and (characterp x) (characterp y))
  (equal (char-downcase x) (char-downcase y)))

(defbuiltin char< (x y) (and (characterp x) (characterp y)) (< (char-code x) (char-code y)))
(defbuiltin char> (x y) (and (characterp x) (characterp y)) (char< y x))
(defbuiltin char<= (x y) (and (characterp x) (characterp y)) (not (char< y x)))
(defbuiltin char>= (x y) (and (characterp x) (characterp y)) (not (char< x y)))

(defbuiltin make-character-list (x) t
  (and (consp x)
       (cons (if (characterp (car x)) (car x) (code-char 0)) (make-character-list (cdr x)))))

;;; Digits

(defbuiltin our-digit-char-p (ch radix)
  (and (characterp ch) (integerp radix) (<= 2 radix) (<= radix 36))
  (let ((weight (cond ((aij$code-within 48 57 ch) (- (char-code ch) 48))
                      ((aij$code-within 65 90 ch) (- (char-code ch) 55))
                      ((aij$code-within 97 122 ch) (- (char-code ch) 87)))))
    (and weight (< weight radix) weight)))

(defbuiltin digit-to-char (n) (and (integerp n) (<= 0 n) (<= n 15))
  (if (integer-range-p 0 16 n) (code-char (+ n (if (< n 10) 48 55))) #\0))

(defbuiltin print-base-p (print-base) t
  (or (eql print-base 10) (eql print-base 16) (eql print-base 2) (eql print-base 8)))

(defnative explode-nonnegative-integer (n print-base ans)
  (and (integerp n) (<= 0 n) (print-base-p print-base)))

(defbuiltin explode-atom (x print-base) (and (atom x) (print-base-p print-base))
  (cond ((integerp x)
         (let ((digits (explode-nonnegative-integer (abs x) print-base nil)))
           (if (< x 0) (cons #\- digits) digits)))
        ((rationalp x)
         `(,@(explode-atom (numerator x) print-base)
           #\/
           ,@(explode-atom (denominator x) print-base)))
        ((acl2-numberp x)
         `(#\# #\C #\(
           ,@(explode-atom (realpart x) print-base)
           #\Space
           ,@(explode-atom (imagpart x) print-base)
           #\)))
        ((consp x) (coerce "SOME BAD ATOM" 'list))
        (t (coerce (string x) 'list))))

;;; Strings

(defnative char (s n) (and (stringp s) (integerp n) (<= 0 n) (< n (length s))))
(defnative string-append (str1 str2) (and (stringp str1) (stringp str2)))
(defnative string-append-lst (x) (string-listp x))
(defnative string< (str1 str2) (and (stringp str1) (stringp str2)))
(defnative string> (str1 str2) (and (stringp str1) (stringp str2)))
(defnative string>= (str1 str2) (and (stringp str1) (stringp str2)))
(defnative string<= (str1 str2) (and (stringp str1) (stringp str2)))

(defbuiltin string (x) (or (stringp x) (symbolp x) (characterp x))
  (cond ((symbolp x) (symbol-name x))
        ((stringp x) x)
        (t (coerce (list x) 'string))))

(defbuiltin standard-string-p (x) (stringp x) (aij$standard-from 0 (length x) x))
(defbuiltin aij$standard-stringp (x) t (and (stringp x) (standard-string-p x)))

(defbuiltin aij$standard-from (i end x) (and (natp i) (natp end) (stringp x) (<= end (length x)))
  (or (<= end i) (and (standard-char-p (char x i)) (aij$standard-from (+ i 1) end x))))

(defnative aij$map-string (table x) t)

(defconst *aij$upcase-table* (coerce (aij$case-table 0 t) 'string))
(defconst *aij$downcase-table* (coerce (aij$case-table 0 nil) 'string))

(defbuiltin aij$case-table (code upcasep) (natp code)
  (and (< code 256)
       (cons (if upcasep (char-upcase (code-char code)) (char-downcase (code-char code)))
             (aij$case-table (+ code 1) upcasep))))

(defbuiltin string-upcase (x) (stringp x) (aij$map-string *aij$upcase-table* x))
(defbuiltin string-downcase (x) (stringp x) (aij$map-string *aij$downcase-table* x))

; LENGTH measures a list too, whose characters then all have code 0.
(defbuiltin string-equal (str1 str2) (and (stringp str1) (stringp str2))
  (and (= (length str1) (length str2)) (aij$string-equal-below (length str1) str1 str2)))

(defbuiltin aij$string-equal-below (end str1 str2) t
  (or (zp end)
      (and (char-equal (char str1 (- end 1)) (char str2 (- end 1)))
           (aij$string-equal-below (- end 1) str1 str2))))

;;; Symbols

(defconst *main-lisp-package-name* "COMMON-LISP")

(defbuiltin keywordp (x) t (and (symbolp x) (equal (symbol-package-name x) "KEYWORD")))
(defbuiltin symbol-name-equal (x str) (stringp str) (and (symbolp x) (equal (symbol-name x) str)))

(defnative symbol< (x y) (and (symbolp x) (symbolp y)))

(defbuiltin symbol-name-lst (lst) (symbol-listp lst)
  (and (consp lst) (cons (symbol-name (car lst)) (symbol-name-lst (cdr lst)))))

(defbuiltin fix-pkg (pkg) (and (or (null pkg) (stringp pkg)) (not (equal pkg "")))
  (if (or (null pkg) (equal pkg *main-lisp-package-name*)) "ACL2" pkg))

(defbuiltin add-suffix (sym str) (and (symbolp sym) (stringp str))
  (intern-in-package-of-symbol (string-append (symbol-name sym) str) sym))

(defbuiltin add-suffix-to-fn (sym suffix) (and (symbolp sym) (stringp suffix))
  (intern-in-package-of-symbol (string-append (symbol-name sym) suffix)
                               (if (aij$common-lisp-symbolp sym) 'add-suffix sym)))

(defbuiltin aij$common-lisp-symbolp (x) (symbolp x)
  (equal (symbol-package-name x) *main-lisp-package-name*))

(defbuiltin packn1 (lst) (atom-listp lst)
  (and (consp lst) (append (explode-atom (car lst) 10) (packn1 (cdr lst)))))

(defbuiltin packn-pos (lst witness) (and (atom-listp lst) (symbolp witness))
  (intern-in-package-of-symbol (coerce (packn1 lst) 'string) witness))

(defbuiltin packn (lst) (atom-listp lst) (packn-pos lst (aij$package-witness lst)))

; The first symbol of LST that is not Common Lisp's, or else one of the ACL2 package.
(defbuiltin aij$package-witness (lst) t
  (cond ((atom lst) 'packn)
        ((and (symbolp (car lst)) (not (aij$common-lisp-symbolp (car lst)))) (car lst))
        (t (aij$package-witness (cdr lst)))))
