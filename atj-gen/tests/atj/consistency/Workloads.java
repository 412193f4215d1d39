import edu.kestrel.acl2.aij.*;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.ToIntFunction;

/** Makes each workload of the book fail many times, and checks its invariant after each failure. */
public final class Workloads {
    private static final List<Acl2Value> NAMES = listWorkloads();
    private static final int FIRST_REFUSABLE = NAMES.indexOf(Acl2Value.read("protected-export"));

    /** A check can probe a corrupt table for ever. */
    private static final long TIMEOUT_MINUTES = 10;

    private final int index;
    private Code.StoreStobj store;
    private Code.SpareStobj spare;
    private Code.BankStobj bank;
    private int refusalCount;

    private Workloads(int index) {
        this.index = index;
        createStobjs();
    }

    private static List<Acl2Value> listWorkloads() {
        Code.initialize();
        return Code.ACL2.get_workload_names().toList();
    }

    /** Needs the code whose calls of the runtime go through {@link Faults}. */
    public static void injectFaults() throws Exception {
        runEach(false, Workloads::failAtEachCall);
    }

    public static void interruptCalls() throws Exception {
        runEach(true, Workloads::interruptRepeatedly);
    }

    public static void exhaustHeap() throws Exception {
        // With a collection after every allocation, filling the heap takes too long.
        if (System.getenv("AIJ_GC_STRESS") == null) {
            Acl2Limits.setHeapBytes(1 << 20);
            runEach(false, Workloads::exhaustHeapRepeatedly);
        }
    }

    /** Runs {@code test}, which returns its number of failed calls, on each workload. */
    private static void runEach(boolean inParallel, ToIntFunction<Workloads> test)
            throws Exception {
        List<CompletableFuture<Integer>> results = new ArrayList<>();
        for (int index = 0; index < NAMES.size(); index++) {
            Workloads workload = new Workloads(index);
            results.add(
                    CompletableFuture.supplyAsync(
                            () -> test.applyAsInt(workload),
                            task -> Thread.ofPlatform().daemon().start(task)));
            if (!inParallel) {
                results.getLast().get(TIMEOUT_MINUTES, TimeUnit.MINUTES);
            }
        }
        int failureCount = 0;
        for (CompletableFuture<Integer> result : results) {
            failureCount += result.get(TIMEOUT_MINUTES, TimeUnit.MINUTES);
        }
        System.err.println(failureCount + " calls have failed");
        if (failureCount < 1000) {
            throw new AssertionError("only " + failureCount + " calls have failed");
        }
    }

    private int failAtEachCall() {
        int callNumber = 1;
        for (; !runUntilFault(callNumber); callNumber++) {
            // The next call starts with any repair, which must survive a failure too.
            if (callNumber % 2 == 0 && index < FIRST_REFUSABLE) {
                runUntilFault(callNumber / 2 % 50 + 1);
            }
            checkInvariant("a fault at call " + callNumber);
        }
        require(refusalCount > 0 || index < FIRST_REFUSABLE, "no fault was within an update");
        return callNumber - 1;
    }

    /** Returns whether the workload has ended before the call with this number. */
    private boolean runUntilFault(int callNumber) {
        Faults.failAt(callNumber);
        try {
            run(24, 0);
            return true;
        } catch (Acl2StackExhaustedException | OutOfMemoryError | Faults.InjectedException _) {
            return false;
        } finally {
            Faults.failAt(0);
        }
    }

    /** Native code reads the thread's status at the timer's next tick, wherever it is by then. */
    private int interruptRepeatedly() {
        int failureCount = 0;
        while (failureCount < 150) {
            Thread.currentThread().interrupt();
            try {
                run(1L << 50, 0);
            } catch (Acl2InterruptedException _) {
                failureCount++;
            }
            Thread.interrupted();
            checkInvariant("interrupt " + failureCount);
        }
        return failureCount;
    }

    /** Each call starts one cons further from the point where the heap is found to be exhausted. */
    private int exhaustHeapRepeatedly() {
        int fittingCount = 0;
        for (int step = 1 << 20; step > 0; step /= 2) {
            fittingCount += fitsHeap(0, fittingCount + step) ? step : 0;
        }
        int failureCount = 0;
        for (int freeCount = 0; freeCount < 120; freeCount++) {
            failureCount += fitsHeap(200, fittingCount - freeCount) ? 0 : 1;
            checkInvariant("exhaustion with room for " + freeCount + " conses");
        }
        return failureCount;
    }

    private boolean fitsHeap(long iterationCount, long liveCount) {
        try {
            run(iterationCount, liveCount);
            return true;
        } catch (Acl2HeapExhaustedException _) {
            return false;
        }
    }

    private void createStobjs() {
        store = new Code.StoreStobj();
        spare = new Code.SpareStobj();
        bank = new Code.BankStobj();
        Code.ACL2.prepare(store, spare);
    }

    private void run(long iterationCount, long liveCount) {
        Code.ACL2.run_workload(
                Acl2Integer.make(index),
                Acl2Integer.make(iterationCount),
                Acl2Integer.make(liveCount),
                store,
                spare,
                bank);
    }

    private void checkInvariant(String failure) {
        if (isRefused(failure)) {
            require(index >= FIRST_REFUSABLE, "refused after " + failure);
            require(isRefused(failure), "refused only once after " + failure);
            refusalCount++;
            createStobjs();
        }
    }

    private boolean isRefused(String failure) {
        try {
            Acl2Value holds =
                    Code.ACL2.check_workload(Acl2Integer.make(index), store, spare, bank).$0;
            require(holds != Acl2Symbol.NIL, "inconsistent after " + failure);
            return false;
        } catch (Acl2HardError error) {
            require(error.getMessage().contains("is invalid"), error.getMessage());
            return true;
        }
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new AssertionError(NAMES.get(index).toLisp() + ": " + message);
        }
    }
}
