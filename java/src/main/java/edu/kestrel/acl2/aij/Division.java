package edu.kestrel.acl2.aij;

import java.math.BigInteger;

/** Division of integers of any size, rounded down. No divisor is 0. */
final class Division {
    /** A quotient of up to this many bits is estimated from the operands' leading bits. */
    private static final int SHORT_QUOTIENT = 28;

    private Division() {}

    static Acl2Integer floor(Acl2Integer x, Acl2Integer y) {
        int shift = Bits.log2(y);
        if (shift >= 0) {
            return Bits.shift(x, -shift);
        } else if (x.big == null && y.big == null && y.small != -1) {
            return Acl2Integer.make(Math.floorDiv(x.small, y.small));
        } else if (LargeArithmetic.isLongQuotient(x, y)) {
            return (Acl2Integer) LispCall.callNative("FLOOR", x, y);
        }
        BigInteger dividend = x.getJavaBigInteger();
        BigInteger divisor = y.getJavaBigInteger();
        if (x.signum() >= 0 && y.signum() > 0) {
            long estimate = shortQuotient(dividend, divisor);
            return estimate >= 0
                    ? Acl2Integer.make(estimate)
                    : Acl2Integer.make(dividend.divide(divisor));
        }
        BigInteger[] parts = dividend.divideAndRemainder(divisor);
        boolean isAbove = parts[1].signum() == -y.signum();
        return Acl2Integer.make(isAbove ? parts[0].subtract(BigInteger.ONE) : parts[0]);
    }

    /** The quotient of two naturals if their leading bits settle it, else -1. */
    private static long shortQuotient(BigInteger x, BigInteger y) {
        int dropped = x.bitLength() - (Long.SIZE - 2);
        if (dropped <= 0 || x.bitLength() - y.bitLength() > SHORT_QUOTIENT) {
            return -1;
        }
        long dividend = x.shiftRight(dropped).longValue();
        BigInteger divisor = y.shiftRight(dropped);
        if (divisor.bitLength() >= Long.SIZE - 1) {
            return 0;
        }
        long least = dividend / (divisor.longValue() + 1);
        return least == (dividend + 1) / divisor.longValue() ? least : -1;
    }

    static Acl2Integer mod(Acl2Integer x, Acl2Integer y) {
        int shift = Bits.log2(y);
        if (shift >= 0) {
            return Bits.low(x, shift);
        } else if (x.signum() >= 0 && x.compare(y) < 0) {
            return x;
        } else if (x.isWord() && y.isWord() && (x.high() | y.high()) == 0) {
            return Acl2Integer.unsigned(Long.remainderUnsigned(x.small, y.small));
        } else if (LargeArithmetic.isLongQuotient(x, y)) {
            return (Acl2Integer) LispCall.callNative("MOD", x, y);
        }
        BigInteger divisor = y.getJavaBigInteger();
        Modulus known = x.signum() > 0 && y.signum() > 0 ? Modulus.ifRepeated(y) : null;
        if (known != null && x.bitLength() <= 2 * y.bitLength()) {
            return Acl2Integer.make(known.reduce(x.getJavaBigInteger()));
        }
        BigInteger rest = x.getJavaBigInteger().remainder(divisor);
        return Acl2Integer.make(rest.signum() == -y.signum() ? rest.add(divisor) : rest);
    }

    /** A modulus that is used again and again, as a field's is, for Barrett's reduction. */
    private static final class Modulus {
        private static final int MAX_BITS = 8192;

        /** Finding the reciprocal costs about one division. */
        private static final int USES_BEFORE = 8;

        /** The latest moduli, by their low bits. A race only loses one, or a count. */
        private static final Modulus[] RECENT = new Modulus[8];

        private final Acl2Integer value;

        /** 2^2n over the n-bit value; null while the uses are being counted. */
        private final BigInteger reciprocal;

        private int uses;

        private Modulus(Acl2Integer value, BigInteger reciprocal) {
            this.value = value;
            this.reciprocal = reciprocal;
        }

        /** Null unless this positive integer is worth it. */
        static Modulus ifRepeated(Acl2Integer value) {
            if (value.isWord() || value.bitLength() > MAX_BITS) {
                return null;
            }
            int slot = (int) (value.small * 0x9E37_79B9_7F4A_7C15L >>> 61);
            Modulus known = RECENT[slot];
            if (known == null || !known.value.equals(value)) {
                RECENT[slot] = new Modulus(value, null);
            } else if (known.reciprocal != null) {
                return known;
            } else if (++known.uses >= USES_BEFORE) {
                BigInteger scale = BigInteger.ONE.shiftLeft(2 * value.bitLength());
                RECENT[slot] = new Modulus(value, scale.divide(value.getJavaBigInteger()));
            }
            return null;
        }

        /** For a natural of at most twice the modulus's bits. */
        BigInteger reduce(BigInteger x) {
            BigInteger modulus = value.getJavaBigInteger();
            int bits = modulus.bitLength();
            BigInteger quotient = x.shiftRight(bits - 1).multiply(reciprocal).shiftRight(bits + 1);
            BigInteger rest = x.subtract(quotient.multiply(modulus));
            // The quotient is at most 2 too small.
            while (rest.compareTo(modulus) >= 0) {
                rest = rest.subtract(modulus);
            }
            return rest;
        }
    }
}
