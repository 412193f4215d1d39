package edu.kestrel.acl2.aij;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;

/** The state of turning one definition's terms into a value, which checks its variables. */
final class Translation {
    /** Every call met, for validation. */
    final List<Acl2FunctionCall> calls = new ArrayList<>();

    private final Set<Acl2Variable> variables = Collections.newSetFromMap(new IdentityHashMap<>());
    private Set<Acl2Symbol> scope;

    /** Translates a body that may use only these parameters. */
    Acl2Value closed(Acl2Symbol[] parameters, Acl2Term body) {
        Set<Acl2Symbol> outer = scope;
        scope = new HashSet<>(Arrays.asList(parameters));
        Acl2Value term = body.translate(this);
        scope = outer;
        return term;
    }

    void use(Acl2Variable variable) {
        if (!scope.contains(variable.name)) {
            throw new IllegalArgumentException("the variable " + variable + " is not bound");
        } else if (variable.used || !variables.add(variable)) {
            throw new IllegalArgumentException(
                    "one object for the variable " + variable + " is used in two places");
        }
    }

    /** Called once the definition is accepted, so that a refused one can be corrected. */
    void claimVariables() {
        for (Acl2Variable variable : variables) {
            variable.used = true;
        }
    }
}
