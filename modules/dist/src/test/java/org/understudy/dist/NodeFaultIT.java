package org.understudy.dist;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.JobCounter;
import org.apache.hadoop.yarn.api.records.ApplicationAttemptId;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.understudy.core.event.FaultEvent;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.history.NodeHistory;
import org.understudy.dist.jobs.GatedOutputFormat;
import org.understudy.runtime.store.NodeHistoryStore;
import org.understudy.sandbox.cluster.ClusterSpec;
import org.understudy.sandbox.cluster.Node;
import org.understudy.sandbox.cluster.ProcessCluster;
import org.understudy.sandbox.cluster.ProcessGroup;

/**
 * Whole nodes that freeze or crash, one process a daemon. HDFS's and the shuffle's timeouts are raised to an hour, so a
 * job that waited for one would not end.
 */
class NodeFaultIT {
    private static final int AN_HOUR = 3_600_000;

    @TempDir
    static Path folder;

    private static ProcessCluster cluster;

    @BeforeAll
    static void startCluster() throws IOException {
        ClusterSpec spec = ClusterSpec.ofNodes(4)
                .withSetting("dfs.client.socket-timeout", "" + AN_HOUR)
                .withSetting("mapreduce.reduce.shuffle.read.timeout", "" + AN_HOUR)
                .withSetting("dfs.replication", "4");
        cluster = ProcessCluster.start(folder.resolve("cluster"), spec);
    }

    @AfterEach
    void mendNodes() throws IOException {
        for (Node node : cluster.nodes()) {
            if (node.processes().isEmpty()) {
                node.restart();
            } else {
                node.thaw();
            }
        }
    }

    @AfterAll
    static void stopCluster() throws IOException {
        cluster.close();
    }

    /** Every block and every pipeline, the history file's too, has the frozen node in it. */
    @Test
    void aFrozenNodesFinishedMapIsRestoredAndNothingWaitsForIt() throws Exception {
        NodeHistory before = new NodeHistoryStore(cluster.fileSystem()).read();
        Trial trial = trial().with("mapreduce.job.reduce.slowstart.completedmaps", 1)
                .file("a", 200)
                .file("b", "WAIT last")
                .submit();
        String busy = trial.awaitArrival("last").host();
        Trial.until("the first map's checkpoint", () -> !trial.checkpoints().isEmpty());
        Trial.until(
                "both maps in the log",
                () -> trial.events(LifeEvent.AttemptStarted.class).size() >= 2);
        Node holder = trial.events(LifeEvent.AttemptStarted.class).stream()
                .map(attempt -> cluster.node(attempt.node()))
                .filter(node -> !node.name().equals(busy))
                .findFirst()
                .orElseThrow();
        holder.freeze();
        trial.open("last");
        trial.awaitEnd();
        holder.thaw();

        Counters counters = trial.assertRightAnswer();
        trial.assertEachRecordReadOnce();
        assertThat(trial.events(FaultEvent.OutputLost.class))
                .singleElement()
                .satisfies(lost -> assertThat(lost.restored()).isOne());
        assertThat(counters.findCounter(JobCounter.NUM_FAILED_MAPS).getValue()).isZero();
        NodeHistory history = new NodeHistoryStore(cluster.fileSystem()).read();
        assertThat(history.failuresPerHour(holder.name())).isGreaterThan(before.failuresPerHour(holder.name()));
    }

    /** The other nodes are taken, so the lost task can run nowhere else. */
    @Test
    void aNodeThatComesBackIsUsedAgainAndItsOldWorkerIsFenced() throws Exception {
        Trial trial = trial().with("mapreduce.map.maxattempts", 1)
                .with("understudy.tasks.repeatable", true)
                .file("a", 20, "WAIT lost")
                .file("b", 20, "WAIT others")
                .file("c", 20, "WAIT others")
                .submit();
        Trial.Arrival victim = trial.awaitArrival("lost");
        Trial.until("the other maps", () -> trial.arrivals("others").size() == 2);
        Node node = cluster.node(victim.host());
        node.freeze();
        trial.awaitEvent(FaultEvent.Verdict.class);
        node.thaw();
        Trial.until("the map to run again", () -> trial.arrivals("lost").size() == 2);

        assertThat(trial.arrivals("lost")).extracting(Trial.Arrival::host).containsOnly(node.name());
        assertThat(cluster.container(victim.container()).processes()).isEmpty();
        trial.open("lost");
        trial.open("others");
        trial.assertRightAnswer();
        assertThat(trial.events(FaultEvent.NodeReturned.class)).hasSize(1);
    }

    @Test
    void withSpeculationOffSilenceNeverRunsATaskAgainButProofDoes() throws Exception {
        Trial trial = trial().with("mapreduce.map.speculative", false)
                .file("a", 5, "WAIT paused", 5)
                .file("b", "WAIT crashed")
                .submit();
        Node paused = cluster.node(trial.awaitArrival("paused").host());
        Node crashed = cluster.node(trial.awaitArrival("crashed").host());
        paused.freeze();
        trial.awaitEvent(FaultEvent.AttemptHeld.class);
        crashed.kill();
        Trial.until(
                "the crashed task to run again", () -> trial.arrivals("crashed").size() == 2);
        paused.thaw();
        trial.open("paused");
        trial.open("crashed");
        crashed.restart();

        trial.assertRightAnswer();
        assertThat(trial.reads())
                .allSatisfy((record, reads) -> assertThat(reads).isEqualTo(record.startsWith("b") ? 2 : 1));
    }

    @Test
    void anAttemptThatMayCommitIsNotReplacedOnSilence() throws Exception {
        Trial trial = trial().file("a", 20);
        trial.job().setOutputFormatClass(GatedOutputFormat.class);
        Node node = cluster.node(trial.submit().awaitArrival("commit").host());
        node.freeze();
        assertThat(trial.awaitEvent(FaultEvent.AttemptHeld.class).reason()).contains("commit");
        node.thaw();
        trial.open("commit");

        trial.assertRightAnswer();
        assertThat(trial.arrivals("commit")).hasSize(1);
    }

    @Test
    void aThawedMasterThatYarnHasReplacedHaltsAndHarmsNothing() throws Exception {
        Trial trial = trial().with("yarn.app.mapreduce.am.job.committer.commit-window", 3000)
                .file("a", 20, "WAIT late")
                .submit();
        trial.awaitArrival("late");
        ProcessGroup old = cluster.master(trial.application());
        Node oldNode = cluster.masterNode(trial.application());
        // Its NodeManager too, which would otherwise end it for us.
        oldNode.freeze();
        oldNode.dataNode().thaw();
        cluster.yarn().failApplicationAttempt(ApplicationAttemptId.newInstance(trial.application(), 1));
        Trial.until("the new master's attempt", () -> trial.arrivals("late").size() == 2);
        old.thaw();
        Trial.until("the old master to halt", () -> old.processes().isEmpty());
        oldNode.thaw();
        trial.open("late");

        trial.assertRightAnswer();
        List<LifeEvent.MasterStarted> masters = trial.events(LifeEvent.MasterStarted.class);
        assertThat(masters)
                .last()
                .satisfies(master -> assertThat(master.attempt()).isEqualTo(2));
    }

    private static Trial trial() throws IOException {
        return new Trial(cluster, folder);
    }
}
