package org.understudy.core.schedule.state;

import static org.understudy.core.job.TaskKind.MAP;
import static org.understudy.core.job.TaskKind.REDUCE;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.JobShape;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.TaskKind;

/** Every task of the job, with the queues and indexes that spare a scan of them. */
public final class TaskTable {
    private static final JobShape.MapInput NO_INPUT = new JobShape.MapInput(0, false, List.of());

    public final WaitingMaps waitingMaps;
    public final long inputBytes;

    private final PhaseState mapPhase;
    private final PhaseState reducePhase;
    private final List<TrackedTask> maps = new ArrayList<>();
    private final List<TrackedTask> reduces = new ArrayList<>();
    private final Set<TrackedTask> waitingReduces = new LinkedHashSet<>();
    private final Set<TrackedTask> waitingCopies = new LinkedHashSet<>();
    private final Set<TaskKey> withDroppedPieces = new LinkedHashSet<>();

    /** The maps that have ever finished on each node. */
    private final Map<NodeName, List<TrackedTask>> finishedOn = new HashMap<>();

    private int unfinishedCuttable;

    TaskTable(JobShape job) {
        waitingMaps = new WaitingMaps(job.topology());
        mapPhase = new PhaseState(job, MAP);
        reducePhase = new PhaseState(job, REDUCE);
        Consumer<TaskKey> onDrop = withDroppedPieces::add;
        for (JobShape.MapInput input : job.maps()) {
            maps.add(new TrackedTask(TaskKey.map(maps.size()), mapPhase, input, job.topology(), onDrop));
            unfinishedCuttable += input.cuttable() ? 1 : 0;
        }
        while (reduces.size() < job.reduces()) {
            reduces.add(new TrackedTask(TaskKey.reduce(reduces.size()), reducePhase, NO_INPUT, job.topology(), onDrop));
        }
        inputBytes = maps.stream().mapToLong(TrackedTask::size).sum();
    }

    public TrackedTask get(TaskKey key) {
        return (key.kind() == MAP ? maps : reduces).get(key.index());
    }

    public @Nullable TrackedAttempt attempt(AttemptKey key) {
        return get(key.task()).attempt(key);
    }

    public List<TrackedTask> all(TaskKind kind) {
        return Collections.unmodifiableList(kind == MAP ? maps : reduces);
    }

    public PhaseState phase(TaskKind kind) {
        return kind == MAP ? mapPhase : reducePhase;
    }

    public Set<TrackedTask> waitingReduces() {
        return Collections.unmodifiableSet(waitingReduces);
    }

    /** The running tasks that no helper can speed up, and that have a second attempt waiting. */
    public Set<TrackedTask> waitingCopies() {
        return waitingCopies.isEmpty() ? Set.of() : Collections.unmodifiableSet(waitingCopies);
    }

    boolean anyCuttableUnfinished() {
        return unfinishedCuttable > 0;
    }

    public List<TaskKey> takeTasksWithDroppedPieces() {
        List<TaskKey> taken = List.copyOf(withDroppedPieces);
        withDroppedPieces.clear();
        return taken;
    }

    public void recordOutput(TrackedTask map, TrackedTask.Output output) {
        map.serveFrom(output);
        finishedOn.computeIfAbsent(output.node(), node -> new ArrayList<>(1)).add(map);
    }

    /** The finished maps whose output the node serves, by index. */
    public List<TrackedTask> servedBy(NodeName node) {
        return finishedOn.getOrDefault(node, List.of()).stream()
                .filter(map -> map.isServedBy(node))
                .distinct()
                .sorted(Comparator.comparingInt(map -> map.key.index()))
                .toList();
    }

    /** Marks the task as finished or, if its output is gone, as unfinished again. */
    public void markDone(TrackedTask task, boolean done) {
        if (task.isDone() != done) {
            task.markDone(done);
            unfinishedCuttable += !task.input.cuttable() ? 0 : done ? -1 : 1;
        }
        requeue(task);
    }

    /** Puts the task at the end of the queue, if any, that its attempts now call for. Call it when they have changed. */
    public void requeue(TrackedTask task) {
        boolean placed = task.updatePlaced();
        boolean waits = !task.isDone()
                && !task.awaitsOutput()
                && !task.isBlocked()
                && task.first(TrackedAttempt.State.WAITING) != null;
        boolean wantsOwnJvm = waits && !placed && task.needsOwnJvm() && !(task.isMap() && task.ledger.isSaved());
        task.phase.noteWaitingForOwnJvm(task, wantsOwnJvm);
        waitingMaps.remove(task);
        waitingReduces.remove(task);
        waitingCopies.remove(task);
        if (waits
                && placed
                && (task.first(TrackedAttempt.State.WHOLE) != null || !task.isMap() || task.runsInOrder())) {
            waitingCopies.add(task);
        } else if (waits && !placed && task.isMap()) {
            waitingMaps.add(task);
        } else if (waits && !placed) {
            waitingReduces.add(task);
        }
    }
}
