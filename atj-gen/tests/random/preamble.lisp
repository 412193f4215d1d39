(in-package "ACL2")

(set-ignore-ok t)
(set-irrelevant-formals-ok t)
(set-bogus-measure-ok t)
(set-bogus-mutual-recursion-ok t)
