; Union-find and a heap sort in the resizable arrays of a stobj.
(in-package "ACL2")

(include-book "common")

(defstobj forest
  (parent :type (array (unsigned-byte 32) (0)) :initially 0 :resizable t)
  (weight :type (array integer (0)) :initially 1 :resizable t)
  (trees :type integer :initially 0))

(program)

(defun root (node forest)
  (declare (xargs :stobjs forest))
  (let ((parent (parenti node forest)))
    (if (zp parent)
        (mv node forest)
      (mv-let (root forest) (root parent forest)
        (let ((forest (update-parenti node root forest)))
          (mv root forest))))))

(defun unite (edges forest)
  (declare (xargs :stobjs forest))
  (if (endp edges)
      forest
    (mv-let (a forest) (root (+ 1 (car edges)) forest)
      (mv-let (b forest) (root (+ 1 (cadr edges)) forest)
        (if (= a b)
            (unite (cddr edges) forest)
          (mv-let (small large) (if (< (weighti a forest) (weighti b forest)) (mv a b) (mv b a))
            (let* ((forest (update-weighti large (+ (weighti a forest) (weighti b forest)) forest))
                   (forest (update-parenti small large forest))
                   (forest (update-trees (- (trees forest) 1) forest)))
              (unite (cddr edges) forest))))))))

(defun swap-weights (i j forest)
  (declare (xargs :stobjs forest))
  (let* ((kept (weighti i forest))
         (forest (update-weighti i (weighti j forest) forest)))
    (update-weighti j kept forest)))

(defun sift (i end forest)
  (declare (xargs :stobjs forest))
  (let* ((left (* 2 i))
         (child (if (and (< left end) (< (weighti left forest) (weighti (+ left 1) forest)))
                    (+ left 1)
                  left)))
    (if (and (<= child end) (< (weighti i forest) (weighti child forest)))
        (let ((forest (swap-weights i child forest)))
          (sift child end forest))
      forest)))

(defun heap-sort (i end forest)
  (declare (xargs :stobjs forest))
  (cond ((posp i) (let ((forest (sift i end forest))) (heap-sort (- i 1) end forest)))
        ((<= end 1) forest)
        (t (let ((forest (swap-weights 1 end forest))) (heap-sort 1 (- end 1) forest)))))

(defun bench (n)
  (with-local-stobj forest
    (mv-let (result forest)
      (let* ((forest (resize-parent (+ n 1) forest))
             (forest (resize-weight (+ n 1) forest))
             (forest (update-trees n forest))
             (forest (unite (random-list (* 2 n) n 7 nil) forest))
             (forest (heap-sort (floor n 2) n forest)))
        (mv (list (trees forest) (weighti n forest) (weighti (- n 100) forest)) forest))
      result)))
