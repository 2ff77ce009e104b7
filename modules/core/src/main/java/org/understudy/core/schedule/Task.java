package org.understudy.core.schedule;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.JobShape.MapInput;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.TaskKind;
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

    final TaskKey key;
    final MapInput input;
    final TaskLedger ledger;
    final ArrayList<Attempt> attempts = new ArrayList<>(0);
    /** Every worker that has had a share of it since it was last finished. */
    final ArrayList<Worker> crew = new ArrayList<>(0);

    boolean done;
    boolean placed;
    boolean everPlaced;
    int losses;
    Copying copying = Copying.NONE;
    /** The time that a byte of it takes, over that of an ordinary byte. */
    double cost = 1;

    Task(TaskKey key, MapInput input) {
        this.key = key;
        this.input = input;
        this.ledger = new TaskLedger(input.length());
    }

    boolean isMap() {
        return key.kind() == TaskKind.MAP;
    }

    long size() {
        return Math.max(1, input.length());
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

    @Nullable
    Worker home() {
        Attempt homed = first(Attempt.State.HOMED);
        return homed == null ? null : homed.worker;
    }
}
