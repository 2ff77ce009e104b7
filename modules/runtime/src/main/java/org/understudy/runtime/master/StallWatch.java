package org.understudy.runtime.master;

import java.time.Duration;
import org.understudy.core.detect.StallLimits;
import org.understudy.runtime.master.RemoteWorker.Assignment;

/**
 * Finds work that shows no progress on a worker that still heartbeats. It applies Hadoop's task timeout to all work
 * that stock Hadoop would not have run, because Hadoop's own timeout would count against the task. Only on the loop.
 */
final class StallWatch {
    private static final int SILENCES_IN_A_STALL = 6;

    private final ControlLoop loop;
    private final JobState state;
    private final Director director;
    private final TaskFailures failures;
    private final Duration taskTimeout;
    private final StallLimits limits;

    StallWatch(JobFacts facts, ControlLoop loop, JobState state, Director director, TaskFailures failures) {
        this.loop = loop;
        this.state = state;
        this.director = director;
        this.failures = failures;
        this.taskTimeout = facts.taskTimeout();
        this.limits = new StallLimits(facts.patience().workerSilence().multipliedBy(SILENCES_IN_A_STALL));
    }

    void moved(Assignment work) {
        if (canMove(work)) {
            limits.movedAfter(Duration.between(work.lastPulse, loop.now()));
        }
        work.lastPulse = loop.now();
    }

    /** About once a second. */
    void review() {
        for (RemoteWorker worker : state.workers().inService()) {
            Assignment work = worker.assignment;
            if (work != null && !work.isAsOnStock() && !state.detector().isSilent(worker.name)) {
                state.attempts().keepAlive(work.attempt);
                check(worker, work, Duration.between(work.lastPulse, loop.now()));
            }
        }
    }

    /** A piece that is stuck cannot be ended or copied, so the only way to move its input is to give its worker up. */
    private void check(RemoteWorker worker, Assignment work, Duration still) {
        if (still.compareTo(taskTimeout) > 0) {
            failures.timedOut(worker, work, "Timed out after " + taskTimeout.toSeconds() + " secs without progress");
        } else if (canMove(work) && still.compareTo(limits.of(work.attempt.task())) > 0) {
            limits.stalled(work.attempt.task());
            String evidence = "its work has not moved for " + still.toSeconds() + " s";
            state.detector().condemn(worker.name, worker.node, evidence, loop.now());
            director.lose(worker, evidence, true, true);
        }
    }

    /** A slow {@code setup} would be as slow on any other worker, and other work would lose all that it has done. */
    private static boolean canMove(Assignment work) {
        return (work.kind == Assignment.Kind.PIECE || work.kind == Assignment.Kind.ASSEMBLY) && !work.settingUp;
    }
}
