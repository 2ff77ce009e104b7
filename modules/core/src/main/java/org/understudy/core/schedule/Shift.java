package org.understudy.core.schedule;

import org.jspecify.annotations.Nullable;
import org.understudy.core.piece.Partition;
import org.understudy.core.piece.Range;

/** One worker's stay with a divided reduce: it fetches the partition once, and then moves forward through it. */
final class Shift {
    /** SHUFFLING becomes READY, which may become any other. RUNNING and a STITCHING that fails become READY again. */
    enum State {
        SHUFFLING,
        READY,
        RUNNING,
        STITCHING
    }

    final Attempt attempt;
    State state = State.SHUFFLING;
    double since;

    @Nullable
    Partition partition;

    /** It cannot go back before this without another shuffle. */
    long cursor;

    /** What it is running, or will run next. */
    @Nullable
    Range share;

    long piece;
    long position;
    boolean ending;

    /** Bytes a second in its last piece, or 0. */
    double rate;

    Shift(Attempt attempt) {
        this.attempt = attempt;
    }

    static boolean isStitching(@Nullable Worker home) {
        return home != null && home.shift != null && home.shift.state == State.STITCHING;
    }

    Task task() {
        return attempt.task;
    }

    /** A group is reduced whole, so the worker may be past its range's end. */
    void reach(long reported) {
        if (state == State.RUNNING && share != null) {
            position = Math.max(position, Math.min(reported, share.end()));
        }
    }

    boolean isHungry() {
        return state == State.READY && share == null;
    }

    long bytesLeft() {
        return share == null ? 0 : share.end() - (state == State.RUNNING ? position : share.start());
    }
}
