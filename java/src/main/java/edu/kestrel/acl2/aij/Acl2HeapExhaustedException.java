package edu.kestrel.acl2.aij;

/**
 * A call needed more than {@link Acl2Limits#getHeapBytes the heap limit}, or an integer or a
 * printed value would be too large.
 */
public final class Acl2HeapExhaustedException extends Acl2EvaluationException {
    private static final long serialVersionUID = 1L;

    Acl2HeapExhaustedException(String message, Acl2Symbol function) {
        super(message, function);
    }
}
