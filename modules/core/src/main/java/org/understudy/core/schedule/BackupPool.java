package org.understudy.core.schedule;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.understudy.core.event.PlanEvent;
import org.understudy.core.job.TaskKind;
import org.understudy.core.schedule.Worker.Duty;
import org.understudy.core.straggler.NodeProfile.Standing;

/** Chooses the workers that are held in reserve: the slowest stragglers or, where there is none, a standby. */
final class BackupPool {
    /** The most of the job's speed that may stand idle, beyond stragglers for which there is no task. */
    private static final double IDLE_SPEED_BUDGET = 0.15;

    private static final double CROSS_CHECK_PATIENCE = 6;
    private static final double LATENESS_PATIENCE = 3;
    private static final int SMALLEST_POOL_THAT_HOLDS_BACK = 3;

    private final Board board;
    private final Forecast forecast;
    private final Deadline deadline;
    private final Set<Worker> members = new LinkedHashSet<>();
    /** A healthy worker does not stand by while a doubted one crawls through its share. */
    private boolean anyDoubted;

    private boolean standbyCostsTooMuch;

    private final Wait doubt = new Wait();
    private final Wait lateness = new Wait();

    BackupPool(Board board, Forecast forecast, Deadline deadline) {
        this.board = board;
        this.forecast = forecast;
        this.deadline = deadline;
    }

    /** How many containers the pool is worth. */
    int wanted() {
        return board.policy.backups().orElse(Math.max(1, members.size()));
    }

    /** Takes a worker for which there was no task as a standby, if one is lacking. */
    void offer(Worker worker) {
        if (!worker.isBackup()
                && worker.jvm == Worker.Jvm.UNUSED
                && members.size() < wanted()
                && members.size() < board.workers.size() - 1
                && (!anyDoubted || board.policy.backups().isPresent())
                && board.tasks.unfinished(TaskKind.MAP) > 0
                && board.canRun(worker, TaskKind.MAP)) {
            join(worker);
        }
    }

    void leave(Worker worker) {
        if (members.remove(worker)) {
            worker.duty = Duty.REGULAR;
            board.journal.log(new PlanEvent.PoolLeft(board.journal.at(), worker.nodeName(), worker.name.toString()));
        }
    }

    /** A standby that is put to work leaves a vacancy; a straggler stays a backup. */
    void engage(Worker worker, Duty duty) {
        if (worker.node.standing() != Standing.STRAGGLER
                && board.policy.backups().isEmpty()
                && duty != Duty.ENTRUSTED) {
            leave(worker);
        } else if (worker.isBackup()) {
            worker.duty = duty;
        }
    }

    /** The backups that may be put to work, fastest first. Of three or more in reserve, the slowest is not. */
    List<Worker> deployable() {
        return deployable(false);
    }

    /** Between faults, a pool of three or more keeps its slowest reserve for the next, however many are at work. */
    List<Worker> deployableBetweenFaults() {
        return deployable(members.size() >= SMALLEST_POOL_THAT_HOLDS_BACK);
    }

    private List<Worker> deployable(boolean keepOne) {
        List<Worker> backups = new ArrayList<>(members.stream()
                .filter(board::canTakeShares)
                .limit(Workers.HANDFUL)
                .toList());
        backups.sort(Comparator.comparingDouble(board::speed).reversed());
        List<Worker> reserve =
                backups.stream().filter(backup -> backup.duty == Duty.RESERVE).toList();
        if (reserve.size() >= (keepOne ? 1 : SMALLEST_POOL_THAT_HOLDS_BACK)) {
            backups.remove(reserve.get(reserve.size() - 1));
        }
        return backups;
    }

    /** A fault has left the job behind its deadline, so a node that joined too late for the recovery must not idle. */
    boolean isNeededNow() {
        return board.faulted && deadline.isMissedBy(forecast.mapsLeft());
    }

    /** In a small job the standby is too much of its speed to idle. At work it is just as ready for a fault. */
    boolean standbyCostsTooMuch() {
        return standbyCostsTooMuch;
    }

    List<Worker> with(Duty duty) {
        return members.stream()
                .filter(member -> member.duty == duty)
                .limit(Workers.HANDFUL)
                .toList();
    }

    void review() {
        if (!board.canShare()) {
            anyDoubted = false;
            return;
        }
        List<Worker> able = board.workers.all().stream()
                .filter(worker -> worker.ready && !worker.isLeaving() && !worker.runsReduce())
                .filter(worker -> board.canRun(worker, TaskKind.MAP))
                .toList();
        boolean doubted = able.stream().anyMatch(worker -> worker.node.standing() == Standing.DOUBTED);
        anyDoubted = doubt.seconds(doubted, board.now()) > CROSS_CHECK_PATIENCE;
        List<Worker> ranked = board.policy.backups().isPresent() ? slowest(able) : stragglersOrStandby(able);
        Set<Worker> chosen =
                new LinkedHashSet<>(ranked.subList(0, Math.min(ranked.size(), Math.max(0, able.size() - 1))));
        List.copyOf(members).stream().filter(member -> !chosen.contains(member)).forEach(this::leave);
        chosen.forEach(this::join);
        standbyCostsTooMuch = !doubted && isIdleBeyondBudget(able);
        reviewDuties();
    }

    private void reviewDuties() {
        List<Worker> entrusted = with(Duty.ENTRUSTED);
        boolean behind = !entrusted.isEmpty() && deadline.isMissedBy(forecast.together(entrusted));
        boolean late = lateness.seconds(behind, board.now()) > LATENESS_PATIENCE;
        boolean delivered = entrusted.stream().allMatch(Worker::hasNothingToRead);
        for (Worker member : members) {
            if (member.duty == Duty.ENTRUSTED && late) {
                member.duty = Duty.ENGAGED;
            } else if (member.hasNothingToRead()
                    && (member.duty == Duty.ENTRUSTED ? delivered : deadline.allows(forecast.mapsLeft()))) {
                member.duty = Duty.RESERVE;
            }
        }
    }

    /** For a pool whose size is set by hand. A member is displaced only by one that is clearly slower. */
    private List<Worker> slowest(List<Worker> able) {
        boolean comparable = !board.faulted && able.stream().allMatch(worker -> worker.node.isProfiled());
        double incumbency = 1 - board.policy.stragglerThreshold();
        return able.stream()
                .filter(worker -> worker.isBackup()
                        || worker.node.standing() == Standing.STRAGGLER
                        || (comparable && !worker.runsWhole()))
                .sorted(Comparator.comparingDouble(
                        worker -> board.speed(worker) * (worker.isBackup() ? incumbency : 1)))
                .limit(wanted())
                .toList();
    }

    private List<Worker> stragglersOrStandby(List<Worker> able) {
        List<Worker> stragglers = able.stream()
                .filter(worker -> worker.node.standing() == Standing.STRAGGLER && !worker.runsWhole())
                .sorted(Comparator.comparingDouble(board::speed)
                        .thenComparingDouble(worker -> -board.detector.shortfall(worker.node)))
                .toList();
        if (stragglers.isEmpty()) {
            return members.stream()
                    .filter(member -> !anyDoubted || member.duty == Duty.ENTRUSTED || board.seemsSlow(member))
                    .filter(member -> !member.isLeaving())
                    .limit(1)
                    .toList();
        }
        int size = size(able);
        int withoutTask = able.size() - board.tasks.unfinished(TaskKind.MAP);
        double budget = idleBudget(able);
        List<Worker> chosen = new ArrayList<>();
        for (Worker straggler : stragglers) {
            budget -= board.speed(straggler);
            if (chosen.size() < size && (budget >= 0 || chosen.size() < withoutTask || straggler.isBackup())) {
                chosen.add(straggler);
            }
        }
        return List.copyOf(chosen);
    }

    /** A user who sets the pool, a deadline or a limit of levels counts on a reserve that takes a loss alone. */
    private boolean isIdleBeyondBudget(List<Worker> able) {
        Policy policy = board.policy;
        double budget = idleBudget(able);
        return policy.backups().isEmpty()
                && policy.deadline().isEmpty()
                && policy.levels().isEmpty()
                && able.stream().allMatch(worker -> worker.isBackup() || worker.node.isProfiled())
                && members.stream()
                        .anyMatch(
                                member -> member.node.standing() != Standing.STRAGGLER && board.speed(member) > budget);
    }

    private double idleBudget(List<Worker> able) {
        return IDLE_SPEED_BUDGET * able.stream().mapToDouble(board::speed).sum();
    }

    /** Enough for the failures expected before the maps end, and one for a second level; at most a third of the nodes. */
    private int size(List<Worker> able) {
        double failuresPerHour = able.stream()
                .mapToDouble(worker -> worker.node.failuresPerHour())
                .sum();
        double hours = Double.isInfinite(forecast.mapsLeft()) ? 0 : forecast.mapsLeft() / 3600;
        double needed = Math.max(1, Math.ceil(failuresPerHour * hours)) + 1;
        int nodesWithTheMasters = board.detector.mostNodesAtOnce() + 1;
        return (int) Math.min(needed, Math.max(1, nodesWithTheMasters / 3));
    }

    private void join(Worker worker) {
        if (members.add(worker)) {
            worker.duty = Duty.RESERVE;
            board.journal.log(new PlanEvent.PoolJoined(
                    board.journal.at(),
                    worker.nodeName(),
                    worker.name.toString(),
                    worker.node.standing() == Standing.STRAGGLER));
        }
    }
}
