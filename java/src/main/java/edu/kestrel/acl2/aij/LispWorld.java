package edu.kestrel.acl2.aij;

import java.util.function.Supplier;

/**
 * Joins shallow Java to a world that has the signatures of its functions on stobjs, and its
 * callbacks. Only generated code should call this.
 */
public final class LispWorld {
    /** The generated code for the fields of stobjs. */
    public abstract static class Operator {
        /** Does nothing. */
        protected Operator() {}

        /** Calls the operator of this name, on a stobj's array. */
        public abstract Acl2Value operate(
                Acl2Value name, Acl2Value code, Acl2Value key, Acl2Value value, Acl2Value stobj);
    }

    private final Acl2World world;

    /** From now on, the stobjs of the world are Java's arrays. */
    public LispWorld(Acl2World world, Operator operator) {
        this.world = world;
        world.shallow = operator;
    }

    /** Runs the code of a function on stobjs, whose arrays it then finds among the arguments. */
    public static Acl2Value call(
            Acl2World.Function function, Acl2Value[] arguments, Supplier<Acl2Value> code) {
        return function.callOnArrays(arguments, code);
    }

    /** Runs the callback of a function on a list of arguments. */
    public Acl2Value callBack(Acl2Value function, Acl2Value arguments) {
        return world.callBack((Acl2Symbol) function, arguments);
    }

    /** As in {@link LispCall}, unless a callback could then run twice or on another thread. */
    public <T> T withEnoughStack(Supplier<T> code) {
        return world.hasCallbacks ? onThisStack(code) : LispCall.withEnoughStack(code);
    }

    /** As in {@link LispCall}, unless a callback could then run on another thread. */
    public <T> T onLargeStack(Supplier<T> code) {
        return world.hasCallbacks ? onThisStack(code) : LispCall.onLargeStack(code);
    }

    /** As in {@link LispCall}. */
    public <T> T onThisStack(Supplier<T> code) {
        return LispCall.onThisStack(code);
    }
}
