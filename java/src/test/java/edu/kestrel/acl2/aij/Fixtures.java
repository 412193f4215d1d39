package edu.kestrel.acl2.aij;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.UncheckedIOException;
import java.math.BigInteger;
import java.util.List;
import java.util.Locale;

/** Values and worlds that several tests use. */
final class Fixtures {
    private static final boolean STRESSED = System.getenv("AIJ_GC_STRESS") != null;

    static final int MILLION = 1_000_000;

    /** The functions of calls.lisp. Loading it also defines the standard packages. */
    static final Acl2World CALLS = world("calls", Acl2World.Guards.CHECK);

    private Fixtures() {}

    /** A size, which is small if the evaluator collects at every allocation. */
    static int scaled(int size) {
        return STRESSED ? Math.min(size, 500) : size;
    }

    static byte[] worldData(String name) {
        try (InputStream data = Fixtures.class.getResourceAsStream("/" + name + ".world")) {
            return data.readAllBytes();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    static Acl2World world(String name, Acl2World.Guards guards) {
        return Acl2World.fromBytes(worldData(name), guards);
    }

    static Acl2Value call(String function, Acl2Value... arguments) {
        return CALLS.function(symbol(function)).call(arguments);
    }

    static Acl2Symbol symbol(String name) {
        return Acl2Symbol.makeAcl2(name.toUpperCase(Locale.ROOT));
    }

    static Acl2Integer integer(long n) {
        return Acl2Integer.make(n);
    }

    static Acl2Value iota(int length) {
        Acl2Value list = Acl2Symbol.NIL;
        for (int i = length - 1; i >= 0; i--) {
            list = Acl2ConsPair.make(integer(i), list);
        }
        return list;
    }

    static Acl2Value leftNested(int depth, Acl2Value leaf) {
        for (int i = 0; i < depth; i++) {
            leaf = Acl2ConsPair.make(leaf, integer(i));
        }
        return leaf;
    }

    /** So many conses, with two to that many leaves. */
    static Acl2Value doubled(int times, Acl2Value leaf) {
        for (int i = 0; i < times; i++) {
            leaf = Acl2ConsPair.make(leaf, leaf);
        }
        return leaf;
    }

    /** Every kind of value, and integers on both sides of each change of representation. */
    static List<Acl2Value> edgeValues() {
        List<Acl2Value> values =
                Acl2Value.read(
                                "(0 1 -1 2 3 255 256 300 1/2 -2/3 3/2 1/18446744073709551616"
                                        + " -9223372036854775808/3 #c(0 1) #c(1 -1) #c(1/2 -3) #\\a"
                                        + " #\\Space \"\" \"abc\" \"ACL2\" \"KEYWORD\" \"NONE\""
                                        + " \"lower\" nil t list string :k foo || (1 . 2) (#\\a #\\b)"
                                        + " (#\\a 7 . 8) ((1) 2))")
                        .toList();
        values.add(Acl2Character.make((char) 255));
        values.add(Acl2String.make("\0\377 eight"));
        for (int bits : new int[] {31, 32, 57, 62, 63, 64, 200}) {
            BigInteger power = BigInteger.ONE.shiftLeft(bits);
            for (BigInteger n : List.of(power, power.subtract(BigInteger.ONE))) {
                values.add(Acl2Integer.make(n));
                values.add(Acl2Integer.make(n.not()));
            }
        }
        return values;
    }

    static byte[] serialize(Object object) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(object);
        }
        return bytes.toByteArray();
    }

    static Object deserialize(byte[] bytes) throws IOException, ClassNotFoundException {
        return new ObjectInputStream(new ByteArrayInputStream(bytes)).readObject();
    }
}
