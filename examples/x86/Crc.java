import edu.kestrel.acl2.aij.Acl2Integer;
import edu.kestrel.acl2.aij.Acl2String;
import edu.kestrel.acl2.aij.Acl2Value;
import java.nio.charset.StandardCharsets;
import java.util.zip.CRC32;

/** Computes a CRC-32 by running x86 machine code on ACL2's model of the processor. */
public final class Crc {
    /** Takes an address in RDI and a length in RSI, and leaves the checksum in RAX. */
    private static final String CODE =
            """
            b8 ff ff ff ff ;       mov   eax, -1
            48 01 fe       ;       add   rsi, rdi
            eb 1a          ;       jmp   test
            0f b6 17       ; byte: movzx edx, byte [rdi]
            48 ff c7       ;       inc   rdi
            31 d0          ;       xor   eax, edx
            b9 08 00 00 00 ;       mov   ecx, 8
            d1 e8          ; bit:  shr   eax, 1
            73 05          ;       jnc   next
            35 20 83 b8 ed ;       xor   eax, 0xedb88320
            ff c9          ; next: dec   ecx
            75 f3          ;       jnz   bit
            48 39 f7       ; test: cmp   rdi, rsi
            72 e1          ;       jb    byte
            f7 d0          ;       not   eax
            f4             ;       hlt
            """;

    private static final Acl2Integer ENTRY = Acl2Integer.make(0x1000);
    private static final Acl2Integer DATA = Acl2Integer.make(0x2000);
    private static final Acl2Integer LIMIT = Acl2Integer.make(1_000_000_000);

    private Crc() {}

    public static void main(String[] args) {
        StringBuilder code = new StringBuilder();
        for (String line : CODE.split("\n")) {
            for (String digits : line.split(";")[0].split(" +")) {
                code.append((char) Integer.parseInt(digits, 16));
            }
        }
        String text = "The quick brown fox jumps over the lazy dog.".repeat(500);
        CRC32 expected = new CRC32();
        expected.update(text.getBytes(StandardCharsets.ISO_8859_1));
        System.out.printf("java.util.zip: %08x%n", expected.getValue());

        Machine.initialize();
        Machine.X86Stobj x86 = new Machine.X86Stobj();
        Machine.X86ISA.boot(x86);
        Machine.X86ISA.store(ENTRY, Acl2String.make(code.toString()), Acl2Integer.ZERO, x86);
        Machine.X86ISA.store(DATA, Acl2String.make(text), Acl2Integer.ZERO, x86);

        Acl2Value length = Acl2Integer.make(text.length());
        for (int run = 0; run < 5; run++) {
            long start = System.nanoTime();
            var result = Machine.X86ISA.execute(ENTRY, DATA, length, LIMIT, x86);
            double seconds = (System.nanoTime() - start) / 1e9;
            long checksum = ((Acl2Integer) result.$0).getJavaLong();
            long steps = ((Acl2Integer) result.$1).getJavaLong();
            System.out.printf(
                    "x86isa:        %08x, %d instructions, %.0f a second%n",
                    checksum, steps, steps / seconds);
        }
    }
}
