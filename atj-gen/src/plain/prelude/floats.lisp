; Floating point. A df is the rational that a double represents.
;
; A formal is a df if a conjunct of the guard is DFP of it, and so is that of DF-STRING. A final :DF
; says that the value is one.

(defnative dfp (x) t)
(defnative to-df (x) (rationalp x) :df)
(defbuiltin from-df (x) (dfp x) x)
(defbuiltin to-dfp (x) (rationalp x) (to-df x))
(defnative df-rationalize (x) (dfp x))
(defbuiltin rize (x) (rationalp x) (df-rationalize (to-df x)))
(defnative df-string (x) t)

(defconst *df-pi* #d3.141592653589793)
(defbuiltin df-pi () t *df-pi* :df)
(defbuiltin df0 () t 0 :df)
(defbuiltin df1 () t 1 :df)
(defbuiltin df-minus-1 () t -1 :df)

;;; Operands of the macros: a numeral or a constant stands for the df that it represents.

(defbuiltin aij$df-operand (form) t
  (let ((form (if (and (quotep form) (acl2-numberp (cadr form))) (cadr form) form)))
    (cond ((dfp form) `(to-df ,form))
          ((and (symbolp form) (eql (char (symbol-name form) 0) #\*))
           `(assert$ (dfp ,form) (to-df ,form)))
          (t form))))

(defbuiltin aij$df-operands (forms) t
  (and (consp forms) (cons (aij$df-operand (car forms)) (aij$df-operands (cdr forms)))))

(defmacro aij$df-call (function &rest forms) `(cons ',function (aij$df-operands (list ,@forms))))

;;; Comparison

(defbuiltin df<-fn (x y) (and (dfp x) (dfp y)) (< x y))
(defbuiltin df=-fn (x y) (and (dfp x) (dfp y)) (equal x y))
(defbuiltin df/=-fn (x y) (and (dfp x) (dfp y)) (not (equal x y)))

(defmacro df< (x y) (aij$df-call df<-fn x y))
(defmacro df= (x y) (aij$df-call df=-fn x y))
(defmacro df/= (x y) (aij$df-call df/=-fn x y))
(defmacro df> (x y) `(df< ,y ,x))
(defmacro df<= (x y) `(not (df< ,y ,x)))
(defmacro df>= (x y) `(not (df< ,x ,y)))

;;; Arithmetic

(defnative binary-df+ (x y) (and (dfp x) (dfp y)) :df)
(defnative binary-df* (x y) (and (dfp x) (dfp y)) :df)
(defnative binary-df/ (x y) (and (dfp x) (dfp y) (not (= y 0))) :df)
(defnative unary-df- (x) (dfp x) :df)
(defnative unary-df/ (x) (and (dfp x) (not (= x 0))) :df)

(defmacro df+ (&rest args)
  (aij$nest 'binary-df+ (aij$df-operands (if (cdr args) args (cons '(df0) args)))))

(defmacro df* (&rest args)
  (aij$nest 'binary-df* (aij$df-operands (if (cdr args) args (cons '(df1) args)))))

(defmacro df- (x &optional (y 'nil binaryp))
  (if binaryp (aij$df-call binary-df+ x (aij$df-call unary-df- y)) (aij$df-call unary-df- x)))

(defmacro df/ (x &optional (y 'nil binaryp))
  (if binaryp (aij$df-call binary-df/ x y) (aij$df-call unary-df/ x)))

(add-macro-alias df+ binary-df+)
(add-macro-alias df* binary-df*)

;;; Functions of the C library

(defnative df-expt-fn (x y) (and (dfp x) (dfp y) (or (df< 0 x) (and (df= 0 x) (df< 0 y)))) :df)
(defnative binary-df-log (x y) (and (dfp x) (dfp y) (df< 0 x) (df<= 0 y)) :df)
(defnative unary-df-log (x) (and (dfp x) (df< 0 x)) :df)
(defnative df-abs-fn (x) (dfp x) :df)
(defnative df-exp-fn (x) (dfp x) :df)
(defnative df-sin-fn (x) (dfp x) :df)
(defnative df-cos-fn (x) (dfp x) :df)
(defnative df-atan-fn (x) (dfp x) :df)
(defnative df-sinh-fn (x) (dfp x) :df)
(defnative df-cosh-fn (x) (dfp x) :df)
(defnative df-asinh-fn (x) (dfp x) :df)
(defnative df-sqrt-fn (x) (and (dfp x) (df<= 0 x)) :df)
(defnative df-tan-fn (x) (and (dfp x) (not (df= (df-cos-fn x) 0))) :df)
(defnative df-asin-fn (x) (and (dfp x) (df<= (df-abs-fn x) 1)) :df)
(defnative df-acos-fn (x) (and (dfp x) (df<= (df-abs-fn x) 1)) :df)
; ACL2's guard also says that the cosh is not 0. Its prompt never computes that, which could overflow.
(defnative df-tanh-fn (x) (dfp x) :df)
(defnative df-acosh-fn (x) (and (dfp x) (df<= 1 x)) :df)
(defnative df-atanh-fn (x) (and (dfp x) (df< (df-abs-fn x) 1)) :df)

(defmacro df-log (x &optional (y 'nil binaryp))
  (if binaryp (aij$df-call binary-df-log x y) (aij$df-call unary-df-log x)))

(defmacro df-expt (x y) (aij$df-call df-expt-fn x y))
(defmacro df-abs (x) (aij$df-call df-abs-fn x))
(defmacro df-exp (x) (aij$df-call df-exp-fn x))
(defmacro df-sin (x) (aij$df-call df-sin-fn x))
(defmacro df-cos (x) (aij$df-call df-cos-fn x))
(defmacro df-atan (x) (aij$df-call df-atan-fn x))
(defmacro df-sinh (x) (aij$df-call df-sinh-fn x))
(defmacro df-cosh (x) (aij$df-call df-cosh-fn x))
(defmacro df-asinh (x) (aij$df-call df-asinh-fn x))
(defmacro df-sqrt (x) (aij$df-call df-sqrt-fn x))
(defmacro df-tan (x) (aij$df-call df-tan-fn x))
(defmacro df-asin (x) (aij$df-call df-asin-fn x))
(defmacro df-acos (x) (aij$df-call df-acos-fn x))
(defmacro df-tanh (x) (aij$df-call df-tanh-fn x))
(defmacro df-acosh (x) (aij$df-call df-acosh-fn x))
(defmacro df-atanh (x) (aij$df-call df-atanh-fn x))
