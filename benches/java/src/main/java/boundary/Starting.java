package boundary;

import edu.kestrel.acl2.aij.Acl2Integer;

/** Prints the milliseconds from the start of {@code main} to the answer of a first call. */
public final class Starting {
    private Starting() {}

    public static void main(String[] arguments) {
        long start = System.nanoTime();
        Calls.initialize();
        Values.expect(21, Calls.ACL2.half(Acl2Integer.make(42)));
        System.out.println((System.nanoTime() - start) / 100_000 / 10.0);
    }
}
