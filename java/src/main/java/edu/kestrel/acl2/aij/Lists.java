package edu.kestrel.acl2.aij;

import java.io.ByteArrayOutputStream;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;

/** Conversions between ACL2's lists and Java's sequences. */
final class Lists {
    private Lists() {}

    static Acl2Value prepend(Acl2Value[] elements, int count, Acl2Value tail) {
        Acl2Value list = tail;
        for (int i = count - 1; i >= 0; i--) {
            list = new Acl2ConsPair(Checks.ordinary(elements[i], "element"), list);
        }
        return Acl2ConsPair.published(list);
    }

    /** The list of a call's arguments, as an exception may keep it. */
    static Acl2Value withoutStobjs(List<Acl2Value> arguments) {
        Acl2Value[] shown = arguments.toArray(new Acl2Value[0]);
        for (int i = 0; i < shown.length; i++) {
            if (shown[i] instanceof Acl2Stobj || shown[i] instanceof LiveArray) {
                shown[i] = Acl2Stobj.placeholder();
            }
        }
        return Acl2Value.makeList(shown);
    }

    /** Whether a value is a list of this many elements that ends in {@code NIL}. */
    static boolean hasLength(Acl2Value list, int length) {
        for (; length > 0 && list instanceof Acl2ConsPair pair; length--) {
            list = pair.getCdr();
        }
        return length == 0 && list == Acl2Symbol.NIL;
    }

    static Acl2Value ofBytes(byte[] bytes) {
        Acl2Value list = Acl2Symbol.NIL;
        for (int i = bytes.length - 1; i >= 0; i--) {
            list = new Acl2ConsPair(Acl2Integer.make(bytes[i] & 0xff), list);
        }
        return Acl2ConsPair.published(list);
    }

    static Acl2Value ofCharacters(String characters) {
        Acl2Value list = Acl2Symbol.NIL;
        for (int i = characters.length() - 1; i >= 0; i--) {
            list = new Acl2ConsPair(Acl2Character.make(characters.charAt(i)), list);
        }
        return Acl2ConsPair.published(list);
    }

    static byte[] toBytes(Acl2Value list) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (Acl2Value element : elements(list)) {
            int code = Acl2Integer.byteOrMinusOne(element);
            if (code < 0) {
                throw wrongElement(bytes.size(), "an integer from 0 to 255");
            }
            bytes.write(code);
        }
        return bytes.toByteArray();
    }

    static String toCharacters(Acl2Value list) {
        StringBuilder characters = new StringBuilder();
        for (Acl2Value element : elements(list)) {
            if (!(element instanceof Acl2Character character)) {
                throw wrongElement(characters.length(), "a character");
            }
            characters.append(character.getJavaChar());
        }
        return characters.toString();
    }

    static Iterable<Acl2Value> elements(Acl2Value list) {
        return () -> new Elements(list);
    }

    private static IllegalStateException wrongElement(int index, String expected) {
        return new IllegalStateException("element " + index + " of the list is not " + expected);
    }

    private static final class Elements implements Iterator<Acl2Value> {
        private Acl2Value rest;

        Elements(Acl2Value list) {
            rest = list;
        }

        @Override
        public boolean hasNext() {
            if (rest instanceof Acl2ConsPair) {
                return true;
            } else if (rest == Acl2Symbol.NIL) {
                return false;
            }
            throw new IllegalStateException("the value is not a list that ends in NIL");
        }

        @Override
        public Acl2Value next() {
            if (!hasNext()) {
                throw new NoSuchElementException();
            }
            Acl2ConsPair pair = (Acl2ConsPair) rest;
            rest = pair.getCdr();
            return pair.getCar();
        }
    }
}
