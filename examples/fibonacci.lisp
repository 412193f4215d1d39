; Fibonacci numbers: specified by the exponential recurrence, and run in linear time.
;
;   atj run examples/fibonacci.lisp '(fib 100)'

(in-package "ACL2")

(defun fib-loop (n current next)
  (declare (xargs :guard (and (natp n) (natp current) (natp next))))
  (if (zp n)
      current
    (fib-loop (- n 1) next (+ current next))))

(defun fib (n)
  (declare (xargs :guard (natp n) :verify-guards nil))
  (mbe :logic (cond ((zp n) 0)
                    ((eql n 1) 1)
                    (t (+ (fib (- n 1)) (fib (- n 2)))))
       :exec (fib-loop n 0 1)))

(defthm fib-loop-follows-the-recurrence
  (implies (and (natp n) (<= 2 n))
           (equal (+ (fib-loop (- n 1) current next) (fib-loop (- n 2) current next))
                  (fib-loop n current next)))
  :hints (("Goal" :induct (fib-loop n current next)
           :expand ((:free (current next) (fib-loop 1 current next))))))

(defthmd fib-is-fib-loop
  (equal (fib n) (fib-loop n 0 1))
  :hints (("Goal" :induct (fib n) :in-theory (disable fib-loop))
          (and stable-under-simplificationp '(:expand ((fib-loop n 0 1))))))

; This proves that the two branches of MBE agree, so the fast one may run.
(verify-guards fib
  :hints (("Goal" :in-theory (e/d (fib-is-fib-loop) (fib-loop)))))
