package edu.kestrel.acl2.aij;

import static edu.kestrel.acl2.aij.Fixtures.call;
import static edu.kestrel.acl2.aij.Fixtures.doubled;
import static edu.kestrel.acl2.aij.Fixtures.integer;
import static edu.kestrel.acl2.aij.Fixtures.iota;
import static edu.kestrel.acl2.aij.Fixtures.scaled;
import static edu.kestrel.acl2.aij.Fixtures.symbol;
import static edu.kestrel.acl2.aij.Fixtures.world;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;

class ConcurrencyTest {
    private static <T> List<T> together(ExecutorService pool, int tasks, Callable<T> task)
            throws Exception {
        try (pool) {
            List<T> results = new ArrayList<>();
            for (Future<T> result : pool.invokeAll(Collections.nCopies(tasks, task))) {
                results.add(result.get());
            }
            return results;
        }
    }

    @Test
    void threadsInternTheSameSymbols() throws Exception {
        CyclicBarrier start = new CyclicBarrier(8);
        List<List<Acl2Symbol>> results =
                together(
                        Executors.newFixedThreadPool(8),
                        8,
                        () -> {
                            start.await();
                            List<Acl2Symbol> symbols = new ArrayList<>();
                            for (int i = 0; i < 200_000; i++) {
                                symbols.add(symbol("raced-" + i));
                            }
                            return symbols;
                        });
        assertEquals(1, new HashSet<>(results).size());
    }

    /** All tasks write the same Java values, and look into the same native ones, at once. */
    private static void shareValues(ExecutorService pool, int tasks) throws Exception {
        List<Acl2Value> built = new ArrayList<>();
        List<Acl2Value> returned = new ArrayList<>();
        for (int i = 0; i < 200; i++) {
            built.add(doubled(i, iota(scaled(10 * i))));
            returned.add(call("double", integer(i), call("iota", integer(scaled(10 * i)))));
        }
        List<Integer> agreements =
                together(
                        pool,
                        tasks,
                        () -> {
                            int count = 0;
                            for (int i = 0; i < built.size(); i++) {
                                Acl2Value pair = call("cons", built.get(i), returned.get(i));
                                count +=
                                        pair.equals(
                                                        Acl2ConsPair.make(
                                                                returned.get(i), built.get(i)))
                                                ? 1
                                                : 0;
                                Thread.yield();
                            }
                            return count;
                        });
        assertEquals(Collections.nCopies(tasks, built.size()), agreements);
    }

    @Test
    void threadsShareValues() throws Exception {
        shareValues(Executors.newFixedThreadPool(8), 8);
    }

    @Test
    void virtualThreadsShareValuesAndCanBeInterrupted() throws Exception {
        shareValues(Executors.newVirtualThreadPerTaskExecutor(), 20);
        together(
                Executors.newVirtualThreadPerTaskExecutor(),
                20,
                () -> {
                    Thread.currentThread().interrupt();
                    return assertThrows(
                            Acl2InterruptedException.class, () -> call("spin", integer(0)));
                });
    }

    @Test
    void worldsHaveTheirOwnFunctions() {
        for (int i = 0; i < 20; i++) {
            Acl2World.Function other =
                    world("other", Acl2World.Guards.CHECK).function(symbol("version"));
            System.gc();
            assertEquals(integer(2), other.call());
            assertEquals(integer(1), call("version"));
        }
    }
}
