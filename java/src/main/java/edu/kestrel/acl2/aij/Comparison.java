package edu.kestrel.acl2.aij;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;

/** Equality, AIJ's order and ACL2's, on values of any depth and sharing. */
final class Comparison {
    /** Most comparisons end within so many conses, which recursion visits with no allocation. */
    private static final int QUICK_CONSES = 200;

    private static final int LESS = -1;
    private static final int GREATER = -2;
    private static final int UNDECIDED = -3;

    private enum Order {
        /** The result only says whether the two are equal. */
        NONE,
        AIJ,
        /** Complex numbers come after all rationals. */
        ACL2
    }

    private Comparison() {}

    static boolean equal(Acl2ConsPair x, Acl2ConsPair y) {
        return compare(x, y, Order.NONE) == 0;
    }

    static int compare(Acl2Value x, Acl2Value y) {
        return compare(x, y, Order.AIJ);
    }

    static int lexorder(Acl2Value x, Acl2Value y) {
        return compare(x, y, Order.ACL2);
    }

    private static int compare(Acl2Value x, Acl2Value y, Order ordered) {
        int outcome = compareQuickly(x, y, ordered, QUICK_CONSES);
        if (outcome == UNDECIDED) {
            return compareConses(x, y, ordered);
        }
        return outcome >= 0 ? 0 : outcome == LESS ? -1 : 1;
    }

    /** For equal values, what is left of {@code credit}. Else one of the negative constants. */
    private static int compareQuickly(Acl2Value x, Acl2Value y, Order ordered, int credit) {
        while (x != y && x instanceof Acl2ConsPair xPair && y instanceof Acl2ConsPair yPair) {
            if (credit == 0) {
                return UNDECIDED;
            }
            credit = compareQuickly(xPair.getCar(), yPair.getCar(), ordered, credit - 1);
            if (credit < 0) {
                return credit;
            }
            x = xPair.getCdr();
            y = yPair.getCdr();
        }
        int order = compareLeaves(x, y, ordered);
        return order == 0 ? credit : order < 0 ? LESS : GREATER;
    }

    private static int compareConses(Acl2Value x, Acl2Value y, Order ordered) {
        ArrayDeque<Acl2Value> pending = null;
        Set<Visit> visited = null;
        SharingProbe probe = new SharingProbe();
        while (true) {
            while (x != y && x instanceof Acl2ConsPair xPair && y instanceof Acl2ConsPair yPair) {
                if (probe.isDue()) {
                    visited = visited != null ? visited : new HashSet<>();
                    // Values have no cycles, so an earlier visit has ended, and found them equal.
                    if (!visited.add(new Visit(x, y))) {
                        probe.foundSharing();
                        y = x;
                        break;
                    }
                }
                Acl2Value xCar = xPair.getCar();
                Acl2Value yCar = yPair.getCar();
                x = xPair.getCdr();
                y = yPair.getCdr();
                if (xCar != yCar && xCar instanceof Acl2ConsPair && yCar instanceof Acl2ConsPair) {
                    if (x != y) {
                        pending = pending != null ? pending : new ArrayDeque<>();
                        pending.push(y);
                        pending.push(x);
                    }
                    x = xCar;
                    y = yCar;
                } else {
                    int order = compareLeaves(xCar, yCar, ordered);
                    if (order != 0) {
                        return order;
                    }
                }
            }
            int order = compareLeaves(x, y, ordered);
            if (order != 0 || pending == null || pending.isEmpty()) {
                return order;
            }
            x = pending.pop();
            y = pending.pop();
        }
    }

    private static int compareLeaves(Acl2Value x, Acl2Value y, Order ordered) {
        if (ordered == Order.NONE) {
            return Lisp.equal(x, y) ? 0 : 1;
        } else if (x instanceof Acl2Integer a && y instanceof Acl2Integer b) {
            return a.compare(b);
        } else if (ordered == Order.ACL2
                && x instanceof Acl2Number
                && y instanceof Acl2Number
                && x instanceof Acl2Rational != y instanceof Acl2Rational) {
            return x instanceof Acl2Rational ? -1 : 1;
        }
        return x == y ? 0 : compareAtoms(x, y);
    }

    /** At most one of the two is a cons. */
    private static int compareAtoms(Acl2Value x, Acl2Value y) {
        int order = rank(x) - rank(y);
        if (order != 0) {
            return Integer.signum(order);
        } else if (x instanceof Acl2Number) {
            return Arithmetic.compare((Acl2Number) x, (Acl2Number) y);
        } else if (x instanceof Acl2Character) {
            return ((Acl2Character) x).getJavaChar() - ((Acl2Character) y).getJavaChar();
        } else if (x instanceof Acl2String) {
            return ((Acl2String) x).getJavaString().compareTo(((Acl2String) y).getJavaString());
        }
        Acl2Symbol first = (Acl2Symbol) x;
        Acl2Symbol second = (Acl2Symbol) y;
        order = first.getName().getJavaString().compareTo(second.getName().getJavaString());
        return order != 0 ? order : first.getPackageName().compareTo(second.getPackageName());
    }

    private static int rank(Acl2Value value) {
        if (value instanceof Acl2Number) {
            return 0;
        } else if (value instanceof Acl2Character) {
            return 1;
        } else if (value instanceof Acl2String) {
            return 2;
        } else if (value instanceof Acl2Stobj) {
            throw new IllegalArgumentException("a stobj has no place in ACL2's order");
        }
        return value instanceof Acl2Symbol ? 3 : 4;
    }

    /** Two conses, by identity. */
    private record Visit(Acl2Value x, Acl2Value y) {

        @Override
        public boolean equals(Object other) {
            return other instanceof Visit that && x == that.x && y == that.y;
        }

        @Override
        public int hashCode() {
            return 31 * System.identityHashCode(x) + System.identityHashCode(y);
        }
    }
}
