package edu.kestrel.acl2.aij;

import java.util.List;

/** The arguments of a call do not satisfy the guard of {@link #getFunction its function}. */
public final class Acl2GuardViolationException extends Acl2EvaluationException {
    private static final long serialVersionUID = 1L;

    /** A translated term. */
    private final Acl2Value guard;

    /** An ACL2 list. */
    private final Acl2Value arguments;

    Acl2GuardViolationException(
            String message, Acl2Symbol function, Acl2Value guard, Acl2Value arguments) {
        super(message, function);
        this.guard = guard;
        this.arguments = arguments;
    }

    /**
     * Gives the guard.
     *
     * @return a translated term over the function's formals
     */
    public Acl2Value getGuard() {
        return guard;
    }

    /**
     * Gives the arguments.
     *
     * @return a new list of them
     */
    public List<Acl2Value> getArguments() {
        return arguments.toList();
    }
}
