package edu.kestrel.acl2.aij;

import java.util.concurrent.ConcurrentHashMap;

/** The name of an ACL2 package, defined or not. Equal names are one object. */
public final class Acl2PackageName implements Comparable<Acl2PackageName> {
    private static final ConcurrentHashMap<String, Acl2PackageName> ALL = new ConcurrentHashMap<>();

    /** {@code KEYWORD}. */
    public static final Acl2PackageName KEYWORD = make("KEYWORD");

    /** {@code COMMON-LISP}. */
    public static final Acl2PackageName LISP = make("COMMON-LISP");

    /** {@code ACL2}. */
    public static final Acl2PackageName ACL2 = make("ACL2");

    /** {@code ACL2-OUTPUT-CHANNEL}. */
    public static final Acl2PackageName ACL2_OUTPUT = make("ACL2-OUTPUT-CHANNEL");

    /** {@code ACL2-INPUT-CHANNEL}. */
    public static final Acl2PackageName ACL2_INPUT = make("ACL2-INPUT-CHANNEL");

    /** {@code ACL2-PC}. */
    public static final Acl2PackageName ACL2_PC = make("ACL2-PC");

    /** {@code ACL2-USER}. */
    public static final Acl2PackageName ACL2_USER = make("ACL2-USER");

    final Acl2String name;

    /** The symbols that names have been found to denote here, imports included. */
    final ConcurrentHashMap<String, Acl2Symbol> symbols = new ConcurrentHashMap<>();

    private volatile int index = -1;

    /** Whether the loaded worlds disagree on this package's imports; null until that is needed. */
    private volatile Boolean isAmbiguous;

    private Acl2PackageName(String name) {
        this.name = new Acl2String(name);
    }

    /**
     * Gives the package name with these characters.
     *
     * @param name one or more of newline and codes 32 to 126, with no lower-case letter
     * @return the package name
     * @throws IllegalArgumentException if the argument is null or not such a name
     */
    public static Acl2PackageName make(String name) {
        Acl2PackageName known = ALL.get(Checks.notNull(name, "package name"));
        if (known != null) {
            return known;
        } else if (!Bridge.isPackageName(Latin1.encode(name))) {
            throw new IllegalArgumentException(
                    '"'
                            + name
                            + "\" is not a package name: it needs standard characters and no lower"
                            + " case");
        }
        ALL.putIfAbsent(name, new Acl2PackageName(name));
        return ALL.get(name);
    }

    /**
     * Gives the characters.
     *
     * @return the characters
     */
    public String getJavaString() {
        return name.getJavaString();
    }

    /** The native library's number for the package, or -1 while it is not defined. */
    int index() {
        int found = index;
        if (found < 0 && (found = Bridge.findPackage(Latin1.encode(getJavaString()))) >= 0) {
            index = found;
        }
        return found;
    }

    /** Orders names as strings. */
    @Override
    public int compareTo(Acl2PackageName other) {
        return getJavaString().compareTo(other.getJavaString());
    }

    /** Prints the name as it appears in {@link Acl2Symbol#toString}. */
    @Override
    public String toString() {
        return AijSyntax.printName(getJavaString());
    }

    /**
     * As ACL2 code interns {@code symbolName} here: it fails if the loaded worlds disagree on it.
     */
    Acl2Symbol intern(String symbolName) {
        Boolean known = isAmbiguous;
        if (known == null) {
            known = refreshAmbiguity();
        }
        if (known) {
            Bridge.checkName(index(), Latin1.encode(symbolName));
        }
        return Acl2Symbol.make(this, symbolName);
    }

    /** Drops what is cached of the packages whose imports a newly loaded world has changed. */
    static void refreshAll() {
        ALL.values().forEach(Acl2PackageName::refreshAmbiguity);
    }

    private synchronized boolean refreshAmbiguity() {
        boolean found = index() >= 0 && Bridge.hasAmbiguousNames(index());
        isAmbiguous = found;
        if (found) {
            symbols.clear();
        }
        return found;
    }
}
