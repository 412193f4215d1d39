package edu.kestrel.acl2.aij;

import java.lang.ref.Reference;
import java.lang.ref.SoftReference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicReference;

/**
 * Writes values as {@link Wire} words, keeping their sharing.
 *
 * <p>A table of identities would cost more than all the rest, so each cons and string has a {@code
 * mark}: one more than the position where it was last written, or the complement of a handle on its
 * native copy. A mark is only a hint, believed if {@link #written} or {@link Handles} has that very
 * object there. Threads may therefore overwrite each other's marks, which at worst writes a value
 * twice.
 */
final class MessageWriter {
    private static final int PAGE_BITS = 7;
    private static final int PAGE_MASK = (1 << PAGE_BITS) - 1;

    /** Smaller numbers cost less to write again than to look up. */
    private static final int SHARED_NUMBER_BITS = 1024;

    private static final int SMALL_BUFFER = 256;

    /** Growing a large buffer costs as much as filling it, and starts garbage collections. */
    private static final AtomicReference<Reference<long[]>> SPARE = new AtomicReference<>();

    long[] words = new long[16];
    int length;

    /** By position. Pages stay in the young generation, where storing a reference is cheapest. */
    private Object[][] written = new Object[1][];

    private Map<Acl2Value, Integer> writtenNumbers;

    /** Where the current value starts. It repeats nothing from before, so it can cross alone. */
    private int start;

    /** How many of the current value's words were in an earlier message. */
    private long crossedBefore;

    /** The positions of the conses whose cdrs are still to be written. */
    private int[] pending = new int[8];

    private boolean isForText;

    /** Has the native library print or encode a value. */
    static byte[] export(Acl2Value value, boolean asData) {
        MessageWriter message = new MessageWriter();
        message.isForText = !asData;
        message.write(value);
        byte[] bytes = Bridge.export(message.words, message.length, asData);
        Reference.reachabilityFence(value);
        return bytes;
    }

    /**
     * Writes an argument. If much of it has crossed before, it is likely to again: it then gets a
     * native copy, and only its handle stays here. Most arguments cross once, and need none.
     */
    void writeArgument(Acl2Value value) {
        crossedBefore = 0;
        write(value);
        if (crossedBefore < Wire.LARGE) {
            return;
        }
        int[] kept = Bridge.keep(words, start, length);
        for (int i = 0; i < kept.length; i += 2) {
            Object part = writtenAt(kept[i]);
            Handles.own(part, kept[i + 1], Bridge.address(kept[i + 1]));
            if (part instanceof Acl2ConsPair pair) {
                pair.mark = ~kept[i + 1];
            } else {
                ((Acl2String) part).mark = ~kept[i + 1];
            }
        }
        length = start;
        writtenNumbers = null;
        written = new Object[1][];
        append(Wire.word(Wire.HANDLE, kept[kept.length - 1]));
        Handles.relieveMemory();
    }

    /** The caller keeps the value reachable until the message has been read. */
    void write(Acl2Value value) {
        start = length;
        int depth = 0;
        while (true) {
            long word = oneWord(value);
            if (word == Wire.NEXT && value instanceof Acl2ConsPair pair) {
                long car = oneWord(pair.car);
                crossedBefore += Marks.hasCrossed(pair) ? 1 : 0;
                // Threads that pass the same value then leave its cache line alone.
                if (pair.mark != length + 1) {
                    pair.mark = length + 1;
                }
                record(pair);
                if (car == Wire.NEXT) {
                    if (depth == pending.length) {
                        pending = Arrays.copyOf(pending, 2 * depth);
                    }
                    pending[depth++] = length;
                }
                append(car | Wire.CELL);
                value = car == Wire.NEXT ? pair.car : pair.cdr;
                continue;
            }
            if (word == Wire.NEXT) {
                writeAtom(value);
            } else {
                append(word);
            }
            if (depth == 0) {
                return;
            }
            value = ((Acl2ConsPair) writtenAt(pending[--depth])).cdr;
        }
    }

    private long oneWord(Acl2Value value) {
        long word = Wire.immediate(value);
        if (word != Wire.NEXT) {
            return word;
        }
        int position = -1;
        if (value instanceof Acl2ConsPair pair) {
            position = pair.mark - 1;
        } else if (value instanceof Acl2String string) {
            position = string.mark - 1;
        } else if (value instanceof Acl2Stobj stobj && !isForText) {
            throw Checks.misplaced(stobj);
        } else if (!(value instanceof Acl2Number number)) {
            // Besides a stobj that is printed, the array of one that has failed a guard in Java.
            return Wire.immediate(Acl2Stobj.placeholder());
        } else if (writtenNumbers != null && isWorthSharing(number)) {
            position = writtenNumbers.getOrDefault(value, -1);
        }
        if (position < start || position >= length || writtenAt(position) != value) {
            return Wire.NEXT;
        }
        words[position] |= Wire.SHARED;
        return Wire.word(Wire.REPEAT, position);
    }

    private void writeAtom(Acl2Value atom) {
        if (atom instanceof Acl2String string) {
            crossedBefore += string.mark != 0 ? string.getJavaString().length() / Long.BYTES : 0;
            string.mark = length + 1;
            record(atom);
            writeBytes(Wire.STRING, string.getJavaString().getBytes(StandardCharsets.ISO_8859_1));
            return;
        }
        if (isWorthSharing((Acl2Number) atom)) {
            writtenNumbers = writtenNumbers != null ? writtenNumbers : new IdentityHashMap<>();
            writtenNumbers.put(atom, length);
            record(atom);
        }
        writeNumber((Acl2Number) atom);
    }

    private static boolean isWorthSharing(Acl2Number number) {
        if (number instanceof Acl2Integer integer) {
            return integer.bitLength() > SHARED_NUMBER_BITS;
        } else if (number instanceof Acl2Ratio ratio) {
            return isWorthSharing(ratio.getNumerator()) || isWorthSharing(ratio.getDenominator());
        }
        return isWorthSharing(number.getRealPart()) || isWorthSharing(number.getImaginaryPart());
    }

    private void writeNumber(Acl2Number number) {
        if (number instanceof Acl2ComplexRational) {
            append(Wire.COMPLEX);
            writeNumber(number.getRealPart());
            writeNumber(number.getImaginaryPart());
        } else if (number instanceof Acl2Ratio) {
            append(Wire.RATIO);
            writeNumber(((Acl2Ratio) number).getNumerator());
            writeNumber(((Acl2Ratio) number).getDenominator());
        } else if (((Acl2Integer) number).big != null) {
            writeBytes(Wire.BIGNUM, ((Acl2Integer) number).getJavaBigInteger().toByteArray());
        } else {
            append(Wire.LONG);
            append(((Acl2Integer) number).small);
        }
    }

    private void writeBytes(int tag, byte[] bytes) {
        append(Wire.word(tag, bytes.length));
        int whole = bytes.length / Long.BYTES;
        reserve(whole);
        if (whole > 0) {
            ByteBuffer.wrap(bytes)
                    .order(ByteOrder.nativeOrder())
                    .asLongBuffer()
                    .get(words, length, whole);
            length += whole;
        }
        if (bytes.length % Long.BYTES != 0) {
            byte[] last = Arrays.copyOfRange(bytes, whole * Long.BYTES, (whole + 1) * Long.BYTES);
            append(ByteBuffer.wrap(last).order(ByteOrder.nativeOrder()).getLong());
        }
    }

    private void append(long word) {
        if (length == words.length) {
            reserve(1);
        }
        words[length++] = word;
    }

    private void reserve(int count) {
        if (count > words.length - length) {
            long wanted = Math.max((long) length + count, 2L * words.length);
            if (wanted > Integer.MAX_VALUE) {
                throw new IllegalArgumentException("the value takes more than 2^30 words");
            }
            Reference<long[]> kept = wanted > SMALL_BUFFER ? SPARE.getAndSet(null) : null;
            long[] spare = kept != null ? kept.get() : null;
            long[] larger =
                    spare != null && spare.length >= wanted ? spare : new long[(int) wanted];
            System.arraycopy(words, 0, larger, 0, length);
            words = larger;
        }
    }

    /** Lets a later message use this one's buffer. */
    void recycle() {
        if (words.length > SMALL_BUFFER) {
            SPARE.set(new SoftReference<>(words));
        }
    }

    /** Notes that the next word starts this value. */
    private void record(Acl2Value value) {
        int page = length >> PAGE_BITS;
        if (page >= written.length || written[page] == null) {
            addPage(page);
        }
        written[page][length & PAGE_MASK] = value;
    }

    private void addPage(int page) {
        if (page >= written.length) {
            written = Arrays.copyOf(written, 2 * page);
        }
        written[page] = new Object[1 << PAGE_BITS];
    }

    private Object writtenAt(int position) {
        int page = position >> PAGE_BITS;
        return page < written.length && written[page] != null
                ? written[page][position & PAGE_MASK]
                : null;
    }
}
