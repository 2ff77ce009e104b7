package org.understudy.core.schedule;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.understudy.core.event.JobEvent;
import org.understudy.core.history.NodeOutlook;
import org.understudy.core.job.JobShape;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.WorkerName;
import org.understudy.core.piece.Piece;

/**
 * Decides which worker does what. Signals go in and orders come out; the same signals at the same times always give
 * the same orders. A signal looks at a handful of workers at most, and only the periodic review looks at all. Not
 * thread-safe.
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
        needs = new Needs(board, forecast, pool, copier, outlook);
        releases = new Releases(board, needs, pool, pieces, attempts, recoveries);
        Balancer balancer = new Balancer(board, forecast, pool, pieces);
        dispatcher = new Dispatcher(board, pieces, attempts, profiler, pool, balancer, copier, needs, releases);
    }

    /** Before any signal: Hadoop recovered this task from an earlier master, and nothing of it is saved. */
    public void alreadySucceeded(TaskKey task) {
        board.tasks.setDone(board.tasks.get(task), true);
    }

    /** Returns the orders to carry out, in this order. */
    public List<Order> on(Signal signal, Instant now) {
        board.journal.advanceTo(now);
        if (signal instanceof Signal.PieceProgress progress) {
            pieceProgress(progress);
        } else if (signal instanceof Signal.AttemptProgress progress) {
            attemptProgress(progress);
        } else {
            onPieceSignal(signal);
            onAttemptSignal(signal);
            onWorkerSignal(signal);
            onJobSignal(signal);
            dispatcher.dispatch();
        }
        return board.takeOrders();
    }

    public Demand demand() {
        return needs.demand();
    }

    /** The share of a divided map's input that is read. */
    public double progress(TaskKey key) {
        Task task = board.tasks.get(key);
        if (task.done) {
            return 1;
        }
        long read = 0;
        for (Piece piece : task.ledger.pieces()) {
            read += piece.state() == Piece.State.RUNNING ? 0 : piece.range().length();
        }
        for (Worker member : task.crew) {
            Run run = member.run;
            read += run != null && !run.abandoned && run.share.task() == task ? run.bytesRead() : 0;
        }
        return (double) read / task.size();
    }

    /** Whether the task's whole output can be restored from checkpoints. */
    public boolean isSaved(TaskKey task) {
        return board.tasks.get(task).ledger.isSaved();
    }

    /** The task's entries in the ledger, in input order. */
    public List<Piece> pieces(TaskKey task) {
        return List.copyOf(board.tasks.get(task).ledger.pieces());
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
        copier.review();
        releases.review();
        board.planDue = true;
        board.workers.wakeIdle(Integer.MAX_VALUE);
    }

    private void pieceProgress(Signal.PieceProgress progress) {
        Worker worker = board.workers.get(progress.worker());
        if (worker != null && worker.run != null && worker.run.piece == progress.piece()) {
            profiler.pieceProgress(worker, worker.run, progress.position());
        }
    }

    private void attemptProgress(Signal.AttemptProgress progress) {
        Attempt attempt = board.tasks.get(progress.attempt().task()).attempt(progress.attempt());
        if (attempt != null && attempt.state == Attempt.State.WHOLE && attempt.worker != null) {
            profiler.attemptProgress(attempt.worker, attempt, progress.share());
        }
    }

    private void onPieceSignal(Signal signal) {
        if (signal instanceof Signal.PieceFinished finished) {
            with(finished.worker(), worker -> pieceFinished(worker, finished));
        } else if (signal instanceof Signal.PieceSaved saved) {
            with(saved.worker(), worker -> pieces.saved(worker, saved));
        } else if (signal instanceof Signal.PieceNotSaved notSaved) {
            with(notSaved.worker(), worker -> pieces.notSaved(worker, notSaved.piece()));
        } else if (signal instanceof Signal.PiecesUnreadable unreadable) {
            with(unreadable.worker(), home -> attempts.unreadable(home, unreadable.attempt(), unreadable.pieces()));
        }
    }

    private void pieceFinished(Worker worker, Signal.PieceFinished finished) {
        Run run = worker.run;
        if (run != null && run.piece == finished.piece()) {
            profiler.pieceFinished(worker, run, finished);
            pieces.finished(worker, run, finished.end());
        }
    }

    private void onAttemptSignal(Signal signal) {
        if (signal instanceof Signal.AttemptWaiting waiting) {
            attempts.waiting(waiting.attempt());
        } else if (signal instanceof Signal.AttemptSucceeded succeeded) {
            attempts.succeeded(succeeded.attempt());
        } else if (signal instanceof Signal.AttemptEnded ended) {
            attempts.ended(ended.attempt());
        } else if (signal instanceof Signal.TaskGivenUp givenUp) {
            attempts.givenUp(givenUp.task());
        }
    }

    private void onWorkerSignal(Signal signal) {
        if (signal instanceof Signal.WorkerGranted granted) {
            Worker worker = new Worker(granted.worker(), board.detector.profile(granted.node()), granted.kind());
            worker.idleSince = board.now();
            board.workers.add(worker);
        } else if (signal instanceof Signal.WorkerReady ready) {
            with(ready.worker(), worker -> board.workers.markReady(worker, board.now()));
        } else if (signal instanceof Signal.WorkerSuspected suspicion) {
            with(suspicion.worker(), worker -> {
                worker.suspected = suspicion.suspected();
                worker.meter.skip();
                board.workers.wake(worker);
            });
        } else if (signal instanceof Signal.WorkerLost lost) {
            with(lost.worker(), worker -> recoveries.workerLost(worker, lost.fault()));
        } else if (signal instanceof Signal.WorkerRecalled recalled) {
            with(recalled.worker(), worker -> releases.retire(worker, "YARN asked for its container"));
        }
    }

    private void onJobSignal(Signal signal) {
        if (signal instanceof Signal.Tick && board.now() >= nextReview) {
            review();
        } else if (signal instanceof Signal.NodeLost lost) {
            board.detector.setLost(lost.node(), true);
        } else if (signal instanceof Signal.NodeReturned returned) {
            board.detector.setLost(returned.node(), false);
        } else if (signal instanceof Signal.Pressure pressure) {
            board.setPressure(pressure.othersWaiting());
        } else if (signal instanceof Signal.SavingStopped) {
            pieces.savingStopped();
        } else if (signal instanceof Signal.DivisionRefused) {
            attempts.divisionRefused();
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
