package org.understudy.runtime.master;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptState;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.TaskKind;
import org.understudy.core.schedule.Order;
import org.understudy.core.schedule.Signal;
import org.understudy.runtime.master.RemoteWorker.Assignment;

/** Settles each attempt that has finished, or whose output is given up, and tells the scheduler. Only on the loop. */
final class Outcomes {
    private final HadoopServices hadoop;
    private final Director director;
    private final Attempts attempts;
    private final Roster roster;
    private final PieceResults results;
    private final JobJournal journal;
    private final Reruns reruns;
    private final Map<AttemptKey, CompletableFuture<Void>> awaitingStop = new HashMap<>();

    Outcomes(JobFacts facts, HadoopServices hadoop, JobState state, Director director) {
        this.hadoop = hadoop;
        this.director = director;
        this.attempts = state.attempts();
        this.roster = state.roster();
        this.results = state.results();
        this.journal = state.journal();
        this.reruns = new Reruns(facts, state, hadoop.recovered());
    }

    void attemptRequested(AttemptKey attempt) {
        Optional<String> failure = director.failure();
        if (failure.isPresent()) {
            attempts.condemn(attempt, failure.get());
            return;
        }
        Roster.Output output = roster.output(attempt.task());
        if (output != null && attempts.outcome(output.attempt()) == TaskAttemptState.SUCCEEDED) {
            // A copy that was asked for just as the original finished. Hadoop is about to kill it.
            return;
        }
        if (output != null) {
            roster.removeOutput(attempt.task());
            logEnd(output.attempt());
        }
        roster.addWaiting(attempt);
        director.signal(new Signal.AttemptWaiting(attempt));
        if (output != null) {
            restart(reruns.outputGivenUp(attempt.task()), attempt.task());
        }
    }

    /** The attempt has done its work, and succeeds unless it is a map whose output must not reach the reduces. */
    void finish(AttemptKey attempt) {
        if (!attempts.isRunning(attempt)) {
            return;
        }
        Reruns.Ruling ruling = attempts.digest(attempt)
                .map(digest -> reruns.judge(attempt, digest))
                .orElse(Reruns.ACCEPT);
        if (ruling instanceof Reruns.Ruling.Accept accept) {
            restart(accept.staleReaders(), attempt.task());
            attempts.succeed(attempt);
        } else if (ruling instanceof Reruns.Ruling.FailJob fail) {
            director.failJob(fail.reason());
        } else if (ruling instanceof Reruns.Ruling.RunAgain again) {
            journal.warn(attempt.task() + " runs once more, cut as it was before, as it may have given other records"
                    + " than a reduce has used");
            director.signal(new Signal.OutputDoubted(attempt, again.cuts()));
        }
    }

    /** Some of the task's checkpoints are of no use. */
    void readAgain(TaskKey task) {
        restart(reruns.readAgain(task), task);
    }

    /** Tells the scheduler if Hadoop has ended the attempt. It does no harm to ask twice. */
    void reconcile(AttemptKey key) {
        if (!attempts.isWaiting(key) && roster.removeWaiting(key)) {
            director.signal(new Signal.AttemptEnded(key));
        }
        Roster.Started attempt = roster.started(key);
        if (attempt == null || attempts.isRunning(key)) {
            return;
        }
        roster.removeStarted(key);
        attempts.detachContainer(key);
        logEnd(key);
        if (attempts.outcome(key) == TaskAttemptState.SUCCEEDED && roster.output(key.task()) == null) {
            succeeded(attempt);
        } else {
            ended(attempt);
        }
    }

    void checkGivenUp(TaskKey task) {
        if (attempts.hasFailedForGood(task)) {
            director.signal(new Signal.TaskGivenUp(task));
        }
    }

    /** Hadoop makes no new attempt until we say that the old one's process is stopped. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void stopRequested(AttemptKey attempt) {
        reconcile(attempt);
        CompletableFuture<Void> stopped = awaitingStop.remove(attempt);
        Objects.requireNonNullElse(stopped, CompletableFuture.<Void>completedFuture(null))
                .thenRun(() -> hadoop.loop().execute(() -> attempts.confirmStopped(attempt)));
    }

    private void succeeded(Roster.Started attempt) {
        TaskKey task = attempt.key.task();
        if (attempt.whole && !attempt.pieces.isEmpty()) {
            results.finishedWhole(attempt.key, attempt.pieces.get(0), attempts);
        }
        roster.addOutput(new Roster.Output(attempt.key, attempt.worker.node, attempt.pieces));
        attempt.worker.assignment = null;
        if (director.mayDiverge(attempt.key)) {
            hadoop.listener().embargo().impose(task);
        }
        director.signal(new Signal.AttemptSucceeded(attempt.key));
        // The signal may be waiting its turn.
        hadoop.loop().execute(director::reviewEmbargo);
    }

    private void restart(List<AttemptKey> readers, TaskKey map) {
        for (AttemptKey reader : readers) {
            director.kill(
                    new Order.Kill(reader, map + " runs again, and may give other records than this reduce fetched"));
        }
    }

    private void ended(Roster.Started attempt) {
        Assignment work = attempt.worker.assignment;
        // A map's piece serves whichever attempt comes next. A reduce's may be stuck in one group, and hold its
        // container.
        boolean goesOn = work != null
                && work.kind == Assignment.Kind.PIECE
                && attempt.key.task().kind() == TaskKind.MAP;
        if (work != null && work.attempt.equals(attempt.key) && !goesOn) {
            if (director.reasonToHold(attempt) != null && attempts.awaitsStop(attempt.key)) {
                awaitingStop.put(attempt.key, attempt.worker.stopped);
            }
            director.lose(attempt.worker, attempt.key + " has ended", false, attempts.wasStoppedAsFailed(attempt.key));
        }
        director.signal(new Signal.AttemptEnded(attempt.key));
    }

    private void logEnd(AttemptKey attempt) {
        journal.accept(new LifeEvent.AttemptEnded(
                journal.now(), attempt.toString(), attempts.outcome(attempt).name()));
    }
}
