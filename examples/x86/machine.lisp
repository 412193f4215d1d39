; Runs 64-bit machine code on the x86isa model of the community books.

(in-package "X86ISA")

(include-book "projects/x86isa/tools/execution/init-state" :dir :system :ttags :all)

; Where the processor leaves a flag undefined, the model asks a constrained function for its value.
(define always-zero (seed)
  (declare (ignore seed))
  :enabled t
  0)

(defattach create-undef always-zero)

; Enters 64-bit mode as an application sees it: with flat memory, and no paging.
(define boot (x86)
  :returns (x86 x86p :hyp :guard)
  (b* ((x86 (!app-view t x86))
       ((mv & x86) (init-x86-state-64 nil 0 nil nil nil nil nil nil nil 2 nil x86)))
    x86))

; Writes the characters of BYTES, from INDEX on, at ADDRESS + INDEX.
(define store ((address (unsigned-byte-p 32 address)) (bytes stringp) (index natp) x86)
  :returns (x86 x86p :hyp (x86p x86))
  :measure (nfix (- (length bytes) (nfix index)))
  (b* (((unless (< (nfix index) (min (length bytes) (expt 2 32)))) x86)
       ((mv & x86) (wml08 (+ address index) (char-code (char bytes index)) x86)))
    (store address bytes (1+ (nfix index)) x86)))

; Whether the model has stopped at HLT, rather than at something that it cannot do.
(define halted (status)
  (and (consp status) (consp (car status)) (eq (caar status) 'x86-hlt)))

; Runs the code at ENTRY, with two arguments in RDI and RSI, for at most LIMIT instructions.
; Gives RAX if the code gets to HLT and else NIL, and the number of instructions.
(define execute ((entry canonical-address-p) (rdi i64p) (rsi i64p)
                 (limit (unsigned-byte-p 59 limit)) x86)
  :guard-hints (("Goal" :in-theory (disable x86-run-steps)))
  (b* ((x86 (!ms nil x86))
       (x86 (!rip entry x86))
       (x86 (!rgfi *rdi* rdi x86))
       (x86 (!rgfi *rsi* rsi x86))
       ((mv steps x86) (x86-run-steps limit x86)))
    (mv (and (halted (ms x86)) (rgfi *rax* x86)) steps x86)))
