; A register machine in a stobj, which decodes 32-bit instructions and runs a bubble sort.
(in-package "ACL2")

(defstobj cpu
  (counter :type (unsigned-byte 16) :initially 0)
  (registers :type (array (unsigned-byte 32) (16)) :initially 0)
  (memory :type (array (unsigned-byte 32) (65536)) :initially 0)
  (halted :type (member t nil) :initially nil)
  :inline t)

(program)

(defmacro u32 (x) `(the (unsigned-byte 32) (logand ,x #xffffffff)))
(defmacro u16 (x) `(the (unsigned-byte 16) (logand ,x #xffff)))

(defun execute (word cpu)
  (declare (xargs :stobjs cpu) (type (unsigned-byte 32) word))
  (let ((target (logand (ash word -24) 15))
        (a (registersi (logand (ash word -20) 15) cpu))
        (b (registersi (logand (ash word -16) 15) cpu))
        (constant (u16 word)))
    (case (ash word -28)
      (0 (update-halted t cpu))
      (1 (update-registersi target (u32 (+ a constant)) cpu))
      (2 (update-registersi target (u32 (- a b)) cpu))
      (3 (update-registersi target (u32 (* a constant)) cpu))
      (4 (update-registersi target (memoryi (u16 (+ a constant)) cpu) cpu))
      (5 (update-memoryi (u16 (+ a constant)) b cpu))
      (6 (if (< a b) (update-counter constant cpu) cpu))
      (otherwise (update-registersi target (logxor a b) cpu)))))

(defun run (steps cpu)
  (declare (xargs :stobjs cpu) (type (unsigned-byte 60) steps))
  (if (halted cpu)
      (mv steps cpu)
    (let* ((word (memoryi (counter cpu) cpu))
           (cpu (update-counter (u16 (+ (counter cpu) 1)) cpu))
           (cpu (execute word cpu)))
      (run (+ steps 1) cpu))))

(defun assemble (address code cpu)
  (declare (xargs :stobjs cpu))
  (if (endp code)
      cpu
    (let* ((fields (car code))
           (cpu (update-memoryi address
                                (logior (ash (first fields) 28) (ash (second fields) 24)
                                        (ash (third fields) 20) (ash (fourth fields) 16)
                                        (fifth fields))
                                cpu)))
      (assemble (+ address 1) (cdr code) cpu))))

; Fills N words from address 100, and sorts them.
(defun sorter (n)
  `((1 1 0 0 ,n) (1 6 0 0 1)
    (3 3 3 0 40503) (1 3 3 0 12345) (5 0 2 3 100) (1 2 2 0 1) (6 0 2 1 2)
    (2 1 1 6 0) (7 2 2 2 0)
    (4 4 2 0 100) (4 5 2 0 101) (6 0 4 5 14) (5 0 2 5 100) (5 0 2 4 101)
    (1 2 2 0 1) (6 0 2 1 9) (6 0 6 1 7) (0 0 0 0 0)))

(defun bench (n)
  (with-local-stobj cpu
    (mv-let (result cpu)
      (let ((cpu (assemble 0 (sorter n) cpu)))
        (mv-let (steps cpu) (run 0 cpu)
          (mv (list steps (memoryi 100 cpu) (memoryi (+ 99 n) cpu)) cpu)))
      result)))
