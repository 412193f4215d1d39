package edu.kestrel.acl2.aij;

import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.Locale;

/** Finds and loads the native library. */
final class NativeLibrary {
    /** What the library's {@code version} must give. */
    static final String VERSION = "aij 0.1.0";

    /** The system property that names a library to load instead of the jar's. */
    private static final String LIBRARY = "aij.library";

    /** The system property that names where the jar's library is unpacked. */
    private static final String FOLDER = "aij.tmpdir";

    private static final int COPY_BUFFER_BYTES = 256 << 10;

    private NativeLibrary() {}

    @SuppressWarnings("restricted") // The user grants it with --enable-native-access.
    static void load() {
        String chosen = System.getProperty(LIBRARY);
        if (chosen != null) {
            System.load(new File(chosen).getAbsolutePath());
        } else {
            loadFromJar();
        }
        String found = Latin1.decode(Bridge.version());
        if (!found.equals(VERSION)) {
            String library = chosen != null ? chosen : "the native library in the jar";
            throw new UnsatisfiedLinkError(
                    library + " is " + found + ", but these classes need " + VERSION);
        }
    }

    /**
     * Each class loader needs a file of its own. The copy is made in a new folder that only this
     * user can enter, and is deleted as soon as it is loaded.
     */
    @SuppressWarnings("restricted") // As for load.
    private static void loadFromJar() {
        String platform = platform(System.getProperty("os.name"), System.getProperty("os.arch"));
        String name = System.mapLibraryName("aij");
        String parent = System.getProperty(FOLDER, System.getProperty("java.io.tmpdir"));
        try (InputStream library =
                NativeLibrary.class.getResourceAsStream(
                        "/META-INF/native/" + platform + "/" + name)) {
            if (library == null) {
                throw new UnsatisfiedLinkError(
                        "this jar has no native library for "
                                + platform
                                + ": run `atj jar` on that platform, or name one with -D"
                                + LIBRARY);
            }
            File folder = privateFolder(Path.of(parent).toAbsolutePath());
            File file = new File(folder, name);
            try {
                copy(library, file);
                System.load(file.getPath());
            } catch (UnsatisfiedLinkError cause) {
                throw unusableFolder("load the native library from " + parent, cause);
            } finally {
                file.delete();
                folder.delete();
            }
        } catch (IOException cause) {
            throw unusableFolder("unpack the native library in " + parent, cause);
        }
    }

    /** As Rust names operating systems and architectures. */
    static String platform(String osName, String architecture) {
        String os =
                osName.startsWith("Mac") ? "macos" : osName.toLowerCase(Locale.ROOT).split(" ")[0];
        return os + "-" + (architecture.equals("amd64") ? "x86_64" : architecture);
    }

    /**
     * Making a folder fails if anything has its name, so the name need not be secret. That saves
     * the time that {@link Files#createTempDirectory} takes to set up a secure generator.
     */
    private static File privateFolder(Path parent) throws IOException {
        while (true) {
            Path folder = parent.resolve("aij-" + Long.toHexString(System.nanoTime()));
            try {
                Files.createDirectory(
                        folder,
                        PosixFilePermissions.asFileAttribute(
                                PosixFilePermissions.fromString("rwx------")));
                return folder.toFile();
            } catch (FileAlreadyExistsException _) {
                Thread.yield();
            }
        }
    }

    private static void copy(InputStream in, File file) throws IOException {
        try (OutputStream out = new FileOutputStream(file)) {
            byte[] buffer = new byte[COPY_BUFFER_BYTES];
            for (int count; (count = in.read(buffer)) >= 0; ) {
                out.write(buffer, 0, count);
            }
        }
    }

    private static UnsatisfiedLinkError unusableFolder(String action, Throwable cause) {
        UnsatisfiedLinkError error =
                new UnsatisfiedLinkError(
                        "cannot "
                                + action
                                + " ("
                                + cause
                                + "); -D"
                                + FOLDER
                                + " names another folder");
        error.initCause(cause);
        return error;
    }
}
