package boundary;

import edu.kestrel.acl2.aij.Acl2Field;
import edu.kestrel.acl2.aij.Acl2Integer;
import edu.kestrel.acl2.aij.Acl2Symbol;
import edu.kestrel.acl2.aij.Acl2Value;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Setup;

/** Stobjs and callbacks of deep code. Arrays are timed by the element. */
public class Stobjs extends Quick {
    private static final int MILLION = 1_000_000;
    private static final int CALLBACKS = 1000;

    private final Machine.StStobj st = new Machine.StStobj();
    private final Acl2Field.Array field = st.bytes();
    private final byte[] bytes = new byte[MILLION];

    @Setup
    public void prepare() {
        field.resize(MILLION);
        Machine.implement(Acl2Symbol.makeAcl2("ASK"), arguments -> arguments[0]);
    }

    @Benchmark
    public Acl2Value callThatReads() {
        return Machine.ACL2.total(st);
    }

    @Benchmark
    public Acl2Value callThatUpdates() {
        return Machine.ACL2.set_total(Acl2Integer.ONE, st);
    }

    @Benchmark
    public void setElement() {
        field.set(1, 2);
    }

    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void bytesIn() {
        field.write(0, bytes, 0, MILLION);
    }

    @Benchmark
    @OperationsPerInvocation(MILLION)
    public void bytesOut() {
        field.read(0, bytes, 0, MILLION);
    }

    @Benchmark
    @OperationsPerInvocation(CALLBACKS)
    public void callback() {
        Values.expect(1, Machine.ACL2.ask_often(Acl2Integer.make(CALLBACKS), Acl2Symbol.NIL));
    }
}
