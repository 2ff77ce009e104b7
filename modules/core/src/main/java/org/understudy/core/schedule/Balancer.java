package org.understudy.core.schedule;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.understudy.core.dlt.DivisibleLoad;
import org.understudy.core.dlt.DivisibleLoad.Division;
import org.understudy.core.event.PlanEvent;
import org.understudy.core.job.TaskKind;
import org.understudy.core.schedule.Worker.Duty;
import org.understudy.core.straggler.NodeProfile.Standing;

/** Shares out unread input by speed, so that the workers finish together, whenever that gains more than it costs. */
final class Balancer {
    /** Speeds are not known better than this. While all are busy a plan can wait, so it must promise more. */
    private static final double GAIN_WITH_IDLE_WORKER = 0.03;

    private static final double GAIN_WHILE_ALL_BUSY = 0.2;
    /** Ending a piece costs a round trip, a sort and a new start. */
    private static final double SECONDS_WORTH_ENDING_A_PIECE = 1.5;

    private static final double LAST_SECONDS = 10;

    private final Board board;
    private final Forecast forecast;
    private final BackupPool pool;
    private final Pieces pieces;
    private double tailExpectedUntil;

    Balancer(Board board, Forecast forecast, BackupPool pool, Pieces pieces) {
        this.board = board;
        this.forecast = forecast;
        this.pool = pool;
        this.pieces = pieces;
    }

    /** A piece was ended for the sake of idle workers, so they should not turn to anything else. */
    boolean expectsWork() {
        return board.now() < tailExpectedUntil;
    }

    /** Plans for these idle workers and the busiest ones, and tells whether any input moved. */
    boolean plan(Collection<Worker> idle) {
        if (!board.canShare()
                || !board.detector.knowsSpeeds()
                || (board.tasks.waitingMaps.toRead() > 0 && board.freeSlots(TaskKind.MAP) > 0)) {
            return false;
        }
        Set<Worker> group = new LinkedHashSet<>(forecast.candidates(true));
        idle.stream().filter(board::canTakeShares).forEach(group::add);
        group.removeIf(worker -> worker.duty == Duty.ENTRUSTED || keepsItsInput(worker));
        return balance(group);
    }

    /** Backups that were entrusted with a remainder even it out among themselves. */
    void planEntrusted() {
        Set<Worker> group = new LinkedHashSet<>(pool.with(Duty.ENTRUSTED));
        group.removeIf(worker -> !board.canTakeShares(worker));
        if (board.canShare() && group.size() > 1) {
            balance(group);
        }
    }

    /** A helper would take so long to find its place in such input that only a slow node gains by giving it up. */
    private static boolean keepsItsInput(Worker worker) {
        Run run = worker.run;
        return worker.node.standing() == Standing.NORMAL
                && !worker.isBackup()
                && ((run != null && !run.share.task().input.shareable())
                        || worker.shares.stream()
                                .anyMatch(share -> !share.task().input.shareable()));
    }

    private boolean balance(Set<Worker> group) {
        List<Worker> takers = takers(group);
        if (takers.isEmpty()) {
            return false;
        }
        double load = group.stream().mapToDouble(worker -> worker.work(false)).sum();
        Division division = DivisibleLoad.divide(
                Math.round(load),
                takers.stream()
                        .map(worker -> forecast.processor(worker, forecast.committed(worker), true))
                        .toList(),
                forecast.shortestShare());
        boolean anyIdle = takers.stream().anyMatch(Worker::hasNothingToRead);
        boolean moved = load > 0 && isWorthwhile(group, takers, division, anyIdle) && apply(group, takers, division);
        if (anyIdle) {
            endLongPieces(group, takers, load);
        }
        return moved;
    }

    private List<Worker> takers(Set<Worker> group) {
        List<Worker> deployable = deployable();
        int slots = board.freeSlots(TaskKind.MAP);
        List<Worker> takers = new ArrayList<>();
        for (Worker worker : group) {
            boolean allowed = (worker.duty != Duty.RESERVE || deployable.contains(worker))
                    && !(board.underPressure() && worker.homes.isEmpty());
            if (allowed && (worker.isBusy() || slots-- > 0)) {
                takers.add(worker);
            }
        }
        return takers;
    }

    private List<Worker> deployable() {
        if (!pool.with(Duty.ENTRUSTED).isEmpty()) {
            return List.of();
        }
        if (forecast.mapsLeft() <= LAST_SECONDS || pool.standbyCostsTooMuch()) {
            return pool.deployable();
        }
        return pool.isNeededNow() ? pool.deployableBetweenFaults() : List.of();
    }

    private boolean isWorthwhile(Set<Worker> group, List<Worker> takers, Division division, boolean anyIdle) {
        double finish = 0;
        for (Worker worker : group) {
            if (worker.work(false) > 0) {
                if (worker.duty == Duty.RESERVE && !takers.contains(worker)) {
                    return true;
                }
                finish = Math.max(finish, forecast.backlog(worker));
            }
        }
        double needed = (anyIdle ? GAIN_WITH_IDLE_WORKER : GAIN_WHILE_ALL_BUSY) * division.finish();
        return finish - division.finish() > needed + forecast.shortestShare();
    }

    private boolean apply(Set<Worker> group, List<Worker> takers, Division division) {
        Pot pot = new Pot();
        List<Worker> receivers = new ArrayList<>();
        for (Worker worker : group) {
            double surplus = worker.work(false) - target(worker, takers, division);
            if (surplus > 0) {
                pot.collect(worker, surplus, crumb(worker));
            } else if (-surplus >= crumb(worker)) {
                receivers.add(worker);
            }
        }
        long moved = pot.bytes();
        if (moved == 0) {
            return false;
        }
        Worker fastest = takers.get(division.shares()
                .indexOf(division.shares().stream().max(Long::compare).orElseThrow()));
        // The fastest is dealt last, as what rounding leaves over delays it least.
        receivers.sort((one, other) -> Double.compare(board.speed(one), board.speed(other)));
        for (Worker receiver : receivers) {
            pot.deal(receiver, target(receiver, takers, division) - receiver.work(false), crumb(receiver));
            fastest = receiver;
        }
        pot.deal(fastest, Double.POSITIVE_INFINITY, 0);
        for (Worker taker : takers) {
            if (!taker.shares.isEmpty()) {
                pool.engage(taker, taker.duty == Duty.ENTRUSTED ? Duty.ENTRUSTED : Duty.ENGAGED);
                board.workers.wake(taker);
            }
        }
        log(takers, moved, division);
        return true;
    }

    /** Ends the pieces that would outlast a plan in which their tails, too, were shared out. */
    private void endLongPieces(Set<Worker> group, List<Worker> takers, double sharedLoad) {
        double load = sharedLoad;
        for (Worker worker : group) {
            load += worker.run == null ? 0 : worker.run.workLeft();
        }
        double ideal = DivisibleLoad.divide(
                        Math.round(load),
                        takers.stream()
                                .map(worker -> forecast.processor(
                                        worker,
                                        Math.max(0, forecast.committed(worker) - forecast.pieceLeft(worker)),
                                        true))
                                .toList(),
                        forecast.shortestShare())
                .finish();
        for (Worker worker : group) {
            Run run = worker.run;
            boolean overlong = forecast.pieceLeft(worker) > ideal + secondsWorthEndingAPiece();
            if (run != null && overlong && !run.ending && !run.share.pinned() && run.bytesRead() > 0) {
                pieces.end(worker);
                tailExpectedUntil = board.now() + SECONDS_WORTH_ENDING_A_PIECE;
            }
        }
    }

    /** A costly set-up is paid for certain, so the tail must be long enough for the next plan to be sure to move it. */
    private double secondsWorthEndingAPiece() {
        return SECONDS_WORTH_ENDING_A_PIECE + (forecast.setupCost() > 0 ? 1.5 * forecast.shortestShare() : 0);
    }

    private static double target(Worker worker, List<Worker> takers, Division division) {
        int index = takers.indexOf(worker);
        return index < 0 ? 0 : division.shares().get(index);
    }

    private double crumb(Worker worker) {
        return forecast.workIn(worker, forecast.shortestShare() / 2);
    }

    private void log(List<Worker> takers, long moved, Division division) {
        List<PlanEvent.NodeShare> shares = takers.stream()
                .filter(worker -> !worker.shares.isEmpty())
                .map(worker -> forecast.describe(
                        worker,
                        worker.shares.stream()
                                .mapToLong(share -> share.range().length())
                                .sum()))
                .toList();
        Journal journal = board.journal;
        journal.log(new PlanEvent.Plan(journal.at(), moved, shares, journal.at(board.now() + division.finish())));
    }
}
