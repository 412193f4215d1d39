package edu.kestrel.acl2.aij;

/** Arithmetic on rationals and complex numbers, in terms of that on integers. */
final class Arithmetic {
    /** The native library's limit on integers. It is left to refuse a result that may pass it. */
    static final int MAX_BITS = 1 << 28;

    private Arithmetic() {}

    private static Acl2Integer product(Acl2Integer x, Acl2Integer y) {
        long xBits = x.bitLength();
        long yBits = y.bitLength();
        return xBits + yBits <= MAX_BITS && !LargeArithmetic.isLongProduct(xBits, yBits)
                ? x.multiply(y)
                : (Acl2Integer) LispCall.callNative(Acl2Symbol.BINARY_STAR, x, y);
    }

    /** The denominator is not 0. */
    static Acl2Rational divide(Acl2Integer numerator, Acl2Integer denominator) {
        Acl2Integer common = numerator.gcd(denominator);
        return Acl2Ratio.ofCoprime(numerator.truncate(common), denominator.truncate(common));
    }

    static Acl2Rational add(Acl2Rational x, Acl2Rational y) {
        if (x instanceof Acl2Integer a && y instanceof Acl2Integer b) {
            return a.add(b);
        } else if (LargeArithmetic.isLongReduction(x, y)) {
            return (Acl2Rational) LispCall.callNative(Acl2Symbol.BINARY_PLUS, x, y);
        }
        // Only a factor that the denominators share can cancel, which keeps each gcd small.
        Acl2Integer shared = x.getDenominator().gcd(y.getDenominator());
        Acl2Integer xOnly = x.getDenominator().truncate(shared);
        Acl2Integer yOnly = y.getDenominator().truncate(shared);
        Acl2Integer sum = product(x.getNumerator(), yOnly).add(product(y.getNumerator(), xOnly));
        Acl2Integer common = sum.gcd(shared);
        return Acl2Ratio.ofCoprime(
                sum.truncate(common), product(xOnly, y.getDenominator().truncate(common)));
    }

    static Acl2Rational multiply(Acl2Rational x, Acl2Rational y) {
        if (x instanceof Acl2Integer a && y instanceof Acl2Integer b) {
            return product(a, b);
        } else if (LargeArithmetic.isLongReduction(x, y)) {
            return (Acl2Rational) LispCall.callNative(Acl2Symbol.BINARY_STAR, x, y);
        }
        Acl2Integer first = x.getNumerator().gcd(y.getDenominator());
        Acl2Integer second = y.getNumerator().gcd(x.getDenominator());
        return Acl2Ratio.ofCoprime(
                product(x.getNumerator().truncate(first), y.getNumerator().truncate(second)),
                product(x.getDenominator().truncate(second), y.getDenominator().truncate(first)));
    }

    static Acl2Rational negate(Acl2Rational x) {
        if (x instanceof Acl2Integer integer) {
            return integer.negate();
        }
        return Acl2Ratio.ofCoprime(x.getNumerator().negate(), x.getDenominator());
    }

    /** As in the logic, that of 0 is 0. */
    static Acl2Rational reciprocal(Acl2Rational x) {
        Acl2Integer numerator = x.getNumerator();
        return numerator.signum() == 0 ? x : Acl2Ratio.ofCoprime(x.getDenominator(), numerator);
    }

    static int compare(Acl2Rational x, Acl2Rational y) {
        if (x instanceof Acl2Integer a && y instanceof Acl2Integer b) {
            return a.compare(b);
        } else if (LargeArithmetic.isLongComparison(x, y)) {
            boolean isLess = LispCall.callNative(Acl2Symbol.LESS_THAN, x, y) != Acl2Symbol.NIL;
            return isLess ? -1 : x.equals(y) ? 0 : 1;
        }
        Acl2Integer left = x.getNumerator().multiply(y.getDenominator());
        return left.compare(y.getNumerator().multiply(x.getDenominator()));
    }

    static Acl2Number add(Acl2Number x, Acl2Number y) {
        if (x instanceof Acl2Rational a && y instanceof Acl2Rational b) {
            return add(a, b);
        }
        return Acl2ComplexRational.of(
                add(x.getRealPart(), y.getRealPart()),
                add(x.getImaginaryPart(), y.getImaginaryPart()));
    }

    static Acl2Number multiply(Acl2Number x, Acl2Number y) {
        if (x instanceof Acl2Rational p && y instanceof Acl2Rational q) {
            return multiply(p, q);
        }
        Acl2Rational a = x.getRealPart();
        Acl2Rational b = x.getImaginaryPart();
        Acl2Rational c = y.getRealPart();
        Acl2Rational d = y.getImaginaryPart();
        return Acl2ComplexRational.of(
                add(multiply(a, c), negate(multiply(b, d))), add(multiply(a, d), multiply(b, c)));
    }

    static Acl2Number negate(Acl2Number x) {
        if (x instanceof Acl2Rational rational) {
            return negate(rational);
        }
        return Acl2ComplexRational.of(negate(x.getRealPart()), negate(x.getImaginaryPart()));
    }

    static Acl2Number reciprocal(Acl2Number x) {
        if (x instanceof Acl2Rational rational) {
            return reciprocal(rational);
        }
        Acl2Rational a = x.getRealPart();
        Acl2Rational b = x.getImaginaryPart();
        Acl2Rational scale = reciprocal(add(multiply(a, a), multiply(b, b)));
        return Acl2ComplexRational.of(multiply(a, scale), negate(multiply(b, scale)));
    }

    /** By real part, and then by imaginary part. */
    static int compare(Acl2Number x, Acl2Number y) {
        int order = compare(x.getRealPart(), y.getRealPart());
        return order != 0 ? order : compare(x.getImaginaryPart(), y.getImaginaryPart());
    }
}
