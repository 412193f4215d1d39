package edu.kestrel.acl2.aij;

import java.util.List;

/**
 * The keys of a large {@code case} in shallow Java, which numbers its arms for a {@code switch}.
 * Only generated code should call this.
 */
public final class LispCase {
    private static final int KIND_BITS = 2;
    private static final int INTEGER = 1;
    private static final int CHARACTER = 2;
    private static final int SYMBOL = 3;

    /** The code of an empty slot, and of each value that cannot be a key. */
    private static final long NO_KEY = 0;

    /** An open hash table, at most a quarter full. */
    private final long[] codes;

    private final int[] arms;
    private final int otherwise;

    private LispCase(int keys, int otherwise) {
        this.codes = new long[8 * Integer.highestOneBit(keys)];
        this.arms = new int[codes.length];
        this.otherwise = otherwise;
    }

    /**
     * Makes the table.
     *
     * @param arms for each arm, the list of its keys: symbols, characters and small integers
     */
    public static LispCase of(Acl2Value arms) {
        List<Acl2Value> all = arms.toList();
        int keys = 1;
        for (Acl2Value arm : all) {
            keys += (int) Lisp.len(arm);
        }
        LispCase table = new LispCase(keys, all.size());
        // Backwards, so that the first arm with a key wins.
        for (int arm = all.size() - 1; arm >= 0; arm--) {
            for (Acl2Value key : all.get(arm).elements()) {
                int slot = table.slotOf(code(key));
                table.codes[slot] = code(key);
                table.arms[slot] = arm;
            }
        }
        return table;
    }

    /** The number of the first arm that has this key, from 0; else the number of arms. */
    public int armOf(Acl2Value key) {
        return armOfCode(code(key));
    }

    /** As for any value. */
    public int armOf(long key) {
        return armOfCode(code(key));
    }

    /** As for any value. */
    public int armOf(char key) {
        return armOfCode(key << KIND_BITS | CHARACTER);
    }

    private int armOfCode(long code) {
        int slot = slotOf(code);
        return codes[slot] == NO_KEY ? otherwise : arms[slot];
    }

    private int slotOf(long code) {
        int mask = codes.length - 1;
        int slot = (int) (code * 0x9E37_79B9_7F4A_7C15L >>> 36) & mask;
        while (codes[slot] != code && codes[slot] != NO_KEY) {
            slot = slot + 1 & mask;
        }
        return slot;
    }

    private static long code(Acl2Value key) {
        if (key instanceof Acl2Symbol symbol) {
            return (long) symbol.index << KIND_BITS | SYMBOL;
        } else if (key instanceof Acl2Character character) {
            return character.getJavaChar() << KIND_BITS | CHARACTER;
        }
        return LispMath.isLong(key) ? code(LispMath.toLong(key)) : NO_KEY;
    }

    private static long code(long key) {
        return LispMath.isSmall(key) ? key << KIND_BITS | INTEGER : NO_KEY;
    }
}
