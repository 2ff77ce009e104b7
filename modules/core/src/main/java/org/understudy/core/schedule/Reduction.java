package org.understudy.core.schedule;

import org.jspecify.annotations.Nullable;
import org.understudy.core.piece.Partition;

/** What the scheduler has learned of a divided reduce. It outlives the task's attempts. */
final class Reduction {
    /** The input to which the task's pieces belong. */
    @Nullable
    Partition partition;

    /** Bytes a second on a median node, or 0. */
    double rate;

    double shuffleSeconds;
    int recruited;

    /** It lost a worker or a master, so it is behind. */
    boolean setBack;

    /** Its output is not worth saving, so the rest goes straight to the output file. */
    boolean tooCostly;
}
