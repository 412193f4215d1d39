package edu.kestrel.acl2.aij;

/** A mutable array in native memory: what an {@link Acl2Stobj} of deep code holds. */
final class LiveArray extends NativeObject {
    private static final long serialVersionUID = 1L;

    LiveArray(int handle) {
        super(handle);
    }
}
