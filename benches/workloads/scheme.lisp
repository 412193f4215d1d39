; An interpreter with closures and environments in alists, which renames and prints its input first.
(in-package "ACL2")

(include-book "common")

(program)

(defun fresh (name count)
  (intern (concatenate 'string (symbol-name name) "-" (coerce (explode-atom count 10) 'string))
          "ACL2"))

(mutual-recursion
 (defun rename (x names count)
   (cond ((symbolp x) (mv (or (cdr (assoc-eq x names)) x) count))
         ((atom x) (mv x count))
         ((eq (car x) 'fn)
          (let ((new (fresh (cadr x) count)))
            (mv-let (body count) (rename (caddr x) (acons (cadr x) new names) (+ count 1))
              (mv (list 'fn new body) count))))
         (t (rename-all x names count))))
 (defun rename-all (xs names count)
   (if (endp xs)
       (mv nil count)
     (mv-let (first count) (rename (car xs) names count)
       (mv-let (rest count) (rename-all (cdr xs) names count)
         (mv (cons first rest) count))))))

(mutual-recursion
 (defun interpret (x env)
   (cond ((symbolp x) (cdr (assoc-eq x env)))
         ((atom x) x)
         (t (case-match x
              (('fn name body) (list :closure name body env))
              (('if test yes no) (interpret (if (interpret test env) yes no) env))
              (('+ a b) (+ (interpret a env) (interpret b env)))
              (('< a b) (< (interpret a env) (interpret b env)))
              ((function argument) (invoke (interpret function env) (interpret argument env)))
              (& (er hard? 'interpret "Not an expression: ~x0" x))))))
 (defun invoke (closure value)
   (interpret (third closure) (acons (second closure) value (fourth closure)))))

(defconst *fibonacci*
  '((fn f ((fn x (f (fn v ((x x) v)))) (fn x (f (fn v ((x x) v))))))
    (fn self (fn n (if (< n 2) n (+ (self (+ n -1)) (self (+ n -2))))))))

(defun runs (n hash)
  (if (zp n)
      hash
    (mv-let (renamed count) (rename (list *fibonacci* (mod n 9)) nil (mod n 500))
      (runs (- n 1) (mix (mix hash count) (interpret renamed nil))))))

(defun bench (n)
  (runs n 0))
