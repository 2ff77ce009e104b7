package org.understudy.core.schedule;

import java.util.List;
import org.understudy.core.event.FaultEvent;
import org.understudy.core.event.PlanEvent;
import org.understudy.core.job.TaskKind;
import org.understudy.core.schedule.Task.Copying;
import org.understudy.core.straggler.NodeProfile.Standing;

/**
 * Gives a whole task a copy elsewhere if its node is slow, or its worker's notice will end before it does. For a map on
 * a slow node, the copy is also the node's cross-check.
 */
final class Copier {
    private static final double START_SECONDS = 8;
    private static final double CLEARLY_FASTER = 1.4;
    private static final double SECONDS_TO_SHOW_SPEED = 2;
    private static final double SECONDS_TO_SHOW_SLOWNESS = 8;
    /** To save the task's output and give the container back. */
    private static final double SECONDS_TO_LEAVE = 3;

    private final Board board;
    private final Forecast forecast;
    private final Attempts attempts;

    Copier(Board board, Forecast forecast, Attempts attempts) {
        this.board = board;
        this.forecast = forecast;
        this.attempts = attempts;
    }

    void review() {
        for (Worker worker : board.workers.all()) {
            Attempt attempt = worker.attempt;
            if (attempt != null && board.notices.covers(worker)) {
                replaceEarly(worker, attempt);
                continue;
            }
            if (attempt == null
                    || attempt.presumedLost
                    || !isBeyondHelp(worker, attempt)
                    || worker.node.standing() == Standing.NORMAL) {
                continue;
            }
            if (Double.isNaN(attempt.slowFrom)) {
                attempt.slowFrom = attempt.progress;
            }
            Task task = attempt.task;
            List<Attempt> running = task.started();
            if (task.copying == Copying.NONE && running.size() == 1 && isWorthCopying(attempt)) {
                task.copying = Copying.ORDERED;
                board.order(new Order.Copy(task.key));
                board.journal.log(new PlanEvent.Copy(board.journal.at(), task.key.toString(), worker.nodeName()));
            } else if (task.isMap() && running.size() == 2 && running.get(0) == attempt) {
                compare(attempt, worker, running.get(1));
            }
        }
    }

    /** The copies of this kind that wait for a worker and would still gain. */
    int wanted(TaskKind kind) {
        return (int) board.tasks.waitingCopies.stream()
                .filter(task -> task.key.kind() == kind && isWanted(task))
                .count();
    }

    boolean place(Worker worker) {
        if (board.tasks.waitingCopies.isEmpty() || board.seemsSlow(worker)) {
            return false;
        }
        for (Task task : board.tasks.waitingCopies) {
            TaskKind kind = task.key.kind();
            if (board.canRun(worker, kind)
                    && (!task.needsOwnJvm || worker.jvm == Worker.Jvm.UNUSED)
                    && board.freeSlots(kind) > 0
                    && isWanted(task)
                    && (task.copying == Copying.WANTED || worker.node.isProfiled())
                    && task.started().stream()
                            .noneMatch(other -> other.worker != null && other.worker.node == worker.node)) {
                attempts.runWhole(worker, task);
                return true;
            }
        }
        return false;
    }

    private void replaceEarly(Worker worker, Attempt attempt) {
        Task task = attempt.task;
        if (task.copying == Copying.ORDERED
                || task.started().size() > 1
                || board.now() < task.noCopyBefore
                || !willBeCutOff(worker, attempt)) {
            return;
        }
        if (task.first(Attempt.State.WAITING) != null) {
            task.copying = Copying.WANTED;
        } else if (task.attempts.size() == 1) {
            task.copying = Copying.ORDERED;
            board.order(new Order.Copy(task.key));
            board.journal.log(
                    new FaultEvent.EarlyReplacement(board.journal.at(), task.key.toString(), worker.nodeName()));
        }
    }

    /** Whether it may run twice and, at its pace so far, will not finish within its worker's notice. */
    private boolean willBeCutOff(Worker worker, Attempt attempt) {
        boolean uncuttable = isBeyondHelp(worker, attempt) && (worker.shift == null || Shift.isStitching(worker));
        double done = Math.max(0.01, attempt.progress);
        double left = (board.now() - attempt.since) * (1 - done) / done;
        if (attempt.task.isMap() && board.detector.knowsSpeeds()) {
            // A cold JVM's first seconds say little.
            left = Math.min(left, (1 - done) * attempt.task.size() * attempt.task.cost / board.speed(worker));
        }
        return uncuttable
                && board.mayRunTwice(attempt.task.key.kind())
                && !board.notices.masterLeaving
                && left > SECONDS_TO_SHOW_SPEED
                && board.now() + left + SECONDS_TO_LEAVE > board.notices.end(worker);
    }

    /** Nobody can take a share of a whole task, of a shuffle, or of a reduce whose output is not saved. */
    private boolean isBeyondHelp(Worker worker, Attempt attempt) {
        Shift shift = worker.shift;
        return attempt.state == Attempt.State.WHOLE
                || (shift != null
                        && attempt.isStarted()
                        && (shift.state == Shift.State.SHUFFLING
                                || !board.saving
                                || attempt.task.reduction().tooCostly));
    }

    private boolean isWanted(Task task) {
        List<Attempt> running = task.started();
        return (task.copying == Copying.WANTED || task.copying == Copying.WANTED_ON_PROVEN_NODE)
                && running.size() == 1
                && isWorthCopying(running.get(0));
    }

    private boolean isWorthCopying(Attempt attempt) {
        Worker worker = attempt.worker;
        Task task = attempt.task;
        TaskKind kind = task.key.kind();
        if (worker != null && board.notices.covers(worker)) {
            return willBeCutOff(worker, attempt);
        }
        if (worker == null
                || worker.suspected
                || worker.node.standing() == Standing.NORMAL
                || !worker.node.isProfiled()
                || !board.job.phase(kind).speculative()
                || board.tasks.unplaced(kind) > 0) {
            return false;
        }
        double wholeHere;
        if (task.isMap()) {
            wholeHere = task.size() * task.cost / board.speed(worker);
        } else {
            // A reduce's progress says nothing while it waits for maps.
            double elapsed = Math.min(board.now() - attempt.since, -forecast.mapsLeft());
            if (worker.node.standing() != Standing.STRAGGLER || elapsed < START_SECONDS) {
                return false;
            }
            wholeHere = elapsed / Math.max(0.01, attempt.progress);
        }
        double wholeElsewhere = wholeHere * board.detector.relativeSpeed(worker.node);
        return START_SECONDS + wholeElsewhere < (1 - attempt.progress) * wholeHere;
    }

    /** Judges once the copy has come to the input on which the original was slow. */
    private void compare(Attempt original, Worker slow, Attempt copy) {
        Worker other = copy.worker;
        Task task = original.task;
        if (other == null || other.suspected || task.copying == Copying.SETTLED || copy.progress <= original.slowFrom) {
            return;
        }
        if (copy.reachedSlowInputAt == 0) {
            copy.slowFrom = copy.progress;
            copy.reachedSlowInputAt = board.now();
        }
        double seconds = board.now() - copy.reachedSlowInputAt;
        double rate = (copy.progress - copy.slowFrom) * task.size() / Math.max(seconds, SECONDS_TO_SHOW_SPEED);
        double halfwayToNormal = Math.sqrt(board.speed(slow) * board.detector.medianSpeed());
        if (rate > Math.max(CLEARLY_FASTER * board.speed(slow), halfwayToNormal) && seconds >= SECONDS_TO_SHOW_SPEED) {
            task.copying = Copying.SETTLED;
            board.detector.convict(slow.node, "a copy of its task is faster on another node");
        } else if (seconds >= SECONDS_TO_SHOW_SLOWNESS) {
            if (copy.onProvenNode) {
                task.copying = Copying.SETTLED;
                task.cost = 1 / board.detector.relativeSpeed(slow.node);
                board.detector.acquit(slow.node);
                board.detector.acquit(other.node);
            } else {
                task.copying = Copying.WANTED_ON_PROVEN_NODE;
            }
            attempts.kill(copy, "the copy is no faster");
        }
    }
}
