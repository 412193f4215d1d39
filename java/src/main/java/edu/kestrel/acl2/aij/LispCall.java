package edu.kestrel.acl2.aij;

import java.lang.ref.Reference;
import java.util.function.Supplier;

/**
 * Entry to shallow Java, and its calls of the native library. Only generated code should call this:
 * it changes with the generator.
 */
public final class LispCall {
    /** With no definitions, a world has just the natives. */
    private static final Acl2World NATIVES = Acl2World.empty();

    private LispCall() {}

    /**
     * Throws {@link IllegalArgumentException} if an argument of a public method is null or a stobj.
     */
    public static void checkNotNull(Object... arguments) {
        for (Object argument : arguments) {
            Checks.ordinary(argument, "argument");
        }
    }

    /** Checks the arguments of a function that has too many for a method's parameters. */
    public static void checkArguments(Acl2Symbol function, int arity, Acl2Value[] arguments) {
        Checks.argumentCount(function, arity, arguments);
    }

    /** Runs recursive code, again on a large stack if the caller's is too small. */
    public static <T> T withEnoughStack(Supplier<T> code) {
        return LargeStack.ifNeeded(code);
    }

    /** Runs code that needs little stack, or that changes its arguments and cannot be run again. */
    public static <T> T onThisStack(Supplier<T> code) {
        try {
            return CallState.current().run(code);
        } catch (StackOverflowError _) {
            throw new Acl2StackExhaustedException("the stack of this thread is exhausted", null);
        }
    }

    /** Runs recursive code that changes stobjs, on a large stack from the start. */
    public static <T> T onLargeStack(Supplier<T> code) {
        return LargeStack.run(code, 0);
    }

    /** Throws {@link Acl2InterruptedException} if this thread has been interrupted. */
    public static void poll() {
        if (Interrupts.isPending()) {
            throw interruption();
        }
    }

    private static RuntimeException interruption() {
        return new Acl2InterruptedException("the call was interrupted", null);
    }

    /** The native of this name: a function of ACL2's, or else one that a keyword names. */
    public static Acl2World.Function nativeFunction(String name) {
        Acl2World.Function function = NATIVES.find(Acl2Symbol.makeAcl2(name));
        return function != null ? function : NATIVES.function(Acl2Symbol.makeKeyword(name));
    }

    static Acl2Value callNative(String name, Acl2Value... arguments) {
        return nativeFunction(name).call(arguments);
    }

    /** Calls a primitive, which needs no package to have been defined. */
    static Acl2Value callNative(Acl2Symbol name, Acl2Value... arguments) {
        return NATIVES.function(name).call(arguments);
    }

    /** Calls a native that prints, unless an attempt on a smaller stack has printed this. */
    public static Acl2Value print(Acl2World.Function printer, Acl2Value... arguments) {
        if (LargeStack.isNewOutput()) {
            printer.call(arguments);
        }
        return Acl2Symbol.NIL;
    }

    /** The exception for a call of {@code hard-error}. */
    public static RuntimeException hardError(Acl2Value context, Acl2Value format, Acl2Value alist) {
        return thrownBy(() -> callNative("HARD-ERROR", context, format, alist));
    }

    /** The exception for a call that does not satisfy its guard. */
    public static RuntimeException guardViolation(
            Acl2Value function, Acl2Value guard, Acl2Value... arguments) {
        Acl2Value details = Acl2Value.makeListStar(function, guard, Acl2Value.makeList(arguments));
        MessageWriter message = new MessageWriter();
        message.write(details);
        try {
            return thrownBy(() -> Bridge.violateGuard(message.words, message.length));
        } finally {
            Reference.reachabilityFence(details);
        }
    }

    private static RuntimeException thrownBy(Runnable failing) {
        try {
            failing.run();
        } catch (Acl2EvaluationException failure) {
            return failure;
        }
        return new Acl2InternalException("a failure was not reported", null);
    }

    /** The exception for a call of a function that cannot run. */
    public static RuntimeException failure(String message) {
        return new Acl2EvaluationException(message, null);
    }

    /** Throws the checked exception that caused a failure, if one did, and else gives it back. */
    public static RuntimeException unlessUndefinedPackage(Acl2EvaluationException failure)
            throws Acl2UndefinedPackageException {
        return failure.unlessUndefinedPackage();
    }
}
