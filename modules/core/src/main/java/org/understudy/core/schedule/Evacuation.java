package org.understudy.core.schedule;

import java.util.Comparator;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import org.understudy.core.event.FaultEvent;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.TaskKind;
import org.understudy.core.piece.Piece;

/** Gets finished maps' output off a node under notice: first into the store, and from there onto another node. */
final class Evacuation {
    /** Time to start a container, should the job have none to restore in. */
    private static final double RESTORE_SECONDS = Needs.LEAD_SECONDS + 2;

    private static final double MOVE_PATIENCE = 2;
    private static final int MOST_FETCHES = 2;
    private static final int MOST_SAVES_A_WORKER = 8;

    private final Board board;
    private final Attempts attempts;

    Evacuation(Board board, Attempts attempts) {
        this.board = board;
        this.attempts = attempts;
    }

    /**
     * Gives whether the job still has a use for the node. Output that every reduce has fetched is saved all the same,
     * since a reduce that moves or is lost will fetch it again.
     */
    boolean review(Notices.OnNode node) {
        if (node.outputs.keySet().stream().noneMatch(node::serves) || board.tasks.unfinished(TaskKind.REDUCE) == 0) {
            return false;
        }
        boolean needed = aReduceNeedsOutput();
        // Once the maps are over, reducers that would have fetched it in a moment would wait for its restoring instead.
        // And a worker that stays on under notice would restore it where it is no safer.
        boolean early = board.tasks.unfinished(TaskKind.MAP) > 0 && board.notices.staying.isEmpty();
        boolean moving =
                needed && !board.notices.masterLeaving && (early || node.ends - board.now() <= RESTORE_SECONDS);
        boolean saving = false;
        boolean fetching = true;
        int moved = 0;
        for (Map.Entry<Task, Notices.Rescue> entry : node.outputs.entrySet()) {
            Task task = entry.getKey();
            Notices.Rescue rescue = entry.getValue();
            if (!node.serves(task)) {
                continue;
            }
            Task.Output output = Objects.requireNonNull(task.output);
            if (!task.ledger.isSaved()) {
                boolean wanted = board.saving && canFetch(task, output, rescue);
                if (fetching && wanted) {
                    fetching = fetch(task, output.attempt()).isPresent();
                    rescue.fetches += fetching ? 1 : 0;
                }
                saving |= wanted || task.ledger.bytesIn(Piece.State.SAVING) > 0;
            } else if (moving && board.now() - rescue.movedAt >= MOVE_PATIENCE) {
                moved += Double.isInfinite(rescue.movedAt) ? 1 : 0;
                rescue.movedAt = board.now();
                board.order(new Order.MoveOutput(output.attempt()));
            }
        }
        if (moved > 0) {
            board.journal.log(new FaultEvent.OutputMoved(board.journal.at(), node.name.toString(), moved));
        }
        return needed || saving;
    }

    /** A checkpoint of an inherited map could let a third master skip a map whose side files it has discarded. */
    private static boolean canFetch(Task task, Task.Output output, Notices.Rescue rescue) {
        return !output.inherited() && rescue.fetches < MOST_FETCHES && task.ledger.bytesIn(Piece.State.SAVING) == 0;
    }

    /** Has a worker copy the attempt's output from its node into the store. Empty if none can for now. */
    Optional<Worker> fetch(Task task, AttemptKey attempt) {
        Optional<Worker> chosen = board.workers.all().stream()
                .filter(candidate -> candidate.isDependable() && candidate.saving.size() < MOST_SAVES_A_WORKER)
                .min(Comparator.comparingInt((Worker candidate) -> candidate.saving.size())
                        .thenComparing(Worker::isBusy));
        chosen.ifPresent(worker -> {
            long piece = board.newPiece();
            attempts.recordWhole(task, piece, worker);
            board.order(new Order.FetchOutput(worker.name, attempt, piece));
        });
        return chosen;
    }

    private boolean aReduceNeedsOutput() {
        return board.tasks.reduces.stream()
                .anyMatch(reduce -> !reduce.done && reduce.started().stream().noneMatch(Attempt::isPastItsShuffle));
    }
}
