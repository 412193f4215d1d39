package edu.kestrel.acl2.aij;

/** What a term can call. Named functions are ordered by name, and come before lambdas. */
public abstract sealed class Acl2Function implements Comparable<Acl2Function>
        permits Acl2NamedFunction, Acl2LambdaExpression {
    Acl2Function() {}

    /** The number of parameters, or -1 for a name that has no definition yet. */
    abstract int arity();

    /** This function as ACL2 writes it. */
    abstract Acl2Value translate(Translation translation);

    @Override
    public abstract int compareTo(Acl2Function other);

    @Override
    public abstract String toString();
}
