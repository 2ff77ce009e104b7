package org.understudy.runtime.master;

import static org.assertj.core.api.Assertions.assertThat;

import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskCompletionEvent;
import org.apache.hadoop.mapred.TaskCompletionEvent.Status;
import org.apache.hadoop.mapreduce.TaskType;
import org.junit.jupiter.api.Test;
import org.understudy.core.job.TaskKey;

class EmbargoTest {
    @Test
    void reducersHearOfAMapOnlyOnceItIsSavedAndInOrder() {
        TaskCompletionEvent[] events = {
            event(0, Status.SUCCEEDED), event(1, Status.KILLED), event(1, Status.SUCCEEDED), event(2, Status.SUCCEEDED)
        };
        Embargo embargo = new Embargo();
        embargo.impose(TaskKey.map(1));

        embargo.liftUnless(map -> true);
        assertThat(embargo.visible(events)).containsExactly(events[0], events[1]);
        embargo.liftUnless(map -> false);
        assertThat(embargo.visible(events)).containsExactly(events);
    }

    private static TaskCompletionEvent event(int map, Status status) {
        return new TaskCompletionEvent(0, new TaskAttemptID("1", 1, TaskType.MAP, map, 0), map, true, status, "");
    }
}
