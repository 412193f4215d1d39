package edu.kestrel.acl2.aij;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ConcurrentHashMap;

/** A name that is not native. It is made, then defined, then validated. */
final class Acl2DefinedFunction extends Acl2NamedFunction {
    private static final ConcurrentHashMap<Acl2Symbol, Acl2DefinedFunction> ALL =
            new ConcurrentHashMap<>();

    /** The definitions that await validation; also the lock on definitions. */
    private static final List<Pending> PENDING = new ArrayList<>();

    private static final Acl2World WORLD = Acl2World.empty();

    private volatile int arity = -1;
    private volatile boolean validated;

    private Acl2DefinedFunction(Acl2Symbol name) {
        super(name);
    }

    /** The natives, and the functions that have been validated. */
    static Acl2World world() {
        return WORLD;
    }

    static Acl2DefinedFunction named(Acl2Symbol name) {
        if (!ALL.containsKey(name)) {
            ALL.putIfAbsent(name, new Acl2DefinedFunction(name));
        }
        return ALL.get(name);
    }

    @Override
    int arity() {
        return arity;
    }

    @Override
    public void define(Acl2Symbol[] parameters, Acl2Term body) {
        Acl2Value formals = Acl2Value.makeList(Checks.notNull(parameters, "array of parameters"));
        Checks.notNull(body, "body");
        if (name == Acl2Symbol.QUOTE) {
            throw new IllegalArgumentException(name + " is syntax, and cannot be defined");
        }
        synchronized (PENDING) {
            if (arity >= 0) {
                throw new IllegalStateException(name + " is already defined");
            }
            Translation translation = new Translation();
            Acl2Value term = translation.closed(parameters, body);
            translation.claimVariables();
            PENDING.add(
                    new Pending(this, Acl2Value.makeList(name, formals, term), translation.calls));
            arity = parameters.length;
        }
    }

    static void validatePending() {
        synchronized (PENDING) {
            List<Acl2Value> definitions = new ArrayList<>();
            for (Pending pending : PENDING) {
                pending.checkCalls();
                definitions.add(pending.definition);
            }
            WORLD.define(Acl2Value.fromList(definitions));
            for (Pending pending : PENDING) {
                pending.function.validated = true;
            }
            PENDING.clear();
        }
    }

    @Override
    public Acl2Value call(Acl2Value[] arguments) throws Acl2UndefinedPackageException {
        if (!validated) {
            String lack = arity < 0 ? "defined" : "validated: call validateAllFunctionCalls()";
            throw new IllegalStateException("the function " + name + " is not " + lack);
        }
        return WORLD.call(name, arguments);
    }

    /** The definition is the list of the name, the formals and the body. */
    private record Pending(
            Acl2DefinedFunction function, Acl2Value definition, List<Acl2FunctionCall> calls) {

        void checkCalls() {
            for (Acl2FunctionCall call : calls) {
                int expected = call.function.arity();
                if (expected != call.arguments.length) {
                    String problem =
                            expected < 0
                                    ? "the function " + call.function + " is not defined"
                                    : Checks.wrongCount(
                                            call.function, expected, call.arguments.length);
                    throw new IllegalStateException("in " + function + ": " + problem);
                }
            }
        }
    }
}
