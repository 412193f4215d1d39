; Shortest paths by relaxation, with the graph and the distances in ACL2 arrays.
(in-package "ACL2")

(include-book "common")

(program)

(defun new-array (name size default)
  (compress1 name `((:header :dimensions (,size) :maximum-length ,(* 4 size)
                             :default ,default :name ,name))))

(defun add-edges (node size graph)
  (if (zp node)
      graph
    (add-edges (- node 1) size
               (aset1 'graph graph (- node 1)
                      (pairlis$ (random-list 4 size node nil) (random-list 4 100 (* 3 node) nil))))))

(defun relax (edges base distances changed)
  (cond ((endp edges) (mv distances changed))
        ((< (+ base (cdar edges)) (aref1 'distances distances (caar edges)))
         (relax (cdr edges) base (aset1 'distances distances (caar edges) (+ base (cdar edges)))
                (cons (caar edges) changed)))
        (t (relax (cdr edges) base distances changed))))

(defun settle (now later graph distances)
  (cond ((consp now)
         (mv-let (distances later)
           (relax (aref1 'graph graph (car now)) (aref1 'distances distances (car now))
                  distances later)
           (settle (cdr now) later graph distances)))
        (later (settle (reverse later) nil graph distances))
        (t distances)))

(defun total (node distances hash)
  (if (zp node)
      hash
    (total (- node 1) distances (mix hash (aref1 'distances distances (- node 1))))))

(defun sources (source size graph hash)
  (if (zp source)
      hash
    (let ((start (aset1 'distances (new-array 'distances size 1000000) source 0)))
      (sources (- source 1) size graph (total size (settle (list source) nil graph start) hash)))))

(defun bench (n)
  (sources 20 n (add-edges n n (new-array 'graph n nil)) 0))
