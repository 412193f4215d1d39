package edu.kestrel.acl2.aij;

import java.lang.invoke.SwitchPoint;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;

/**
 * Notices that a call of shallow Java has been interrupted.
 *
 * <p>Reading the thread's status in each loop would slow a tight one by half. So the JIT compiles a
 * poll to nothing, until this thread first sees an interrupted call. Then it has to compile them
 * again, and from then on they read the status. The thread runs only while calls are being made.
 */
final class Interrupts extends Thread {
    private static final long TICK_NANOS = 10_000_000;
    private static final int IDLE_TICKS = 100;

    private static final SwitchPoint NONE_SO_FAR = new SwitchPoint();

    /** The threads that have been in a call within the last two ticks. It is also the lock. */
    private static final Set<CallState> WATCHED = new HashSet<>();

    private static boolean isWatching;

    private Interrupts() {
        super(null, null, "acl2-interrupts", 0, false);
        setDaemon(true);
        setContextClassLoader(null);
    }

    static boolean isPending() {
        return NONE_SO_FAR.hasBeenInvalidated() && Thread.currentThread().isInterrupted();
    }

    /** For a thread that has started a call, and finds that it is not being watched. */
    static void watch(CallState state) {
        synchronized (WATCHED) {
            if (!NONE_SO_FAR.hasBeenInvalidated()) {
                WATCHED.add(state);
                if (!isWatching) {
                    new Interrupts().start();
                    isWatching = true;
                }
            }
            state.isWatched = true;
        }
    }

    @Override
    public void run() {
        for (int idleTicks = 0; ; ) {
            Thread.interrupted();
            LockSupport.parkNanos(TICK_NANOS);
            synchronized (WATCHED) {
                WATCHED.removeIf(Interrupts::inspect);
                idleTicks = WATCHED.isEmpty() ? idleTicks + 1 : 0;
                if (idleTicks == IDLE_TICKS || NONE_SO_FAR.hasBeenInvalidated()) {
                    WATCHED.clear();
                    isWatching = false;
                    return;
                }
            }
        }
    }

    /**
     * Says whether to stop watching. A call that has only just started is seen on the next tick.
     */
    private static boolean inspect(CallState state) {
        if (!state.isInCall.get()) {
            boolean wasWarned = !state.isWatched;
            state.isWatched = false;
            return wasWarned;
        } else if (state.thread.isInterrupted()) {
            SwitchPoint.invalidateAll(new SwitchPoint[] {NONE_SO_FAR});
        }
        state.isWatched = true;
        return false;
    }
}
