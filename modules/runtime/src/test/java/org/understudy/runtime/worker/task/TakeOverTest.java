package org.understudy.runtime.worker.task;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.apache.commons.lang3.reflect.FieldUtils;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.Task;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.understudy.core.job.Fact;
import org.understudy.core.job.FactEvidence;
import org.understudy.core.job.PhasePlan;
import org.understudy.core.protocol.Blob;
import org.understudy.core.protocol.Command;
import org.understudy.core.protocol.WorkerReport;
import org.understudy.runtime.plan.PlannedJobs;
import org.understudy.runtime.protocol.Writables;
import org.understudy.runtime.worker.input.CountedRecords;
import org.understudy.runtime.worker.input.PieceClock;
import org.understudy.runtime.worker.reuse.FreshClassLoader;

/** What a worker takes over, and what it must not, when it goes on with a map whose pieces were made elsewhere. */
class TakeOverTest extends OnLocalTasks {
    private final ClassLoader original = Thread.currentThread().getContextClassLoader();

    @AfterEach
    void restoreTheClassLoader() {
        Thread.currentThread().setContextClassLoader(original);
    }

    @Test
    void anUnreadableCheckpointLeavesTheReaderOfTheLastPieceInPlace() throws Exception {
        WorkerContext worker = newWorker(planWithout(Fact.PROVED_CODE, Fact.CUTTABLE_SPLITS));
        CountedRecords reader = new CountedRecords();
        worker.openTask().holdReader(reader);
        worker.openTask().finished(1, 100);
        var third = new Command.RunPiece(
                mapTask(), true, 3, 200, 300, Duration.ofSeconds(1), false, true, false, Map.of(), unsaved(2));

        assertThat(new PieceRun(third, PieceClock.endless(), worker).run())
                .containsInstanceOf(WorkerReport.Unreadable.class);

        assertThat(worker.openTask().readerAfter(unsaved(1))).isSameAs(reader);
    }

    @Test
    void anAssemblyGetsNewStaticFieldsForItsCombiner() throws Exception {
        WorkerContext worker = newWorker(planWithout(Fact.NO_LEFTOVERS));

        new AssemblyRun(new Command.Assemble(mapTask(), List.of(unsaved(1))), worker).run();

        assertThat(Thread.currentThread().getContextClassLoader()).isInstanceOf(FreshClassLoader.class);
    }

    private static PhasePlan planWithout(Fact... facts) {
        return PlannedJobs.everythingProved().with(FactEvidence.require(false, "the test says so"), facts);
    }

    private static Command.Part unsaved(long piece) throws IOException {
        return new Command.Part(piece, null, Writables.pack(new Counters()));
    }

    private Blob mapTask() throws IOException, IllegalAccessException {
        Task task = map().task();
        FieldUtils.writeField(task, "user", "owner", true);
        return Writables.pack(task);
    }
}
