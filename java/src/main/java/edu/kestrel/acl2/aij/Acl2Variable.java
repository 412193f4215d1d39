package edu.kestrel.acl2.aij;

/** A variable. As in AIJ, each place in a definition needs an object of its own. */
public final class Acl2Variable extends Acl2Term {
    final Acl2Symbol name;

    /** Whether a definition has this object. Guarded by the lock on definitions. */
    boolean used;

    private Acl2Variable(Acl2Symbol name) {
        this.name = name;
    }

    /**
     * Makes a variable.
     *
     * @param name its name
     * @return a new variable
     * @throws IllegalArgumentException if the argument is null
     */
    public static Acl2Variable make(Acl2Symbol name) {
        return new Acl2Variable(Checks.notNull(name, "name"));
    }

    @Override
    int rank() {
        return 0;
    }

    @Override
    int compareToSameKind(Acl2Term other) {
        return name.compareTo(((Acl2Variable) other).name);
    }

    @Override
    Acl2Value translate(Translation translation) {
        translation.use(this);
        return name;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Acl2Variable that && name == that.name;
    }

    @Override
    public int hashCode() {
        return name.hashCode();
    }

    @Override
    public String toString() {
        return name.toString();
    }
}
