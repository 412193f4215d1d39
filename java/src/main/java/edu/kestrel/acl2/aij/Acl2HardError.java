package edu.kestrel.acl2.aij;

/**
 * The program called {@code hard-error}, as {@code er} does. The message has the formatted text.
 */
public final class Acl2HardError extends Acl2EvaluationException {
    private static final long serialVersionUID = 1L;

    /** The first argument of {@code hard-error}. */
    private final Acl2Value context;

    Acl2HardError(String message, Acl2Symbol function, Acl2Value context) {
        super(message, function);
        this.context = context;
    }

    /**
     * Gives the first argument of {@code hard-error}.
     *
     * @return the context, usually a function's name
     */
    public Acl2Value getContext() {
        return context;
    }
}
