package org.understudy.runtime.master;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.understudy.runtime.master.TroubledStaging.Call;

class SuccessionTest {
    private TroubledStaging staging;

    @BeforeEach
    void submit(@TempDir Path folder) throws IOException {
        staging = new TroubledStaging(folder);
    }

    @Test
    void aSoleStepWaitsUntilItsFenceIsWritten() throws Exception {
        Succession master = staging.master(1);
        staging.fail(Call.CREATE, Call.DELETE);
        FutureTask<Boolean> step = new FutureTask<>(() -> {
            master.beginSoleStep();
            return true;
        });
        new Thread(step).start();
        await().atMost(Duration.ofMinutes(1)).until(() -> step.isDone() || staging.failedDeletes() > 1);
        assertThat(step).isNotDone();

        staging.recover();
        assertThat(step.get()).isTrue();
        assertThat(staging.folder().claimReplacement(1)).isFalse();
    }

    @Test
    void aSoleStepWhoseFenceCanNeverBeWrittenIsRefusedWithTheCause() throws IOException {
        staging.conf.setLong(MRJobConfig.TASK_TIMEOUT, 1);
        Succession master = staging.master(1);
        staging.fail(Call.CREATE, Call.DELETE);

        assertThatThrownBy(master::beginSoleStep).hasMessageContaining(TroubledStaging.ERROR);
    }

    @Test
    void anAbortWithNoFlagStillKeepsTheNextMasterFromRecoveringTasks() throws IOException {
        Succession master = staging.master(1);
        assertThat(staging.master(2).followsAnAbort()).isFalse();
        staging.fail(Call.CREATE);

        master.beginSoleStep();

        assertThat(staging.master(2).followsAnAbort()).isTrue();
    }

    @Test
    void aMasterDoesNotHandOverInASoleStepWhateverTheFileSystemDoes() throws IOException {
        Succession master = staging.master(1);
        staging.fail(Call.CREATE);
        master.beginSoleStep();
        assertThat(master.claimOwnReplacement()).isFalse();

        master.endSoleStep();
        assertThat(master.claimOwnReplacement()).isTrue();
    }
}
