import edu.kestrel.acl2.aij.*;
import java.io.*;
import java.lang.reflect.*;
import java.nio.charset.StandardCharsets;
import java.nio.file.*;
import java.util.*;

/**
 * Makes the calls in calls.txt, each a list of a class, a method and its arguments. For each,
 * outcomes.txt gets a list of what it printed, and then its value or its exception's class.
 */
public final class Driver {
    private static final Map<String, Method> METHODS = new HashMap<>();

    private Driver() {}

    public static void main(String[] classes) throws Exception {
        for (String name : classes) {
            for (Method method : Class.forName(name + "$ACL2").getMethods()) {
                if (Modifier.isStatic(method.getModifiers())) {
                    METHODS.put(name + "." + method.getName(), method);
                }
            }
        }
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        System.setOut(new PrintStream(printed));
        StringBuilder outcomes = new StringBuilder();
        String calls = Files.readString(Path.of("calls.txt"), StandardCharsets.ISO_8859_1);
        for (Acl2Value call : Acl2Value.read(calls).elements()) {
            List<Acl2Value> parts = call.toList();
            Method method = METHODS.get(((Acl2String) parts.get(0)).getJavaString());
            Acl2Value outcome;
            try {
                Object[] arguments = parts.subList(1, parts.size()).toArray(new Acl2Value[0]);
                Object result =
                        method.invoke(null, method.isVarArgs() ? new Object[] {arguments} : arguments);
                outcome = Acl2Value.makeList(Acl2Symbol.T, values(result));
            } catch (InvocationTargetException failure) {
                String kind = failure.getCause().getClass().getSimpleName();
                outcome = Acl2Value.makeList(Acl2Symbol.NIL, Acl2String.make(kind));
            }
            Acl2Value text = Acl2String.make(printed.toString(StandardCharsets.ISO_8859_1));
            printed.reset();
            outcomes.append(Acl2ConsPair.make(text, outcome).toLisp()).append('\n');
        }
        Files.writeString(Path.of("outcomes.txt"), outcomes, StandardCharsets.ISO_8859_1);
    }

    private static Acl2Value values(Object result) throws Exception {
        if (result instanceof Acl2Value value) {
            return value;
        }
        Acl2Value[] values = new Acl2Value[result.getClass().getFields().length];
        for (int i = 0; i < values.length; i++) {
            values[i] = (Acl2Value) result.getClass().getField("$" + i).get(result);
        }
        return Acl2Value.makeList(values);
    }
}
