package org.understudy.simulation.world;

import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.understudy.core.control.port.AttemptState;
import org.understudy.core.control.state.Assignment;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.TaskKind;
import org.understudy.core.protocol.Blob;
import org.understudy.core.protocol.Command;
import org.understudy.core.protocol.FileVersion;
import org.understudy.core.protocol.Heartbeat;
import org.understudy.core.protocol.MapDigest;
import org.understudy.core.protocol.WorkerReport;
import org.understudy.simulation.model.JobScenario;
import org.understudy.simulation.model.Records;

/** One command that occupies a worker: a whole attempt, a piece, a shuffle, an assembly or a stitch. */
public final class SimulatedWork {
    private static final int MOST_OPEN_INPUTS = 4;
    private static final double READING_SHARE = 0.05;

    public final SimulatedWorker worker;
    public final SimulatedAttempt attempt;
    public final Assignment.Kind kind;

    private final World world;
    private final TaskKey task;
    private final SimulatedOutput output;
    private final long command;
    private final Consumer<SimulatedWork> script;
    private @Nullable SimulatedReading reading;
    private @Nullable SimulatedShuffle shuffle;
    private Command.@Nullable RunPiece pieceOrder;

    /** The open task in which it goes on, if it does. */
    private @Nullable SimulatedOpenTask continued;

    private long stateBefore = Records.StateChange.SET_UP;
    private boolean runsToTheEnd;
    private long piece = -1;
    private long startedAt;
    private long fixedMillis;
    private long pulse;
    private long grantedAt = -1;
    private boolean inUsedJvm;
    private boolean speaksForAttempt;
    private boolean stopped;
    private boolean ending;
    private boolean succeeded;

    SimulatedWork(
            World world,
            SimulatedWorker worker,
            SimulatedAttempt attempt,
            Assignment.Kind kind,
            long command,
            Consumer<SimulatedWork> script) {
        this.world = world;
        this.worker = worker;
        this.attempt = attempt;
        this.kind = kind;
        this.task = attempt.key.task();
        this.output = new SimulatedOutput(world, task);
        this.command = command;
        this.script = script;
        this.speaksForAttempt = kind.reportsToHadoop();
    }

    /** Reads the length of input that a piece's counters say it has read. */
    public static long inputCounted(Blob counters) {
        return ByteBuffer.wrap(counters.bytes()).getLong();
    }

    public TaskKey task() {
        return task;
    }

    /** Gives the id of the piece that it runs, or -1. */
    public long piece() {
        return piece;
    }

    public long startedAt() {
        return startedAt;
    }

    /** Gives the time at which it heard that it may commit, or -1. */
    public long grantedAt() {
        return grantedAt;
    }

    public boolean isInRecords() {
        return reading != null && reading.isInRecords() && !stopped;
    }

    /** Whether stock Hadoop would have run the same: a whole attempt, in a JVM of its own. */
    public boolean isAsOnStock() {
        return kind == Assignment.Kind.WHOLE && !inUsedJvm;
    }

    public boolean hasSucceeded() {
        return succeeded;
    }

    /** Has the job's code throw. */
    public void fail() {
        if (stop()) {
            if (kind.reportsToHadoop()) {
                worker.master.execute(() -> {
                    worker.master.controller().attemptFailed(attempt.key, "Error: the job's code threw", false);
                    worker.process.after(0, worker::workEnded);
                });
            } else {
                end(new WorkerReport.Failed("the job's code threw"));
            }
        }
    }

    /** Has the job's code wait for ever, while the worker's heartbeats go on. */
    public void hang() {
        stop();
    }

    @Override
    public String toString() {
        return kind + " of " + attempt + " in " + worker;
    }

    void pieceIs(Command.RunPiece order) {
        piece = order.piece();
        pieceOrder = order;
        runsToTheEnd = isResumable() && !order.save();
        reading = new SimulatedReading(
                world, this, order.start(), order.end(), order.limit().toMillis());
    }

    SimulatedReading reading() {
        return Objects.requireNonNull(reading);
    }

    JobScenario.Code code() {
        return world.scenario.phase(task.kind()).code;
    }

    boolean opensTask() {
        return continued == null;
    }

    /** Is asked where a piece would end before its range does. */
    boolean mayEndEarly() {
        if (isResumable() && world.stateCannotBeSaved && !runsToTheEnd) {
            runsToTheEnd = true;
            worker.report(new WorkerReport.StateNotSaved("it holds a socket"));
        }
        return !runsToTheEnd;
    }

    void begin() {
        startedAt = world.now();
        takeOrCloseOpenTask();

        if (task.kind() == TaskKind.MAP || (kind != Assignment.Kind.PIECE && kind != Assignment.Kind.STITCH)) {
            worker.partition = null;
        }
        if (kind == Assignment.Kind.ASSEMBLY) {
            fixedMillis = world.between(300, 1200);
        } else {
            inUsedJvm = worker.enterJobCode();
            fixedMillis = continued != null ? 10 : inUsedJvm ? world.between(50, 150) : world.between(1000, 3000);
        }
        after(fixedMillis, () -> {
            if (world.failsAtStart.test(this)) {
                fail();
            } else {
                script.accept(this);
            }
        });
    }

    Heartbeat.Activity activity() {
        pulse += stopped ? 0 : 1;
        if (kind == Assignment.Kind.PIECE) {
            long position = reading().isInRecords() ? reading().reportedPosition() : -1;
            return new Heartbeat.Activity(
                    command,
                    position,
                    -1,
                    pulse,
                    reading().setupCost(),
                    reading().isSettingUp());
        }
        return new Heartbeat.Activity(command, -1, kind == Assignment.Kind.ASSEMBLY ? -1 : share(), pulse);
    }

    void sendStatus() {
        if (speaksForAttempt && !stopped) {
            attempt.keepAlive();
        }
    }

    void after(long millis, Runnable step) {
        worker.process.afterRunning(millis, () -> {
            if (!stopped) {
                step.run();
            }
        });
    }

    /** Makes a call of Hadoop's umbilical. It never returns if the master is gone, and then the worker halts. */
    void callMaster(Runnable atMaster, Runnable afterwards) {
        worker.master.execute(() -> {
            atMaster.run();
            after(0, afterwards);
        });
    }

    void runWhole(Command.RunWhole order) {
        world.tell(observer -> observer.taskOpened(this));
        if (task.kind() == TaskKind.REDUCE) {
            shuffle = new SimulatedShuffle(world, this, true);
            shuffle.run(input -> readToEnd(0, input, this::commit));
            return;
        }
        int version = world.inputVersion(task);
        readToEnd(0, output.mapRun(version, 0), records -> {
            if (world.scenario.reduces == 0) {
                commit(records);
                return;
            }
            long input = version == world.inputVersion(task)
                    ? FileVersion.hash(output.versions(version))
                    : world.random.nextLong();
            Optional<MapDigest> digest = Optional.ofNullable(order.inputFiles())
                    .map(files -> new MapDigest(input, SimulatedOutput.digest(records, order.digested()), false));
            worker.node.mapOutputs.put(attempt.key.toString(), records);
            done(records, digest, () -> {
                if (order.saveAs() != null) {
                    worker.saver.offer(order.saveAs(), records, world.now() - startedAt, () -> {});
                }
            });
        });
    }

    void runPiece(Command.RunPiece order) {
        Command.Part follows = order.follows();
        if (continued != null) {
            stateBefore = continued.state();
        } else if (isResumable() && follows != null) {
            Records before =
                    worker.disk.computeIfAbsent(follows.piece(), absent -> world.store.read(follows.checkpoint()));
            if (before == null) {
                end(new WorkerReport.Unreadable(
                        List.of(follows.piece()), "it is neither on this disk nor in the store"));
                return;
            } else if (world.stateCannotBeRestored) {
                end(new WorkerReport.StateNotRestored("a class has other fields"));
                return;
            }
            stateBefore = Objects.requireNonNull(before.state()).after();
        }
        if (continued == null) {
            world.tell(observer -> observer.taskOpened(this));
        }
        readPiece(order);
    }

    private void readPiece(Command.RunPiece order) {
        if (task.kind() == TaskKind.REDUCE) {
            Records.ReduceInput input = heldPartitionFrom(order.start(), order);
            reading().run(() -> {
                worker.partitionPosition = reading().position();
                finishPiece(order, Records.of(task, order.start(), reading().position(), input));
            });
            return;
        }
        FileVersion wanted = order.versions().get(0);
        Integer open = worker.openInputs.remove(task);
        int version = open != null && (wanted == null || wanted.inode() == open) ? open : world.inputVersion(task);
        if (wanted != null && wanted.inode() != version) {
            worker.report(new WorkerReport.InputUnavailable(0, true, "its file was replaced"));
            finishPiece(order, new Records(task, List.of()));
            return;
        }
        worker.openInputs.put(task, version);
        if (worker.openInputs.size() > MOST_OPEN_INPUTS) {
            worker.openInputs.remove(worker.openInputs.keySet().iterator().next());
        }
        if (wanted == null) {
            worker.report(new WorkerReport.InputRead(output.versions(version)));
        }
        reading().run(() -> {
            worker.report(new WorkerReport.InputRead(output.versions(version)));
            finishPiece(
                    order,
                    Records.of(task, order.start(), reading().position(), output.mapRun(version, order.start())));
        });
    }

    void shuffle(Command.Shuffle order) {
        speaksForAttempt = order.atHome();
        shuffle = new SimulatedShuffle(world, this, order.atHome());
        callMaster(
                () -> attempt.shuffled &= !order.atHome(),
                () -> shuffle.run(input -> {
                    worker.partition = input;
                    worker.partitionPosition = 0;
                    end(new WorkerReport.Shuffled(world.scenario.reduceBytes, input.fingerprint()));
                }));
    }

    void assemble(Command.Assemble order) {
        gather(order.parts(), false, records -> {
            if (world.shape().assemblyRunsJobCode(task, order.parts().size())) {
                worker.enterJobCode();
            }
            worker.node.mapOutputs.put(attempt.key.toString(), records);
            end(new WorkerReport.Assembled(output.counters(records)));
        });
    }

    void stitch(Command.Stitch order) {
        gather(order.parts(), order.restFrom() != null, records -> {
            Long rest = order.restFrom();
            if (rest != null) {
                readToEnd(
                        rest,
                        heldPartitionFrom(rest, order),
                        more -> commit(Records.join(task, List.of(records, more))));
            } else {
                SimulatedWorker.require(order.map() || worker.partition != null, "it holds no partition", order);
                after(world.between(200, 600), () -> commit(records));
            }
        });
    }

    private boolean isResumable() {
        return code().isResumable();
    }

    private void takeOrCloseOpenTask() {
        SimulatedOpenTask open = worker.openTask;
        worker.openTask = null;
        boolean goesOn = open != null
                && (pieceOrder != null
                        ? open.suits(task, pieceOrder.follows(), isResumable())
                        : kind == Assignment.Kind.STITCH && open.task().equals(task));
        continued = goesOn ? open : null;
        worker.takeSortBufferFor(task);
    }

    /** Returns false if it is too late, because the work has reported its end. */
    private boolean stop() {
        if (stopped || ending) {
            return false;
        }
        stopped = true;
        worker.markAtFault();
        return true;
    }

    /** Gives the progress as Hadoop counts it: a reduce has a third each for its shuffle, its sort and its function. */
    private double share() {
        double read = reading == null ? 0 : (double) reading.reportedPosition() / world.scenario.length(task);
        if (task.kind() == TaskKind.MAP) {
            return read;
        }
        return reading != null || kind == Assignment.Kind.STITCH
                ? (2 + read) / 3
                : shuffle == null ? 0 : shuffle.share() / 3;
    }

    private void readToEnd(long from, Records.Source source, Consumer<Records> done) {
        if (kind == Assignment.Kind.WHOLE) {
            world.tell(observer -> observer.taskCodeBegins(this));
        }
        long end = world.scenario.length(task);
        reading = new SimulatedReading(world, this, from, end, SimulatedReading.NO_LIMIT);
        reading.run(() -> done.accept(Records.of(task, from, end, source)));
    }

    private Records.ReduceInput heldPartitionFrom(long start, Command order) {
        SimulatedWorker.require(worker.partition != null, "it holds no partition", order);
        SimulatedWorker.require(start >= worker.partitionPosition, "it has read past that start", order);
        return worker.partition;
    }

    /** A piece that could not open its input has no records, and reports the end of its range. */
    private void finishPiece(Command.RunPiece order, Records records) {
        if (world.writesSideFiles) {
            end(new WorkerReport.NotDivisible(WorkerReport.NotDivisible.SIDE_FILES));
            return;
        }
        long end = records.stretches().isEmpty() ? order.end() : reading().position();
        if (!code().checkpointsInTask()) {
            reportPiece(order, records, end, fixedMillis);
            return;
        }
        boolean last = end == world.scenario.length(task);
        long state = last ? Records.StateChange.CLEANED_UP : world.random.nextLong(1, Long.MAX_VALUE);
        long savingMillis = isResumable() && !last ? world.stateSavingMillis : 0;
        after(savingMillis, () -> {
            worker.openTask = last && isResumable() ? null : new SimulatedOpenTask(task, piece, state);
            if (world.scenario.map.replays && task.kind() == TaskKind.MAP) {
                worker.replay(task, order);
            }
            reportPiece(
                    order,
                    records.with(isResumable() ? new Records.StateChange(stateBefore, state) : null),
                    end,
                    10 + savingMillis);
        });
    }

    private void reportPiece(Command.RunPiece order, Records records, long end, long fixedCost) {
        long millis = reading().readingMillis();
        worker.disk.put(piece, records);
        worker.report(new WorkerReport.PieceFinished(
                end,
                Duration.ofMillis(fixedCost),
                reading().setupCost(),
                Duration.ofMillis(Math.round(READING_SHARE * millis)),
                Duration.ofMillis(Math.round((1 - READING_SHARE) * millis)),
                output.counters(records),
                SimulatedOutput.digest(records, order.digested())));
        if (order.save()) {
            worker.saver.offer(
                    piece, records, millis, order.atHome() ? () -> {} : () -> worker.disk.remove(order.piece()));
        }
        worker.workEnded();
    }

    private void gather(List<Command.Part> parts, boolean readsRest, Consumer<Records> joined) {
        List<Records> found = new ArrayList<>();
        List<Long> unreadable = new ArrayList<>();
        for (Command.Part part : parts) {
            Records records = worker.disk.computeIfAbsent(part.piece(), absent -> world.store.read(part.checkpoint()));
            if (records == null) {
                unreadable.add(part.piece());
            } else {
                found.add(records);
            }
        }
        if (!unreadable.isEmpty()) {
            end(new WorkerReport.Unreadable(unreadable, "it is neither on this disk nor in the store"));
            return;
        }
        parts.forEach(part -> worker.disk.remove(part.piece()));
        Records records = Records.join(task, found);
        world.tell(observer -> observer.partsJoined(this, parts, records));
        List<Records.StateChange> changes = new ArrayList<>(
                found.stream().map(Records::state).filter(Objects::nonNull).toList());
        if (readsRest && isResumable()) {
            SimulatedWorker.require(continued != null, "it does not have the task open", parts);
            changes.add(new Records.StateChange(continued.state(), Records.StateChange.CLEANED_UP));
        }
        if (!changes.isEmpty()) {
            world.tell(observer -> observer.statesJoined(attempt.key, changes));
        }
        joined.accept(records);
    }

    private void commit(Records records) {
        new SimulatedCommit(world, this, records).run(() -> done(records, Optional.empty(), () -> {}));
    }

    void noteGrant() {
        grantedAt = world.now();
    }

    private void done(Records records, Optional<MapDigest> digest, Runnable afterwards) {
        ending = true;
        Blob counters = output.counters(records);
        Runnable atMaster = () -> {
            attempt.counters = counters;
            attempt.digest = digest;
            worker.master.controller().attemptDone(attempt.key);
            succeeded = attempt.state() == AttemptState.SUCCEEDED;
        };
        callMaster(atMaster, () -> {
            afterwards.run();
            worker.workEnded();
        });
    }

    public void end(WorkerReport report) {
        worker.report(report);
        worker.workEnded();
    }
}
