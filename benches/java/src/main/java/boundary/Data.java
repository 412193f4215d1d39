package boundary;

import edu.kestrel.acl2.aij.Acl2Symbol;
import edu.kestrel.acl2.aij.Acl2Value;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Interning, comparing, reading, printing and serialising, on the texts that Criterion has. */
public class Data extends Quick {
    private long fresh;

    @State(Scope.Thread)
    public static class Sample {
        @Param({"small", "code", "fixnums", "million-digits"})
        public String sample;

        String text;
        Acl2Value value;
        Acl2Value copy;
        byte[] bytes;

        @Setup
        public void make() throws IOException, ClassNotFoundException {
            text = text(sample);
            value = Acl2Value.read(text);
            copy = Acl2Value.read(text);
            bytes = new Data().encode(this);
            if (!new Data().decode(this).equals(copy)) {
                throw new AssertionError("serialising has changed " + sample);
            }
        }
    }

    private static String text(String sample) {
        String function =
                "(defun walk-%1$d (tree depth) (declare (xargs :guard (natp depth))) (if (atom tree)"
                        + " (list \"leaf %1$d\" #\\x %1$d) (walk-%1$d (cdr tree) (+ depth 1/2))))";
        return switch (sample) {
            case "small" -> "(a (b 1) \"c\")";
            case "code" -> list(5000, n -> String.format(function, n));
            case "fixnums" -> list(100_000, n -> n * 7919 + " ");
            default -> "1234567890".repeat(100_000);
        };
    }

    private static String list(int length, IntFunction<String> element) {
        return IntStream.range(0, length)
                .mapToObj(element)
                .collect(Collectors.joining("", "(", ")"));
    }

    @Setup
    public void definePackages() {
        Calls.initialize();
    }

    @Benchmark
    public Acl2Symbol internKnown() {
        return Acl2Symbol.makeAcl2("BINARY-APPEND");
    }

    @Benchmark
    public Acl2Symbol internNew() {
        return Acl2Symbol.makeKeyword(Long.toString(fresh++));
    }

    @Benchmark
    public boolean equal(Sample given) {
        return given.value.equals(given.copy);
    }

    @Benchmark
    public int compare(Sample given) {
        return given.value.compareTo(given.copy);
    }

    @Benchmark
    public int hash(Sample given) {
        return given.value.hashCode();
    }

    @Benchmark
    public Acl2Value read(Sample given) {
        return Acl2Value.read(given.text);
    }

    @Benchmark
    public String print(Sample given) {
        return given.value.toLisp();
    }

    @Benchmark
    public byte[] encode(Sample given) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(given.value);
        }
        return bytes.toByteArray();
    }

    @Benchmark
    public Object decode(Sample given) throws IOException, ClassNotFoundException {
        return new ObjectInputStream(new ByteArrayInputStream(given.bytes)).readObject();
    }
}
