package edu.kestrel.acl2.aij;

import java.io.IOException;
import java.lang.ref.Reference;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * A set of ACL2 functions, each compiled to machine code when first called.
 *
 * <pre>{@code
 * Acl2World world = Acl2World.load(Path.of("fact.world"));
 * Acl2Value result = world.function(Acl2Symbol.makeAcl2("FACT")).call(Acl2Integer.make(20));
 * }</pre>
 *
 * <p>Worlds share packages, symbols and values, but each has its own functions. Any number of
 * threads may call into one, and {@link Thread#interrupt} stops a call. What {@code cw} prints goes
 * to {@link System#out}. The garbage collector frees a world.
 */
public final class Acl2World {
    /** How guards are treated. */
    public enum Guards {
        /** A call from Java has its guard checked; verified code then runs unchecked. */
        CHECK,
        /** The caller vouches for the guard. A false one cannot corrupt memory. */
        ASSUME,
        /** Everything runs in the logic. */
        IGNORE
    }

    private final int handle;
    private final ConcurrentHashMap<Acl2Symbol, Function> functions = new ConcurrentHashMap<>();
    private final ConcurrentHashMap<Acl2Symbol, StobjType> stobjs = new ConcurrentHashMap<>();

    /** Null unless this world has only the signatures of shallow Java. Set once, as that loads. */
    LispWorld.Operator shallow;

    /** Whether {@link #implement} has been called. */
    volatile boolean hasCallbacks;

    private Acl2World(int handle) {
        this.handle = handle;
    }

    private static Acl2World owning(int handle) {
        Acl2World world = new Acl2World(handle);
        Handles.own(world, handle, Handles.NO_ADDRESS);
        Handles.relieveMemory();
        return world;
    }

    static Acl2World empty() {
        return owning(Bridge.emptyWorld());
    }

    /**
     * Loads a file that {@code atj export} wrote, with guards checked.
     *
     * @param file the {@code .world} file
     * @return its functions
     * @throws IOException as {@link #load(Path, Guards)} does
     */
    public static Acl2World load(Path file) throws IOException {
        return load(file, Guards.CHECK);
    }

    /**
     * Loads a file that {@code atj export} wrote, and defines its packages.
     *
     * @param file the {@code .world} file
     * @param guards how guards are treated
     * @return its functions
     * @throws IOException if the file cannot be read, is damaged or of a later version, or defines
     *     package ACL2 unlike an earlier definition
     */
    public static Acl2World load(Path file, Guards guards) throws IOException {
        Checks.notNull(guards, "treatment of guards");
        byte[] data = Files.readAllBytes(Checks.notNull(file, "file"));
        try {
            return fromBytes(data, guards);
        } catch (IllegalArgumentException cause) {
            throw new IOException(file + ": " + cause.getMessage(), cause);
        }
    }

    /**
     * Loads the content of a {@code .world} file, such as a resource, and defines its packages.
     *
     * @param data the content
     * @param guards how guards are treated
     * @return its functions
     * @throws IllegalArgumentException if the data is damaged or of a later version, or defines
     *     package ACL2 unlike an earlier definition
     */
    public static Acl2World fromBytes(byte[] data, Guards guards) {
        int mode = Checks.notNull(guards, "treatment of guards").ordinal();
        try {
            return owning(Bridge.loadWorld(Checks.notNull(data, "data"), mode));
        } finally {
            Acl2PackageName.refreshAll();
        }
    }

    /**
     * Loads the data in a generated class.
     *
     * @param guards how guards are treated
     * @param chunks the content of a {@code .world} file in Base64, split anywhere
     * @return its functions
     * @throws IllegalArgumentException as {@link #fromBytes} does
     */
    public static Acl2World fromData(Guards guards, String... chunks) {
        return fromBytes(Base64.getDecoder().decode(String.join("", chunks)), guards);
    }

    /** Adds a list of definitions, each a list of a name, formals and a body. */
    void define(Acl2Value definitions) {
        MessageWriter message = new MessageWriter();
        message.write(definitions);
        Bridge.define(handle, message.words, message.length);
        Reference.reachabilityFence(definitions);
        Reference.reachabilityFence(this);
    }

    /**
     * Looks a function up.
     *
     * @param name its name
     * @return the function
     * @throws IllegalArgumentException if the argument is null
     * @throws IllegalStateException if this world has no such function
     */
    public Function function(Acl2Symbol name) {
        Function function = find(Checks.notNull(name, "function's name"));
        if (function == null) {
            throw new IllegalStateException("the function " + name.toLisp() + " is not defined");
        }
        return function;
    }

    /** Null if there is no such function. */
    Function find(Acl2Symbol name) {
        Function function = functions.get(name);
        return function != null ? function : lookUp(name);
    }

    private Function lookUp(Acl2Symbol name) {
        synchronized (functions) {
            if (!functions.containsKey(name)) {
                long found = Bridge.function(Handles.checked(handle, this), name.index);
                if (found < 0) {
                    return null;
                }
                Object[] box = new Object[1];
                Acl2Value signature =
                        MessageReader.result(Bridge.signature(handle, name.index, box), box);
                int arity = (int) (found >> Integer.SIZE);
                functions.put(name, new Function(name, (int) found, arity, signature));
            }
            return functions.get(name);
        }
    }

    StobjType stobjType(Acl2Symbol name) {
        StobjType type = stobjs.get(Checks.notNull(name, "stobj's name"));
        if (type == null) {
            stobjs.putIfAbsent(name, new StobjType(this, name));
            return stobjs.get(name);
        }
        return type;
    }

    /**
     * Gives code in Java to a constrained function that has no attachment, in place of any that it
     * had. Until then, a call that gets to the function fails.
     *
     * @param name the function's name
     * @param callback its code
     * @throws IllegalArgumentException if an argument is null, or this world has no such function,
     *     or the function takes or returns a stobj
     */
    public void implement(Acl2Symbol name, Acl2Callback callback) {
        Function function = find(Checks.notNull(name, "function's name"));
        if (function == null || function.callbackOutputs == 0) {
            throw new IllegalArgumentException(
                    name.toLisp()
                            + " is not among this code's constrained functions that have no"
                            + " attachment and no stobj");
        }
        Checks.notNull(callback, "callback");
        hasCallbacks = true;
        function.callback = callback;
    }

    /** Runs the callback of a function on a list of arguments. */
    Acl2Value callBack(Acl2Symbol name, Acl2Value arguments) {
        Function function = function(name);
        Acl2Callback callback = function.callback;
        if (callback == null) {
            throw new Acl2EvaluationException(
                    name.toLisp() + " is constrained, and has no attachment and no callback", name);
        }
        Acl2Value[] array = new Acl2Value[function.arity];
        for (int i = 0; i < array.length; i++, arguments = Lisp.cdr(arguments)) {
            array[i] = Lisp.car(arguments);
        }
        Acl2Value value = callback.call(array);
        int outputs = function.callbackOutputs;
        if (value == null
                || value instanceof Acl2Stobj
                || outputs > 1 && !Lists.hasLength(value, outputs)) {
            String expected =
                    outputs > 1 ? "a list of " + outputs + " values" : "an ordinary value";
            throw new Acl2EvaluationException(
                    "the callback of " + name.toLisp() + " must return " + expected, name);
        }
        return value;
    }

    /**
     * Calls a function by name, with AIJ's checked exception.
     *
     * @param name the function's name
     * @param arguments its arguments
     * @return its value, or a list of its values
     * @throws Acl2UndefinedPackageException if {@code pkg-imports} or {@code pkg-witness} is given
     *     a string that names no package
     * @throws IllegalStateException if this world has no such function
     * @throws IllegalArgumentException if anything is null, or the number of arguments is wrong
     * @throws Acl2EvaluationException if the call fails otherwise
     */
    public Acl2Value call(Acl2Symbol name, Acl2Value[] arguments)
            throws Acl2UndefinedPackageException {
        try {
            return function(name).call(arguments);
        } catch (Acl2EvaluationException failure) {
            throw failure.unlessUndefinedPackage();
        }
    }

    /** One function of a world. It keeps the world alive. */
    public final class Function {
        private final Acl2Symbol name;
        private final int number;
        private final int arity;

        /** Null unless it takes or returns a stobj. */
        private final StobjSignature stobjSignature;

        /** How many values its callback returns, or 0 if it can have none. */
        private final int callbackOutputs;

        private volatile Acl2Callback callback;

        private Function(Acl2Symbol name, int number, int arity, Acl2Value signature) {
            this.name = name;
            this.number = number;
            this.arity = arity;
            stobjSignature =
                    signature instanceof Acl2ConsPair
                            ? new StobjSignature(Acl2World.this, name, signature.toList())
                            : null;
            callbackOutputs = signature instanceof Acl2Integer integer ? integer.getJavaInt() : 0;
        }

        /**
         * Gives the number of arguments that the function takes.
         *
         * @return the number
         */
        public int getArity() {
            return arity;
        }

        /**
         * Calls the function.
         *
         * @param arguments its arguments
         * @return its value, or a list of its values
         * @throws IllegalArgumentException if anything is null, the number of arguments is wrong,
         *     or a stobj is out of place, given twice or in use
         * @throws Acl2EvaluationException if the call fails; for an undefined package, its cause is
         *     an {@link Acl2UndefinedPackageException}
         */
        public Acl2Value call(Acl2Value... arguments) {
            Checks.argumentCount(name, arity, arguments);
            if (stobjSignature == null) {
                return run(arguments);
            }
            Acl2Value[] live = arguments.clone();
            return stobjSignature.call(live, () -> run(live));
        }

        Acl2Value callOnArrays(Acl2Value[] arguments, Supplier<Acl2Value> code) {
            Checks.argumentCount(name, arity, arguments);
            return stobjSignature.call(arguments, code);
        }

        private Acl2Value run(Acl2Value[] arguments) {
            Handles.checked(handle, Acl2World.this);
            Object[] box = {null, Acl2World.this};
            long result = invoke(arguments, box);
            // Until here, the native call relies on the handles that these own.
            Reference.reachabilityFence(arguments);
            Reference.reachabilityFence(Acl2World.this);
            return MessageReader.result(result, box, arguments);
        }

        private long invoke(Acl2Value[] arguments, Object[] box) {
            if (arity <= Bridge.DIRECT_ARGUMENTS) {
                long first = arity > 0 ? Wire.immediate(arguments[0]) : 0;
                long second = arity > 1 ? Wire.immediate(arguments[1]) : 0;
                long third = arity > 2 ? Wire.immediate(arguments[2]) : 0;
                long fourth = arity > 3 ? Wire.immediate(arguments[3]) : 0;
                if (first != Wire.NEXT
                        && second != Wire.NEXT
                        && third != Wire.NEXT
                        && fourth != Wire.NEXT) {
                    return Bridge.call(number, first, second, third, fourth, box);
                }
            }
            MessageWriter message = new MessageWriter();
            for (Acl2Value argument : arguments) {
                message.writeArgument(argument);
            }
            long result = Bridge.callWithMessage(number, message.words, message.length, box);
            message.recycle();
            return result;
        }

        /** Gives the function's name. */
        @Override
        public String toString() {
            return name.toString();
        }
    }
}
