package edu.kestrel.acl2.aij;

/** A call stopped because its thread was interrupted. The thread's interrupt status stays set. */
public final class Acl2InterruptedException extends Acl2EvaluationException {
    private static final long serialVersionUID = 1L;

    Acl2InterruptedException(String message, Acl2Symbol function) {
        super(message, function);
    }
}
