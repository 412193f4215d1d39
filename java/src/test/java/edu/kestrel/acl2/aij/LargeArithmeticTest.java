package edu.kestrel.acl2.aij;

import static edu.kestrel.acl2.aij.Fixtures.call;
import static edu.kestrel.acl2.aij.Fixtures.integer;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Arithmetic on large integers can be interrupted, in deep code and in shallow Java's runtime. */
class LargeArithmeticTest {
    private final Random random = new Random(1);

    @BeforeAll
    static void definePackages() {
        call("version");
    }

    private Acl2Integer generateInteger(int bits) {
        return Acl2Integer.make(new BigInteger(bits, random).setBit(bits - 1));
    }

    private static Acl2Rational makeRatio(Acl2Integer numerator) {
        return Acl2Ratio.ofCoprime(numerator, numerator.add(Acl2Integer.ONE));
    }

    @Test
    void eachLongOperationIsInterrupted() {
        Acl2Integer x = generateInteger(1 << 24);
        Acl2Integer y = generateInteger(1 << 23);
        Acl2Rational p = makeRatio(x);
        Acl2Rational q = makeRatio(y);
        Acl2Number z = Acl2Number.make(x, y);
        List<Executable> operations =
                List.of(
                        () -> call("power", integer(3), integer(100_000_000)),
                        () -> LispMath.expt(integer(3), integer(100_000_000)),
                        () -> LispMath.multiply(x, y),
                        () -> LispMath.multiply(z, z),
                        () -> LispMath.floor(x, y),
                        () -> LispMath.ceiling(x, y),
                        () -> LispMath.round(x, y),
                        () -> LispMath.mod(x, y),
                        () -> LispMath.rem(x, y),
                        () -> LispMath.add(p, q),
                        () -> LispMath.multiply(p, q),
                        () -> LispMath.less(p, q),
                        () -> LispMath.modExpt(integer(3), x, integer(1_000_003)),
                        () -> LispMath.modExpt(integer(3), integer(1_000_003), y),
                        x::toLisp,
                        () -> Acl2Value.read("7".repeat(4_000_000)));
        for (int index = 0; index < operations.size(); index++) {
            Thread.currentThread().interrupt();
            try {
                assertThrows(
                        Acl2InterruptedException.class, operations.get(index), "case " + index);
            } finally {
                assertTrue(Thread.interrupted());
            }
        }
    }

    @Test
    void shortPrintingAndReadingIgnoreAnInterrupt() {
        Acl2Integer n = generateInteger(10_000);
        Thread.currentThread().interrupt();
        try {
            assertEquals(n, Acl2Value.read(n.toLisp()));
        } finally {
            assertTrue(Thread.interrupted());
        }
    }

    @Test
    void resultsFromTheNativeLibraryAreThoseOfBigInteger() {
        Acl2Integer x = generateInteger(1_200_000).negate();
        Acl2Integer y = generateInteger(600_000);
        BigInteger a = x.getJavaBigInteger();
        BigInteger b = y.getJavaBigInteger();
        assertEquals(Acl2Integer.make(a.multiply(b)), LispMath.multiply(x, y));
        assertEquals(Acl2Integer.make(a.mod(b)), LispMath.mod(x, y));
        assertEquals(Acl2Integer.make(a.subtract(a.mod(b)).divide(b)), LispMath.floor(x, y));
        assertTrue(LispMath.less(makeRatio(y), makeRatio(x.negate())));
        assertEquals(0, makeRatio(y).compareTo(makeRatio(y)));
        Acl2Value digits = LispText.digits(y, integer(10), Acl2Symbol.NIL);
        assertEquals(b.toString(), Lists.toCharacters(digits));

        Acl2Integer n = generateInteger(40_000);
        Acl2Integer next = n.add(Acl2Integer.ONE);
        Acl2Rational unit = Acl2Ratio.ofCoprime(Acl2Integer.ONE, next);
        assertEquals(Acl2Integer.ONE, LispMath.add(makeRatio(n), unit));
        assertEquals(n, LispMath.multiply(makeRatio(n), next));
    }
}
