package edu.kestrel.acl2.aij;

import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Where a function takes and returns stobjs. It makes each call keep their rules. */
final class StobjSignature {
    private final Acl2Symbol function;

    /** For each argument and each value, its stobj or null. */
    private final StobjType[] inputs;

    private final StobjType[] outputs;

    /** For each value, the argument that is the same stobj, or -1. */
    private final int[] sources;

    private final boolean isLender;

    StobjSignature(Acl2World world, Acl2Symbol function, List<Acl2Value> signature) {
        this.function = function;
        List<Acl2Value> names = signature.get(0).toList();
        inputs = types(world, names);
        outputs = types(world, signature.get(1).toList());
        sources = new int[outputs.length];
        for (int i = 0; i < outputs.length; i++) {
            sources[i] = outputs[i] == null ? -1 : names.indexOf(outputs[i].name);
        }
        boolean lends = false;
        for (StobjType input : inputs) {
            lends |= input != null && input.isLender(function);
        }
        isLender = lends;
    }

    private static StobjType[] types(Acl2World world, List<Acl2Value> names) {
        StobjType[] types = new StobjType[names.size()];
        for (int i = 0; i < types.length; i++) {
            Acl2Symbol name = (Acl2Symbol) names.get(i);
            types[i] = name == Acl2Symbol.NIL ? null : world.stobjType(name);
        }
        return types;
    }

    /** Puts each stobj's array in its place among the arguments, for the code to use. */
    Acl2Value call(Acl2Value[] arguments, Supplier<Acl2Value> code) {
        Acl2Stobj[] stobjs = checked(arguments);
        int claimed = 0;
        try {
            for (; claimed < stobjs.length; claimed++) {
                if (stobjs[claimed] != null) {
                    arguments[claimed] = stobjs[claimed].claim();
                }
            }
            for (int source : sources) {
                if (source >= 0 && stobjs[source] != null) {
                    stobjs[source].mayBeInvalid = true;
                }
            }
            return withStobjs(code.get(), stobjs);
        } finally {
            while (claimed-- > 0) {
                if (stobjs[claimed] != null) {
                    stobjs[claimed].release();
                }
            }
        }
    }

    /** The stobjs among the arguments. */
    private Acl2Stobj[] checked(Acl2Value[] arguments) {
        if (isLender) {
            throw new IllegalArgumentException(
                    "only stobj-let may call " + function.toLisp() + ": use the field's child");
        }
        for (Acl2Value argument : arguments) {
            Checks.notNull(argument, "argument");
        }
        Acl2Stobj[] stobjs = new Acl2Stobj[arguments.length];
        for (int i = 0; i < arguments.length; i++) {
            StobjType expected = inputs[i];
            if (expected == null) {
                Checks.ordinary(arguments[i], "argument");
            } else if (arguments[i] instanceof Acl2Stobj stobj) {
                stobjs[i] = stobj;
                checkStobj(stobjs, i, arguments);
            } else if (expected.kind != null && expected.recognizer != function) {
                throw violation(i, "an ordinary value", arguments);
            }
        }
        return stobjs;
    }

    private void checkStobj(Acl2Stobj[] stobjs, int position, Acl2Value[] arguments) {
        StobjType found = stobjs[position].type;
        StobjType expected = inputs[position];
        if ((found.world.shallow == null) != (expected.world.shallow == null)) {
            String maker = found.world.shallow == null ? "deep" : "shallow";
            throw new IllegalArgumentException(
                    function.toLisp() + " cannot take a stobj that " + maker + " code has made");
        } else if (found.kind != expected.kind) {
            String another = found.name == expected.name ? "another definition of " : "the stobj ";
            throw violation(position, another + found, arguments);
        }
        for (int earlier = 0; earlier < position; earlier++) {
            if (stobjs[earlier] == stobjs[position]) {
                throw new IllegalArgumentException(function.toLisp() + " is given one stobj twice");
            }
        }
    }

    private RuntimeException violation(int position, String found, Acl2Value[] arguments) {
        StobjType expected = inputs[position];
        String message =
                function.toLisp() + " takes the stobj " + expected + ", but is given " + found;
        Acl2Value guard =
                expected.kind == null
                        ? Acl2Value.makeList(Acl2Symbol.QUOTE, Acl2Symbol.NIL)
                        : Acl2Value.makeList(expected.recognizer, expected.name);
        return new Acl2GuardViolationException(
                message, function, guard, Lists.withoutStobjs(Arrays.asList(arguments)));
    }

    /** The result, with a stobj in the place of each array. */
    private Acl2Value withStobjs(Acl2Value result, Acl2Stobj[] stobjs) {
        if (outputs.length == 1) {
            return output(0, result, stobjs);
        }
        Acl2Value[] values = new Acl2Value[outputs.length];
        for (int i = 0; i < values.length; i++, result = ((Acl2ConsPair) result).getCdr()) {
            values[i] = output(i, ((Acl2ConsPair) result).getCar(), stobjs);
        }
        Acl2Value list = Acl2Symbol.NIL;
        for (int i = values.length - 1; i >= 0; i--) {
            list = new Acl2ConsPair(values[i], list);
        }
        return Acl2ConsPair.published(list);
    }

    private Acl2Value output(int position, Acl2Value value, Acl2Stobj[] stobjs) {
        if (outputs[position] == null) {
            return value;
        }
        Acl2Stobj stobj = sources[position] < 0 ? null : stobjs[sources[position]];
        if (stobj == null) {
            return new Acl2Stobj(outputs[position], value);
        }
        // After a saved world's swap-stobjs, this may be the array that another argument had.
        stobj.live = value;
        stobj.mayBeInvalid = false;
        return stobj;
    }
}
