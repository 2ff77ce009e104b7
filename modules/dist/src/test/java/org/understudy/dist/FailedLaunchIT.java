package org.understudy.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.understudy.core.event.LifeEvent;

/** Workers that never get to work. A script stands in for their {@code java}, and spoils their start. */
@Tag("long")
class FailedLaunchIT extends OnEmbeddedCluster {
    /** The argument after the main class is the master's port for workers. Nothing listens on port 1 of loopback. */
    @Test
    void workersThatCannotReachTheMasterFailTheJobWithThatCause() throws Exception {
        Trial trial = withJava("""
                arguments=("$@")
                for at in "${!arguments[@]}"; do
                  [[ ${arguments[at]} == *.WorkerMain ]] && arguments[at + 1]=1
                done
                set -- "${arguments[@]}"
                """).with("understudy.backups", 0).with(MRJobConfig.MAP_MAX_ATTEMPTS, 2);

        assertThat(trial.file("a", 5).submit().assertNoResult()).contains("cannot reach the master");
    }

    /** The map's first container fails, and so does the standby, but only once the map's next attempt is waiting. */
    @Test
    void aStandbysFailedLaunchIsNotCountedAgainstATask() throws Exception {
        Trial trial = withJava("""
                [[ $CONTAINER_ID == *_000002 ]] && { sleep 3; exit 1; }
                [[ $CONTAINER_ID == *_000003 ]] && { sleep 6; exit 1; }
                [[ $CONTAINER_ID == *_000004 ]] && sleep 6
                [[ $CONTAINER_ID == *_000005 ]] && sleep 6
                """).with(MRJobConfig.MAP_MAX_ATTEMPTS, 2);

        trial.file("a", 5).submit().assertRightAnswer();

        assertThat(trial.events(LifeEvent.WorkerEnded.class))
                .filteredOn(end -> end.reason().equals("its container failed"))
                .hasSize(2);
    }

    private static Trial withJava(String script) throws IOException {
        Path home = Files.createTempDirectory(folder, "java");
        Path java = Files.createDirectory(home.resolve("bin")).resolve("java");
        Files.writeString(
                java, "#!/bin/bash\n" + script + "exec '" + System.getProperty("java.home") + "/bin/java' \"$@\"\n");
        Files.setPosixFilePermissions(java, PosixFilePermissions.fromString("rwxr-xr-x"));
        return new Trial(cluster, folder).with(MRJobConfig.MAP_ENV + ".JAVA_HOME", home);
    }
}
