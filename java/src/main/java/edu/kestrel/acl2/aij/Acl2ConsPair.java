package edu.kestrel.acl2.aij;

import java.lang.invoke.VarHandle;

/** A pair of values, from which lists and trees are made. */
public final class Acl2ConsPair extends Acl2Value {
    private static final long serialVersionUID = 1L;

    // Three fields fill the 24 bytes that two would take. A cons that is still in native memory
    // therefore has no field of its own: its car is null, and its cdr is a Remote.
    // Only Lisp.fill assigns to one, while shallow code is still making the cons.
    Acl2Value car;
    Acl2Value cdr;

    /** See {@link MessageWriter}. */
    int mark;

    Acl2ConsPair(Acl2Value car, Acl2Value cdr) {
        this.car = car;
        this.cdr = cdr;
    }

    Acl2ConsPair(Remote remote) {
        this(null, remote);
    }

    /**
     * Makes a pair.
     *
     * @param car its first part
     * @param cdr its second part
     * @return the pair
     * @throws IllegalArgumentException if an argument is null or a stobj
     */
    public static Acl2ConsPair make(Acl2Value car, Acl2Value cdr) {
        return published(
                new Acl2ConsPair(Checks.ordinary(car, "car"), Checks.ordinary(cdr, "cdr")));
    }

    /** Does what final fields would: a thread that sees the value sees all its new conses. */
    static <T extends Acl2Value> T published(T value) {
        VarHandle.storeStoreFence();
        return value;
    }

    /**
     * Gives the first part.
     *
     * @return the same object each time
     */
    public Acl2Value getCar() {
        return car != null ? car : fetched().car;
    }

    /**
     * Gives the second part.
     *
     * @return the same object each time
     */
    public Acl2Value getCdr() {
        return car != null ? cdr : fetched().cdr;
    }

    private Acl2ConsPair fetched() {
        return (Acl2ConsPair) ((Remote) cdr).content(this);
    }

    @Override
    public boolean equals(Object other) {
        return this == other || other instanceof Acl2ConsPair that && Comparison.equal(this, that);
    }

    @Override
    public int hashCode() {
        return Hashing.hash(this);
    }
}
