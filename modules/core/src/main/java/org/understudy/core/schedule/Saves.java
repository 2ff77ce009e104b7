package org.understudy.core.schedule;

import java.time.Duration;
import java.util.Optional;
import org.understudy.core.piece.Partition;
import org.understudy.core.piece.Range;
import org.understudy.core.piece.SaveBudget;
import org.understudy.core.piece.SaveVerdict;

/** Decides which finished pieces are worth a checkpoint, and takes up those that an earlier master saved. */
final class Saves {
    private final Board board;
    private final Forecast forecast;
    private final SaveBudget budget = new SaveBudget();

    Saves(Board board, Forecast forecast) {
        this.board = board;
        this.forecast = forecast;
    }

    SaveVerdict weigh(Worker worker, long piece, long bytes, double workSeconds) {
        Task task = worker.saving.get(piece);
        if (task == null || !board.saving || !task.ledger.holds(piece) || isCommitting(task)) {
            return SaveVerdict.NEEDLESS;
        }
        boolean underNotice = board.notices.covers(worker) || board.notices.staying.contains(worker);
        if (task.done ? board.notices.threatens(task) : task.home() != worker || underNotice) {
            return SaveVerdict.AWAITED;
        }
        if (task.isMap() && board.job.mapsMustBeSaved()) {
            // The reducers are kept from a finished map until then.
            return task.done ? SaveVerdict.AWAITED : SaveVerdict.WORTHWHILE;
        }
        // What follows the maps is not known yet, and is taken to last as long as the job has so far.
        double mapsLeft = forecast.mapsLeft();
        double exposed = board.now() + (Double.isInfinite(mapsLeft) ? board.now() : Math.max(0, mapsLeft));
        return budget.allows(bytes, workSeconds, worker.node.failuresPerHour(), exposed)
                ? SaveVerdict.WORTHWHILE
                : SaveVerdict.TOO_COSTLY;
    }

    /** A map that took less than an interval has not paid for a file, so it waits for the next ones on its worker. */
    Optional<Duration> waitForCompany(Worker worker, long piece, long bytes, double workSeconds) {
        Task task = worker.saving.get(piece);
        if (task == null || !task.done || worker.jvm != Worker.Jvm.SHARED || !SaveBudget.isSmall(bytes)) {
            return Optional.empty();
        }
        // A dropped checkpoint in a shared file may be taken up again, which is safe only if any run of a map will do.
        if (board.job.mapsMustBeSaved()) {
            return Optional.empty();
        }
        boolean moreToCome =
                worker.isBusy() && !worker.isLeaving() && board.tasks.waitingMaps.size() > 0 && !board.notices.any();
        double seconds = moreToCome ? Math.max(0, board.intervalFor(worker) - workSeconds) : 0;
        return Optional.of(Duration.ofMillis(Math.round(1000 * seconds)));
    }

    void observe(Signal.PieceSaved saved) {
        budget.observe(saved.bytes(), Board.seconds(saved.took()));
    }

    /** Output that is neither saved nor shuffled is best written once, straight to its file. */
    void tooCostly(Worker worker, long piece) {
        Task task = worker.saving.get(piece);
        if (task != null && !task.isMap()) {
            task.reduction().tooCostly = true;
        } else if (task != null && board.job.reduces() == 0) {
            board.mapsTooCostly = true;
        }
    }

    boolean adopt(Task task, long piece, Range range, Optional<Partition> partition) {
        if (task.isMap()) {
            return (board.isCuttable(task) || range.equals(task.ledger.whole())) && task.ledger.adopt(piece, range);
        }
        if (!board.reducesCuttable || partition.isEmpty()) {
            return false;
        }
        Reduction reduction = task.reduction();
        if (reduction.partition == null) {
            reduction.partition = partition.get();
            reduction.setBack = true;
            task.ledger.startOver(partition.get().bytes());
        }
        return partition.get().equals(reduction.partition) && task.ledger.adopt(piece, range);
    }

    private boolean isCommitting(Task task) {
        if (task.isMap() && board.job.reduces() > 0) {
            return false;
        }
        Worker home = task.home();
        return task.done
                || Shift.isStitching(home)
                || (home != null && home.assembling && home.attempt != null && home.attempt.task == task);
    }
}
