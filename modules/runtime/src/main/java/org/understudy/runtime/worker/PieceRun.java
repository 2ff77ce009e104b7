package org.understudy.runtime.worker;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.lang3.reflect.MethodUtils;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.Task;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.core.piece.Range;
import org.understudy.runtime.protocol.Command;
import org.understudy.runtime.protocol.Heartbeat;
import org.understudy.runtime.protocol.Report;
import org.understudy.runtime.protocol.Wire;
import org.understudy.runtime.store.MapOutputFiles;

/** A stock map task run on part of its split. Its sorted output stays on this disk, and is saved in the background. */
final class PieceRun implements Work {
    private static final Logger LOG = LoggerFactory.getLogger(PieceRun.class);

    private final Command.RunPiece command;
    private final TaskEnvironment environment;
    private final LocalPieces pieces;
    private final SortBufferSize sortBuffer;
    private final Saver saver;
    private final Consumer<Report> master;
    private final MapTask task;
    private final PieceTracker tracker;
    private final PieceUmbilical umbilical;

    PieceRun(
            Command.RunPiece command,
            TaskEnvironment environment,
            LocalPieces pieces,
            SortBufferSize sortBuffer,
            Saver saver,
            Consumer<Report> master) {
        this.command = command;
        this.environment = environment;
        this.pieces = pieces;
        this.sortBuffer = sortBuffer;
        this.saver = saver;
        this.master = master;
        this.task = command.task().unpackInto(new MapTask());
        this.tracker = new PieceTracker(new Range(command.start(), command.end()), command.limit(), System::nanoTime);
        this.umbilical = new PieceUmbilical(master);
    }

    @Override
    public Task task() {
        return task;
    }

    void endEarly(long piece) {
        if (piece == command.piece()) {
            tracker.endEarly();
        }
    }

    @Override
    public Optional<Report> run() throws Exception {
        long started = System.nanoTime();
        LOG.info("Piece {} of {} starts at byte {}", command.piece(), task.getTaskID(), command.start());
        JobConf conf = environment.prepare(task);
        pieces.redirectOutput(task, command.piece());
        sortBuffer.fit(conf);
        OwnProcess.install(conf);
        PieceInput.install(conf, tracker);
        try {
            task.run(conf, umbilical.asProtocol());
        } catch (Exception e) {
            // Side files show as a commit that is refused, or as a clash with those of another piece.
            if (wroteSideFiles()) {
                return Optional.of(new Report.SideFiles());
            }
            throw e;
        }
        long finished = System.nanoTime();
        MapOutputFiles output = LocalPieces.written(task.getMapOutputFile());
        pieces.add(command.piece(), output);
        sortBuffer.observe(umbilical.counters());

        Duration fixedCost = Duration.ofNanos(tracker.firstRecordAt(finished) - started);
        Duration computation =
                Duration.ofNanos(finished - started).minus(fixedCost).minus(tracker.timeReading());
        // Before the save starts, so that the master hears of the two in order.
        master.accept(new Report.PieceFinished(
                tracker.end(),
                fixedCost,
                tracker.timeReading(),
                computation.isNegative() ? Duration.ZERO : computation,
                new Wire.Packed(umbilical.counters())));
        if (command.save()) {
            saver.save(command.piece(), () -> output, command.atHome() ? () -> {} : () -> pieces.drop(command.piece()));
        }
        return Optional.empty();
    }

    @Override
    public Heartbeat.Activity activity(long number) {
        long position = tracker.position();
        return new Heartbeat.Activity(number, position, -1, position + umbilical.statusUpdates());
    }

    private boolean wroteSideFiles() {
        try {
            return (Boolean) MethodUtils.invokeMethod(task, true, "isCommitRequired");
        } catch (ReflectiveOperationException e) {
            LOG.debug("The piece failed before it had a committer", e);
            return false;
        }
    }
}
