package edu.kestrel.acl2.aij;

import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;

/**
 * Conses, characters, strings and constants, for shallow Java. Only generated code should call
 * this: it checks no argument for null, and changes with the generator.
 *
 * <p>A method that is named after an ACL2 function gives its value in the logic, for any arguments.
 */
public final class Lisp {
    /** The layout that {@link #constants} reads. */
    private static final int CONSTANTS_VERSION = 1;

    private Lisp() {}

    /** {@code T} or {@code NIL}. */
    public static Acl2Value of(boolean truth) {
        return truth ? Acl2Symbol.T : Acl2Symbol.NIL;
    }

    /** {@code consp}. */
    public static boolean consp(Acl2Value x) {
        return x instanceof Acl2ConsPair;
    }

    /** {@code cons}. */
    public static Acl2Value cons(Acl2Value x, Acl2Value y) {
        return new Acl2ConsPair(x, y);
    }

    /** {@code car}. */
    public static Acl2Value car(Acl2Value x) {
        return x instanceof Acl2ConsPair pair ? pair.getCar() : Acl2Symbol.NIL;
    }

    /** {@code cdr}. */
    public static Acl2Value cdr(Acl2Value x) {
        return x instanceof Acl2ConsPair pair ? pair.getCdr() : Acl2Symbol.NIL;
    }

    /** Starts a cons whose cdr is a hole. It is not a value until {@link #fill} has been called. */
    public static Acl2Value openCdr(Acl2Value car) {
        return new Acl2ConsPair(car, null);
    }

    /** Starts a cons whose car is a hole. It is not a value until {@link #fill} has been called. */
    public static Acl2Value openCar(Acl2Value cdr) {
        return new Acl2ConsPair(null, cdr);
    }

    /** Fills the hole of an open cons. A finished cons is never changed. */
    public static void fill(Acl2Value open, Acl2Value value) {
        Acl2ConsPair pair = (Acl2ConsPair) open;
        if (pair.cdr == null) {
            pair.cdr = value;
        } else {
            fillCar(pair, value);
        }
    }

    private static void fillCar(Acl2ConsPair pair, Acl2Value value) {
        if (pair.car != null || pair.cdr instanceof Remote) {
            throw new IllegalArgumentException("the cons has no hole");
        }
        pair.car = value;
    }

    /** What the cdr of an open cons has been filled with. */
    public static Acl2Value filled(Acl2Value open) {
        VarHandle.storeStoreFence();
        return ((Acl2ConsPair) open).getCdr();
    }

    /** {@code equal}. */
    public static boolean equal(Acl2Value x, Acl2Value y) {
        if (x instanceof Acl2Integer integer) {
            return integer.equals(y);
        }
        return x == y || !(x instanceof Acl2Symbol || x instanceof Acl2Character) && x.equals(y);
    }

    /** {@code lexorder}. */
    public static boolean lexorder(Acl2Value x, Acl2Value y) {
        return LispMath.isLong(x) && LispMath.isLong(y)
                ? LispMath.toLong(x) <= LispMath.toLong(y)
                : Comparison.lexorder(x, y) <= 0;
    }

    /** {@code alphorder}. */
    public static boolean alphorder(Acl2Value x, Acl2Value y) {
        return !consp(x) && lexorder(x, y);
    }

    /** {@code len}. */
    public static long len(Acl2Value x) {
        long length = 0;
        for (; x instanceof Acl2ConsPair pair; x = pair.getCdr()) {
            length++;
        }
        return length;
    }

    /** {@code length}. */
    public static long length(Acl2Value x) {
        return x instanceof Acl2String string ? string.getJavaString().length() : len(x);
    }

    /** {@code symbolp}. */
    public static boolean symbolp(Acl2Value x) {
        return x instanceof Acl2Symbol;
    }

    /** {@code stringp}. */
    public static boolean stringp(Acl2Value x) {
        return x instanceof Acl2String;
    }

    /** {@code characterp}. */
    public static boolean characterp(Acl2Value x) {
        return x instanceof Acl2Character;
    }

    /** The code of a character, and 0 for any other value. */
    public static char toChar(Acl2Value x) {
        return x instanceof Acl2Character character ? character.getJavaChar() : 0;
    }

    /** {@code code-char}. */
    public static char codeChar(long code) {
        return code >>> Byte.SIZE == 0 ? (char) code : 0;
    }

    /** {@code char}. */
    public static Acl2Value charAt(Acl2Value string, long index) {
        String characters = Fix.string(string).getJavaString();
        long natural = Math.max(index, 0);
        return natural < characters.length()
                ? Acl2Character.make(characters.charAt((int) natural))
                : Acl2Symbol.NIL;
    }

    /** {@code char}. */
    public static Acl2Value charAt(Acl2Value string, Acl2Value index) {
        return charAt(string, Fix.index(Fix.integer(index)));
    }

    /** Reads a short constant into Java objects. */
    public static Acl2Value constant(String text) {
        return onJavaHeap(Acl2Value.read(text));
    }

    /**
     * Decodes long constants into Java objects, with their sharing.
     *
     * @param chunks in Base64, the encoding of a list: a version, the positions of the constants,
     *     and then all their parts, in which a cons is the pair of two earlier positions
     */
    public static Acl2Value[] constants(String... chunks) {
        byte[] data = Base64.getDecoder().decode(String.join("", chunks));
        Acl2Value table = MessageReader.decode(data);
        if (!LispMath.equal(car(table), CONSTANTS_VERSION)) {
            throw new IllegalArgumentException("the constants are for another version of atj");
        }
        List<Acl2Value> parts = new ArrayList<>();
        for (Acl2Value part : cdr(cdr(table)).elements()) {
            parts.add(
                    consp(part)
                            ? cons(partAt(parts, car(part)), partAt(parts, cdr(part)))
                            : onJavaHeap(part));
        }
        List<Acl2Value> constants = car(cdr(table)).toList();
        constants.replaceAll(position -> partAt(parts, position));
        return constants.toArray(new Acl2Value[0]);
    }

    private static Acl2Value partAt(List<Acl2Value> parts, Acl2Value position) {
        return parts.get(((Acl2Integer) position).getJavaInt());
    }

    /** One value left in native memory would slow every {@link #car} that the JIT compiles. */
    private static Acl2Value onJavaHeap(Acl2Value x) {
        if (x instanceof Acl2String string) {
            return new Acl2String(string.getJavaString());
        }
        return consp(x) ? cons(onJavaHeap(car(x)), onJavaHeap(cdr(x))) : x;
    }
}
