package org.understudy.core.schedule;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import org.understudy.core.event.JobEvent;
import org.understudy.core.history.NodeOutlook;
import org.understudy.core.job.JobShape;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.TaskKind;
import org.understudy.core.job.WorkerName;
import org.understudy.core.piece.Partition;
import org.understudy.core.piece.Piece;
import org.understudy.core.piece.Range;
import org.understudy.core.piece.SaveVerdict;

/**
 * Decides which worker does what. Signals go in and orders come out; the same signals at the same times always give
 * the same orders. A signal about one worker or attempt looks at a handful of workers at most. The periodic review, and
 * signals about a node or the whole job, look at all. Not thread-safe.
 */
public final class Scheduler {
    private static final double REVIEW_SECONDS = 0.25;
    private static final double LARGE_JOB_REVIEW_SECONDS = 1;

    private final Board board;
    private final Forecast forecast;
    private final Deadline deadline;
    private final Pieces pieces;
    private final Attempts attempts;
    private final Profiler profiler;
    private final BackupPool pool;
    private final Recoveries recoveries;
    private final Copier copier;
    private final Needs needs;
    private final Releases releases;
    private final ReduceShares reduceShares;
    private final Reduces reduces;
    private final Saves saves;
    private final Departures departures;
    private final SilentAttempts silentAttempts;
    private final Dispatcher dispatcher;
    private double nextReview;

    public Scheduler(JobShape job, Policy policy, NodeOutlook outlook, Instant submitted, Consumer<JobEvent> log) {
        board = new Board(job, policy, outlook, new Journal(submitted, log));
        forecast = new Forecast(board);
        deadline = new Deadline(board, forecast);
        pieces = new Pieces(board, forecast);
        attempts = new Attempts(board, pieces);
        profiler = new Profiler(board, forecast, pieces);
        pool = new BackupPool(board, forecast, deadline);
        recoveries = new Recoveries(board, forecast, deadline, pool, pieces, attempts);
        copier = new Copier(board, forecast, attempts);
        reduceShares = new ReduceShares(board);
        reduces = new Reduces(board, forecast, pieces, attempts, reduceShares);
        saves = new Saves(board, forecast);
        needs = new Needs(board, forecast, pool, copier, reduceShares, outlook);
        releases = new Releases(board, needs, pool, pieces, attempts, recoveries);
        Evacuation evacuation = new Evacuation(board, attempts);
        departures = new Departures(board, releases, evacuation);
        silentAttempts = new SilentAttempts(board, evacuation);
        Balancer balancer = new Balancer(board, forecast, pool, pieces);
        dispatcher =
                new Dispatcher(board, pieces, attempts, profiler, pool, balancer, copier, needs, releases, reduces);
    }

    /** Before any signal: Hadoop recovered this task from an earlier master. */
    public void alreadySucceeded(TaskKey task) {
        board.tasks.setDone(board.tasks.get(task), true);
    }

    /** Before any signal: tasks of this kind have no outside effects, whether or not they are divisible. */
    public void declareRepeatable(TaskKind kind) {
        board.declaredRepeatable.add(kind);
    }

    /** Before any signal: an earlier master may have used the ids up to this one. */
    public void numberPiecesAfter(long piece) {
        board.numberPiecesAfter(piece);
    }

    /**
     * Before any signal, and newest first: offers a checkpoint of an earlier master. It is refused if a newer one
     * overlaps it, or belongs to another partition.
     *
     * @param partition for a piece of a reduce
     */
    public boolean adopt(TaskKey task, long piece, Range range, Optional<Partition> partition) {
        board.numberPiecesAfter(piece);
        return saves.adopt(board.tasks.get(task), piece, range, partition);
    }

    /** Asked when a worker offers a piece whose {@code bytes} of output took {@code work} to make. Changes nothing. */
    public SaveVerdict weigh(WorkerName name, long piece, long bytes, Duration work) {
        Worker worker = board.workers.get(name);
        return worker == null ? SaveVerdict.NEEDLESS : saves.weigh(worker, piece, bytes, Board.seconds(work));
    }

    /** For an offer that may share a file with others, how long it may wait for them. Changes nothing. */
    public Optional<Duration> waitForCompany(WorkerName name, long piece, long bytes, Duration work) {
        return Optional.ofNullable(board.workers.get(name))
                .flatMap(worker -> saves.waitForCompany(worker, piece, bytes, Board.seconds(work)));
    }

    /** Returns the orders to carry out, in this order. */
    public List<Order> on(Signal signal, Instant now) {
        board.journal.advanceTo(now);
        if (signal instanceof Signal.PieceProgress progress) {
            pieceProgress(progress);
        } else if (signal instanceof Signal.AttemptProgress progress) {
            attemptProgress(progress);
        } else if (signal instanceof Signal.SetupMeasured measured) {
            with(measured.worker(), worker -> setupMeasured(worker, measured));
        } else {
            onPieceSignal(signal);
            onAttemptSignal(signal);
            onWorkerSignal(signal);
            onJobSignal(signal);
            departures.on(signal);
            dispatcher.dispatch();
        }
        return board.takeOrders();
    }

    public Demand demand() {
        return board.notices.masterLeaving ? Demand.NONE : needs.demand();
    }

    /** The share of a divided task's input that is read. */
    public double progress(TaskKey key) {
        Task task = board.tasks.get(key);
        long size = task.ledger.whole().length();
        return task.done ? 1 : (double) (size - task.unread()) / size;
    }

    /** Whether the task's whole output can be restored from checkpoints. */
    public boolean isSaved(TaskKey task) {
        return board.tasks.get(task).ledger.isSaved();
    }

    /** Whether output can still be saved. */
    public boolean isSaving() {
        return board.saving;
    }

    /** The task's entries in the ledger, in input order. */
    public List<Piece> pieces(TaskKey task) {
        return List.copyOf(board.tasks.get(task).ledger.pieces());
    }

    /** The tasks that have lost a piece since this was last asked, and whose files may therefore go. */
    public List<TaskKey> takeTasksWithDroppedPieces() {
        List<TaskKey> tasks = List.copyOf(board.tasks.withDroppedPieces);
        board.tasks.withDroppedPieces.clear();
        return tasks;
    }

    /** The input to which a reduce's pieces belong. */
    public Optional<Partition> partition(TaskKey key) {
        Task task = board.tasks.get(key);
        return task.isMap() ? Optional.empty() : Optional.ofNullable(task.reduction().partition);
    }

    /** By host, against the median node; only those that the job could really tell. */
    public Map<String, Double> relativeSpeeds() {
        return board.detector.relativeSpeeds();
    }

    private void review() {
        nextReview = board.now() + (board.workers.size() > Workers.HANDFUL ? LARGE_JOB_REVIEW_SECONDS : REVIEW_SECONDS);
        board.detector.review();
        forecast.review();
        deadline.review();
        pool.review();
        profiler.review();
        departures.review();
        silentAttempts.review();
        copier.review();
        releases.review();
        reduceShares.roomIsShort = needs.mapsWaitForRoom;
        reduces.review();
        board.planDue = true;
        board.workers.wakeIdle(Integer.MAX_VALUE);
    }

    private void pieceProgress(Signal.PieceProgress progress) {
        Worker worker = board.workers.get(progress.worker());
        if (worker != null && worker.run != null && worker.run.piece == progress.piece()) {
            profiler.pieceProgress(worker, worker.run, progress.position());
        } else if (worker != null && worker.shift != null && worker.shift.piece == progress.piece()) {
            worker.shift.reach(progress.position());
        }
    }

    private void setupMeasured(Worker worker, Signal.SetupMeasured measured) {
        double cost = Board.seconds(measured.cost());
        Run run = worker.run;
        if (run != null && run.piece == measured.piece()) {
            board.setupCost(TaskKind.MAP).observe(run.piece, cost);
            if (cost > run.setupCost) {
                // Time in the job's set-up says nothing of the node's speed.
                worker.meter.skip();
            }
            pieces.setupMeasured(worker, run, cost);
        } else if (worker.shift != null && worker.shift.piece == measured.piece()) {
            board.setupCost(TaskKind.REDUCE).observe(measured.piece(), cost);
        }
    }

    private void attemptProgress(Signal.AttemptProgress progress) {
        Attempt attempt = board.tasks.get(progress.attempt().task()).attempt(progress.attempt());
        if (attempt != null && attempt.isStarted() && attempt.worker != null && attempt.worker.attempt == attempt) {
            profiler.attemptProgress(attempt.worker, attempt, progress.share());
        }
    }

    private void onPieceSignal(Signal signal) {
        if (signal instanceof Signal.PieceFinished finished) {
            with(finished.worker(), worker -> pieceFinished(worker, finished));
        } else if (signal instanceof Signal.PieceSaved saved) {
            saves.observe(saved);
            with(saved.worker(), worker -> pieces.saved(worker, saved));
        } else if (signal instanceof Signal.PieceNotSaved notSaved) {
            with(notSaved.worker(), worker -> pieces.notSaved(worker, notSaved.piece()));
        } else if (signal instanceof Signal.PieceTooCostly costly) {
            with(costly.worker(), worker -> {
                saves.tooCostly(worker, costly.piece());
                pieces.notSaved(worker, costly.piece());
            });
        } else if (signal instanceof Signal.PiecesUnreadable unreadable) {
            with(unreadable.worker(), home -> unreadable(home, unreadable));
        } else if (signal instanceof Signal.InputUnavailable unavailable) {
            with(unavailable.worker(), worker -> attempts.inputUnavailable(worker, unavailable));
        } else if (signal instanceof Signal.Shuffled shuffled) {
            with(shuffled.worker(), worker -> reduces.shuffled(worker, shuffled.partition()));
        }
    }

    private void unreadable(Worker home, Signal.PiecesUnreadable unreadable) {
        if (home.shift == null) {
            attempts.unreadable(home, unreadable.attempt(), unreadable.pieces());
        } else {
            reduces.unreadable(home.shift, unreadable.pieces());
        }
    }

    private void pieceFinished(Worker worker, Signal.PieceFinished finished) {
        Run run = worker.run;
        if (run != null && run.piece == finished.piece()) {
            if (!run.skippedInput) {
                profiler.pieceFinished(worker, run, finished);
            }
            pieces.finished(worker, run, finished.end());
        } else if (worker.shift != null) {
            reduces.finished(worker, worker.shift, finished);
        }
    }

    private void onAttemptSignal(Signal signal) {
        if (signal instanceof Signal.AttemptWaiting waiting) {
            attempts.waiting(waiting.attempt());
        } else if (signal instanceof Signal.AttemptSucceeded succeeded) {
            silentAttempts.succeeded(succeeded.attempt());
            attempts.succeeded(succeeded.attempt());
        } else if (signal instanceof Signal.AttemptEnded ended) {
            attempts.ended(ended.attempt());
        } else if (signal instanceof Signal.OutputDoubted doubted) {
            attempts.doubted(doubted.attempt(), doubted.cuts());
        } else if (signal instanceof Signal.TaskGivenUp givenUp) {
            attempts.givenUp(givenUp.task());
        } else if (signal instanceof Signal.NeedsOwnJvm failure) {
            attempts.isolate(failure.task());
        } else if (signal instanceof Signal.CopyFailed failure) {
            silentAttempts.copyFailed(failure.attempt(), failure.awaitsOutput());
        } else if (signal instanceof Signal.OutputReturned returned) {
            silentAttempts.outputReturned(returned.attempt());
        } else if (signal instanceof Signal.OutputGone gone) {
            silentAttempts.outputGone(gone.task());
        }
    }

    private void onWorkerSignal(Signal signal) {
        if (signal instanceof Signal.WorkerGranted granted) {
            Worker worker = new Worker(granted.worker(), board.detector.profile(granted.node()), granted.kind());
            worker.idleSince = board.now();
            board.workers.add(worker);
            departures.admit(worker);
        } else if (signal instanceof Signal.WorkerReady ready) {
            with(ready.worker(), worker -> board.workers.markReady(worker, board.now()));
        } else if (signal instanceof Signal.WorkerSuspected suspicion) {
            with(suspicion.worker(), worker -> {
                worker.suspected = suspicion.suspected();
                worker.meter.skip();
                board.workers.wake(worker);
            });
        } else if (signal instanceof Signal.WorkerHeld hold) {
            with(hold.worker(), worker -> silentAttempts.hold(worker, hold.nodeSilent()));
        } else if (signal instanceof Signal.WorkerBarred barred) {
            with(barred.worker(), worker -> releases.retire(worker, "tasks keep failing on its node"));
        } else if (signal instanceof Signal.WorkerLost lost) {
            with(lost.worker(), worker -> {
                if (worker.shift != null) {
                    reduces.lost(worker.shift, lost.fault());
                }
                recoveries.workerLost(worker, lost.fault());
            });
        }
    }

    private void onJobSignal(Signal signal) {
        if (signal instanceof Signal.Tick && board.now() >= nextReview) {
            review();
        } else if (signal instanceof Signal.NodeLost lost) {
            board.detector.setLost(lost.node(), true);
            board.notices.setLost(lost.node(), true);
        } else if (signal instanceof Signal.NodeReturned returned) {
            board.detector.setLost(returned.node(), false);
            board.notices.setLost(returned.node(), false);
        } else if (signal instanceof Signal.Pressure pressure) {
            board.setPressure(pressure.othersWaiting());
        } else if (signal instanceof Signal.SavingStopped) {
            pieces.savingStopped();
        } else if (signal instanceof Signal.DivisionRefused) {
            attempts.divisionRefused();
        } else if (signal instanceof Signal.ReduceDivisionRefused) {
            reduces.divisionRefused();
        }
    }

    /** A signal about a worker that is lost or released is stale. */
    private void with(WorkerName name, Consumer<Worker> action) {
        Worker worker = board.workers.get(name);
        if (worker != null) {
            action.accept(worker);
        }
    }
}
