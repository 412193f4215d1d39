package edu.kestrel.acl2.aij;

import java.io.InvalidObjectException;
import java.io.ObjectInputStream;
import java.io.Serializable;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/**
 * An ACL2 value: a number, character, string, symbol or cons.
 *
 * <p>Values are immutable and may be shared between threads. A large result of a call stays in
 * native memory and becomes Java objects as far as it is looked at; the garbage collector frees it.
 * Comparing, hashing, printing and serialising take no stack, however deep the value.
 */
public abstract sealed class Acl2Value implements Comparable<Acl2Value>, Serializable
        permits Acl2Number,
                Acl2Character,
                Acl2String,
                Acl2Symbol,
                Acl2ConsPair,
                Acl2Stobj,
                LispArray,
                NativeObject {
    private static final long serialVersionUID = 1L;

    Acl2Value() {}

    /**
     * Makes a list that ends in {@code NIL}.
     *
     * @param elements its elements
     * @return the list
     * @throws IllegalArgumentException if an element is null
     */
    public static Acl2Value makeList(Acl2Value... elements) {
        return Lists.prepend(elements, elements.length, Acl2Symbol.NIL);
    }

    /**
     * Makes a list that ends in the last argument, as {@code list*} does.
     *
     * @param elements its elements, and then its tail
     * @return the list
     * @throws IllegalArgumentException if there is no argument, or one is null
     */
    public static Acl2Value makeListStar(Acl2Value... elements) {
        int last = elements.length - 1;
        if (last < 0) {
            throw new IllegalArgumentException("makeListStar needs at least the tail");
        }
        return Lists.prepend(elements, last, Checks.ordinary(elements[last], "tail"));
    }

    /**
     * Makes a list of the same elements.
     *
     * @param elements the elements
     * @return the list
     * @throws IllegalArgumentException if the argument or an element is null
     */
    public static Acl2Value fromList(List<? extends Acl2Value> elements) {
        return makeList(Checks.notNull(elements, "list").toArray(new Acl2Value[0]));
    }

    /**
     * Makes a list of integers from 0 to 255.
     *
     * @param bytes the elements, taken as unsigned
     * @return the list
     * @throws IllegalArgumentException if the argument is null
     */
    public static Acl2Value fromBytes(byte[] bytes) {
        return Lists.ofBytes(Checks.notNull(bytes, "array"));
    }

    /**
     * Makes a list of characters. For an ACL2 string, see {@link Acl2String#make}.
     *
     * @param characters the elements
     * @return the list
     * @throws IllegalArgumentException if the argument is null or has a character above 255
     */
    public static Acl2Value fromCharacters(String characters) {
        return Lists.ofCharacters(Checks.notNull(characters, "string"));
    }

    /**
     * Reads one value in ACL2's syntax, in package ACL2. If that package is not defined yet, the
     * standard one is.
     *
     * @param text the value, such as {@code (1 "two" . three)}
     * @return the value
     * @throws IllegalArgumentException if the text is not exactly one value, saying where and why
     */
    public static Acl2Value read(String text) {
        Object[] box = new Object[1];
        return MessageReader.result(Bridge.read(Latin1.encode(text), box), box);
    }

    /**
     * Prints this value as ACL2 does in package ACL2, on one line. {@link #read} reads it back.
     *
     * @return the text
     * @throws Acl2HeapExhaustedException if the text would have more than 2^28 characters
     */
    public final String toLisp() {
        return Latin1.decode(MessageWriter.export(this, false));
    }

    /**
     * Gives the elements of this list, for a loop. Its iterator throws {@link
     * IllegalStateException} on reaching an end that is not {@code NIL}.
     *
     * @return the elements
     */
    public final Iterable<Acl2Value> elements() {
        return Lists.elements(this);
    }

    /**
     * Copies the elements of this list.
     *
     * @return a new Java list
     * @throws IllegalStateException if this is not a list that ends in {@code NIL}
     */
    public final List<Acl2Value> toList() {
        List<Acl2Value> list = new ArrayList<>();
        for (Acl2Value element : elements()) {
            list.add(element);
        }
        return list;
    }

    /**
     * Copies this list of integers from 0 to 255.
     *
     * @return a new array
     * @throws IllegalStateException if this is not such a list
     */
    public final byte[] toBytes() {
        return Lists.toBytes(this);
    }

    /**
     * Copies this list of characters.
     *
     * @return the characters
     * @throws IllegalStateException if this is not such a list
     */
    public final String toCharacters() {
        return Lists.toCharacters(this);
    }

    /**
     * Orders numbers before characters, strings, symbols and conses. Numbers go by real and then
     * imaginary part, which is AIJ's order and not ACL2's {@code lexorder}; symbols by name and
     * then package; conses by car and then cdr.
     */
    @Override
    public final int compareTo(Acl2Value other) {
        return Comparison.compare(this, Objects.requireNonNull(other));
    }

    /** Says whether the two are the same ACL2 value. */
    @Override
    public abstract boolean equals(Object other);

    /** Gives a hash of the content, which is the same in every JVM. */
    @Override
    public abstract int hashCode();

    /** Prints this value in AIJ's syntax. For ACL2's, see {@link #toLisp}. */
    @Override
    public final String toString() {
        return AijSyntax.print(this);
    }

    final Object writeReplace() {
        return new SerializedValue(MessageWriter.export(this, true));
    }

    private void readObject(ObjectInputStream in) throws InvalidObjectException {
        readObjectNoData();
    }

    private void readObjectNoData() throws InvalidObjectException {
        throw new InvalidObjectException("an ACL2 value is never serialised field by field");
    }
}
