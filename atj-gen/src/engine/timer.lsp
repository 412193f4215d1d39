; Defines (atjx-time count arguments), which calls ATJX-TIMED so many times in raw Lisp. Its value is
; the nanoseconds that took, consed to the last result.
;
; The raw code is a string because ACL2's reader knows neither the host's packages nor its features.

(progn!
 (defun atjx-time (count arguments)
   (declare (xargs :mode :program) (ignore count arguments))
   nil)
 (set-raw-mode t)
 (eval (read-from-string "
(progn
  (defvar *atjx-garbage* nil)

  (defun atjx-now ()
    #+sbcl (multiple-value-bind (seconds micros) (sb-ext:get-time-of-day)
             (+ seconds (/ micros 1000000)))
    #+gcl (rational (si::gettimeofday))
    #-(or sbcl gcl) (/ (get-internal-real-time) internal-time-units-per-second))

  (defun atjx-time (count arguments)
    (let ((start (atjx-now)))
      (dotimes (i (1- (the fixnum count)))
        (apply 'atjx-timed arguments))
      (let ((values (multiple-value-list (apply 'atjx-timed arguments))))
        (cons (round (* (- (atjx-now) start) 1000000000))
              (if (cdr values) values (car values))))))

  (compile 'atjx-time)

  ; SBCL is several times slower until it has touched its whole nursery.
  #+sbcl (dotimes (i (floor (* 2 (sb-ext:bytes-consed-between-gcs)) 16000))
           (setq *atjx-garbage* (make-list 1000)))
  #+sbcl (sb-ext:gc)
  nil)")))
