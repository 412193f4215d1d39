import edu.kestrel.acl2.aij.Acl2Integer;
import edu.kestrel.acl2.aij.Acl2Symbol;
import edu.kestrel.acl2.aij.Acl2Value;
import java.util.Objects;

/** What the programs beside this file share. */
abstract class Checks {
    static Acl2Value read(String text) {
        return Acl2Value.read(text);
    }

    static Acl2Symbol symbol(String name) {
        return Acl2Symbol.makeAcl2(name);
    }

    static Acl2Integer integer(long n) {
        return Acl2Integer.make(n);
    }

    static void is(String expected, Acl2Value found) {
        same(read(expected).toLisp(), found.toLisp());
    }

    static void same(Object expected, Object found) {
        if (!Objects.deepEquals(expected, found)) {
            throw new AssertionError("expected " + expected + ", but found " + found);
        }
    }

    static <T extends Throwable> T fails(Class<T> type, String phrase, Runnable code) {
        try {
            code.run();
        } catch (RuntimeException | StackOverflowError thrown) {
            if (thrown.getClass() != type
                    || !String.valueOf(thrown.getMessage()).contains(phrase)) {
                throw new AssertionError("expected " + type + " with: " + phrase, thrown);
            }
            return type.cast(thrown);
        }
        throw new AssertionError("expected " + type + " with: " + phrase);
    }
}
