package edu.kestrel.acl2.aij;

import static edu.kestrel.acl2.aij.Fixtures.edgeValues;
import static edu.kestrel.acl2.aij.Fixtures.integer;
import static edu.kestrel.acl2.aij.Fixtures.symbol;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertSame;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class NativeFunctionTest {
    @BeforeAll
    static void definePackages() {
        symbol("x");
    }

    /** Each public overload against the evaluator, which other tests compare with ACL2. */
    @Test
    void everyOverloadAgreesWithTheEvaluator() throws Exception {
        List<Acl2Value> values = edgeValues();
        Set<Acl2Symbol> natives = new HashSet<>();
        for (Method method : Acl2NativeFunction.class.getDeclaredMethods()) {
            if (method.getName().startsWith("exec")) {
                Acl2Symbol name = nativeOf(method);
                // Of three arguments, only the first is ever examined.
                List<Acl2Value> domain =
                        method.getParameterCount() == 3
                                ? List.of(Acl2Symbol.NIL, Acl2String.ACL2)
                                : values;
                assertNotEquals(0, compareAll(method, name, domain, List.of()), method::toString);
                natives.add(name);
            }
        }
        assertEquals(38, natives.size());
    }

    /** The method execFooBarBoolean, like execFooBar, computes the symbol FOO_BAR. */
    private static Acl2Symbol nativeOf(Method method) throws ReflectiveOperationException {
        String name =
                method.getName()
                        .substring("exec".length())
                        .replaceAll("Boolean$|(?<=Name)String$|(?<=Char)Char$", "")
                        .replace("Part", "part")
                        .replaceAll("(?<=.)(?=[A-Z])", "_");
        return (Acl2Symbol) Acl2Symbol.class.getField(name.toUpperCase(Locale.ROOT)).get(null);
    }

    private static int compareAll(
            Method method, Acl2Symbol name, List<Acl2Value> domain, List<Acl2Value> chosen)
            throws Exception {
        if (chosen.size() == method.getParameterCount()) {
            compare(method, name, chosen);
            return 1;
        }
        int cases = 0;
        for (Acl2Value value : domain) {
            if (toJava(value, method.getParameterTypes()[chosen.size()]) != null) {
                List<Acl2Value> more = new ArrayList<>(chosen);
                more.add(value);
                cases += compareAll(method, name, domain, more);
            }
        }
        return cases;
    }

    private static void compare(Method method, Acl2Symbol name, List<Acl2Value> arguments)
            throws Exception {
        Object expected;
        try {
            Acl2Value value =
                    Acl2NamedFunction.make(name).call(arguments.toArray(new Acl2Value[0]));
            expected = toJava(value, method.getReturnType());
            expected = expected != null ? expected : StringIndexOutOfBoundsException.class;
        } catch (Acl2UndefinedPackageException | Acl2HardError failure) {
            expected = failure.getClass();
        }
        Object[] converted = new Object[arguments.size()];
        Arrays.setAll(converted, i -> toJava(arguments.get(i), method.getParameterTypes()[i]));
        Object found;
        try {
            found = method.invoke(null, converted);
        } catch (InvocationTargetException failure) {
            found = failure.getCause().getClass();
        }
        assertEquals(expected, found, () -> method + " on " + arguments);
    }

    /** Null if the type cannot hold the value. */
    private static Object toJava(Acl2Value value, Class<?> type) {
        if (type == boolean.class) {
            return value != Acl2Symbol.NIL;
        } else if (type == char.class && value instanceof Acl2Character character) {
            return character.getJavaChar();
        } else if (type == String.class && value instanceof Acl2String string) {
            return string.getJavaString();
        }
        return type.isInstance(value) ? value : null;
    }

    @Test
    void agreesWithAcl2WhereAijDoesNot() {
        assertEquals(Acl2Integer.ONE, Acl2NativeFunction.execDenominator(Acl2Symbol.T));
        assertThrows(
                Acl2UndefinedPackageException.class,
                () -> Acl2NativeFunction.execPkgWitness("NONE"));
        assertSame(
                Acl2Symbol.NIL,
                Acl2NativeFunction.execChar((Acl2Value) Acl2String.EMPTY, integer(-1)));
    }

    @Test
    void falseGuardsMakeNoMalformedValue() {
        assertEquals(Acl2Integer.ZERO, Acl2NativeFunction.execUnarySlash(Acl2Integer.ZERO));
        assertEquals(0, Acl2NativeFunction.execCodeCharChar(integer(300)));
        assertEquals(0, Acl2NativeFunction.execCodeCharChar(integer(-1)));
        assertThrows(
                IndexOutOfBoundsException.class,
                () -> Acl2NativeFunction.execCharChar("abc", integer(1L << 32)));
        assertThrows(
                IllegalArgumentException.class,
                () -> Acl2NativeFunction.execStringAppend("a", "\u20ac"));
        assertThrows(
                IllegalArgumentException.class,
                () -> Acl2NativeFunction.execInternInPackageOfSymbol("\u20ac", Acl2Symbol.T));
    }

    @Test
    void coercesALongListToAString() {
        String text = "ab".repeat(Fixtures.MILLION);
        Acl2Value string =
                Acl2NativeFunction.execCoerce(Acl2Value.fromCharacters(text), symbol("string"));
        assertTrue(Acl2String.make(text).equals(string));
    }
}
