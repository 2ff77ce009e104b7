package org.understudy.core.schedule;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.OptionalLong;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.job.TaskKind;
import org.understudy.core.piece.Partition;
import org.understudy.core.piece.Piece;
import org.understudy.core.piece.Range;
import org.understudy.core.schedule.Shift.State;

/** Runs a divisible reduce as pieces: key ranges, one after another, which its home then stitches into one file. */
final class Reduces {
    /** A shuffle that kept pace with the maps says little of how long one takes by itself. */
    private static final double SHUFFLE_BYTES_PER_SECOND = 50e6;

    /** As Hadoop counts a reduce's progress. */
    private static final double SHUFFLED_AND_SORTED = 2.0 / 3;

    private final Board board;
    private final Forecast forecast;
    private final Pieces pieces;
    private final Attempts attempts;
    private final ReduceShares shares;

    Reduces(Board board, Forecast forecast, Pieces pieces, Attempts attempts, ReduceShares shares) {
        this.board = board;
        this.forecast = forecast;
        this.pieces = pieces;
        this.attempts = attempts;
        this.shares = shares;
    }

    /** Without checkpoints, to make or to resume from, cutting would gain nothing. */
    void start(Worker home, Task task) {
        task.needsOwnJvm |= board.sharing.isRefused(TaskKind.REDUCE) && !task.hasPieces();
        if (!board.reducesCuttable
                || task.needsOwnJvm
                || (!board.saving && task.ledger.pieces().isEmpty())) {
            attempts.runWhole(home, task);
            return;
        }
        Attempt attempt = attempts.start(task, home, Attempt.State.HOMED);
        home.attempt = attempt;
        board.order(new Order.Home(home.name, attempt.key));
        join(home, attempt);
    }

    /** Makes the spare worker a helper of a reduce that it would speed up. */
    boolean recruit(Worker worker) {
        Attempt attempt = shares.neediest(worker);
        if (attempt != null) {
            attempt.task.reduction().recruited++;
            join(worker, attempt);
        }
        return attempt != null;
    }

    void review() {
        List<Worker> onShift = board.workers.all().stream()
                .filter(worker -> worker.shift != null)
                .toList();
        shares.review(onShift);
        onShift.forEach(board.workers::wake);
    }

    void employ(Worker worker) {
        Shift shift = worker.shift;
        if (shift == null || shift.state == State.STITCHING) {
            return;
        }
        Worker home = shift.attempt.worker;
        if (home == null || !isWanted(worker, shift, home)) {
            leave(worker, shift);
        } else if (worker == home && board.notices.covers(home)) {
            vacate(home, shift);
        } else if (worker == home) {
            employHome(home, shift);
        } else if (home.shift != null && home.shift.state != State.SHUFFLING) {
            // The home takes the front, and so need not go back for what a helper loses.
            employHome(home, home.shift);
            if (Shift.isStitching(home)
                    || (shift.state == State.READY && !runNext(worker, shift) && !shares.askFor(worker, shift))) {
                leave(worker, shift);
            }
        }
    }

    void shuffled(Worker worker, Partition partition) {
        Shift shift = worker.shift;
        if (shift == null || shift.state != State.SHUFFLING) {
            return;
        }
        shift.state = State.READY;
        shift.partition = partition;
        Task task = shift.task();
        if (worker == shift.attempt.worker && shift.attempt.isStarted()) {
            Reduction reduction = task.reduction();
            reduction.shuffleSeconds = Math.max(
                    partition.bytes() / SHUFFLE_BYTES_PER_SECOND,
                    Math.min(board.now() - shift.since, -forecast.mapsLeft()));
            shift.attempt.progress = SHUFFLED_AND_SORTED;
            if (!partition.equals(reduction.partition)) {
                startOver(task, partition);
            }
        }
        board.wakeCrew(task);
    }

    void finished(Worker worker, Shift shift, Signal.PieceFinished signal) {
        Range range = shift.share;
        if (shift.state != State.RUNNING || shift.piece != signal.piece() || range == null) {
            return;
        }
        Task task = shift.task();
        shift.state = State.READY;
        shift.cursor = signal.end();
        shift.share = null;
        if (task.ledger.holds(shift.piece)) {
            shift.share = signal.end() < range.end() ? new Range(signal.end(), range.end()) : null;
            shares.observe(worker, shift, signal.end() - range.start(), Board.seconds(signal.computation()));
            pieces.record(worker, task, shift.piece, new Range(range.start(), signal.end()), 0, board.saving);
        }
        board.wakeCrew(task);
    }

    void unreadable(Shift shift, List<Long> unreadable) {
        if (shift.state == State.STITCHING) {
            shift.state = State.READY;
            unreadable.forEach(piece -> pieces.lose(shift.task(), piece, false));
            board.wakeCrew(shift.task());
        }
    }

    /** The worker is gone, and its piece with it. */
    void lost(Shift shift, boolean fault) {
        Task task = shift.task();
        if (shift.state == State.RUNNING
                && shift.share != null
                && task.ledger.drop(shift.piece).isPresent()) {
            pieces.logLost(task, shift.piece, shift.position - shift.share.start());
        }
        task.reduction().setBack |= fault;
        board.wakeCrew(task);
    }

    void divisionRefused() {
        board.reducesCuttable = false;
        for (Task task : board.tasks.reduces) {
            Attempt homed = task.first(Attempt.State.HOMED);
            if (homed != null && !Shift.isStitching(homed.worker)) {
                attempts.kill(homed, "the reduce is not divisible, and starts again whole");
            }
            task.ledger.clear();
        }
    }

    /** The next attempt fetches the partition again, and goes on from the last key that this one reduced. */
    private void vacate(Worker home, Shift shift) {
        if (shift.state == State.RUNNING) {
            shares.end(home, shift);
        } else if (home.saving.isEmpty()) {
            shift.task().reduction().setBack = true;
            attempts.kill(shift.attempt, "its worker has been given notice");
        }
    }

    private void employHome(Worker home, Shift shift) {
        boolean available = shift.state == State.READY && !home.suspected && !board.notices.covers(home);
        if (!available || stitch(home, shift) || runNext(home, shift)) {
            return;
        }
        if (shares.unclaimed(shift.task()).isEmpty()) {
            shares.askFor(home, shift);
        } else {
            shuffle(home, shift);
        }
    }

    private void join(Worker worker, Attempt attempt) {
        Shift shift = new Shift(attempt);
        worker.shift = shift;
        worker.jvm = Worker.Jvm.SHARED;
        if (!attempt.task.crew.contains(worker)) {
            attempt.task.crew.add(worker);
        }
        board.workers.occupy(worker);
        shuffle(worker, shift);
    }

    private void shuffle(Worker worker, Shift shift) {
        shift.state = State.SHUFFLING;
        shift.since = board.now();
        shift.partition = null;
        shift.cursor = 0;
        if (worker == shift.attempt.worker) {
            shift.attempt.progress = 0;
        }
        board.order(new Order.Shuffle(worker.name, shift.attempt.key));
    }

    /** A map gave other output than before, so no earlier piece may be joined to a later one. */
    private void startOver(Task task, Partition partition) {
        if (task.ledger.bytesIn(Piece.State.SAVED) > 0) {
            board.journal.log(new LifeEvent.Warning(
                    board.journal.at(),
                    task.key + " starts again, because a map that ran again gave other bytes than before"));
        }
        List.copyOf(task.ledger.pieces()).forEach(piece -> pieces.lose(task, piece.id(), false));
        task.reduction().partition = partition;
        task.ledger.startOver(partition.bytes());
    }

    private boolean isWanted(Worker worker, Shift shift, Worker home) {
        Task task = shift.task();
        if (!shift.attempt.isStarted() || task.done) {
            return false;
        }
        Shift atHome = Objects.requireNonNull(home.shift);
        boolean sameInput =
                shift.partition == null || atHome.partition == null || shift.partition.equals(atHome.partition);
        return worker == home
                || (sameInput && shares.allowsHelpers() && !worker.isLeaving() && atHome.state != State.STITCHING);
    }

    private void leave(Worker worker, Shift shift) {
        if (shift.state == State.RUNNING) {
            shares.end(worker, shift);
            return;
        }
        Task task = shift.task();
        if (shift.state == State.SHUFFLING && worker.retiring == null) {
            worker.retiring = "its shuffle is no longer needed";
        }
        for (long piece : List.copyOf(worker.kept.keySet())) {
            if (worker.kept.remove(piece, task)) {
                pieces.lose(task, piece, false);
            }
        }
        board.workers.free(worker, board.now());
        board.wakeCrew(task);
    }

    private boolean runNext(Worker worker, Shift shift) {
        Range range = worker.suspected ? null : shares.next(worker, shift);
        if (range == null) {
            return false;
        }
        shift.state = State.RUNNING;
        shift.since = board.now();
        shift.piece = board.newPiece();
        shift.position = range.start();
        shift.ending = false;
        double seconds = Math.max(
                board.intervalFor(worker),
                board.shortestPiece(board.setupCost(TaskKind.REDUCE).typical()));
        Duration limit = Duration.ofMillis(Math.round(1000 * seconds));
        pieces.begin(worker, shift.attempt, shift.piece, range, limit, board.saving, 0);
        return true;
    }

    /** Where checkpoints would be wasted on the rest, it is reduced straight into the output file. */
    private boolean stitch(Worker home, Shift shift) {
        Task task = shift.task();
        List<Piece> prefix = task.ledger.prefixAt(home.name);
        long end = prefix.isEmpty() ? 0 : prefix.get(prefix.size() - 1).range().end();
        boolean complete = end == task.ledger.whole().end();
        boolean direct = (task.reduction().tooCostly || !board.saving)
                && prefix.size() == task.ledger.pieces().size()
                && shift.cursor <= end;
        if (!complete && !direct) {
            return false;
        }
        shift.state = State.STITCHING;
        shift.share = null;
        // A stitch that fails may have read on.
        shift.cursor = task.ledger.whole().end();
        board.order(new Order.Stitch(
                home.name,
                shift.attempt.key,
                prefix.stream().map(Piece::id).toList(),
                complete ? OptionalLong.empty() : OptionalLong.of(end)));
        attempts.logAssembly(home, shift.attempt, prefix);
        board.wakeCrew(task);
        return true;
    }
}
