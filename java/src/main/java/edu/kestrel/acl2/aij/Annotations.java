package edu.kestrel.acl2.aij;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.util.HashMap;
import java.util.Map;

/**
 * What one call of shallow Java has noted of conses, such as the table of a fast alist.
 *
 * <p>A fast alist moves its note to each new cons, and the first identity hash of an object is
 * slow. So the latest notes are found by search, and only older ones by hash. Those do not keep
 * their conses alive. Between calls, notes are in {@link ParkedNotes}.
 */
final class Annotations {
    private static final int RECENT = 8;

    /** A slot is free if its cons is null. */
    private final Acl2ConsPair[] conses = new Acl2ConsPair[RECENT];

    private final Acl2Value[] tags = new Acl2Value[RECENT];
    private final Acl2Value[] values = new Acl2Value[RECENT];
    private int nextToLeave;

    /** Both are null until the slots are full. */
    private Map<NoteKey, Acl2Value> older;

    private ReferenceQueue<Acl2ConsPair> dead;

    Acl2Value get(Acl2Value tag, Acl2ConsPair cons) {
        int slot = find(tag, cons);
        return slot >= 0 ? values[slot] : getOlder(tag, cons);
    }

    private Acl2Value getOlder(Acl2Value tag, Acl2ConsPair cons) {
        if (!Marks.isNoted(cons)) {
            return Acl2Symbol.NIL;
        }
        NoteKey key = new NoteKey(tag, cons, null);
        Acl2Value value = older == null ? null : older.get(key);
        if (value == null && (value = ParkedNotes.take(key)) != null) {
            store(freeSlot(), tag, cons, value);
        }
        return value == null ? Acl2Symbol.NIL : value;
    }

    void put(Acl2Value tag, Acl2ConsPair cons, Acl2Value value) {
        int slot = find(tag, cons);
        if (slot < 0 && (value == Acl2Symbol.NIL || Marks.isNoted(cons))) {
            forgetOlder(tag, cons);
        }
        if (value != Acl2Symbol.NIL) {
            store(slot >= 0 ? slot : freeSlot(), tag, cons, value);
        } else if (slot >= 0) {
            conses[slot] = null;
        }
    }

    private void forgetOlder(Acl2Value tag, Acl2ConsPair cons) {
        if (older != null) {
            older.remove(new NoteKey(tag, cons, null));
        }
        if (Marks.isNoted(cons)) {
            ParkedNotes.take(new NoteKey(tag, cons, null));
        }
    }

    /** Leaves the lasting notes for later calls. */
    void park() {
        for (int slot = 0; slot < RECENT; slot++) {
            park(tags[slot], conses[slot], values[slot]);
        }
        if (older != null) {
            older.forEach((key, value) -> park(key.tag, key.get(), value));
        }
    }

    private static void park(Acl2Value tag, Acl2ConsPair cons, Acl2Value value) {
        if (cons != null && isLasting(tag)) {
            ParkedNotes.leave(tag, cons, value);
        }
    }

    /**
     * As in the native runtime, a note under a keyword ends with its call. Memoized values are such
     * notes, and so are all the tables of version 1's code.
     */
    private static boolean isLasting(Acl2Value tag) {
        return tag instanceof Acl2Symbol symbol
                && symbol.getPackageName() != Acl2PackageName.KEYWORD;
    }

    private int find(Acl2Value tag, Acl2ConsPair cons) {
        for (int slot = 0; slot < RECENT; slot++) {
            if (conses[slot] == cons && tags[slot] == tag) {
                return slot;
            }
        }
        return -1;
    }

    private void store(int slot, Acl2Value tag, Acl2ConsPair cons, Acl2Value value) {
        conses[slot] = cons;
        // A note that moves comes back to its slot, and storing a reference costs a barrier.
        if (tags[slot] != tag || values[slot] != value) {
            tags[slot] = tag;
            values[slot] = value;
        }
    }

    private int freeSlot() {
        for (int slot = 0; slot < RECENT; slot++) {
            if (conses[slot] == null) {
                return slot;
            }
        }
        return evict();
    }

    private int evict() {
        if (older == null) {
            older = new HashMap<>();
            dead = new ReferenceQueue<>();
        }
        for (Reference<?> key = dead.poll(); key != null; key = dead.poll()) {
            older.remove(key);
        }
        int slot = nextToLeave;
        nextToLeave = (slot + 1) % RECENT;
        Marks.setNoted(conses[slot]);
        older.put(new NoteKey(tags[slot], conses[slot], dead), values[slot]);
        return slot;
    }
}
