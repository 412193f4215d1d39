package edu.kestrel.acl2.aij;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;

/**
 * A live stobj: the one kind of value that changes.
 *
 * <p>Generated code has a subclass for each stobj, with a method for each field. A function that
 * takes a stobj updates it in place, and returns the same object. A stobj is equal only to itself,
 * has no order and no serialised form, and cannot be part of another value.
 *
 * <p>It may pass from thread to thread. Using it while a call or another thread does is an {@link
 * IllegalArgumentException}.
 *
 * <p>A call that fails partway through an export of an abstract stobj leaves that stobj invalid.
 * Every later use of it is an {@link Acl2HardError}.
 */
public non-sealed class Acl2Stobj extends Acl2Value {
    private static final long serialVersionUID = 1L;

    private static final int FREE = 0;
    private static final int IN_USE = 1;

    /** It was a child, and has gone back to its parent. */
    private static final int RETURNED = 2;

    private static final VarHandle STATE;

    static {
        try {
            STATE = MethodHandles.lookup().findVarHandle(Acl2Stobj.class, "state", int.class);
        } catch (ReflectiveOperationException impossible) {
            throw new ExceptionInInitializerError(impossible);
        }
    }

    final transient StobjType type;

    /** Its array, for whoever has claimed it. Null until first use, so a child needs no new one. */
    transient Acl2Value live;

    /**
     * Whether the next claim must check that the array is valid. It is set before a use that may
     * invalidate it, and cleared after that succeeds, so no handler has to run on a failure.
     */
    transient boolean mayBeInvalid;

    private transient volatile int state;

    Acl2Stobj(StobjType type, Acl2Value live) {
        this.type = type;
        this.live = live;
    }

    /**
     * Makes a new stobj, for a generated class.
     *
     * @param world the functions of that class
     * @param name the stobj's name
     */
    protected Acl2Stobj(Acl2World world, Acl2Symbol name) {
        this(Checks.notNull(world, "world").stobjType(name).described(), null);
    }

    /**
     * Makes a new stobj, as its creator does.
     *
     * @param world a world with functions on it
     * @param name the stobj's name
     * @return the stobj
     * @throws IllegalStateException if the world does not describe such a stobj
     */
    public static Acl2Stobj make(Acl2World world, Acl2Symbol name) {
        return new Acl2Stobj(world, name);
    }

    /**
     * Gives the name that {@code defstobj} or {@code defabsstobj} gave it.
     *
     * @return the name
     */
    public final Acl2Symbol getName() {
        return type.name;
    }

    /**
     * Gives a field that holds one value or one stobj.
     *
     * @param name the field's name
     * @return the field
     * @throws IllegalArgumentException if there is no such field
     */
    public final Acl2Field.Scalar scalarField(Acl2Symbol name) {
        return new Acl2Field.Scalar(this, type.field(name, StobjField.Shape.SCALAR));
    }

    /**
     * Gives an array field.
     *
     * @param name the field's name
     * @return the field
     * @throws IllegalArgumentException if there is no such field
     */
    public final Acl2Field.Array arrayField(Acl2Symbol name) {
        return new Acl2Field.Array(this, type.field(name, StobjField.Shape.ARRAY));
    }

    /**
     * Gives a hash-table or stobj-table field.
     *
     * @param name the field's name
     * @return the field
     * @throws IllegalArgumentException if there is no such field
     */
    public final Acl2Field.Table tableField(Acl2Symbol name) {
        return new Acl2Field.Table(this, type.field(name, StobjField.Shape.TABLE));
    }

    /**
     * Copies the stobj to its value in the logic: a list of its fields, in which an array is a
     * list. A table keeps no history, so its alist has each key once, in {@link #compareTo}'s
     * order.
     *
     * @return the value
     * @throws IllegalStateException if this stobj, or one in it, is abstract: ACL2 has no function
     *     from a foundation to the value that it stands for
     */
    public final Acl2Value toValue() {
        return copy(false);
    }

    /**
     * Does as {@link #toValue}, but takes each abstract stobj as its foundation.
     *
     * @return the value
     */
    public final Acl2Value toConcreteValue() {
        return copy(true);
    }

    private Acl2Value copy(boolean asFoundation) {
        Acl2Value array = claim();
        try {
            return type.valueOf(array, asFoundation);
        } finally {
            release();
        }
    }

    /** What stands for a stobj in a text or an exception. */
    static Acl2Symbol placeholder() {
        return Acl2Symbol.makeKeyword("<STOBJ>");
    }

    /** Gives the array, which only this thread may use until it calls {@link #release}. */
    final Acl2Value claim() {
        int found = (int) STATE.compareAndExchange(this, FREE, IN_USE);
        if (found == IN_USE) {
            throw new IllegalArgumentException("the stobj " + type + " is in use by another call");
        } else if (found == RETURNED) {
            throw new IllegalArgumentException("the stobj " + type + " is back in its parent");
        }
        if (live == null || mayBeInvalid) {
            prepareArray();
        }
        return live;
    }

    /** Creates or checks the array. If that fails, the claim is released. */
    private void prepareArray() {
        try {
            if (live == null) {
                live = type.create();
            } else {
                type.checkValidity(live);
            }
            mayBeInvalid = false;
        } finally {
            if (live == null || mayBeInvalid) {
                release();
            }
        }
    }

    final void release() {
        STATE.setRelease(this, FREE);
    }

    /** Makes a new stobj stand for a child, which has this array unless that is null. */
    final void lend(Acl2Value array) {
        if (live != null || !STATE.compareAndSet(this, FREE, IN_USE)) {
            throw new IllegalArgumentException("the stobj for a child must be a new one");
        }
        live = array;
        release();
    }

    /** Ends the use of a child, once no other thread is using it, and gives its array or null. */
    final Acl2Value giveBack() {
        while ((int) STATE.compareAndExchange(this, FREE, RETURNED) == IN_USE) {
            Thread.yield();
        }
        Acl2Value last = live;
        live = null;
        return last;
    }

    @Override
    public final boolean equals(Object other) {
        return this == other;
    }

    @Override
    public final int hashCode() {
        return System.identityHashCode(this);
    }
}
