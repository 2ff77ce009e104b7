package org.understudy.runtime.master;

import java.util.HashMap;
import java.util.Map;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.TaskKey;
import org.understudy.core.schedule.Signal;
import org.understudy.runtime.master.RemoteWorker.Assignment;

/**
 * Decides whether a failure counts against a task's attempts. It does only where stock Hadoop would have run the same:
 * a whole attempt, in a JVM of its own, with no earlier attempt that may still be alive. Only on the loop.
 */
final class TaskFailures {
    /**
     * A signal, or a failure to restore saved output, seldom has to do with the job's code. So a task keeps its
     * checkpoints through this many.
     */
    private static final int ACCIDENTS_TO_RESUME_FROM = 2;

    private final JobState state;
    private final Director director;
    private final Outcomes outcomes;
    private final HostStanding hosts;
    private final Map<TaskKey, Integer> accidents = new HashMap<>();

    TaskFailures(JobState state, Director director, Outcomes outcomes, HostStanding hosts) {
        this.state = state;
        this.director = director;
        this.outcomes = outcomes;
        this.hosts = hosts;
    }

    /** An attempt has reported its failure by Hadoop's umbilical. With {@code last}, it asks to fail the task. */
    void reported(AttemptKey key, String diagnostics, boolean last) {
        Roster.Started attempt = state.roster().started(key);
        Assignment work = attempt == null ? null : attempt.worker.assignment;
        if (attempt != null && work != null && work.attempt.equals(key) && attempt.worker.inService()) {
            reported(attempt.worker, work, diagnostics, last);
        }
    }

    void reported(RemoteWorker worker, Assignment work, String diagnostics, boolean last) {
        settle(worker, work, diagnostics, last, () -> director.dismissAfterFailure(worker, reason(work)));
    }

    /** The worker's process has exited, or YARN has killed it for its memory. */
    void exited(RemoteWorker worker, Assignment work, String diagnostics) {
        settle(worker, work, diagnostics, false, () -> director.lose(worker, reason(work), false));
    }

    void timedOut(RemoteWorker worker, Assignment work, String diagnostics) {
        settle(worker, work, diagnostics, false, () -> director.lose(worker, reason(work), false, true));
    }

    /**
     * A signal has ended the worker on a node that lives. That is a failure as on stock Hadoop, since the task may have
     * run the machine out of memory. {@code loseWorker} is run in any case.
     */
    void killed(RemoteWorker worker, Assignment work, String diagnostics, Runnable loseWorker) {
        if (!work.isAsOnStock() && mayResume(work.attempt.task())) {
            loseWorker.run();
        } else {
            settle(worker, work, diagnostics, false, loseWorker);
        }
    }

    /** The scheduler kills the attempts of a worker that it loses, and Hadoop does not count a kill. */
    private void settle(RemoteWorker worker, Assignment work, String diagnostics, boolean last, Runnable loseWorker) {
        AttemptKey attempt = work.attempt;
        if (!isNeeded(worker, work)) {
            loseWorker.run();
        } else if (!last && isRestore(work) && mayResume(attempt.task())) {
            excuse(attempt, "as its saved output was put together, which is tried again", diagnostics);
            loseWorker.run();
        } else if (!last && !work.isAsOnStock()) {
            excuse(attempt, "in a piece or a reused JVM, and starts again whole in a JVM of its own", diagnostics);
            loseWorker.run();
            outcomes.readAgain(attempt.task());
            director.signal(new Signal.NeedsOwnJvm(attempt.task()));
        } else if (!last && (hasEarlierAttempt(attempt) || state.roster().hasSilentOutput(attempt.task()))) {
            excuse(attempt, "as a copy, and waits for its earlier attempt", diagnostics);
            director.signal(new Signal.CopyFailed(attempt, !hasEarlierAttempt(attempt)));
            loseWorker.run();
        } else {
            hosts.taskFailedOn(worker.node);
            state.attempts().fail(attempt, diagnostics, last);
            loseWorker.run();
        }
        outcomes.reconcile(attempt);
    }

    private boolean isRestore(Assignment work) {
        return work.kind == Assignment.Kind.ASSEMBLY && state.scheduler().isSaved(work.attempt.task());
    }

    private boolean mayResume(TaskKey task) {
        return accidents.merge(task, 1, Integer::sum) <= ACCIDENTS_TO_RESUME_FROM;
    }

    /** No attempt depends on a piece that was given up, or on a helper's shuffle. */
    private boolean isNeeded(RemoteWorker worker, Assignment work) {
        if (work.kind == Assignment.Kind.PIECE) {
            return state.scheduler().pieces(work.attempt.task()).stream().anyMatch(piece -> piece.id() == work.piece());
        }
        Roster.Started attempt = state.roster().started(work.attempt);
        return attempt != null
                && attempt.worker.equals(worker)
                && state.attempts().isRunning(work.attempt);
    }

    private boolean hasEarlierAttempt(AttemptKey copy) {
        return state.roster().started().stream()
                .map(attempt -> attempt.key)
                .anyMatch(other -> other.task().equals(copy.task())
                        && other.number() < copy.number()
                        && state.attempts().isRunning(other));
    }

    private void excuse(AttemptKey attempt, String how, String diagnostics) {
        state.attempts().addDiagnostics(attempt, diagnostics);
        state.journal()
                .warn(attempt.task() + " failed " + how + ". That is not counted against it. The cause: "
                        + diagnostics.lines().findFirst().orElse("unknown"));
    }

    private static String reason(Assignment work) {
        return work.attempt + " failed on it";
    }
}
