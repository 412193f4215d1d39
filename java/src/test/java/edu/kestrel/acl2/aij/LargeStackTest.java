package edu.kestrel.acl2.aij;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Virtual threads share a bounded number of large stacks. The timeout only ends a deadlock. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LargeStackTest {
    private static final int BOUND = LargeStackPermits.MAX_RUNNING;

    private static <T> CompletableFuture<T> startVirtual(Supplier<T> code) {
        return CompletableFuture.supplyAsync(code, Thread::startVirtualThread);
    }

    @Test
    void callersPastTheBoundWaitAndCanBeInterrupted() throws InterruptedException {
        AtomicInteger startedCount = new AtomicInteger();
        AtomicBoolean mayFinish = new AtomicBoolean();
        CountDownLatch boundReached = new CountDownLatch(BOUND);
        Supplier<Integer> spin =
                () -> {
                    startedCount.incrementAndGet();
                    boundReached.countDown();
                    while (!mayFinish.get()) {
                        Thread.yield();
                    }
                    return 1;
                };
        List<CompletableFuture<Integer>> calls = new ArrayList<>();
        try {
            for (int i = 0; i < 10 * BOUND; i++) {
                calls.add(startVirtual(() -> LispCall.onLargeStack(spin)));
            }
            boundReached.await();
            CompletableFuture<Thread> waiter = new CompletableFuture<>();
            CompletableFuture<Boolean> keepsStatus =
                    startVirtual(() -> {
                        waiter.complete(Thread.currentThread());
                        assertThrows(
                                Acl2InterruptedException.class,
                                () -> LispCall.onLargeStack(() -> 1));
                        return Thread.interrupted();
                    });
            while (waiter.join().getState() == Thread.State.RUNNABLE) {
                Thread.yield();
            }
            waiter.join().interrupt();
            assertTrue(keepsStatus.join());
            assertEquals(BOUND, startedCount.get());
            // A platform thread does not wait.
            assertEquals(2, LispCall.onLargeStack(() -> 2));
        } finally {
            mayFinish.set(true);
        }
        assertEquals(calls.size(), calls.stream().mapToInt(CompletableFuture::join).sum());
    }

    @Test
    void aCallThatWaitsForAnotherDoesNotDeadlock() {
        assertEquals(BOUND + 3, nestCalls(BOUND + 3));
    }

    /** Each call waits for the next, which another virtual thread makes, as a callback might. */
    private static int nestCalls(int depth) {
        return depth == 0
                ? 0
                : startVirtual(() -> LispCall.onLargeStack(() -> nestCalls(depth - 1) + 1)).join();
    }
}
