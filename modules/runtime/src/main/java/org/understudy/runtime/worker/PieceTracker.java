package org.understudy.runtime.worker;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.understudy.core.piece.Range;

/**
 * Decides which lines belong to a piece, by Hadoop's own rule for splits: the range {@code [a, b)} owns the lines that
 * start after {@code a} and at or before {@code b}. So reading A..B and then B..C equals reading A..C, wherever B is,
 * and a piece can end early by giving up everything from the byte before its next line.
 */
final class PieceTracker {
    /** When time is up, a rest smaller than this share of the piece is read too, not left as a crumb. */
    private static final double CRUMB = 0.1;

    private final Range range;
    private final long limitNanos;
    private final LongSupplier nanoClock;
    private volatile boolean endRequested;
    private volatile long position = -1;
    private long end;
    private boolean stopped;
    private long firstRecordAt;
    private long readingNanos;

    PieceTracker(Range range, Duration limit, LongSupplier nanoClock) {
        this.range = range;
        this.end = range.end();
        this.limitNanos = TimeUnit.NANOSECONDS.convert(limit);
        this.nanoClock = nanoClock;
    }

    /** Reads one line ahead and says where it starts in the task's input, or -1 at the end of that input. */
    interface LineSource {
        long next() throws IOException;
    }

    /** Whether the source's next line is the piece's. After a no, it reads nothing more. */
    boolean claimNext(LineSource source) throws IOException {
        if (stopped) {
            return false;
        }
        long before = nanoClock.getAsLong();
        long lineStart = source.next();
        long now = nanoClock.getAsLong();
        readingNanos += now - before;
        if (lineStart < 0 || lineStart > range.end()) {
            stopped = true;
        } else if (position < 0) {
            firstRecordAt = now;
        } else if (lineStart - 1 > range.start() && (endRequested || timeIsUp(lineStart, now))) {
            end = lineStart - 1;
            stopped = true;
        }
        if (!stopped) {
            position = lineStart;
        }
        return !stopped;
    }

    private boolean timeIsUp(long lineStart, long now) {
        return now - firstRecordAt >= limitNanos && range.end() - lineStart > CRUMB * (lineStart - range.start());
    }

    void endEarly() {
        endRequested = true;
    }

    long start() {
        return range.start();
    }

    long end() {
        return end;
    }

    /** Where the latest line starts, or -1 before the first. */
    long position() {
        return position;
    }

    /** The clock's time at the first line, or {@code otherwise} for a piece that owned none. */
    long firstRecordAt(long otherwise) {
        return position < 0 ? otherwise : firstRecordAt;
    }

    Duration timeReading() {
        return Duration.ofNanos(readingNanos);
    }
}
