package edu.kestrel.acl2.aij;

/**
 * A translated ACL2 term: the body of a function, for {@link Acl2NamedFunction#define}.
 *
 * <p>Terms are equal if they have the same structure. Variables come before constants, and those
 * before calls.
 */
public abstract sealed class Acl2Term implements Comparable<Acl2Term>
        permits Acl2Variable, Acl2QuotedConstant, Acl2FunctionCall {
    Acl2Term() {}

    /** Orders the three kinds. */
    abstract int rank();

    abstract int compareToSameKind(Acl2Term other);

    /** This term as ACL2 writes it. */
    abstract Acl2Value translate(Translation translation);

    @Override
    public final int compareTo(Acl2Term other) {
        int order = Integer.compare(rank(), other.rank());
        return order != 0 ? order : compareToSameKind(other);
    }

    @Override
    public abstract boolean equals(Object other);

    @Override
    public abstract int hashCode();

    @Override
    public abstract String toString();
}
