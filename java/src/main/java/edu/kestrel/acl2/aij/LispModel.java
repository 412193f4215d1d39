package edu.kestrel.acl2.aij;

import java.lang.reflect.Array;
import java.util.Locale;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/**
 * Converts between Java's primitive values and arrays and their models in ACL2, such as {@code
 * (:INT 3)}. Only generated code should call this: it changes with the generator.
 *
 * <p>A primitive value is passed as a long, and a boolean as 0 or 1. A value that is not of the
 * expected type gives {@link Acl2EvaluationException}.
 */
public enum LispModel {
    /** {@code boolean}. */
    BOOLEAN(boolean.class, 0, 1),
    /** {@code char}. */
    CHAR(char.class, Character.MIN_VALUE, Character.MAX_VALUE),
    /** {@code byte}. */
    BYTE(byte.class, Byte.MIN_VALUE, Byte.MAX_VALUE),
    /** {@code short}. */
    SHORT(short.class, Short.MIN_VALUE, Short.MAX_VALUE),
    /** {@code int}. */
    INT(int.class, Integer.MIN_VALUE, Integer.MAX_VALUE),
    /** {@code long}. */
    LONG(long.class, Long.MIN_VALUE, Long.MAX_VALUE);

    private final Class<?> type;
    private final long low;
    private final long high;
    private final Acl2Symbol tag = Acl2Symbol.makeKeyword(name());
    private final Acl2Symbol arrayTag = Acl2Symbol.makeKeyword(name() + "-ARRAY");

    LispModel(Class<?> type, long low, long high) {
        this.type = type;
        this.low = low;
        this.high = high;
    }

    /** {@code int-valuep} and its like. */
    public boolean isValue(Acl2Value x) {
        return isTagged(x, tag) && isContent(content(x));
    }

    /** {@code int-arrayp} and its like. */
    public boolean isArray(Acl2Value x) {
        Acl2Value rest = content(x);
        while (isValue(Lisp.car(rest))) {
            rest = Lisp.cdr(rest);
        }
        return isTagged(x, arrayTag) && rest == Acl2Symbol.NIL;
    }

    /** The model of a primitive value. */
    public Acl2Value box(long x) {
        return Acl2Value.makeList(tag, toContent(x));
    }

    /** The primitive value of a model. */
    public long unbox(Acl2Value x) {
        expect(isTagged(x, tag), "");
        return fromContent(content(x));
    }

    /** The model of an array, as it is now. */
    public Acl2Value boxArray(Object array) {
        return Acl2Value.makeList(arrayTag, list(array, this::box));
    }

    /** A new array from its model. */
    public Object unboxArray(Acl2Value x) {
        expect(isTagged(x, arrayTag), " array");
        return newInit(content(x));
    }

    /** {@code int-array-new-init} and its like. */
    public Object newInit(Acl2Value models) {
        return array(models, this::unbox);
    }

    /** {@code int-array-to-sbyte32-list} and its like. */
    public Acl2Value toList(Object array) {
        return list(array, this::toContent);
    }

    /** {@code int-array-from-sbyte32-list} and its like. */
    public Object fromList(Acl2Value list) {
        return array(list, this::fromContent);
    }

    private static boolean isTagged(Acl2Value x, Acl2Symbol tag) {
        Acl2Value rest = Lisp.cdr(x);
        return Lisp.car(x) == tag && Lisp.consp(rest) && Lisp.cdr(rest) == Acl2Symbol.NIL;
    }

    private static Acl2Value content(Acl2Value x) {
        return Lisp.car(Lisp.cdr(x));
    }

    private boolean isContent(Acl2Value x) {
        return this == BOOLEAN
                ? x == Acl2Symbol.T || x == Acl2Symbol.NIL
                : LispMath.isWithin(x, low, high);
    }

    private Acl2Value toContent(long x) {
        return this == BOOLEAN ? Lisp.of(x != 0) : Acl2Integer.make(x);
    }

    /** {@code int-value} and its like. */
    public long fromContent(Acl2Value x) {
        expect(isContent(x), "");
        return x == Acl2Symbol.T ? 1 : LispMath.toLong(x);
    }

    private void expect(boolean holds, String what) {
        if (!holds) {
            throw LispCall.failure(
                    "a value is not the Java "
                            + name().toLowerCase(Locale.ROOT)
                            + what
                            + " that a guard or a declared type requires");
        }
    }

    private Acl2Value list(Object array, LongFunction<Acl2Value> element) {
        Acl2Value list = Acl2Symbol.NIL;
        for (int i = Array.getLength(array) - 1; i >= 0; i--) {
            list = Lisp.cons(element.apply(get(array, i)), list);
        }
        return list;
    }

    private Object array(Acl2Value list, ToLongFunction<Acl2Value> component) {
        int length = Math.toIntExact(Lisp.len(list));
        Object array = Array.newInstance(type, length);
        for (int i = 0; i < length; i++, list = Lisp.cdr(list)) {
            set(array, i, component.applyAsLong(Lisp.car(list)));
        }
        return array;
    }

    /** {@link Array#getLong} would make a native call for each component. */
    private long get(Object array, int i) {
        return switch (this) {
            case BOOLEAN -> ((boolean[]) array)[i] ? 1 : 0;
            case CHAR -> ((char[]) array)[i];
            case BYTE -> ((byte[]) array)[i];
            case SHORT -> ((short[]) array)[i];
            case INT -> ((int[]) array)[i];
            case LONG -> ((long[]) array)[i];
        };
    }

    private void set(Object array, int i, long x) {
        switch (this) {
            case BOOLEAN -> ((boolean[]) array)[i] = x != 0;
            case CHAR -> ((char[]) array)[i] = (char) x;
            case BYTE -> ((byte[]) array)[i] = (byte) x;
            case SHORT -> ((short[]) array)[i] = (short) x;
            case INT -> ((int[]) array)[i] = (int) x;
            case LONG -> ((long[]) array)[i] = x;
        }
    }
}
