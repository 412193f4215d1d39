package edu.kestrel.acl2.aij;

/**
 * Tells a walk over conses when to consult and extend its table of visited ones.
 *
 * <p>Remembering every cons makes trees slow, and remembering none makes shared values exponential.
 * So a walk alternates a long stretch of forgetting with a short one of remembering, which lasts
 * until it has added {@link #REMEMBERED} entries in a row. Each round adds entries, so the walk is
 * linear in the number of distinct conses. The idea is from Adams and Dybvig's "Efficient
 * Nondestructive Equality Checking for Trees and Graphs".
 */
final class SharingProbe {
    private static final int FORGOTTEN = 1024;
    private static final int REMEMBERED = 16;

    private int credit = FORGOTTEN;

    /** Whether to look the next cons up, and to remember it if it is new. */
    boolean isDue() {
        if (--credit >= 0) {
            return false;
        } else if (credit == -REMEMBERED) {
            credit = FORGOTTEN;
        }
        return true;
    }

    /** Reports a cons that had been visited: there are likely more. */
    void foundSharing() {
        credit = 0;
    }
}
