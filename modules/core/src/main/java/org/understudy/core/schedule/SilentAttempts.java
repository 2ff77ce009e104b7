package org.understudy.core.schedule;

import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.understudy.core.event.PlanEvent;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.TaskKind;
import org.understudy.core.piece.Piece;

/**
 * Handles tasks that may have outside effects when their worker or their output falls silent. The first attempt is
 * never killed for that. With speculation on the task gets a copy, and if the copy fails it waits for the first.
 */
final class SilentAttempts {
    /** Stock Hadoop speculates only once this share of a phase has finished. */
    private static final double FINISHED_SHARE_TO_SPECULATE = 0.05;

    private static final double SHORTEST_WAIT_FOR_NEXT_COPY = 30;

    private record Hold(double since, boolean nodeSilent) {}

    private record RunTimes(int attempts, double seconds) {
        RunTimes plus(RunTimes other) {
            return new RunTimes(attempts + other.attempts, seconds + other.seconds);
        }
    }

    private final Board board;
    private final Evacuation evacuation;
    private final Map<Worker, Hold> held = new LinkedHashMap<>();
    private final Map<TaskKind, RunTimes> runTimes = new EnumMap<>(TaskKind.class);

    /** The maps whose returned output is being copied into the store, and the worker that copies each. */
    private final Map<Task, Worker> fetching = new LinkedHashMap<>();

    SilentAttempts(Board board, Evacuation evacuation) {
        this.board = board;
        this.evacuation = evacuation;
    }

    void hold(Worker worker, boolean nodeSilent) {
        held.merge(worker, new Hold(board.now(), nodeSilent), (first, next) -> new Hold(first.since(), nodeSilent));
        review();
    }

    /** Notes how long the attempt took. It is called before the scheduler forgets the attempt. */
    void succeeded(AttemptKey key) {
        Task task = board.tasks.get(key.task());
        Attempt attempt = task.attempt(key);
        if (attempt != null && attempt.state == Attempt.State.WHOLE) {
            runTimes.merge(key.task().kind(), new RunTimes(1, board.now() - attempt.since), RunTimes::plus);
        }
    }

    /** The copy may have failed over what the first attempt left, so the next would most likely fail too. */
    void copyFailed(AttemptKey key, boolean awaitsOutput) {
        Task task = board.tasks.get(key.task());
        List<Attempt> others = task.started().stream()
                .filter(attempt -> !attempt.key.equals(key))
                .toList();
        task.copying = Task.Copying.SETTLED;
        task.awaitsOutput = awaitsOutput;
        for (Attempt first : others) {
            Hold hold = held.get(first.worker);
            double silence = hold == null ? 0 : board.now() - hold.since();
            task.noCopyBefore = board.now() + Math.max(SHORTEST_WAIT_FOR_NEXT_COPY, 2 * silence);
            first.presumedLost = false;
        }
        board.tasks.refile(task);
    }

    /** Copies the output into the store, from which the map's next attempt restores it. */
    void outputReturned(AttemptKey map) {
        Task task = board.tasks.get(map.task());
        if (task.awaitsOutput && !fetching.containsKey(task)) {
            evacuation.fetch(task, map).ifPresent(worker -> fetching.put(task, worker));
        }
    }

    void outputGone(TaskKey map) {
        Task task = board.tasks.get(map);
        if (!fetching.containsKey(task)) {
            stopWaiting(task);
        }
    }

    void review() {
        for (Worker worker : List.copyOf(held.keySet())) {
            Attempt attempt = worker.attempt;
            if (attempt == null || !attempt.isStarted() || !worker.suspected) {
                held.remove(worker);
                if (attempt != null) {
                    attempt.presumedLost = false;
                    board.tasks.refile(attempt.task);
                }
            } else if (deservesCopy(worker, attempt)) {
                copy(worker, attempt);
            }
        }
        for (Map.Entry<Task, Worker> fetch : List.copyOf(fetching.entrySet())) {
            Task task = fetch.getKey();
            if (task.ledger.bytesIn(Piece.State.SAVING) == 0) {
                if (!task.ledger.isSaved()) {
                    fetch.getValue().kept.values().remove(task);
                    task.ledger.clear();
                }
                fetching.remove(task);
                stopWaiting(task);
            }
        }
    }

    private boolean deservesCopy(Worker worker, Attempt attempt) {
        Task task = attempt.task;
        Hold hold = held.get(worker);
        return hold != null
                && !attempt.presumedLost
                && board.job.phase(task.key.kind()).speculative()
                && board.now() >= task.noCopyBefore
                && (hold.nodeSilent() || stockHadoopWouldSpeculate(attempt));
    }

    /** Hadoop's rule: at its pace so far, the attempt ends later than a new one of the mean length would. */
    private boolean stockHadoopWouldSpeculate(Attempt attempt) {
        TaskKind kind = attempt.task.key.kind();
        RunTimes finished = runTimes.get(kind);
        int tasks = board.tasks.finished(kind) + board.tasks.unfinished(kind);
        if (finished == null || board.tasks.finished(kind) < FINISHED_SHARE_TO_SPECULATE * tasks) {
            return false;
        }
        double done = Math.max(0.0001, Math.min(0.99, attempt.progress));
        return (board.now() - attempt.since) * (1 - done) / done > finished.seconds() / finished.attempts();
    }

    /** The task joins the queue of lost tasks, so it gets a container as soon as they would. */
    private void copy(Worker worker, Attempt attempt) {
        Task task = attempt.task;
        attempt.presumedLost = true;
        board.faulted = true;
        if (!task.isRunning()) {
            if (task.first(Attempt.State.WAITING) == null && task.copying != Task.Copying.ORDERED) {
                task.copying = Task.Copying.ORDERED;
                board.order(new Order.Copy(task.key));
            }
            board.journal.log(
                    new PlanEvent.Restart(board.journal.at(), task.key.toString(), worker.nodeName(), ++task.losses));
        }
        board.tasks.refile(task);
        board.workers.wakeIdle(Workers.HANDFUL);
    }

    private void stopWaiting(Task task) {
        task.awaitsOutput = false;
        board.tasks.refile(task);
        board.workers.wakeIdle(Workers.HANDFUL);
    }
}
