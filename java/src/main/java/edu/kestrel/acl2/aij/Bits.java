package edu.kestrel.acl2.aij;

import java.math.BigInteger;

/** The bits of integers that may not fit a long. Words of 64 bits need no {@link BigInteger}. */
final class Bits {
    /** Books compute a power of two for each mask and field. A race only makes one twice. */
    private static final Acl2Integer[] POWERS = new Acl2Integer[2049];

    private static final Acl2Integer[] MASKS = new Acl2Integer[POWERS.length];

    private Bits() {}

    static Acl2Integer and(Acl2Integer x, Acl2Integer y) {
        if (isUnsignedWord(x) || isUnsignedWord(y)) {
            return Acl2Integer.unsigned(x.small & y.small);
        } else if (x.signum() >= 0 && isMask(y) && x.bitLength() <= y.bitLength()) {
            return x;
        }
        return Acl2Integer.make(x.getJavaBigInteger().and(y.getJavaBigInteger()));
    }

    static Acl2Integer or(Acl2Integer x, Acl2Integer y) {
        return x.isWord() && y.isWord()
                ? Acl2Integer.ofWords(x.high() | y.high(), x.small | y.small)
                : Acl2Integer.make(x.getJavaBigInteger().or(y.getJavaBigInteger()));
    }

    static Acl2Integer xor(Acl2Integer x, Acl2Integer y) {
        return x.isWord() && y.isWord()
                ? Acl2Integer.ofWords(x.high() ^ y.high(), x.small ^ y.small)
                : Acl2Integer.make(x.getJavaBigInteger().xor(y.getJavaBigInteger()));
    }

    /** To the left, or for a negative count to the right. */
    static Acl2Integer shift(Acl2Integer x, int count) {
        if (count == 0) {
            return x;
        } else if (count > 0 && count < POWERS.length && x.equals(Acl2Integer.ONE)) {
            return power(count);
        } else if (!x.isWord() || count >= Long.SIZE) {
            return Acl2Integer.make(x.getJavaBigInteger().shiftLeft(count));
        } else if (count > 0) {
            return Acl2Integer.ofWords(x.high() << count | x.small >>> -count, x.small << count);
        }
        long high = x.high();
        return Acl2Integer.make(count > -Long.SIZE ? high << count | x.small >>> -count : high);
    }

    /** {@code x} modulo 2^{@code count}. */
    static Acl2Integer low(Acl2Integer x, int count) {
        return x.signum() >= 0 && x.bitLength() <= count ? x : and(x, mask(count));
    }

    /** The exponent if this is a power of two, else -1. */
    static int log2(Acl2Integer x) {
        if (x.signum() <= 0) {
            return -1;
        }
        int zeros =
                x.small != 0
                        ? Long.numberOfTrailingZeros(x.small)
                        : x.getJavaBigInteger().getLowestSetBit();
        return zeros == x.bitLength() - 1 ? zeros : -1;
    }

    /** 2^{@code count} - 1. */
    static Acl2Integer mask(int count) {
        Acl2Integer mask = count < MASKS.length ? MASKS[count] : null;
        if (mask == null) {
            mask = shift(Acl2Integer.ONE, count).subtract(Acl2Integer.ONE);
            if (count < MASKS.length) {
                MASKS[count] = mask;
            }
        }
        return mask;
    }

    private static Acl2Integer power(int count) {
        Acl2Integer power = POWERS[count];
        if (power == null) {
            POWERS[count] = power = Acl2Integer.make(BigInteger.ONE.shiftLeft(count));
        }
        return power;
    }

    private static boolean isUnsignedWord(Acl2Integer x) {
        return x.isWord() && x.high() == 0;
    }

    /** A {@link BigInteger} remembers both counts. */
    private static boolean isMask(Acl2Integer x) {
        return x.small == -1 && x.signum() > 0 && x.getJavaBigInteger().bitCount() == x.bitLength();
    }
}
