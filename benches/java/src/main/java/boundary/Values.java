package boundary;

import edu.kestrel.acl2.aij.Acl2ConsPair;
import edu.kestrel.acl2.aij.Acl2Integer;
import edu.kestrel.acl2.aij.Acl2Symbol;
import edu.kestrel.acl2.aij.Acl2Value;

/** Inputs for the benchmarks, and the check of their answers. */
final class Values {
    private Values() {}

    static Acl2Value iota(int length) {
        Acl2Value list = Acl2Symbol.NIL;
        for (int i = length - 1; i >= 0; i--) {
            list = Acl2ConsPair.make(Acl2Integer.make(i), list);
        }
        return list;
    }

    static void expect(long expected, Acl2Value found) {
        if (((Acl2Integer) found).getJavaLong() != expected) {
            throw new AssertionError("expected " + expected + ", found " + found);
        }
    }
}
