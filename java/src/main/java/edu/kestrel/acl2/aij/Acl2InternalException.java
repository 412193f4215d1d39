package edu.kestrel.acl2.aij;

/** A fault in this library, such as a panic in its native code. */
public final class Acl2InternalException extends Acl2EvaluationException {
    private static final long serialVersionUID = 1L;

    Acl2InternalException(String message, Acl2Symbol function) {
        super(message, function);
    }
}
