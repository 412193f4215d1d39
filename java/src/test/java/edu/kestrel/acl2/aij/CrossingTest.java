package edu.kestrel.acl2.aij;

import static edu.kestrel.acl2.aij.Fixtures.call;
import static edu.kestrel.acl2.aij.Fixtures.doubled;
import static edu.kestrel.acl2.aij.Fixtures.edgeValues;
import static edu.kestrel.acl2.aij.Fixtures.integer;
import static edu.kestrel.acl2.aij.Fixtures.iota;
import static edu.kestrel.acl2.aij.Fixtures.scaled;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;

/** Values arrive as they were sent, in both directions. */
class CrossingTest {
    @Test
    void everyKindCrosses() {
        for (Acl2Value value : edgeValues()) {
            assertEquals(value, call("same", value));
            assertEquals(
                    Acl2Value.makeList(value, value, value, value, value, value),
                    call("six", value, value, value, value, value, value));
        }
        Acl2Value all = Acl2Value.fromList(edgeValues());
        assertEquals(all, call("copy", all));
        assertEquals("(2 1)", call("swap", integer(1), integer(2)).toLisp());
    }

    /** Parts are drawn from earlier values, some of which have crossed or are still native. */
    @Test
    void randomGraphsCross() {
        Random random = new Random(1);
        for (int round = 0; round < 100; round++) {
            List<Acl2Value> pool = edgeValues();
            pool.add(Acl2String.make("s".repeat(random.nextInt(1200))));
            pool.add(Acl2Integer.make(new BigInteger(random.nextInt(9000), random)));
            int reach = 1 + random.nextInt(pool.size());
            for (int size = random.nextInt(600); size > 0; size--) {
                Acl2Value near = pool.get(pool.size() - 1 - random.nextInt(reach));
                Acl2Value any = pool.get(random.nextInt(pool.size()));
                Acl2Value pair =
                        random.nextBoolean()
                                ? Acl2ConsPair.make(near, any)
                                : Acl2ConsPair.make(any, near);
                if (random.nextInt(20) == 0) {
                    Acl2Value crossed =
                            call(
                                    "cons",
                                    ((Acl2ConsPair) pair).getCar(),
                                    ((Acl2ConsPair) pair).getCdr());
                    assertTrue(pair.equals(crossed), "round " + round);
                    pair = crossed;
                }
                pool.add(pair);
            }
            Acl2Value all = Acl2Value.fromList(pool);
            byte[] data = MessageWriter.export(all, true);
            Acl2Value fresh = MessageReader.decode(data);
            assertTrue(all.equals(fresh), "round " + round);
            assertEquals(all.hashCode(), fresh.hashCode());
        }
    }

    @Test
    void sharingIsKept() {
        assertEquals(integer(200), call("height", doubled(200, Acl2Symbol.T)));
        int height = 0;
        Acl2Value rest = call("double", integer(200), Acl2Symbol.T);
        for (; rest instanceof Acl2ConsPair pair; rest = pair.getCar()) {
            assertTrue(pair.getCar() == pair.getCdr());
            height++;
        }
        assertEquals(200, height);
    }

    @Test
    void aLargeAtomIsNotCopiedForEachReference() {
        for (Acl2Value atom :
                List.of(
                        Acl2String.make("x".repeat(1 << 20)),
                        Acl2Integer.make(BigInteger.ONE.shiftLeft(1 << 23)))) {
            Acl2Value list =
                    call("copy", Acl2Value.fromList(Collections.nCopies(scaled(100_000), atom)));
            Set<Acl2Value> distinct = Collections.newSetFromMap(new IdentityHashMap<>());
            distinct.addAll(list.toList());
            assertEquals(1, distinct.size());
            assertTrue(distinct.iterator().next().equals(atom));
        }
    }

    private static int wordsToPass(Acl2Value value) {
        MessageWriter message = new MessageWriter();
        message.write(value);
        return message.length;
    }

    @Test
    void aLargeArgumentCrossesAtMostTwice() {
        Acl2Value list = iota(10_000);
        assertEquals(integer(10_000), call("len", list));
        assertTrue(call("same", list) == list);
        assertEquals(1, wordsToPass(list));
        for (; list instanceof Acl2ConsPair pair; list = pair.getCdr()) {
            assertTrue(wordsToPass(list) < Wire.LARGE);
        }
    }

    @Test
    void aLargeResultStaysNative() {
        Acl2Value machine = call("start", integer(scaled(100_000)));
        Acl2Value text = call("text", integer(20), Acl2String.make("a"));
        assertEquals(1, wordsToPass(text));
        assertEquals(integer(1 << 20), call("length", text));
        assertEquals(1 << 20, ((Acl2String) text).getJavaString().length());
        for (int step = 0; step < 1000; step++) {
            assertEquals(integer(2 * step), ((Acl2ConsPair) machine).getCar());
            machine = call("tick", call("tick", machine));
        }
        assertTrue(wordsToPass(machine) < Wire.LARGE);
        assertTrue(iota(scaled(100_000)).equals(((Acl2ConsPair) machine).getCdr()));
    }

    /** Long new lists are kept in another form, up to their first large element. */
    @Test
    void longListsOfEveryKindCrossAndGoBack() {
        List<Acl2Value> elements = new ArrayList<>();
        Collections.nCopies(scaled(50_000) / 50, edgeValues()).forEach(elements::addAll);
        elements.add(iota(1000));
        elements.addAll(edgeValues());
        Acl2Value list = Acl2Value.fromList(elements);
        assertTrue(list.equals(call("copy", call("copy", list))));
        int length = scaled(50_000);
        for (Acl2Value tail : List.of(list, iota(2), Acl2String.ACL2, integer(1L << 60))) {
            Acl2Value result = call("iota-onto", integer(length), tail);
            Acl2Value rest = result;
            for (int i = 0; i < length; i++, rest = ((Acl2ConsPair) rest).getCdr()) {
                if (i % 4096 == 0 && i > length / 2) {
                    assertTrue(tail.equals(call("skip", integer(length - i), rest)));
                }
            }
            assertTrue(tail.equals(rest));
            assertTrue(tail.equals(call("skip", integer(length), result)));
        }
    }

    @Test
    void aPartOutlivesItsResult() {
        int length = scaled(100_000);
        Acl2Value tail = call("iota", integer(length));
        for (int i = 0; i < length / 2; i++) {
            tail = ((Acl2ConsPair) tail).getCdr();
            if (i % 10_000 == 0) {
                System.gc();
                call("iota", integer(length));
            }
        }
        assertEquals(iota(length).toList().subList(length / 2, length), tail.toList());
    }
}
