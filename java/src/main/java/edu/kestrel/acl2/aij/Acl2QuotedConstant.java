package edu.kestrel.acl2.aij;

/** A term that stands for a value. */
public final class Acl2QuotedConstant extends Acl2Term {
    private final Acl2Value value;

    private Acl2QuotedConstant(Acl2Value value) {
        this.value = value;
    }

    /**
     * Makes a constant.
     *
     * @param value its value
     * @return the constant
     * @throws IllegalArgumentException if the argument is null
     */
    public static Acl2QuotedConstant make(Acl2Value value) {
        return new Acl2QuotedConstant(Checks.notNull(value, "value"));
    }

    @Override
    int rank() {
        return 1;
    }

    @Override
    int compareToSameKind(Acl2Term other) {
        return value.compareTo(((Acl2QuotedConstant) other).value);
    }

    @Override
    Acl2Value translate(Translation translation) {
        return Acl2Value.makeList(Acl2Symbol.QUOTE, value);
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Acl2QuotedConstant that && value.equals(that.value);
    }

    @Override
    public int hashCode() {
        return value.hashCode();
    }

    @Override
    public String toString() {
        return value.toString();
    }
}
