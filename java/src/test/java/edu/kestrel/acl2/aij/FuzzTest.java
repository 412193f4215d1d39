package edu.kestrel.acl2.aij;

import static edu.kestrel.acl2.aij.Fixtures.deserialize;
import static edu.kestrel.acl2.aij.Fixtures.serialize;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.InvalidObjectException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.zip.CRC32;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Damaged messages and serialised values give a value or a refusal. -Dfuzz=N makes N of each. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FuzzTest {
    private static final int CASES = Integer.getInteger("fuzz", 10_000);

    private final List<Acl2Value> atoms = Fixtures.edgeValues();

    /** A value with sharing, which is sometimes large enough for handles. */
    private Acl2Value value(Random random) {
        List<Acl2Value> parts = new ArrayList<>(List.of(Acl2Symbol.NIL));
        for (int count = random.nextInt(random.nextInt(8) == 0 ? 300 : 12); count >= 0; count--) {
            Acl2Value last = parts.getLast();
            List<Acl2Value> choices = random.nextInt(4) == 0 ? parts : atoms;
            Acl2Value other = choices.get(random.nextInt(choices.size()));
            boolean nests = random.nextInt(4) == 0;
            parts.add(nests ? Acl2ConsPair.make(last, other) : Acl2ConsPair.make(other, last));
        }
        return parts.getLast();
    }

    @Test
    void damagedMessages() {
        int refused = 0;
        for (int seed = 0; seed < CASES; seed++) {
            Random random = new Random(seed);
            MessageWriter message = new MessageWriter();
            message.write(value(random));
            long[] words = Arrays.copyOf(message.words, message.length);
            for (int count = random.nextInt(3); count >= 0; count--) {
                damage(words, random);
            }
            int length = random.nextInt(8) == 0 ? random.nextInt(words.length) : words.length;
            try {
                Bridge.export(words, length, true);
                int[] kept = Bridge.keep(words, 0, length);
                for (int i = 1; i < kept.length; i += 2) {
                    Bridge.release(kept[i]);
                }
            } catch (Acl2InternalException refusal) {
                assertEquals(
                        "the words from Java are not a value",
                        refusal.getMessage(),
                        "seed " + seed);
                refused++;
            }
        }
        assertBothOutcomes(refused);
    }

    private static void damage(long[] words, Random random) {
        int at = random.nextInt(words.length);
        switch (random.nextInt(4)) {
            case 0 -> words[at] ^= 1L << random.nextInt(random.nextBoolean() ? 12 : Long.SIZE);
            case 1 -> words[at] = words[random.nextInt(words.length)];
            case 2 ->
                    words[at] =
                            (long) (random.nextInt(words.length + 2) - 2) << 6 | random.nextInt(64);
            default -> words[at] = random.nextLong();
        }
    }

    @Test
    void damagedSerialisedValues() throws Exception {
        int refused = 0;
        for (int seed = 0; seed < CASES; seed++) {
            Random random = new Random(seed);
            byte[] data = MessageWriter.export(value(random), true);
            // The magic and the checksum stay right, or nothing else would be read.
            int content = data.length - Integer.BYTES;
            for (int count = random.nextInt(3); count >= 0; count--) {
                int bits = random.nextBoolean() ? 1 << random.nextInt(8) : random.nextInt();
                data[4 + random.nextInt(content - 4)] ^= (byte) bits;
            }
            CRC32 checksum = new CRC32();
            checksum.update(data, 0, content);
            ByteBuffer.wrap(data)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .putInt(content, (int) checksum.getValue());
            try {
                Acl2Value read = (Acl2Value) deserialize(serialize(new SerializedValue(data)));
                Object again = deserialize(serialize(read));
                assertTrue(
                        read.equals(again) && read.hashCode() == again.hashCode(), "seed " + seed);
            } catch (InvalidObjectException _) {
                refused++;
            }
        }
        assertBothOutcomes(refused);
    }

    private static void assertBothOutcomes(int refused) {
        assertTrue(refused > CASES / 20 && refused < CASES - CASES / 20, refused + " refused");
    }
}
