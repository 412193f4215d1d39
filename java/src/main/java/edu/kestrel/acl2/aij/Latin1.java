package edu.kestrel.acl2.aij;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

/** ACL2's characters are the first 256 of Unicode. */
final class Latin1 {
    static final int COUNT = 256;

    private Latin1() {}

    static char checked(char c) {
        if (c >= COUNT) {
            throw outOfRange(c, "");
        }
        return c;
    }

    static String checked(String text) {
        for (int i = 0, length = Checks.notNull(text, "string").length(); i < length; i++) {
            if (text.charAt(i) >= COUNT) {
                throw outOfRange(text.codePointAt(i), " at index " + i);
            }
        }
        return text;
    }

    static byte[] encode(String text) {
        return checked(text).getBytes(ISO_8859_1);
    }

    static String decode(byte[] bytes) {
        return new String(bytes, ISO_8859_1);
    }

    private static IllegalArgumentException outOfRange(int code, String place) {
        return new IllegalArgumentException(
                String.format("U+%04X%s is not an ACL2 character: codes end at 255", code, place));
    }
}
