package org.understudy.runtime.store;

import java.util.List;
import java.util.Objects;
import org.understudy.core.event.JobEvent;

/**
 * A job's events as stored, in its record and in each segment of its log alike.
 *
 * @param masterAttempt the master that wrote it
 */
public record JobRecord(int version, String jobId, int masterAttempt, List<JobEvent> events) {
    static final int VERSION = 1;

    public JobRecord {
        Objects.requireNonNull(jobId, "jobId");
        // A null stands for an event of a type that only a later release knows.
        events = events.stream().filter(Objects::nonNull).toList();
    }
}
