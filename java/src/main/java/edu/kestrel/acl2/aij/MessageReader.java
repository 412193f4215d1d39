package edu.kestrel.acl2.aij;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/** Reads a value from the {@link Wire} words that the native library wrote. */
final class MessageReader {
    private final long[] words;

    /** How much to fetch when one of this message's remote conses is looked at. */
    private final int budget;

    /** Those of the call whose result this is, or null. */
    private final Acl2Value[] arguments;

    private int position;

    /** By position, the values that are repeated. */
    private Acl2Value[] shared;

    MessageReader(long[] words, int budget) {
        this(words, budget, null);
    }

    private MessageReader(long[] words, int budget, Acl2Value[] arguments) {
        this.words = words;
        this.budget = budget;
        this.arguments = arguments;
    }

    /** The value that has this encoding. */
    static Acl2Value decode(byte[] data) {
        Object[] box = new Object[1];
        return result(Bridge.decode(data, box), box);
    }

    /** What a native method returned: a word, or {@link Wire#NEXT} and a message in the box. */
    static Acl2Value result(long word, Object[] box) {
        return result(word, box, null);
    }

    /** What a call on these arguments returned. */
    static Acl2Value result(long word, Object[] box, Acl2Value[] arguments) {
        if (word == Wire.NEXT) {
            return new MessageReader((long[]) box[0], Remote.FIRST_BUDGET, arguments).read();
        } else if (Wire.tag(word) == Wire.ARGUMENT) {
            return arguments[(int) Wire.payload(word)];
        }
        return Wire.tag(word) <= Wire.SYMBOL ? immediate(word) : remote(word, Remote.FIRST_BUDGET);
    }

    Acl2Value read() {
        Frame frame = null;
        while (true) {
            int start = position;
            int end = start;
            while ((words[end] & Wire.CELL) != 0 && Wire.tag(words[end]) != Wire.NEXT) {
                end++;
            }
            position = end;
            if ((words[end] & Wire.CELL) != 0) {
                frame = new Frame(start, position++, frame);
                continue;
            }
            Acl2Value value = prepend(start, end, finish(end, atom()));
            for (; frame != null && frame.car != null; frame = frame.outer) {
                Acl2Value pair = finish(frame.end, new Acl2ConsPair(frame.car, value));
                value = prepend(frame.start, frame.end, pair);
            }
            if (frame == null) {
                return Acl2ConsPair.published(value);
            }
            frame.car = value;
        }
    }

    /** Conses a run of cells, each with its car in its own word, onto a tail. */
    private Acl2Value prepend(int start, int end, Acl2Value tail) {
        for (int at = end - 1; at >= start; at--) {
            tail = finish(at, new Acl2ConsPair(oneWord(words[at]), tail));
        }
        return tail;
    }

    private Acl2Value finish(int at, Acl2Value value) {
        if ((words[at] & Wire.SHARED) != 0) {
            shared = shared != null ? shared : new Acl2Value[words.length];
            shared[at] = value;
        }
        return value;
    }

    private Acl2Value oneWord(long word) {
        int tag = Wire.tag(word);
        if (tag <= Wire.SYMBOL) {
            return immediate(word);
        }
        return (tag == Wire.REPEAT ? shared : arguments)[(int) Wire.payload(word)];
    }

    private static Acl2Value immediate(long word) {
        return switch (Wire.tag(word)) {
            case Wire.INTEGER -> Acl2Integer.make(Wire.payload(word));
            case Wire.SYMBOL -> Acl2Symbol.at((int) Wire.payload(word));
            default -> Acl2Character.make((char) Wire.payload(word));
        };
    }

    private Acl2Value atom() {
        long word = words[position++];
        int size = (int) Wire.payload(word);
        return switch (Wire.tag(word)) {
            case Wire.LONG -> Acl2Integer.make(words[position++]);
            case Wire.BIGNUM -> Acl2Integer.make(new BigInteger(bytes(size), 0, size));
            case Wire.STRING ->
                    new Acl2String(new String(bytes(size), 0, size, StandardCharsets.ISO_8859_1));
            case Wire.RATIO -> Acl2Ratio.ofCoprime((Acl2Integer) atom(), (Acl2Integer) atom());
            case Wire.COMPLEX ->
                    Acl2ComplexRational.of((Acl2Rational) atom(), (Acl2Rational) atom());
            case Wire.REMOTE_CONS, Wire.REMOTE_STRING, Wire.REMOTE_NUMBER, Wire.REMOTE_STOBJ ->
                    remote(word, budget);
            default -> oneWord(word);
        };
    }

    /** The next {@code size} bytes, and the padding after them. */
    private byte[] bytes(int size) {
        int count = Math.ceilDiv(size, Long.BYTES);
        ByteBuffer bytes = ByteBuffer.allocate(Math.multiplyExact(count, Long.BYTES));
        bytes.order(ByteOrder.nativeOrder()).asLongBuffer().put(words, position, count);
        position += count;
        return bytes.array();
    }

    /** Takes over a new handle. A value that Java already has is not given a second object. */
    private static Acl2Value remote(long word, int budget) {
        int handle = (int) (Wire.payload(word) >> 1);
        long address = (Wire.payload(word) & 1) != 0 ? Bridge.address(handle) : Handles.NO_ADDRESS;
        Acl2Value value = Handles.findByAddress(address);
        if (value != null) {
            Bridge.release(handle);
            return value;
        } else if (Wire.tag(word) == Wire.REMOTE_CONS) {
            value = new Acl2ConsPair(new Remote(handle, budget));
        } else if (Wire.tag(word) == Wire.REMOTE_STRING) {
            value = new Acl2String(new Remote(handle, budget));
        } else if (Wire.tag(word) == Wire.REMOTE_STOBJ) {
            value = new LiveArray(handle);
        } else {
            value = new MessageReader(Bridge.fetch(handle, budget), budget).read();
        }
        Handles.own(value, handle, address);
        Handles.relieveMemory();
        return Acl2ConsPair.published(value);
    }

    /** A run of cells from {@code start}, up to one at {@code end} whose car takes more words. */
    private static final class Frame {
        final int start;
        final int end;
        final Frame outer;
        Acl2Value car;

        Frame(int start, int end, Frame outer) {
            this.start = start;
            this.end = end;
            this.outer = outer;
        }
    }
}
