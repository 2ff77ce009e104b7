package org.understudy.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** Where the build put things. Maven writes the answers into this module's resources. */
public final class Build {
    /** A system property: the class path that clusters and clients are to run on, in place of the build's Hadoop. */
    public static final String OTHER_HADOOP = "sandbox.hadoop.classpath";

    private Build() {}

    /** Hadoop's jars and their dependencies: nothing of ours, no test jar, no Logback. */
    public static List<String> hadoopClassPath() {
        String other = System.getProperty(OTHER_HADOOP);
        return other == null ? ownHadoopClassPath() : List.of(other.split(File.pathSeparator));
    }

    /** Of the Hadoop that we are compiled against. */
    public static List<String> ownHadoopClassPath() {
        return List.of(resource("hadoop.classpath").split(File.pathSeparator));
    }

    public static boolean runsOtherHadoop() {
        return System.getProperty(OTHER_HADOOP) != null;
    }

    /** Of a release under {@code modules/releases}, which Maven fetches before the integration tests. */
    public static List<String> olderHadoopClassPath(String version) throws IOException {
        Path list = folder().resolve("../../releases/" + version + "/target/hadoop.classpath");
        return List.of(Files.readString(list.normalize()).split(File.pathSeparator));
    }

    public static Path hdfsWebPages() {
        return folder().resolve("hdfs-web-pages");
    }

    public static Path examplesJar() {
        return Path.of(resource("examples.classpath"));
    }

    /** Tez, and the libraries of its own that Hadoop lacks. */
    public static List<Path> tezJars() throws IOException {
        try (Stream<Path> jars = Files.list(folder().resolve("tez"))) {
            return jars.sorted().toList();
        }
    }

    public static Path understudyJar() {
        return folder().resolve("../../dist/target/understudy.jar").normalize();
    }

    /** This module's {@code target}. */
    public static Path folder() {
        return Path.of(resource("build.folder"));
    }

    public static String resource(String name) {
        try (InputStream in = requireNonNull(Build.class.getResourceAsStream(name), name)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
