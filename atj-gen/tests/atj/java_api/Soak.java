import edu.kestrel.acl2.aij.Acl2Symbol;
import edu.kestrel.acl2.aij.Acl2Value;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;

/**
 * Runs each Exercise on eight threads, which come and go, as do the class loaders of the generated
 * code. It fails if anything is in greater use after the last rounds than after the middle ones.
 *
 * <p>The arguments are a number of seconds, a number of rounds, and the folder of the classes.
 */
public final class Soak {
    private static final int THREADS = 8;
    private static final int LEAST_STEPS_OF_A_ROUND = 300;
    private static final int STEPS_OF_A_THREAD = 30;
    private static final int STEPS_OF_A_LOADER = 2000;

    private static final String[] MEASURES = {
        "resident MB", "heap MB", "mappings", "threads", "classes"
    };

    /** HotSpot compiles and unloads when it likes, and allocators keep some memory. */
    private static final long[] SLACK = {32, 4, 60, 4, 100};

    private final URL[] classes;
    private final AtomicLong steps = new AtomicLong();
    private final AtomicLong loaders = new AtomicLong();
    private final AtomicReferenceArray<Acl2Value> shared = new AtomicReferenceArray<>(16);
    private volatile List<BiConsumer<Random, AtomicReferenceArray<Acl2Value>>> exercises;

    private Soak(URL classes) {
        this.classes = new URL[] {classes};
    }

    /** Prints what is in use after each round. */
    public static void main(String[] arguments) throws Exception {
        int rounds = Integer.parseInt(arguments[1]);
        long nanos = Long.parseLong(arguments[0]) * 1_000_000_000 / rounds;
        Soak soak = new Soak(Path.of(arguments[2]).toUri().toURL());
        long[][] used = new long[rounds][];
        System.out.println(Arrays.toString(MEASURES));
        for (int round = 0; round < rounds; round++) {
            soak.round(System.nanoTime() + nanos);
            used[round] = measure();
            System.out.println(Arrays.toString(used[round]));
        }
        System.out.println(soak.steps + " steps, " + soak.loaders + " class loaders");
        for (int at = 0; at < MEASURES.length; at++) {
            long growth =
                    least(used, rounds * 2 / 3, rounds, at)
                            - least(used, rounds / 3, rounds * 2 / 3, at);
            if (growth > SLACK[at]) {
                throw new AssertionError(MEASURES[at] + " grew by " + growth);
            }
        }
    }

    private static long least(long[][] used, int from, int to, int measure) {
        return Arrays.stream(used, from, to).mapToLong(row -> row[measure]).min().orElseThrow();
    }

    private void round(long deadline) throws Exception {
        clearShared();
        load();
        long least = steps.get() + LEAST_STEPS_OF_A_ROUND;
        List<FutureTask<Void>> lanes = new ArrayList<>();
        for (int lane = 0; lane < THREADS; lane++) {
            lanes.add(
                    start(() -> {
                        while (System.nanoTime() < deadline || steps.get() < least) {
                            start(this::work).get();
                        }
                        return null;
                    }));
        }
        for (FutureTask<Void> lane : lanes) {
            lane.get();
        }
        exercises = null;
        clearShared();
    }

    private void clearShared() {
        for (int slot = 0; slot < shared.length(); slot++) {
            shared.set(slot, Acl2Symbol.NIL);
        }
    }

    private static FutureTask<Void> start(Callable<Void> work) {
        FutureTask<Void> task = new FutureTask<>(work);
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        return task;
    }

    private Void work() throws Exception {
        for (int i = 0; i < STEPS_OF_A_THREAD; i++) {
            long step = steps.incrementAndGet();
            if (step % STEPS_OF_A_LOADER == 0) {
                load();
            }
            Random random = new Random(step * 0x9E3779B97F4A7C15L);
            exercises.get(random.nextInt(2)).accept(random, shared);
        }
        return null;
    }

    /** Replaces the generated classes, as a server does that deploys an application again. */
    @SuppressWarnings("unchecked")
    private void load() throws ReflectiveOperationException {
        ClassLoader loader = new URLClassLoader(classes, Soak.class.getClassLoader());
        List<BiConsumer<Random, AtomicReferenceArray<Acl2Value>>> loaded = new ArrayList<>();
        for (String name : List.of("deep.Exercise", "shallow.Exercise")) {
            Object exercise = loader.loadClass(name).getConstructor().newInstance();
            loaded.add((BiConsumer<Random, AtomicReferenceArray<Acl2Value>>) exercise);
        }
        exercises = loaded;
        loaders.incrementAndGet();
    }

    private static long[] measure() throws IOException, InterruptedException {
        // What one collection lets the reaper release may be all that keeps more alive.
        for (int i = 0; i < 2; i++) {
            System.gc();
            Thread.sleep(100);
        }
        return new long[] {
            status("RssAnon:") >> 10,
            ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() >> 20,
            Files.readAllLines(Path.of("/proc/self/maps")).size(),
            status("Threads:"),
            ManagementFactory.getClassLoadingMXBean().getLoadedClassCount()
        };
    }

    private static long status(String field) throws IOException {
        List<String> lines = Files.readAllLines(Path.of("/proc/self/status"));
        lines.removeIf(line -> !line.startsWith(field));
        return Long.parseLong(lines.get(0).replaceAll("\\D", ""));
    }
}
