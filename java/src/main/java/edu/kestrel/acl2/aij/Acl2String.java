package edu.kestrel.acl2.aij;

/** An ACL2 string. Strings are not interned: compare them with {@link #equals}. */
public final class Acl2String extends Acl2Value {
    private static final long serialVersionUID = 1L;

    /** The empty string. */
    public static final Acl2String EMPTY = new Acl2String("");

    /** The string {@code "ACL2"}. */
    public static final Acl2String ACL2 = new Acl2String("ACL2");

    /** Null exactly if {@link #remote} is not. */
    private final String characters;

    final Remote remote;

    /** See {@link MessageWriter}. */
    int mark;

    /** No character may be above 255. */
    Acl2String(String characters) {
        this.characters = characters;
        this.remote = null;
    }

    Acl2String(Remote remote) {
        this.characters = null;
        this.remote = remote;
    }

    /**
     * Makes a string.
     *
     * @param characters its characters
     * @return the string
     * @throws IllegalArgumentException if the argument is null or has a character above 255
     */
    public static Acl2String make(String characters) {
        return new Acl2String(Latin1.checked(characters));
    }

    /**
     * Gives the characters.
     *
     * @return the characters, none above 255
     */
    public String getJavaString() {
        return characters != null ? characters : ((Acl2String) remote.content(this)).characters;
    }

    @Override
    public boolean equals(Object other) {
        // A pattern would take this past the 35 bytes that HotSpot always inlines.
        return this == other
                || other instanceof Acl2String
                        && getJavaString().equals(((Acl2String) other).getJavaString());
    }

    @Override
    public int hashCode() {
        return getJavaString().hashCode();
    }
}
