package edu.kestrel.acl2.aij;

import java.util.Arrays;

/**
 * The native library's functions, and those that it calls back.
 *
 * <p>Names and strings cross as Latin-1 bytes, and values as {@link Wire} words. A function with a
 * {@code box} gives a value, which {@link MessageReader#result} reads. The box of a call also has
 * its world, for {@link #callBack}.
 */
final class Bridge {
    /** How many arguments {@link #call} can take. */
    static final int DIRECT_ARGUMENTS = 4;

    static {
        NativeLibrary.load();
    }

    private Bridge() {}

    /** Every version of the library has this function. */
    static native byte[] version();

    static native boolean isPackageName(byte[] name);

    /** Gives -1 if there is no such package. */
    static native int findPackage(byte[] name);

    static native void definePackage(byte[] name, int[] imports);

    static native int[] packageImports(int packageIndex);

    static native boolean hasAmbiguousNames(int packageIndex);

    /** Throws if the loaded worlds disagree on the symbol of this name in the package. */
    static native void checkName(int packageIndex, byte[] name);

    static native int intern(int packageIndex, byte[] name);

    static native byte[] symbolName(int symbol);

    static native byte[] symbolPackageName(int symbol);

    static native long read(byte[] text, Object[] box);

    static native long decode(byte[] data, Object[] box);

    static native byte[] export(long[] words, int length, boolean asData);

    /** Copies a value. Gives the position and new handle of each part kept, the whole last. */
    static native int[] keep(long[] words, int start, int end);

    static native long[] fetch(int handle, int budget);

    static native long address(int handle);

    static native void release(int handle);

    /** The native memory in use outside the heaps of running calls. */
    static native long countLiveBytes();

    /**
     * Whether native memory has grown so much since {@link #resetThreshold} that Java should
     * collect.
     */
    static native boolean isOverThreshold();

    static native void resetThreshold(long javaHeapBytes);

    static native int emptyWorld();

    static native int loadWorld(byte[] data, int guards);

    static native void define(int world, long[] words, int length);

    /** Gives the function's number in the low half, and its arity in the high half, or -1. */
    static native long function(int world, int name);

    /**
     * Gives a list of the stobjs that a function takes and of those that it returns, with {@code
     * NIL} for each other value; or how many values its callback returns; or else {@code NIL}.
     */
    static native long signature(int world, int name, Object[] box);

    /**
     * Copies between the array at a slot of a stobj and an array of Java, whose elements have this
     * many bits, negated if they are signed. Gives how many were copied before one did not fit, or
     * the complement of the field's length if they are out of bounds.
     */
    static native long copyArray(
            int stobj,
            int slot,
            int element,
            long start,
            Object array,
            int offset,
            int count,
            int bits,
            boolean toJava);

    static native long call(
            int function, long first, long second, long third, long fourth, Object[] box);

    static native long callWithMessage(int function, long[] words, int length, Object[] box);

    /** Throws the violation for a list of a function, its guard and then its arguments. */
    static native void violateGuard(long[] words, int length);

    static native long stackLimit();

    static native long heapLimit();

    static native void setLimits(long stack, long heap);

    private static void collectIfOverThreshold() {
        Handles.relieveMemory();
    }

    /** The bytes go out as they are, as they do from ACL2. */
    private static void print(byte[] text) {
        System.out.write(text, 0, text.length);
        System.out.flush();
    }

    /** Takes a list of arguments as a result comes, and gives the words of the callback's value. */
    private static long[] callBack(int function, long arguments, Object[] box) {
        Acl2World world = (Acl2World) box[1];
        Acl2Value value =
                world.callBack(Acl2Symbol.at(function), MessageReader.result(arguments, box));
        // The words may name handles that the value owns.
        box[0] = value;
        MessageWriter message = new MessageWriter();
        message.write(value);
        return Arrays.copyOf(message.words, message.length);
    }

    private static Throwable exception(int kind, String message, long[] details) {
        return Failures.exception(
                kind, message, new MessageReader(details, Remote.FIRST_BUDGET).read());
    }
}
