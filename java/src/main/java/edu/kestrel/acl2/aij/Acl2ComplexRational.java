package edu.kestrel.acl2.aij;

/** A number that is not rational. */
final class Acl2ComplexRational extends Acl2Number {
    private static final long serialVersionUID = 1L;

    private final Acl2Rational real;
    private final Acl2Rational imaginary;

    private Acl2ComplexRational(Acl2Rational real, Acl2Rational imaginary) {
        this.real = real;
        this.imaginary = imaginary;
    }

    static Acl2Number of(Acl2Rational real, Acl2Rational imaginary) {
        return imaginary.equals(Acl2Integer.ZERO) ? real : new Acl2ComplexRational(real, imaginary);
    }

    @Override
    public Acl2Rational getRealPart() {
        return real;
    }

    @Override
    public Acl2Rational getImaginaryPart() {
        return imaginary;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Acl2ComplexRational that
                && real.equals(that.real)
                && imaginary.equals(that.imaginary);
    }

    @Override
    public int hashCode() {
        return Hashing.combine(Hashing.getAtomBits(real), Hashing.getAtomBits(imaginary));
    }
}
