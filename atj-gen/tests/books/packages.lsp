(defconst *shapes-imports*
  (set-difference-eq (union-eq *acl2-exports* *common-lisp-symbols-from-main-lisp-package*)
                     '(count position)))

(defpkg "SHAPES" *shapes-imports*)
