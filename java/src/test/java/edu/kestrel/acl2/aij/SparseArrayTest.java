package edu.kestrel.acl2.aij;

import static edu.kestrel.acl2.aij.Fixtures.integer;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Shallow Java's arrays that are too large to allocate whole. */
class SparseArrayTest {
    private static final long LENGTH = 1L << 32;

    private static List<Long> readAround(int kind, Acl2Value array, long index) {
        return LongStream.rangeClosed(index - 1, index + 1)
                .mapToObj(at -> LispMath.toLong(LispArray.get(kind, array, at)))
                .toList();
    }

    private static Acl2Value resize(int kind, Acl2Value array, long length, long initial) {
        return LispArray.resize(kind, array, integer(length), integer(initial));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 8, 16, 32, 64, -32, -64})
    void eachKindHasItsInitialElementWhereverItIsNotWritten(int kind) {
        for (long initial : new long[] {0, 1}) {
            for (long index : new long[] {1, 4095, 4096, 1 << 24, 1L << 31, LENGTH, LENGTH + 7}) {
                Acl2Value array = LispArray.make(kind, integer(LENGTH + 9), integer(initial));
                LispArray.set(kind, array, index, integer(1 - initial));
                assertEquals(
                        List.of(initial, 1 - initial, initial), readAround(kind, array, index));
                assertEquals(LENGTH + 9, LispArray.length(kind, array));
            }
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 8, -64})
    void resizingKeepsTheElementsThatFit(int kind) {
        Acl2Value array = LispArray.make(kind, integer(100_000), integer(3));
        LispArray.set(kind, array, 99_999, integer(4));
        array = resize(kind, array, LENGTH, 5);
        LispArray.set(kind, array, 4_000_000_000L, integer(6));
        array = resize(kind, array, 2 * LENGTH, 5);
        assertEquals(List.of(3L, 4L, 5L), readAround(kind, array, 99_999));
        assertEquals(List.of(5L, 6L, 5L), readAround(kind, array, 4_000_000_000L));
        array = resize(kind, resize(kind, array, 4_000_000_000L, 5), LENGTH, 5);
        assertEquals(List.of(5L, 5L, 5L), readAround(kind, array, 4_000_000_000L));
        array = resize(kind, array, 200_000, 5);
        assertEquals(List.of(3L, 4L, 5L), readAround(kind, array, 99_999));
        assertEquals(List.of(3L, 3L, 3L), readAround(kind, array, 1));
    }

    @Test
    void aWrongIndexKindOrLengthIsRefused() {
        Acl2Value array = LispArray.make(8, integer(LENGTH), integer(0));
        for (long index : new long[] {-1, LENGTH, Long.MIN_VALUE}) {
            assertThrows(IllegalArgumentException.class, () -> LispArray.get8(array, index));
            assertThrows(IllegalArgumentException.class, () -> LispArray.set8(array, index, 0));
        }
        assertThrows(IllegalArgumentException.class, () -> LispArray.get16(array, LENGTH - 1));
        assertThrows(
                Acl2HeapExhaustedException.class,
                () -> LispArray.make(8, integer(1L << 50), integer(0)));
    }
}
