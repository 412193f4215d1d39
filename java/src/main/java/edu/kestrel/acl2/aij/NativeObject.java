package edu.kestrel.acl2.aij;

/** Something in native memory that takes the place of a value, but that no caller sees. */
abstract sealed class NativeObject extends Acl2Value permits LiveArray, Remote {
    private static final long serialVersionUID = 1L;

    final int handle;

    NativeObject(int handle) {
        this.handle = handle;
    }

    @Override
    public final boolean equals(Object other) {
        return this == other;
    }

    @Override
    public final int hashCode() {
        return handle;
    }
}
