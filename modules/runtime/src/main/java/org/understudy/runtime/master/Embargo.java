package org.understudy.runtime.master;

import java.util.Arrays;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Predicate;
import org.apache.hadoop.mapred.TaskCompletionEvent;
import org.understudy.core.job.TaskKey;

/**
 * Keeps a finished map from the reducers while its output is being saved. A map may give other records when it runs
 * again, so once one reducer has read its output, the rest must get those same bytes, from a checkpoint if need be.
 */
final class Embargo {
    private final Set<TaskKey> maps = ConcurrentHashMap.newKeySet();

    void impose(TaskKey map) {
        maps.add(map);
    }

    void liftUnless(Predicate<TaskKey> stillSaving) {
        maps.removeIf(stillSaving.negate());
    }

    /** Reducers count the events that they have seen, so none can be skipped: the list ends at the first one held. */
    TaskCompletionEvent[] visible(TaskCompletionEvent[] events) {
        int count = 0;
        while (count < events.length && !holds(events[count])) {
            count++;
        }
        return Arrays.copyOf(events, count);
    }

    private boolean holds(TaskCompletionEvent event) {
        return event.getTaskStatus() == TaskCompletionEvent.Status.SUCCEEDED
                && maps.contains(
                        TaskKey.map(event.getTaskAttemptId().getTaskID().getId()));
    }
}
