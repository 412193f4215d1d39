package edu.kestrel.acl2.aij;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a world knows of one field. Its methods take the array of a stobj that has been claimed. */
final class StobjField {
    enum Shape {
        SCALAR,
        ARRAY,
        TABLE;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** In the order of their codes in {@code stobjs.rs}. */
    enum Operation {
        GET,
        PUT,
        SIZE,
        RESIZE,
        HAS,
        REMOVE,
        CLEAR,
        CONTENTS
    }

    private static final int OPERATIONS = Operation.values().length;

    final StobjType owner;
    final int index;
    final Acl2Symbol name;
    final Shape shape;
    final boolean isStobjTable;

    /** The name of the stobj that each of its places holds, or {@code NIL}. */
    final Acl2Symbol child;

    private final Acl2Value accessor;
    private final Acl2Value updater;
    private final Acl2Value declaredType;

    /** How an array is stored, and bounds on its words, which are unsigned unless it is signed. */
    final int element;

    final boolean isSigned;
    final long low;
    final long high;

    /** Whether every integer within the bounds has the type. */
    final boolean isExact;

    StobjField(StobjType owner, int index, List<Acl2Value> parts) {
        this.owner = owner;
        this.index = index;
        name = (Acl2Symbol) parts.get(0);
        String form = ((Acl2Symbol) parts.get(1)).getName().getJavaString();
        shape = form.endsWith("-TABLE") ? Shape.TABLE : Shape.valueOf(form);
        isStobjTable = form.equals("STOBJ-TABLE");
        child = (Acl2Symbol) parts.get(2);
        accessor = parts.get(3);
        updater = parts.get(4);
        declaredType = parts.get(5);
        element = ((Acl2Integer) parts.get(6)).getJavaInt();
        isSigned = parts.get(7).compareTo(Acl2Integer.ZERO) < 0;
        low = ((Acl2Integer) parts.get(7)).getJavaBigInteger().longValue();
        high = ((Acl2Integer) parts.get(8)).getJavaBigInteger().longValue();
        isExact = parts.get(9) != Acl2Symbol.NIL;
    }

    boolean holdsStobjs() {
        return isStobjTable || child != Acl2Symbol.NIL;
    }

    boolean isLender(Acl2Symbol function) {
        return holdsStobjs() && (function == accessor || function == updater);
    }

    Acl2Value apply(Operation operation, Acl2Value live) {
        return apply(operation, Acl2Symbol.NIL, Acl2Symbol.NIL, live);
    }

    Acl2Value apply(Operation operation, Acl2Value key, Acl2Value value, Acl2Value live) {
        long code = (long) OPERATIONS * index + operation.ordinal();
        Acl2Value result = owner.operate(code, key, value, live);
        if (result == live) {
            throw refusal(operation, key, value, live);
        }
        return result;
    }

    private RuntimeException refusal(
            Operation operation, Acl2Value key, Acl2Value value, Acl2Value live) {
        if (operation == Operation.RESIZE) {
            return new IllegalStateException(this + " is not resizable");
        } else if (operation != Operation.GET
                && operation != Operation.PUT
                && operation != Operation.HAS
                && operation != Operation.REMOVE) {
            return new IllegalStateException(this + " can only lend its stobjs");
        }
        if (shape == Shape.ARRAY) {
            checkRange(((Acl2Integer) key).getJavaLong(), 1, size(live));
        }
        boolean hasValue = operation == Operation.PUT && !holdsStobjs();
        String what =
                shape == Shape.TABLE ? "the key" + (hasValue ? " or the value" : "") : "the value";
        return wrongType(
                value instanceof Acl2Number && shape != Shape.TABLE ? value.toLisp() : what);
    }

    RuntimeException wrongType(String what) {
        return new IllegalArgumentException(
                what + " does not suit " + this + ", of type " + declaredType.toLisp());
    }

    void checkRange(long start, long count, long length) {
        if (start < 0 || count > length - start) {
            String which =
                    count == 1
                            ? "index " + start + " is"
                            : count + " elements from " + start + " are";
            throw new IndexOutOfBoundsException(
                    which + " out of bounds for " + this + ", of length " + length);
        }
    }

    long size(Acl2Value live) {
        return ((Acl2Integer) apply(Operation.SIZE, live)).getJavaLong();
    }

    SortedMap<Acl2Value, Acl2Value> pairs(Acl2Value live) {
        SortedMap<Acl2Value, Acl2Value> pairs = new TreeMap<>();
        for (Acl2Value pair : apply(Operation.CONTENTS, live).elements()) {
            pairs.put(((Acl2ConsPair) pair).getCar(), ((Acl2ConsPair) pair).getCdr());
        }
        return pairs;
    }

    /** Its value in the logic. */
    Acl2Value valueOf(Acl2Value live, boolean asFoundation) {
        if (shape == Shape.SCALAR) {
            return valueOf(child, apply(Operation.GET, live), asFoundation);
        } else if (shape == Shape.ARRAY && !holdsStobjs()) {
            return apply(Operation.CONTENTS, live);
        }
        List<Acl2Value> values = new ArrayList<>();
        if (shape == Shape.ARRAY) {
            for (long place = 0, end = size(live); place < end; place++) {
                Acl2Value held =
                        apply(Operation.GET, Acl2Integer.make(place), Acl2Symbol.NIL, live);
                values.add(valueOf(child, held, asFoundation));
            }
        } else {
            for (Map.Entry<Acl2Value, Acl2Value> pair : pairs(live).entrySet()) {
                Acl2Symbol stobj = isStobjTable ? (Acl2Symbol) pair.getKey() : child;
                Acl2Value value = valueOf(stobj, pair.getValue(), asFoundation);
                values.add(Acl2ConsPair.make(pair.getKey(), value));
            }
        }
        return Acl2Value.fromList(values);
    }

    private Acl2Value valueOf(Acl2Symbol stobj, Acl2Value held, boolean asFoundation) {
        return stobj == Acl2Symbol.NIL
                ? held
                : owner.world.stobjType(stobj).valueOf(held, asFoundation);
    }

    @Override
    public String toString() {
        return "the field " + name.toLisp() + " of " + owner;
    }
}
