package edu.kestrel.acl2.aij;

/**
 * ACL2's functions on characters, strings and names, for shallow Java. Only generated code should
 * call this: it checks no argument for null.
 *
 * <p>Each method gives the value of the logic, for any arguments. Where that is peculiar, far
 * outside the guard, it asks the native library.
 */
public final class LispText {
    private static final int CASE_BIT = 'a' - 'A';

    private LispText() {}

    /** {@code standard-char-p}. */
    public static boolean isStandard(char c) {
        return c == '\n' || ' ' <= c && c <= '~';
    }

    /** {@code alpha-char-p}. */
    public static boolean isAlpha(char c) {
        return isLowerCase((char) (c | CASE_BIT));
    }

    /** {@code upper-case-p}. */
    public static boolean isUpperCase(char c) {
        return 'A' <= c && c <= 'Z';
    }

    /** {@code lower-case-p}. */
    public static boolean isLowerCase(char c) {
        return 'a' <= c && c <= 'z';
    }

    /** {@code char-upcase}. */
    public static char upcase(char c) {
        return isLowerCase(c) ? (char) (c - CASE_BIT) : c;
    }

    /** {@code char-downcase}. */
    public static char downcase(char c) {
        return isUpperCase(c) ? (char) (c + CASE_BIT) : c;
    }

    /** {@code string-upcase}. */
    public static Acl2Value stringUpcase(Acl2Value x) {
        char[] characters = text(x).toCharArray();
        for (int at = 0; at < characters.length; at++) {
            characters[at] = upcase(characters[at]);
        }
        return new Acl2String(new String(characters));
    }

    /** The string {@code x}, with the character of {@code table} at each code in place of it. */
    public static Acl2Value mapString(Acl2Value table, Acl2Value x) {
        String replacements = text(table);
        char[] characters = text(x).toCharArray();
        for (int index = 0; index < characters.length; index++) {
            if (characters[index] < replacements.length()) {
                characters[index] = replacements.charAt(characters[index]);
            }
        }
        return new Acl2String(new String(characters));
    }

    /** {@code string-downcase}. */
    public static Acl2Value stringDowncase(Acl2Value x) {
        char[] characters = text(x).toCharArray();
        for (int at = 0; at < characters.length; at++) {
            characters[at] = downcase(characters[at]);
        }
        return new Acl2String(new String(characters));
    }

    /** {@code string-equal}. */
    public static boolean stringEqual(Acl2Value x, Acl2Value y) {
        if (!Lisp.stringp(x) || !Lisp.stringp(y)) {
            return LispCall.callNative("STRING-EQUAL", x, y) != Acl2Symbol.NIL;
        }
        String first = text(x);
        String second = text(y);
        boolean isEqual = first.length() == second.length();
        for (int at = 0; isEqual && at < first.length(); at++) {
            isEqual = downcase(first.charAt(at)) == downcase(second.charAt(at));
        }
        return isEqual;
    }

    /** {@code string<}. */
    public static Acl2Value stringLess(Acl2Value x, Acl2Value y) {
        return firstLesser(text(x), text(y));
    }

    /** {@code string>}. */
    public static Acl2Value stringGreater(Acl2Value x, Acl2Value y) {
        return stringLess(y, x);
    }

    /** {@code string<=}. */
    public static Acl2Value stringLessOrEqual(Acl2Value x, Acl2Value y) {
        return Lisp.equal(x, y) ? LispMath.box(Lisp.length(x)) : stringLess(x, y);
    }

    /** {@code string>=}. */
    public static Acl2Value stringGreaterOrEqual(Acl2Value x, Acl2Value y) {
        return stringLessOrEqual(y, x);
    }

    /** {@code symbol<}. */
    public static Acl2Value symbolLess(Acl2Value x, Acl2Value y) {
        Acl2String first = Acl2NativeFunction.execSymbolName(x);
        Acl2String second = Acl2NativeFunction.execSymbolName(y);
        if (first.equals(second)) {
            first = Acl2NativeFunction.execSymbolPackageName(x);
            second = Acl2NativeFunction.execSymbolPackageName(y);
        }
        return stringLess(first, second);
    }

    /** Where {@code x} first differs from {@code y} if it comes before it, else {@code NIL}. */
    private static Acl2Value firstLesser(String x, String y) {
        int shorter = Math.min(x.length(), y.length());
        int at = 0;
        while (at < shorter && x.charAt(at) == y.charAt(at)) {
            at++;
        }
        boolean isLess = at < shorter ? x.charAt(at) < y.charAt(at) : at < y.length();
        return isLess ? LispMath.box(at) : Acl2Symbol.NIL;
    }

    /** {@code string-append-lst}. */
    public static Acl2Value appendAll(Acl2Value strings) {
        long length = 0;
        for (Acl2Value rest = strings; Lisp.consp(rest); rest = Lisp.cdr(rest)) {
            length += text(Lisp.car(rest)).length();
        }
        if (length > Integer.MAX_VALUE) {
            throw new Acl2HeapExhaustedException("a string would be too long for Java", null);
        }
        StringBuilder whole = new StringBuilder((int) length);
        for (Acl2Value rest = strings; Lisp.consp(rest); rest = Lisp.cdr(rest)) {
            whole.append(text(Lisp.car(rest)));
        }
        return new Acl2String(whole.toString());
    }

    /** {@code subseq}, of a string or a list. */
    public static Acl2Value subseq(Acl2Value sequence, Acl2Value start, Acl2Value end) {
        Acl2Value last = end == Acl2Symbol.NIL ? LispMath.box(Lisp.length(sequence)) : end;
        Acl2Value part = null;
        if (LispMath.isWithin(last, 0, Integer.MAX_VALUE)
                && LispMath.isWithin(start, 0, LispMath.toLong(last))) {
            int from = (int) LispMath.toLong(start);
            int to = (int) LispMath.toLong(last);
            if (!Lisp.stringp(sequence)) {
                part = sublist(sequence, from, to);
            } else if (to <= text(sequence).length()) {
                part = new Acl2String(text(sequence).substring(from, to));
            }
        }
        return part != null ? part : LispCall.callNative("SUBSEQ", sequence, start, end);
    }

    /** Null if the list is too short. */
    private static Acl2Value sublist(Acl2Value list, int from, int to) {
        Acl2Value head = Lisp.openCdr(Acl2Symbol.NIL);
        Acl2Value hole = head;
        for (int at = 0; at < to; at++, list = Lisp.cdr(list)) {
            if (!Lisp.consp(list)) {
                return null;
            } else if (at >= from) {
                Acl2Value cell = Lisp.openCdr(Lisp.car(list));
                Lisp.fill(hole, cell);
                hole = cell;
            }
        }
        Lisp.fill(hole, Acl2Symbol.NIL);
        return Lisp.filled(head);
    }

    /** {@code explode-nonnegative-integer}. */
    public static Acl2Value digits(Acl2Value n, Acl2Value base, Acl2Value tail) {
        Acl2Integer number = Fix.integer(n);
        int radix = Acl2Integer.byteOrMinusOne(base);
        if (number.signum() <= 0 || radix != 2 && radix != 8 && radix != 10 && radix != 16) {
            return tail == Acl2Symbol.NIL ? Lisp.cons(Acl2Character.make('0'), tail) : tail;
        } else if (LargeArithmetic.isLongToPrint(number)) {
            return LispCall.callNative("EXPLODE-NONNEGATIVE-INTEGER", n, base, tail);
        }
        String digits =
                number.big == null
                        ? Long.toString(number.small, radix)
                        : number.getJavaBigInteger().toString(radix);
        for (int at = digits.length() - 1; at >= 0; at--) {
            tail = Lisp.cons(Acl2Character.make(upcase(digits.charAt(at))), tail);
        }
        return tail;
    }

    /** {@code pkg-witness}. */
    public static Acl2Value witness(Acl2Value packageName) {
        try {
            return Acl2Symbol.make(text(packageName), "ACL2-PKG-WITNESS");
        } catch (IllegalArgumentException _) {
            return LispCall.callNative("PKG-WITNESS", packageName);
        }
    }

    private static String text(Acl2Value x) {
        return Fix.string(x).getJavaString();
    }
}
