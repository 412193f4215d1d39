package edu.kestrel.acl2.aij;

import static edu.kestrel.acl2.aij.Fixtures.call;
import static edu.kestrel.acl2.aij.Fixtures.deserialize;
import static edu.kestrel.acl2.aij.Fixtures.doubled;
import static edu.kestrel.acl2.aij.Fixtures.integer;
import static edu.kestrel.acl2.aij.Fixtures.iota;
import static edu.kestrel.acl2.aij.Fixtures.serialize;
import static edu.kestrel.acl2.aij.Fixtures.symbol;
import static edu.kestrel.acl2.aij.Fixtures.world;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each way for a call to fail is an exception, after which calls still work. */
class FailureTest {
    private final long stackLimit = Acl2Limits.getStackBytes();
    private final long heapLimit = Acl2Limits.getHeapBytes();
    private final PrintStream out = System.out;

    @AfterEach
    void theNextCallWorks() {
        System.setOut(out);
        Acl2Limits.setStackBytes(stackLimit);
        Acl2Limits.setHeapBytes(heapLimit);
        assertEquals(iota(100), call("iota", integer(100)));
    }

    private static <T extends Acl2EvaluationException> T fails(
            Class<T> type, String function, Acl2Value... arguments) {
        T failure = assertThrows(type, () -> call(function, arguments));
        assertSame(symbol(function), failure.getFunction());
        return failure;
    }

    @Test
    void guardViolation() throws Exception {
        Acl2GuardViolationException violation =
                fails(Acl2GuardViolationException.class, "half", integer(3));
        assertEquals(List.of(integer(3)), violation.getArguments());
        assertEquals("(IF (NATP N) (EVENP N) 'NIL)", violation.getGuard().toLisp());
        assertTrue(violation.getMessage().contains("(HALF 3)"), violation.getMessage());
        Object copy = deserialize(serialize(violation));
        assertEquals(violation.getGuard(), ((Acl2GuardViolationException) copy).getGuard());
        Acl2Value huge = doubled(200, iota(1000));
        assertTrue(
                huge.equals(
                        fails(Acl2GuardViolationException.class, "half", huge)
                                .getArguments()
                                .get(0)));
    }

    @Test
    void guardsCanBeIgnored() {
        Acl2World logic = world("calls", Acl2World.Guards.IGNORE);
        assertEquals("3/2", logic.function(symbol("half")).call(integer(3)).toLisp());
    }

    @Test
    void hardError() {
        Acl2HardError error = fails(Acl2HardError.class, "complain", iota(2));
        assertSame(symbol("complain"), error.getContext());
        assertTrue(error.getMessage().contains("No good: (0 1)"), error.getMessage());
    }

    @Test
    void undefinedPackage() {
        Acl2Value[] name = {Acl2String.make("NONE")};
        assertThrows(
                Acl2UndefinedPackageException.class,
                () -> Fixtures.CALLS.call(symbol("witness"), name));
        Throwable unchecked =
                assertThrows(Acl2EvaluationException.class, () -> call("witness", name));
        assertInstanceOf(Acl2UndefinedPackageException.class, unchecked.getCause());
    }

    @Test
    void undefinedFunction() {
        assertThrows(IllegalStateException.class, () -> call("no-such-function"));
    }

    @Test
    void endlessRecursion() {
        fails(Acl2StackExhaustedException.class, "sink", integer(0));
    }

    @Test
    void theStackLimitCanBeSet() {
        assertEquals(integer(0), call("depth", integer(5_000_000)));
        Acl2Limits.setStackBytes(1 << 20);
        fails(Acl2StackExhaustedException.class, "depth", integer(5_000_000));
        assertThrows(IllegalArgumentException.class, () -> Acl2Limits.setStackBytes(-1));
    }

    @Test
    void endlessAllocation() {
        Acl2Limits.setHeapBytes(1 << 20);
        fails(Acl2HeapExhaustedException.class, "hoard", Acl2Symbol.NIL);
        fails(Acl2HeapExhaustedException.class, "text", integer(40), Acl2String.ACL2);
    }

    @Test
    void hugeInteger() {
        fails(Acl2HeapExhaustedException.class, "power", integer(10), integer(1L << 50));
    }

    @Test
    void interruptStopsATightLoop() throws Exception {
        FutureTask<Boolean> task =
                new FutureTask<>(() -> {
                    fails(Acl2InterruptedException.class, "spin", integer(0));
                    return Thread.interrupted() && call("same", Acl2Symbol.T) == Acl2Symbol.T;
                });
        Thread thread = new Thread(task);
        thread.setDaemon(true);
        thread.start();
        Thread.sleep(50);
        thread.interrupt();
        assertTrue(task.get(1, TimeUnit.MINUTES));
    }

    @Test
    void panic() {
        assertThrows(Acl2InternalException.class, () -> Bridge.fetch(Integer.MAX_VALUE, 1));
        assertThrows(
                Acl2InternalException.class, () -> Bridge.export(new long[] {Wire.CELL}, 1, false));
    }

    private static void printTo(Runnable onByte, ByteArrayOutputStream copy) {
        System.setOut(
                new PrintStream(
                        new OutputStream() {
                            @Override
                            public void write(int code) {
                                onByte.run();
                                copy.write(code);
                            }
                        }));
    }

    @Test
    void printingMayCallBackIn() {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        printTo(() -> call("iota", integer(1000)), printed);
        assertEquals(iota(3), call("greet", iota(3)));
        assertEquals("Hello, (0 1 2).\n", printed.toString(StandardCharsets.ISO_8859_1));
    }

    @Test
    void anExceptionFromPrintingPassesThrough() {
        printTo(() -> integer(1L << 40).getJavaInt(), new ByteArrayOutputStream());
        assertThrows(ArithmeticException.class, () -> call("greet", iota(3)));
    }

    @Test
    void damagedWorld(@TempDir Path folder) throws IOException {
        byte[] data = Fixtures.worldData("other");
        Path file = Files.write(folder.resolve("a.world"), data);
        assertEquals(integer(2), Acl2World.load(file).function(symbol("version")).call());
        Files.write(file, Arrays.copyOf(data, data.length / 2));
        String message = assertThrows(IOException.class, () -> Acl2World.load(file)).getMessage();
        assertTrue(message.startsWith(file + ": "), message);
    }
}
