package edu.kestrel.acl2.aij;

import static edu.kestrel.acl2.aij.Fixtures.integer;
import static edu.kestrel.acl2.aij.Fixtures.iota;
import static edu.kestrel.acl2.aij.Fixtures.symbol;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.List;
import org.junit.jupiter.api.Test;

class DefinitionTest {
    private static final Acl2Symbol X = symbol("x");
    private static final Acl2Symbol Y = symbol("y");

    private static Acl2NamedFunction named(String name) {
        return Acl2NamedFunction.make(symbol(name));
    }

    /** Builds, through the API, the term that is written as a translated term. */
    private static Acl2Term term(String text) {
        return term(Acl2Value.read(text));
    }

    private static Acl2Term term(Acl2Value form) {
        if (form instanceof Acl2Symbol symbol) {
            return Acl2Variable.make(symbol);
        }
        List<Acl2Value> parts = form.toList();
        Acl2Value head = parts.remove(0);
        if (head == Acl2Symbol.QUOTE) {
            return Acl2QuotedConstant.make(parts.get(0));
        }
        Acl2Function function =
                head instanceof Acl2Symbol symbol
                        ? Acl2NamedFunction.make(symbol)
                        : Acl2LambdaExpression.make(
                                symbols(head.toList().get(1)), term(head.toList().get(2)));
        return Acl2FunctionCall.make(
                function, parts.stream().map(DefinitionTest::term).toArray(Acl2Term[]::new));
    }

    private static Acl2Symbol[] symbols(Acl2Value list) {
        return list.toList().toArray(new Acl2Symbol[0]);
    }

    private static void define(String name, String formals, String body) {
        named(name).define(symbols(Acl2Value.read(formals)), term(body));
    }

    private static String run(String name, Acl2Value... arguments) throws Exception {
        return named(name).call(arguments).toLisp();
    }

    @Test
    void recursionGoesFarDeeperThanInAij() throws Exception {
        define(
                "count-down",
                "(n)",
                "(if (equal n '0) '0 (binary-+ '1 (count-down (binary-+ '-1 n))))");
        define("ping", "(n)", "(if (equal n '0) 'ping (pong (binary-+ '-1 n)))");
        define("pong", "(n)", "(if (equal n '0) 'pong (ping (binary-+ '-1 n)))");
        Acl2NamedFunction.validateAllFunctionCalls();
        assertEquals("5000000", run("count-down", integer(5_000_000)));
        assertEquals("PONG", run("ping", integer(100_000_001)));
    }

    @Test
    void followsAijsRulesOfEvaluation() throws Exception {
        define("first-true", "(x)", "(or x (hard-error 'here '\"reached\" 'nil))");
        define("last-wins", "(x x)", "(cons x ((lambda (y y) y) '3 '4))");
        define("odd-names", "(nil :k)", "(cons :k nil)");
        define("logcount", "(x)", "(cons x x)");
        Acl2NamedFunction.validateAllFunctionCalls();
        assertEquals("7", run("first-true", integer(7)));
        assertThrows(Acl2HardError.class, () -> run("first-true", Acl2Symbol.NIL));
        assertEquals("(2 . 4)", run("last-wins", integer(1), integer(2)));
        assertEquals("(2 . 1)", run("odd-names", integer(1), integer(2)));
        assertEquals("(7 . 7)", run("logcount", integer(7)));
    }

    @Test
    void constantsMayBeAnySize() throws Exception {
        Acl2Value constant = Acl2ConsPair.make(iota(100_000), Acl2String.make("x".repeat(70_000)));
        named("big").define(new Acl2Symbol[0], Acl2QuotedConstant.make(constant));
        Acl2NamedFunction.validateAllFunctionCalls();
        assertTrue(constant.equals(named("big").call(new Acl2Value[0])));
    }

    @Test
    void refusesBadDefinitions() {
        assertThrows(IllegalArgumentException.class, () -> define("car", "(x)", "x"));
        assertThrows(IllegalArgumentException.class, () -> define("quote", "(x)", "x"));
        assertThrows(IllegalArgumentException.class, () -> define("bad", "(x)", "y"));
        assertThrows(
                IllegalArgumentException.class, () -> define("bad", "(x)", "((lambda (y) x) x)"));
        Acl2Term x = Acl2Variable.make(X);
        Acl2Term twice = Acl2FunctionCall.make(named("cons"), new Acl2Term[] {x, x});
        assertThrows(
                IllegalArgumentException.class,
                () -> named("bad").define(new Acl2Symbol[] {X}, twice));
        named("bad").define(new Acl2Symbol[] {X}, x);
        assertThrows(
                IllegalArgumentException.class,
                () -> named("worse").define(new Acl2Symbol[] {X}, x));
        assertThrows(IllegalStateException.class, () -> define("bad", "(x)", "x"));
    }

    @Test
    void anUndefinedNameSpoilsNoOtherCall() throws Exception {
        define("early", "()", "'1");
        assertThrows(IllegalStateException.class, () -> run("early"));
        Acl2NamedFunction.validateAllFunctionCalls();
        assertThrows(IllegalStateException.class, () -> run("never-defined"));
        define("caller", "()", "(callee)");
        assertThrows(IllegalStateException.class, Acl2NamedFunction::validateAllFunctionCalls);
        assertEquals("1", run("early"));
        define("callee", "()", "'2");
        Acl2NamedFunction.validateAllFunctionCalls();
        assertEquals("2", run("caller"));
    }

    @Test
    void checksTheArgumentsOfACall() {
        assertThrows(IllegalArgumentException.class, () -> named("car").call(null));
        assertThrows(IllegalArgumentException.class, () -> run("car"));
        assertThrows(IllegalArgumentException.class, () -> run("cons", iota(1), null));
        assertThrows(IllegalArgumentException.class, () -> run("cons", null, X));
    }

    @Test
    void termsAreStructural() {
        List<String> ascending =
                List.of(
                        "x",
                        "y",
                        "'1",
                        "'x",
                        "(car x)",
                        "(car x y)",
                        "(car y)",
                        "(cdr x)",
                        "((lambda (x) x) y)",
                        "((lambda (x) '1) y)",
                        "((lambda (y) y) x)");
        for (int i = 0; i < ascending.size(); i++) {
            for (int j = 0; j < ascending.size(); j++) {
                Acl2Term first = term(ascending.get(i));
                Acl2Term second = term(ascending.get(j));
                assertEquals(Integer.compare(i, j), Integer.signum(first.compareTo(second)));
                assertEquals(i == j, first.equals(second));
                assertTrue(i != j || first.hashCode() == second.hashCode());
            }
        }
        assertEquals(
                "((LAMBDA (ACL2::X ACL2::Y) (COMMON-LISP::CAR ACL2::X)) 1 ACL2::Y)",
                term("((lambda (x y) (car x)) '1 y)").toString());
        assertSame(Acl2NamedFunction.make(Y), named("y"));
    }
}
