package org.understudy.runtime.worker.task;

import java.io.IOException;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Consumer;
import org.apache.commons.io.function.IOConsumer;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.util.Progressable;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.core.job.PhasePlan;
import org.understudy.core.job.Right;
import org.understudy.core.ledger.Range;
import org.understudy.core.protocol.Command;
import org.understudy.core.protocol.Heartbeat;
import org.understudy.core.protocol.OutputDigest;
import org.understudy.core.protocol.WorkerReport;
import org.understudy.runtime.hadoop.TaskInternals;
import org.understudy.runtime.hadoop.Umbilicals;
import org.understudy.runtime.input.PieceSource;
import org.understudy.runtime.protocol.Writables;
import org.understudy.runtime.store.checkpoint.PieceFiles;
import org.understudy.runtime.worker.input.CountedRecords;
import org.understudy.runtime.worker.input.KeyRange;
import org.understudy.runtime.worker.input.MapPieceTracker;
import org.understudy.runtime.worker.input.PieceClock;
import org.understudy.runtime.worker.input.PieceProgress;
import org.understudy.runtime.worker.input.PieceState;
import org.understudy.runtime.worker.open.OpenPiece;
import org.understudy.runtime.worker.open.OpenTask;
import org.understudy.runtime.worker.open.PieceOutput;
import org.understudy.runtime.worker.output.LocalPieces;
import org.understudy.runtime.worker.output.NotDivisibleException;
import org.understudy.runtime.worker.sort.RecordDigest;
import org.understudy.runtime.worker.sort.Replay;
import org.understudy.runtime.worker.state.StateException;

/**
 * Runs part of a task's input: proved code in the worker's open task, and code that is only declared as a stock task of
 * its own. The output stays on this disk, and is saved in the background.
 */
public final class PieceRun extends Work {
    private static final Logger LOG = LoggerFactory.getLogger(PieceRun.class);

    /** {@code output} is null if the records are only in the replay. */
    private record Result(@Nullable PieceFiles output, Counters counters) {}

    private final Command.RunPiece command;
    private final Range range;
    private final PieceClock clock;
    private final RecordDigest digest = new RecordDigest();
    private volatile @Nullable PieceProgress input;
    private volatile @Nullable SetupSampler sampler;
    private volatile @Nullable OpenTask openTask;

    /** Whether the job's setup runs in this piece. */
    private volatile boolean setsUp = true;

    public PieceRun(Command.RunPiece command, PieceClock clock, WorkerContext worker) {
        super(worker, command.task(), command.map());
        this.command = command;
        this.range = new Range(command.start(), command.end());
        this.clock = clock;
    }

    @Override
    public void makeRoom() {
        if (command.map()) {
            worker.partition().drop();
        }
    }

    @Override
    public Optional<WorkerReport> run() throws Exception {
        try {
            return runOrThrow();
        } catch (Exception e) {
            // The job's code and Hadoop may wrap what a reader or a writer throws.
            for (Throwable cause : ExceptionUtils.getThrowableList(e)) {
                if (cause instanceof StateException || cause instanceof CountedRecords.OtherRecordsException) {
                    return Optional.of(new WorkerReport.StateNotRestored(String.valueOf(cause.getMessage())));
                } else if (cause instanceof NotDivisibleException) {
                    return Optional.of(new WorkerReport.NotDivisible(String.valueOf(cause.getMessage())));
                }
            }
            throw e;
        }
    }

    private Optional<WorkerReport> runOrThrow() throws Exception {
        long started = System.nanoTime();
        LOG.info("Piece {} of {} starts at byte {}", command.piece(), attempt(), command.start());
        if (plan().may(Right.CHECKPOINT_IN_TASK)) {
            return runInOpenTask();
        }
        worker.openTask().close();
        StockTask stock = worker.environment().prepareToRun(task, worker.openTask());
        stock.setUpPiece(worker.pieces(), command.piece());
        CountedRecords kept = worker.openTask().readerAfter(command.follows());
        CountedRecords counted = Objects.requireNonNullElseGet(kept, CountedRecords::new);
        Optional<WorkerReport> unreadable = kept != null
                ? Optional.empty()
                : resume(earlier ->
                        counted.resumeAt(PieceState.read(earlier, stock.conf()).mark()));
        if (unreadable.isPresent()) {
            return unreadable;
        }
        // A reader that has not resumed must not be held, or a later piece would take it for the last piece's.
        worker.openTask().holdReader(counted);
        Result result;
        try (SetupSampler sampling =
                new SetupSampler(Thread.currentThread(), new StackClassifier(stock.conf(), command.map()), clock)) {
            sampler = sampling;
            result = command.map() ? map(stock, counted) : reduce(stock);
        } catch (Exception e) {
            // Side files make a piece fail: its commit is refused, or they clash with those of another piece.
            if (wroteSideFiles()) {
                return Optional.of(new WorkerReport.NotDivisible(WorkerReport.NotDivisible.SIDE_FILES));
            }
            throw e;
        }
        if (plan().level() == PhasePlan.Level.RESUMABLE) {
            new PieceState(counted.mark(), new byte[0]).write(Objects.requireNonNull(result.output()), stock.conf());
        }
        worker.openTask()
                .finished(command.piece(), Objects.requireNonNull(input).end());
        Duration opening =
                Duration.ofNanos(clock.startedAt(System.nanoTime()) - started).minus(counted.takePassingTime());
        finish(
                result,
                opening.minus(clock.setupCost()).plus(clock.setupCostSinceStart()),
                digest.result().orElse(OutputDigest.NONE));
        return Optional.empty();
    }

    @Override
    public Heartbeat.Activity activity(long number) {
        PieceProgress reading = input;
        SetupSampler sampling = sampler;
        OpenTask open = openTask;
        return new Heartbeat.Activity(
                number,
                reading == null ? -1 : reading.position(),
                -1,
                clock.records() + pulse.get(),
                setupCost(),
                (sampling != null && sampling.isSettingUp()) || (open != null && open.isCopyingState()));
    }

    private Optional<WorkerReport> runInOpenTask() throws Exception {
        HeldTask.Open open = worker.openTask().toGoOn(attempt().getTaskID(), command.follows());
        setsUp = open == null;
        if (open == null) {
            worker.openTask().close();
            open = open();
            Optional<WorkerReport> unreadable = resume(open.task()::resumeAfter);
            if (unreadable.isPresent()) {
                return unreadable;
            }
            worker.openTask().hold(open);
        }
        openTask = open.task();
        try (SetupSampler sampling = new SetupSampler(open.task().thread(), open.code(), clock)) {
            sampler = sampling;
            runPieceOf(open);
            return Optional.empty();
        }
    }

    private HeldTask.Open open() throws IOException {
        StockTask stock = worker.environment().prepareToRun(task, worker.openTask());
        stock.setUpPiece(worker.pieces(), command.piece());
        HeldPartition.Fetched held = command.map() ? null : worker.partition().get();
        Consumer<WorkerReport> master = worker.master();
        Progressable progress = worker.progress();
        return stock.open(
                plan(),
                held == null ? null : held.records(),
                held == null ? 0 : held.partition().bytes(),
                Umbilicals.forPiece(
                        worker.umbilical(),
                        false,
                        Work.forwardingStatusLine(master).andThen(status -> progress.progress()),
                        error -> master.accept(new WorkerReport.Failed(error))),
                worker.pieces(),
                progress);
    }

    /** Gives a resumable task the state of the piece that this one follows, or gives the report that it cannot be read. */
    private Optional<WorkerReport> resume(IOConsumer<PieceFiles> task) throws IOException {
        Command.Part follows = command.follows();
        if (plan().level() != PhasePlan.Level.RESUMABLE || command.start() == 0) {
            return Optional.empty();
        }
        GatheredPieces earlier = new GatheredPieces(List.of(Objects.requireNonNull(follows)), worker);
        Optional<WorkerReport> unreadable = earlier.gather(pulse::incrementAndGet);
        if (unreadable.isEmpty()) {
            earlier.keep();
            task.accept(earlier.files().get(0));
        }
        return unreadable;
    }

    private void runPieceOf(HeldTask.Open open) throws Exception {
        Replay replay = command.atHome() && open.outputs().areReplayed()
                ? worker.openTask().replayFor(attempt(), command.piece(), command.start(), open.outputs())
                : null;
        long began = System.nanoTime();
        PieceOutput output = replay == null
                ? open.outputs().kept(command.piece(), worker.sortBuffer())
                : open.outputs().replayed(command.piece(), replay, command.save());
        Duration opening = Duration.ofNanos(System.nanoTime() - began);
        if (open.isResumable() && !command.save()) {
            // Nothing could go on from its state.
            clock.runToEnd();
        }
        OpenPiece.Result result = open.task()
                .run(
                        new OpenPiece(
                                range,
                                clock,
                                command.map() ? source() : PieceSource.empty(),
                                output,
                                reading -> input = reading,
                                reason -> worker.master().accept(new WorkerReport.StateNotSaved(reason))),
                        command.digested());
        worker.openTask().finished(command.piece(), result.end());
        finish(new Result(result.files(), result.counters()), opening.plus(result.stateCost()), result.digest());
    }

    private PieceSource source() {
        return worker.inputs().sourceFor(task.getPartition(), command.versions(), worker.master());
    }

    private Duration setupCost() {
        return setsUp ? clock.setupCost() : Duration.ZERO;
    }

    private PhasePlan plan() {
        return worker.environment().plan(command.map());
    }

    /** Tells whether a piece of declared code may end here. If not, it runs to the task's end. */
    private boolean mayEndEarly(CountedRecords counted) {
        Optional<String> obstacle = counted.obstacleToCheckpoint((MapPieceTracker) Objects.requireNonNull(input));
        obstacle.ifPresent(reason -> {
            clock.runToEnd();
            worker.master().accept(new WorkerReport.StateNotSaved(reason));
        });
        return obstacle.isEmpty();
    }

    private Result map(StockTask stock, CountedRecords counted) throws Exception {
        MapPieceTracker records = new MapPieceTracker(range, clock, () -> mayEndEarly(counted));
        input = records;
        stock.readPiece(records, source(), counted);
        if (stock.conf().getNumReduceTasks() == 0) {
            PieceFiles output = stock.captureOutput(plan());
            Counters counters = runPiece(stock, false);
            Files.createFile(output.index());
            return new Result(output, counters);
        }
        // Only proved code may fold, and that runs in an open task.
        stock.hooks().addCollector(worker.sortBuffer().fitting(0, false));
        if (command.digested()) {
            stock.hooks().addCollector(digest);
        }
        Counters counters = runPiece(stock, false);
        worker.sortBuffer().observe(counters);
        return new Result(LocalPieces.written(task.getMapOutputFile()), counters);
    }

    private Result reduce(StockTask stock) throws Exception {
        HeldPartition.Fetched held = worker.partition().get();
        KeyRange groups = new KeyRange(held.records(), range, held.partition().bytes(), clock);
        input = groups;
        groups.seek();
        stock.readSorted(groups.records());
        PieceFiles output = stock.captureOutput(plan());
        Counters counters = runPiece(stock, false);
        groups.drain();
        Files.write(output.index(), groups.bounds());
        return new Result(output, counters);
    }

    private void finish(Result result, Duration fixedCost, OutputDigest records) {
        long finished = System.nanoTime();
        long piece = command.piece();
        PieceProgress read = Objects.requireNonNull(input);
        PieceFiles output = result.output();
        if (output != null) {
            worker.pieces().add(piece, output);
        }
        Duration work = Duration.ofNanos(finished - clock.startedAt(finished));
        Duration computation = work.minus(read.timeReading()).minus(clock.setupCostSinceStart());
        // The master must hear that the piece has finished before it gets the offer to save it.
        worker.master()
                .accept(new WorkerReport.PieceFinished(
                        read.end(),
                        fixedCost.isNegative() ? Duration.ZERO : fixedCost,
                        setupCost(),
                        read.timeReading(),
                        computation.isNegative() ? Duration.ZERO : computation,
                        Writables.pack(result.counters()),
                        records));
        if (command.save() && output != null) {
            Runnable whenSaved =
                    command.atHome() ? () -> {} : () -> worker.pieces().drop(piece);
            worker.saver().offer(piece, () -> output, work, whenSaved);
        }
    }

    private boolean wroteSideFiles() {
        try {
            return TaskInternals.needsCommit(task);
        } catch (IllegalStateException e) {
            LOG.debug("The piece failed before it had a committer", e);
            return false;
        }
    }
}
