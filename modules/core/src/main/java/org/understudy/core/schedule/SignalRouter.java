package org.understudy.core.schedule;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.TaskKind;
import org.understudy.core.job.WorkerName;
import org.understudy.core.schedule.state.RunningPiece;
import org.understudy.core.schedule.state.SchedulerLog;
import org.understudy.core.schedule.state.SchedulerState;
import org.understudy.core.schedule.state.TrackedAttempt;
import org.understudy.core.schedule.state.TrackedTask;
import org.understudy.core.schedule.state.TrackedWorker;
import org.understudy.core.schedule.state.WaitingMaps;
import org.understudy.core.schedule.state.WorkerState;
import org.understudy.core.speed.NodeProfile;

/** Hands each signal to the life cycle that it concerns, unless it is stale, and then offers work to free workers. */
final class SignalRouter implements Signal.Handler {
    private final SchedulerContext context;
    private final SchedulerState state;
    private final PieceLifecycle pieces;
    private final TaskLifecycle attempts;
    private final PlanExecutor executor;
    private final SessionLifecycle sessions;
    private final WorkerLifecycle workers;
    private final NoticeLifecycle notices;
    private final SilentAttempts silentAttempts;
    private final WorkAssigner assigner;
    private final PeriodicReview review;
    private double nextReviewAt;

    SignalRouter(SchedulerContext context) {
        this.context = context;
        state = context.state();
        pieces = new PieceLifecycle(context, state);
        attempts = new TaskLifecycle(context, state, pieces);
        executor = new PlanExecutor(context, pieces, attempts);
        sessions = new SessionLifecycle(context, state, pieces, attempts, executor);
        workers = new WorkerLifecycle(context, pieces, attempts, executor);
        notices = new NoticeLifecycle(context, state, pieces, workers, executor);
        silentAttempts = new SilentAttempts(context, executor);
        assigner = new WorkAssigner(context, state, attempts, sessions, workers, executor);
        review = new PeriodicReview(context, state, pieces, workers, notices, silentAttempts, executor, assigner);
    }

    void route(Signal signal) {
        signal.passTo(this);
        assigner.assignWoken();
    }

    @Override
    public void on(Signal.Tick signal) {
        if (state.now() >= nextReviewAt) {
            nextReviewAt = state.now() + review.secondsBetween();
            review.run();
        }
    }

    @Override
    public void on(Signal.AttemptWaiting signal) {
        attempts.request(signal.attempt());
    }

    @Override
    public void on(Signal.AttemptProgress signal) {
        withAttempt(signal.attempt(), attempt -> attempts.progress(attempt, signal.share()));
    }

    @Override
    public void on(Signal.AttemptSucceeded signal) {
        withAttempt(signal.attempt(), attempts::succeed);
    }

    @Override
    public void on(Signal.AttemptEnded signal) {
        withAttempt(signal.attempt(), attempts::end);
    }

    @Override
    public void on(Signal.OutputDoubted signal) {
        String reason = "the map runs once more, to see whether it gives the same records each time";
        AttemptKey key = signal.attempt();
        attempts.startAgain(state.tasks.get(key.task()), state.tasks.attempt(key), signal.cuts(), reason);
    }

    @Override
    public void on(Signal.NeedsOwnJvm signal) {
        attempts.isolate(state.tasks.get(signal.task()));
    }

    @Override
    public void on(Signal.TaskGivenUp signal) {
        attempts.giveUp(state.tasks.get(signal.task()));
    }

    @Override
    public void on(Signal.OutputInherited signal) {
        attempts.recordOutput(new TrackedTask.Output(signal.attempt(), signal.node(), true));
    }

    @Override
    public void on(Signal.CopyFailed signal) {
        silentAttempts.copyFailed(signal.attempt(), signal.awaitsOutput());
    }

    @Override
    public void on(Signal.OutputReturned signal) {
        silentAttempts.outputReturned(signal.attempt());
    }

    @Override
    public void on(Signal.OutputGone signal) {
        silentAttempts.outputGone(state.tasks.get(signal.task()));
    }

    @Override
    public void on(Signal.TaskBlocked signal) {
        attempts.block(state.tasks.get(signal.task()), signal.blocked());
    }

    @Override
    public void on(Signal.WorkerGranted signal) {
        NodeProfile node = state.detector.profile(signal.node());
        state.workers.add(new TrackedWorker(signal.worker(), node, signal.kind(), state.detector, state.now()));
        if (signal.kind() == TaskKind.MAP) {
            withWorker(signal.worker(), this::reserveMap);
        }
        withWorker(signal.worker(), notices::admit);
    }

    @Override
    public void on(Signal.WorkerReady signal) {
        TrackedWorker worker = state.workers.get(signal.worker());
        if (worker != null && worker.isStarting()) {
            state.tasks.waitingMaps.endReservation(worker);
            state.workers.moveTo(worker, new WorkerState.Idle(state.now()));
        }
    }

    @Override
    public void on(Signal.WorkerSuspected signal) {
        withWorker(signal.worker(), worker -> {
            worker.suspect(signal.suspected());
            state.workers.wake(worker);
        });
    }

    @Override
    public void on(Signal.WorkerHeld signal) {
        withWorker(signal.worker(), worker -> silentAttempts.hold(worker, signal.nodeSilent()));
    }

    @Override
    public void on(Signal.WorkerBarred signal) {
        withWorker(signal.worker(), worker -> workers.retire(worker, "tasks keep failing on its node"));
    }

    @Override
    public void on(Signal.WorkerLost signal) {
        withWorker(signal.worker(), worker -> workers.lose(worker, signal.fault()));
    }

    @Override
    public void on(Signal.WorkerRecalled signal) {
        double ends = after(signal.notice());
        withWorker(signal.worker(), worker -> notices.recall(worker, ends, "YARN asked for its container"));
    }

    @Override
    public void on(Signal.NodeRecalled signal) {
        notices.recallNode(signal.node(), after(signal.notice()));
    }

    @Override
    public void on(Signal.NodeReprieved signal) {
        state.notices.withdraw(signal.node(), state.workers.on(signal.node()));
    }

    @Override
    public void on(Signal.MasterLeaving signal) {
        notices.recallAll(after(signal.notice()));
    }

    @Override
    public void on(Signal.NodeLost signal) {
        markLost(signal.node(), true);
    }

    @Override
    public void on(Signal.NodeReturned signal) {
        markLost(signal.node(), false);
    }

    @Override
    public void on(Signal.Pressure signal) {
        state.observePressure(signal.othersWaiting());
    }

    @Override
    public void on(Signal.Contention signal) {
        state.observeContention(signal.othersMayWait());
    }

    @Override
    public void on(Signal.PieceProgress signal) {
        RunningPiece piece = running(signal.worker(), signal.piece());
        if (piece != null) {
            pieces.progress(piece, signal.position());
        }
    }

    @Override
    public void on(Signal.SetupMeasured signal) {
        RunningPiece piece = running(signal.worker(), signal.piece());
        if (piece != null) {
            double seconds = SchedulerLog.seconds(signal.cost());
            pieces.recordSetupCost(piece, seconds);
            executor.extend(piece, context.sizing().extension(piece, seconds));
        }
    }

    @Override
    public void on(Signal.InputUnavailable signal) {
        RunningPiece piece = running(signal.worker(), signal.piece());
        if (piece != null && piece.task.isMap() && piece.isInLedger()) {
            attempts.inputUnavailable(piece, signal.worthRetrying());
        }
    }

    @Override
    public void on(Signal.PieceFinished signal) {
        RunningPiece piece = running(signal.worker(), signal.piece());
        if (piece != null && pieces.finish(piece, signal)) {
            // The rest is shared out before the piece's worker can start on it again.
            assigner.rebalance();
        }
    }

    @Override
    public void on(Signal.PieceSaved signal) {
        context.saves().budget().observe(signal.bytes(), SchedulerLog.seconds(signal.took()));
        withWorker(signal.worker(), worker -> pieces.endUpload(worker, signal.piece(), signal));
    }

    @Override
    public void on(Signal.PieceNotSaved signal) {
        withWorker(signal.worker(), worker -> pieces.endUpload(worker, signal.piece(), null));
    }

    @Override
    public void on(Signal.PieceTooCostly signal) {
        withWorker(signal.worker(), worker -> {
            Optional.ofNullable(worker.upload(signal.piece())).ifPresent(piece -> state.markTooCostly(piece.task()));
            pieces.endUpload(worker, signal.piece(), null);
        });
    }

    @Override
    public void on(Signal.Shuffled signal) {
        TrackedWorker worker = state.workers.get(signal.worker());
        if (worker != null && worker.state() instanceof WorkerState.Shuffling shuffling) {
            sessions.shuffled(shuffling, signal.partition());
        }
    }

    @Override
    public void on(Signal.StateNotSaved signal) {
        Optional.ofNullable(running(signal.worker(), signal.piece())).ifPresent(RunningPiece::markStateNotSaved);
    }

    @Override
    public void on(Signal.StateNotRestored signal) {
        TrackedTask task = state.tasks.get(signal.task());
        attempts.startAgain(
                task,
                task.first(TrackedAttempt.State.HOMED),
                List.of(),
                "its state cannot be restored, so it starts again whole");
    }

    @Override
    public void on(Signal.PiecesUnreadable signal) {
        withWorker(signal.worker(), home -> {
            if (home.state() instanceof WorkerState.Stitching stitching) {
                sessions.stitchFailed(stitching.session(), signal.pieces());
            } else if (home.state() instanceof RunningPiece piece) {
                pieces.cannotResume(piece);
            } else if (home.state() instanceof WorkerState.Assembling assembling
                    && assembling.attempt().key.equals(signal.attempt())
                    && assembling.attempt().isStarted()) {
                attempts.assemblyFailed(assembling.attempt(), signal.pieces());
            }
        });
    }

    @Override
    public void on(Signal.SavingStopped signal) {
        pieces.stopSaving();
    }

    @Override
    public void on(Signal.DivisionRefused signal) {
        attempts.refuseMapCuts();
    }

    @Override
    public void on(Signal.ReduceDivisionRefused signal) {
        sessions.refuseCuts();
    }

    private void reserveMap(TrackedWorker granted) {
        WaitingMaps waiting = state.tasks.waitingMaps;
        if (waiting.unreserved() > 0) {
            context.findings().grants.observeGrant(waiting.localityOf(granted.host()), state.now());
            waiting.reserveFor(granted);
        }
    }

    private void markLost(NodeName node, boolean lost) {
        state.detector.markLost(node, lost);
        context.findings().grants.markLost(node.host(), lost);
        Optional.ofNullable(state.notices.on(node)).ifPresent(notice -> notice.markLost(lost));
    }

    private double after(Duration notice) {
        return state.now() + SchedulerLog.seconds(notice);
    }

    private void withWorker(WorkerName name, Consumer<TrackedWorker> action) {
        Optional.ofNullable(state.workers.get(name)).ifPresent(action);
    }

    private void withAttempt(AttemptKey key, Consumer<TrackedAttempt> action) {
        Optional.ofNullable(state.tasks.attempt(key)).ifPresent(action);
    }

    private @Nullable RunningPiece running(WorkerName name, long id) {
        TrackedWorker worker = state.workers.get(name);
        RunningPiece piece = worker == null ? null : worker.piece();
        return piece != null && piece.id == id ? piece : null;
    }
}
