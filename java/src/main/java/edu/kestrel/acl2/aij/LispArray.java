package edu.kestrel.acl2.aij;

import java.util.Arrays;

/**
 * The mutable arrays, annotations and hashes behind stobjs and tables in shallow Java. Only
 * generated code should call this: it changes with the generator, and no public method returns an
 * array.
 *
 * <p>A {@code kind} is 0 for any values, and else the bits of an integer, negated if it is signed.
 * Each kind has its own small methods too, since the JIT inlines only so much into one method.
 *
 * <p>An array of over 256 MiB is sparse: it holds only its first page directly, and the rest in
 * {@link ArrayPages}.
 */
public final class LispArray extends Acl2Value {
    private static final long serialVersionUID = 1L;

    private static final long MAX_DENSE_BYTES = 256 << 20;
    private static final int PAGE_LENGTH = ArrayPages.PAGE_LENGTH;
    private static final long PAGE_MASK = PAGE_LENGTH - 1;

    private static final Acl2Value[] NO_VALUES = {};
    private static final byte[] NO_BYTES = {};
    private static final char[] NO_CHARS = {};
    private static final int[] NO_INTS = {};
    private static final long[] NO_LONGS = {};

    /** So many of the first elements of kind 0 can be held as longs, as a stobj's counters are. */
    private static final int FIELDS = 256;

    private static final int NO_KIND = -1;

    /** Stands in {@link #values} for the element of {@link #fields}. */
    private static final Acl2Value UNBOXED = new LispArray(NO_KIND, 0, null);

    private final int kind;
    private final long length;

    /** Null unless the array is sparse. */
    private final transient ArrayPages pages;

    // All but one are empty, so that the check of an index is that of the kind too.
    private final transient Acl2Value[] values;
    private final transient byte[] bytes;
    private final transient char[] chars;
    private final transient int[] ints;
    private final transient long[] longs;

    /** Null until an element is {@link #UNBOXED}. */
    private transient long[] fields;

    private LispArray(int kind, long length, ArrayPages pages) {
        this.kind = kind;
        this.length = length;
        this.pages = pages;
        int count = countDirectElements();
        values = kind == 0 ? new Acl2Value[count] : NO_VALUES;
        bytes = kind == 1 || kind == Byte.SIZE ? new byte[count] : NO_BYTES;
        chars = kind == Character.SIZE ? new char[count] : NO_CHARS;
        ints = Math.abs(kind) == Integer.SIZE ? new int[count] : NO_INTS;
        longs = Math.abs(kind) == Long.SIZE ? new long[count] : NO_LONGS;
    }

    private int countDirectElements() {
        return pages == null ? (int) length : PAGE_LENGTH;
    }

    /** A copy of this page of a sparse array. */
    LispArray copyPage() {
        LispArray copy = new LispArray(kind, PAGE_LENGTH, null);
        System.arraycopy(storage(), 0, copy.storage(), 0, PAGE_LENGTH);
        return copy;
    }

    private Object storage() {
        return switch (kind) {
            case 0 -> values;
            case 1, Byte.SIZE -> bytes;
            case Character.SIZE -> chars;
            case Integer.SIZE, -Integer.SIZE -> ints;
            case Long.SIZE, -Long.SIZE -> longs;
            default -> throw new IllegalArgumentException(kind + " is not a kind of array");
        };
    }

    /** A new array. */
    public static Acl2Value make(long kind, Acl2Value length, Acl2Value initial) {
        return filledFrom(kind, 0, length, initial);
    }

    /** A new array that starts with the elements of another. */
    public static Acl2Value resize(
            long kind, Acl2Value array, Acl2Value length, Acl2Value initial) {
        LispArray old = checked(kind, array);
        LispArray made = filledFrom(kind, old.length, length, initial);
        long count = Math.min(old.length, made.length);
        if (old.pages == null && made.pages == null) {
            System.arraycopy(old.storage(), 0, made.storage(), 0, (int) count);
        } else if (old.pages != null
                && made.pages != null
                && old.pages.initialPage.hasSameElements(0, made.pages.initialPage)) {
            old.copyPageTo(made, 0, count);
            old.pages.forEachAllocatedPage(start -> old.copyPageTo(made, start, count));
        } else {
            for (long start = 0; start < count; start += PAGE_LENGTH) {
                old.copyPageTo(made, start, count);
            }
        }
        made.fields = old.fields == null ? null : Arrays.copyOf(old.fields, FIELDS);
        return made;
    }

    /** Copies the elements of the page at {@code start} that are below {@code end}. */
    private void copyPageTo(LispArray target, long start, long end) {
        int count = Math.clamp(end - start, 0, PAGE_LENGTH);
        boolean isDirect = start < countDirectElements();
        LispArray from = isDirect ? this : pages.getForReading(start);
        int offset = isDirect ? (int) start : 0;
        if (count == 0) {
            return;
        } else if (start < target.countDirectElements()) {
            System.arraycopy(from.storage(), offset, target.storage(), (int) start, count);
        } else if (count < PAGE_LENGTH || !from.hasSameElements(offset, target.pages.initialPage)) {
            Object elements = target.pages.getForWriting(start).storage();
            System.arraycopy(from.storage(), offset, elements, 0, count);
        }
    }

    /** Whether the direct elements from {@code offset} on start with those of {@code page}. */
    private boolean hasSameElements(int offset, LispArray page) {
        for (int index = 0; index < PAGE_LENGTH; index++) {
            if (kind == 0
                    ? !values[offset + index].equals(page.values[index])
                    : getBits(kind, this, offset + index) != getBits(kind, page, index)) {
                return false;
            }
        }
        return true;
    }

    /** How many elements an array has. */
    public static long length(long kind, Acl2Value array) {
        return checked(kind, array).length;
    }

    /** An index, or one that no array has if the value is none. */
    public static long index(Acl2Value index) {
        return LispMath.isLong(index) ? LispMath.toLong(index) : -1;
    }

    /** An element. */
    public static Acl2Value get(long kind, Acl2Value array, long index) {
        if (kind == 0) {
            return getValue(array, index);
        }
        long bits = getBits(kind, array, index);
        return kind == Long.SIZE ? LispMath.unsigned(bits) : LispMath.box(bits);
    }

    /** An element of an array of integers. */
    public static long getBits(long kind, Acl2Value array, long index) {
        if (kind == 1 || kind == Byte.SIZE) {
            return get8(array, index);
        } else if (kind == Character.SIZE) {
            return get16(array, index);
        } else if (Math.abs(kind) == Integer.SIZE) {
            return kind < 0 ? getSigned32(array, index) : get32(array, index);
        }
        return get64(array, index);
    }

    /** An element of an array of kind 0. */
    public static Acl2Value getValue(Acl2Value array, long index) {
        Acl2Value element = getNonInteger(array, index);
        return element != UNBOXED ? element : LispMath.box(getLong(array, index));
    }

    /** As {@link #getValue}, but for an integer it may give another atom. */
    public static Acl2Value getNonInteger(Acl2Value array, long index) {
        Acl2Value[] elements = of(array).values;
        if (isDirect(index, elements.length)) {
            return elements[(int) index];
        }
        return getNonInteger(getPageForReading(array, index), index & PAGE_MASK);
    }

    /** Whether an element of an array of kind 0 is held as a long. */
    public static boolean holdsLong(Acl2Value array, long index) {
        return getNonInteger(array, index) == UNBOXED;
    }

    /** An element that {@link #holdsLong}. */
    public static long getLong(Acl2Value array, long index) {
        return ((LispArray) array).fields[(int) index];
    }

    /** An element of an array of kind 1 or 8. */
    public static long get8(Acl2Value array, long index) {
        byte[] elements = of(array).bytes;
        if (isDirect(index, elements.length)) {
            return elements[(int) index] & 0xff;
        }
        return get8(getPageForReading(array, index), index & PAGE_MASK);
    }

    /** An element of an array of kind 16. */
    public static long get16(Acl2Value array, long index) {
        char[] elements = of(array).chars;
        if (isDirect(index, elements.length)) {
            return elements[(int) index];
        }
        return get16(getPageForReading(array, index), index & PAGE_MASK);
    }

    /** An element of an array of kind 32. */
    public static long get32(Acl2Value array, long index) {
        return getSigned32(array, index) & 0xffff_ffffL;
    }

    /** An element of an array of kind -32. */
    public static long getSigned32(Acl2Value array, long index) {
        int[] elements = of(array).ints;
        if (isDirect(index, elements.length)) {
            return elements[(int) index];
        }
        return getSigned32(getPageForReading(array, index), index & PAGE_MASK);
    }

    /** The bits of an element of an array of kind 64 or -64. */
    public static long get64(Acl2Value array, long index) {
        long[] elements = of(array).longs;
        if (isDirect(index, elements.length)) {
            return elements[(int) index];
        }
        return get64(getPageForReading(array, index), index & PAGE_MASK);
    }

    /** Changes an element, and gives {@code NIL}. */
    public static Acl2Value set(long kind, Acl2Value array, long index, Acl2Value value) {
        return kind == 0
                ? setValue(array, index, value)
                : setBits(kind, array, index, bitsOf(kind, value));
    }

    /** Changes an element to an integer that is known to fit, and gives {@code NIL}. */
    public static Acl2Value setBits(long kind, Acl2Value array, long index, long bits) {
        if (kind == 1 || kind == Byte.SIZE) {
            return set8(array, index, bits);
        } else if (kind == Character.SIZE) {
            return set16(array, index, bits);
        }
        return Math.abs(kind) == Integer.SIZE
                ? set32(array, index, bits)
                : set64(array, index, bits);
    }

    /** {@link #set} for kind 0. */
    public static Acl2Value setValue(Acl2Value array, long index, Acl2Value value) {
        Acl2Value[] elements = of(array).values;
        if (isDirect(index, elements.length)) {
            elements[(int) index] = value;
            return Acl2Symbol.NIL;
        }
        return setValue(getPageForWriting(array, index), index & PAGE_MASK, value);
    }

    /** {@link #setValue} for one of the first 256 elements, which stays a long if it can. */
    public static Acl2Value setField(Acl2Value array, long index, Acl2Value value) {
        return LispMath.isLong(value) && holdsLong(array, index)
                ? setLong(array, index, LispMath.toLong(value))
                : setValue(array, index, value);
    }

    /** {@link #setValue} for one of the first 256 elements, with no box and no write barrier. */
    public static Acl2Value setLong(Acl2Value array, long index, long value) {
        if (!holdsLong(array, index)) {
            ((LispArray) array).unbox((int) index);
        }
        ((LispArray) array).fields[(int) index] = value;
        return Acl2Symbol.NIL;
    }

    private void unbox(int index) {
        fields = fields != null ? fields : new long[(int) Math.min(length, FIELDS)];
        values[index] = UNBOXED;
    }

    /** {@link #setBits} for kind 1 or 8. */
    public static Acl2Value set8(Acl2Value array, long index, long bits) {
        byte[] elements = of(array).bytes;
        if (isDirect(index, elements.length)) {
            elements[(int) index] = (byte) bits;
            return Acl2Symbol.NIL;
        }
        return set8(getPageForWriting(array, index), index & PAGE_MASK, bits);
    }

    /** {@link #setBits} for kind 16. */
    public static Acl2Value set16(Acl2Value array, long index, long bits) {
        char[] elements = of(array).chars;
        if (isDirect(index, elements.length)) {
            elements[(int) index] = (char) bits;
            return Acl2Symbol.NIL;
        }
        return set16(getPageForWriting(array, index), index & PAGE_MASK, bits);
    }

    /** {@link #setBits} for kind 32 or -32. */
    public static Acl2Value set32(Acl2Value array, long index, long bits) {
        int[] elements = of(array).ints;
        if (isDirect(index, elements.length)) {
            elements[(int) index] = (int) bits;
            return Acl2Symbol.NIL;
        }
        return set32(getPageForWriting(array, index), index & PAGE_MASK, bits);
    }

    /** {@link #setBits} for kind 64 or -64. */
    public static Acl2Value set64(Acl2Value array, long index, long bits) {
        long[] elements = of(array).longs;
        if (isDirect(index, elements.length)) {
            elements[(int) index] = bits;
            return Acl2Symbol.NIL;
        }
        return set64(getPageForWriting(array, index), index & PAGE_MASK, bits);
    }

    /** The bits of a value, which must fit the elements of this kind. */
    public static long bitsOf(long kind, Acl2Value value) {
        boolean fits =
                kind < 0
                        ? LispMath.hasBits(value, (int) ~kind)
                        : LispMath.isWithinUnsigned(value, 0, -1L >>> -kind);
        if (!fits) {
            throw new IllegalArgumentException("a value does not fit the elements of an array");
        }
        return LispMath.toLong(value);
    }

    /** What has been noted of a cons under a tag, or {@code NIL}. */
    public static Acl2Value annotation(Acl2Value tag, Acl2Value cons) {
        return Lisp.consp(cons)
                ? CallState.current().annotations().get(tag, (Acl2ConsPair) cons)
                : Acl2Symbol.NIL;
    }

    /** Notes a value of a cons under a tag, and gives {@code NIL}. */
    public static Acl2Value annotate(Acl2Value tag, Acl2Value cons, Acl2Value value) {
        if (Lisp.consp(cons)) {
            CallState.current().annotations().put(tag, (Acl2ConsPair) cons, value);
        }
        return Acl2Symbol.NIL;
    }

    /** A natural below 2^56 that equal values have in common. */
    public static long hash(Acl2Value x) {
        return Marks.spreadHash(x);
    }

    private static LispArray filledFrom(
            long kind, long start, Acl2Value length, Acl2Value initial) {
        if (!(length instanceof Acl2Integer) || length.compareTo(Acl2Integer.ZERO) < 0) {
            throw new IllegalArgumentException("the length of an array is not a natural number");
        } else if (!LispMath.isWithin(length, 0, ArrayPages.MAX_LENGTH)) {
            throw new Acl2HeapExhaustedException("an array would have over 2^46 elements", null);
        }
        long count = LispMath.toLong(length);
        long elementBytes = kind == 0 ? Integer.BYTES : Math.ceilDiv(Math.abs(kind), Byte.SIZE);
        if (count * elementBytes <= MAX_DENSE_BYTES) {
            return new LispArray((int) kind, count, null).fillDirectElements(start, initial);
        }
        LispArray page = new LispArray((int) kind, PAGE_LENGTH, null);
        ArrayPages pages = new ArrayPages(count, page.fillDirectElements(0, initial));
        return new LispArray((int) kind, count, pages).fillDirectElements(0, initial);
    }

    private LispArray fillDirectElements(long start, Acl2Value initial) {
        Object elements = storage();
        int end = countDirectElements();
        if (kind == 0 && start < end) {
            Arrays.fill((Acl2Value[]) elements, (int) start, end, initial);
        } else if (!LispMath.equal(initial, 0)) {
            for (long index = start; index < end; index++) {
                set(kind, this, index, initial);
            }
        }
        return this;
    }

    private static LispArray of(Acl2Value array) {
        if (array instanceof LispArray checked) {
            return checked;
        }
        throw wrongArray();
    }

    private static LispArray checked(long kind, Acl2Value array) {
        if (of(array).kind != kind) {
            throw wrongArray();
        }
        return (LispArray) array;
    }

    private static boolean isDirect(long index, int directCount) {
        int at = (int) index;
        return at == index && at >= 0 && at < directCount;
    }

    private static LispArray getPageForReading(Acl2Value array, long index) {
        return ((LispArray) array).getPages(index).getForReading(index);
    }

    private static LispArray getPageForWriting(Acl2Value array, long index) {
        return ((LispArray) array).getPages(index).getForWriting(index);
    }

    /** For an index that is not that of a direct element of the kind that was expected. */
    private ArrayPages getPages(long index) {
        if (index < 0 || index >= length) {
            throw new IllegalArgumentException(
                    index + " is not an index into an array of length " + length);
        } else if (index < countDirectElements()) {
            throw wrongArray();
        }
        return pages;
    }

    private static RuntimeException wrongArray() {
        return new IllegalArgumentException("a value is not the array that a stobj requires");
    }

    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return System.identityHashCode(this);
    }
}
