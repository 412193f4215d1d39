package edu.kestrel.acl2.aij;

import java.util.Arrays;

/**
 * An ACL2 symbol. Equal symbols are one object, whichever thread made them, and are never freed.
 * The constants here can be used before any package is defined.
 */
public final class Acl2Symbol extends Acl2Value {
    private static final long serialVersionUID = 1L;

    private static final int LISP_PACKAGE = 1;
    private static final int ACL2_PACKAGE = 2;
    private static final Object REGISTERING = new Object();

    /** The native library interns symbols; this has the object for each that Java has met. */
    private static volatile Acl2Symbol[] byIndex = new Acl2Symbol[2048];

    /** {@code t}. */
    public static final Acl2Symbol T = lisp("T");

    /** {@code nil}. */
    public static final Acl2Symbol NIL = lisp("NIL");

    /** {@code list}. */
    public static final Acl2Symbol LIST = lisp("LIST");

    /** {@code if}. */
    public static final Acl2Symbol IF = lisp("IF");

    /** {@code or}. */
    public static final Acl2Symbol OR = lisp("OR");

    /** {@code characterp}. */
    public static final Acl2Symbol CHARACTERP = lisp("CHARACTERP");

    /** {@code stringp}. */
    public static final Acl2Symbol STRINGP = lisp("STRINGP");

    /** {@code symbolp}. */
    public static final Acl2Symbol SYMBOLP = lisp("SYMBOLP");

    /** {@code integerp}. */
    public static final Acl2Symbol INTEGERP = lisp("INTEGERP");

    /** {@code rationalp}. */
    public static final Acl2Symbol RATIONALP = lisp("RATIONALP");

    /** {@code consp}. */
    public static final Acl2Symbol CONSP = lisp("CONSP");

    /** {@code char-code}. */
    public static final Acl2Symbol CHAR_CODE = lisp("CHAR-CODE");

    /** {@code code-char}. */
    public static final Acl2Symbol CODE_CHAR = lisp("CODE-CHAR");

    /** {@code coerce}. */
    public static final Acl2Symbol COERCE = lisp("COERCE");

    /** {@code symbol-name}. */
    public static final Acl2Symbol SYMBOL_NAME = lisp("SYMBOL-NAME");

    /** {@code complex}. */
    public static final Acl2Symbol COMPLEX = lisp("COMPLEX");

    /** {@code realpart}. */
    public static final Acl2Symbol REALPART = lisp("REALPART");

    /** {@code imagpart}. */
    public static final Acl2Symbol IMAGPART = lisp("IMAGPART");

    /** {@code numerator}. */
    public static final Acl2Symbol NUMERATOR = lisp("NUMERATOR");

    /** {@code denominator}. */
    public static final Acl2Symbol DENOMINATOR = lisp("DENOMINATOR");

    /** {@code cons}. */
    public static final Acl2Symbol CONS = lisp("CONS");

    /** {@code car}. */
    public static final Acl2Symbol CAR = lisp("CAR");

    /** {@code cdr}. */
    public static final Acl2Symbol CDR = lisp("CDR");

    /** {@code equal}. */
    public static final Acl2Symbol EQUAL = lisp("EQUAL");

    /** {@code char}. */
    public static final Acl2Symbol CHAR = lisp("CHAR");

    /** {@code <}. */
    public static final Acl2Symbol LESS_THAN = lisp("<");

    /** {@code complex-rationalp}. */
    public static final Acl2Symbol COMPLEX_RATIONALP = acl2("COMPLEX-RATIONALP");

    /** {@code acl2-numberp}. */
    public static final Acl2Symbol ACL2_NUMBERP = acl2("ACL2-NUMBERP");

    /** {@code intern-in-package-of-symbol}. */
    public static final Acl2Symbol INTERN_IN_PACKAGE_OF_SYMBOL =
            acl2("INTERN-IN-PACKAGE-OF-SYMBOL");

    /** {@code symbol-package-name}. */
    public static final Acl2Symbol SYMBOL_PACKAGE_NAME = acl2("SYMBOL-PACKAGE-NAME");

    /** {@code pkg-imports}. */
    public static final Acl2Symbol PKG_IMPORTS = acl2("PKG-IMPORTS");

    /** {@code pkg-witness}. */
    public static final Acl2Symbol PKG_WITNESS = acl2("PKG-WITNESS");

    /** {@code nonnegative-integer-quotient}. */
    public static final Acl2Symbol NONNEGATIVE_INTEGER_QUOTIENT =
            acl2("NONNEGATIVE-INTEGER-QUOTIENT");

    /** {@code string-append}. */
    public static final Acl2Symbol STRING_APPEND = acl2("STRING-APPEND");

    /** {@code len}. */
    public static final Acl2Symbol LEN = acl2("LEN");

    /** {@code unary--}. */
    public static final Acl2Symbol UNARY_MINUS = acl2("UNARY--");

    /** {@code unary-/}. */
    public static final Acl2Symbol UNARY_SLASH = acl2("UNARY-/");

    /** {@code binary-+}. */
    public static final Acl2Symbol BINARY_PLUS = acl2("BINARY-+");

    /** {@code binary-*}. */
    public static final Acl2Symbol BINARY_STAR = acl2("BINARY-*");

    /** {@code bad-atom<=}. */
    public static final Acl2Symbol BAD_ATOM_LESS_THAN_OR_EQUAL_TO = acl2("BAD-ATOM<=");

    /** {@code hard-error}. */
    public static final Acl2Symbol HARD_ERROR = acl2("HARD-ERROR");

    static final Acl2Symbol QUOTE = lisp("QUOTE");
    static final Acl2Symbol LAMBDA = lisp("LAMBDA");

    /** The native library's number for this symbol. */
    final int index;

    private final transient Acl2PackageName packageName;
    private final Acl2String name;

    private Acl2Symbol(int index) {
        this.index = index;
        this.packageName = Acl2PackageName.make(Latin1.decode(Bridge.symbolPackageName(index)));
        this.name = new Acl2String(Latin1.decode(Bridge.symbolName(index)));
    }

    /**
     * Gives the symbol that a name denotes in a package: an import, or the package's own.
     *
     * @param packageName the package
     * @param name the symbol's name
     * @return the symbol
     * @throws IllegalArgumentException if an argument is null or invalid, or the package is not
     *     defined
     */
    public static Acl2Symbol make(Acl2PackageName packageName, String name) {
        Checks.notNull(packageName, "package name");
        Acl2Symbol symbol = packageName.symbols.get(Checks.notNull(name, "name"));
        if (symbol == null) {
            int packageIndex = packageName.index();
            if (packageIndex < 0) {
                throw new IllegalArgumentException(
                        Acl2Package.undefined(packageName.getJavaString()));
            }
            symbol = at(Bridge.intern(packageIndex, Latin1.encode(name)));
            packageName.symbols.put(name, symbol);
        }
        return symbol;
    }

    /**
     * Gives the symbol that a name denotes in a package: an import, or the package's own.
     *
     * @param packageName the package
     * @param name the symbol's name
     * @return the symbol
     * @throws IllegalArgumentException if an argument is null or invalid, or the package is not
     *     defined
     */
    public static Acl2Symbol make(Acl2PackageName packageName, Acl2String name) {
        return make(packageName, Checks.notNull(name, "name").getJavaString());
    }

    /**
     * Gives the symbol that a name denotes in a package: an import, or the package's own.
     *
     * @param packageName the package
     * @param name the symbol's name
     * @return the symbol
     * @throws IllegalArgumentException if an argument is null or invalid, or the package is not
     *     defined
     */
    public static Acl2Symbol make(String packageName, String name) {
        return make(Acl2PackageName.make(packageName), name);
    }

    /**
     * Gives the symbol that a name denotes in a package: an import, or the package's own.
     *
     * @param packageName the package
     * @param name the symbol's name
     * @return the symbol
     * @throws IllegalArgumentException if an argument is null or invalid, or the package is not
     *     defined
     */
    public static Acl2Symbol make(String packageName, Acl2String name) {
        return make(Acl2PackageName.make(packageName), name);
    }

    /**
     * Gives the symbol that a name denotes in package KEYWORD.
     *
     * @param name the symbol's name
     * @return the symbol
     * @throws IllegalArgumentException as {@link #make(Acl2PackageName, String)} does
     */
    public static Acl2Symbol makeKeyword(String name) {
        return make(Acl2PackageName.KEYWORD, name);
    }

    /**
     * Gives the symbol that a name denotes in package COMMON-LISP.
     *
     * @param name the symbol's name
     * @return the symbol
     * @throws IllegalArgumentException as {@link #make(Acl2PackageName, String)} does
     */
    public static Acl2Symbol makeLisp(String name) {
        return make(Acl2PackageName.LISP, name);
    }

    /**
     * Gives the symbol that a name denotes in package ACL2.
     *
     * @param name the symbol's name
     * @return the symbol
     * @throws IllegalArgumentException as {@link #make(Acl2PackageName, String)} does
     */
    public static Acl2Symbol makeAcl2(String name) {
        return make(Acl2PackageName.ACL2, name);
    }

    /**
     * Gives the name of the symbol's home package.
     *
     * @return the package name
     */
    public Acl2PackageName getPackageName() {
        return packageName;
    }

    /**
     * Gives the symbol's name.
     *
     * @return the name
     */
    public Acl2String getName() {
        return name;
    }

    @Override
    public boolean equals(Object other) {
        return this == other;
    }

    @Override
    public int hashCode() {
        return 31 * packageName.name.hashCode() + name.hashCode();
    }

    static Acl2Symbol of(boolean truth) {
        return truth ? T : NIL;
    }

    static Acl2Symbol at(int index) {
        Acl2Symbol[] known = byIndex;
        Acl2Symbol symbol = index < known.length ? known[index] : null;
        return symbol != null ? symbol : register(new Acl2Symbol(index));
    }

    private static Acl2Symbol register(Acl2Symbol symbol) {
        synchronized (REGISTERING) {
            if (symbol.index >= byIndex.length) {
                byIndex = Arrays.copyOf(byIndex, 2 * symbol.index);
            }
            if (byIndex[symbol.index] == null) {
                byIndex[symbol.index] = symbol;
            }
            return byIndex[symbol.index];
        }
    }

    private static Acl2Symbol lisp(String name) {
        return at(Bridge.intern(LISP_PACKAGE, Latin1.encode(name)));
    }

    private static Acl2Symbol acl2(String name) {
        return at(Bridge.intern(ACL2_PACKAGE, Latin1.encode(name)));
    }
}
