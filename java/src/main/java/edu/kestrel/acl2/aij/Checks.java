package edu.kestrel.acl2.aij;

/** Checks of arguments, with the exceptions that AIJ's callers expect. */
final class Checks {
    private Checks() {}

    static <T> T notNull(T argument, String role) {
        if (argument == null) {
            throw new IllegalArgumentException("the " + role + " is null");
        }
        return argument;
    }

    /** A value that is neither null nor a stobj. */
    static <T> T ordinary(T argument, String role) {
        if (argument instanceof Acl2Stobj stobj) {
            throw misplaced(stobj);
        }
        return notNull(argument, role);
    }

    static RuntimeException misplaced(Acl2Stobj stobj) {
        return new IllegalArgumentException(
                "the stobj " + stobj.type + " is given where an ordinary value belongs");
    }

    static void argumentCount(Acl2Symbol function, int arity, Acl2Value[] arguments) {
        int found = notNull(arguments, "array of arguments").length;
        if (found != arity) {
            throw new IllegalArgumentException(wrongCount(function, arity, found));
        }
    }

    static String wrongCount(Object function, int arity, int found) {
        return function + " takes " + arity + " argument(s), but is given " + found;
    }
}
