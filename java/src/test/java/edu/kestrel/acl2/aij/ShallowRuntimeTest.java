package edu.kestrel.acl2.aij;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.ref.WeakReference;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** The parts of the runtime that only shallow Java calls. */
class ShallowRuntimeTest {
    private static final int[] WIDTHS = {0, 1, 12, 31, 62, 63, 64, 65, 127, 128, 255, 280, 510};

    private static Acl2Value tag;

    private final Random random = new Random(1);

    @BeforeAll
    static void makeTag() {
        tag = Fixtures.symbol("tag");
    }

    /** Often a power of two, or next to one. */
    private BigInteger integer() {
        int bits = WIDTHS[random.nextInt(WIDTHS.length)];
        BigInteger n =
                random.nextBoolean()
                        ? new BigInteger(bits, random)
                        : BigInteger.ONE
                                .shiftLeft(bits)
                                .add(BigInteger.valueOf(random.nextInt(3) - 1));
        return random.nextInt(4) == 0 ? n.negate() : n;
    }

    private static void same(BigInteger expected, Acl2Value found) {
        assertEquals(expected, ((Acl2Integer) found).getJavaBigInteger());
        assertEquals(Acl2Integer.make(expected), found);
        assertEquals(expected.hashCode(), found.hashCode());
    }

    @Test
    void integersAgreeWithBigInteger() {
        for (int round = 0; round < 30_000; round++) {
            BigInteger a = integer();
            BigInteger b = integer();
            Acl2Value x = Acl2Integer.make(a);
            Acl2Value y = Acl2Integer.make(b);
            int count = random.nextInt(281) - 140;
            same(a.add(b), LispMath.add(x, y));
            same(a.subtract(b), LispMath.subtract(x, y));
            same(a.multiply(b), LispMath.multiply(x, y));
            same(a.and(b), LispMath.logand(x, y));
            same(a.or(b), LispMath.logior(x, y));
            same(a.xor(b), LispMath.logxor(x, y));
            same(a.shiftLeft(count), LispMath.ash(x, count));
            assertEquals(a.compareTo(b) < 0, LispMath.less(x, y));
            assertEquals(a.bitLength(), LispMath.integerLength(x));
            assertEquals(a.bitCount(), LispMath.logcount(x));
            if (b.signum() != 0) {
                BigInteger mod = b.signum() > 0 ? a.mod(b) : a.negate().mod(b.negate()).negate();
                same(mod, LispMath.mod(x, y));
                same(a.subtract(mod).divide(b), LispMath.floor(x, y));
                same(a.divide(b), LispMath.truncate(x, y));
                same(a.remainder(b), LispMath.rem(x, y));
            }
        }
    }

    @Test
    void aRepeatedModulusAndAShortQuotientAreExact() {
        for (int round = 0; round < 300; round++) {
            BigInteger m = integer().abs().setBit(64 + random.nextInt(3));
            Acl2Value modulus = Acl2Integer.make(m);
            for (int use = 0; use < 40; use++) {
                BigInteger factor = new BigInteger(use % 2 == 0 ? use : m.bitLength(), random);
                BigInteger a = m.multiply(factor).add(BigInteger.valueOf(use % 3 - 1));
                same(a.mod(m), LispMath.mod(Acl2Integer.make(a), modulus));
                same(a.subtract(a.mod(m)).divide(m), LispMath.floor(Acl2Integer.make(a), modulus));
            }
        }
    }

    @Test
    void anIntegerPastTheLimitIsRefused() {
        Acl2Value large = Acl2Integer.make(BigInteger.ONE.shiftLeft((1 << 28) - 1000));
        assertThrows(Acl2HeapExhaustedException.class, () -> LispMath.multiply(large, large));
        assertThrows(Acl2HeapExhaustedException.class, () -> LispMath.ash(large, 2000));
        Acl2Value tiny = Acl2Ratio.ofCoprime(Acl2Integer.ONE, (Acl2Integer) large);
        assertThrows(Acl2HeapExhaustedException.class, () -> LispMath.multiply(tiny, tiny));
    }

    @Test
    void equalValuesHaveOneHashHoweverTheyWereMade() {
        Acl2Value grown = Acl2Symbol.NIL;
        Acl2Value whole = Acl2Symbol.NIL;
        Set<Long> hashes = new HashSet<>();
        for (int length = 0; length < 100_000; length++) {
            grown = Lisp.cons(tag, grown);
            whole = Lisp.cons(tag, whole);
            hashes.add(LispArray.hash(grown));
        }
        assertEquals(100_000, hashes.size());
        assertEquals(LispArray.hash(grown), LispArray.hash(whole));
        // Crossing overwrites the marks.
        Acl2Value remote = Acl2Value.read(grown.toLisp());
        assertEquals(LispArray.hash(whole), LispArray.hash(grown));
        assertEquals(LispArray.hash(whole), LispArray.hash(remote));
    }

    @Test
    void aNativeWithNoMethodRunsInTheNativeLibrary() {
        Acl2Value quotient = LispCall.callNative("DIVIDE", Acl2Integer.ONE, Acl2Integer.make(2));
        assertEquals(Acl2Rational.make(1, 2), quotient);
    }

    @Test
    void aHashedValueIsNotTakenForOneThatHasCrossed() {
        Acl2Value list = Acl2Value.fromBytes(new byte[1000]);
        for (int round = 0; round < 2; round++) {
            LispArray.hash(list);
            MessageWriter message = new MessageWriter();
            message.writeArgument(list);
            assertEquals(1001, message.length);
        }
    }

    private static Acl2Value noteOf(Acl2Value cons) {
        return LispCall.onThisStack(() -> LispArray.annotation(tag, cons));
    }

    @Test
    void aNotePassesFromCallToCallUnlessOneFails() {
        Acl2Value cons = Lisp.cons(tag, tag);
        Acl2Value note = Lisp.cons(tag, tag);
        LispCall.onLargeStack(() -> LispArray.annotate(tag, cons, note));
        assertSame(note, noteOf(cons));
        assertThrows(
                IllegalStateException.class,
                () ->
                        LispCall.onThisStack(() -> {
                            assertSame(note, LispArray.annotation(tag, cons));
                            assertSame(Acl2Symbol.NIL, noteOf(cons));
                            throw new IllegalStateException();
                        }));
        assertSame(Acl2Symbol.NIL, noteOf(cons));
    }

    @Test
    void aNoteUnderAKeywordEndsWithItsCall() {
        Acl2Value keyword = Acl2Symbol.makeKeyword("FAST");
        Acl2Value cons = Lisp.cons(tag, tag);
        LispCall.onThisStack(() -> LispArray.annotate(keyword, cons, tag));
        assertSame(Acl2Symbol.NIL, LispCall.onThisStack(() -> LispArray.annotation(keyword, cons)));
    }

    @Test
    void aNoteGoesWithItsCons() throws InterruptedException {
        Acl2Value[] note = {Lisp.cons(tag, tag)};
        WeakReference<Acl2Value> watched = new WeakReference<>(note[0]);
        LispCall.onThisStack(() -> LispArray.annotate(tag, Lisp.cons(tag, tag), note[0]));
        note[0] = null;
        assertTrue(watched.get() != null);
        for (int attempt = 0; attempt < 100 && watched.get() != null; attempt++) {
            System.gc();
            Thread.sleep(10);
            LispCall.onThisStack(() -> LispArray.annotate(tag, Lisp.cons(tag, tag), tag));
        }
        assertNull(watched.get());
    }
}
