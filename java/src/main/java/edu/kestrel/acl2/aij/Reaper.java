package edu.kestrel.acl2.aij;

import static java.lang.invoke.MethodType.methodType;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;
import java.lang.invoke.MethodHandles;
import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;

/**
 * The thread that runs each reference in {@link #QUEUE}, until this class's loader is collected.
 *
 * <p>A thread that runs this library's code keeps the loader alive, and so would never end. So
 * after an idle second the thread is replaced by one whose loop is composed only of the JDK's
 * method handles. Composing them takes longer than a short program runs.
 */
final class Reaper implements Runnable {
    /** Each reference that is registered here is a {@link Runnable}. */
    static final ReferenceQueue<Object> QUEUE = new ReferenceQueue<>();

    private static final long IDLE_TIMEOUT_MILLIS = 1000;

    private Reaper() {}

    static void start() {
        startThread(new Reaper());
    }

    private static void startThread(Runnable loop) {
        Thread thread = new Thread(null, loop, "aij-reaper", 0, false);
        thread.setDaemon(true);
        thread.setContextClassLoader(null);
        thread.start();
    }

    @Override
    public void run() {
        while (true) {
            try {
                Reference<?> collected = QUEUE.remove(IDLE_TIMEOUT_MILLIS);
                if (collected == null) {
                    startThread(composeLoop());
                    return;
                }
                ((Runnable) collected).run();
            } catch (InterruptedException | OutOfMemoryError _) {
                // Neither is a reason to leave the remaining handles unreleased.
                Thread.yield();
            } catch (ReflectiveOperationException impossible) {
                throw new AssertionError(impossible);
            }
        }
    }

    /** The loop of {@link #run}, which ends when it dequeues a weak reference to this class. */
    private static Runnable composeLoop() throws ReflectiveOperationException {
        MethodHandles.Lookup lookup = MethodHandles.publicLookup();
        MethodHandle remove =
                lookup.findVirtual(ReferenceQueue.class, "remove", methodType(Reference.class))
                        .bindTo(QUEUE);
        MethodHandle isUnloaded =
                lookup.findVirtual(Object.class, "equals", methodType(boolean.class, Object.class))
                        .bindTo(new WeakReference<Object>(Reaper.class, QUEUE));
        MethodHandle run =
                lookup.findVirtual(Runnable.class, "run", methodType(void.class))
                        .asType(methodType(void.class, Object.class));
        MethodHandle proceed = MethodHandles.constant(boolean.class, true);
        MethodHandle process =
                MethodHandles.guardWithTest(
                        isUnloaded,
                        MethodHandles.empty(isUnloaded.type()),
                        MethodHandles.filterReturnValue(run, proceed));
        MethodHandle step =
                MethodHandles.filterReturnValue(remove.asType(methodType(Object.class)), process);
        step = resumeAfter(InterruptedException.class, step, proceed);
        step = resumeAfter(OutOfMemoryError.class, step, proceed);
        MethodHandle loop =
                MethodHandles.whileLoop(null, step, MethodHandles.empty(methodType(void.class)));
        return MethodHandleProxies.asInterfaceInstance(Runnable.class, loop);
    }

    private static MethodHandle resumeAfter(
            Class<? extends Throwable> type, MethodHandle step, MethodHandle handler) {
        return MethodHandles.catchException(
                step, type, MethodHandles.dropArguments(handler, 0, type));
    }
}
