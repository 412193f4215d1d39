import edu.kestrel.acl2.aij.Acl2Integer;
import edu.kestrel.acl2.aij.Acl2Value;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** Uses the stobj of memory.lisp, in whichever embedding has the class Code. */
public final class Memory {
    private static final long LENGTH = 1L << 32;

    private Memory() {}

    /** Prints elements past 2^31, as accessors, bulk copies and calls see them. */
    public static void useLargeArrays() {
        Code.CpuStobj cpu = new Code.CpuStobj();
        cpu.ram().set(LENGTH - 1, 9);
        cpu.ram().write((1L << 31) - 1, new byte[] {1, 2, 3}, 0, 3);
        Code.ACL2.poke(Acl2Integer.make((1L << 31) + 2), Acl2Integer.make(4), cpu);
        byte[] bytes = new byte[6];
        cpu.ram().read((1L << 31) - 2, bytes, 0, bytes.length);
        Acl2Value last = Code.ACL2.peek(Acl2Integer.make(LENGTH - 1), cpu);
        System.out.println(cpu.ram().length() + " " + Arrays.toString(bytes) + " " + last);
        try {
            cpu.ram().get(LENGTH);
        } catch (IndexOutOfBoundsException expected) {
            System.out.println(expected.getMessage());
        }

        cpu.flash().resize(LENGTH);
        cpu.flash().set(3_000_000_000L, 5);
        cpu.flash().resize(2 * LENGTH);
        int[] words = new int[3];
        cpu.flash().read(2_999_999_999L, words, 0, words.length);
        System.out.println(Arrays.toString(words) + " " + cpu.flash().get(2 * LENGTH - 1));

        cpu.tags().resize(LENGTH);
        cpu.tags().set(LENGTH - 2, Acl2Value.read("(:used 1)"));
        System.out.println(cpu.tags().get(LENGTH - 2).toLisp() + cpu.tags().get(LENGTH - 1).toLisp());
    }

    /** Drops 2 GiB of stobjs, each of which grew after Java had it. */
    public static void dropStobjs() {
        for (int i = 0; i < 128; i++) {
            Code.ACL2.grow(Acl2Integer.make(4 << 20), new Code.CpuStobj());
        }
    }

    /** The peak resident size of this process. */
    public static long measurePeakMebibytes() throws IOException {
        String status = Files.readString(Path.of("/proc/self/status"));
        return Long.parseLong(status.split("VmHWM:")[1].trim().split(" ")[0]) >> 10;
    }
}
