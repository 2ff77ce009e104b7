package org.understudy.core.schedule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.understudy.core.dlt.DivisibleLoad;
import org.understudy.core.dlt.DivisibleLoad.Division;
import org.understudy.core.event.PlanEvent;
import org.understudy.core.piece.Piece;
import org.understudy.core.schedule.Worker.Duty;

/** The paper's levels: a lost worker's remainder goes to the fewest backups that meet the deadline. */
final class Recoveries {
    private final Board board;
    private final Forecast forecast;
    private final Deadline deadline;
    private final BackupPool pool;
    private final Pieces pieces;
    private final Attempts attempts;
    private int lastRecovery;
    private boolean failed;

    Recoveries(Board board, Forecast forecast, Deadline deadline, BackupPool pool, Pieces pieces, Attempts attempts) {
        this.board = board;
        this.forecast = forecast;
        this.deadline = deadline;
        this.pool = pool;
        this.pieces = pieces;
        this.attempts = attempts;
    }

    void workerLost(Worker worker, boolean fault) {
        Attempt whole = worker.runsWhole() ? worker.attempt : null;
        Set<Task> tasks = new LinkedHashSet<>(worker.homes);
        List<Share> remainder = remove(worker);
        remainder.forEach(share -> tasks.add(share.task()));
        board.faulted |= fault;
        String reason = "its worker on " + worker.nodeName() + " is lost";
        if (whole != null && whole.isStarted()) {
            attempts.kill(whole, reason);
            if (!whole.task.placed
                    && !whole.presumedLost
                    && (fault ? countLoss(whole.task) : board.notices.covers(worker))) {
                logRestart(worker, whole.task);
            }
        }
        if (!fault || tasks.isEmpty()) {
            handOn(worker, remainder);
        } else if (remainder.stream().map(Share::task).distinct().allMatch(this::countLoss)) {
            recover(worker, tasks, remainder);
        }
        attempts.killHomedAt(worker, reason);
    }

    void workerReleased(Worker worker) {
        handOn(worker, remove(worker));
    }

    /** What a home leaves on notice is shared out as after a loss, or the backups would stand by. It opens no level. */
    private void handOn(Worker worker, List<Share> remainder) {
        remainder.forEach(pieces::sendHome);
        if (!board.notices.covers(worker) || board.notices.masterLeaving) {
            return;
        }
        List<Share> unclaimed = worker.homes.stream()
                .filter(board::isCuttable)
                .flatMap(task -> task.unclaimed().stream())
                .toList();
        if (!unclaimed.isEmpty()) {
            recover(worker, new LinkedHashSet<>(worker.homes), unclaimed);
        }
    }

    /** Takes the worker off the board, and returns the input that it had not read or not saved. */
    private List<Share> remove(Worker worker) {
        List<Share> remainder = new ArrayList<>();
        for (Map<Long, Task> unsaved : List.of(worker.kept, worker.saving)) {
            unsaved.forEach((piece, task) -> remainder.addAll(pieces.lose(task, piece, false)));
            unsaved.clear();
        }
        Run run = worker.run;
        if (run != null && !run.abandoned) {
            pieces.lose(run);
            remainder.add(run.share);
        }
        remainder.addAll(worker.surrender(share -> true));
        pool.leave(worker);
        board.workers.remove(worker);
        return remainder;
    }

    private void logRestart(Worker lost, Task task) {
        Journal journal = board.journal;
        long kept = task.isMap() ? 0 : task.ledger.bytesIn(Piece.State.SAVED);
        String name = task.key.toString();
        journal.log(
                kept == 0
                        ? new PlanEvent.Restart(journal.at(), name, lost.nodeName(), task.losses)
                        : new PlanEvent.Resume(
                                journal.at(),
                                name,
                                lost.nodeName(),
                                task.losses,
                                kept,
                                task.ledger.whole().length() - kept));
    }

    /** Returns false if that was one loss too many. */
    private boolean countLoss(Task task) {
        task.losses++;
        int levels = board.policy.levels().orElse(Integer.MAX_VALUE);
        if (task.losses > levels && !failed) {
            failed = true;
            board.order(new Order.FailJob("the input of " + task.key + " was lost "
                    + (task.losses == 1 ? "once" : task.losses + " times") + ", and understudy.recovery.levels is "
                    + levels));
        }
        return task.losses <= levels;
    }

    private void recover(Worker lost, Set<Task> tasks, List<Share> remainder) {
        int id = ++lastRecovery;
        Pot pot = new Pot();
        remainder.forEach(share -> pot.add(new Share(share.task(), share.range(), id, !board.policy.resplit())));
        long left = pot.bytes();
        Map<Worker, Long> dealt = new LinkedHashMap<>();
        if (board.saving && left > 0) {
            if (board.policy.resplit()) {
                split(pot, dealt);
            } else {
                handOverUndivided(pot, dealt);
            }
        }
        if (dealt.isEmpty()) {
            pot.shares().forEach(pieces::sendHome);
        }
        dealt.keySet().forEach(board.workers::wake);
        double finish =
                dealt.keySet().stream().mapToDouble(forecast::backlog).max().orElse(0);
        Journal journal = board.journal;
        journal.log(new PlanEvent.Recovery(
                journal.at(),
                id,
                Math.max(1, tasks.stream().mapToInt(task -> task.losses).max().orElse(1)),
                lost.nodeName(),
                tasks.stream().map(task -> task.key.toString()).toList(),
                tasks.stream()
                        .mapToLong(task -> task.ledger.bytesIn(Piece.State.SAVED))
                        .sum(),
                left,
                dealt.entrySet().stream()
                        .map(share -> forecast.describe(share.getKey(), share.getValue()))
                        .toList(),
                pool.with(Duty.RESERVE).stream()
                        .filter(backup -> !dealt.containsKey(backup))
                        .map(Worker::nodeName)
                        .toList(),
                journal.at(board.now() + finish),
                deadline.allows(finish)));
        engage(dealt.keySet(), finish);
    }

    /** Only a user who chose the deadline or the pool wants idle healthy workers to leave the backups to it. */
    private void engage(Set<Worker> takers, double finish) {
        boolean entrusted = takers.stream().allMatch(Worker::isBackup)
                && deadline.allows(finish)
                && (board.policy.deadline().isPresent()
                        || board.policy.backups().isPresent());
        takers.forEach(taker -> pool.engage(taker, entrusted ? Duty.ENTRUSTED : Duty.ENGAGED));
    }

    private void split(Pot pot, Map<Worker, Long> dealt) {
        List<Worker> takers = takers(pot);
        if (takers.isEmpty()) {
            return;
        }
        Division division = divide(pot, takers);
        Worker largest = takers.get(division.shares()
                .indexOf(division.shares().stream().max(Long::compare).orElseThrow()));
        for (int at = 0; at < takers.size(); at++) {
            Worker taker = takers.get(at);
            if (taker != largest) {
                dealt.put(taker, pot.deal(taker, division.shares().get(at), forecast.workIn(taker, 0.2)));
            }
        }
        dealt.put(largest, pot.deal(largest, Double.POSITIVE_INFINITY, 0));
        dealt.values().removeIf(bytes -> bytes == 0);
    }

    private List<Worker> takers(Pot pot) {
        List<Worker> backups = pool.deployable();
        backups.sort(Comparator.comparingDouble(backup -> finishWith(backup, pot.work())));
        for (int count = 1; count <= backups.size(); count++) {
            if (deadline.allows(divide(pot, backups.subList(0, count)).finish())) {
                return backups.subList(0, count);
            }
        }
        return withHealthy(backups);
    }

    private List<Worker> withHealthy(List<Worker> backups) {
        Set<Worker> all = new LinkedHashSet<>(backups);
        board.workers.idle(Workers.HANDFUL).stream()
                .filter(worker -> !worker.isBackup() && board.canTakeShares(worker))
                .forEach(all::add);
        forecast.candidates(false).stream().filter(worker -> !worker.isBackup()).forEach(all::add);
        return new ArrayList<>(all);
    }

    private void handOverUndivided(Pot pot, Map<Worker, Long> dealt) {
        List<Worker> candidates = withHealthy(pool.deployable());
        Map<Task, List<Share>> byTask = new LinkedHashMap<>();
        pot.shares()
                .forEach(share -> byTask.computeIfAbsent(share.task(), task -> new ArrayList<>())
                        .add(share));
        for (List<Share> shares : byTask.values()) {
            double work = shares.stream().mapToDouble(Share::work).sum();
            candidates.stream()
                    .min(Comparator.comparingDouble(worker -> finishWith(worker, work)))
                    .ifPresent(taker -> shares.forEach(share -> {
                        taker.take(share, false);
                        dealt.merge(taker, share.range().length(), Long::sum);
                    }));
        }
    }

    private double finishWith(Worker worker, double work) {
        return forecast.backlog(worker) + forecast.secondsFor(worker, work);
    }

    private Division divide(Pot pot, List<Worker> takers) {
        return DivisibleLoad.divide(
                Math.round(pot.work()),
                takers.stream()
                        .map(taker -> forecast.processor(taker, forecast.backlog(taker), pot.hasLocal(taker)))
                        .toList(),
                forecast.shortestShare());
    }
}
