package org.understudy.core.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.JobShape.MapInput;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.TaskKind;
import org.understudy.core.piece.Piece;
import org.understudy.core.piece.Range;
import org.understudy.core.piece.TaskLedger;

/** What the scheduler knows of one task. */
final class Task {
    /** How far the one copy that a task may have has come. */
    enum Copying {
        NONE,
        ORDERED,
        WANTED,
        /** A copy on an unproven node was no faster, which proves nothing. */
        WANTED_ON_PROVEN_NODE,
        SETTLED
    }

    /**
     * A map's attempt that succeeded, and the node that serves its output.
     *
     * @param inherited from an earlier master, which alone knew whether it committed side files
     */
    record Output(AttemptKey attempt, NodeName node, boolean inherited) {}

    final TaskKey key;
    final MapInput input;

    /** A reduce's starts over once the size of its input is known. */
    final TaskLedger ledger;

    final ArrayList<Attempt> attempts = new ArrayList<>(0);
    /** Every worker that has had a share of it since it was last finished. */
    final ArrayList<Worker> crew = new ArrayList<>(0);

    boolean done;
    boolean placed;
    boolean everPlaced;
    int losses;
    Copying copying = Copying.NONE;

    /** Where its pieces must meet, if it repeats an earlier run so that the two can be compared. */
    List<Long> fixedCuts = List.of();

    /** It runs whole in an unused JVM, although its phase is divisible. */
    boolean needsOwnJvm;

    /** Its copy failed, and no attempt starts until the output on a silent node is back or lost for good. */
    boolean awaitsOutput;

    /** Its copy failed, and it gets no other before this time. */
    double noCopyBefore;

    /** The time that a byte of it takes, over that of an ordinary byte. */
    double cost = 1;

    /** The latest; it is being served only while the task is done. */
    @Nullable
    Output output;

    private @Nullable Reduction reduction;

    Task(TaskKey key, MapInput input, Consumer<TaskKey> onDrop) {
        this.key = key;
        this.input = input;
        this.ledger = new TaskLedger(input.length(), () -> onDrop.accept(key));
    }

    boolean isMap() {
        return key.kind() == TaskKind.MAP;
    }

    long size() {
        return Math.max(1, input.length());
    }

    Reduction reduction() {
        if (reduction == null) {
            reduction = new Reduction();
        }
        return reduction;
    }

    /** The input that no piece has come to. */
    long unread() {
        long unread = ledger.whole().length();
        for (Piece piece : ledger.pieces()) {
            unread -= piece.state() == Piece.State.RUNNING ? 0 : piece.range().length();
        }
        for (Worker member : crew) {
            Run run = member.run;
            Shift shift = member.shift;
            if (run != null && !run.abandoned && run.share.task() == this) {
                unread -= run.bytesRead();
            } else if (shift != null && shift.task() == this && shift.share != null) {
                unread -= shift.share.length() - shift.bytesLeft();
            }
        }
        return Math.max(0, unread);
    }

    /** A map's input that is in no piece and no worker's share. */
    List<Share> unclaimed() {
        List<Range> reserved = crew.stream()
                .flatMap(member -> member.shares.stream())
                .filter(share -> share.task() == this)
                .map(Share::range)
                .toList();
        return ledger.gapsOutside(reserved).stream()
                .map(gap -> new Share(this, gap, 0, !fixedCuts.isEmpty()))
                .toList();
    }

    boolean isLocalTo(Worker worker) {
        return input.hosts().contains(worker.host());
    }

    @Nullable
    Attempt attempt(AttemptKey wanted) {
        for (Attempt attempt : attempts) {
            if (attempt.key.number() == wanted.number()) {
                return attempt;
            }
        }
        return null;
    }

    @Nullable
    Attempt first(Attempt.State state) {
        for (Attempt attempt : attempts) {
            if (attempt.state == state) {
                return attempt;
            }
        }
        return null;
    }

    List<Attempt> started() {
        return attempts.stream().filter(Attempt::isStarted).toList();
    }

    /** Whether any of its input is in a piece, or set aside for one. */
    boolean hasPieces() {
        return !ledger.pieces().isEmpty() || crew.stream().anyMatch(member -> member.worksOn(this));
    }

    /** Whether an attempt has started that can be expected to finish. */
    boolean isRunning() {
        return attempts.stream().anyMatch(attempt -> attempt.isStarted() && !attempt.presumedLost);
    }

    @Nullable
    Worker home() {
        Attempt homed = first(Attempt.State.HOMED);
        return homed == null ? null : homed.worker;
    }
}
