package edu.kestrel.acl2.aij;

import edu.kestrel.acl2.aij.StobjField.Operation;
import edu.kestrel.acl2.aij.StobjField.Shape;
import java.util.List;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;

/**
 * A field of one stobj, which is read and written in place.
 *
 * <p>However the code treats guards, a bad index is an {@link IndexOutOfBoundsException}, and a key
 * or value of the wrong type an {@link IllegalArgumentException}. A field that holds stobjs gives
 * them only as a {@link Child}: reading or writing one as a value is an {@link
 * IllegalStateException}.
 */
public abstract sealed class Acl2Field {
    final Acl2Stobj stobj;
    final StobjField field;

    Acl2Field(Acl2Stobj stobj, StobjField field) {
        this.stobj = stobj;
        this.field = field;
    }

    /** Gives the stobj's array to some work, for which the stobj is claimed. */
    final <T> T using(Function<Acl2Value, T> work) {
        Acl2Value live = stobj.claim();
        try {
            return work.apply(live);
        } finally {
            stobj.release();
        }
    }

    final Acl2Value apply(Operation operation, Acl2Value key, Acl2Value value) {
        Checks.ordinary(key, "key");
        Checks.ordinary(value, "value");
        return using(live -> field.apply(operation, key, value, live));
    }

    /** This, if the field holds ordinary values. */
    final Acl2Field ofValues() {
        if (field.holdsStobjs()) {
            throw new IllegalStateException(field + " holds stobjs: use its child");
        }
        return this;
    }

    /** Names the field and its stobj. */
    @Override
    public final String toString() {
        return field.toString();
    }

    /** A field that holds one value or one stobj. */
    public static final class Scalar extends Acl2Field {
        Scalar(Acl2Stobj stobj, StobjField field) {
            super(stobj, field);
        }

        /** Gives the value. */
        public Acl2Value get() {
            return ofValues().apply(Operation.GET, Acl2Symbol.NIL, Acl2Symbol.NIL);
        }

        /** Changes the value. */
        public void set(Acl2Value value) {
            ofValues().apply(Operation.PUT, Acl2Symbol.NIL, value);
        }

        /** Changes the value to an integer. */
        public void set(long value) {
            set(Acl2Integer.make(value));
        }

        /** Gives the value of a field of type {@code double-float}. */
        public double getDouble() {
            return Acl2Doubles.toDouble(get());
        }

        /** Changes the value to a df, which must be finite. */
        public void set(double value) {
            set(Acl2Doubles.toValue(value));
        }

        /** Gives the stobj in it, as an object that {@code maker} makes new. */
        public <S extends Acl2Stobj> Child<S> child(Supplier<S> maker) {
            return new Child<>(this, Acl2Symbol.NIL, maker);
        }
    }

    /** An array field. */
    public static final class Array extends Acl2Field {
        Array(Acl2Stobj stobj, StobjField field) {
            super(stobj, field);
        }

        /** Gives the number of elements. */
        public long length() {
            return using(field::size);
        }

        /**
         * Changes the number of elements. New ones have the initial value.
         *
         * @throws IllegalStateException unless the field is resizable
         */
        public void resize(long length) {
            if (length < 0) {
                throw new IllegalArgumentException("the length " + length + " is negative");
            }
            apply(Operation.RESIZE, Acl2Integer.make(length), Acl2Symbol.NIL);
        }

        /** Gives an element. */
        public Acl2Value get(long index) {
            return ofValues().apply(Operation.GET, Acl2Integer.make(index), Acl2Symbol.NIL);
        }

        /** Changes an element. */
        public void set(long index, Acl2Value value) {
            ofValues().apply(Operation.PUT, Acl2Integer.make(index), value);
        }

        /** Changes an element to an integer. */
        public void set(long index, long value) {
            set(index, Acl2Integer.make(value));
        }

        /** Gives an element of type {@code double-float}. */
        public double getDouble(long index) {
            return Acl2Doubles.toDouble(get(index));
        }

        /** Changes an element to a df, which must be finite. */
        public void set(long index, double value) {
            set(index, Acl2Doubles.toValue(value));
        }

        /** Copies the elements to a new list. */
        public List<Acl2Value> toList() {
            return ofValues().apply(Operation.CONTENTS, Acl2Symbol.NIL, Acl2Symbol.NIL).toList();
        }

        /** Gives the stobj at an index, as an object that {@code maker} makes new. */
        public <S extends Acl2Stobj> Child<S> child(long index, Supplier<S> maker) {
            return new Child<>(this, Acl2Integer.make(index), maker);
        }

        /**
         * Copies elements to an array of Java, in one crossing. Its integers are taken as unsigned
         * if the field's type has no negative one.
         *
         * @param start the index of the first element
         * @param target where they go
         * @param offset the index there of the first
         * @param count how many
         * @throws IllegalStateException if an element is not an integer that fits
         */
        public void read(long start, byte[] target, int offset, int count) {
            copy(new ArrayCopy(field, start, target, Byte.SIZE, offset, count), true);
        }

        /**
         * Copies elements from an array of Java, whose integers are taken as unsigned if the
         * field's type has no negative one. If that type is a range of integers or {@code t}, this
         * is one crossing, and all or none are written. Else they are checked and written one by
         * one.
         *
         * @param start the index of the first element
         * @param source where they come from
         * @param offset the index there of the first
         * @param count how many
         */
        public void write(long start, byte[] source, int offset, int count) {
            copy(new ArrayCopy(field, start, source, Byte.SIZE, offset, count), false);
        }

        /** As {@link #read(long, byte[], int, int)}. */
        public void read(long start, short[] target, int offset, int count) {
            copy(new ArrayCopy(field, start, target, Short.SIZE, offset, count), true);
        }

        /** As {@link #write(long, byte[], int, int)}. */
        public void write(long start, short[] source, int offset, int count) {
            copy(new ArrayCopy(field, start, source, Short.SIZE, offset, count), false);
        }

        /** As {@link #read(long, byte[], int, int)}. */
        public void read(long start, int[] target, int offset, int count) {
            copy(new ArrayCopy(field, start, target, Integer.SIZE, offset, count), true);
        }

        /** As {@link #write(long, byte[], int, int)}. */
        public void write(long start, int[] source, int offset, int count) {
            copy(new ArrayCopy(field, start, source, Integer.SIZE, offset, count), false);
        }

        /** As {@link #read(long, byte[], int, int)}. */
        public void read(long start, long[] target, int offset, int count) {
            copy(new ArrayCopy(field, start, target, Long.SIZE, offset, count), true);
        }

        /** As {@link #write(long, byte[], int, int)}. */
        public void write(long start, long[] source, int offset, int count) {
            copy(new ArrayCopy(field, start, source, Long.SIZE, offset, count), false);
        }

        private void copy(ArrayCopy copy, boolean toJava) {
            ofValues();
            Acl2Value live = stobj.claim();
            try {
                if (toJava) {
                    copy.toJava(live);
                } else {
                    copy.fromJava(live);
                }
            } finally {
                stobj.release();
            }
        }
    }

    /** A hash-table field, or a stobj-table field, whose keys are the names of stobjs. */
    public static final class Table extends Acl2Field {
        Table(Acl2Stobj stobj, StobjField field) {
            super(stobj, field);
        }

        /** Gives the number of keys. */
        public long size() {
            return using(field::size);
        }

        /** Gives the value of a key, or the field's initial value if it has none. */
        public Acl2Value get(Acl2Value key) {
            return ofValues().apply(Operation.GET, key, Acl2Symbol.NIL);
        }

        /** Gives a key a value. */
        public void put(Acl2Value key, Acl2Value value) {
            ofValues().apply(Operation.PUT, key, value);
        }

        /** Says whether a key has a value. */
        public boolean containsKey(Acl2Value key) {
            return apply(Operation.HAS, key, Acl2Symbol.NIL) != Acl2Symbol.NIL;
        }

        /** Removes a key, if it is there. */
        public void remove(Acl2Value key) {
            apply(Operation.REMOVE, key, Acl2Symbol.NIL);
        }

        /** Removes every key. */
        public void clear() {
            apply(Operation.CLEAR, Acl2Symbol.NIL, Acl2Symbol.NIL);
        }

        /** Copies the keys to a new set. */
        public SortedSet<Acl2Value> keys() {
            return new TreeSet<>(using(field::pairs).keySet());
        }

        /** Copies the keys and their values to a new map. */
        public SortedMap<Acl2Value, Acl2Value> toMap() {
            return ofValues().using(field::pairs);
        }

        /** Gives the stobj of a key, as an object that {@code maker} makes new. */
        public <S extends Acl2Stobj> Child<S> child(Acl2Value key, Supplier<S> maker) {
            return new Child<>(this, Checks.ordinary(key, "key"), maker);
        }

        /** Gives the stobj in a stobj-table that has the name of those that {@code maker} makes. */
        public <S extends Acl2Stobj> Child<S> child(Supplier<S> maker) {
            return child(Checks.notNull(maker, "maker").get().getName(), maker);
        }
    }

    /**
     * A place for a stobj in another. As under {@code stobj-let}, it is lent for a while, and its
     * parent cannot be used meanwhile. In a table that lacks its key, it starts as a new stobj.
     *
     * @param <S> its class
     */
    public static final class Child<S extends Acl2Stobj> {
        private final Acl2Field place;
        private final Acl2Value key;
        private final Supplier<S> maker;

        private Child(Acl2Field place, Acl2Value key, Supplier<S> maker) {
            this.place = place;
            this.key = key;
            this.maker = Checks.notNull(maker, "maker");
        }

        /** Lends the stobj to an action, after which that object is of no further use. */
        public void update(Consumer<? super S> action) {
            Checks.notNull(action, "action");
            with(child -> {
                action.accept(child);
                return null;
            });
        }

        /** Does as {@link #update}, and gives the action's result. */
        public <T> T with(Function<? super S, ? extends T> action) {
            Checks.notNull(action, "action");
            S child = suitable(maker.get());
            StobjField field = place.field;
            return place.using(live -> {
                Acl2Value lent = field.apply(Operation.GET, key, Acl2Symbol.NIL, live);
                child.lend(lent == Acl2Symbol.NIL ? null : lent);
                // An abstract parent is valid again only if its updater's guard accepts the child.
                boolean isAbstract = field.owner.isAbstract();
                if (isAbstract) {
                    place.stobj.mayBeInvalid = true;
                    field.owner.beginUpdate(live);
                }
                try {
                    return action.apply(child);
                } finally {
                    Acl2Value last = child.giveBack();
                    if (last != null
                            && (last != lent || field.shape == Shape.TABLE || isAbstract)) {
                        field.apply(Operation.PUT, key, last, live);
                    }
                    if (isAbstract) {
                        field.owner.endUpdate(live);
                    }
                }
            });
        }

        private S suitable(S child) {
            StobjField field = place.field;
            StobjType found = Checks.notNull(child, "new stobj").type;
            boolean isRight =
                    field.isStobjTable
                            ? found.name == key
                            : field.holdsStobjs()
                                    && found.kind == found.world.stobjType(field.child).kind;
            if (found.world != field.owner.world) {
                throw field.wrongType("a stobj of another generated class or world");
            } else if (!isRight) {
                throw field.wrongType("the stobj " + found);
            }
            return child;
        }
    }
}
