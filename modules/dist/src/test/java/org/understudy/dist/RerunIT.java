package org.understudy.dist;

import static org.assertj.core.api.Assertions.assertThat;
import static org.understudy.dist.RerunSteps.awaitFirstCommit;
import static org.understudy.dist.RerunSteps.letSecondReduceEnd;
import static org.understudy.dist.RerunSteps.loseMapOutput;

import java.io.IOException;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.lib.output.FileOutputCommitter;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.understudy.core.event.LifeEvent;
import org.understudy.dist.jobs.RandomPartitioner;
import org.understudy.dist.jobs.TallyingMapper;

/** A map's output is lost after one of two reduces has committed, and the other needs it. */
class RerunIT extends OnEmbeddedCluster {
    private static final String CAUSE = "m_000000 gives other records each time that it runs";

    @Test
    @Tag("long")
    void aRandomMapWithNoCheckpointFailsEvenAJobThatToleratesFailedTasks() throws Exception {
        Trial trial = trial().with("understudy.checkpoint.enabled", false)
                .with(MRJobConfig.MAP_FAILURES_MAX_PERCENT, 100)
                .with(MRJobConfig.REDUCE_FAILURES_MAXPERCENT, 100)
                .file("a", 50);
        trial.job().setPartitionerClass(RandomPartitioner.class);
        awaitFirstCommit(trial);

        loseMapOutput(trial, 0);

        assertThat(trial.assertNoResult()).contains(CAUSE);
    }

    @Test
    @Tag("long")
    void aRandomMapIsRestoredFromItsCheckpoints() throws Exception {
        Trial trial = trial().divisible().file("a", 400);
        trial.job().setPartitionerClass(RandomPartitioner.class);
        awaitFirstCommit(trial);

        loseMapOutput(trial, 0);

        letSecondReduceEnd(trial, 2);
        trial.assertRightAnswer();
        trial.assertEachRecordReadOnce();
    }

    @Test
    @Tag("long")
    void aMapWhoseRecordsDependOnItsCutsIsNotTakenForRandom() throws Exception {
        Trial trial = trial().divisible().file("a", 600);
        trial.job().setMapperClass(TallyingMapper.class);
        awaitFirstCommit(trial);

        deleteCheckpoints(trial);
        loseMapOutput(trial, 0);

        letSecondReduceEnd(trial, 2);
        trial.awaitEnd();
        trial.assertRightWords();
        assertThat(trial.events(LifeEvent.Warning.class))
                .anyMatch(warning -> warning.text().contains("cut as it was before"));
    }

    @Test
    @Tag("long")
    void suchAMapThatChangesOnceAndThenStaysTheSameFailsTheJob() throws Exception {
        Trial trial = trial().divisible().file("a", 600);
        trial.job().setMapperClass(TallyingMapper.class);
        awaitFirstCommit(trial);

        trial.open("prefix");
        deleteCheckpoints(trial);
        loseMapOutput(trial, 0);
        letSecondReduceEnd(trial, 2);

        assertThat(trial.assertNoResult()).contains(CAUSE);
    }

    @Test
    @Tag("long")
    void aNewMasterKnowsADeterministicMapAgainHoweverItIsCut() throws Exception {
        Trial trial = trial().divisible().file("a", 500);
        awaitFirstCommit(trial);
        killFirstMaster(trial);
        Trial.until(
                "the second reduce under the new master",
                () -> trial.arrivals("reduce").size() == 2);

        deleteCheckpoints(trial);
        // A second master numbers its attempts from a thousand.
        loseMapOutput(trial, 1000);

        letSecondReduceEnd(trial, 3);
        trial.assertRightAnswer();
        assertThat(trial.reads().values()).containsOnly(2);
    }

    @Test
    @Tag("long")
    void aMasterThatDiesWhileARandomMapRunsAgainLeavesNoWrongResultToTheNext() throws Exception {
        Trial trial = trial().with("understudy.checkpoint.enabled", false).file("a", 50, "WAIT map");
        trial.job().setPartitionerClass(RandomPartitioner.class);
        trial.open("map");
        awaitFirstCommit(trial);
        trial.close("map");
        loseMapOutput(trial, 0);
        Trial.until("the map to run again", () -> trial.arrivals("map").size() == 2);

        killFirstMaster(trial);
        trial.open("map");
        trial.open("reduce");

        assertThat(trial.assertNoResult()).contains(CAUSE);
    }

    private static Trial trial() throws IOException {
        return new Trial(cluster, folder)
                .with(MRJobConfig.NUM_REDUCES, 2)
                .with("understudy.backups", 0)
                .with(FileOutputCommitter.FILEOUTPUTCOMMITTER_ALGORITHM_VERSION, 1)
                .with(MRJobConfig.MR_AM_COMMIT_WINDOW_MS, 2000)
                .with(MRJobConfig.MR_AM_HISTORY_MAX_UNFLUSHED_COMPLETE_EVENTS, 0);
    }

    private static void deleteCheckpoints(Trial trial) throws IOException {
        for (FileStatus file : trial.checkpoints()) {
            cluster.fileSystem().delete(file.getPath(), false);
        }
    }

    private static void killFirstMaster(Trial trial) throws IOException {
        cluster.container(trial.master(1)).kill();
    }
}
