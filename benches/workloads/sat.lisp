; A small DPLL solver on the pigeonhole formula: MEMBER, REMOVE and backtracking.
(in-package "ACL2")

(program)

(defun assume (literal clauses)
  (cond ((endp clauses) nil)
        ((member literal (car clauses)) (assume literal (cdr clauses)))
        (t (cons (remove (- literal) (car clauses)) (assume literal (cdr clauses))))))

(defun unit (clauses)
  (cond ((endp clauses) nil)
        ((null (cdar clauses)) (caar clauses))
        (t (unit (cdr clauses)))))

; How many branches end in a contradiction.
(defun refutations (clauses)
  (cond ((endp clauses) 0)
        ((member-equal nil clauses) 1)
        ((unit clauses) (refutations (assume (unit clauses) clauses)))
        (t (+ (refutations (assume (caar clauses) clauses))
              (refutations (assume (- (caar clauses)) clauses))))))

(defun sits (pigeon hole) (+ (* 100 pigeon) hole))

(defun somewhere (pigeon holes)
  (if (zp holes) nil (cons (sits pigeon holes) (somewhere pigeon (- holes 1)))))

(defun alone (pigeon other hole holes)
  (cond ((zp other) nil)
        ((zp hole) (alone pigeon (- other 1) holes holes))
        (t (cons (list (- (sits pigeon hole)) (- (sits other hole)))
                 (alone pigeon other (- hole 1) holes)))))

(defun pigeonhole (pigeons holes)
  (if (zp pigeons)
      nil
    (append (list (somewhere pigeons holes))
            (alone pigeons (- pigeons 1) holes holes)
            (pigeonhole (- pigeons 1) holes))))

(defun bench (n)
  (refutations (pigeonhole (+ n 1) n)))
