package boundary;

import edu.kestrel.acl2.aij.Acl2ConsPair;
import edu.kestrel.acl2.aij.Acl2Integer;
import edu.kestrel.acl2.aij.Acl2Symbol;
import edu.kestrel.acl2.aij.Acl2UndefinedPackageException;
import edu.kestrel.acl2.aij.Acl2Value;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Threads;

import java.util.concurrent.TimeUnit;

/** Calls and values in the steady state. Lists are timed by the element. */
public class Crossing extends Quick {
    private static final int THOUSAND = 1000;
    private static final int MILLION = 1_000_000;
    private static final int LEVELS = 200;

    private Acl2Symbol same;
    private Acl2Value seven;
    private Acl2Value pair;

    @Setup
    public void initialize() {
        Calls.initialize();
        same = Acl2Symbol.makeAcl2("SAME");
        seven = Acl2Integer.make(7);
        pair = Acl2ConsPair.make(seven, same);
    }

    @Benchmark
    public Acl2Value call() {
        return Calls.ACL2.same(seven);
    }

    @Benchmark
    public Acl2Value callByName() throws Acl2UndefinedPackageException {
        return Calls.call(same, new Acl2Value[] {seven});
    }

    @Benchmark
    public Acl2Value callWithPair() {
        return Calls.ACL2.same(pair);
    }

    // A list that has crossed does not cross again, so each call needs a new one.

    @State(Scope.Thread)
    public static class ShortList {
        Acl2Value list;

        @Setup(Level.Invocation)
        public void make() {
            list = Values.iota(THOUSAND);
        }
    }

    @State(Scope.Thread)
    public static class LongList {
        Acl2Value list;

        @Setup(Level.Invocation)
        public void make() {
            list = Values.iota(MILLION);
        }
    }

    @Benchmark
    @OperationsPerInvocation(THOUSAND)
    public void listInThousand(ShortList fresh) {
        Values.expect(1, Calls.ACL2.height(fresh.list));
    }

    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void listInMillion(LongList fresh) {
        Values.expect(1, Calls.ACL2.height(fresh.list));
    }

    @Benchmark
    @OperationsPerInvocation(THOUSAND)
    public void listOutThousand() {
        makeAndSum(THOUSAND);
    }

    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void listOutMillion() {
        makeAndSum(MILLION);
    }

    private static void makeAndSum(long length) {
        long sum = 0;
        for (Acl2Value element : Calls.ACL2.iota(Acl2Integer.make(length)).elements()) {
            sum += ((Acl2Integer) element).getJavaLong();
        }
        Values.expect(length * (length - 1) / 2, Acl2Integer.make(sum));
    }

    @Benchmark
    @OutputTimeUnit(TimeUnit.MICROSECONDS)
    public void sharedIn() {
        Acl2Value value = seven;
        for (int i = 0; i < LEVELS; i++) {
            value = Acl2ConsPair.make(value, value);
        }
        Values.expect(LEVELS, Calls.ACL2.height(value));
    }

    @Benchmark
    @OutputTimeUnit(TimeUnit.MICROSECONDS)
    public void sharedOut() {
        int height = 0;
        Acl2Value value = Calls.ACL2.double$(Acl2Integer.make(LEVELS), seven);
        for (; value instanceof Acl2ConsPair pair; value = pair.getCar()) {
            height++;
        }
        Values.expect(LEVELS, Acl2Integer.make(height));
    }

    @Benchmark
    @BenchmarkMode(Mode.Throughput)
    @OutputTimeUnit(TimeUnit.SECONDS)
    public void allocateOnOneThread() {
        Values.expect(MILLION, Calls.ACL2.churn(Acl2Integer.make(MILLION)));
    }

    @Benchmark
    @BenchmarkMode(Mode.Throughput)
    @OutputTimeUnit(TimeUnit.SECONDS)
    @Threads(2)
    public void allocateOnTwoThreads() {
        allocateOnOneThread();
    }
}
