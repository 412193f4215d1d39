package edu.kestrel.acl2.aij;

import java.math.BigInteger;

/** An ACL2 number: a rational, or a complex number with rational parts. */
public abstract sealed class Acl2Number extends Acl2Value
        permits Acl2Rational, Acl2ComplexRational {
    private static final long serialVersionUID = 1L;

    Acl2Number() {}

    /**
     * Makes a number from its parts.
     *
     * @param real the real part
     * @param imaginary the imaginary part
     * @return the number, which is a rational if the imaginary part is 0
     * @throws IllegalArgumentException if an argument is null
     */
    public static Acl2Number make(Acl2Rational real, Acl2Rational imaginary) {
        return Acl2ComplexRational.of(
                Checks.notNull(real, "real part"), Checks.notNull(imaginary, "imaginary part"));
    }

    /**
     * Makes a number from its parts.
     *
     * @param real the real part
     * @param imaginary the imaginary part
     * @return the number, which is a rational if the imaginary part is 0
     */
    public static Acl2Number make(int real, int imaginary) {
        return make(Acl2Integer.make(real), Acl2Integer.make(imaginary));
    }

    /**
     * Makes a number from its parts.
     *
     * @param real the real part
     * @param imaginary the imaginary part
     * @return the number, which is a rational if the imaginary part is 0
     */
    public static Acl2Number make(long real, long imaginary) {
        return make(Acl2Integer.make(real), Acl2Integer.make(imaginary));
    }

    /**
     * Makes a number from its parts.
     *
     * @param real the real part
     * @param imaginary the imaginary part
     * @return the number, which is a rational if the imaginary part is 0
     * @throws IllegalArgumentException if an argument is null
     */
    public static Acl2Number make(BigInteger real, BigInteger imaginary) {
        return make(Acl2Integer.make(real), Acl2Integer.make(imaginary));
    }

    /**
     * Gives the real part.
     *
     * @return the real part
     */
    public abstract Acl2Rational getRealPart();

    /**
     * Gives the imaginary part.
     *
     * @return the imaginary part, which is 0 for a rational
     */
    public abstract Acl2Rational getImaginaryPart();
}
