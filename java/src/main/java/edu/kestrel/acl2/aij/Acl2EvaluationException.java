package edu.kestrel.acl2.aij;

/** A call failed. Later calls are not affected. */
public class Acl2EvaluationException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Null if it is not known. */
    private final Acl2Symbol function;

    Acl2EvaluationException(String message, Acl2Symbol function) {
        super(message);
        this.function = function;
    }

    /**
     * Gives the ACL2 function in which the failure arose.
     *
     * @return its name, or null if it is not known
     */
    public final Acl2Symbol getFunction() {
        return function;
    }

    /** Throws AIJ's checked exception if that caused this one, and else gives this back. */
    final Acl2EvaluationException unlessUndefinedPackage() throws Acl2UndefinedPackageException {
        if (getCause() instanceof Acl2UndefinedPackageException undefined) {
            throw undefined;
        }
        return this;
    }
}
