package edu.kestrel.acl2.aij;

import java.math.BigInteger;

/**
 * Arithmetic for shallow Java. Only generated code should call this: it checks no argument for
 * null, and changes with the generator.
 *
 * <p>A method that is named after an ACL2 function gives its value in the logic, for any arguments.
 * Each does the case of small integers in a few instructions, for the JIT to inline. Division and
 * powers of complex numbers, integers that may be too large and operations that take long are left
 * to the native library.
 */
public final class LispMath {
    /** A sum of a few integers of this many bits still fits a long. */
    private static final int SMALL_BITS = 60;

    /** The native library makes larger powers, so that its limit on integers applies. */
    private static final int LARGEST_SHIFT = 1 << 20;

    private static final int BOX_COUNT = 4096;
    private static final int NEGATIVE_BOXES = 256;

    /** The JIT removes few boxes, so the commonest are made once. */
    private static final Acl2Integer[] BOXES = new Acl2Integer[BOX_COUNT];

    static {
        for (int at = 0; at < BOXES.length; at++) {
            BOXES[at] = Acl2Integer.make(at - NEGATIVE_BOXES);
        }
    }

    private LispMath() {}

    /** The integer. */
    public static Acl2Integer box(long x) {
        long at = x + NEGATIVE_BOXES;
        return (at & -BOX_COUNT) == 0 ? BOXES[(int) at] : Acl2Integer.make(x);
    }

    /** {@code integerp}. */
    public static boolean integerp(Acl2Value x) {
        return x instanceof Acl2Integer;
    }

    /** {@code rationalp}. */
    public static boolean rationalp(Acl2Value x) {
        return x instanceof Acl2Rational;
    }

    /** {@code acl2-numberp}. */
    public static boolean numberp(Acl2Value x) {
        return x instanceof Acl2Number;
    }

    /** Whether this is an integer that a long holds. */
    public static boolean isLong(Acl2Value x) {
        return x instanceof Acl2Integer integer && integer.big == null;
    }

    /** Whether this is from -2^60 to 2^60 - 1. */
    public static boolean isSmall(long x) {
        return x >> SMALL_BITS == x >> 63;
    }

    /** Whether this is an integer from -2^60 to 2^60 - 1. */
    public static boolean isSmall(Acl2Value x) {
        return isLong(x) && isSmall(small(x));
    }

    /** Whether this is from 0 to 2^60 - 1. */
    public static boolean isSmallNatural(long x) {
        return x >>> SMALL_BITS == 0;
    }

    /** Whether this is an integer from 0 to 2^60 - 1. */
    public static boolean isSmallNatural(Acl2Value x) {
        return isLong(x) && isSmallNatural(small(x));
    }

    /** Whether this has at most so many bits, besides its sign. */
    public static boolean hasBits(long x, int bits) {
        return x >> bits == x >> 63;
    }

    /** Whether this is an integer of at most so many bits, besides its sign. */
    public static boolean hasBits(Acl2Value x, int bits) {
        return isLong(x) && hasBits(small(x), bits);
    }

    /** Whether this is from {@code low} to {@code high}. */
    public static boolean isWithin(long x, long low, long high) {
        return low <= x && x <= high;
    }

    /** Whether this is an integer from {@code low} to {@code high}. */
    public static boolean isWithin(Acl2Value x, long low, long high) {
        return isLong(x) && isWithin(small(x), low, high);
    }

    /** Whether this is an integer from {@code low} to {@code high}, which are taken as unsigned. */
    public static boolean isWithinUnsigned(Acl2Value x, long low, long high) {
        Acl2Integer n = Fix.integer(x);
        return n == x
                && n.isWord()
                && n.high() == 0
                && Long.compareUnsigned(n.small - low, high - low) <= 0;
    }

    /** The low 64 bits of an integer, and 0 for any other value. */
    public static long toLong(Acl2Value x) {
        return x instanceof Acl2Integer integer ? integer.small : 0;
    }

    /** The integer from 0 to 2^64 - 1 that has these bits. */
    public static Acl2Value unsigned(long bits) {
        return bits >= 0 ? box(bits) : Acl2Integer.unsigned(bits);
    }

    /** {@code equal}. */
    public static boolean equal(Acl2Value x, long y) {
        return isLong(x) && small(x) == y;
    }

    /** {@code <}. */
    public static boolean less(Acl2Value x, Acl2Value y) {
        return isLong(x) && isLong(y) ? small(x) < small(y) : compare(x, y) < 0;
    }

    /** {@code <}. */
    public static boolean less(Acl2Value x, long y) {
        return isLong(x) ? small(x) < y : compare(x, box(y)) < 0;
    }

    /** {@code <}. */
    public static boolean less(long x, Acl2Value y) {
        return isLong(y) ? x < small(y) : compare(box(x), y) < 0;
    }

    private static int compare(Acl2Value x, Acl2Value y) {
        return integerp(x) && integerp(y)
                ? ((Acl2Integer) x).compare((Acl2Integer) y)
                : Arithmetic.compare(Fix.number(x), Fix.number(y));
    }

    /** {@code +}. */
    public static Acl2Value add(long x, long y) {
        long sum = x + y;
        return ((x ^ sum) & (y ^ sum)) >= 0 ? box(sum) : addAny(box(x), box(y));
    }

    /** {@code +}. */
    public static Acl2Value add(Acl2Value x, long y) {
        return isLong(x) ? add(small(x), y) : addAny(x, box(y));
    }

    /** {@code +}. */
    public static Acl2Value add(Acl2Value x, Acl2Value y) {
        return isLong(x) && isLong(y) ? add(small(x), small(y)) : addAny(x, y);
    }

    private static Acl2Value addAny(Acl2Value x, Acl2Value y) {
        if (equal(y, -1) && integerp(x) && Bits.log2((Acl2Integer) x) >= 0) {
            return Bits.mask(Bits.log2((Acl2Integer) x));
        }
        return Arithmetic.add(Fix.number(x), Fix.number(y));
    }

    /** {@code -}. */
    public static Acl2Value subtract(long x, long y) {
        long difference = x - y;
        return ((x ^ y) & (x ^ difference)) >= 0 ? box(difference) : subtractAny(box(x), box(y));
    }

    /** {@code -}. */
    public static Acl2Value subtract(long x, Acl2Value y) {
        return isLong(y) ? subtract(x, small(y)) : subtractAny(box(x), y);
    }

    /** {@code -}. */
    public static Acl2Value subtract(Acl2Value x, Acl2Value y) {
        return isLong(x) && isLong(y) ? subtract(small(x), small(y)) : subtractAny(x, y);
    }

    private static Acl2Value subtractAny(Acl2Value x, Acl2Value y) {
        if (integerp(x) && integerp(y)) {
            return ((Acl2Integer) x).subtract((Acl2Integer) y);
        }
        return Arithmetic.add(Fix.number(x), Arithmetic.negate(Fix.number(y)));
    }

    /** {@code *}. */
    public static Acl2Value multiply(long x, long y) {
        long low = x * y;
        return Math.multiplyHigh(x, y) == low >> 63 ? box(low) : multiplyAny(box(x), box(y));
    }

    /** {@code *}. */
    public static Acl2Value multiply(Acl2Value x, long y) {
        return isLong(x) ? multiply(small(x), y) : multiplyAny(x, box(y));
    }

    /** {@code *}. */
    public static Acl2Value multiply(Acl2Value x, Acl2Value y) {
        return isLong(x) && isLong(y) ? multiply(small(x), small(y)) : multiplyAny(x, y);
    }

    private static Acl2Value multiplyAny(Acl2Value x, Acl2Value y) {
        return Arithmetic.multiply(Fix.number(x), Fix.number(y));
    }

    /** {@code floor}, where a long is known to hold its value. */
    public static long floorOfLongs(long x, long y) {
        return y == 0 ? 0 : Math.floorDiv(x, y);
    }

    /** {@code floor}. */
    public static Acl2Value floor(Acl2Value x, long y) {
        return isLong(x) && y > 0 ? box(Math.floorDiv(small(x), y)) : floorAny(x, box(y));
    }

    /** {@code floor}. */
    public static Acl2Value floor(Acl2Value x, Acl2Value y) {
        return isLong(y) ? floor(x, small(y)) : floorAny(x, y);
    }

    private static Acl2Value floorAny(Acl2Value x, Acl2Value y) {
        if (divides(x, y)) {
            return Division.floor((Acl2Integer) x, (Acl2Integer) y);
        }
        Acl2Rational exact = quotient(x, y);
        return exact == null
                ? LispCall.callNative("FLOOR", x, y)
                : Division.floor(exact.getNumerator(), exact.getDenominator());
    }

    /** {@code ceiling}. */
    public static Acl2Value ceiling(Acl2Value x, Acl2Value y) {
        return rationalp(x) && rationalp(y)
                ? subtract(0, floor(subtract(0, x), y))
                : LispCall.callNative("CEILING", x, y);
    }

    /** {@code round}. */
    public static Acl2Value round(Acl2Value x, Acl2Value y) {
        Acl2Rational exact = quotient(x, y);
        if (exact == null) {
            return LispCall.callNative("ROUND", x, y);
        }
        Acl2Integer denominator = exact.getDenominator();
        Acl2Value nearest = floor(add(exact.getNumerator(), ash(denominator, -1)), denominator);
        return equal(denominator, 2) && !evenp(nearest) ? add(nearest, -1) : nearest;
    }

    /** Null unless both are rational. */
    private static Acl2Rational quotient(Acl2Value x, Acl2Value y) {
        return rationalp(x) && rationalp(y)
                ? Arithmetic.multiply((Acl2Rational) x, Arithmetic.reciprocal((Acl2Rational) y))
                : null;
    }

    /** {@code mod}, whose value a long holds too. */
    public static long modOfLongs(long x, long y) {
        return y == 0 ? x : Math.floorMod(x, y);
    }

    /** {@code mod}. */
    public static Acl2Value mod(Acl2Value x, long y) {
        return isLong(x) ? box(modOfLongs(small(x), y)) : modAny(x, box(y));
    }

    /** {@code mod}. */
    public static Acl2Value mod(Acl2Value x, Acl2Value y) {
        return isLong(y) ? mod(x, small(y)) : modAny(x, y);
    }

    private static Acl2Value modAny(Acl2Value x, Acl2Value y) {
        return divides(x, y)
                ? Division.mod((Acl2Integer) x, (Acl2Integer) y)
                : subtract(x, multiply(floorAny(x, y), y));
    }

    /** {@code truncate}. */
    public static Acl2Value truncate(Acl2Value x, Acl2Value y) {
        if (!rationalp(x) || !rationalp(y)) {
            return LispCall.callNative("TRUNCATE", x, y);
        }
        return less(x, 0) == less(y, 0) ? floor(x, y) : ceiling(x, y);
    }

    /** {@code rem}. */
    public static Acl2Value rem(Acl2Value x, Acl2Value y) {
        return isLong(x) && isLong(y) && small(y) != 0
                ? box(small(x) % small(y))
                : subtract(x, multiply(truncate(x, y), y));
    }

    private static boolean divides(Acl2Value x, Acl2Value y) {
        return integerp(x) && Fix.integer(y).signum() != 0;
    }

    /** {@code evenp}. */
    public static boolean evenp(Acl2Value x) {
        return integerp(x) ? (toLong(x) & 1) == 0 : !numberp(x);
    }

    /** {@code expt}. */
    public static Acl2Value expt(Acl2Value base, Acl2Value power) {
        if (equal(base, 2) && isWithin(power, 0, LARGEST_SHIFT)) {
            return ash(1, small(power));
        }
        return exptAny(base, power);
    }

    private static Acl2Value exptAny(Acl2Value base, Acl2Value power) {
        if (rationalp(base) && isWithin(power, -LARGEST_SHIFT, LARGEST_SHIFT)) {
            Acl2Rational x = (Acl2Rational) base;
            x = small(power) < 0 ? Arithmetic.reciprocal(x) : x;
            int count = (int) Math.abs(small(power));
            long bits = (long) x.getNumerator().bitLength() + x.getDenominator().bitLength();
            if (bits * count <= LARGEST_SHIFT) {
                return Acl2Ratio.ofCoprime(
                        power(x.getNumerator(), count), power(x.getDenominator(), count));
            }
        }
        return LispCall.callNative("EXPT", base, power);
    }

    private static Acl2Integer power(Acl2Integer base, int count) {
        if ((long) base.bitLength() * count >= Long.SIZE - 1 || base.big != null) {
            return Acl2Integer.make(base.getJavaBigInteger().pow(count));
        }
        long result = 1;
        for (long square = base.small; count > 0; count >>= 1, square *= square) {
            result *= (count & 1) == 0 ? 1 : square;
        }
        return box(result);
    }

    /** {@code mod-expt}. */
    public static Acl2Value modExpt(Acl2Value base, Acl2Value power, Acl2Value modulus) {
        if (base instanceof Acl2Integer integer
                && Fix.integer(power).signum() > 0
                && Fix.integer(modulus).signum() > 0
                && !LargeArithmetic.isLongModularPower(
                        integer, Fix.integer(power), Fix.integer(modulus))) {
            return Acl2Integer.make(big(base).modPow(big(power), big(modulus)));
        }
        return LispCall.callNative("MOD-EXPT", base, power, modulus);
    }

    /** {@code ash}. */
    public static Acl2Value ash(Acl2Value x, long count) {
        return isLong(x) ? ash(small(x), count) : ashAny(x, count);
    }

    /** {@code ash}. */
    public static Acl2Value ash(long x, long count) {
        if (count <= 0) {
            return box(x >> -Math.max(count, -63));
        }
        return count < Long.SIZE && x << count >> count == x
                ? box(x << count)
                : ashAny(box(x), count);
    }

    /** {@code ash}. */
    public static Acl2Value ash(Acl2Value x, Acl2Value count) {
        return isLong(count) ? ash(x, small(count)) : LispCall.callNative("ASH", x, count);
    }

    private static Acl2Value ashAny(Acl2Value x, long count) {
        return count <= LARGEST_SHIFT && integerLength(x) + count <= Arithmetic.MAX_BITS
                ? Bits.shift(Fix.integer(x), (int) Math.max(count, -Integer.MAX_VALUE))
                : LispCall.callNative("ASH", x, box(count));
    }

    /** {@code logand}. */
    public static Acl2Value logand(Acl2Value x, long y) {
        return isLong(x) || y >= 0 ? box(toLong(x) & y) : logand(x, box(y));
    }

    /** {@code logand}. */
    public static Acl2Value logand(Acl2Value x, Acl2Value y) {
        return isLong(x) && isLong(y)
                ? box(small(x) & small(y))
                : Bits.and(Fix.integer(x), Fix.integer(y));
    }

    /** {@code logior}. */
    public static Acl2Value logior(Acl2Value x, long y) {
        return isLong(x) ? box(small(x) | y) : logior(x, box(y));
    }

    /** {@code logior}. */
    public static Acl2Value logior(Acl2Value x, Acl2Value y) {
        return isLong(x) && isLong(y)
                ? box(small(x) | small(y))
                : Bits.or(Fix.integer(x), Fix.integer(y));
    }

    /** {@code logxor}. */
    public static Acl2Value logxor(Acl2Value x, long y) {
        return isLong(x) ? box(small(x) ^ y) : logxor(x, box(y));
    }

    /** {@code logxor}. */
    public static Acl2Value logxor(Acl2Value x, Acl2Value y) {
        return isLong(x) && isLong(y)
                ? box(small(x) ^ small(y))
                : Bits.xor(Fix.integer(x), Fix.integer(y));
    }

    /** {@code logbitp}. */
    public static boolean logbitp(long index, long x) {
        return (x >> Math.min(Math.max(index, 0), 63) & 1) != 0;
    }

    /** {@code logbitp}. */
    public static boolean logbitp(Acl2Value index, Acl2Value x) {
        int natural = Fix.index(Fix.integer(index));
        return isLong(x) || natural < Long.SIZE
                ? logbitp(natural, toLong(x))
                : big(x).testBit(natural);
    }

    /** {@code integer-length}. */
    public static long integerLength(Acl2Value x) {
        return Fix.integer(x).bitLength();
    }

    /** {@code logcount}. */
    public static long logcount(Acl2Value x) {
        Acl2Integer n = Fix.integer(x);
        return n.isWord() ? Long.bitCount(n.small ^ n.high()) : n.getJavaBigInteger().bitCount();
    }

    /** {@code unsigned-byte-p}. */
    public static boolean isUnsignedByte(Acl2Value bits, Acl2Value x) {
        return integerp(bits) && integerp(x) && !less(x, 0) && !less(bits, integerLength(x));
    }

    /** {@code signed-byte-p}. */
    public static boolean isSignedByte(Acl2Value bits, Acl2Value x) {
        return integerp(bits) && integerp(x) && less(integerLength(x), bits);
    }

    private static long small(Acl2Value x) {
        return ((Acl2Integer) x).small;
    }

    private static BigInteger big(Acl2Value x) {
        return Fix.integer(x).getJavaBigInteger();
    }
}
