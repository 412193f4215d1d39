package edu.kestrel.acl2.aij;

import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Supplier;

/**
 * Bounds the number of {@link LargeStack} threads that work for virtual threads.
 *
 * <p>A caller past the bound waits, with no platform thread. A running call may itself be waiting
 * for such a caller, in a callback or in {@link System#out}. So while every thread that has a
 * permit is blocked, one more is admitted at each check.
 */
final class LargeStackPermits {
    /** More than the cores, so that a few long calls do not keep the short ones waiting. */
    static final int MAX_RUNNING = Math.max(16, Runtime.getRuntime().availableProcessors());

    private static final long CHECK_INTERVAL_MILLIS = 50;

    /** Queues the callers, so that only the first checks for blocked threads. */
    private static final ReentrantLock QUEUE = new ReentrantLock(true);

    private static final ReentrantLock LOCK = new ReentrantLock();
    private static final Condition RELEASED = LOCK.newCondition();

    /** The threads that have a permit. {@link #LOCK} guards it. */
    private static final Set<LargeStack> HOLDERS = new HashSet<>();

    private LargeStackPermits() {}

    /** Waits for a permit, and gives it to the thread that {@code source} then supplies. */
    static LargeStack acquire(Supplier<LargeStack> source) throws InterruptedException {
        QUEUE.lockInterruptibly();
        LOCK.lock();
        try {
            while (HOLDERS.size() >= MAX_RUNNING) {
                boolean isSignalled = RELEASED.await(CHECK_INTERVAL_MILLIS, TimeUnit.MILLISECONDS);
                if (!isSignalled && HOLDERS.stream().allMatch(LargeStack::isBlockedInCall)) {
                    break;
                }
            }
            LargeStack thread = source.get();
            HOLDERS.add(thread);
            return thread;
        } finally {
            LOCK.unlock();
            QUEUE.unlock();
        }
    }

    /** Takes back the permit of {@code thread}, and makes it idle before the next caller looks. */
    static void release(LargeStack thread) {
        LOCK.lock();
        try {
            HOLDERS.remove(thread);
            thread.becomeIdle();
            RELEASED.signal();
        } finally {
            LOCK.unlock();
        }
    }
}
