package edu.kestrel.acl2.aij;

/** Recursion went past {@link Acl2Limits#getStackBytes the stack limit}. */
public final class Acl2StackExhaustedException extends Acl2EvaluationException {
    private static final long serialVersionUID = 1L;

    Acl2StackExhaustedException(String message, Acl2Symbol function) {
        super(message, function);
    }
}
