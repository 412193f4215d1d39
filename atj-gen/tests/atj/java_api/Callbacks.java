import edu.kestrel.acl2.aij.Acl2ConsPair;
import edu.kestrel.acl2.aij.Acl2EvaluationException;
import edu.kestrel.acl2.aij.Acl2Integer;
import edu.kestrel.acl2.aij.Acl2StackExhaustedException;
import edu.kestrel.acl2.aij.Acl2Symbol;
import edu.kestrel.acl2.aij.Acl2Value;
import java.util.concurrent.atomic.AtomicLong;

/** Implements the constrained functions of book.lisp, in whichever embedding has the class Code. */
public final class Callbacks extends Checks {
    private static final Class<Acl2EvaluationException> EVALUATION = Acl2EvaluationException.class;

    private Callbacks() {}

    /** Runs every check. */
    public static void check() {
        values();
        failures();
        callsBackIn();
    }

    private static long number(Acl2Value value) {
        return ((Acl2Integer) value).getJavaLong();
    }

    private static void values() {
        AtomicLong count = new AtomicLong();
        Thread caller = Thread.currentThread();
        Code.implement(
                symbol("ASK"),
                arguments -> {
                    same(caller, Thread.currentThread());
                    return integer(count.incrementAndGet());
                });
        is("(1 2)", Code.ACL2.ask_twice());
        is("1002", Code.ACL2.ask_often(integer(1000), Acl2Symbol.NIL));

        // What is memoized does not outlast its call.
        is("1003", Code.ACL2.ask_once(Acl2Symbol.T));
        is("1004", Code.ACL2.ask_once(Acl2Symbol.T));

        String atoms = "(1/2 #c(1 2) 100000000000000000000 #\\a \"s\" (a (b)))";
        Code.implement(symbol("ASK"), arguments -> ((Acl2ConsPair) arguments[0]).getCar());
        is(atoms, Code.ACL2.ask_each(read(atoms)));
        Acl2Value shared = read("x");
        for (int i = 0; i < 200; i++) {
            shared = Acl2ConsPair.make(shared, shared);
        }
        Acl2Value large = Acl2Value.makeList(shared, Acl2Value.fromBytes(new byte[100_000]));
        for (int i = 0; i < 3; i++) {
            same(true, large.equals(Code.ACL2.ask_each(large)));
        }

        Code.implement(
                symbol("DIVIDE"),
                arguments -> {
                    long x = number(arguments[0]);
                    long y = number(arguments[1]);
                    return Acl2Value.makeList(integer(x / y), integer(x % y));
                });
        is("(2 3)", Code.ACL2.divide_up(integer(17), integer(5)));
        is("2", Code.ACL2.divide(integer(17), integer(5)).$1);
    }

    private static void failures() {
        fails(ArithmeticException.class, "zero", () -> Code.ACL2.divide_up(integer(1), integer(0)));
        RuntimeException own = new RuntimeException("own");
        Code.implement(
                symbol("ASK"),
                arguments -> {
                    throw own;
                });
        Code.StStobj st = new Code.StStobj();
        same(own, fails(RuntimeException.class, "own", () -> Code.ACL2.ask_and_add(st)));
        is("1", st.total().get());

        is("spared", Code.ACL2.ask_if(Acl2Symbol.NIL));
        String missing = "UNSUPPLIED is constrained, and has no attachment and no callback";
        fails(EVALUATION, missing, () -> Code.ACL2.ask_if(Acl2Symbol.T));
        Code.implement(symbol("ASK"), arguments -> null);
        fails(EVALUATION, "must return an ordinary value", Code.ACL2::ask_twice);
        Code.implement(symbol("ASK"), arguments -> st);
        fails(EVALUATION, "must return an ordinary value", Code.ACL2::ask_twice);
        Code.implement(symbol("DIVIDE"), arguments -> read("(1 2 3)"));
        fails(EVALUATION, "a list of 2 values", () -> Code.ACL2.divide_up(integer(1), integer(1)));
        fails(
                IllegalArgumentException.class,
                "SAME is not among",
                () -> Code.implement(symbol("SAME"), arguments -> null));
    }

    private static void callsBackIn() {
        // Each level has a list half made while the next runs.
        Code.implement(
                symbol("ASK"),
                arguments -> {
                    long n = number(((Acl2ConsPair) arguments[0]).getCar());
                    Acl2Value next = Acl2Value.makeList(integer(0), integer(n - 1), integer(0));
                    return n == 0 ? read("(z)") : Code.ACL2.ask_each(next);
                });
        Acl2Value nested = Code.ACL2.ask_each(read("(100)")).toList().get(0);
        for (int level = 0; level < 100; level++) {
            is("(z)", nested.toList().get(0));
            is("(z)", nested.toList().get(2));
            nested = nested.toList().get(1);
        }
        is("(z)", nested);

        Code.implement(symbol("ASK"), arguments -> Code.ACL2.ask_twice());
        try {
            Code.ACL2.ask_twice();
            throw new AssertionError("an endless recursion has ended");
        } catch (StackOverflowError | Acl2StackExhaustedException _) {
            is("done", Code.ACL2.spin(integer(3)));
        }
    }
}
