package edu.kestrel.acl2.aij;

/** {@code pkg-imports} or {@code pkg-witness} was given a string that names no package. */
public final class Acl2UndefinedPackageException extends Exception {
    private static final long serialVersionUID = 1L;

    /** Makes the exception with no message. */
    public Acl2UndefinedPackageException() {}

    /**
     * Makes the exception.
     *
     * @param message its message
     */
    public Acl2UndefinedPackageException(String message) {
        super(message);
    }

    /**
     * Makes the exception with a cause.
     *
     * @param message its message
     * @param cause its cause
     */
    public Acl2UndefinedPackageException(String message, Throwable cause) {
        super(message, cause);
    }
}
