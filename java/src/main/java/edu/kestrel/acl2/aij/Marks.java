package edu.kestrel.acl2.aij;

import java.util.ArrayDeque;

/**
 * What shallow Java caches in the {@code mark} of a cons: its hash, and whether it may have an
 * annotation.
 *
 * <p>{@link MessageWriter} and other threads may overwrite a mark at any time, which only loses the
 * cache. The writer's own marks are all below {@link #OURS}: no message has that many words.
 */
final class Marks {
    private static final int OURS = 0x6000_0000;
    private static final int NOTED = 0x1000_0000;

    /** The bits of the hash, which are 0 until it is known. */
    private static final int HASH = NOTED - 1;

    /** Deeper conses are hashed with a stack on the heap. */
    private static final int DEEPEST_RECURSION = 64;

    private Marks() {}

    /** Whether the mark is the writer's. A cached hash is no reason to keep a native copy. */
    static boolean hasCrossed(Acl2ConsPair pair) {
        int mark = pair.mark;
        return mark != 0 && mark < OURS;
    }

    static boolean isNoted(Acl2ConsPair pair) {
        return pair.mark >= (OURS | NOTED);
    }

    static void setNoted(Acl2ConsPair pair) {
        add(pair, NOTED);
    }

    /** A key that is built on earlier keys costs only for its new conses. */
    static int hash(Acl2Value value) {
        return hash(value, 0);
    }

    private static int hash(Acl2Value value, int depth) {
        if (!(value instanceof Acl2ConsPair pair)) {
            return hashOfAtom(value);
        }
        int known = knownHash(pair);
        if (known != 0) {
            return known;
        } else if (depth == DEEPEST_RECURSION) {
            return hashOfDeep(pair);
        }
        return combine(pair, hash(pair.getCar(), depth + 1), hash(pair.getCdr(), depth + 1));
    }

    private static int hashOfDeep(Acl2ConsPair pair) {
        ArrayDeque<Acl2ConsPair> waiting = new ArrayDeque<>();
        while (true) {
            int car = hashIfReady(pair.getCar());
            int cdr = hashIfReady(pair.getCdr());
            if (car == 0 || cdr == 0) {
                waiting.push(pair);
                pair = (Acl2ConsPair) (car == 0 ? pair.getCar() : pair.getCdr());
            } else if (waiting.isEmpty()) {
                return combine(pair, car, cdr);
            } else {
                combine(pair, car, cdr);
                pair = waiting.pop();
            }
        }
    }

    private static int hashIfReady(Acl2Value value) {
        return value instanceof Acl2ConsPair pair ? knownHash(pair) : hashOfAtom(value);
    }

    private static int knownHash(Acl2ConsPair pair) {
        int mark = pair.mark;
        return mark >= OURS ? mark & HASH : 0;
    }

    private static int hashOfAtom(Acl2Value atom) {
        if (atom instanceof Acl2Symbol symbol) {
            return scramble(~symbol.index);
        }
        return scramble(LispMath.isLong(atom) ? LispMath.toLong(atom) : atom.hashCode());
    }

    private static int combine(Acl2ConsPair pair, int car, int cdr) {
        // Each step permutes the cdr's hashes, so that long runs of one element differ. Without the
        // shift this would be a polynomial modulo 2^28, in which some lists always collide.
        int hash = (cdr * 0x2C92_77B5 + scramble(car)) & HASH;
        hash ^= hash >>> 15;
        hash = hash == 0 ? HASH : hash;
        add(pair, hash);
        return hash;
    }

    /** From 1 to 2^31 - 1. */
    private static int scramble(long bits) {
        long mixed = bits * 0x9E37_79B9_7F4A_7C15L;
        return Math.max(1, (int) ((mixed ^ mixed >>> 32) * 0xBF58_476D_1CE4_E5B9L >>> 33));
    }

    private static void add(Acl2ConsPair pair, int bits) {
        pair.mark = Math.max(pair.mark, OURS) | bits;
    }

    /** A hash for a table, whose every bit depends on the whole value. */
    static long spreadHash(Acl2Value value) {
        return hash(value) * 0x9E37_79B9_7F4A_7C15L >>> 24;
    }
}
