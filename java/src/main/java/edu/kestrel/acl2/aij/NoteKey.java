package edu.kestrel.acl2.aij;

import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/** The tag and the cons of an annotation, by identity. It does not keep the cons alive. */
final class NoteKey extends WeakReference<Acl2ConsPair> {
    final Acl2Value tag;
    private final int hash;

    NoteKey(Acl2Value tag, Acl2ConsPair cons, ReferenceQueue<Acl2ConsPair> queue) {
        super(cons, queue);
        this.tag = tag;
        this.hash = System.identityHashCode(cons);
    }

    @Override
    public boolean equals(Object other) {
        return this == other
                || other instanceof NoteKey that
                        && tag == that.tag
                        && get() != null
                        && get() == that.get();
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
