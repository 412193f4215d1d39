package edu.kestrel.acl2.aij;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Loading the library, global state and memory, each in a new JVM. */
class ProcessTest {
    @TempDir Path folder;

    private String run(int expectedStatus, String scenario, String... options) throws Exception {
        return run(List.of(), expectedStatus, scenario, options);
    }

    private String run(
            List<String> launcher, int expectedStatus, String scenario, String... options)
            throws Exception {
        List<String> command = new ArrayList<>(launcher);
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xcheck:jni", "-cp", System.getProperty("java.class.path")));
        command.add("--enable-native-access=ALL-UNNAMED");
        command.addAll(List.of(options));
        command.addAll(List.of(Scenarios.class.getName(), scenario));
        Process process = new ProcessBuilder(command).redirectErrorStream(true).start();
        String output =
                new String(process.getInputStream().readAllBytes(), StandardCharsets.ISO_8859_1);
        assertEquals(expectedStatus, process.waitFor(), output);
        assertFalse(output.toLowerCase(Locale.ROOT).contains("warning"), output);
        return output;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "everyKindOfJniCall",
                "definePackages",
                "wrongNumberOfArguments",
                "leaveDuplicateAnnotations",
                "useSeveralClassLoaders"
            })
    void passes(String scenario) throws Exception {
        run(0, scenario);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void droppedResultsAreFreed() throws Exception {
        run(0, "dropLargeResults");
    }

    @Test
    void noCollectionIsForcedWhenExplicitOnesAreDisabled() throws Exception {
        run(
                0,
                "dropResultsWithoutCollecting",
                "-XX:+DisableExplicitGC",
                "-XX:+UseSerialGC",
                "-Xmn128m");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void aCollectedClassLoaderLeavesNoThread() throws Exception {
        run(0, "dropClassLoaders");
    }

    @Test
    void anIdleProgramFreesWhatItDrops() throws Exception {
        run(0, "dropResultWhileIdle");
    }

    /** The limit on symbols is an eighth of the address space that is left. */
    @Test
    @EnabledOnOs(OS.LINUX)
    void symbolsFromJavaCountTowardsTheLimit() throws Exception {
        List<String> launcher = List.of("sh", "-c", "ulimit -d 1200000; exec \"$@\"", "sh");
        run(launcher, 0, "exhaustSymbols", "-Xmx400m", "-XX:+UseSerialGC");
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void threadsGiveTheirMemoryBack() throws Exception {
        run(0, "endThreads");
    }

    @Test
    void unpackingLeavesNothingBehind() throws Exception {
        run(0, "firstCall", "-Daij.tmpdir=" + folder);
        assertArrayEquals(new String[0], folder.toFile().list());
    }

    @Test
    void saysWhyTheLibraryCannotBeLoaded() throws Exception {
        String noFolder = run(1, "firstCall", "-Daij.tmpdir=" + folder.resolve("missing"));
        assertTrue(noFolder.contains("-Daij.tmpdir names another folder"), noFolder);
        String noLibrary = run(1, "firstCall", "-Dos.arch=vax");
        assertTrue(
                noLibrary.matches("(?s).*this jar has no native library for \\w+-vax.*"),
                noLibrary);
    }

    @Test
    @EnabledOnOs(OS.LINUX)
    void anotherLibraryCanBeNamedButNotAnotherVersion() throws Exception {
        String content;
        String platform = NativeLibrary.platform("Linux", System.getProperty("os.arch"));
        try (InputStream in =
                getClass().getResourceAsStream("/META-INF/native/" + platform + "/libaij.so")) {
            content = new String(in.readAllBytes(), StandardCharsets.ISO_8859_1);
        }
        Path library =
                Files.writeString(folder.resolve("copy.so"), content, StandardCharsets.ISO_8859_1);
        run(0, "firstCall", "-Daij.library=" + library);

        String other = "aij" + NativeLibrary.VERSION.substring(3).replaceAll("\\d", "9");
        Files.writeString(
                library,
                content.replace(NativeLibrary.VERSION, other),
                StandardCharsets.ISO_8859_1);
        String output = run(1, "firstCall", "-Daij.library=" + library);
        assertTrue(
                output.contains(
                        " is " + other + ", but these classes need " + NativeLibrary.VERSION),
                output);
    }
}
