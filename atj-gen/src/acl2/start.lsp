; Prepares a fresh ACL2 to be driven by the atj command, or exits.

(set-debugger-enable :never)
(set-ld-verbose nil state)
(set-fmt-soft-right-margin 80 state)
(set-fmt-hard-right-margin 90 state)
(assign atjx-request 0)

(defun atjx-prompt (channel state)
  (declare (xargs :mode :program :stobjs state))
  ; A call of LD inside a request inherits the prompt.
  (if (< 1 (@ ld-level))
      (mv 0 state)
    (pprogn (newline channel state)
            (princ$ "atj-export-ready-" channel state)
            (princ$ (@ atjx-request) channel state)
            (newline channel state)
            (mv 0 state))))

(mv-let (failed result state)
  ; ACL2 asks for a trust tag to change its prompt. The book is not loaded under it.
  (er-progn (defttag :atjx-prompt) (set-ld-prompt 'atjx-prompt state) (defttag nil))
  (declare (ignore result))
  (prog2$ (and failed (good-bye 1)) (value :invisible)))
