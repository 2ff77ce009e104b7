package org.understudy.runtime.worker.task;

import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.core.protocol.Command;
import org.understudy.core.protocol.Heartbeat;
import org.understudy.core.protocol.WorkerReport;
import org.understudy.runtime.protocol.Writables;
import org.understudy.runtime.store.checkpoint.PieceFiles;
import org.understudy.runtime.worker.output.EmittedRecords;
import org.understudy.runtime.worker.output.LocalPieces;
import org.understudy.runtime.worker.sort.PieceMerger;
import org.understudy.runtime.worker.sort.Replay;

/** Merges or replays a map's pieces into the attempt's output, where the shuffle serves it. */
public final class AssemblyRun extends Work {
    private static final Logger LOG = LoggerFactory.getLogger(AssemblyRun.class);

    private final List<Command.Part> all;

    public AssemblyRun(Command.Assemble command, WorkerContext worker) {
        super(worker, command.task(), true);
        this.all = command.parts();
    }

    @Override
    public void makeRoom() {
        worker.partition().drop();
    }

    @Override
    public Optional<WorkerReport> run() throws Exception {
        worker.openTask().closeBeforeEndOf(attempt().getTaskID());
        HeldTask.BegunReplay begun = worker.openTask().replayOf(attempt(), all);
        // The combiner may need new static fields as the mapper does. A replay that has begun has them already.
        JobConf conf = begun == null
                ? worker.environment().prepareToRun(task, worker.openTask()).conf()
                : worker.environment().prepare(task).conf();
        GatheredPieces parts = new GatheredPieces(
                all.subList(begun == null ? 0 : begun.pieces().size(), all.size()), worker);
        Optional<WorkerReport> unreadable = parts.gather(pulse::incrementAndGet);
        if (unreadable.isPresent()) {
            return unreadable;
        }
        Counters counters = GatheredPieces.countersOf(all);
        PieceFiles output;
        if (begun != null) {
            worker.openTask().releaseReplay();
            begun.pieces().forEach(worker.pieces()::drop);
            output = begun.replay().finish(parts.files(), counters);
        } else if (EmittedRecords.areIn(parts.files().get(0))) {
            output = new Replay(attempt(), conf, task.getMapOutputFile(), worker.progress())
                    .finish(parts.files(), counters);
        } else {
            output = join(parts.files(), conf, counters);
        }
        parts.discard();
        // The NodeManager's group must be able to read what it serves.
        Files.setPosixFilePermissions(output.index(), PosixFilePermissions.fromString("rw-r-----"));
        Files.setPosixFilePermissions(output.data(), PosixFilePermissions.fromString("rw-r-----"));
        counters.findCounter(TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES).setValue(Files.size(output.data()));
        LOG.info("Assembled {} from {} pieces", task.getTaskID(), all.size());
        return Optional.of(new WorkerReport.Assembled(Writables.pack(counters)));
    }

    @Override
    public Heartbeat.Activity activity(long number) {
        return new Heartbeat.Activity(number, -1, -1, pulse.get());
    }

    private PieceFiles join(List<PieceFiles> files, JobConf conf, Counters counters) throws Exception {
        long bytes = 0;
        for (PieceFiles part : files) {
            bytes += part.bytes();
        }
        PieceFiles output = LocalPieces.toWrite(task.getMapOutputFile(), bytes);
        if (files.size() == 1) {
            Files.move(files.get(0).index(), output.index());
            Files.move(files.get(0).data(), output.data());
        } else {
            new PieceMerger<>(task, conf, counters, pulse::incrementAndGet).merge(files, output);
        }
        return output;
    }
}
