package org.understudy.core.detect;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.understudy.core.job.TaskKey;

class StallLimitsTest {
    private final StallLimits limits = new StallLimits(Duration.ofSeconds(60));

    @Test
    void stallsOfOtherTasksLeaveATasksLimitAlone() {
        limits.stalled(TaskKey.map(0));
        limits.stalled(TaskKey.map(0));
        limits.stalled(TaskKey.map(1));

        assertThat(limits.of(TaskKey.map(0))).hasSeconds(960);
        assertThat(limits.of(TaskKey.map(2))).hasSeconds(60);
    }

    @Test
    void aSlowRecordThatEndsRaisesEveryTasksLimit() {
        limits.movedAfter(Duration.ofSeconds(70));
        limits.movedAfter(Duration.ofSeconds(1));

        assertThat(limits.of(TaskKey.map(2))).hasSeconds(140);
    }
}
