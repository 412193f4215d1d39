package edu.kestrel.acl2.aij;

/**
 * How much native memory each call may use, on any thread. A limit is only address space until a
 * call uses it, and takes nothing from Java's heap or stack.
 */
public final class Acl2Limits {
    private static final long MIN = 1L << 20;
    private static final long MAX = 1L << 40;

    private Acl2Limits() {}

    /**
     * Gives the limit on recursion that is not a tail call.
     *
     * @return the limit: by default 1 GiB, or a quarter of memory if that is less
     */
    public static long getStackBytes() {
        return Bridge.stackLimit();
    }

    /**
     * Gives the limit on the live data that a call has made. Its arguments do not count.
     *
     * @return the limit: by default 2 GiB, or a quarter of memory if that is less
     */
    public static long getHeapBytes() {
        return Bridge.heapLimit();
    }

    /**
     * Sets the stack limit of later calls.
     *
     * @param bytes the limit
     * @throws IllegalArgumentException if it is under 1 MiB or over 1 TiB
     */
    public static synchronized void setStackBytes(long bytes) {
        Bridge.setLimits(checked(bytes), getHeapBytes());
    }

    /**
     * Sets the heap limit of later calls.
     *
     * @param bytes the limit
     * @throws IllegalArgumentException if it is under 1 MiB or over 1 TiB
     */
    public static synchronized void setHeapBytes(long bytes) {
        Bridge.setLimits(getStackBytes(), checked(bytes));
    }

    private static long checked(long bytes) {
        if (bytes < MIN || bytes > MAX) {
            throw new IllegalArgumentException(
                    "a limit is from 1 MiB to 1 TiB, not " + bytes + " bytes");
        }
        return bytes;
    }
}
