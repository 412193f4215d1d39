import edu.kestrel.acl2.aij.Acl2ConsPair;
import edu.kestrel.acl2.aij.Acl2EvaluationException;
import edu.kestrel.acl2.aij.Acl2GuardViolationException;
import edu.kestrel.acl2.aij.Acl2InterruptedException;
import edu.kestrel.acl2.aij.Acl2Integer;
import edu.kestrel.acl2.aij.Acl2Symbol;
import edu.kestrel.acl2.aij.Acl2Value;
import java.util.Random;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiConsumer;

/** One random use of the class Code, with its result checked. Any number of threads may call it. */
public final class Exercise extends Checks
        implements BiConsumer<Random, AtomicReferenceArray<Acl2Value>> {
    private static final int LENGTH_BITS = System.getenv("AIJ_GC_STRESS") == null ? 17 : 8;

    /** Stobjs that pass from thread to thread. Each has the sum of its bytes as its total. */
    private final ArrayBlockingQueue<Code.StStobj> idle = new ArrayBlockingQueue<>(4);

    /** A stobj that threads fight over. */
    private final Code.CellStobj contested = new Code.CellStobj();

    /** Supplies the callbacks. */
    public Exercise() {
        Code.implement(symbol("ASK"), arguments -> ((Acl2ConsPair) arguments[0]).getCar());
        Code.implement(
                symbol("DIVIDE"),
                arguments -> {
                    int divisor = ((Acl2Integer) arguments[1]).getJavaInt();
                    return Acl2Value.makeList(
                            Code.ACL2.ask_each(arguments[0]), integer(6 / divisor));
                });
    }

    @Override
    public void accept(Random random, AtomicReferenceArray<Acl2Value> shared) {
        int slot = random.nextInt(shared.length());
        Acl2Value list = shared.get(slot);
        switch (random.nextInt(7)) {
            case 0 -> shared.set(slot, Code.ACL2.mixed(integer(length(random)), Acl2Symbol.NIL));
            case 1 -> {
                Acl2Value reversed = Code.ACL2.backward(list, Acl2Symbol.NIL);
                same(true, list.equals(Code.ACL2.backward(reversed, Acl2Symbol.NIL)));
                shared.set(slot, reversed);
            }
            case 2 -> useStobj(random, list);
            case 3 -> fight(list);
            case 4 -> {
                Acl2Value few = Acl2Value.makeList(list, integer(slot));
                same(
                        true,
                        Acl2Value.makeList(integer(3), few)
                                .equals(Code.ACL2.divide_up(few, integer(2))));
            }
            case 5 -> {
                Acl2Value pair = Acl2Value.makeList(list);
                fails(ArithmeticException.class, "", () -> Code.ACL2.divide_up(pair, integer(0)));
                fails(Acl2GuardViolationException.class, "SPIN", () -> Code.ACL2.spin(pair));
                fails(Acl2EvaluationException.class, "no callback", () -> Code.ACL2.ask_if(pair));
            }
            default -> {
                // Only deep code can be interrupted.
                if (getClass().getPackageName().equals("deep") && random.nextInt(8) == 0) {
                    interrupt();
                }
            }
        }
    }

    /** Mostly short, and now and then long enough for each way in which a value can cross. */
    private static int length(Random random) {
        return random.nextInt(1 << random.nextInt(1 + random.nextInt(LENGTH_BITS + 1)));
    }

    private void useStobj(Random random, Acl2Value list) {
        Code.StStobj found = idle.poll();
        if (found != null) {
            same(found.total().get(), Code.ACL2.sum_bytes(integer(found.bytes().length()), found));
        }
        Code.StStobj st = found == null || random.nextInt(4) == 0 ? new Code.StStobj() : found;
        byte[] bytes = new byte[length(random)];
        random.nextBytes(bytes);
        st.bytes().resize(bytes.length);
        st.bytes().write(0, bytes, 0, bytes.length);
        st.total().set(Code.ACL2.sum_bytes(integer(bytes.length), st));
        st.elements$().set(random.nextInt(2), list);
        st.counts().put(integer(random.nextInt(100)), integer(random.nextLong()));
        st.others().child(Code.CellStobj::new).update(cell -> cell.content().set(list));
        same(true, list.equals(Code.ACL2.get_other(st)));
        is("t", Code.ACL2.stp(st.toValue()));
        idle.offer(st);
    }

    private void fight(Acl2Value list) {
        Code.TwinStobj twin = new Code.TwinStobj();
        Code.ACL2.update_content(list, twin);
        try {
            Code.ACL2.exchange(contested, twin);
        } catch (IllegalArgumentException lost) {
            same("the stobj CELL is in use by another call", lost.getMessage());
            same(true, list.equals(Code.ACL2.content(twin)));
        }
    }

    private static void interrupt() {
        CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS, Runnable::run)
                .execute(Thread.currentThread()::interrupt);
        fails(Acl2InterruptedException.class, "", () -> Code.ACL2.spin(integer(1L << 59)));
        same(true, Thread.interrupted());
    }
}
