package edu.kestrel.acl2.aij;

import java.util.List;

/** Chooses the exception for each kind of failure in {@code error.rs}. */
final class Failures {
    private static final int ILLEGAL_ARGUMENT = 0;
    private static final int ILLEGAL_STATE = 1;
    private static final int GUARD_VIOLATION = 2;
    private static final int HARD_ERROR = 3;
    private static final int UNDEFINED_PACKAGE = 4;
    private static final int UNAVAILABLE = 5;
    private static final int STACK_EXHAUSTED = 6;
    private static final int HEAP_EXHAUSTED = 7;
    private static final int INTERRUPTED = 8;

    private Failures() {}

    /** The details are a list: the function or NIL, and then what the kind adds. */
    static RuntimeException exception(int kind, String message, Acl2Value details) {
        List<Acl2Value> parts = details.toList();
        Acl2Symbol function = parts.get(0) == Acl2Symbol.NIL ? null : (Acl2Symbol) parts.get(0);
        return switch (kind) {
            case ILLEGAL_ARGUMENT -> new IllegalArgumentException(message);
            case ILLEGAL_STATE -> new IllegalStateException(message);
            case GUARD_VIOLATION ->
                    new Acl2GuardViolationException(
                            message,
                            function,
                            parts.get(1),
                            Lists.withoutStobjs(parts.get(2).toList()));
            case HARD_ERROR -> new Acl2HardError(message, function, parts.get(1));
            case UNDEFINED_PACKAGE -> {
                RuntimeException unchecked = new Acl2EvaluationException(message, function);
                unchecked.initCause(new Acl2UndefinedPackageException(message));
                yield unchecked;
            }
            case UNAVAILABLE -> new Acl2EvaluationException(message, function);
            case STACK_EXHAUSTED -> new Acl2StackExhaustedException(message, function);
            case HEAP_EXHAUSTED -> new Acl2HeapExhaustedException(message, function);
            case INTERRUPTED -> new Acl2InterruptedException(message, function);
            default -> new Acl2InternalException(message, function);
        };
    }
}
