; Conway's game on lists of lists, through NTH and UPDATE-NTH.
(in-package "ACL2")

(include-book "common")

(program)

(defconst *side* 24)

(defun cell (i j board)
  (nth (mod j *side*) (nth (mod i *side*) board)))

(defun neighbours (steps i j board)
  (if (endp steps)
      0
    (+ (cell (+ i (caar steps)) (+ j (cdar steps)) board) (neighbours (cdr steps) i j board))))

(defun sweep (k old new)
  (if (zp k)
      new
    (let* ((i (floor (- k 1) *side*))
           (j (mod (- k 1) *side*))
           (count (neighbours '((-1 . -1) (-1 . 0) (-1 . 1) (0 . -1) (0 . 1) (1 . -1) (1 . 0) (1 . 1))
                              i j old))
           (next (if (or (= count 3) (and (= count 2) (= (cell i j old) 1))) 1 0)))
      (sweep (- k 1) old (update-nth i (update-nth j next (nth i new)) new)))))

(defun board (rows)
  (and (posp rows) (cons (random-list *side* 2 (* 77 rows) nil) (board (- rows 1)))))

(defun generations (n board hash)
  (if (zp n)
      hash
    (generations (- n 1) (sweep (* *side* *side*) board board) (checksum board hash))))

(defun bench (n)
  (generations n (board *side*) 0))
