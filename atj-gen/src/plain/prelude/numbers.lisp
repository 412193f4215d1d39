; Functions on numbers.

;;; Recognisers and coercions

(defbuiltin natp (x) t (and (integerp x) (<= 0 x)))
(defbuiltin posp (x) t (and (integerp x) (< 0 x)))
(defbuiltin bitp (x) t (or (equal x 0) (equal x 1)))
(defbuiltin fix (x) t (if (acl2-numberp x) x 0))
(defbuiltin rfix (x) t (if (rationalp x) x 0))
(defbuiltin realfix (x) t (rfix x))
(defbuiltin ifix (x) t (if (integerp x) x 0))
(defbuiltin nfix (x) t (if (natp x) x 0))

(defbuiltin integer-range-p (lower upper x) (and (integerp lower) (integerp upper))
  (and (integerp x) (<= lower x) (< x upper)))

(defnative unsigned-byte-p (bits x) t)
(defnative signed-byte-p (bits x) t)

;;; Tests

(defbuiltin = (x y) (and (acl2-numberp x) (acl2-numberp y)) (equal x y))
(defbuiltin /= (x y) (and (acl2-numberp x) (acl2-numberp y)) (not (equal x y)))
(defbuiltin zerop (x) (acl2-numberp x) (equal x 0))
(defbuiltin zp (x) (and (integerp x) (<= 0 x)) (not (posp x)))
(defbuiltin zpf (x) (unsigned-byte-p 60 x) (not (posp x)))
(defbuiltin zip (x) (integerp x) (equal (ifix x) 0))
(defbuiltin plusp (x) (rationalp x) (< 0 x))
(defbuiltin minusp (x) (rationalp x) (< x 0))

(defnative evenp (x) (integerp x))
(defnative oddp (x) (integerp x))

;;; Arithmetic

(defbuiltin abs (x) (rationalp x) (if (< x 0) (- x) x))
(defbuiltin integer-abs (x) t (abs (ifix x)))
(defbuiltin signum (x) (rationalp x) (cond ((< x 0) -1) ((equal x 0) 0) (t 1)))
(defbuiltin min (x y) (and (rationalp x) (rationalp y)) (if (< x y) x y))
(defbuiltin max (x y) (and (rationalp x) (rationalp y)) (if (< y x) x y))
(defbuiltin conjugate (x) (acl2-numberp x) (complex (realpart x) (- (imagpart x))))

(defnative floor (i j) (and (rationalp i) (rationalp j) (not (eql j 0))))
(defnative ceiling (i j) (and (rationalp i) (rationalp j) (not (eql j 0))))
(defnative truncate (i j) (and (rationalp i) (rationalp j) (not (eql j 0))))
(defnative round (i j) (and (rationalp i) (rationalp j) (not (eql j 0))))
(defnative mod (x y) (and (rationalp x) (rationalp y) (not (eql y 0))))
(defnative rem (x y) (and (rationalp x) (rationalp y) (not (eql y 0))))
(defnative nonnegative-integer-quotient (i j) (and (integerp i) (<= 0 i) (integerp j) (< 0 j)))
(defnative expt (r i) (and (acl2-numberp r) (integerp i) (not (and (eql r 0) (< i 0)))))

(defnative mod-expt (base exp mod)
  (and (rationalp base)
       (integerp exp)
       (not (and (eql base 0) (< exp 0)))
       (rationalp mod)
       (not (eql mod 0))))

;;; Bits

(defnative ash (i c) (and (integerp i) (integerp c)))
(defnative integer-length (i) (integerp i))
(defnative logcount (x) (integerp x))
(defnative logbitp (i j) (and (integerp j) (integerp i) (<= 0 i)))
(defnative lognot (i) (integerp i))
(defnative binary-logand (i j) (and (integerp i) (integerp j)))
(defnative binary-logior (i j) (and (integerp i) (integerp j)))
(defnative binary-logxor (i j) (and (integerp i) (integerp j)))
(defnative binary-logeqv (i j) (and (integerp i) (integerp j)))
(defnative lognand (i j) (and (integerp i) (integerp j)))
(defnative lognor (i j) (and (integerp i) (integerp j)))
(defnative logandc1 (i j) (and (integerp i) (integerp j)))
(defnative logandc2 (i j) (and (integerp i) (integerp j)))
(defnative logorc1 (i j) (and (integerp i) (integerp j)))
(defnative logorc2 (i j) (and (integerp i) (integerp j)))
(defnative logtest (x y) (and (integerp x) (integerp y)))

(defconst *boole-1* 0)
(defconst *boole-2* 1)
(defconst *boole-and* 2)
(defconst *boole-andc1* 3)
(defconst *boole-andc2* 4)
(defconst *boole-c1* 5)
(defconst *boole-c2* 6)
(defconst *boole-clr* 7)
(defconst *boole-eqv* 8)
(defconst *boole-ior* 9)
(defconst *boole-nand* 10)
(defconst *boole-nor* 11)
(defconst *boole-orc1* 12)
(defconst *boole-orc2* 13)
(defconst *boole-set* 14)
(defconst *boole-xor* 15)

(defbuiltin boole$ (op i1 i2) (and (integerp op) (<= 0 op) (<= op 15) (integerp i1) (integerp i2))
  (aij$boole$ op i1 i2))

; *BOOLE-SET* gives -1, as at every prompt. Up to ACL2 8.7 the logic says 1, which is a bug.
(defbuiltin aij$boole$ (op i1 i2) t
  (case op
    (0 i1)
    (1 i2)
    (2 (logand i1 i2))
    (3 (logandc1 i1 i2))
    (4 (logandc2 i1 i2))
    (5 (lognot i1))
    (6 (lognot i2))
    (8 (logeqv i1 i2))
    (9 (logior i1 i2))
    (10 (lognand i1 i2))
    (11 (lognor i1 i2))
    (12 (logorc1 i1 i2))
    (13 (logorc2 i1 i2))
    (14 -1)
    (15 (logxor i1 i2))
    (otherwise 0)))
