package edu.kestrel.acl2.aij;

/** What ACL2's primitives take an argument of the wrong type for. */
final class Fix {
    private Fix() {}

    static Acl2Number number(Acl2Value x) {
        return x instanceof Acl2Number number ? number : Acl2Integer.ZERO;
    }

    static Acl2Rational rational(Acl2Value x) {
        return x instanceof Acl2Rational rational ? rational : Acl2Integer.ZERO;
    }

    static Acl2Integer integer(Acl2Value x) {
        return x instanceof Acl2Integer integer ? integer : Acl2Integer.ZERO;
    }

    static Acl2Character character(Acl2Value x) {
        return x instanceof Acl2Character character ? character : Acl2Character.CODE_0;
    }

    static Acl2String string(Acl2Value x) {
        return x instanceof Acl2String string ? string : Acl2String.EMPTY;
    }

    /** A negative index is 0, and one too large for an int is past the end of any string. */
    static int index(Acl2Integer n) {
        if (n.signum() < 0) {
            return 0;
        }
        return n.big == null ? (int) Math.min(n.small, Integer.MAX_VALUE) : Integer.MAX_VALUE;
    }

    static Acl2String stringOfList(Acl2Value list) {
        StringBuilder characters = new StringBuilder();
        for (; list instanceof Acl2ConsPair pair; list = pair.getCdr()) {
            characters.append(character(pair.getCar()).getJavaChar());
        }
        return new Acl2String(characters.toString());
    }
}
