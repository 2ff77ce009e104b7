package org.understudy.core.schedule;

import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.understudy.core.history.NodeOutlook;
import org.understudy.core.job.JobShape;
import org.understudy.core.job.TaskKind;
import org.understudy.core.piece.CheckpointInterval;
import org.understudy.core.piece.SetupCost;
import org.understudy.core.straggler.StragglerDetector;

/** The state that the scheduler's parts share, and the rules on who may run what. */
final class Board {
    final JobShape job;
    final Policy policy;
    final Journal journal;
    final Tasks tasks;
    final Workers workers = new Workers();
    final Notices notices = new Notices();
    final StragglerDetector detector;
    final CheckpointInterval interval = new CheckpointInterval();
    final JvmSharing sharing = new JvmSharing();
    private final Map<TaskKind, SetupCost> setupCosts =
            Map.of(TaskKind.MAP, new SetupCost(), TaskKind.REDUCE, new SetupCost());

    /** Maps that could be cut, but must not be any more. */
    final Set<Task> uncut = new HashSet<>();
    /** The kinds of task that are known to have no outside effects, though they are not divisible. */
    final Set<TaskKind> declaredRepeatable = EnumSet.noneOf(TaskKind.class);

    boolean saving;
    boolean mapsDivisible;
    boolean reducesCuttable;

    /** In a job without reduces, the maps' output was found not worth saving. */
    boolean mapsTooCostly;

    boolean faulted;
    /** A piece was ended for its tail, or input came back to a worker: worth a new plan at once. */
    boolean planDue;

    private final List<Order> orders = new ArrayList<>();
    private double pressureSince = Double.NaN;
    private long lastPiece;

    Board(JobShape job, Policy policy, NodeOutlook outlook, Journal journal) {
        this.job = job;
        this.policy = policy;
        this.journal = journal;
        this.tasks = new Tasks(job);
        this.detector = new StragglerDetector(outlook, policy.stragglerThreshold(), new ProfileLog(journal));
        this.saving = policy.saving() && (job.reduces() > 0 || tasks.unfinishedCuttable() > 0);
        this.reducesCuttable = job.reducesCuttable();
        this.mapsDivisible = job.mapPhase().divisible();
    }

    static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }

    double now() {
        return journal.now();
    }

    long newPiece() {
        return ++lastPiece;
    }

    void numberPiecesAfter(long piece) {
        lastPiece = Math.max(lastPiece, piece);
    }

    void wakeCrew(Task task) {
        task.crew.forEach(workers::wake);
    }

    void order(Order order) {
        orders.add(order);
    }

    List<Order> takeOrders() {
        List<Order> taken = List.copyOf(orders);
        orders.clear();
        return taken;
    }

    void setPressure(boolean othersWaiting) {
        if (othersWaiting != underPressure()) {
            pressureSince = othersWaiting ? now() : Double.NaN;
        }
    }

    boolean underPressure() {
        return !Double.isNaN(pressureSince);
    }

    double pressureSeconds() {
        return underPressure() ? now() - pressureSince : 0;
    }

    boolean isDivisible(TaskKind kind) {
        return kind == TaskKind.MAP ? mapsDivisible : job.reducePhase().divisible();
    }

    boolean mayRunTwice(TaskKind kind) {
        return job.phase(kind).speculative() || job.phase(kind).divisible() || declaredRepeatable.contains(kind);
    }

    SetupCost setupCost(TaskKind kind) {
        return Objects.requireNonNull(setupCosts.get(kind));
    }

    /** How long a piece must run to pay for that set-up cost. A user who sets the interval has accepted the cost. */
    double shortestPiece(double setupCost) {
        return policy.checkpointInterval().isPresent() ? 0 : SetupCost.shortestPiece(setupCost);
    }

    boolean isCuttable(Task task) {
        return mapsDivisible && task.input.cuttable() && !uncut.contains(task) && !task.needsOwnJvm;
    }

    /** Whether there is input that could go from one worker to another. */
    boolean canShare() {
        return saving && mapsDivisible && tasks.unfinishedCuttable() > 0;
    }

    /** Whether the worker could start the next waiting task of this kind. */
    boolean canRun(Worker worker, TaskKind kind) {
        boolean shared = isDivisible(kind) && !sharing.isRefused(kind) && !tasks.anyWaitsForOwnJvm(kind);
        return fits(worker, kind) && (shared || worker.jvm == Worker.Jvm.UNUSED);
    }

    /** Whether the worker could help with a task of this kind that runs as pieces. */
    boolean canHelp(Worker worker, TaskKind kind) {
        return fits(worker, kind) && (isDivisible(kind) || worker.jvm == Worker.Jvm.UNUSED);
    }

    /** Its container suits the kind and its JVM is not used up, which is all that restoring a map asks. */
    boolean fits(Worker worker, TaskKind kind) {
        return (job.workersInterchangeable() || worker.grantedFor == kind) && worker.jvm != Worker.Jvm.SPENT;
    }

    boolean canTakeShares(Worker worker) {
        return worker.isDependable() && !worker.runsWhole() && worker.shift == null && canHelp(worker, TaskKind.MAP);
    }

    int freeSlots(TaskKind kind) {
        return job.phase(kind).runningLimit() - workers.running(kind);
    }

    double speed(Worker worker) {
        return detector.speed(worker.node);
    }

    boolean seemsSlow(Worker worker) {
        return detector.seemsSlow(worker.node);
    }

    double intervalFor(Worker worker) {
        double own = worker.node.failuresPerHour();
        double median = detector.medianFailuresPerHour(worker.node);
        if (policy.checkpointInterval().isPresent()) {
            return CheckpointInterval.within(seconds(policy.checkpointInterval().get()), own, median);
        }
        return interval.seconds(
                own, median, detector.knowsSpeeds() ? tasks.inputBytes / speed(worker) : Double.POSITIVE_INFINITY);
    }
}
