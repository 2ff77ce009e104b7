package org.understudy.core.schedule;

import java.time.Instant;
import java.util.function.Consumer;
import org.understudy.core.event.JobEvent;

/** The time of the signal in hand, and the event log. The scheduler counts seconds from the job's submission. */
final class Journal {
    private final long submittedMillis;
    private final Consumer<JobEvent> log;
    private double now;

    Journal(Instant submitted, Consumer<JobEvent> log) {
        this.submittedMillis = submitted.toEpochMilli();
        this.log = log;
    }

    void advanceTo(Instant instant) {
        now = Math.max(now, (instant.toEpochMilli() - submittedMillis) / 1000.0);
    }

    double now() {
        return now;
    }

    /** Now, as events tell the time. */
    long at() {
        return at(now);
    }

    long at(double seconds) {
        return submittedMillis + Math.round(1000 * seconds);
    }

    void log(JobEvent event) {
        log.accept(event);
    }
}
