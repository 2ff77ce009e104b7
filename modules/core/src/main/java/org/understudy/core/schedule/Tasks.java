package org.understudy.core.schedule;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.understudy.core.job.JobShape;
import org.understudy.core.job.JobShape.MapInput;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.TaskKind;

/** Every task of the job, with the counts and queues that spare a scan of them. */
final class Tasks {
    private static final MapInput NO_INPUT = new MapInput(0, false, List.of());

    final List<Task> maps = new ArrayList<>();
    final List<Task> reduces = new ArrayList<>();
    final WaitingMaps waitingMaps = new WaitingMaps();
    final Set<Task> waitingReduces = new LinkedHashSet<>();
    /** Running tasks that no helper can speed up, and that have a second attempt waiting. */
    final Set<Task> waitingCopies = new LinkedHashSet<>();

    /** Those whose ledgers have lost a piece since the master last asked. */
    final Set<TaskKey> withDroppedPieces = new LinkedHashSet<>();

    final long inputBytes;
    private final Tally mapTally = new Tally();
    private final Tally reduceTally = new Tally();
    private int unfinishedCuttable;

    private static final class Tally {
        int unfinished;
        int placed;
        final Set<Task> waitingForOwnJvm = new HashSet<>();
    }

    Tasks(JobShape job) {
        Consumer<TaskKey> onDrop = withDroppedPieces::add;
        for (MapInput input : job.maps()) {
            maps.add(new Task(TaskKey.map(maps.size()), input, onDrop));
            unfinishedCuttable += input.cuttable() ? 1 : 0;
        }
        while (reduces.size() < job.reduces()) {
            reduces.add(new Task(TaskKey.reduce(reduces.size()), NO_INPUT, onDrop));
        }
        inputBytes = maps.stream().mapToLong(Task::size).sum();
        mapTally.unfinished = maps.size();
        reduceTally.unfinished = reduces.size();
    }

    Task get(TaskKey key) {
        return (key.kind() == TaskKind.MAP ? maps : reduces).get(key.index());
    }

    int unfinished(TaskKind kind) {
        return tally(kind).unfinished;
    }

    /** Unfinished, with no attempt started: waiting, or between one attempt and the next. */
    int unplaced(TaskKind kind) {
        return tally(kind).unfinished - tally(kind).placed;
    }

    int finished(TaskKind kind) {
        return (kind == TaskKind.MAP ? maps : reduces).size() - unfinished(kind);
    }

    boolean anyWaitsForOwnJvm(TaskKind kind) {
        return !tally(kind).waitingForOwnJvm.isEmpty();
    }

    int unfinishedCuttable() {
        return unfinishedCuttable;
    }

    void setDone(Task task, boolean done) {
        if (task.done != done) {
            task.done = done;
            int change = done ? -1 : 1;
            tally(task.key.kind()).unfinished += change;
            unfinishedCuttable += task.input.cuttable() ? change : 0;
        }
        refile(task);
    }

    /** Puts the task in the queue, if any, that its attempts now call for. */
    void refile(Task task) {
        boolean placed = !task.done && task.isRunning();
        if (placed != task.placed) {
            tally(task.key.kind()).placed += placed ? 1 : -1;
            task.placed = placed;
            task.everPlaced = true;
        }
        waitingMaps.remove(task);
        waitingReduces.remove(task);
        waitingCopies.remove(task);
        tally(task.key.kind()).waitingForOwnJvm.remove(task);
        if (task.done || task.awaitsOutput || task.first(Attempt.State.WAITING) == null) {
            return;
        }
        if (!placed && task.needsOwnJvm && !(task.isMap() && task.ledger.isSaved())) {
            tally(task.key.kind()).waitingForOwnJvm.add(task);
        }
        if (placed && (task.first(Attempt.State.WHOLE) != null || !task.isMap())) {
            waitingCopies.add(task);
        } else if (!placed && task.isMap()) {
            waitingMaps.add(task);
        } else if (!placed) {
            waitingReduces.add(task);
        }
    }

    private Tally tally(TaskKind kind) {
        return kind == TaskKind.MAP ? mapTally : reduceTally;
    }
}
