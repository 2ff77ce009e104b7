package org.understudy.sandbox.command;

import java.io.IOException;
import java.nio.file.Path;
import org.understudy.sandbox.Build;
import org.understudy.sandbox.cluster.ProcessCluster;

/** Where {@code cluster up} keeps its cluster, and the other commands look for it. */
final class ClusterFolder {
    private ClusterFolder() {}

    /** The default is outside {@code target}, so that {@code mvn clean} cannot orphan a running cluster. */
    static Path path() {
        String chosen = System.getenv("UNDERSTUDY_CLUSTER");
        return chosen != null
                ? Path.of(chosen)
                : Build.folder().resolve("../../../.cluster").normalize();
    }

    static ProcessCluster attach() throws IOException {
        return ProcessCluster.attach(path());
    }
}
