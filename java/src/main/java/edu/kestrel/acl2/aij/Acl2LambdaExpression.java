package edu.kestrel.acl2.aij;

import java.util.Arrays;
import java.util.Objects;
import java.util.StringJoiner;

/** A function with no name, whose body uses only its parameters. */
public final class Acl2LambdaExpression extends Acl2Function {
    private final Acl2Symbol[] parameters;
    private final Acl2Term body;

    private Acl2LambdaExpression(Acl2Symbol[] parameters, Acl2Term body) {
        this.parameters = parameters;
        this.body = body;
    }

    /**
     * Makes a lambda expression.
     *
     * @param parameters its parameters; the array is not copied
     * @param body its body
     * @return the lambda expression
     * @throws IllegalArgumentException if an argument or a parameter is null
     */
    public static Acl2LambdaExpression make(Acl2Symbol[] parameters, Acl2Term body) {
        for (Acl2Symbol parameter : Checks.notNull(parameters, "array of parameters")) {
            Checks.notNull(parameter, "parameter");
        }
        return new Acl2LambdaExpression(parameters, Checks.notNull(body, "body"));
    }

    @Override
    int arity() {
        return parameters.length;
    }

    @Override
    Acl2Value translate(Translation translation) {
        return Acl2Value.makeList(
                Acl2Symbol.LAMBDA,
                Acl2Value.makeList(parameters),
                translation.closed(parameters, body));
    }

    @Override
    public int compareTo(Acl2Function other) {
        if (Objects.requireNonNull(other) instanceof Acl2NamedFunction) {
            return 1;
        }
        Acl2LambdaExpression that = (Acl2LambdaExpression) other;
        int order = Arrays.<Acl2Value>compare(parameters, that.parameters);
        return order != 0 ? order : body.compareTo(that.body);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Acl2LambdaExpression that
                && Arrays.equals(parameters, that.parameters)
                && body.equals(that.body);
    }

    @Override
    public int hashCode() {
        return Hashing.combine(Hashing.combineAll(parameters), body.hashCode());
    }

    @Override
    public String toString() {
        StringJoiner names = new StringJoiner(" ", "(", ")");
        for (Acl2Symbol parameter : parameters) {
            names.add(parameter.toString());
        }
        return "(LAMBDA " + names + " " + body + ")";
    }
}
