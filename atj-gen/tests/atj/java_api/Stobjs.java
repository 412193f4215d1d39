import edu.kestrel.acl2.aij.Acl2ConsPair;
import edu.kestrel.acl2.aij.Acl2GuardViolationException;
import edu.kestrel.acl2.aij.Acl2Symbol;
import edu.kestrel.acl2.aij.Acl2Value;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Uses the stobjs of book.lisp, in whichever embedding has the class Code. */
public final class Stobjs extends Checks {
    private static final Class<IllegalArgumentException> ARGUMENT = IllegalArgumentException.class;
    private static final Class<IllegalStateException> STATE = IllegalStateException.class;
    private static final Class<IndexOutOfBoundsException> INDEX = IndexOutOfBoundsException.class;
    private static final Class<Acl2GuardViolationException> GUARD =
            Acl2GuardViolationException.class;

    private Stobjs() {}

    /** Runs every check, and gives a logical value for ACL2 to judge. */
    public static Acl2Value check() {
        scalarsAndCalls();
        arrays();
        bulkCopies();
        tables();
        children();
        abstractStobjs();
        misuse();
        Code.StStobj st = new Code.StStobj();
        st.total().set(-3);
        st.bytes().resize(4);
        st.bytes().write(1, new byte[] {-1, 2}, 0, 2);
        st.elements$().set(1, read("x"));
        st.counts().put(integer(2), integer(20));
        st.counts().put(integer(1), integer(10));
        st.others().child(Code.CellStobj::new).update(cell -> cell.content().set(8));
        is("t", Code.ACL2.stp(st.toValue()));
        return st.toValue();
    }

    /** A stobj, for another embedding to refuse. */
    public static Acl2Value stobj() {
        return Code.ACL2.create_st();
    }

    /** Checks that a stobj of the other embedding is refused. */
    public static void refuse(Acl2Value foreign) {
        fails(ARGUMENT, "code has made", () -> Code.ACL2.total(foreign));
    }

    private static void scalarsAndCalls() {
        Code.StStobj st = Code.ACL2.create_st();
        same(st, Code.ACL2.add(integer(5), st).$1);
        is("5", Code.ACL2.add(integer(6), st).$0);
        is("11", st.total().get());
        is("0", new Code.StStobj().total().get());
        st.wide().set(read("18446744073709551615"));
        is("18446744073709551615", Code.ACL2.wide(st));
        fails(ARGUMENT, "-1 does not suit the field WIDE of ST", () -> st.wide().set(-1));
        fails(ARGUMENT, "of type INTEGER", () -> st.total().set(read("a")));
        same(st, Code.ACL2.add_deeply(integer(100_000), st));
        is("200011", st.total().get());

        Code.CellStobj cell = new Code.CellStobj();
        Code.TwinStobj twin = new Code.TwinStobj();
        cell.content().set(read("(a)"));
        same(twin, Code.ACL2.exchange(cell, twin).$1);
        is("((a))", twin.toValue());
        is("nil", cell.content().get());
        is("(a)", Code.ACL2.content(twin));
    }

    private static void arrays() {
        Code.StStobj st = new Code.StStobj();
        st.bytes().set(2, 255);
        st.bytes().resize(4);
        same(4L, st.bytes().length());
        same(read("(9 9 255 9)").toList(), st.bytes().toList());
        is("(a . b)", st.elements$().get(1));
        fails(INDEX, "index 4 is out of bounds for the field BYTES", () -> st.bytes().get(4));
        fails(INDEX, "index -1", () -> st.bytes().set(-1, 0));
        fails(ARGUMENT, "10 does not suit", () -> st.digits().set(0, 10));
        fails(STATE, "not resizable", () -> st.digits().resize(5));
        fails(ARGUMENT, "negative", () -> st.bytes().resize(-1));
        fails(ARGUMENT, "no table field", () -> st.tableField(symbol("BYTES")));
    }

    private static void bulkCopies() {
        Code.StStobj st = new Code.StStobj();
        byte[] many = new byte[100_000];
        new java.util.Random(1).nextBytes(many);
        st.bytes().resize(many.length);
        st.bytes().write(0, many, 0, many.length);
        int[] widened = new int[many.length + 1];
        st.bytes().read(0, widened, 1, many.length);
        long sum = 0;
        for (int i = 0; i < many.length; i++) {
            same(many[i] & 0xff, widened[i + 1]);
            sum += many[i] & 0xff;
        }
        same(integer(sum), Code.ACL2.sum_bytes(integer(many.length), st));

        st.bits().write(7, new byte[] {1, 0, 1}, 0, 3);
        same(read("(0 0 0 0 0 0 0 1 0 1)").toList(), st.bits().toList());
        st.words().write(0, new long[] {-1, 1}, 0, 2);
        is("18446744073709551615", st.words().get(0));
        long[] longs = new long[2];
        st.words().read(0, longs, 0, 2);
        same(new long[] {-1, 1}, longs);
        fails(STATE, "element 0", () -> st.words().read(0, new int[2], 0, 2));
        st.shorts().write(1, new short[] {-300}, 0, 1);
        st.shorts().read(0, longs, 0, 2);
        same(new long[] {-1, -300}, longs);
        fails(STATE, "element 1", () -> st.shorts().read(0, new byte[2], 0, 2));

        fails(STATE, "element 0", () -> st.elements$().read(0, longs, 0, 2));
        st.elements$().write(0, new long[] {Long.MIN_VALUE, 3}, 0, 2);
        st.elements$().read(0, longs, 0, 2);
        same(new long[] {Long.MIN_VALUE, 3}, longs);

        fails(ARGUMENT, "10 does not suit", () -> st.digits().write(0, new int[] {1, 10}, 0, 2));
        is("0", st.digits().get(0));
        fails(ARGUMENT, "3 does not suit", () -> st.halves().write(0, new byte[] {-2, 3}, 0, 2));
        is("254", st.halves().get(0));
        fails(INDEX, "2 elements from 1", () -> st.digits().write(1, new int[2], 0, 2));
        fails(INDEX, "of length 2", () -> st.digits().read(-1, new int[2], 0, 2));
        fails(INDEX, "of length 2", () -> st.digits().read(Long.MAX_VALUE, new int[2], 0, 2));
        fails(INDEX, "", () -> st.digits().read(0, new int[1], 0, 2));
        st.digits().read(2, new int[0], 0, 0);
    }

    private static void tables() {
        Code.StStobj st = new Code.StStobj();
        for (int i = 0; i < 100; i++) {
            st.counts().put(integer(i), integer(i * i));
        }
        st.counts().remove(integer(3));
        same(99L, st.counts().size());
        same(
                List.of(true, false),
                List.of(st.counts().containsKey(integer(4)), st.counts().containsKey(integer(3))));
        is("16", st.counts().get(integer(4)));
        is("5", st.counts().get(integer(3)));
        same(integer(99), st.counts().keys().last());
        fails(ARGUMENT, "the key does not suit", () -> st.counts().get(read("(a)")));
        st.counts().clear();
        st.counts().put(read("k"), integer(1));
        same(Map.of(read("k"), integer(1)), st.counts().toMap());
    }

    private static void children() {
        Code.ParentStobj parent = new Code.ParentStobj();
        parent.only().update(cell -> Code.ACL2.update_content(read("a"), cell));
        is("a", Code.ACL2.get_only(parent));
        parent.cells().resize(3);
        parent.cells(2).update(cell -> cell.content().set(2));
        parent.keyed(read("k")).update(cell -> cell.content().set(3));
        is("3", parent.keyed(read("k")).with(cell -> cell.content().get()));
        Code.TwinStobj twin = new Code.TwinStobj();
        parent.only().update(cell -> Code.ACL2.exchange(cell, twin));
        is("(a)", twin.toValue());
        is("((nil) ((nil) (nil) (2)) ((k 3)))", parent.toValue());

        Code.CellStobj kept = parent.only().with(cell -> cell);
        fails(ARGUMENT, "back in its parent", () -> kept.content().get());
        fails(ARGUMENT, "in use", () -> parent.only().update(cell -> Code.ACL2.get_only(parent)));
        fails(INDEX, "index 3", () -> parent.cells(3).update(cell -> {}));
        fails(STATE, "holds stobjs", () -> parent.cells().get(0));
        fails(
                ARGUMENT,
                "the stobj ST",
                () -> parent.cells().child(0, Code.StStobj::new).update(st -> {}));
        fails(ARGUMENT, "a new one", () -> parent.cells().child(0, () -> twin).update(cell -> {}));

        Code.StStobj st = new Code.StStobj();
        st.others().child(Code.CellStobj::new).update(cell -> cell.content().set(4));
        is("4", Code.ACL2.get_other(st));
        same(true, st.others().containsKey(symbol("CELL")));
    }

    private static void abstractStobjs() {
        Code.EvenStobj even = new Code.EvenStobj();
        same(even, even.deposit(integer(6)));
        is("6", even.amount());
        even.note().update(cell -> cell.content().set(1));
        is("(3 (1))", even.toConcreteValue());
        fails(STATE, "is abstract", even::toValue);
        fails(GUARD, "is given the stobj EVEN", () -> Code.ACL2.half(even));
        fails(
                GUARD,
                "is given the stobj HALF$C",
                () -> Code.ACL2.amount(Code.ACL2.create_half$DOLLARc()));
    }

    private static void misuse() {
        Code.StStobj st = new Code.StStobj();
        Code.CellStobj cell = new Code.CellStobj();
        fails(
                GUARD,
                "TOTAL takes the stobj ST, but is given the stobj CELL",
                () -> Code.ACL2.total(cell));
        fails(GUARD, "an ordinary value", () -> Code.ACL2.total(st.toValue()));
        fails(ARGUMENT, "EXCHANGE is given one stobj twice", () -> Code.ACL2.exchange(cell, cell));
        fails(ARGUMENT, "null", () -> Code.ACL2.total(null));
        String misplaced = "the stobj ST is given where an ordinary value belongs";
        fails(ARGUMENT, misplaced, () -> Code.ACL2.same(st));
        fails(ARGUMENT, misplaced, () -> Code.ACL2.update_content(st, cell));
        fails(ARGUMENT, misplaced, () -> cell.content().set(st));
        fails(ARGUMENT, misplaced, () -> Acl2ConsPair.make(st, Acl2Symbol.NIL));
        fails(ARGUMENT, misplaced, () -> Acl2Value.makeList(st));

        Code.implement(
                symbol("ASK"),
                arguments -> {
                    Runnable use = () -> fails(ARGUMENT, "in use", () -> Code.ACL2.total(st));
                    CompletableFuture.runAsync(use).join();
                    fails(ARGUMENT, "in use", () -> st.bytes().read(0, new byte[1], 0, 1));
                    return integer(7);
                });
        Code.ACL2.ask_and_add(st);
        is("7", CompletableFuture.supplyAsync(() -> st.total().get()).join());
    }

    /** What holds only where guards are checked. */
    public static void checkGuards() {
        Code.StStobj st = new Code.StStobj();
        List<Acl2Value> shown =
                fails(GUARD, "ADD", () -> Code.ACL2.add(read("a"), st)).getArguments();
        is("(a :<stobj>)", Acl2Value.fromList(shown));
        fails(GUARD, "DEPOSIT", () -> new Code.EvenStobj().deposit(integer(1)));
    }
}
