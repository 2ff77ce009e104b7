package org.understudy.core.control.attempt;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.understudy.core.control.checkpoint.MapCompletionHoldback;
import org.understudy.core.control.checkpoint.PieceResults;
import org.understudy.core.control.port.AttemptPort;
import org.understudy.core.control.port.AttemptState;
import org.understudy.core.control.port.RecoveredState;
import org.understudy.core.control.state.Assignment;
import org.understudy.core.control.state.AttemptRegistry;
import org.understudy.core.control.state.ControlContext;
import org.understudy.core.control.state.ManagedWorker;
import org.understudy.core.control.state.StartedAttempt;
import org.understudy.core.control.state.TaskOutput;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.TaskKind;
import org.understudy.core.protocol.MapDigest;
import org.understudy.core.schedule.Signal;

/** Keeps the scheduler in step with Hadoop: it tells of each attempt that waits, succeeds or ends in another way. */
public final class AttemptLifecycle {
    /** Hadoop counts the shuffle as the first third of a reduce. */
    private static final double JUST_PAST_THE_SHUFFLE = 0.34;

    private final ControlContext context;
    private final AttemptPort hadoop;
    private final AttemptRegistry attempts;
    private final PieceResults results;
    private final MapCompletionHoldback holdback;
    private final MapReruns reruns;

    /** The attempts that must have no successor until their workers are known to be stopped. */
    private final Map<AttemptKey, ManagedWorker> awaitingStop = new HashMap<>();

    private @Nullable String jobFailure;

    public AttemptLifecycle(
            ControlContext context, PieceResults results, MapCompletionHoldback holdback, RecoveredState recovered) {
        this.context = context;
        this.hadoop = context.hadoop();
        this.attempts = context.attempts();
        this.results = results;
        this.holdback = holdback;
        this.reruns = new MapReruns(context, recovered);
    }

    /** Takes Hadoop's request for a container. For a task that had succeeded, it means that the output is given up. */
    public void requested(AttemptKey attempt) {
        if (jobFailure != null) {
            hadoop.failFromOutside(attempt, jobFailure);
            return;
        }
        TaskOutput output = attempts.output(attempt.task());
        if (output != null && hadoop.state(output.attempt()) == AttemptState.SUCCEEDED) {
            // This is a copy that was asked for just as the original finished. Hadoop is about to kill it.
            return;
        }
        if (output != null) {
            attempts.removeOutput(attempt.task());
            logEnd(output.attempt());
        }
        attempts.addWaiting(attempt);
        context.signal(new Signal.AttemptWaiting(attempt));
        if (output != null) {
            restartReduces(reruns.outputGivenUp(attempt.task()), attempt.task());
        }
    }

    /** Lets an attempt succeed that has done its work, unless it is a map whose output must not reach the reduces. */
    public void finish(AttemptKey attempt) {
        if (!hadoop.state(attempt).isRunning()) {
            return;
        }
        MapReruns.Ruling ruling =
                digest(attempt).map(digest -> reruns.judge(attempt, digest)).orElse(MapReruns.ACCEPT);
        if (ruling instanceof MapReruns.Ruling.Accept accept) {
            restartReduces(accept.staleReaders(), attempt.task());
            if (attempt.task().kind() == TaskKind.REDUCE) {
                attempts.noteReduceSucceeded();
            }
            hadoop.succeed(attempt);
        } else if (ruling instanceof MapReruns.Ruling.FailJob fail) {
            failJob(fail.reason());
        } else if (ruling instanceof MapReruns.Ruling.RunAgain again) {
            context.warn(attempt.task() + " runs once more, cut as it was before, as it may have given other records"
                    + " than a reduce has used");
            context.signal(new Signal.OutputDoubted(attempt, again.cuts()));
        }
    }

    /** Kills the attempt, which does not count against its task. */
    public void kill(AttemptKey attempt, String reason) {
        AttemptState state = hadoop.state(attempt);
        if (state.isRunning() || state == AttemptState.WAITING) {
            hadoop.kill(attempt, "Understudy: " + reason);
        }
        reconcile(attempt);
    }

    /** Has a finished map run again. Its readers are killed at once, since one could commit before Hadoop has answered. */
    public void giveUpOutput(AttemptKey map, String reason) {
        hadoop.kill(map, "Understudy: " + reason);
        restartReduces(reruns.outputGivenUp(map.task()), map.task());
    }

    /** Takes the news that some of the task's checkpoints are of no use, so that their input is read again. */
    public void readAgain(TaskKey task) {
        restartReduces(reruns.readAgain(task), task);
    }

    /** Tells the scheduler if Hadoop has ended the attempt. Calling it twice does no harm. */
    public void reconcile(AttemptKey key) {
        AttemptState state = hadoop.state(key);
        if (state != AttemptState.WAITING && attempts.removeWaiting(key)) {
            context.signal(new Signal.AttemptEnded(key));
        }
        StartedAttempt attempt = attempts.started(key);
        if (attempt == null || state.isRunning()) {
            return;
        }
        attempts.removeStarted(attempt);
        hadoop.detachContainer(key);
        logEnd(key);
        if (state == AttemptState.SUCCEEDED && attempts.output(key.task()) == null) {
            succeeded(attempt);
        } else {
            ended(attempt, state);
        }
    }

    /** Takes the news that a started attempt has ended, for whatever reason. */
    public void stopped(AttemptKey key) {
        StartedAttempt attempt = attempts.started(key);
        if (attempt != null && attempt.isWhole() && hadoop.state(key).outcome() == AttemptState.FAILED) {
            context.hosts().taskFailedOn(attempt.worker().node());
        }
        reconcile(key);
    }

    /** Keeps reduces that have all of their input from being preempted for a waiting map. A heartbeat may be too late. */
    public void reportFinishedShuffles() {
        if (!attempts.waiting(TaskKind.MAP).isEmpty()) {
            for (StartedAttempt reduce : attempts.started(TaskKind.REDUCE)) {
                if (reduce.isWhole() && attempts.isPastItsShuffle(reduce.key())) {
                    context.signal(new Signal.AttemptProgress(reduce.key(), JUST_PAST_THE_SHUFFLE));
                }
            }
        }
    }

    /** Takes Hadoop's request to stop an attempt's process. Hadoop makes no new attempt until that is confirmed. */
    public void stopRequested(AttemptKey attempt) {
        reconcile(attempt);
        Runnable confirm = () -> context.ports().loop().execute(() -> hadoop.confirmStopped(attempt));
        ManagedWorker worker = awaitingStop.remove(attempt);
        if (worker == null) {
            confirm.run();
        } else {
            worker.whenStopped(confirm);
        }
    }

    /** Records the output of a whole attempt as one finished piece, so that it can be saved. */
    public void recordAsPiece(AttemptKey map, long piece) {
        results.finished(map.task(), piece, hadoop.counters(map), digest(map).orElse(MapDigest.NONE));
    }

    /** Hadoop fails a job only through its tasks, so every attempt fails from now on. */
    public void failJob(String reason) {
        context.signals().close();
        String diagnostics = "Understudy: " + reason;
        jobFailure = diagnostics;
        hadoop.addJobDiagnostics(diagnostics);
        for (TaskKind kind : TaskKind.values()) {
            attempts.started(kind).forEach(attempt -> hadoop.failFromOutside(attempt.key(), diagnostics));
            List.copyOf(attempts.waiting(kind)).forEach(attempt -> hadoop.failFromOutside(attempt, diagnostics));
        }
    }

    public Optional<String> jobFailure() {
        return Optional.ofNullable(jobFailure);
    }

    private void succeeded(StartedAttempt attempt) {
        ManagedWorker worker = attempt.worker();
        attempt.savedAs().ifPresent(piece -> recordAsPiece(attempt.key(), piece));
        attempts.addOutput(new TaskOutput(attempt.key(), worker.node(), worker.shufflePort()));
        results.taskSucceeded(attempt.task());
        worker.endAssignment();
        holdback.taskSucceeded(attempt.task());
        context.signal(new Signal.AttemptSucceeded(attempt.key()));
    }

    private void ended(StartedAttempt attempt, AttemptState state) {
        Assignment work = attempt.worker().assignment();
        // A map's piece serves whichever attempt comes next, unless that would have to wait for the task's end.
        // A reduce's piece may be stuck in one key, so it is ended. An exclusive one goes on only if its task has
        // moved.
        boolean goesOn = work != null
                && work.kind() == Assignment.Kind.PIECE
                && attempt.task().kind() == TaskKind.MAP
                && attempt.canEndPiece()
                && (!context.settings().hasExclusivePieces(TaskKind.MAP)
                        || !attempts.started(attempt.task()).isEmpty());
        if (work != null && work.attempt().equals(attempt.key()) && !goesOn) {
            if (state.isStopping() && attempts.reasonToHold(attempt).isPresent()) {
                awaitingStop.put(attempt.key(), attempt.worker());
            }
            String reason = attempt.key() + " has ended";
            if (state == AttemptState.STOPPING_AS_FAILED) {
                context.workers().loseHung(attempt.worker(), reason, false);
            } else {
                context.workers().lose(attempt.worker(), reason, false);
            }
        }
        context.signal(new Signal.AttemptEnded(attempt.key()));
    }

    private void restartReduces(List<AttemptKey> readers, TaskKey map) {
        readers.forEach(
                reader -> kill(reader, map + " runs again, and may give other records than this reduce fetched"));
    }

    private Optional<MapDigest> digest(AttemptKey attempt) {
        return context.settings().comparesMapRuns() && attempt.task().kind() == TaskKind.MAP
                ? hadoop.digest(attempt)
                : Optional.empty();
    }

    private void logEnd(AttemptKey attempt) {
        context.log(new LifeEvent.AttemptEnded(
                context.millis(),
                attempt.toString(),
                hadoop.state(attempt).outcome().name()));
    }
}
