package edu.kestrel.acl2.aij;

/**
 * Part of AIJ's API. As in AIJ, nothing here throws it: validation throws {@link
 * IllegalStateException}.
 */
public class Acl2InvalidFunctionCallException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    /** Makes the exception with no message. */
    public Acl2InvalidFunctionCallException() {}

    /**
     * Makes the exception.
     *
     * @param message its message
     */
    public Acl2InvalidFunctionCallException(String message) {
        super(message);
    }
}
