package org.understudy.runtime.worker;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.understudy.core.piece.Range;

/** Says when a piece should end short of its range: its time is up, or the master wants its rest. */
final class PieceClock {
    /** When time is up, a rest smaller than this share of the piece is read too, not left as a crumb. */
    private static final double CRUMB = 0.1;

    private final long limitNanos;
    private final LongSupplier nanoClock;
    private volatile boolean endRequested;
    private boolean started;
    private long startedAt;

    PieceClock(Duration limit, LongSupplier nanoClock) {
        this.limitNanos = TimeUnit.NANOSECONDS.convert(limit);
        this.nanoClock = nanoClock;
    }

    static PieceClock endless() {
        return new PieceClock(Duration.ofNanos(Long.MAX_VALUE), () -> 0);
    }

    long now() {
        return nanoClock.getAsLong();
    }

    /** At the piece's first record. */
    void start(long now) {
        started = true;
        startedAt = now;
    }

    /** {@code otherwise} is for a piece that owned no record. */
    long startedAt(long otherwise) {
        return started ? startedAt : otherwise;
    }

    void endEarly() {
        endRequested = true;
    }

    boolean isUp(Range range, long position, long now) {
        return endRequested
                || (now - startedAt >= limitNanos && range.end() - position > CRUMB * (position - range.start()));
    }
}
