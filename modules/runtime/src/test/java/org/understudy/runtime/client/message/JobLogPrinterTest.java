package org.understudy.runtime.client.message;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobStatus;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.understudy.core.detect.SilenceRule;
import org.understudy.core.event.FaultEvent;
import org.understudy.core.event.JobEvent;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.event.PlanEvent;
import org.understudy.runtime.store.TroubledFileSystem;
import org.understudy.runtime.store.UserFolder;
import org.understudy.runtime.store.record.EventLog;
import org.understudy.runtime.store.record.JobRecords;

@Timeout(120)
class JobLogPrinterTest {
    private static final String JOB = "job_1_0001";
    private static final JobEvent VERDICT = new FaultEvent.Verdict(2, "a:1", "silent", 1);
    private static final JobEvent RETURN = new FaultEvent.NodeReturned(4, "a:1");

    private final List<String> lines = new CopyOnWriteArrayList<>();

    private final JobConf job = new JobConf(false);

    @TempDir
    Path home;

    @Test
    void printsEachNoticeOnceAndThenTheClosingLine() {
        JobLogPrinter narrator = narrator(new TroubledFileSystem(home), Duration.ofSeconds(10));
        EventLog log = new EventLog(UserFolder.inHomeOn(new TroubledFileSystem(home)), JOB, 1);
        log.append(new LifeEvent.JobStarted(1, 0, "count", "ada", 2, 1, 100_000, true, true));
        log.append(VERDICT);
        await().until(() -> !lines.isEmpty());
        log.append(new PlanEvent.PieceLost(3, 1, "m_000000", 2500));
        log.append(RETURN);
        log.append(new LifeEvent.JobFinished(36_000, "SUCCEEDED"));
        log.finish();
        narrator.conclude(ended(JobStatus.State.SUCCEEDED));

        assertThat(lines)
                .containsExactly(
                        VERDICT.notice().get(),
                        RETURN.notice().get(),
                        "Node a:1 was lost; 2.5% of the input was read again. For more: report " + JOB);
    }

    @Test
    void tellsOfALostMasterAndOfEnergyThatWasAskedForButNotOfTheDefaultDeadline() {
        EventLog log = new EventLog(UserFolder.inHomeOn(new TroubledFileSystem(home)), JOB, 2);
        log.append(new LifeEvent.MasterStarted(1, 2, "b:1"));
        log.append(new LifeEvent.JobConfigured(1, null, "r740", false));
        log.append(new PlanEvent.DeadlineAtRisk(2, 3, 9000, false));
        log.append(new FaultEvent.AttemptHeld(3, "m_000000_0", SilenceRule.OUTSIDE_EFFECTS));
        log.append(new LifeEvent.JobFinished(36_000, "SUCCEEDED"));
        log.finish();
        narrator(new TroubledFileSystem(home), Duration.ofSeconds(10)).conclude(ended(JobStatus.State.SUCCEEDED));

        assertThat(lines)
                .satisfiesExactly(
                        line -> assertThat(line).isEqualTo("a new master takes over the job, on b:1"),
                        line -> assertThat(line).contains("understudy.tasks.repeatable=true"),
                        line -> assertThat(line).startsWith("THE JOB LOST ITS MASTER"),
                        line -> assertThat(line).endsWith("For more: report " + JOB),
                        line -> assertThat(line).startsWith("Energy: ").contains("r740"));
    }

    @Test
    void fallsBackOnTheLogOfAMasterThatNeverFinished() throws IOException {
        try (EventLog log = new EventLog(UserFolder.inHomeOn(new TroubledFileSystem(home)), JOB, 1)) {
            log.append(VERDICT);
        }
        narrator(new TroubledFileSystem(home), Duration.ofSeconds(2)).conclude(ended(JobStatus.State.FAILED));
        assertThat(lines).hasSize(2).element(1).asString().contains("Node a:1 was lost", "unfinished log");
        assertThat(new JobRecords(new TroubledFileSystem(home)).read(JOB).events())
                .containsExactly(
                        VERDICT,
                        new LifeEvent.Diagnosis(9000, "its master died"),
                        new LifeEvent.JobAbandoned(9000, 1, "", "FAILED"));
    }

    @Test
    void deletesALogThatTheRecordHasReplacedButNotThatOfALaterMaster() throws IOException {
        TroubledFileSystem fs = new TroubledFileSystem(home);
        JobRecords records = new JobRecords(fs);
        try (EventLog log = new EventLog(UserFolder.inHomeOn(fs), JOB, 1)) {
            log.append(VERDICT);
        }
        Path jobs = home.resolve(".understudy/jobs");
        try (var segments = Files.newDirectoryStream(jobs.resolve(JOB + ".log"), "01-*.json")) {
            Files.copy(segments.iterator().next(), jobs.resolve(JOB + ".json"));
        }

        narrator(fs, Duration.ofSeconds(10)).conclude(ended(JobStatus.State.SUCCEEDED));
        assertThat(records.hasLog(JOB)).isFalse();

        try (EventLog log = new EventLog(UserFolder.inHomeOn(fs), JOB, 2)) {
            log.append(RETURN);
        }
        narrator(fs, Duration.ofSeconds(10)).conclude(ended(JobStatus.State.SUCCEEDED));
        assertThat(records.read(JOB).events()).containsExactly(VERDICT, RETURN);
    }

    @Test
    void logsTheSettingsOfAJobWhoseMastersLoggedNothing() throws IOException {
        job.set("understudy.deadline", "90s");
        TroubledFileSystem fs = new TroubledFileSystem(home);

        narrator(fs, Duration.ofSeconds(1)).conclude(ended(JobStatus.State.FAILED));

        assertThat(new JobRecords(fs).read(JOB).events())
                .contains(new LifeEvent.JobConfigured(1, 90_000L, "paper", false));
    }

    @Test
    void saysSoWhenThereIsNoRecordAndNoneCanBeWritten() throws IOException {
        Files.writeString(home.resolve(".understudy"), "in the way");
        narrator(new TroubledFileSystem(home), Duration.ofSeconds(1)).conclude(ended(JobStatus.State.FAILED));
        assertThat(lines).singleElement().asString().contains("left no record");
    }

    @Test
    void aReadThatHangsDoesNotHoldTheClient() {
        new EventLog(UserFolder.inHomeOn(new TroubledFileSystem(home)), JOB, 1).finish();
        TroubledFileSystem frozen = new TroubledFileSystem(home);
        frozen.setTrouble((step, path) -> new CompletableFuture<>().join());
        narrator(frozen, Duration.ofMillis(50)).conclude(ended(JobStatus.State.SUCCEEDED));
        assertThat(lines).singleElement().asString().contains("cannot be read");
    }

    private static JobStatus ended(JobStatus.State state) {
        return new JobStatus() {
            {
                setState(state);
                setStartTime(1);
                setFailureInfo("its master\ndied");
                setFinishTime(9000);
            }
        };
    }

    private JobLogPrinter narrator(TroubledFileSystem fs, Duration patience) {
        return new JobLogPrinter(UserFolder.inHomeOn(fs), JOB, job, lines::add, patience);
    }
}
