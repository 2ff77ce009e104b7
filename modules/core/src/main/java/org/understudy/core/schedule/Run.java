package org.understudy.core.schedule;

import org.jspecify.annotations.Nullable;

/** A piece that a worker is running. */
final class Run {
    final long piece;
    Share share;
    final boolean saved;
    final boolean coldStart;

    long position;
    boolean ending;

    /** The seconds that it has so far spent in the job's own set-up. */
    double setupCost;

    /** The ledger has given it up, and the worker is merely busy until it ends. */
    boolean abandoned;

    /** It passed over input that it could not read, so its time says nothing of its worker's speed. */
    boolean skippedInput;

    /** For a probe: the worker from whose share it was taken, and who gets back what is left. */
    @Nullable
    Worker lender;
    /** For a probe, whose range may be far longer than its time allows. */
    double endsBy = Double.POSITIVE_INFINITY;
    /** For a cross-check: the task on which the node was slow. */
    @Nullable
    Task doubtedInput;

    Run(long piece, Share share, boolean saved, boolean coldStart) {
        this.piece = piece;
        this.share = share;
        this.saved = saved;
        this.coldStart = coldStart;
        this.position = share.range().start();
    }

    long bytesRead() {
        return position - share.range().start();
    }

    double workLeft() {
        return (share.range().end() - position) * share.task().cost;
    }
}
