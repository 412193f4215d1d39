package edu.kestrel.acl2.aij;

import static edu.kestrel.acl2.aij.Fixtures.call;
import static edu.kestrel.acl2.aij.Fixtures.deserialize;
import static edu.kestrel.acl2.aij.Fixtures.doubled;
import static edu.kestrel.acl2.aij.Fixtures.edgeValues;
import static edu.kestrel.acl2.aij.Fixtures.integer;
import static edu.kestrel.acl2.aij.Fixtures.iota;
import static edu.kestrel.acl2.aij.Fixtures.leftNested;
import static edu.kestrel.acl2.aij.Fixtures.scaled;
import static edu.kestrel.acl2.aij.Fixtures.serialize;
import static edu.kestrel.acl2.aij.Fixtures.symbol;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotSame;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.InvalidObjectException;
import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.math.BigInteger;
import java.util.List;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ValueTest {
    @BeforeAll
    static void definePackages() {
        symbol("x");
    }

    private static void prints(String aijSyntax, String lisp) {
        assertEquals(aijSyntax, Acl2Value.read(lisp).toString());
    }

    private static void refuses(Executable... attempts) {
        for (Executable attempt : attempts) {
            assertThrows(IllegalArgumentException.class, attempt);
        }
    }

    @Test
    void printsAsAijDoes() {
        prints("-5", "-5");
        prints("#\\c(1/2 -3)", "#c(1/2 -3)");
        prints("#\\a", "#\\a");
        prints("#\\Rubout", "#\\Rubout");
        prints("\"a\\20\"\\\\\"", "\"a \\\"\\\\\"");
        prints("KEYWORD::FOO", ":foo");
        prints("ACL2::|BINARY-+|", "binary-+");
        prints("ACL2::-1", "|-1|");
        prints("ACL2::|1A|", "|1A|");
        prints("ACL2::||", "||");
        prints("(1 . ((2 . 3) . COMMON-LISP::NIL))", "(1 (2 . 3))");
        assertEquals("#\\ff", Acl2Character.make((char) 255).toString());
        assertEquals("ACL2::|a\\|\\\\|", Acl2Symbol.makeAcl2("a|\\").toString());
        assertEquals("|3.D|", Acl2PackageName.make("3.D").toString());
    }

    @Test
    void lispSyntaxReadsBack() {
        for (Acl2Value value : edgeValues()) {
            assertEquals(value, Acl2Value.read(value.toLisp()));
        }
        String ambiguousInAij = "(|-1| \"a\\\"b\" BINARY-+ #C(0 1) . :K)";
        assertEquals(ambiguousInAij, Acl2Value.read(ambiguousInAij).toLisp());
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "(1 2", "1 2", "nowhere::x", "\"\u20ac\""})
    void refusesTextThatIsNotOneValue(String text) {
        refuses(() -> Acl2Value.read(text));
    }

    @Test
    void ordersAsAijDoes() {
        List<Acl2Value> ascending =
                Acl2Value.read(
                                "(-18446744073709551616 -1 #c(0 -1) 0 #c(0 1) 1/2 1"
                                        + " 18446744073709551616 #\\A #\\a \"\" \"a\" \"ab\" a :a b (1"
                                        + " . 1) (1 2) (2) ((0)))")
                        .toList();
        for (int i = 0; i < ascending.size(); i++) {
            for (int j = 0; j < ascending.size(); j++) {
                int order = ascending.get(i).compareTo(ascending.get(j));
                assertEquals(Integer.compare(i, j), Integer.signum(order), i + " against " + j);
                assertEquals(i == j, ascending.get(i).equals(ascending.get(j)));
            }
        }
        assertThrows(NullPointerException.class, () -> Acl2Integer.ONE.compareTo(null));
    }

    @Test
    void anIntegerHasTheHashOfItsBigInteger() {
        for (Acl2Value value : edgeValues()) {
            if (value instanceof Acl2Integer integer) {
                assertEquals(integer.getJavaBigInteger().hashCode(), value.hashCode());
            }
        }
    }

    @Test
    void numbersHaveOneForm() {
        assertEquals(integer(-2), Acl2Rational.make(4, -2));
        assertEquals("-2/3", Acl2Rational.make(4L, -6L).toString());
        assertEquals("9223372036854775808", Acl2Rational.make(Long.MIN_VALUE, -1L).toString());
        assertEquals(Acl2Integer.ZERO, Acl2Rational.make(0, -7));
        assertEquals(integer(5), Acl2Number.make(5, 0));
        assertSame(Acl2Integer.ONE, Acl2Integer.make(1));
        assertThrows(ArithmeticException.class, integer(1L << 31)::getJavaInt);
        assertThrows(
                ArithmeticException.class, Acl2Integer.make(BigInteger.TWO.pow(63))::getJavaLong);
    }

    @Test
    void factoriesCheckTheirArguments() {
        refuses(
                () -> Acl2Character.make((char) 256),
                () -> Acl2String.make("\u0100"),
                () -> Acl2String.make(null),
                () -> Acl2Integer.make(null),
                () -> Acl2Rational.make(1, 0),
                () -> Acl2Number.make(null, Acl2Integer.ONE),
                () -> Acl2ConsPair.make(Acl2Symbol.T, null),
                () -> Acl2Value.makeList(Acl2Symbol.T, null),
                () -> Acl2Value.makeListStar(),
                () -> Acl2Symbol.make("UNDEFINED", "X"),
                () -> Acl2Symbol.makeAcl2("\u0100"),
                () -> Acl2PackageName.make("lower"),
                () -> Acl2PackageName.make(""));
        assertThrows(NullPointerException.class, () -> Acl2Value.makeList((Acl2Value[]) null));
    }

    @Test
    void symbolsFollowImports() {
        assertSame(Acl2Symbol.CAR, Acl2Symbol.makeAcl2("CAR"));
        assertSame(Acl2PackageName.LISP, Acl2Symbol.CAR.getPackageName());
        assertNotSame(Acl2Symbol.CAR, Acl2Symbol.makeKeyword("CAR"));
    }

    @Test
    void convertsLists() {
        assertEquals(
                "(1 2 . 3)", Acl2Value.makeListStar(integer(1), integer(2), integer(3)).toLisp());
        assertEquals(iota(3), Acl2Value.fromList(iota(3).toList()));
        assertEquals(List.of(), Acl2Symbol.NIL.toList());
        assertEquals("(0 255)", Acl2Value.fromBytes(new byte[] {0, -1}).toLisp());
        assertArrayEquals(new byte[] {0, -1}, Acl2Value.read("(0 255)").toBytes());
        assertEquals("a\377", Acl2Value.fromCharacters("a\377").toCharacters());
        assertThrows(IllegalStateException.class, Acl2Value.read("(1 . 2)")::toList);
        assertThrows(IllegalStateException.class, Acl2Value.read("(256)")::toBytes);
        assertThrows(IllegalStateException.class, Acl2Value.read("(-1)")::toBytes);
        assertThrows(IllegalStateException.class, Acl2Value.read("(1)")::toCharacters);
    }

    @Test
    void serializesEveryKind() throws Exception {
        assertEquals(edgeValues(), deserialize(serialize(edgeValues())));
        assertSame(Acl2Symbol.NIL, deserialize(serialize(Acl2Symbol.NIL)));
        byte[] damaged = serialize(new SerializedValue(new byte[] {1, 2, 3}));
        assertThrows(InvalidObjectException.class, () -> deserialize(damaged));
    }

    private static void behavesAsAValue(Acl2Value value, Acl2Value equal, Acl2Value greater)
            throws Exception {
        // A failing assertEquals would try to print them.
        assertTrue(value.equals(equal));
        assertFalse(value.equals(greater));
        assertEquals(value.hashCode(), equal.hashCode());
        assertEquals(0, value.compareTo(equal));
        assertTrue(value.compareTo(greater) < 0 && greater.compareTo(value) > 0);
        assertTrue(value.equals(deserialize(serialize(value))));
    }

    @Test
    void longListsTakeNoStack() throws Exception {
        int length = scaled(Fixtures.MILLION);
        Acl2Value list = iota(length);
        behavesAsAValue(
                list,
                call("iota", integer(length)),
                call("iota-onto", integer(length), Acl2Symbol.T));
        assertTrue(list.toString().contains((length - 1) + " . COMMON-LISP::NIL)))"));
        assertTrue(list.toLisp().endsWith(" " + (length - 1) + ")"));
    }

    @Test
    void deepTreesTakeNoStack() throws Exception {
        Acl2Value tree = leftNested(scaled(Fixtures.MILLION), integer(0));
        behavesAsAValue(tree, call("copy", tree), leftNested(scaled(Fixtures.MILLION), integer(1)));
        assertEquals(tree.toLisp(), tree.toString());
    }

    @Test
    void sharedValuesTakeLinearTime() throws Exception {
        Acl2Value half = doubled(199, integer(0));
        Acl2Value greater = Acl2ConsPair.make(half, doubled(199, integer(1)));
        behavesAsAValue(
                doubled(200, integer(0)), call("double", integer(200), integer(0)), greater);
    }

    @Test
    void textThatNoMemoryCouldHoldIsRefused() {
        Acl2Value huge = doubled(200, Acl2String.make("x".repeat(100_000)));
        assertThrows(Acl2HeapExhaustedException.class, huge::toLisp);
    }

    @Test
    void stringsAreNotKeptForEver() {
        Reference<Acl2String> string = new WeakReference<>(Acl2String.make("dropped"));
        System.gc();
        assertNull(string.get());
    }
}
