package edu.kestrel.acl2.aij;

import static edu.kestrel.acl2.aij.Fixtures.call;
import static edu.kestrel.acl2.aij.Fixtures.deserialize;
import static edu.kestrel.acl2.aij.Fixtures.edgeValues;
import static edu.kestrel.acl2.aij.Fixtures.integer;
import static edu.kestrel.acl2.aij.Fixtures.iota;
import static edu.kestrel.acl2.aij.Fixtures.scaled;
import static edu.kestrel.acl2.aij.Fixtures.serialize;
import static edu.kestrel.acl2.aij.Fixtures.symbol;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.lang.reflect.Method;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** What needs a JVM of its own. {@link ProcessTest} runs each by its name. */
final class Scenarios {
    private static final long MEGABYTE = 1 << 20;

    private Scenarios() {}

    public static void main(String[] arguments) throws ReflectiveOperationException {
        Scenarios.class.getDeclaredMethod(arguments[0]).invoke(null);
    }

    static void firstCall() {
        assertEquals(iota(3), call("iota", integer(3)));
    }

    /** The checks of -Xcheck:jni that only warn show in this JVM's output. */
    static void everyKindOfJniCall() throws Exception {
        Acl2Value list = Acl2Value.fromList(edgeValues());
        assertEquals(list, deserialize(serialize(call("copy", list))));
        assertEquals(list, Acl2Value.read(call("greet", list).toLisp()));
        assertThrows(Acl2GuardViolationException.class, () -> call("half", list));
        assertThrows(Acl2InternalException.class, () -> Bridge.release(-1));
        assertNotEquals(List.of(), Acl2NativeFunction.execPkgImports("ACL2").toList());
        Thread.currentThread().interrupt();
        assertThrows(Acl2InterruptedException.class, () -> call("spin", list));
    }

    static void definePackages() throws Exception {
        List<Acl2Symbol> none = List.of();
        assertEquals("ACL2::LEN", Acl2Symbol.LEN.toString());
        assertThrows(IllegalArgumentException.class, () -> Acl2Symbol.makeAcl2("LEN"));
        assertThrows(
                IllegalStateException.class, () -> Acl2Package.define(Acl2PackageName.LISP, none));
        assertThrows(
                IllegalArgumentException.class,
                () -> Acl2Package.define(Acl2PackageName.KEYWORD, List.of(Acl2Symbol.T)));
        Acl2Package keyword = Acl2Package.define(Acl2PackageName.KEYWORD, none);
        Acl2Package.define(Acl2PackageName.LISP, none);
        Acl2Symbol keywordCar = Acl2Symbol.makeKeyword("CAR");
        for (Acl2Symbol second : Arrays.asList(keywordCar, Acl2Symbol.T, null)) {
            List<Acl2Symbol> imports = Arrays.asList(Acl2Symbol.T, second);
            assertThrows(
                    IllegalArgumentException.class,
                    () -> Acl2Package.define(Acl2PackageName.ACL2, imports));
        }
        Acl2Package.define(Acl2PackageName.ACL2, List.of(Acl2Symbol.T));
        assertSame(Acl2Symbol.T, Acl2Symbol.makeAcl2("T"));
        assertSame(keyword, Acl2Package.define(Acl2PackageName.KEYWORD, none));
        assertThrows(
                IllegalStateException.class, () -> Acl2Package.define(Acl2PackageName.ACL2, none));
        List<Acl2Symbol> twoCars = List.of(Acl2Symbol.CAR, keywordCar);
        Acl2Package.define(Acl2PackageName.make("P"), twoCars);
        assertSame(keywordCar, Acl2Symbol.make("P", "CAR"));
        assertEquals(twoCars, Acl2NativeFunction.execPkgImports("P").toList());
    }

    static void wrongNumberOfArguments() {
        Acl2Term call =
                Acl2FunctionCall.make(Acl2NamedFunction.make(Acl2Symbol.CAR), new Acl2Term[0]);
        Acl2NamedFunction.make(symbol("f")).define(new Acl2Symbol[0], call);
        assertEquals(
                "in ACL2::F: COMMON-LISP::CAR takes 1 argument(s), but is given 0",
                assertThrows(
                                IllegalStateException.class,
                                Acl2NamedFunction::validateAllFunctionCalls)
                        .getMessage());
    }

    static void dropLargeResults() throws IOException {
        for (int i = 0; i < 150; i++) {
            call("iota", integer(scaled(1_000_000)));
            call("boxed", integer(scaled(250_000)));
        }
        assertTrue(status("VmHWM") < 1024 * MEGABYTE, "peak: " + status("VmHWM"));
    }

    static void dropResultsWithoutCollecting() {
        Reference<Object> clearedByCollection = new WeakReference<>(new Object());
        for (int i = 0; i < 40; i++) {
            call("text", integer(23), Acl2String.make("x"));
        }
        assertFalse(clearedByCollection.refersTo(null));
        assertTrue(Bridge.countLiveBytes() >= 320 * MEGABYTE);
    }

    static void dropResultWhileIdle() throws Exception {
        Acl2Value text = call("text", integer(26), Acl2String.make("x"));
        assertTrue(Bridge.countLiveBytes() >= 64 * MEGABYTE);
        Thread firstReaper = findReapers().getFirst();
        firstReaper.join();
        findReapers().getFirst().interrupt();
        Reference.reachabilityFence(text);
        text = null;
        collectUntil(() -> Bridge.countLiveBytes() < 32 * MEGABYTE);
    }

    static void dropClassLoaders() throws Exception {
        List<ClassLoader> loaders = new ArrayList<>();
        for (int i = 0; i < 3; i++) {
            loaders.add(useNewClassLoader());
        }
        assertNotEquals(List.of(), findReapers());
        // This thread has a stack and a heap of each loader, which are gibibytes of address space.
        long addressSpace = status("VmSize");
        loaders.clear();
        collectUntil(() -> findReapers().isEmpty() && !hasTimerThread());
        collectUntil(() -> status("VmSize") < addressSpace - 3 * 1024 * MEGABYTE);
    }

    /** Makes a deep and a shallow call, and leaves a world in a static field. */
    private static ClassLoader useNewClassLoader() throws Exception {
        URL[] classes = {Acl2Value.class.getProtectionDomain().getCodeSource().getLocation()};
        try (URLClassLoader loader = new URLClassLoader(classes, null)) {
            Class<?> values = loader.loadClass(Acl2Value.class.getName());
            Class<?> calls = loader.loadClass(LispCall.class.getName());
            Object list = values.getMethod("read", String.class).invoke(null, "(1 2)");
            Object length = calls.getMethod("nativeFunction", String.class).invoke(null, "LEN");
            Object[] arguments = (Object[]) java.lang.reflect.Array.newInstance(values, 1);
            arguments[0] = list;
            Method call = length.getClass().getMethod("call", arguments.getClass());
            assertEquals("2", call.invoke(length, (Object) arguments).toString());
            Supplier<Object> code = () -> list;
            assertSame(list, calls.getMethod("onThisStack", Supplier.class).invoke(null, code));
            return loader;
        }
    }

    private static List<Thread> findReapers() {
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().equals("aij-reaper"))
                .toList();
    }

    private static boolean hasTimerThread() throws IOException {
        try (Stream<Path> tasks = Files.list(Path.of("/proc/self/task"))) {
            return tasks.anyMatch(Scenarios::isTimerThread);
        }
    }

    private static boolean isTimerThread(Path task) {
        try {
            return Files.readString(task.resolve("comm")).equals("aij-ticker\n");
        } catch (IOException _) {
            // The thread has ended.
            return false;
        }
    }

    /** Overlapping calls of shallow Java each leave a table on one cons. */
    static void leaveDuplicateAnnotations() {
        Acl2ConsPair cons = Acl2ConsPair.make(integer(1), integer(2));
        for (int i = 0; i < 8; i++) {
            ParkedNotes.leave(Acl2Symbol.LIST, cons, LispArray.make(8, integer(i), integer(0)));
        }
        System.gc();
        NoteKey key = new NoteKey(Acl2Symbol.LIST, cons, null);
        assertEquals(0, LispArray.length(8, ParkedNotes.take(key)));
        assertNull(ParkedNotes.take(key));
        Reference.reachabilityFence(cons);
    }

    /** The bound on attempts only ends a scenario that has failed. */
    private static void collectUntil(Callable<Boolean> condition) throws Exception {
        for (int attempt = 0; !condition.call(); attempt++) {
            assertTrue(attempt < 600, "the condition is still false");
            System.gc();
            Thread.sleep(100);
        }
    }

    static void exhaustSymbols() {
        Acl2Value.read("nil");
        String prefix = "S".repeat(1 << 20);
        assertThrows(
                Acl2HeapExhaustedException.class,
                () -> {
                    for (int i = 0; i < 150; i++) {
                        Acl2Symbol.makeKeyword(prefix + i);
                    }
                });
        assertSame(Acl2Symbol.makeKeyword(prefix + 0), Acl2Value.read(":" + prefix + 0));
        String message =
                assertThrows(IllegalArgumentException.class, () -> Acl2Value.read(prefix + "NEW"))
                        .getMessage();
        assertTrue(message.contains("cannot make the symbol"), message);
    }

    /** The first of these threads also loads the library, which must outlive it. */
    static void endThreads() throws Exception {
        for (int i = 0; i < 300; i++) {
            FutureTask<Acl2Value> task =
                    new FutureTask<>(() -> call("churn", integer(scaled(300_000))));
            Thread thread = new Thread(task);
            thread.start();
            thread.join();
            assertEquals(integer(scaled(300_000)), task.get());
        }
        assertTrue(status("VmRSS") < 300 * MEGABYTE, "resident: " + status("VmRSS"));
    }

    private static long status(String field) throws IOException {
        try (Stream<String> lines = Files.lines(Path.of("/proc/self/status"))) {
            String line = lines.filter(each -> each.startsWith(field)).findFirst().orElseThrow();
            return Long.parseLong(line.replaceAll("\\D", "")) * 1024;
        }
    }

    static void useSeveralClassLoaders() throws Exception {
        URL[] classes = {Acl2Value.class.getProtectionDomain().getCodeSource().getLocation()};
        for (int i = 0; i < 3; i++) {
            try (URLClassLoader loader = new URLClassLoader(classes, null)) {
                Method read =
                        loader.loadClass(Acl2Value.class.getName()).getMethod("read", String.class);
                assertEquals("(1 . ACL2::A)", read.invoke(null, "(1 . a)").toString());
            }
            System.gc();
        }
    }
}
