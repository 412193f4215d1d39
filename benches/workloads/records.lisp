; An evaluator over FTY's tagged sums and products: many tiny accessors and fixing functions.
(in-package "ACL2")

(include-book "centaur/fty/top" :dir :system)
(include-book "common")

(fty::deftagsum shape
  (:leaf ((size natp)))
  (:scaled ((factor natp) (inner shape)))
  (:beside ((left shape) (right shape))))

(fty::defprod totals ((area natp) (leaves natp)))

(define measure-shape ((shape shape-p) (factor natp) (totals totals-p))
  :returns (new totals-p)
  :measure (shape-count shape)
  :verify-guards :after-returns
  (shape-case shape
    :leaf (b* (((totals totals)))
            (make-totals :area (+ totals.area (* (lnfix factor) shape.size)) :leaves (+ totals.leaves 1)))
    :scaled (measure-shape shape.inner (+ (lnfix factor) shape.factor) totals)
    :beside (measure-shape shape.right factor (measure-shape shape.left factor totals))))

(program)

(defun grow (depth seed)
  (let ((seed (next-random seed)))
    (cond ((zp depth) (shape-leaf (random-below 10 seed)))
          ((eql (mod depth 3) 0) (shape-scaled (random-below 5 seed) (grow (- depth 1) seed)))
          (t (shape-beside (grow (- depth 1) seed) (grow (- depth 1) (+ seed 1)))))))

(defun survey (n totals)
  (if (zp n) (totals->area totals) (survey (- n 1) (measure-shape (grow 15 n) 1 totals))))

(defun bench (n)
  (survey n (make-totals :area 0 :leaves 0)))
