package edu.kestrel.acl2.aij;

/**
 * Code in Java for a constrained function that has no attachment.
 *
 * <p>It runs on the thread that made the call into ACL2, and may call ACL2 again. What it throws
 * reaches that caller unchanged. The book's theorems hold only if it satisfies the function's
 * constraints and gives equal values for equal arguments, which nothing checks.
 *
 * @see Acl2World#implement
 */
@FunctionalInterface
public interface Acl2Callback {
    /**
     * Computes the function.
     *
     * @param arguments one for each of its formals
     * @return its value, or a list of its values if it has several
     */
    Acl2Value call(Acl2Value[] arguments);
}
