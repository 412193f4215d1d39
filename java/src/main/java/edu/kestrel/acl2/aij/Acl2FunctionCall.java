package edu.kestrel.acl2.aij;

import java.util.Arrays;

/**
 * A call. Its arguments are evaluated first, from left to right, but {@code if} evaluates one
 * branch and {@code or} evaluates its second argument only if the first is {@code NIL}.
 */
public final class Acl2FunctionCall extends Acl2Term {
    final Acl2Function function;
    final Acl2Term[] arguments;

    private Acl2FunctionCall(Acl2Function function, Acl2Term[] arguments) {
        this.function = function;
        this.arguments = arguments;
    }

    /**
     * Makes a call. The number of arguments is checked by {@link
     * Acl2NamedFunction#validateAllFunctionCalls}.
     *
     * @param function what is called
     * @param arguments its arguments; the array is not copied
     * @return the call
     * @throws IllegalArgumentException if the function or the array is null
     */
    public static Acl2FunctionCall make(Acl2Function function, Acl2Term[] arguments) {
        return new Acl2FunctionCall(
                Checks.notNull(function, "function"),
                Checks.notNull(arguments, "array of arguments"));
    }

    @Override
    int rank() {
        return 2;
    }

    @Override
    int compareToSameKind(Acl2Term other) {
        Acl2FunctionCall that = (Acl2FunctionCall) other;
        int order = function.compareTo(that.function);
        return order != 0 ? order : Arrays.compare(arguments, that.arguments);
    }

    @Override
    Acl2Value translate(Translation translation) {
        translation.calls.add(this);
        Acl2Value[] parts = new Acl2Value[arguments.length + 1];
        parts[0] = function.translate(translation);
        for (int i = 0; i < arguments.length; i++) {
            parts[i + 1] = Checks.notNull(arguments[i], "argument").translate(translation);
        }
        return Acl2Value.makeList(parts);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Acl2FunctionCall that
                && function.equals(that.function)
                && Arrays.equals(arguments, that.arguments);
    }

    @Override
    public int hashCode() {
        return Hashing.combine(function.hashCode(), Hashing.combineAll(arguments));
    }

    @Override
    public String toString() {
        StringBuilder text = new StringBuilder("(").append(function);
        for (Acl2Term argument : arguments) {
            text.append(' ').append(argument);
        }
        return text.append(')').toString();
    }
}
