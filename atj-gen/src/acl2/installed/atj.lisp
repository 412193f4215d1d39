; JAVA::ATJ, with the community books' type declarations and models of Java's values.
; Written by "atj book"; do not edit.

(in-package "ACL2")

(include-book "generator" :ttags ((:oslib)) :load-compiled-file nil)

(defmacro atj-include-types ()
  '(with-output :off :all :on error
     (progn (include-book "kestrel/java/atj/types-for-built-ins" :dir :system)
            (include-book "kestrel/java/atj/java-primitives" :dir :system)
            (include-book "kestrel/java/atj/java-primitive-arrays" :dir :system))))

(defttag :oslib)

; Some installations, such as Debian's, have no valid certificates for those books, and a book that
; is being certified may include only certified ones. There they are loaded at all other times.
(make-event
 '(:or (atj-include-types)
       (progn! (defttag nil)
               (if (@ certify-book-info) (value nil) (atj-include-types)))))
