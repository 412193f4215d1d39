package edu.kestrel.acl2.aij;

import java.util.IdentityHashMap;
import java.util.Map;

/**
 * Hashes of values that have parts, which are the same in every JVM.
 *
 * <p>That of a cons is {@code mix(car's) + BASE * cdr's}, modulo a prime. So a list is a polynomial
 * that is summed from its front, with no stack. Modulo a power of two, some pairs of lists would
 * collide for every base.
 */
final class Hashing {
    private static final int MODULUS_BITS = 61;
    private static final long MODULUS = (1L << MODULUS_BITS) - 1;
    private static final long BASE = 0x1E37_79B9_7F4A_7C15L;

    private Hashing() {}

    /** The hash of an ordered pair whose parts have the hashes {@code first} and {@code second}. */
    static int combine(long first, long second) {
        return (int) mix(mix(first) + second);
    }

    /** The hash of the sequence {@code parts}. */
    static int combineAll(Object[] parts) {
        int hash = 0;
        for (Object part : parts) {
            hash = combine(hash, part.hashCode());
        }
        return hash;
    }

    /** The bits that stand for {@code atom} in the hash of a value that contains it. */
    static long getAtomBits(Acl2Value atom) {
        // The hashCode of an integer is BigInteger's, which adds up its two halves.
        return LispMath.isLong(atom) ? LispMath.toLong(atom) : mix(atom.hashCode());
    }

    static int hash(Acl2ConsPair root) {
        SharingProbe probe = new SharingProbe();
        Map<Acl2ConsPair, Long> known = null;
        Frame frame = null;
        Acl2Value rest = root;
        // The hash of the current list is `sum + weight * rest's`.
        long sum = 0;
        long weight = 1;
        while (true) {
            Long remembered = null;
            while (rest instanceof Acl2ConsPair pair) {
                if (probe.isDue()) {
                    known = known != null ? known : new IdentityHashMap<>();
                    remembered = known.get(pair);
                    if (remembered != null) {
                        probe.foundSharing();
                        break;
                    }
                    frame = new Frame(pair, false, sum, weight, frame);
                    sum = 0;
                    weight = 1;
                }
                Acl2Value car = pair.getCar();
                if (car instanceof Acl2ConsPair) {
                    frame = new Frame(pair, true, sum, weight, frame);
                    sum = 0;
                    weight = 1;
                    rest = car;
                } else {
                    sum = multiplyAdd(weight, mix(getAtomBits(car)), sum);
                    weight = multiplyAdd(weight, BASE, 0);
                    rest = pair.getCdr();
                }
            }
            long restHash = remembered != null ? remembered : mix(~getAtomBits(rest));
            long hash = multiplyAdd(weight, restHash, sum);
            for (; frame != null && !frame.inCar; frame = frame.outer) {
                known.put(frame.pair, hash);
                hash = multiplyAdd(frame.weight, hash, frame.sum);
            }
            if (frame == null) {
                return (int) mix(hash);
            }
            sum = multiplyAdd(frame.weight, mix(hash), frame.sum);
            weight = multiplyAdd(frame.weight, BASE, 0);
            rest = frame.pair.getCdr();
            frame = frame.outer;
        }
    }

    /** The top 61 bits of SplitMix64's output for the state {@code bits}. */
    private static long mix(long bits) {
        long mixed = bits + 0x9E37_79B9_7F4A_7C15L;
        mixed = (mixed ^ mixed >>> 30) * 0xBF58_476D_1CE4_E5B9L;
        mixed = (mixed ^ mixed >>> 27) * 0x94D0_49BB_1331_11EBL;
        return (mixed ^ mixed >>> 31) >>> Long.SIZE - MODULUS_BITS;
    }

    /** {@code x * y + addend} modulo {@link #MODULUS}, for operands from 0 to that. */
    private static long multiplyAdd(long x, long y, long addend) {
        long low = x * y;
        long high = Math.multiplyHigh(x, y) << Long.SIZE - MODULUS_BITS | low >>> MODULUS_BITS;
        long total = high + (low & MODULUS) + addend;
        total = (total & MODULUS) + (total >>> MODULUS_BITS);
        return total >= MODULUS ? total - MODULUS : total;
    }

    /** A cons that waits for the hash of its car, or for its own to be remembered. */
    private record Frame(Acl2ConsPair pair, boolean inCar, long sum, long weight, Frame outer) {}
}
