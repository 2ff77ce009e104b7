package org.understudy.core.schedule;

import org.understudy.core.piece.Range;

/**
 * Unread input that is set aside for one worker.
 *
 * @param recovery the id of the recovery that it belongs to, or 0
 * @param pinned no plan may cut it or move it
 */
record Share(Task task, Range range, int recovery, boolean pinned) {
    /** Its size in bytes of ordinary input. */
    double work() {
        return range.length() * task.cost;
    }

    Share before(long position) {
        return new Share(task, new Range(range.start(), position), recovery, pinned);
    }

    Share from(long position) {
        return new Share(task, new Range(position, range.end()), recovery, pinned);
    }

    boolean continuesInto(Share next) {
        return task == next.task
                && range.end() == next.range.start()
                && recovery == next.recovery
                && pinned == next.pinned;
    }

    Share joinedTo(Share next) {
        return new Share(task, new Range(range.start(), next.range.end()), recovery, pinned);
    }
}
