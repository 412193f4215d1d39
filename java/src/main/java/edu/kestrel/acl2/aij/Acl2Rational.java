package edu.kestrel.acl2.aij;

import java.math.BigInteger;

/** An ACL2 rational: an integer, or a ratio in lowest terms. */
public abstract sealed class Acl2Rational extends Acl2Number permits Acl2Integer, Acl2Ratio {
    private static final long serialVersionUID = 1L;

    Acl2Rational() {}

    /**
     * Divides two integers.
     *
     * @param numerator the dividend
     * @param denominator the divisor
     * @return the quotient, which is an {@link Acl2Integer} if it is whole
     * @throws IllegalArgumentException if the denominator is 0, or an argument is null
     */
    public static Acl2Rational make(Acl2Integer numerator, Acl2Integer denominator) {
        Checks.notNull(numerator, "numerator");
        if (Checks.notNull(denominator, "denominator").signum() == 0) {
            throw new IllegalArgumentException("the denominator is 0");
        }
        return Arithmetic.divide(numerator, denominator);
    }

    /**
     * Divides two integers.
     *
     * @param numerator the dividend
     * @param denominator the divisor
     * @return the quotient, which is an {@link Acl2Integer} if it is whole
     * @throws IllegalArgumentException if the denominator is 0
     */
    public static Acl2Rational make(int numerator, int denominator) {
        return make(Acl2Integer.make(numerator), Acl2Integer.make(denominator));
    }

    /**
     * Divides two integers.
     *
     * @param numerator the dividend
     * @param denominator the divisor
     * @return the quotient, which is an {@link Acl2Integer} if it is whole
     * @throws IllegalArgumentException if the denominator is 0
     */
    public static Acl2Rational make(long numerator, long denominator) {
        return make(Acl2Integer.make(numerator), Acl2Integer.make(denominator));
    }

    /**
     * Divides two integers.
     *
     * @param numerator the dividend
     * @param denominator the divisor
     * @return the quotient, which is an {@link Acl2Integer} if it is whole
     * @throws IllegalArgumentException if the denominator is 0, or an argument is null
     */
    public static Acl2Rational make(BigInteger numerator, BigInteger denominator) {
        return make(Acl2Integer.make(numerator), Acl2Integer.make(denominator));
    }

    /**
     * Gives the numerator.
     *
     * @return the numerator in lowest terms, which has the sign
     */
    public abstract Acl2Integer getNumerator();

    /**
     * Gives the denominator.
     *
     * @return the denominator in lowest terms, which is positive
     */
    public abstract Acl2Integer getDenominator();

    @Override
    public final Acl2Rational getRealPart() {
        return this;
    }

    @Override
    public final Acl2Rational getImaginaryPart() {
        return Acl2Integer.ZERO;
    }
}
