package org.understudy.core.schedule;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.understudy.core.event.FaultEvent;
import org.understudy.core.event.PlanEvent;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.ledger.Piece;
import org.understudy.core.ledger.Range;
import org.understudy.core.schedule.forecast.ReviewFindings;
import org.understudy.core.schedule.policy.Balancer;
import org.understudy.core.schedule.policy.DecommissionPolicy;
import org.understudy.core.schedule.policy.PieceSizing;
import org.understudy.core.schedule.policy.RecoveryPolicy;
import org.understudy.core.schedule.policy.ReduceSharing;
import org.understudy.core.schedule.policy.ReleasePolicy;
import org.understudy.core.schedule.policy.Speculator;
import org.understudy.core.schedule.state.BackupPool.Duty;
import org.understudy.core.schedule.state.NodeNotice;
import org.understudy.core.schedule.state.ReduceSession;
import org.understudy.core.schedule.state.RunningPiece;
import org.understudy.core.schedule.state.SchedulerLog;
import org.understudy.core.schedule.state.SchedulerState;
import org.understudy.core.schedule.state.Share;
import org.understudy.core.schedule.state.TrackedAttempt;
import org.understudy.core.schedule.state.TrackedTask;
import org.understudy.core.schedule.state.TrackedTask.CopyStage;
import org.understudy.core.schedule.state.TrackedWorker;
import org.understudy.core.speed.NodeProfile;

/**
 * Turns the policies' plans into changes of the state, orders and events. Retiring a worker can itself call for a plan, so
 * {@link WorkerLifecycle} does that.
 */
final class PlanExecutor {
    private final SchedulerContext context;
    private final SchedulerState state;
    private final SchedulerLog log;
    private final PieceLifecycle pieces;
    private final TaskLifecycle attempts;
    private int lastRecovery;

    PlanExecutor(SchedulerContext context, PieceLifecycle pieces, TaskLifecycle attempts) {
        this.context = context;
        this.state = context.state();
        this.log = state.log;
        this.pieces = pieces;
        this.attempts = attempts;
    }

    /** Starts a piece of a map, and returns false if none was planned. */
    boolean start(TrackedWorker worker, PieceSizing.@Nullable Plan plan) {
        if (plan != null) {
            RunningPiece.Probe probe = plan.probe();
            pieces.start(worker, cut(probe == null ? worker : probe.lender(), plan), plan.limit(), probe);
        }
        return plan != null;
    }

    /** Starts a piece of a reduce, and returns false if none was planned. */
    boolean start(ReduceSession session, ReduceSharing.@Nullable Plan plan) {
        if (plan == null) {
            return false;
        }
        session.reserve(plan.own());
        if (!plan.others().isEmpty()) {
            List<PlanEvent.NodeShare> shares = new ArrayList<>(List.of(describe(session, plan.own())));
            plan.others().forEach((other, range) -> {
                other.reserve(range);
                state.workers.wake(other.worker);
                shares.add(describe(other, range));
            });
            logPlan(plan.others().values().stream().mapToLong(Range::length).sum(), shares, plan.finish());
        }
        Share share = new Share(session.task, plan.own(), 0, false);
        pieces.start(session.worker, share, context.sizing().reduceLimit(session.worker), null);
        return true;
    }

    /**
     * Starts the next piece of a task that runs in order, once its home can read all pieces so far. The piece's range is all
     * that is left, so that the piece which finds the end of the input is the last.
     */
    void resume(TrackedWorker home, TrackedTask task) {
        if (task.isBlocked()
                || (task.phase.shape.hasExclusivePieces()
                        && state.workers.all().stream()
                                .map(TrackedWorker::piece)
                                .anyMatch(piece -> piece != null && piece.task == task))) {
            // A piece that was given up is still at its last record.
            return;
        }
        Range rest = task.ledger.restAt(home.name).orElse(null);
        if (rest != null && home.canResume(task)) {
            Share share = new Share(task, rest, 0, true);
            pieces.start(home, share, context.sizing().limitInOrder(home, share), null);
        } else if (rest != null) {
            attempts.kill(
                    task.first(TrackedAttempt.State.HOMED),
                    "it goes back to a checkpoint, for which it needs a new JVM");
        }
    }

    /** Lengthens a running piece. Its worker lengthens the time limit by itself. */
    void extend(RunningPiece piece, PieceSizing.@Nullable Plan plan) {
        if (plan != null) {
            piece.extendOver(cut(piece.worker, plan));
            context.order(new Order.ExtendPiece(
                    piece.worker.name, piece.id, piece.range().end()));
        }
    }

    /** Returns whether any input moved. */
    boolean apply(Balancer.Plan plan) {
        if (plan.movedBytes() > 0) {
            plan.queues().forEach(TrackedWorker::assign);
            List<PlanEvent.NodeShare> shares = new ArrayList<>();
            for (TrackedWorker taker : plan.takers()) {
                if (!taker.shares().isEmpty()) {
                    state.pool.engage(taker, taker.duty() == Duty.ENTRUSTED ? Duty.ENTRUSTED : Duty.ENGAGED);
                    state.workers.wake(taker);
                    shares.add(describe(taker, Share.bytesOf(taker.shares())));
                }
            }
            logPlan(plan.movedBytes(), shares, plan.finish());
        }
        for (RunningPiece piece : plan.toEnd()) {
            pieces.endEarly(piece);
            context.findings().forecast.expectTailWithin(Balancer.SECONDS_TO_END_A_PIECE);
        }
        return plan.movedBytes() > 0;
    }

    /** Has the input that a worker left planned, and hands it out. The tasks are all those that the worker's end concerns. */
    void recover(TrackedWorker gone, Collection<TrackedTask> tasks, List<Share> input) {
        ReviewFindings findings = context.findings();
        List<TrackedWorker> earliest =
                context.recovery().needsHealthyWorkers(input) ? findings.forecast.takeCandidates(false) : List.of();
        RecoveryPolicy.Plan plan = context.recovery().plan(++lastRecovery, input, earliest);
        Set<TrackedWorker> takers = plan.bytes().keySet();
        plan.queues().forEach(TrackedWorker::assign);
        plan.forHomes().forEach(pieces::sendHome);
        takers.forEach(state.workers::wake);
        log.add(new PlanEvent.Recovery(
                log.at(),
                lastRecovery,
                Math.max(1, tasks.stream().mapToInt(TrackedTask::losses).max().orElse(1)),
                gone.nodeName(),
                tasks.stream().map(task -> task.key.toString()).toList(),
                tasks.stream()
                        .mapToLong(task -> task.ledger.bytesIn(Piece.State.SAVED))
                        .sum(),
                Share.bytesOf(input),
                plan.bytes().entrySet().stream()
                        .map(taken -> describe(taken.getKey(), taken.getValue()))
                        .toList(),
                state.pool.with(Duty.RESERVE).stream()
                        .filter(backup -> !takers.contains(backup))
                        .map(TrackedWorker::nodeName)
                        .toList(),
                log.at(state.now() + plan.finish()),
                findings.deadline.allows(plan.finish())));
        takers.forEach(taker -> state.pool.engage(taker, plan.duty()));
    }

    void apply(ReleasePolicy.Preemption plan) {
        plan.helpers().forEach(helper -> helper.surrender(share -> true).forEach(pieces::sendHome));
        plan.reduces().forEach(reduce -> attempts.kill(reduce, "a map that it waits for needs its container"));
    }

    void apply(TrackedAttempt attempt, Speculator.Decision decision) {
        TrackedTask task = attempt.task;
        TrackedWorker worker =
                Objects.requireNonNullElse(attempt.movedFrom(), attempt).worker();
        switch (decision) {
            case NOTHING -> {}
            case MOVE_SLOW_TASK -> orderCopy(task);
            case COPY_SLOW_TASK -> {
                orderCopy(task);
                log.add(new PlanEvent.Copy(log.at(), task.key.toString(), worker.nodeName()));
            }
            case COPY_BEFORE_NOTICE_ENDS -> {
                orderCopy(task);
                log.add(new FaultEvent.EarlyReplacement(log.at(), task.key.toString(), worker.nodeName()));
            }
            case USE_WAITING_ATTEMPT -> task.advanceCopy(CopyStage.WANTED);
            case BEGIN_COMPARISON -> copyOf(attempt).beginComparison(state.now());
            case BLAME_NODE -> {
                if (attempt.movedFrom() == null) {
                    task.advanceCopy(CopyStage.SETTLED);
                }
                attempt.compareWith(null);
                state.detector.convict(worker.node, "a copy of its task is faster on another node");
            }
            case BLAME_INPUT -> {
                task.reviseCost(1 / worker.relativeSpeed());
                NodeProfile other = copyOf(attempt).worker().node;
                dropComparison(attempt, CopyStage.SETTLED);
                state.detector.acquit(worker.node);
                state.detector.acquit(other);
            }
            case RETRY_ON_PROVEN_NODE -> dropComparison(attempt, CopyStage.WANTED_ON_PROVEN_NODE);
        }
    }

    void orderCopy(TrackedTask task) {
        task.advanceCopy(CopyStage.ORDERED);
        context.order(new Order.Copy(task.key));
    }

    void apply(DecommissionPolicy.Evacuation plan) {
        NodeNotice notice = plan.notice();
        int firstMoves = 0;
        for (DecommissionPolicy.Step step : plan.steps()) {
            TrackedWorker fetcher = step.fetcher();
            if (fetcher != null) {
                fetch(fetcher, step.attempt());
                notice.recordFetch(step.map());
            } else {
                firstMoves += Double.isInfinite(notice.rescue(step.map()).movedAt()) ? 1 : 0;
                notice.recordMove(step.map(), state.now());
                context.order(new Order.MoveOutput(step.attempt()));
            }
        }
        if (firstMoves > 0) {
            log.add(new FaultEvent.OutputMoved(log.at(), notice.node.toString(), firstMoves));
        }
    }

    /** Has the worker copy a finished map's output from its node into the store. */
    void fetch(TrackedWorker fetcher, AttemptKey map) {
        long piece = state.newPieceId();
        attempts.saveWhole(state.tasks.get(map.task()), piece, fetcher);
        context.order(new Order.FetchOutput(fetcher.name, map, piece));
    }

    /** Kills a copy that is no faster. A task that has moved stays where it is. */
    private void dropComparison(TrackedAttempt attempt, CopyStage next) {
        attempt.task.advanceCopy(next);
        if (attempt.movedFrom() == null) {
            attempts.kill(copyOf(attempt), "the copy is no faster");
        }
        attempt.compareWith(null);
    }

    /** The attempt that shows how fast the task is on another node: the one that has taken it over, or else its copy. */
    private static TrackedAttempt copyOf(TrackedAttempt attempt) {
        return attempt.movedFrom() != null ? attempt : attempt.task.started().get(1);
    }

    private static Share cut(TrackedWorker source, PieceSizing.Plan plan) {
        RunningPiece.Probe probe = plan.probe();
        return probe != null && probe.fromBack()
                ? source.cutBack(plan.shareIndex(), plan.bytes())
                : source.cutFront(plan.shareIndex(), plan.bytes(), plan.smallestRest());
    }

    private void logPlan(long movedBytes, List<PlanEvent.NodeShare> shares, double finish) {
        log.add(new PlanEvent.Plan(log.at(), movedBytes, List.copyOf(shares), log.at(state.now() + finish)));
    }

    private static PlanEvent.NodeShare describe(TrackedWorker worker, long bytes) {
        return new PlanEvent.NodeShare(
                worker.nodeName(), worker.name.toString(), bytes, Math.round(worker.speed()), worker.isBackup());
    }

    private static PlanEvent.NodeShare describe(ReduceSession session, Range range) {
        TrackedWorker worker = session.worker;
        return new PlanEvent.NodeShare(
                worker.nodeName(),
                worker.name.toString(),
                range.length(),
                Math.round(session.rate()),
                !session.isHome());
    }
}
