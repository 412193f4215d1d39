; A compiler from arithmetic expressions to a stack machine, proved correct.
;
;   atj run examples/compiler.lisp "(compile-expression '(* x (+ x 1)))" \
;     "(execute (compile-expression '(* x (+ x 1))) '((x . 6)) nil)"

(in-package "ACL2")

(defun expressionp (e)
  (declare (xargs :guard t))
  (if (atom e)
      (or (rationalp e) (symbolp e))
    (and (true-listp e)
         (equal (len e) 3)
         (member (first e) '(+ - *))
         (expressionp (second e))
         (expressionp (third e)))))

(defund operate (operator left right)
  (declare (xargs :guard t))
  (case operator
    (+ (+ (rfix left) (rfix right)))
    (- (- (rfix left) (rfix right)))
    (otherwise (* (rfix left) (rfix right)))))

(defund operand-value (operand bindings)
  (declare (xargs :guard (alistp bindings)))
  (if (symbolp operand) (cdr (assoc operand bindings)) operand))

(defun evaluate (e bindings)
  (declare (xargs :guard (and (expressionp e) (alistp bindings))))
  (if (atom e)
      (operand-value e bindings)
    (operate (first e) (evaluate (second e) bindings) (evaluate (third e) bindings))))

(defun compile-expression (e)
  (declare (xargs :guard (expressionp e)))
  (if (atom e)
      (list (list :push e))
    (append (compile-expression (second e))
            (compile-expression (third e))
            (list (list :apply (first e))))))

(defun execute (code bindings stack)
  (declare (xargs :guard (and (true-list-listp code) (alistp bindings) (true-listp stack))))
  (if (endp code)
      stack
    (let ((argument (second (car code))))
      (execute (cdr code)
               bindings
               (if (eq (first (car code)) :push)
                   (cons (operand-value argument bindings) stack)
                 (cons (operate argument (second stack) (first stack)) (cddr stack)))))))

(defthm execute-of-append
  (equal (execute (append code more) bindings stack)
         (execute more bindings (execute code bindings stack))))

(local (defun operands-induction (e bindings stack)
         (if (atom e)
             stack
           (list (operands-induction (second e) bindings stack)
                 (operands-induction (third e) bindings
                                     (cons (evaluate (second e) bindings) stack))))))

(defthm compiled-code-pushes-the-value
  (equal (execute (compile-expression e) bindings stack)
         (cons (evaluate e bindings) stack))
  :hints (("Goal" :induct (operands-induction e bindings stack))))
