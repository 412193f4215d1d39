package edu.kestrel.acl2.aij;

import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Supplier;

/**
 * A thread with room for deep recursion in shallow Java. It stays for a second after a call.
 *
 * <p>Handing a call over takes longer than most calls, so a call first tries the caller's stack.
 * ACL2 functions have no effect but their output, so the second attempt only has to leave out what
 * the first one printed.
 */
final class LargeStack extends Thread {
    /** After a call this long, handing the next over is cheap beside a failed attempt. */
    private static final long LONG_CALL_NANOS = 2_000_000;

    private static final long IDLE_NANOS = 1_000_000_000;

    /** Each side waits busily for about as long as waking it would take. */
    private static final long SPIN_NANOS =
            Runtime.getRuntime().availableProcessors() > 1 ? 20_000 : 0;

    /** To report an overflow, HotSpot takes about this many times the stack's size in memory. */
    private static final long OVERFLOW_COST = 8;

    private static final long SMALLEST_BYTES = 1 << 20;

    /** Printing needs less stack than this many of the smallest frames. */
    private static final int PRINTING_FRAMES = 2048;

    private static final ConcurrentLinkedDeque<LargeStack> IDLE = new ConcurrentLinkedDeque<>();

    /** Whether the next call skips the first attempt. A race costs only time. */
    private static boolean isLikelyNeeded;

    private final long bytes;

    /** The caller sets it, and this thread clears it when the job is done. */
    private volatile Job<?> job;

    private volatile boolean isDismissed;

    private LargeStack(long bytes) {
        super(null, null, "acl2-large-stack", bytes, false);
        this.bytes = bytes;
        setDaemon(true);
    }

    static <T> T ifNeeded(Supplier<T> code) {
        CallState state = CallState.current();
        long printedBefore = state.messagesPrinted;
        boolean overflowed = false;
        if (!isLikelyNeeded) {
            try {
                return state.run(code);
            } catch (StackOverflowError _) {
                overflowed = true;
            }
        }
        long start = System.nanoTime();
        try {
            return run(code, state.messagesPrinted - printedBefore);
        } finally {
            isLikelyNeeded = overflowed || System.nanoTime() - start > LONG_CALL_NANOS;
        }
    }

    static <T> T run(Supplier<T> code, long messagesToSkip) {
        Job<T> job = new Job<>(code, messagesToSkip);
        // A platform thread needs no permit: the application has bounded the number of those.
        boolean needsPermit = Thread.currentThread().isVirtual();
        LargeStack thread = needsPermit ? acquireWithPermit() : idleOrNew();
        try {
            thread.job = job;
            LockSupport.unpark(thread);
            thread.await(job);
        } finally {
            if (needsPermit) {
                LargeStackPermits.release(thread);
            } else {
                thread.becomeIdle();
            }
        }
        if (job.failure instanceof StackOverflowError) {
            String message = "the stack limit of " + (thread.bytes >> 20) + " MiB is exhausted";
            throw new Acl2StackExhaustedException(message, null);
        } else if (job.failure instanceof Error error) {
            throw error;
        } else if (job.failure instanceof RuntimeException exception) {
            throw exception;
        } else if (job.failure != null) {
            throw new IllegalStateException("a call threw a checked exception", job.failure);
        }
        return job.result;
    }

    private static LargeStack acquireWithPermit() {
        try {
            return LargeStackPermits.acquire(LargeStack::idleOrNew);
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new Acl2InterruptedException("the call was interrupted", null);
        }
    }

    /** Offers this thread to the next caller, unless the last one has left it with a job. */
    void becomeIdle() {
        if (job == null) {
            IDLE.push(this);
        } else {
            isDismissed = true;
        }
    }

    /** Whether this thread's job is waiting for a lock or for another thread. */
    boolean isBlockedInCall() {
        return job != null && getState() != State.RUNNABLE;
    }

    private static LargeStack idleOrNew() {
        long bytes = Math.max(Acl2Limits.getStackBytes() / OVERFLOW_COST, SMALLEST_BYTES);
        for (LargeStack idle = IDLE.poll(); idle != null; idle = IDLE.poll()) {
            if (idle.bytes == bytes) {
                return idle;
            }
            idle.isDismissed = true;
            LockSupport.unpark(idle);
        }
        LargeStack thread = new LargeStack(bytes);
        try {
            thread.start();
        } catch (OutOfMemoryError _) {
            String message = "there is no room for a stack of " + (bytes >> 20) + " MiB";
            throw new Acl2StackExhaustedException(message, null);
        }
        return thread;
    }

    /** Counts a message, and says whether it is still to be printed. */
    static boolean isNewOutput() {
        if (Thread.currentThread() instanceof LargeStack thread
                && thread.job.messagesToSkip-- > 0) {
            return false;
        }
        // An overflow must come before the message is counted, or else after it is printed.
        descend(PRINTING_FRAMES);
        CallState.current().messagesPrinted++;
        return true;
    }

    private static int descend(int frames) {
        return frames == 0 ? 0 : descend(frames - 1) + 1;
    }

    /** Run by the caller, which passes an interrupt on and keeps its own status. */
    private void await(Job<?> given) {
        long start = System.nanoTime();
        while (job == given) {
            if (Thread.interrupted()) {
                given.isInterrupted = true;
                interrupt();
            } else if (System.nanoTime() - start < SPIN_NANOS) {
                Thread.onSpinWait();
            } else {
                LockSupport.park(this);
            }
        }
        if (given.isInterrupted) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void run() {
        while (awaitJob()) {
            runJob();
        }
    }

    /** Apart from {@link #run}, so that no frame keeps the job's values while the thread idles. */
    private void runJob() {
        Job<?> current = job;
        // The status may be left from an earlier job.
        Thread.interrupted();
        if (current.isInterrupted) {
            interrupt();
        }
        current.run();
        job = null;
        LockSupport.unpark(current.caller);
    }

    /** False if this thread is to end. */
    private boolean awaitJob() {
        long start = System.nanoTime();
        while (job == null) {
            long waited = System.nanoTime() - start;
            if (isDismissed || waited >= IDLE_NANOS && IDLE.remove(this)) {
                return false;
            } else if (waited < SPIN_NANOS) {
                Thread.onSpinWait();
            } else if (!Thread.interrupted()) {
                LockSupport.parkNanos(this, IDLE_NANOS);
            }
        }
        return true;
    }

    private static final class Job<T> {
        final Thread caller = Thread.currentThread();
        final Supplier<T> code;
        long messagesToSkip;
        volatile boolean isInterrupted;
        T result;
        Throwable failure;

        Job(Supplier<T> code, long messagesToSkip) {
            this.code = code;
            this.messagesToSkip = messagesToSkip;
        }

        void run() {
            try {
                Thread.currentThread().setContextClassLoader(caller.getContextClassLoader());
                result = CallState.current().run(code);
            } catch (Throwable thrown) {
                failure = thrown;
            }
        }
    }
}
