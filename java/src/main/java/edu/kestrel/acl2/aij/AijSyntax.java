package edu.kestrel.acl2.aij;

import java.util.ArrayDeque;

/** Prints values exactly as AIJ does, since programs rely on it. This is not ACL2's syntax. */
final class AijSyntax {
    private static final Object CLOSE = new Object();

    private final StringBuilder out = new StringBuilder();

    private AijSyntax() {}

    static String print(Acl2Value value) {
        AijSyntax printer = new AijSyntax();
        printer.value(value);
        return printer.out.toString();
    }

    static String printName(String name) {
        AijSyntax printer = new AijSyntax();
        printer.name(name);
        return printer.out.toString();
    }

    private void value(Acl2Value value) {
        ArrayDeque<Object> pending = new ArrayDeque<>();
        while (true) {
            for (; value instanceof Acl2ConsPair pair; value = pair.getCar()) {
                out.append('(');
                pending.push(CLOSE);
                pending.push(pair.getCdr());
            }
            atom(value);
            for (; pending.peek() == CLOSE; pending.pop()) {
                out.append(')');
            }
            if (pending.isEmpty()) {
                return;
            }
            out.append(" . ");
            value = (Acl2Value) pending.pop();
        }
    }

    private void atom(Acl2Value value) {
        if (value instanceof Acl2Rational rational) {
            rational(rational);
        } else if (value instanceof Acl2Number number) {
            out.append("#\\c(");
            rational(number.getRealPart());
            out.append(' ');
            rational(number.getImaginaryPart());
            out.append(')');
        } else if (value instanceof Acl2Character character) {
            character(character.getJavaChar());
        } else if (value instanceof Acl2String string) {
            out.append('"');
            escaped(string.getJavaString());
            out.append('"');
        } else if (value instanceof Acl2Stobj) {
            out.append("<stobj>");
        } else {
            name(((Acl2Symbol) value).getPackageName().getJavaString());
            out.append("::");
            name(((Acl2Symbol) value).getName().getJavaString());
        }
    }

    private void rational(Acl2Rational rational) {
        Acl2Integer numerator = rational.getNumerator();
        if (numerator.big == null) {
            out.append(numerator.small);
        } else {
            out.append(numerator.getJavaBigInteger());
        }
        if (rational instanceof Acl2Ratio) {
            out.append('/');
            rational(rational.getDenominator());
        }
    }

    private void character(char c) {
        out.append("#\\");
        String name = characterName(c);
        if (name != null) {
            out.append(name);
        } else if (isVisible(c)) {
            out.append(c);
        } else {
            hex(c);
        }
    }

    private static String characterName(char c) {
        return switch (c) {
            case '\t' -> "Tab";
            case '\n' -> "Newline";
            case '\f' -> "Page";
            case '\r' -> "Return";
            case ' ' -> "Space";
            case 127 -> "Rubout";
            default -> null;
        };
    }

    private void escaped(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '\\') {
                out.append("\\\\");
            } else if (isVisible(c)) {
                out.append(c);
            } else {
                out.append('\\');
                hex(c);
            }
        }
    }

    private void name(String name) {
        if (isPlain(name)) {
            out.append(name);
        } else {
            out.append('|').append(name.replace("\\", "\\\\").replace("|", "\\|")).append('|');
        }
    }

    private static boolean isPlain(String name) {
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            if (!(c >= 'A' && c <= 'Z' || c == '-' || c >= '0' && c <= '9' && i > 0)) {
                return false;
            }
        }
        return !name.isEmpty();
    }

    private static boolean isVisible(char c) {
        return c > ' ' && c <= '~';
    }

    private void hex(char c) {
        out.append(Character.forDigit(c >> 4, 16)).append(Character.forDigit(c & 15, 16));
    }
}
