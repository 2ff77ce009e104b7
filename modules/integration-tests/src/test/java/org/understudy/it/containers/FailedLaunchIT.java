package org.understudy.it.containers;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.net.NetUtils;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMApp;
import org.apache.hadoop.yarn.server.resourcemanager.rmapp.RMAppState;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.understudy.it.support.JobTrial;
import org.understudy.it.support.OnEmbeddedCluster;

/** Workers and masters that never get to work. For a worker, a script in the shell that starts it spoils its start. */
@Tag("long")
class FailedLaunchIT extends OnEmbeddedCluster {
    /** The argument after the main class is the master's port for workers. Nothing listens on port 1 of loopback. */
    @Test
    void workersThatCannotReachTheMasterFailTheJobWithThatCause() throws Exception {
        JobTrial trial = beforeEachWorker("""
                exec bash -c "$(sed -E 's/WorkerMain [0-9]+/WorkerMain 1/' <<< "$BASH_EXECUTION_STRING")"
                """).withoutStandby().with(MRJobConfig.MAP_MAX_ATTEMPTS, 2);

        assertThat(trial.file("a", 5).submit().assertNoResult()).contains("cannot reach the master");
    }

    @Test
    void aMasterThatCannotStartItsJobIsReplacedAndThenFailsTheJob() throws Exception {
        // Hadoop's own two servers take both ports, and leave none for the workers' server.
        String ports =
                NetUtils.getFreeSocketPorts(2).stream().map(String::valueOf).collect(joining(","));
        JobTrial trial = SHARED.trial()
                .with(MRJobConfig.MR_AM_JOB_CLIENT_PORT_RANGE, ports)
                .with(MRJobConfig.MR_AM_MAX_ATTEMPTS, 2);

        trial.file("a", 5).submit().awaitEnd();

        RMApp application =
                cluster.yarn().getResourceManager().getRMContext().getRMApps().get(trial.application());
        assertThat(application.getState()).isEqualTo(RMAppState.FAILED);
        assertThat(application.getAppAttempts()).hasSize(2);
        trial.staging().getFileSystem(trial.conf).delete(trial.staging(), true);
    }

    private static JobTrial beforeEachWorker(String script) throws IOException {
        // YARN's own scripts for the container read the file too.
        String onlyForTheWorker = "[[ $BASH_EXECUTION_STRING == *WorkerMain* ]] || return 0\nunset BASH_ENV\n";
        Path file = Files.writeString(Files.createTempFile(folder, "start", ".sh"), onlyForTheWorker + script);
        return SHARED.trial().with(MRJobConfig.MAP_ENV + ".BASH_ENV", file);
    }
}
