package boundary;

import edu.kestrel.acl2.aij.Acl2ConsPair;
import edu.kestrel.acl2.aij.Acl2Symbol;
import edu.kestrel.acl2.aij.Acl2UndefinedPackageException;
import edu.kestrel.acl2.aij.Acl2Value;

import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Setup;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;

/** One call of a generated method for each of Criterion's cases, in primitives.tsv. */
public class Primitives extends Quick {
    /** The script gives every name. */
    @Param("cons")
    public String primitive;

    @Param({"deep", "shallow"})
    public String embedding;

    private static MethodHandle chosen;
    private Acl2Value[] arguments;

    /** Each case has a JVM of its own, in which HotSpot inlines this constant. */
    private static final class Chosen {
        static final MethodHandle METHOD = chosen;
    }

    @Setup
    public void choose() throws Throwable {
        Deep.initialize();
        List<String> rows = Files.readAllLines(Path.of("../primitives.tsv"));
        rows.removeIf(row -> !row.startsWith(primitive + "\t"));
        Acl2Value form = Acl2Value.read(rows.get(0).split("\t")[1]);
        arguments = argumentsOf(form);

        Class<?> owner = embedding.equals("deep") ? Deep.ACL2.class : Shallow.ACL2.class;
        String name = "do_" + primitive.split("/")[0].replace('-', '_');
        List<Class<?>> types = Collections.nCopies(arguments.length, Acl2Value.class);
        chosen =
                MethodHandles.lookup()
                        .findStatic(owner, name, MethodType.methodType(Acl2Value.class, types))
                        .asSpreader(Acl2Value[].class, arguments.length);
        if (!call().equals(evaluate(form))) {
            throw new AssertionError(name + " does not give the value of " + form.toLisp());
        }
    }

    @Benchmark
    public Acl2Value call() throws Throwable {
        return (Acl2Value) Chosen.METHOD.invokeExact(arguments);
    }

    private static Acl2Value evaluate(Acl2Value form) throws Acl2UndefinedPackageException {
        return form instanceof Acl2ConsPair pair
                ? Deep.call((Acl2Symbol) pair.getCar(), argumentsOf(form))
                : form;
    }

    private static Acl2Value[] argumentsOf(Acl2Value call) throws Acl2UndefinedPackageException {
        Acl2Value[] values = ((Acl2ConsPair) call).getCdr().toList().toArray(new Acl2Value[0]);
        for (int i = 0; i < values.length; i++) {
            values[i] = evaluate(values[i]);
        }
        return values;
    }
}
