package edu.kestrel.acl2.aij;

import java.util.List;
import java.util.concurrent.ConcurrentHashMap;

/** An ACL2 package. Packages are shared by all worlds, and cannot be undefined. */
public final class Acl2Package {
    private static final ConcurrentHashMap<Acl2PackageName, Acl2Package> ALL =
            new ConcurrentHashMap<>();

    private Acl2Package() {}

    /**
     * Defines a package. Defining it again with the same imports does nothing.
     *
     * <p>The first three packages are KEYWORD, COMMON-LISP and ACL2, in that order. The first two
     * import nothing, and ACL2 imports only from COMMON-LISP.
     *
     * @param name its name
     * @param imports its imports, in the order that {@code pkg-imports} gives; of two with one
     *     name, the later wins
     * @return the package
     * @throws IllegalArgumentException if an argument or import is null, or an import is repeated
     *     or not allowed
     * @throws IllegalStateException if the package comes too early, or exists with other imports
     */
    public static Acl2Package define(Acl2PackageName name, List<Acl2Symbol> imports) {
        Checks.notNull(name, "package name");
        Acl2Symbol[] symbols =
                Checks.notNull(imports, "list of imports").toArray(new Acl2Symbol[0]);
        int[] indices = new int[symbols.length];
        for (int i = 0; i < symbols.length; i++) {
            indices[i] = Checks.notNull(symbols[i], "import").index;
        }
        Bridge.definePackage(Latin1.encode(name.getJavaString()), indices);
        ALL.putIfAbsent(name, new Acl2Package());
        return ALL.get(name);
    }

    static Acl2Value imports(String name) throws Acl2UndefinedPackageException {
        int[] indices = Bridge.packageImports(indexOf(name));
        Acl2Value list = Acl2Symbol.NIL;
        for (int i = indices.length - 1; i >= 0; i--) {
            list = new Acl2ConsPair(Acl2Symbol.at(indices[i]), list);
        }
        return Acl2ConsPair.published(list);
    }

    static Acl2Symbol witness(String name) throws Acl2UndefinedPackageException {
        indexOf(name);
        return Acl2Symbol.make(name, "ACL2-PKG-WITNESS");
    }

    private static int indexOf(String name) throws Acl2UndefinedPackageException {
        int index = Bridge.findPackage(Latin1.encode(name));
        if (index < 0) {
            throw new Acl2UndefinedPackageException(undefined(name));
        }
        return index;
    }

    static String undefined(String name) {
        return "the package \"" + name + "\" is not defined";
    }
}
