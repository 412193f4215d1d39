package edu.kestrel.acl2.aij;

/** A rational that is not an integer. */
final class Acl2Ratio extends Acl2Rational {
    private static final long serialVersionUID = 1L;

    private final Acl2Integer numerator;
    private final Acl2Integer denominator;

    private Acl2Ratio(Acl2Integer numerator, Acl2Integer denominator) {
        this.numerator = numerator;
        this.denominator = denominator;
    }

    /** The two have no common factor, and the denominator is not 0. */
    static Acl2Rational ofCoprime(Acl2Integer numerator, Acl2Integer denominator) {
        if (denominator.signum() < 0) {
            return ofCoprime(numerator.negate(), denominator.negate());
        }
        return denominator.equals(Acl2Integer.ONE)
                ? numerator
                : new Acl2Ratio(numerator, denominator);
    }

    @Override
    public Acl2Integer getNumerator() {
        return numerator;
    }

    @Override
    public Acl2Integer getDenominator() {
        return denominator;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Acl2Ratio that
                && numerator.equals(that.numerator)
                && denominator.equals(that.denominator);
    }

    @Override
    public int hashCode() {
        return Hashing.combine(Hashing.getAtomBits(numerator), Hashing.getAtomBits(denominator));
    }
}
