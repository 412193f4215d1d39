import java.io.BufferedOutputStream;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;

/** The standard output of {@code atj run}, which ends the program if a write fails. */
final class StandardOutput extends OutputStream {
    private final OutputStream output = new FileOutputStream(FileDescriptor.out);

    static void install() {
        // A PrintStream swallows the exceptions of the stream below it.
        System.setOut(new PrintStream(new BufferedOutputStream(new StandardOutput()), true));
    }

    @Override
    public void write(int value) {
        write(new byte[] {(byte) value}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        try {
            output.write(bytes, offset, length);
        } catch (IOException error) {
            System.err.println("error: cannot write to standard output: " + error.getMessage());
            Runtime.getRuntime().halt(1);
        }
    }
}
