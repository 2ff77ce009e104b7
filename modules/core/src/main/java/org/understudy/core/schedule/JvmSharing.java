package org.understudy.core.schedule;

import java.util.EnumMap;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import org.understudy.core.job.TaskKind;

/**
 * Learns whether a divisible phase can share JVMs and be cut after all. Each failure wastes up to one task's work, so a
 * phase stops sharing once more than one task in twenty has failed that way. A rare failure costs only its own task.
 */
final class JvmSharing {
    private static final int SUCCESSES_FOR_EACH_FAILURE = 20;

    private final Map<TaskKind, Integer> failures = new EnumMap<>(TaskKind.class);
    private final Set<TaskKind> refused = EnumSet.noneOf(TaskKind.class);

    /** Counts a task that failed in a piece or a reused JVM, and says whether that has ended the sharing. */
    boolean countFailure(TaskKind kind, int finishedTasks) {
        return failures.merge(kind, 1, Integer::sum) * SUCCESSES_FOR_EACH_FAILURE > finishedTasks && refused.add(kind);
    }

    /** Whether the phase's tasks that have yet to start run whole, each in an unused JVM. */
    boolean isRefused(TaskKind kind) {
        return refused.contains(kind);
    }
}
