package javalspmcp;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/** What our agent does in a test JVM that Maven or Gradle has started. It changes no class there. */
final class BuildFork {

    private BuildFork() {}

    /**
     * Writes down how Surefire started this JVM, and ends it before a test runs. Surefire's main class gets a folder,
     * the name of a log, and the names of two properties files: its own settings, and the tests' system properties.
     */
    static void describe(File folder) throws IOException {
        String command = System.getProperty("sun.java.command");
        String[] words = command.split(" ");
        List<Properties> files = new ArrayList<>();
        for (int index = 1; index < words.length; index++) {
            if (words[index].matches("(?s)(.*[/\\\\])?surefire[^/\\\\]*tmp")) {
                files.add(load(fileEndingAt(words, index)));
            }
        }
        Json fork = new Json()
            .with("javaHome", System.getProperty("java.home"))
            .with("jvmArgs", ManagementFactory.getRuntimeMXBean().getInputArguments())
            .with("classPath", System.getProperty("java.class.path"))
            .with("workingDir", System.getProperty("user.dir"))
            .with("env", System.getenv())
            .with("files", files);
        byte[] text = Json.of(fork).getBytes(StandardCharsets.US_ASCII);
        Files.write(Files.createTempFile(folder.toPath(), "fork", ".json"), text);
        Runtime.getRuntime().halt(1);
    }

    /** The JVM joins its arguments with spaces, which paths may hold too. Old Surefires give whole paths. */
    private static File fileEndingAt(String[] words, int last) throws IOException {
        for (int end = last; end > 0; end--) {
            String path = "";
            for (int start = end; start > 0; start--) {
                path = words[start] + (start == end ? "" : " ") + path;
                File file = end == last ? new File(path) : new File(path, words[last]);
                if (file.isFile()) {
                    return file;
                }
            }
        }
        throw new IOException("Surefire's file " + words[last] + " was not found.");
    }

    private static Properties load(File file) throws IOException {
        Properties properties = new Properties();
        try (InputStream input = Files.newInputStream(file.toPath())) {
            properties.load(input);
        }
        return properties;
    }

    /** Reports the threads in the folder's file "threads", on a deadlock or once the daemon creates "dump" there. */
    static void observe(File folder) throws IOException {
        Events.open(new File(folder, "threads").getPath());
        ThreadReports.watch(() -> new File(folder, "dump").exists());
        Runtime.getRuntime().addShutdownHook(new Thread(Lifeline::endChildren));
        Lifeline.startOutsideTests("lifeline", () -> endWith(folder));
    }

    /** Gradle's test JVMs leave the build's process group, so they look for the end of the run themselves. */
    private static void endWith(File folder) {
        while (folder.exists()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(200));
            Thread.interrupted();
        }
        Lifeline.endChildren();
        Runtime.getRuntime().halt(1);
    }
}
