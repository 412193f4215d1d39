package edu.kestrel.acl2.aij;

import java.math.BigInteger;

/**
 * Converts between {@code double} and ACL2's floating-point numbers. In ACL2's logic, and so as an
 * {@link Acl2Value}, a df is the rational that a finite double represents.
 */
public final class Acl2Doubles {
    /** The number of bits in a mantissa after its leading one. */
    private static final int FRACTION_BITS = Double.PRECISION - 1;

    private static final int MIN_EXPONENT = Double.MIN_EXPONENT - FRACTION_BITS;

    private Acl2Doubles() {}

    /**
     * Converts a double exactly. Both zeros give 0.
     *
     * @param number a finite double
     * @return the rational that it represents
     * @throws IllegalArgumentException if {@code number} is infinite or NaN
     */
    public static Acl2Rational toValue(double number) {
        if (!Double.isFinite(number)) {
            throw new IllegalArgumentException("ACL2 has no df for " + number);
        }
        int exponent = Math.max(Math.getExponent(number) - FRACTION_BITS, MIN_EXPONENT);
        BigInteger mantissa = BigInteger.valueOf((long) Math.scalb(number, -exponent));
        return Acl2Rational.make(
                mantissa.shiftLeft(Math.max(exponent, 0)),
                BigInteger.ONE.shiftLeft(Math.max(-exponent, 0)));
    }

    /**
     * Converts a df exactly.
     *
     * @param value a value that satisfies {@code dfp}
     * @return the double that represents it
     * @throws IllegalArgumentException if no double represents {@code value}
     */
    public static double toDouble(Acl2Value value) {
        if (Checks.notNull(value, "value") instanceof Acl2Rational rational) {
            BigInteger numerator = rational.getNumerator().getJavaBigInteger();
            BigInteger denominator = rational.getDenominator().getJavaBigInteger();
            int bitCount = numerator.abs().bitLength() - numerator.getLowestSetBit();
            int exponent = 1 - denominator.bitLength();
            double number = Math.scalb(numerator.doubleValue(), exponent);
            if (denominator.bitCount() == 1
                    && bitCount <= Double.PRECISION
                    && exponent >= MIN_EXPONENT
                    && Double.isFinite(number)) {
                return number;
            }
        }
        throw new IllegalArgumentException("the value is not a rational that a double represents");
    }
}
