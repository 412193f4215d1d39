package edu.kestrel.acl2.aij;

/**
 * Says which operations are left to the native library, because {@link java.math.BigInteger} cannot
 * be interrupted and would take over about a tenth of a second. Each limit is on the product of the
 * operands' sizes in bits.
 */
final class LargeArithmetic {
    private static final long MAX_PRODUCT_COST = 1L << 38;
    private static final long MAX_QUOTIENT_COST = 1L << 36;
    private static final long MAX_GCD_COST = 1L << 30;
    private static final double MAX_MODULAR_POWER_COST = 1L << 39;

    /** What a modular product costs whatever its size, as bits added to the modulus. */
    private static final int MODULAR_OVERHEAD_BITS = 256;

    private LargeArithmetic() {}

    static boolean isLongProduct(long xBits, long yBits) {
        return xBits * yBits > MAX_PRODUCT_COST;
    }

    static boolean isLongQuotient(Acl2Integer dividend, Acl2Integer divisor) {
        long divisorBits = divisor.bitLength();
        return (dividend.bitLength() - divisorBits) * divisorBits > MAX_QUOTIENT_COST;
    }

    /** Whether reducing a sum or product of {@code x} and {@code y} to lowest terms takes long. */
    static boolean isLongReduction(Acl2Rational x, Acl2Rational y) {
        return countBits(x) * countBits(y) > MAX_GCD_COST;
    }

    static boolean isLongComparison(Acl2Rational x, Acl2Rational y) {
        return isLongProduct(countBits(x), countBits(y));
    }

    static boolean isLongModularPower(Acl2Integer base, Acl2Integer power, Acl2Integer modulus) {
        double size = modulus.bitLength() + (double) MODULAR_OVERHEAD_BITS;
        return size * size * power.bitLength() > MAX_MODULAR_POWER_COST
                || isLongQuotient(base, modulus);
    }

    static boolean isLongToPrint(Acl2Integer n) {
        long bits = n.bitLength();
        return bits * bits > MAX_QUOTIENT_COST;
    }

    private static long countBits(Acl2Rational x) {
        return Math.max(x.getNumerator().bitLength(), x.getDenominator().bitLength());
    }
}
