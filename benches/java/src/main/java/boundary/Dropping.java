package boundary;

import edu.kestrel.acl2.aij.Acl2ConsPair;
import edu.kestrel.acl2.aij.Acl2Integer;

import java.io.IOException;

/** Drops a thousand results of 16 MB: lists of a million conses, at 16 bytes each in a call. */
public final class Dropping {
    private Dropping() {}

    public static void main(String[] arguments) throws IOException {
        long start = System.nanoTime();
        for (int i = 0; i < 1000; i++) {
            Values.expect(0, ((Acl2ConsPair) Calls.ACL2.iota(Acl2Integer.make(1 << 20))).getCar());
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        System.out.printf(
                "1,000 dropped results in %.1f s, peak %d MB%n", seconds, Memory.peakMegabytes());
    }
}
