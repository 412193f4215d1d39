package edu.kestrel.acl2.aij;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.math.BigInteger;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;

/** What a thread keeps for the call of shallow Java that it is making. */
final class CallState {
    /**
     * Weak, or each thread that had made a call would keep this class's loader alive. The frame of
     * {@link #run} keeps the state for as long as a call needs it.
     */
    private static final ThreadLocal<Reference<CallState>> CURRENT = new ThreadLocal<>();

    static {
        // A class whose initialiser overflows the stack is lost for good, so these are run now.
        BigInteger.ONE.shiftLeft(2 * Long.SIZE).gcd(BigInteger.TEN.pow(Long.SIZE));
        LispMath.mod(LispMath.ash(3, 2 * Long.SIZE), LispMath.ash(5, Long.SIZE));
        Acl2Character.make('\0');
        Acl2Value list = Acl2Value.makeList(LispMath.ash(1, Long.SIZE), Acl2String.EMPTY);
        list.toLisp();
        Lisp.lexorder(list, list);
        LispArray.make(0, Acl2Integer.ZERO, list);
        Marks.setNoted((Acl2ConsPair) list);
        new Annotations().get(list, (Acl2ConsPair) list);
    }

    /** How many messages this thread has ever printed. */
    long messagesPrinted;

    final Thread thread = Thread.currentThread();

    /** Only {@link #thread} writes it, and with no fence. */
    final AtomicBoolean isInCall = new AtomicBoolean();

    /** Whether {@link Interrupts} would notice a call that starts now. */
    volatile boolean isWatched;

    /** Null until the call needs them. */
    private Annotations annotations;

    static CallState current() {
        Reference<CallState> reference = CURRENT.get();
        CallState state = reference == null ? null : reference.get();
        return state != null ? state : createCurrent();
    }

    private static CallState createCurrent() {
        CallState state = new CallState();
        CURRENT.set(new WeakReference<>(state));
        return state;
    }

    /**
     * Makes a call that can be interrupted, with annotations of its own. If it fails they are
     * dropped, since it may have been halfway through an update.
     */
    <T> T run(Supplier<T> code) {
        boolean wasInCall = isInCall.getPlain();
        Annotations outer = annotations;
        isInCall.lazySet(true);
        annotations = null;
        try {
            if (!isWatched) {
                Interrupts.watch(this);
            }
            T result = code.get();
            if (annotations != null) {
                annotations.park();
            }
            return result;
        } finally {
            annotations = outer;
            isInCall.lazySet(wasInCall);
            Reference.reachabilityFence(this);
        }
    }

    /** Outside a call nothing would release them, so there they last for one use. */
    Annotations annotations() {
        return annotations != null ? annotations : newAnnotations();
    }

    private Annotations newAnnotations() {
        Annotations made = new Annotations();
        annotations = isInCall.getPlain() ? made : null;
        return made;
    }
}
