package edu.kestrel.acl2.aij;

import java.lang.ref.Reference;

/**
 * The content of a cons or string that is in native memory, fetched when first looked at.
 *
 * <p>This is an {@link Acl2Value} only so that it fits in the cdr of a cons.
 */
final class Remote extends NativeObject {
    private static final long serialVersionUID = 1L;

    /** How many words the first look at a result fetches. */
    static final int FIRST_BUDGET = 16;

    private static final int GROWTH = 4;
    private static final int MAX_BUDGET = 4096;

    /** Grows as a walk goes on, so that fetching costs in proportion to what is looked at. */
    private final int budget;

    /** Read without the lock. */
    private volatile Acl2Value content;

    Remote(int handle, int budget) {
        super(handle);
        this.budget = budget;
    }

    Acl2Value content(Acl2Value owner) {
        Acl2Value known = content;
        return known != null ? known : fetch(owner);
    }

    private synchronized Acl2Value fetch(Acl2Value owner) {
        if (content == null) {
            long[] words = Bridge.fetch(Handles.checked(handle, owner), budget);
            Reference.reachabilityFence(owner);
            content = new MessageReader(words, Math.min(budget * GROWTH, MAX_BUDGET)).read();
        }
        return content;
    }
}
