; Stobjs and tables that take much memory, or would if they were allocated whole.

(in-package "ACL2")

(defstobj cpu
  (ram :type (array (unsigned-byte 8) (4294967296)) :initially 0)
  (flash :type (array (unsigned-byte 32) (0)) :initially 4294967295 :resizable t)
  (tags :type (array t (0)) :initially (:free) :resizable t))

(defun poke (address value cpu)
  (declare (xargs :stobjs cpu :guard (and (unsigned-byte-p 32 address) (unsigned-byte-p 8 value))))
  (update-rami address value cpu))

(defun peek (address cpu)
  (declare (xargs :stobjs cpu :guard (unsigned-byte-p 32 address)))
  (rami address cpu))

(defun grow (length cpu)
  (declare (xargs :stobjs cpu :guard (natp length)))
  (resize-flash length cpu))
