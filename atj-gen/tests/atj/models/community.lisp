; Models from the community books. ACL2 computes *RESULTS* as it loads this, and Java must get the same.

(in-package "ACL2")

(include-book "models/jvm/m1/m1-with-stobj" :dir :system)
(include-book "centaur/aig/aig-base" :dir :system)
(include-book "centaur/aignet/construction" :dir :system)
(include-book "centaur/aignet/eval" :dir :system)

(set-verify-guards-eagerness 0)

; The M1 machine

(defun load-factorial (n m1::s)
  (declare (xargs :stobjs m1::s))
  (b* ((program '((m1::iconst 1) (m1::istore 1)
                  (m1::iload 0) (m1::ifeq 10)
                  (m1::iload 1) (m1::iload 0) (m1::imul) (m1::istore 1)
                  (m1::iload 0) (m1::iconst 1) (m1::isub) (m1::istore 0) (m1::goto -10)
                  (m1::iload 1) (m1::halt)))
       (m1::s (m1::wr :program program m1::s))
       (m1::s (m1::wr :locals (list n 0) m1::s)))
    (m1::wr :pc 0 m1::s)))

(defun m1-factorial (n)
  (with-local-stobj m1::s
    (mv-let (stack m1::s)
      (b* ((m1::s (load-factorial n m1::s))
           (m1::s (m1::m1 m1::s 1000)))
        (mv (m1::stack m1::s) m1::s))
      stack)))

; An aignet

; Adds a ripple-carry adder. Its inputs are the bits of the two numbers in turn, lowest first.
(defun add-adder (width carry aignet::strash aignet)
  (declare (xargs :stobjs (aignet::strash aignet)))
  (b* (((when (zp width))
        (let ((aignet (aignet::aignet-add-out carry aignet))) (mv aignet::strash aignet)))
       (simplify (aignet::default-gatesimp))
       (a (aignet::make-lit (aignet::num-fanins aignet) 0))
       (aignet (aignet::aignet-add-in aignet))
       (b (aignet::make-lit (aignet::num-fanins aignet) 0))
       (aignet (aignet::aignet-add-in aignet))
       ((mv odd aignet::strash aignet) (aignet::aignet-hash-xor a b simplify aignet::strash aignet))
       ((mv sum aignet::strash aignet)
        (aignet::aignet-hash-xor odd carry simplify aignet::strash aignet))
       ((mv carry aignet::strash aignet)
        (aignet::aignet-hash-mux odd carry a simplify aignet::strash aignet))
       (aignet (aignet::aignet-add-out sum aignet)))
    (add-adder (1- width) carry aignet::strash aignet)))

(defun set-inputs (index a b bitarr aignet)
  (declare (xargs :stobjs (bitarr aignet) :measure (nfix (- (aignet::num-ins aignet) (nfix index)))))
  (if (< (nfix index) (aignet::num-ins aignet))
      (let ((bitarr (set-bit (aignet::innum->id index aignet) (logand a 1) bitarr)))
        (set-inputs (1+ (nfix index)) b (ash a -1) bitarr aignet))
    bitarr))

(defun outputs (count bitarr aignet)
  (declare (xargs :stobjs (bitarr aignet)))
  (if (zp count)
      0
    (+ (ash (aignet::aignet-eval-lit (aignet::outnum->fanin (1- count) aignet) bitarr) (1- count))
       (outputs (1- count) bitarr aignet))))

(defun simulate (a b aignet)
  (declare (xargs :stobjs aignet))
  (b* (((local-stobjs bitarr) (mv sum bitarr))
       (bitarr (resize-bits (aignet::num-fanins aignet) bitarr))
       (bitarr (set-inputs 0 a b bitarr aignet))
       (bitarr (aignet::aignet-eval bitarr aignet)))
    (mv (outputs (aignet::num-outs aignet) bitarr aignet) bitarr)))

(defun aignet-sum (a b)
  (b* (((local-stobjs aignet::strash aignet) (mv result aignet::strash aignet))
       ((mv aignet::strash aignet) (add-adder 64 0 aignet::strash aignet)))
    (mv (list (aignet::num-gates aignet) (simulate a b aignet)) aignet::strash aignet)))

; Memoized AIG-EVAL. As a tree, this graph has over 2^N nodes.

(defun parity-graph (n)
  (if (zp n) nil (aig-xor (parity-graph (1- n)) n)))

(defun first-are-true (count n)
  (if (zp n) nil (hons-acons n (<= n count) (first-are-true count (1- n)))))

(defconst *results*
  (list (m1-factorial 30)
        (aignet-sum 12345678901234567890 9876543210987654321)
        (list (aig-eval (parity-graph 1000) (first-are-true 777 1000))
              (aig-eval (parity-graph 1000) (first-are-true 778 1000)))))

(defun results-of-acl2 () *results*)
