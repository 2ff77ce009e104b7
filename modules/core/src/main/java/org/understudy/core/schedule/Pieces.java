package org.understudy.core.schedule;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.understudy.core.event.PlanEvent;
import org.understudy.core.piece.Piece;
import org.understudy.core.piece.Range;

/** Takes each piece from its start to its checkpoint, or to its loss. */
final class Pieces {
    /** A piece is sized to take one interval; the limit only catches one that is slower than expected. */
    private static final double OVERRUN = 1.3;

    private static final long SMALLEST_FIRST_PIECE = 2 << 20;
    private static final int FIRST_PIECES_IN_A_TASK = 8;
    private static final Duration NO_LIMIT = Duration.ofDays(365);
    private static final double WAIT_WORTH_A_PIECE = 2;

    private final Board board;
    private final Journal journal;
    private final Forecast forecast;

    Pieces(Board board, Forecast forecast) {
        this.board = board;
        this.journal = board.journal;
        this.forecast = forecast;
    }

    /** Starts on the first of the worker's shares whose task has a home. */
    boolean startNext(Worker worker) {
        for (int at = 0; at < worker.shares.size(); at++) {
            Task task = worker.shares.get(at).task();
            if (task.home() == null) {
                continue;
            }
            if (!board.saving || !task.fixedCuts.isEmpty()) {
                long from = worker.shares.get(at).range().start();
                long to = task.fixedCuts.stream()
                        .filter(cut -> cut > from)
                        .findFirst()
                        .orElse(task.size());
                start(worker, worker.cutFront(at, to - from, 0), NO_LIMIT);
                return true;
            }
            double shortest = board.shortestPiece(forecast.setupCost());
            double interval = Math.max(board.intervalFor(worker), shortest);
            long bytes = board.detector.knowsSpeeds()
                    ? Math.max(worker.leastPieceBytes, bytesIn(interval, worker, task))
                    : Math.max(SMALLEST_FIRST_PIECE, task.size() / FIRST_PIECES_IN_A_TASK);
            double limit = (worker.node.isProfiled() ? interval * OVERRUN : interval) + shortest;
            // The piece also takes a rest that would not pay for its own set-up. A first piece is a guess, and not
            // worth an assembly if it is most of the task.
            long smallestRest =
                    board.detector.knowsSpeeds() ? Math.max(bytes / 5, bytesIn(shortest, worker, task)) : bytes;
            start(worker, worker.cutFront(at, bytes, smallestRest), Duration.ofMillis(Math.round(1000 * limit)));
            return true;
        }
        return false;
    }

    Run start(Worker worker, Share share, Duration limit) {
        Task task = share.task();
        Attempt attempt = Objects.requireNonNull(task.first(Attempt.State.HOMED));
        Run run = new Run(board.newPiece(), share, board.saving, worker.jvm == Worker.Jvm.UNUSED);

        if (!task.crew.contains(worker)) {
            task.crew.add(worker);
        }
        if (task != worker.lastTask) {
            worker.latestRate = 0;
        }
        worker.lastTask = task;
        worker.run = run;
        worker.jvm = Worker.Jvm.SHARED;
        board.workers.occupy(worker);
        begin(worker, attempt, run.piece, share.range(), limit, run.saved, share.recovery());
        return run;
    }

    void begin(Worker worker, Attempt attempt, long piece, Range range, Duration limit, boolean save, int recovery) {
        attempt.task.ledger.begin(piece, range, worker.name);
        board.order(new Order.RunPiece(worker.name, attempt.key, piece, range, limit, save));
        journal.log(new PlanEvent.PieceStarted(
                journal.at(),
                piece,
                attempt.task.key.toString(),
                worker.name.toString(),
                worker.nodeName(),
                range.start(),
                range.end(),
                recovery));
    }

    /**
     * Gives a piece whose set-up proves costly enough input to pay for it, from what its worker would have read next.
     * The worker lengthens the piece's time by itself.
     */
    void setupMeasured(Worker worker, Run run, double cost) {
        run.setupCost = cost;
        double seconds = board.shortestPiece(cost);
        if (seconds == 0 || run.ending || run.abandoned || worker.shares.isEmpty()) {
            return;
        }
        Share next = worker.shares.get(0);
        long wanted = board.detector.knowsSpeeds()
                ? bytesIn(seconds, worker, next.task())
                : next.task().size();
        long lacking = wanted - run.share.range().length();
        if (lacking > 0
                && run.share.continuesInto(next)
                && next.task().fixedCuts.isEmpty()) {
            run.share = run.share.joinedTo(worker.cutFront(0, lacking, wanted));
            next.task().ledger.extend(run.piece, run.share.range().end());
            board.order(new Order.ExtendPiece(
                    worker.name, run.piece, run.share.range().end()));
        }
    }

    private long bytesIn(double seconds, Worker worker, Task task) {
        return (long) Math.ceil(board.speed(worker) * seconds / task.cost);
    }

    void end(Worker worker) {
        Run run = worker.run;
        if (run != null && !run.ending) {
            run.ending = true;
            board.order(new Order.EndPiece(worker.name, run.piece));
        }
    }

    void finished(Worker worker, Run run, long end) {
        board.workers.free(worker, board.now());
        if (run.abandoned) {
            return;
        }
        Share share = run.share;
        if (end < share.range().end()) {
            giveBack(share.from(end), run.lender == null ? worker : run.lender);
            board.planDue |= run.ending;
        }
        Range covered = new Range(share.range().start(), end);
        record(worker, share.task(), run.piece, covered, share.recovery(), run.saved && board.saving);
    }

    void record(Worker worker, Task task, long piece, Range covered, int recovery, boolean saving) {
        task.ledger.finish(piece, covered.end(), saving);
        journal.log(new PlanEvent.PieceFinished(
                journal.at(), piece, task.key.toString(), worker.nodeName(), covered.start(), covered.end(), recovery));
        if (saving) {
            worker.saving.put(piece, task);
        } else {
            keep(worker, task, piece);
        }
        callHome(task);
    }

    void saved(Worker worker, Signal.PieceSaved signal) {
        Task task = worker.saving.remove(signal.piece());
        if (task != null && task.ledger.holds(signal.piece())) {
            task.ledger.endSave(signal.piece(), true);
            journal.log(new PlanEvent.Checkpoint(
                    journal.at(),
                    signal.piece(),
                    task.key.toString(),
                    signal.bytes(),
                    signal.took().toMillis()));
            callHome(task);
        }
        board.workers.wake(worker);
    }

    void notSaved(Worker worker, long piece) {
        Task task = worker.saving.remove(piece);
        if (task != null && task.ledger.holds(piece)) {
            task.ledger.endSave(piece, false);
            keep(worker, task, piece);
            callHome(task);
        }
        board.workers.wake(worker);
    }

    /** From now on output cannot travel, so whatever helpers hold goes back to the homes. */
    void savingStopped() {
        board.saving = false;
        for (Worker worker : board.workers.all()) {
            List.copyOf(worker.saving.keySet()).forEach(piece -> notSaved(worker, piece));
            worker.surrender(share -> share.task().home() != worker).forEach(this::sendHome);
            Run run = worker.run;
            if (run != null && !run.abandoned && run.share.task().home() != worker) {
                abandon(worker, run);
                sendHome(run.share);
            }
        }
    }

    void abandon(Worker worker, Run run) {
        lose(run);
        end(worker);
    }

    void lose(Run run) {
        if (!run.abandoned) {
            run.abandoned = true;
            run.share.task().ledger.drop(run.piece);
            logLost(run.share.task(), run.piece, run.bytesRead());
        }
    }

    /** Drops a finished piece, and returns its range if a map must read that again. A reduce finds its own gaps. */
    List<Share> lose(Task task, long piece, boolean pinned) {
        Piece dropped = task.ledger.drop(piece).orElse(null);
        if (dropped == null || task.done) {
            return List.of();
        }
        logLost(task, piece, dropped.range().length());
        return task.isMap() ? List.of(new Share(task, dropped.range(), 0, pinned)) : List.of();
    }

    /** Without a home the range stays a gap, which the next home will find. */
    void sendHome(Share share) {
        Worker home = share.task().home();
        if (home != null && !home.isLeaving()) {
            home.take(share, false);
            board.workers.wake(home);
        }
    }

    private void giveBack(Share rest, Worker owner) {
        if (board.saving && !owner.isLeaving() && !owner.runsWhole()) {
            owner.take(rest, true);
            board.workers.wake(owner);
        } else {
            sendHome(rest);
        }
    }

    /** An unsaved piece is of use only at home. It is read again there, so that a broken store cannot loop. */
    private void keep(Worker worker, Task task, long piece) {
        Worker home = task.home();
        if (!task.done && (home == worker || (home == null && task.isMap()))) {
            worker.kept.put(piece, task);
        } else {
            lose(task, piece, true).forEach(this::sendHome);
        }
    }

    private void callHome(Task task) {
        Worker home = task.home();
        if (task.done) {
            task.ledger.compact();
        } else if (!task.isMap()) {
            board.wakeCrew(task);
        } else if (home != null && task.ledger.canAssembleAt(home.name)) {
            board.workers.wake(home);
            if (board.saving
                    && board.tasks.waitingMaps.size() == 0
                    && forecast.setupCost() == 0
                    && forecast.pieceLeft(home) > WAIT_WORTH_A_PIECE) {
                end(home);
            }
        }
    }

    void logLost(Task task, long piece, long bytes) {
        journal.log(new PlanEvent.PieceLost(journal.at(), piece, task.key.toString(), bytes));
    }
}
