package edu.kestrel.acl2.aij;

import edu.kestrel.acl2.aij.StobjField.Operation;
import java.lang.ref.Reference;
import java.util.Objects;

/**
 * A copy between an array field and a {@code byte[]}, {@code short[]}, {@code int[]} or {@code
 * long[]}.
 */
final class ArrayCopy {
    private final StobjField field;
    private final long start;
    private final Object array;
    private final int bits;
    private final int offset;
    private final int count;

    ArrayCopy(StobjField field, long start, Object array, int bits, int offset, int count) {
        int length = java.lang.reflect.Array.getLength(Checks.notNull(array, "array"));
        Objects.checkFromIndexSize(offset, count, length);
        this.field = field;
        this.start = start;
        this.array = array;
        this.bits = bits;
        this.offset = offset;
        this.count = count;
    }

    void toJava(Acl2Value live) {
        long copied = copy(live, true);
        if (copied < count) {
            String sign = field.isSigned ? "signed" : "unsigned";
            throw new IllegalStateException(
                    String.format(
                            "element %d of %s is not an integer of %d %s bits",
                            start + copied, field, bits, sign));
        }
    }

    void fromJava(Acl2Value live) {
        // Adding the least long makes a signed comparison an unsigned one.
        long bias = field.isSigned ? 0 : Long.MIN_VALUE;
        boolean allFit = field.low + bias <= low() + bias && high() + bias <= field.high + bias;
        for (int i = 0; i < count && !allFit; i++) {
            long biased = load(i) + bias;
            if (biased < field.low + bias || biased > field.high + bias) {
                throw field.wrongType(integer(load(i)).toLisp());
            }
        }
        if (field.isExact) {
            copy(live, false);
            return;
        }
        field.checkRange(start, count, field.size(live));
        for (int i = 0; i < count; i++) {
            field.apply(Operation.PUT, Acl2Integer.make(start + i), integer(load(i)), live);
        }
    }

    /** Gives how many elements were copied before one did not fit. */
    private long copy(Acl2Value live, boolean toJava) {
        int slot = field.index + 1;
        if (!(live instanceof LiveArray inNative)) {
            Acl2Value elements = LispArray.get(0, live, slot);
            field.checkRange(start, count, LispArray.length(field.element, elements));
            return toJava ? readShallow(elements) : writeShallow(elements);
        }
        int stobj = Handles.checked(inNative.handle, live);
        int type = field.isSigned ? -bits : bits;
        long copied =
                Bridge.copyArray(
                        stobj, slot, field.element, start, array, offset, count, type, toJava);
        Reference.reachabilityFence(live);
        if (copied < 0) {
            field.checkRange(start, count, ~copied);
        }
        return copied;
    }

    private int readShallow(Acl2Value elements) {
        int kind = field.element;
        for (int i = 0; i < count; i++) {
            long word;
            if (kind != 0) {
                word = LispArray.getBits(kind, elements, start + i);
            } else {
                Acl2Value value = LispArray.get(kind, elements, start + i);
                if (field.isSigned
                        ? !LispMath.isWithin(value, low(), high())
                        : !LispMath.isWithinUnsigned(value, low(), high())) {
                    return i;
                }
                word = LispMath.toLong(value);
            }
            store(i, word);
            if (load(i) != word) {
                return i;
            }
        }
        return count;
    }

    private int writeShallow(Acl2Value elements) {
        for (int i = 0; i < count; i++) {
            if (field.element == 0) {
                LispArray.set(0, elements, start + i, integer(load(i)));
            } else {
                LispArray.setBits(field.element, elements, start + i, load(i));
            }
        }
        return count;
    }

    /** The least integer that Java's array can hold. */
    private long low() {
        return field.isSigned ? -1L << (bits - 1) : 0;
    }

    private long high() {
        return field.isSigned ? ~low() : -1L >>> -bits;
    }

    private Acl2Value integer(long word) {
        return field.isSigned ? Acl2Integer.make(word) : LispMath.unsigned(word);
    }

    private long load(int i) {
        long word;
        if (bits == Byte.SIZE) {
            word = ((byte[]) array)[offset + i];
        } else if (bits == Short.SIZE) {
            word = ((short[]) array)[offset + i];
        } else if (bits == Integer.SIZE) {
            word = ((int[]) array)[offset + i];
        } else {
            word = ((long[]) array)[offset + i];
        }
        return field.isSigned ? word : word & high();
    }

    private void store(int i, long word) {
        if (bits == Byte.SIZE) {
            ((byte[]) array)[offset + i] = (byte) word;
        } else if (bits == Short.SIZE) {
            ((short[]) array)[offset + i] = (short) word;
        } else if (bits == Integer.SIZE) {
            ((int[]) array)[offset + i] = (int) word;
        } else {
            ((long[]) array)[offset + i] = word;
        }
    }
}
