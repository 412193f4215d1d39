package edu.kestrel.acl2.aij;

import java.util.HashMap;
import java.util.Map;

/** AIJ's natives as objects. The evaluator has more, but callers may define those names. */
final class NativeByName extends Acl2NativeFunction {
    private static final Map<Acl2Symbol, NativeByName> ALL = new HashMap<>();

    static {
        add(Acl2Symbol.CHARACTERP, 1);
        add(Acl2Symbol.STRINGP, 1);
        add(Acl2Symbol.SYMBOLP, 1);
        add(Acl2Symbol.INTEGERP, 1);
        add(Acl2Symbol.RATIONALP, 1);
        add(Acl2Symbol.COMPLEX_RATIONALP, 1);
        add(Acl2Symbol.ACL2_NUMBERP, 1);
        add(Acl2Symbol.CONSP, 1);
        add(Acl2Symbol.CHAR_CODE, 1);
        add(Acl2Symbol.CODE_CHAR, 1);
        add(Acl2Symbol.COERCE, 2);
        add(Acl2Symbol.INTERN_IN_PACKAGE_OF_SYMBOL, 2);
        add(Acl2Symbol.SYMBOL_NAME, 1);
        add(Acl2Symbol.SYMBOL_PACKAGE_NAME, 1);
        add(Acl2Symbol.PKG_IMPORTS, 1);
        add(Acl2Symbol.PKG_WITNESS, 1);
        add(Acl2Symbol.UNARY_MINUS, 1);
        add(Acl2Symbol.UNARY_SLASH, 1);
        add(Acl2Symbol.BINARY_PLUS, 2);
        add(Acl2Symbol.BINARY_STAR, 2);
        add(Acl2Symbol.LESS_THAN, 2);
        add(Acl2Symbol.COMPLEX, 2);
        add(Acl2Symbol.REALPART, 1);
        add(Acl2Symbol.IMAGPART, 1);
        add(Acl2Symbol.NUMERATOR, 1);
        add(Acl2Symbol.DENOMINATOR, 1);
        add(Acl2Symbol.CONS, 2);
        add(Acl2Symbol.CAR, 1);
        add(Acl2Symbol.CDR, 1);
        add(Acl2Symbol.EQUAL, 2);
        add(Acl2Symbol.BAD_ATOM_LESS_THAN_OR_EQUAL_TO, 2);
        add(Acl2Symbol.IF, 3);
        add(Acl2Symbol.OR, 2);
        add(Acl2Symbol.NONNEGATIVE_INTEGER_QUOTIENT, 2);
        add(Acl2Symbol.STRING_APPEND, 2);
        add(Acl2Symbol.LEN, 1);
        add(Acl2Symbol.CHAR, 2);
        add(Acl2Symbol.HARD_ERROR, 3);
    }

    private final int arity;

    private NativeByName(Acl2Symbol name, int arity) {
        super(name);
        this.arity = arity;
    }

    /** Null if no native has this name. */
    static NativeByName find(Acl2Symbol name) {
        return ALL.get(name);
    }

    private static void add(Acl2Symbol name, int arity) {
        ALL.put(name, new NativeByName(name, arity));
    }

    @Override
    int arity() {
        return arity;
    }

    @Override
    public Acl2Value call(Acl2Value[] arguments) throws Acl2UndefinedPackageException {
        return Acl2DefinedFunction.world().call(name, arguments);
    }
}
