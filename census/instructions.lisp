; Random x86 instructions. They reach the functions on the x86 stobj, which a sample leaves out.

(in-package "X86ISA")

(include-book "../examples/x86/machine" :ttags :all)

(set-verify-guards-eagerness 0)

(defun next-seed (seed) (loghead 64 (+ (* seed 6364136223846793005) 1442695040888963407)))
(defun draw (bound seed) (mod (logtail 33 seed) bound))

; An address near the code, a small number, an edge of a word, or any word.
(defun draw-word (seed)
  (let ((next (next-seed seed)))
    (case (draw 8 seed)
      ((0 1 2 3) (+ #x1000 (draw 64 next)))
      (4 (- (draw 70 next) 3))
      (5 (logext 64 (- (ash 1 (1- (ash 8 (draw 4 next)))) (draw 2 (next-seed next)))))
      (t (logext 64 next)))))

(defun draw-bytes (count seed)
  (if (zp count) nil (cons (draw 256 seed) (draw-bytes (1- count) (next-seed seed)))))

; A prefix, REX and the escape to two-byte opcodes, each or none, and then any bytes.
(defun draw-instruction (seed)
  (b* ((rex (next-seed seed))
       (escape (next-seed rex)))
    (append (nth (draw 8 seed) '((#x66) (#xF2) (#xF3)))
            (and (< (draw 32 rex) 16) (list (+ #x40 (draw 32 rex))))
            (and (eql (draw 3 escape) 0) '(#x0F))
            (draw-bytes 96 (next-seed escape)))))

(defun set-registers (count seed x86)
  (declare (xargs :stobjs x86))
  (b* (((when (zp count)) x86)
       (high (next-seed (next-seed (next-seed seed))))
       (x86 (!rgfi (1- count) (draw-word seed) x86))
       (x86 (!zmmi (1- count) (logapp 64 (next-seed seed) high) x86)))
    (set-registers (1- count) (next-seed high) x86)))

(defun registers (count x86)
  (declare (xargs :stobjs x86))
  (if (zp count)
      nil
    (list* (rgfi (1- count) x86) (zmmi (1- count) x86) (registers (1- count) x86))))

; The state after each of COUNT instructions, each of which starts from a random one.
(defun trials (count seed x86)
  (declare (xargs :stobjs x86))
  (b* (((when (zp count)) (mv nil x86))
       (seed (next-seed (logxor seed count)))
       (x86 (!fault nil x86))
       (x86 (boot x86))
       ; SSE is on, with its exceptions masked.
       (x86 (!ctri *cr4* #x600 x86))
       (x86 (!mxcsr #x1F80 x86))
       (x86 (!rip #x1000 x86))
       (x86 (!rflags (logior 2 (logand #xCD5 (logtail 40 seed))) x86))
       (x86 (set-registers 16 (next-seed seed) x86))
       ((mv & x86) (write-bytes-to-memory #x1000 (draw-instruction (next-seed (1+ seed))) x86))
       (x86 (x86-fetch-decode-execute x86))
       ((mv & memory x86) (rb 96 #x1000 :r x86))
       (after (list (rip x86) (rflags x86) (mxcsr x86) (ms x86) (fault x86) memory (registers 16 x86)))
       ((mv rest x86) (trials (1- count) seed x86)))
    (mv (cons after rest) x86)))

(defun random-instructions (count seed)
  (with-local-stobj x86 (mv-let (states x86) (trials count seed x86) states)))
