package edu.kestrel.acl2.aij;

import java.util.Objects;

/**
 * A native function, or one that is defined from terms. Each name has one object.
 *
 * <p>Functions defined here make up one world of their own, apart from every {@link Acl2World}.
 * They are compiled when first called, and run in the logic: guards are ignored.
 */
public abstract sealed class Acl2NamedFunction extends Acl2Function
        permits Acl2NativeFunction, Acl2DefinedFunction {
    final Acl2Symbol name;

    Acl2NamedFunction(Acl2Symbol name) {
        this.name = name;
    }

    /**
     * Gives the function with this name, which need not be defined yet.
     *
     * @param name the name
     * @return the function
     * @throws IllegalArgumentException if the argument is null
     */
    public static Acl2NamedFunction make(Acl2Symbol name) {
        NativeByName primitive = NativeByName.find(Checks.notNull(name, "name"));
        return primitive != null ? primitive : Acl2DefinedFunction.named(name);
    }

    /**
     * Checks the calls in the functions defined since the last validation, and makes those
     * functions callable.
     *
     * @throws IllegalStateException if a call is of an undefined function or has the wrong number
     *     of arguments; functions that were callable stay so
     */
    public static void validateAllFunctionCalls() {
        Acl2DefinedFunction.validatePending();
    }

    /**
     * Defines this function. It can be called after {@link #validateAllFunctionCalls}.
     *
     * @param parameters its parameters; of two with one name, the later wins
     * @param body its body
     * @throws IllegalArgumentException if anything is null, this function is native, a variable is
     *     free, or a variable object is used twice
     * @throws IllegalStateException if this function is already defined
     */
    public abstract void define(Acl2Symbol[] parameters, Acl2Term body);

    /**
     * Calls this function.
     *
     * @param arguments its arguments
     * @return its value, or a list of its values
     * @throws IllegalStateException if this function is not defined and validated
     * @throws IllegalArgumentException if the array or an argument is null, or their number is
     *     wrong
     * @throws Acl2UndefinedPackageException if {@code pkg-imports} or {@code pkg-witness} is given
     *     a string that names no package
     * @throws Acl2EvaluationException if the call fails otherwise
     */
    public abstract Acl2Value call(Acl2Value[] arguments) throws Acl2UndefinedPackageException;

    @Override
    final Acl2Value translate(Translation translation) {
        return name;
    }

    @Override
    public final int compareTo(Acl2Function other) {
        return Objects.requireNonNull(other) instanceof Acl2NamedFunction that
                ? name.compareTo(that.name)
                : -1;
    }

    @Override
    public final String toString() {
        return name.toString();
    }
}
