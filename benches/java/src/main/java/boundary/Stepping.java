package boundary;

import edu.kestrel.acl2.aij.Acl2ConsPair;
import edu.kestrel.acl2.aij.Acl2Integer;
import edu.kestrel.acl2.aij.Acl2Value;

import java.io.IOException;

/**
 * Threads a state that holds a million-element list through ten million calls. The arguments say
 * who builds the list, {@code acl2} or {@code java}, and whether to {@code look} at each state or
 * only {@code pass} it on.
 */
public final class Stepping {
    private static final int MILLION = 1_000_000;

    private Stepping() {}

    public static void main(String[] arguments) throws IOException {
        Calls.initialize();
        Acl2Value state =
                arguments[0].equals("java")
                        ? Acl2ConsPair.make(Acl2Integer.ZERO, Values.iota(MILLION))
                        : Calls.ACL2.start(Acl2Integer.make(MILLION));
        boolean look = arguments[1].equals("look");
        System.out.printf("steps, %s list, %s:", arguments[0], arguments[1]);
        long start = System.nanoTime();
        for (int step = 1; step <= 10 * MILLION; step++) {
            state = Calls.ACL2.tick(state);
            if (look || step % MILLION == 0) {
                Values.expect(step, ((Acl2ConsPair) state).getCar());
            }
            if (step == MILLION || step == 5 * MILLION || step == 10 * MILLION) {
                double seconds = (System.nanoTime() - start) / 1e9;
                System.out.printf(
                        "  %dM in %.2f s, peak %d MB;",
                        step / MILLION, seconds, Memory.peakMegabytes());
            }
        }
        System.out.println();
    }
}
