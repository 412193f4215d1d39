package edu.kestrel.acl2.aij;

/** One of ACL2's 256 characters. Equal characters are one object. */
public final class Acl2Character extends Acl2Value {
    private static final long serialVersionUID = 1L;

    private static final Acl2Character[] ALL = new Acl2Character[Latin1.COUNT];

    static {
        for (char code = 0; code < ALL.length; code++) {
            ALL[code] = new Acl2Character(code);
        }
    }

    /** The character with code 0. */
    public static final Acl2Character CODE_0 = ALL[0];

    private final char code;

    private Acl2Character(char code) {
        this.code = code;
    }

    /**
     * Gives the character with this code.
     *
     * @param code the code
     * @return the character
     * @throws IllegalArgumentException if the code is above 255
     */
    public static Acl2Character make(char code) {
        return ALL[Latin1.checked(code)];
    }

    /**
     * Gives the code.
     *
     * @return the code, at most 255
     */
    public char getJavaChar() {
        return code;
    }

    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return code;
    }
}
