package org.understudy.runtime.worker;

import java.io.IOException;
import java.time.Duration;
import org.understudy.core.piece.Range;

/**
 * Decides which lines belong to a piece, by Hadoop's own rule for splits: the range {@code [a, b)} owns the lines that
 * start after {@code a} and at or before {@code b}. So reading A..B and then B..C equals reading A..C, wherever B is,
 * and a piece can end early by giving up everything from the byte before its next line.
 */
final class PieceTracker implements Tracker {
    private final Range range;
    private final PieceClock clock;
    private volatile long position = -1;
    private long end;
    private boolean stopped;
    private long readingNanos;

    PieceTracker(Range range, PieceClock clock) {
        this.range = range;
        this.end = range.end();
        this.clock = clock;
    }

    /** One that claims no line. */
    static PieceTracker ofNothing() {
        PieceTracker tracker = new PieceTracker(new Range(0, 1), PieceClock.endless());
        tracker.stopped = true;
        return tracker;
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
        long before = clock.now();
        long lineStart = source.next();
        long now = clock.now();
        readingNanos += now - before;
        if (lineStart < 0 || lineStart > range.end()) {
            stopped = true;
        } else if (position < 0) {
            clock.start(now);
        } else if (lineStart - 1 > range.start() && clock.isUp(range, lineStart, now)) {
            end = lineStart - 1;
            stopped = true;
        }
        if (!stopped) {
            position = lineStart;
        }
        return !stopped;
    }

    long start() {
        return range.start();
    }

    @Override
    public long end() {
        return end;
    }

    /** Where the latest line starts, or -1 before the first. */
    @Override
    public long position() {
        return position;
    }

    @Override
    public Duration timeReading() {
        return Duration.ofNanos(readingNanos);
    }
}
