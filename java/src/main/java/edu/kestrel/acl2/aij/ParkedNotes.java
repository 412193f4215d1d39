package edu.kestrel.acl2.aij;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.concurrent.ConcurrentHashMap;

/**
 * The annotations that calls of shallow Java have left, so that the next call on a fast alist or an
 * array finds its table.
 *
 * <p>A call changes a table in place, so it takes the note away while it runs. Another call on that
 * cons meanwhile makes its own, which is a duplicate and is kept only until the next collection.
 * The first note goes once its cons has been collected, or when memory is short.
 */
final class ParkedNotes {
    private static final ConcurrentHashMap<NoteKey, Note> NOTES = new ConcurrentHashMap<>();
    private static final ReferenceQueue<Acl2ConsPair> DEAD = new ReferenceQueue<>();

    private ParkedNotes() {}

    static void leave(Acl2Value tag, Acl2ConsPair cons, Acl2Value value) {
        for (Reference<?> key = DEAD.poll(); key != null; key = DEAD.poll()) {
            NOTES.remove(key);
        }
        NoteKey key = new NoteKey(tag, cons, DEAD);
        Note other;
        do {
            other = NOTES.get(key);
        } while (other == null
                ? NOTES.putIfAbsent(key, new Note(value, null)) != null
                : !NOTES.replace(key, other, new Note(value, other)));
        Marks.setNoted(cons);
    }

    /** Null if there is none. */
    static Acl2Value take(NoteKey key) {
        while (true) {
            Note note = NOTES.get(key);
            if (note == null) {
                return null;
            }
            boolean isTaken =
                    note.next == null
                            ? NOTES.remove(key, note)
                            : NOTES.replace(key, note, note.next);
            Acl2Value value = isTaken ? note.value.get() : null;
            if (value != null) {
                return value;
            }
        }
    }

    private static final class Note {
        final Reference<Acl2Value> value;
        final Note next;

        Note(Acl2Value value, Note next) {
            this.value = next == null ? new SoftReference<>(value) : new WeakReference<>(value);
            this.next = next;
        }
    }
}
