package edu.kestrel.acl2.aij;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What a world knows of one stobj. {@code stobjs.rs} defines descriptions and operators. */
final class StobjType {
    private static final Acl2Integer VERSION = Acl2Integer.ONE;
    private static final long CREATE = -1;
    private static final long CHECK_VALIDITY = -2;
    private static final long BEGIN_UPDATE = -3;
    private static final long END_UPDATE = -4;

    final Acl2World world;
    final Acl2Symbol name;

    /** The same for stobjs that can stand for each other. Null if there is no description. */
    final Acl2Value kind;

    final Acl2Value recognizer;

    /** {@code NIL} unless the stobj is abstract. */
    private final Acl2Value foundation;

    private final Acl2Symbol operator;
    private final Map<Acl2Symbol, StobjField> fields = new LinkedHashMap<>();

    StobjType(Acl2World world, Acl2Symbol name) {
        this.world = world;
        this.name = name;
        operator = helper("fields");
        Acl2World.Function description = world.find(helper("description"));
        if (description == null) {
            kind = recognizer = foundation = null;
            return;
        }
        List<Acl2Value> parts = description.call().toList();
        if (!parts.get(0).equals(VERSION)) {
            throw new IllegalStateException("the stobj " + this + " is for a later version of atj");
        }
        kind = parts.get(1);
        recognizer = parts.get(2);
        foundation = parts.get(4);
        for (Acl2Value field : parts.get(6).elements()) {
            StobjField made = new StobjField(this, fields.size(), field.toList());
            fields.put(made.name, made);
        }
    }

    private Acl2Symbol helper(String role) {
        String packageName = name.getPackageName().getJavaString();
        return Acl2Symbol.makeKeyword(
                role + " of " + packageName + "::" + name.getName().getJavaString());
    }

    StobjType described() {
        if (kind == null) {
            throw new IllegalStateException(
                    "the code has no description of a stobj "
                            + this
                            + ": generate or export it again from the book");
        }
        return this;
    }

    StobjField field(Acl2Symbol fieldName, StobjField.Shape shape) {
        StobjField field = described().fields.get(Checks.notNull(fieldName, "field's name"));
        if (field == null || field.shape != shape) {
            throw new IllegalArgumentException(
                    "the stobj " + this + " has no " + shape + " field " + fieldName.toLisp());
        }
        return field;
    }

    /** Whether a function is the accessor or updater of a field that holds stobjs. */
    boolean isLender(Acl2Symbol function) {
        return fields.values().stream().anyMatch(field -> field.isLender(function));
    }

    Acl2Value create() {
        return operate(CREATE, Acl2Symbol.NIL, Acl2Symbol.NIL, Acl2Symbol.NIL);
    }

    boolean isAbstract() {
        return described().foundation != Acl2Symbol.NIL;
    }

    /** Throws {@link Acl2HardError} if an update of {@code live} has begun and not ended. */
    void checkValidity(Acl2Value live) {
        if (kind != null) {
            operate(CHECK_VALIDITY, Acl2Symbol.NIL, Acl2Symbol.NIL, live);
        }
    }

    /** Makes {@code live} invalid, until {@link #endUpdate}. */
    void beginUpdate(Acl2Value live) {
        operate(BEGIN_UPDATE, Acl2Symbol.NIL, Acl2Symbol.NIL, live);
    }

    void endUpdate(Acl2Value live) {
        operate(END_UPDATE, Acl2Symbol.NIL, Acl2Symbol.NIL, live);
    }

    Acl2Value operate(long code, Acl2Value key, Acl2Value value, Acl2Value live) {
        Acl2Value number = Acl2Integer.make(code);
        return world.shallow != null
                ? world.shallow.operate(operator, number, key, value, live)
                : world.function(operator).call(number, key, value, live);
    }

    Acl2Value valueOf(Acl2Value live, boolean asFoundation) {
        if (!isAbstract()) {
            List<Acl2Value> values = new ArrayList<>();
            for (StobjField field : fields.values()) {
                values.add(field.valueOf(live, asFoundation));
            }
            return Acl2Value.fromList(values);
        } else if (asFoundation) {
            return world.stobjType((Acl2Symbol) foundation).valueOf(live, true);
        }
        throw new IllegalStateException(
                "the stobj " + this + " is abstract: toConcreteValue gives its foundation's value");
    }

    @Override
    public String toString() {
        return name.toLisp();
    }
}
