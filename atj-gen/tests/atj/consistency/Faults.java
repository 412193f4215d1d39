import edu.kestrel.acl2.aij.*;

/** Stands in for the runtime in shallow code, and throws before a chosen one of its calls. */
final class Faults {
    private static long remainingCalls;
    private static int faultCount;

    private Faults() {}

    /** Makes the call with this number, counted from 1, throw. 0 makes none throw. */
    static void failAt(long callNumber) {
        remainingCalls = callNumber;
    }

    private static void countCall() {
        if (--remainingCalls == 0) {
            switch (faultCount++ % 3) {
                case 0 -> throw new StackOverflowError("injected");
                case 1 -> throw new OutOfMemoryError("injected");
                default -> throw new InjectedException();
            }
        }
    }

    static final class InjectedException extends RuntimeException {
        private static final long serialVersionUID = 1L;
    }

    static void poll() {
        countCall();
        LispCall.poll();
    }

    static Acl2Value cons(Acl2Value car, Acl2Value cdr) {
        countCall();
        return Lisp.cons(car, cdr);
    }

    static Acl2Value make(long kind, Acl2Value length, Acl2Value initial) {
        countCall();
        return LispArray.make(kind, length, initial);
    }

    static Acl2Value resize(long kind, Acl2Value array, Acl2Value length, Acl2Value initial) {
        countCall();
        return LispArray.resize(kind, array, length, initial);
    }

    static Acl2Value annotate(Acl2Value tag, Acl2Value cons, Acl2Value value) {
        countCall();
        return LispArray.annotate(tag, cons, value);
    }

    static Acl2Value setValue(Acl2Value array, long index, Acl2Value value) {
        countCall();
        return LispArray.setValue(array, index, value);
    }

    static Acl2Value setField(Acl2Value array, long index, Acl2Value value) {
        countCall();
        return LispArray.setField(array, index, value);
    }

    static Acl2Value setLong(Acl2Value array, long index, long value) {
        countCall();
        return LispArray.setLong(array, index, value);
    }

    static Acl2Value set8(Acl2Value array, long index, long value) {
        countCall();
        return LispArray.set8(array, index, value);
    }

    static Acl2Value set32(Acl2Value array, long index, long value) {
        countCall();
        return LispArray.set32(array, index, value);
    }

    static Acl2Value set64(Acl2Value array, long index, long value) {
        countCall();
        return LispArray.set64(array, index, value);
    }
}
