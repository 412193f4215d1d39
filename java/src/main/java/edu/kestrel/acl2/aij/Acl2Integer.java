package edu.kestrel.acl2.aij;

import java.math.BigInteger;

/** An ACL2 integer, of any size. */
public final class Acl2Integer extends Acl2Rational {
    private static final long serialVersionUID = 1L;

    /** The integer 0. */
    public static final Acl2Integer ZERO = new Acl2Integer(0, null);

    /** The integer 1. */
    public static final Acl2Integer ONE = new Acl2Integer(1, null);

    /** Marks an integer from 2^63 to 2^64 - 1. Half of all 64-bit words are such. */
    private static final Number UNSIGNED = Double.NaN;

    /** The low 64 bits. */
    final long small;

    /** Null if the integer fits a long, else {@link #UNSIGNED}, else the {@link BigInteger}. */
    final Number big;

    private Acl2Integer(long small, Number big) {
        this.small = small;
        this.big = big;
    }

    /**
     * Makes an integer.
     *
     * @param value its value
     * @return the integer
     */
    public static Acl2Integer make(int value) {
        return value == 0 ? ZERO : value == 1 ? ONE : new Acl2Integer(value, null);
    }

    /**
     * Makes an integer.
     *
     * @param value its value
     * @return the integer
     */
    public static Acl2Integer make(long value) {
        // With no cache to merge with, the JIT can often remove the allocation.
        return new Acl2Integer(value, null);
    }

    /**
     * Makes an integer.
     *
     * @param value its value
     * @return the integer
     * @throws IllegalArgumentException if the argument is null
     */
    public static Acl2Integer make(BigInteger value) {
        int bits = Checks.notNull(value, "integer").bitLength();
        if (bits == Long.SIZE && value.signum() > 0) {
            return unsigned(value.longValue());
        }
        return new Acl2Integer(value.longValue(), bits < Long.SIZE ? null : value);
    }

    /**
     * Gives the value.
     *
     * @return the value
     * @throws ArithmeticException if it does not fit
     */
    public int getJavaInt() {
        if (big != null || (int) small != small) {
            throw new ArithmeticException("the integer does not fit an int");
        }
        return (int) small;
    }

    /**
     * Gives the value.
     *
     * @return the value
     * @throws ArithmeticException if it does not fit
     */
    public long getJavaLong() {
        if (big != null) {
            throw new ArithmeticException("the integer does not fit a long");
        }
        return small;
    }

    /**
     * Gives the value.
     *
     * @return the value
     */
    public BigInteger getJavaBigInteger() {
        if (big == null) {
            return BigInteger.valueOf(small);
        }
        return big == UNSIGNED ? bigOfWords(0, small) : (BigInteger) big;
    }

    @Override
    public Acl2Integer getNumerator() {
        return this;
    }

    @Override
    public Acl2Integer getDenominator() {
        return ONE;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Acl2Integer that
                && small == that.small
                && (big == that.big || !isWord() && big.equals(that.big));
    }

    /** Gives the hash of the equal {@link BigInteger}. */
    @Override
    public int hashCode() {
        if (!isWord()) {
            return big.hashCode();
        }
        long magnitude = big == null ? Math.abs(small) : small;
        return (31 * (int) (magnitude >>> 32) + (int) magnitude) * signum();
    }

    /** The value if it is an integer from 0 to 255. */
    static int byteOrMinusOne(Acl2Value value) {
        if (!(value instanceof Acl2Integer n)) {
            return -1;
        }
        return n.big == null && n.small >>> Byte.SIZE == 0 ? (int) n.small : -1;
    }

    /** The integer from 0 to 2^64 - 1 that has these bits. */
    static Acl2Integer unsigned(long bits) {
        return new Acl2Integer(bits, bits < 0 ? UNSIGNED : null);
    }

    /** The integer that has these 128 bits, in two's complement. */
    static Acl2Integer ofWords(long high, long low) {
        if (high == low >> 63 || high == 0) {
            return high == 0 ? unsigned(low) : make(low);
        }
        return new Acl2Integer(low, bigOfWords(high, low));
    }

    private static BigInteger bigOfWords(long high, long low) {
        byte[] bytes = new byte[2 * Long.BYTES];
        for (int at = Long.BYTES - 1; at >= 0; at--, high >>= Byte.SIZE, low >>= Byte.SIZE) {
            bytes[at] = (byte) high;
            bytes[Long.BYTES + at] = (byte) low;
        }
        return new BigInteger(bytes);
    }

    /** Whether this is from -2^63 to 2^64 - 1. */
    boolean isWord() {
        return big == null || big == UNSIGNED;
    }

    /** For a word, all its bits above the low 64: 0 or -1. */
    long high() {
        return big == null ? small >> 63 : 0;
    }

    int signum() {
        return big == null ? Long.signum(small) : big == UNSIGNED ? 1 : ((BigInteger) big).signum();
    }

    /** {@code integer-length}. */
    int bitLength() {
        return isWord()
                ? Long.SIZE - Long.numberOfLeadingZeros(small ^ high())
                : ((BigInteger) big).bitLength();
    }

    int compare(Acl2Integer that) {
        if (!isWord()) {
            return that.isWord() ? signum() : ((BigInteger) big).compareTo((BigInteger) that.big);
        } else if (!that.isWord()) {
            return -that.signum();
        }
        int order = Long.compare(high(), that.high());
        return order != 0 ? order : Long.compareUnsigned(small, that.small);
    }

    Acl2Integer negate() {
        return ZERO.subtract(this);
    }

    Acl2Integer add(Acl2Integer that) {
        if (isWord() && that.isWord()) {
            long low = small + that.small;
            long carry = (small & that.small | (small | that.small) & ~low) >>> 63;
            return ofWords(high() + that.high() + carry, low);
        }
        return make(getJavaBigInteger().add(that.getJavaBigInteger()));
    }

    Acl2Integer subtract(Acl2Integer that) {
        if (isWord() && that.isWord()) {
            long low = small - that.small;
            long borrow = (~small & that.small | (~small | that.small) & low) >>> 63;
            return ofWords(high() - that.high() - borrow, low);
        }
        return make(getJavaBigInteger().subtract(that.getJavaBigInteger()));
    }

    Acl2Integer multiply(Acl2Integer that) {
        if (big == null && that.big == null) {
            return ofWords(Math.multiplyHigh(small, that.small), small * that.small);
        } else if (equals(ONE) || that.equals(ONE)) {
            return equals(ONE) ? that : this;
        }
        return make(getJavaBigInteger().multiply(that.getJavaBigInteger()));
    }

    /** The quotient by a positive integer, rounded towards 0. */
    Acl2Integer truncate(Acl2Integer divisor) {
        if (big == null && divisor.big == null) {
            return make(small / divisor.small);
        }
        return divisor.equals(ONE)
                ? this
                : make(getJavaBigInteger().divide(divisor.getJavaBigInteger()));
    }

    Acl2Integer gcd(Acl2Integer that) {
        long a = Math.abs(small);
        long b = Math.abs(that.small);
        // The least long has no absolute value that is a long.
        if (big != null || that.big != null || (a | b) < 0) {
            boolean hasOne = equals(ONE) || that.equals(ONE);
            return hasOne ? ONE : make(getJavaBigInteger().gcd(that.getJavaBigInteger()));
        }
        while (b != 0) {
            long remainder = a % b;
            a = b;
            b = remainder;
        }
        return make(a);
    }
}
