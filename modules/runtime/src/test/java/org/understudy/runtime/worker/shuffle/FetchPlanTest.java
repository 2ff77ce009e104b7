package org.understudy.runtime.worker.shuffle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskCompletionEvent;
import org.apache.hadoop.mapred.TaskCompletionEvent.Status;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.junit.jupiter.api.Test;

class FetchPlanTest {
    private final AtomicLong nanos = new AtomicLong(1);

    @Test
    void aFetchOfOutputThatIsGivenUpIsAbortedAndBlamesNobody() throws Exception {
        FetchPlan plan = plan(1);
        plan.learn(event(0, 0, Status.SUCCEEDED, "frozen"));
        FetchPlan.Fetch stuck = plan.next();
        AtomicBoolean aborted = new AtomicBoolean();
        plan.onAbort(stuck, () -> aborted.set(true));

        plan.learn(event(0, 0, Status.KILLED, "frozen"));
        plan.learn(event(0, 1, Status.SUCCEEDED, "healthy"));

        assertThat(aborted).isTrue();
        assertThat(plan.failed(stuck, stuck.maps, new IOException())).isFalse();
        assertThat(plan.claim(attempt(0, 0))).isFalse();
        assertThat(plan.next().maps).containsExactly(attempt(0, 1));
    }

    @Test
    void ofTwoAttemptsOfAMapOnlyOneIsKept() throws Exception {
        FetchPlan plan = plan(2);
        plan.learn(event(0, 0, Status.SUCCEEDED, "one"));
        plan.learn(event(0, 1, Status.SUCCEEDED, "other"));

        assertThat(plan.claim(attempt(0, 1))).isTrue();
        plan.count();
        assertThat(plan.claim(attempt(0, 0))).isFalse();
        plan.learn(event(0, 2, Status.SUCCEEDED, "third"));
        assertThat(plan.claim(attempt(0, 2))).isFalse();
        assertThat(plan.awaitRemaining(1)).isOne();
    }

    @Test
    void aMapIsComplainedOfOnlyAfterAVerdictHadItsTime() throws Exception {
        FetchPlan plan = plan(1);
        plan.learn(event(0, 0, Status.SUCCEEDED, "broken"));
        failNext(plan);
        nanos.addAndGet(Duration.ofSeconds(6).toNanos());
        failNext(plan);
        assertThat(plan.takeComplaints()).isEmpty();

        nanos.addAndGet(Duration.ofSeconds(10).toNanos());
        failNext(plan);
        assertThat(plan.takeComplaints()).containsExactly(attempt(0, 0));
    }

    @Test
    void whereNodeManagersRecoverAComplaintWaitsForTheirRestart() throws Exception {
        JobConf conf = new JobConf(false);
        conf.setNumMapTasks(1);
        conf.setBoolean(YarnConfiguration.NM_RECOVERY_ENABLED, true);
        FetchPlan plan = new FetchPlan(conf, nanos::get);
        plan.learn(event(0, 0, Status.SUCCEEDED, "restarting"));
        failNext(plan);
        nanos.addAndGet(Duration.ofSeconds(170).toNanos());
        failNext(plan);
        assertThat(plan.takeComplaints()).isEmpty();

        nanos.addAndGet(Duration.ofSeconds(20).toNanos());
        failNext(plan);
        assertThat(plan.takeComplaints()).containsExactly(attempt(0, 0));
    }

    @Test
    void aReducerThatReachesNoHostBlamesItselfOnceTheMasterHasHadItsComplaints() throws Exception {
        FetchPlan plan = plan(3);
        List.of(0, 1, 2).forEach(map -> plan.learn(event(map, 0, Status.SUCCEEDED, "host" + map)));
        for (int round = 0; round < 7; round++) {
            plan.throwIfFailed();
            for (int host = 0; host < 3; host++) {
                failNext(plan);
            }
            nanos.addAndGet(Duration.ofSeconds(20).toNanos());
        }
        assertThatThrownBy(plan::throwIfFailed).rootCause().hasMessage("unreachable");
    }

    @Test
    void aReducerThatReachesNoHostBlamesItselfWhenAMapHasRunAgainInVain() throws Exception {
        FetchPlan plan = plan(3);
        for (int map = 0; map < 3; map++) {
            complainOf(plan, map, 0, "host" + map);
        }
        plan.throwIfFailed();

        complainOf(plan, 0, 1, "host3");

        assertThatThrownBy(plan::throwIfFailed).rootCause().hasMessage("unreachable");
    }

    @Test
    void aMapThatRanOnTwoBadHostsDoesNotFailTheReducer() throws Exception {
        FetchPlan plan = plan(1);
        complainOf(plan, 0, 0, "one");
        complainOf(plan, 0, 1, "other");

        assertThat(plan.awaitRemaining(1)).isOne();
    }

    /** The attempt's output is offered, draws a complaint, and is given up by the master. */
    private void complainOf(FetchPlan plan, int map, int number, String host) throws InterruptedException {
        plan.learn(event(map, number, Status.SUCCEEDED, host));
        failNext(plan);
        nanos.addAndGet(Duration.ofSeconds(20).toNanos());
        failNext(plan);
        assertThat(plan.takeComplaints()).containsExactly(attempt(map, number));
        plan.learn(event(map, number, Status.OBSOLETE, host));
    }

    private static void failNext(FetchPlan plan) throws InterruptedException {
        FetchPlan.Fetch fetch = plan.next();
        assertThat(plan.failed(fetch, fetch.maps, new IOException("unreachable")))
                .isTrue();
    }

    private FetchPlan plan(int maps) {
        JobConf conf = new JobConf(false);
        conf.setNumMapTasks(maps);
        return new FetchPlan(conf, nanos::get);
    }

    private static TaskAttemptID attempt(int map, int number) {
        return new TaskAttemptID("1", 1, TaskType.MAP, map, number);
    }

    private static TaskCompletionEvent event(int map, int number, Status status, String host) {
        return new TaskCompletionEvent(0, attempt(map, number), map, true, status, "http://" + host);
    }
}
