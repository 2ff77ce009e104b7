package org.understudy.runtime.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.understudy.core.event.FaultEvent;
import org.understudy.core.event.JobEvent;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.event.PlanEvent;
import org.understudy.runtime.store.EventLog;
import org.understudy.runtime.store.TroubledFileSystem;

@Timeout(120)
class JobNarratorTest {
    private static final String JOB = "job_1_0001";
    private static final JobEvent VERDICT = new FaultEvent.Verdict(2, "a:1", "silent", 1);
    private static final JobEvent RETURN = new FaultEvent.NodeReturned(4, "a:1");

    private final List<String> lines = new CopyOnWriteArrayList<>();

    @TempDir
    Path home;

    @Test
    void printsEachNoticeOnceAndThenTheClosingLine() {
        JobNarrator narrator = narrator(new TroubledFileSystem(home), Duration.ofSeconds(10));
        EventLog log = new EventLog(new TroubledFileSystem(home), JOB, 1);
        log.append(new LifeEvent.JobStarted(1, 0, "count", "ada", 2, 1, 100_000, true, true));
        log.append(VERDICT);
        await().until(() -> !lines.isEmpty());
        log.append(new PlanEvent.PieceLost(3, 1, "m_000000", 2500));
        log.append(RETURN);
        log.finish();
        narrator.conclude();

        assertThat(lines)
                .containsExactly(
                        VERDICT.notice().get(),
                        RETURN.notice().get(),
                        "1 verdict, 0 checkpoints, 2,500 bytes of input read again (2.5%). The job's record is "
                                + home.resolve(".understudy/jobs/" + JOB + ".json"));
    }

    @Test
    void aTaskThatRanAgainWholeIsNotPassedOver() {
        assertThat(ClosingLine.of(List.of(VERDICT, new FaultEvent.OutputLost(3, "a:1", 5, 2))))
                .isEqualTo("1 verdict, 0 checkpoints, 2 tasks run again from the start");
    }

    @Test
    void fallsBackOnTheLogOfAMasterThatNeverFinished() {
        try (EventLog log = new EventLog(new TroubledFileSystem(home), JOB, 1)) {
            log.append(VERDICT);
        }
        narrator(new TroubledFileSystem(home), Duration.ofSeconds(1)).conclude();
        assertThat(lines).hasSize(2).last().asString().contains("1 verdict", "unfinished log");
    }

    @Test
    void saysSoWhenThereIsNoRecord() {
        narrator(new TroubledFileSystem(home), Duration.ofSeconds(1)).conclude();
        assertThat(lines).singleElement().asString().contains("left no record");
    }

    @Test
    void aReadThatHangsDoesNotHoldTheClient() {
        new EventLog(new TroubledFileSystem(home), JOB, 1).finish();
        TroubledFileSystem frozen = new TroubledFileSystem(home);
        frozen.setTrouble((step, path) -> new CompletableFuture<>().join());
        narrator(frozen, Duration.ofMillis(50)).conclude();
        assertThat(lines).singleElement().asString().contains("cannot be read");
    }

    private JobNarrator narrator(TroubledFileSystem fs, Duration patience) {
        return new JobNarrator(fs, JOB, lines::add, patience);
    }
}
