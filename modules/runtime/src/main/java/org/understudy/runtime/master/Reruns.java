package org.understudy.runtime.master;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptState;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.TaskKind;

/**
 * A map that is read again from its input may give other records, and spread them differently over the reducers. Those
 * that may have fetched its earlier output then start again, so that all have the same. Only on the loop.
 */
final class Reruns {
    /** @param readers the reduce attempts that had started by the time that it was given up */
    private record Earlier(List<Long> pieces, Set<AttemptKey> readers, boolean committedFrom) {}

    private final JobFacts facts;
    private final JobState state;
    private final boolean mapsMayDiverge;
    private final Map<TaskKey, Earlier> givenUp = new HashMap<>();
    private boolean warned;

    Reruns(JobFacts facts, JobState state) {
        this.facts = facts;
        this.state = state;
        this.mapsMayDiverge = facts.mapsMayDiverge();
    }

    /** Each of these three gives the reduce attempts to kill. */
    List<AttemptKey> outputGivenUp(Roster.Output output) {
        if (!mapsMayDiverge) {
            return List.of();
        }
        TaskKey task = output.attempt().task();
        Set<AttemptKey> readers = state.roster().started().stream()
                .map(attempt -> attempt.key)
                .filter(attempt -> attempt.task().kind() == TaskKind.REDUCE)
                .collect(Collectors.toSet());
        givenUp.put(task, new Earlier(output.pieces(), readers, facts.job().getCompletedReduces() > 0));
        // Now, or a reader could commit while the map runs.
        return state.scheduler().isSaved(task) ? List.of() : readAgain(task);
    }

    List<AttemptKey> succeeded(Roster.Output output) {
        TaskKey task = output.attempt().task();
        Earlier earlier = givenUp.get(task);
        if (earlier != null && !output.pieces().isEmpty() && output.pieces().equals(earlier.pieces())) {
            givenUp.remove(task);
        }
        return readAgain(task);
    }

    /** Some of the map's input must be read again. */
    List<AttemptKey> readAgain(TaskKey task) {
        Earlier earlier = givenUp.remove(task);
        if (earlier == null) {
            return List.of();
        }
        List<AttemptKey> stale =
                earlier.readers().stream().filter(this::canStartAgain).toList();
        boolean beyondRecall = earlier.committedFrom()
                || earlier.readers().stream().anyMatch(reader -> !stale.contains(reader) && !hasFailed(reader));
        if (beyondRecall && !warned) {
            warned = true;
            state.journal()
                    .accept(
                            new LifeEvent.Warning(
                                    state.journal().now(),
                                    task
                                            + " has no checkpoint and runs again after a reduce had used its output; as on stock"
                                            + " Hadoop, the result is right only if the map sends the same records to the same reduces"));
        }
        return stale;
    }

    private boolean canStartAgain(AttemptKey reader) {
        Roster.Started attempt = state.roster().started(reader);
        return attempt != null
                && !attempt.mayCommit
                && (facts.repeatable(TaskKind.REDUCE) || !state.attempts().isPastItsShuffle(reader));
    }

    private boolean hasFailed(AttemptKey reader) {
        TaskAttemptState outcome = state.attempts().outcome(reader);
        return outcome == TaskAttemptState.FAILED || outcome == TaskAttemptState.KILLED;
    }
}
