package edu.kestrel.acl2.aij;

import static edu.kestrel.acl2.aij.Fixtures.doubled;
import static edu.kestrel.acl2.aij.Fixtures.integer;
import static edu.kestrel.acl2.aij.Fixtures.symbol;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Families of values that a weak hash maps to a few codes. */
class HashTest {
    private static final int BITS = 12;

    /**
     * Checks that nearly all of the distinct values for the numbers below 2^BITS differ in hash.
     */
    private static <T> void assertSpread(IntFunction<T> family, ToIntFunction<T> hash) {
        List<T> values = IntStream.range(0, 1 << BITS).mapToObj(family).toList();
        long hashCount = values.stream().mapToInt(hash).distinct().count();
        assertTrue(hashCount > values.size() - 8, hashCount + " distinct hashes");
    }

    /** Checks the public hash, and the one that the tables of shallow Java use. */
    private static void assertSpread(IntFunction<Acl2Value> family) {
        assertSpread(family, Acl2Value::hashCode);
        assertSpread(family, Marks::hash);
    }

    @Test
    void listsOfBitsDiffer() {
        assertSpread(n -> makeList(BITS, index -> integer(n >> index & 1)));
    }

    @Test
    void treesOfOneLeafDiffer() {
        assertSpread(n -> {
            Acl2Value tree = Acl2Value.makeList(integer(1));
            for (int index = 0; index < BITS; index++) {
                boolean goesLeft = (n >> index & 1) == 0;
                tree =
                        goesLeft
                                ? Acl2ConsPair.make(tree, integer(0))
                                : Acl2ConsPair.make(integer(0), tree);
            }
            return tree;
        });
    }

    /** A Thue-Morse block and its complement collide in any polynomial modulo a power of two. */
    @Test
    void listsOfThueMorseBlocksDiffer() {
        int blockLength = 128;
        assertSpread(n ->
                makeList(
                        BITS * blockLength,
                        index -> {
                            int parity = Integer.bitCount(index % blockLength);
                            return integer(parity + (n >> index / blockLength) & 1);
                        }));
    }

    @Test
    void smallPairsOfNumbersDiffer() {
        assertSpread(n -> Acl2ConsPair.make(integer(n / 64), integer(n % 64)));
        assertSpread(n -> Acl2Value.makeList(integer((long) (n / 64) << 32 | n % 64)));
        assertSpread(n -> Acl2Number.make(n / 64, n % 64 + 1));
        // Each denominator is a larger prime than any numerator.
        int[] primes = {521, 523, 541, 547, 557, 563, 569, 571};
        assertSpread(n -> Acl2Rational.make(n / 8 + 1, primes[n % 8]));
    }

    @Test
    void termsThatNestTheSameFunctionsDiffer() {
        assertSpread(
                n -> {
                    Acl2Term term = Acl2Variable.make(symbol("X"));
                    for (int index = 0; index < BITS; index++) {
                        Acl2Symbol name = symbol((n >> index & 1) == 0 ? "CAR" : "CDR");
                        term =
                                Acl2FunctionCall.make(
                                        Acl2NamedFunction.make(name), new Acl2Term[] {term});
                    }
                    return term;
                },
                Acl2Term::hashCode);
    }

    @Test
    void sharingDoesNotChangeAHash() {
        Acl2Value shared = doubled(14, integer(1));
        assertEquals(Acl2Value.read(shared.toLisp()).hashCode(), shared.hashCode());
        assertEquals(doubled(200, integer(1)).hashCode(), doubled(200, integer(1)).hashCode());
    }

    private static Acl2Value makeList(int length, IntFunction<Acl2Value> element) {
        return Acl2Value.fromList(IntStream.range(0, length).mapToObj(element).toList());
    }
}
