package edu.kestrel.acl2.aij;

/** The words in which values cross JNI. The format is described in {@code wire/mod.rs}. */
final class Wire {
    static final int INTEGER = 0;
    static final int CHARACTER = 1;
    static final int SYMBOL = 2;
    static final int HANDLE = 3;
    static final int REPEAT = 4;
    static final int NEXT = 5;
    static final int LONG = 6;
    static final int BIGNUM = 7;
    static final int STRING = 8;
    static final int RATIO = 9;
    static final int COMPLEX = 10;
    static final int REMOTE_CONS = 11;
    static final int REMOTE_STRING = 12;
    static final int REMOTE_NUMBER = 13;
    static final int REMOTE_STOBJ = 14;
    static final int ARGUMENT = 15;

    static final long CELL = 1 << 4;
    static final long SHARED = 1 << 5;

    /** A value of this many words is worth a handle. */
    static final int LARGE = 64;

    private static final int TAG_MASK = 15;
    private static final int PAYLOAD_SHIFT = 6;

    private Wire() {}

    static long word(int tag, long payload) {
        return payload << PAYLOAD_SHIFT | tag;
    }

    static int tag(long word) {
        return (int) word & TAG_MASK;
    }

    static long payload(long word) {
        return word >> PAYLOAD_SHIFT;
    }

    /** The one word that stands for a value, or {@link #NEXT} if it takes more. */
    static long immediate(Acl2Value value) {
        if (value instanceof Acl2Integer n) {
            long word = word(INTEGER, n.small);
            return n.big == null && payload(word) == n.small ? word : NEXT;
        } else if (value instanceof Acl2Symbol symbol) {
            return word(SYMBOL, symbol.index);
        } else if (value instanceof Acl2ConsPair pair) {
            return handle(pair, pair.car == null ? (Remote) pair.cdr : null, pair.mark);
        } else if (value instanceof Acl2Character character) {
            return word(CHARACTER, character.getJavaChar());
        } else if (value instanceof Acl2String string) {
            return handle(value, string.remote, string.mark);
        } else if (value instanceof LiveArray array) {
            return word(HANDLE, Handles.checked(array.handle, value));
        }
        Checks.notNull(value, "argument");
        return NEXT;
    }

    private static long handle(Acl2Value value, Remote remote, int mark) {
        if (remote != null) {
            return word(HANDLE, Handles.checked(remote.handle, value));
        }
        return mark < 0 && Handles.isOwner(~mark, value) ? word(HANDLE, ~mark) : NEXT;
    }
}
