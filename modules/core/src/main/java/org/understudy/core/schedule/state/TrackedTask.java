package org.understudy.core.schedule.state;

import static org.understudy.core.job.TaskKind.MAP;

import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.JobShape;
import org.understudy.core.job.Locality;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.Topology;
import org.understudy.core.ledger.Piece;
import org.understudy.core.ledger.Range;
import org.understudy.core.ledger.StateCost;
import org.understudy.core.ledger.TaskLedger;

/** What the scheduler knows of one task. Its ledger has the state of its pieces. */
public final class TrackedTask {
    /** How far the task's one speculative copy has come. */
    public enum CopyStage {
        NONE,
        ORDERED,
        WANTED,
        /** A copy on a node of unknown speed was no faster, which proves nothing. */
        WANTED_ON_PROVEN_NODE,
        SETTLED
    }

    /**
     * A map's attempt that succeeded, and the node that serves its output.
     *
     * @param inherited from an earlier master, which alone knew whether it committed side files
     */
    public record Output(AttemptKey attempt, NodeName node, boolean inherited) {}

    public final TaskKey key;
    public final PhaseState phase;
    public final JobShape.MapInput input;
    public final TaskLedger ledger;
    public final StateCost stateCost = new StateCost();

    private final Topology topology;
    private final @Nullable ReduceTaskState reduce;
    private List<TrackedAttempt> attempts = List.of();
    private List<TrackedWorker> workers = List.of();
    private List<Long> fixedCuts = List.of();
    private @Nullable Output output;
    private CopyStage copyStage = CopyStage.NONE;
    private boolean done;
    private boolean placed;
    private boolean ranBefore;
    private boolean mustRunWhole;
    private boolean needsOwnJvm;
    private boolean awaitsOutput;
    private boolean tooCostly;
    private long placeInQueue;
    private int losses;
    private int blocks;
    private int failedResumes;
    private double noCopyBefore;
    private double cost = 1;

    TrackedTask(TaskKey key, PhaseState phase, JobShape.MapInput input, Topology topology, Consumer<TaskKey> onDrop) {
        this.key = key;
        this.phase = phase;
        this.input = input;
        this.topology = topology;
        this.ledger = new TaskLedger(input.length(), runsInOrder(), () -> onDrop.accept(key));
        this.reduce = key.kind() == MAP ? null : new ReduceTaskState(ledger);
    }

    public boolean isMap() {
        return reduce == null;
    }

    public ReduceTaskState reduce() {
        return Objects.requireNonNull(reduce, "a map has no partition");
    }

    public long size() {
        return Math.max(1, input.length());
    }

    public boolean isLocalTo(TrackedWorker worker) {
        return input.hosts().contains(worker.host());
    }

    public Locality localityOf(TrackedWorker worker) {
        return topology.locality(worker.host(), input.hosts());
    }

    /** The time that a byte of its input takes, over that of an ordinary byte. */
    public double cost() {
        return cost;
    }

    public void reviseCost(double measured) {
        cost = measured;
    }

    public boolean isDone() {
        return done;
    }

    void markDone(boolean nowDone) {
        done = nowDone;
        ranBefore |= !nowDone;
        phase.count(nowDone ? 1 : -1, 0);
    }

    /** Whether it is unfinished, and has an attempt that can be expected to finish. */
    public boolean isPlaced() {
        return !done && attempts.stream().anyMatch(attempt -> attempt.isStarted() && !attempt.isPresumedLost());
    }

    /** Brings the phase's count of placed tasks up to date, and returns whether this task is one of them. */
    boolean updatePlaced() {
        if (placed != isPlaced()) {
            placed = !placed;
            ranBefore = true;
            phase.count(0, placed ? 1 : -1);
        }
        return placed;
    }

    boolean ranBefore() {
        return ranBefore;
    }

    /** Orders the waiting maps. No two have had the same place, and it is 0 for a task that has never waited there. */
    long placeInQueue() {
        return placeInQueue;
    }

    void takePlaceInQueue(long place) {
        placeInQueue = place;
    }

    /** How often a fault has cost it work. */
    public int losses() {
        return losses;
    }

    public int countLoss() {
        return ++losses;
    }

    public List<TrackedAttempt> attempts() {
        return attempts;
    }

    public List<TrackedAttempt> started() {
        return ImmutableLists.where(attempts, TrackedAttempt::isStarted, Integer.MAX_VALUE);
    }

    @Nullable
    TrackedAttempt attempt(AttemptKey wanted) {
        for (TrackedAttempt attempt : attempts) {
            if (attempt.key.number() == wanted.number()) {
                return attempt;
            }
        }
        return null;
    }

    public @Nullable TrackedAttempt first(TrackedAttempt.State state) {
        for (TrackedAttempt attempt : attempts) {
            if (attempt.state() == state) {
                return attempt;
            }
        }
        return null;
    }

    /** Adds a waiting attempt. If a copy was ordered, the attempt is taken to be that copy. */
    public void addAttempt(AttemptKey added, double now) {
        boolean ordered = copyStage == CopyStage.ORDERED;
        attempts = ImmutableLists.with(attempts, new TrackedAttempt(added, this, now, done && ordered));
        copyStage = ordered ? CopyStage.WANTED : copyStage;
    }

    public void removeAttempt(TrackedAttempt attempt) {
        attempts = ImmutableLists.without(attempts, attempt);
    }

    /** The worker that will assemble its pieces, if it has one now. */
    public @Nullable TrackedWorker home() {
        TrackedAttempt homed = first(TrackedAttempt.State.HOMED);
        return homed == null ? null : homed.worker();
    }

    /** Whether it has an attempt that waits for a worker, and no home. */
    public boolean awaitsHome() {
        return home() == null && first(TrackedAttempt.State.WAITING) != null;
    }

    /** Every worker that has had a share of it since it last started from nothing. Some may be gone. */
    public List<TrackedWorker> workers() {
        return workers;
    }

    void addWorker(TrackedWorker worker) {
        workers = ImmutableLists.with(workers, worker);
    }

    public void forgetWorkers() {
        workers = List.of();
    }

    /** Whether any of its input is in a piece, or set aside for one. */
    public boolean hasPieces() {
        return !ledger.pieces().isEmpty() || workers.stream().anyMatch(worker -> worker.worksOn(this));
    }

    /** The bytes of input that no piece has read. */
    public long unread() {
        long unread = ledger.whole().length();
        for (Piece piece : ledger.pieces()) {
            unread -= piece.state() == Piece.State.RUNNING ? 0 : piece.range().length();
        }
        for (TrackedWorker worker : workers) {
            RunningPiece piece = worker.piece();
            unread -= piece != null && piece.task == this && piece.isInLedger() ? piece.bytesRead() : 0;
        }
        return Math.max(0, unread);
    }

    /** A map's input that is in no piece and no worker's share. A task that runs in order has no shares. */
    public List<Share> unclaimed() {
        if (runsInOrder()) {
            return List.of();
        }

        List<Range> reserved = workers.stream()
                .flatMap(worker -> worker.shares().stream())
                .filter(share -> share.task() == this)
                .map(Share::range)
                .toList();
        return ledger.gapsOutside(reserved).stream()
                .map(gap -> new Share(this, gap, 0, !fixedCuts.isEmpty()))
                .toList();
    }

    /** Whether it may run as pieces. */
    public boolean isCuttable() {
        return phase.allowsCuts() && (input.cuttable() || !isMap()) && !mustRunWhole && !needsOwnJvm;
    }

    /** Whether each of its pieces follows the one before it, on its home. */
    public boolean runsInOrder() {
        return phase.shape.runsInOrder();
    }

    /** Counts a piece that could not read the one that it follows, and returns how many in a row could not. */
    public int countFailedResume() {
        return ++failedResumes;
    }

    public void resetFailedResumes() {
        failedResumes = 0;
    }

    /** Whether its output is not worth saving. */
    public boolean isTooCostly() {
        return tooCostly;
    }

    void markTooCostly() {
        tooCostly = true;
    }

    /** Where its pieces must meet, if it repeats an earlier run so that the two can be compared. */
    public List<Long> fixedCuts() {
        return fixedCuts;
    }

    /** From now on the task is cut at these positions alone. With none, it always runs whole. */
    public void fixCuts(List<Long> cuts) {
        fixedCuts = List.copyOf(cuts);
        mustRunWhole |= cuts.isEmpty();
    }

    /** Whether it runs whole in an unused JVM, even if its phase shares JVMs. */
    public boolean needsOwnJvm() {
        return needsOwnJvm;
    }

    public void requireOwnJvm() {
        needsOwnJvm = true;
    }

    /** Requires an unused JVM if the phase has stopped sharing them, unless the task has pieces already. */
    public void inheritJvmRule() {
        needsOwnJvm |= phase.refusesSharing() && !hasPieces();
    }

    public CopyStage copyStage() {
        return copyStage;
    }

    public void advanceCopy(CopyStage stage) {
        copyStage = stage;
    }

    public boolean mayBeCopiedAt(double now) {
        return now >= noCopyBefore;
    }

    public void forbidCopyUntil(double time) {
        noCopyBefore = time;
    }

    /** Whether its copy failed, so that no attempt starts until its output on a silent node is back or lost for good. */
    public boolean awaitsOutput() {
        return awaitsOutput;
    }

    public void awaitOutput(boolean awaiting) {
        awaitsOutput = awaiting;
    }

    /** Whether no worker may start on its records, because a fenced one could still be at them. */
    public boolean isBlocked() {
        return blocks > 0;
    }

    public void countBlock(int change) {
        blocks += change;
    }

    /** The output that reduces can fetch, if this is a finished map. */
    public @Nullable Output servedOutput() {
        return done ? output : null;
    }

    boolean isServedBy(NodeName node) {
        return done && output != null && output.node().equals(node);
    }

    void serveFrom(Output served) {
        output = served;
    }

    public void discardOutput() {
        output = null;
        ledger.clear();
    }
}
