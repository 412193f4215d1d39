import static java.nio.charset.StandardCharsets.ISO_8859_1;

import edu.kestrel.acl2.aij.Acl2Character;
import edu.kestrel.acl2.aij.Acl2Doubles;
import edu.kestrel.acl2.aij.Acl2EvaluationException;
import edu.kestrel.acl2.aij.Acl2GuardViolationException;
import edu.kestrel.acl2.aij.Acl2HardError;
import edu.kestrel.acl2.aij.Acl2String;
import edu.kestrel.acl2.aij.Acl2Symbol;
import edu.kestrel.acl2.aij.Acl2UndefinedPackageException;
import edu.kestrel.acl2.aij.Acl2Value;
import edu.kestrel.acl2.aij.LispModel;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintStream;
import java.lang.reflect.Field;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;

/**
 * Calls the public methods of the generated class that its argument names, as a user's code would.
 *
 * <p>A request is a line {@code COUNT CLASS METHOD OUTPUTS ARGUMENTS}. A count of 0 asks for one
 * call of every overload that takes the arguments; any other, for so many calls of the most
 * specific one. OUTPUTS has a {@code j} for each value that models a Java one. The reply is a line
 * {@code atj-reply KIND NANOSECONDS TEXT PRINTED}. Arguments and texts are in base 64.
 */
final class Driver {
    private final String outer;
    private final Map<String, List<Method>> overloads = new HashMap<>();
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
    private long nanoseconds;

    private Driver(String outer) {
        this.outer = outer;
    }

    public static void main(String[] args) throws Exception {
        BlockingQueue<String> requests = new LinkedBlockingQueue<>();
        Thread reader = new Thread(() -> readUntilEnd(requests));
        reader.setDaemon(true);
        reader.start();

        Driver driver = new Driver(args[0]);
        PrintStream replies = System.out;
        System.setOut(new PrintStream(driver.printed));
        Class.forName(args[0]).getMethod("initialize").invoke(null);
        for (String reply = "ready"; ; reply = driver.reply(requests.take().split(" ", -1))) {
            replies.print("\natj-reply " + reply + "\n");
            replies.flush();
        }
    }

    /** Ends the JVM when atj has gone, even in the middle of a call. */
    private static void readUntilEnd(BlockingQueue<String> requests) {
        try (BufferedReader in = new BufferedReader(new InputStreamReader(System.in, ISO_8859_1))) {
            in.lines().forEach(requests::add);
        } catch (IOException failure) {
            failure.printStackTrace();
        } finally {
            Runtime.getRuntime().halt(0);
        }
    }

    private String reply(String[] request) {
        String kind = "value";
        String text;
        nanoseconds = 0;
        try {
            text = answer(request).toLisp();
        } catch (InvocationTargetException thrown) {
            kind = kindOf(thrown.getCause());
            text =
                    kind.equals("fault")
                            ? thrown.getCause().toString()
                            : thrown.getCause().getMessage();
        } catch (ReflectiveOperationException | RuntimeException failure) {
            kind = "fault";
            text = failure.toString();
        }
        Base64.Encoder encoder = Base64.getEncoder();
        String output = encoder.encodeToString(printed.toByteArray());
        printed.reset();
        return kind
                + " "
                + nanoseconds
                + " "
                + encoder.encodeToString(text.getBytes(ISO_8859_1))
                + " "
                + output;
    }

    private static String kindOf(Throwable failure) {
        return switch (failure) {
            case Acl2GuardViolationException _ -> "guard";
            case Acl2HardError _ -> "hard";
            case Acl2UndefinedPackageException _, IllegalArgumentException _ -> "other";
            default -> failure.getClass() == Acl2EvaluationException.class ? "other" : "fault";
        };
    }

    private Acl2Value answer(String[] request) throws ReflectiveOperationException {
        long count = Long.parseLong(request[0]);
        String text = new String(Base64.getDecoder().decode(request[4]), ISO_8859_1);
        List<Acl2Value> values = Acl2Value.read(text).toList();
        Acl2Value answer = null;
        for (Method method : overloads(request[1], request[2])) {
            if (toJava(values, method) == null) {
                continue;
            }
            Acl2Value value = toAcl2(time(method, values, Math.max(count, 1)), request[3]);
            if (count > 0) {
                return value;
            } else if (answer != null && !answer.equals(value)) {
                throw new IllegalStateException(
                        method
                                + " gives "
                                + value.toLisp()
                                + ", another overload "
                                + answer.toLisp());
            }
            answer = value;
        }
        if (answer == null) {
            throw new NoSuchMethodException("no public method takes these arguments");
        }
        return answer;
    }

    private Object time(Method method, List<Acl2Value> values, long count)
            throws ReflectiveOperationException {
        // A method may write to an array, so each call needs a new one.
        boolean takesArray = Arrays.stream(method.getParameterTypes()).anyMatch(Class::isArray);
        Object[] arguments = toJava(values, method);
        Object result = null;
        long start = System.nanoTime();
        for (long made = 0; made < count; made++) {
            if (takesArray && made > 0) {
                long pause = System.nanoTime();
                arguments = toJava(values, method);
                start += System.nanoTime() - pause;
            }
            if (printed.size() > 0) {
                printed.reset();
            }
            // The last result is garbage, as it would be in the user's own loop.
            result = null;
            result = method.invoke(null, arguments);
        }
        nanoseconds = System.nanoTime() - start;
        return result;
    }

    /** The methods of this name, the most specific first. */
    private List<Method> overloads(String inner, String name) throws ClassNotFoundException {
        List<Method> found = overloads.get(inner + " " + name);
        if (found == null) {
            found = new ArrayList<>(List.of(Class.forName(outer + "$" + inner).getMethods()));
            found.removeIf(method -> !method.getName().equals(name));
            found.forEach(method -> method.setAccessible(true));
            found.sort(Comparator.comparingInt(Driver::generality).thenComparing(Method::toString));
            overloads.put(inner + " " + name, found);
        }
        return found;
    }

    private static int generality(Method method) {
        int generality = 0;
        for (Class<?> type : method.getParameterTypes()) {
            for (; type != null; type = type.getSuperclass()) {
                generality--;
            }
        }
        return generality;
    }

    /** The arguments for a method, or null if it does not take these. */
    private static Object[] toJava(List<Acl2Value> values, Method method) {
        Class<?>[] types = method.getParameterTypes();
        if (Arrays.equals(types, new Class<?>[] {Acl2Value[].class})) {
            return new Object[] {values.toArray(new Acl2Value[0])};
        } else if (types.length != values.size()) {
            return null;
        }
        Object[] arguments = new Object[types.length];
        Arrays.setAll(arguments, i -> toJava(values.get(i), types[i]));
        return Arrays.asList(arguments).contains(null) ? null : arguments;
    }

    private static Object toJava(Acl2Value value, Class<?> type) {
        if (type.isInstance(value)) {
            return value;
        } else if (type == String.class && value instanceof Acl2String string) {
            return string.getJavaString();
        } else if (type == char.class && value instanceof Acl2Character character) {
            return character.getJavaChar();
        } else if (type == boolean.class && (value == Acl2Symbol.T || value == Acl2Symbol.NIL)) {
            return value == Acl2Symbol.T;
        } else if (type == double.class) {
            return Acl2Doubles.toDouble(value);
        } else if (type.isArray()) {
            LispModel model = model(type.getComponentType());
            return model.isArray(value) ? model.unboxArray(value) : null;
        } else if (!type.isPrimitive() || !model(type).isValue(value)) {
            return null;
        }
        long content = model(type).unbox(value);
        return switch (model(type)) {
            case BOOLEAN -> content != 0;
            case CHAR -> (char) content;
            case BYTE -> (byte) content;
            case SHORT -> (short) content;
            case INT -> (int) content;
            case LONG -> content;
        };
    }

    private static Acl2Value toAcl2(Object result, String outputs)
            throws ReflectiveOperationException {
        boolean isModel = outputs.startsWith("j");
        if (result instanceof Acl2Value value) {
            return value;
        } else if (result instanceof String text) {
            return Acl2String.make(text);
        } else if (result instanceof Character character) {
            return isModel ? LispModel.CHAR.box(character) : Acl2Character.make(character);
        } else if (result instanceof Boolean truth) {
            return isModel
                    ? LispModel.BOOLEAN.box(truth ? 1 : 0)
                    : truth ? Acl2Symbol.T : Acl2Symbol.NIL;
        } else if (result instanceof Double number) {
            return Acl2Doubles.toValue(number);
        } else if (result instanceof Number number) {
            Class<?> primitive = (Class<?>) result.getClass().getField("TYPE").get(null);
            return model(primitive).box(number.longValue());
        } else if (result.getClass().isArray()) {
            return model(result.getClass().getComponentType()).boxArray(result);
        }
        Acl2Value[] values = new Acl2Value[result.getClass().getFields().length];
        for (int i = 0; i < values.length; i++) {
            Field field = result.getClass().getField("$" + i);
            values[i] = toAcl2(field.get(result), outputs.substring(Math.min(i, outputs.length())));
        }
        return Acl2Value.makeList(values);
    }

    private static LispModel model(Class<?> primitive) {
        return LispModel.valueOf(primitive.getName().toUpperCase(Locale.ROOT));
    }
}
