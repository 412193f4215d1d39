; Answers the requests of the atj executable, for the call of JAVA::ATJ that started it.

(defun atjx-converse (directory state)
  ; Each run of atj prints a word and a space, then a request's number or a report.
  (er-let* ((output (atj-run (list "--step" directory) state)))
    (let* ((space (position #\Space output))
           (word (subseq output 0 space))
           (text (subseq output (1+ space) nil)))
      (cond ((equal word "request")
             (mv-let (failed result state)
               (atjx-serve (concatenate 'string directory "/request-" text)
                           (concatenate 'string directory "/reply-" text)
                           state)
               ; After a failure there is no reply, and atj says what it was doing.
               (declare (ignore failed result))
               (atjx-converse directory state)))
            (t (pprogn (newline (standard-co state) state)
                       (princ$ text (standard-co state) state)
                       (newline (standard-co state) state)
                       (if (equal word "done")
                           (value nil)
                         (er soft 'atj "No Java was generated."))))))))

(defun atjx-end (directory state)
  (mv-let (failed output state)
    (atj-run (list "--end" directory) state)
    (declare (ignore failed output))
    state))

(defun atjx-generate (directory state)
  ; Unlike the world, these would outlast an earlier call.
  (pprogn (f-put-global 'atjx-equations nil state)
          (f-put-global 'atjx-logical-bodies nil state)
          (acl2-unwind-protect "atjx-generate"
                               (atjx-converse directory state)
                               (atjx-end directory state)
                               (atjx-end directory state))))
