package org.understudy.core.schedule;

import java.util.ArrayList;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.understudy.core.dlt.DivisibleLoad.Processor;
import org.understudy.core.event.PlanEvent.NodeShare;
import org.understudy.core.job.TaskKind;

/** How long workers, and the map phase, still need. All times are seconds from now. */
final class Forecast {
    /** Setting a piece up and sorting its output show no progress, so measured speeds leave them out. */
    private static final double OVERHEAD = 1.09;

    private static final double ASSEMBLY_SECONDS = 0.7;
    static final double COLD_START_SECONDS = 2;
    private static final double REMOTE_READ_FACTOR = 2;

    private final Board board;
    private Queue<Ranked> earliestFirst = new PriorityQueue<>();
    private Queue<Ranked> latestFirst = new PriorityQueue<>();
    private double mapsEndAt = Double.POSITIVE_INFINITY;
    private boolean anyFarSlower;

    /** A worker's place in a heap, as of the last review. */
    private record Ranked(Worker worker, double rank) implements Comparable<Ranked> {
        @Override
        public int compareTo(Ranked other) {
            return Double.compare(rank, other.rank);
        }
    }

    Forecast(Board board) {
        this.board = board;
    }

    void review() {
        List<Ranked> sharers = new ArrayList<>();
        double work = board.tasks.waitingMaps.bytes();
        double speeds = 0;
        double longestFixed = 0;
        anyFarSlower = false;
        for (Worker worker : board.workers.all()) {
            anyFarSlower |= worker.run != null && worker.node.isProfiled() && board.detector.isFarSlower(worker.node);
            boolean sharer = board.canTakeShares(worker);
            if (worker.runsReduce() || (worker.isSpare() && (!sharer || worker.duty == Worker.Duty.RESERVE))) {
                continue;
            }
            double backlog = backlog(worker);
            double speed = board.speed(worker) / OVERHEAD;
            work += backlog * speed;
            speeds += worker.duty == Worker.Duty.RESERVE && worker.shares.isEmpty() ? 0 : speed;
            boolean movable = board.canShare() && worker.duty != Worker.Duty.ENTRUSTED;
            longestFixed = Math.max(longestFixed, movable ? immovable(worker) : backlog);
            if (sharer) {
                sharers.add(new Ranked(worker, backlog));
            }
        }
        if (board.workers.size() > Workers.HANDFUL) {
            earliestFirst = new PriorityQueue<>(sharers);
            sharers.replaceAll(early -> new Ranked(early.worker(), -early.rank()));
            latestFirst = new PriorityQueue<>(sharers);
        }
        if (board.tasks.unfinished(TaskKind.MAP) == 0) {
            mapsEndAt = Math.min(mapsEndAt, board.now());
        } else if (speeds > 0 && board.detector.knowsSpeeds()) {
            mapsEndAt = board.now() + Math.max(longestFixed, work / speeds);
        } else {
            mapsEndAt = Double.POSITIVE_INFINITY;
        }
    }

    /** Infinite while no speed is known. Negative once the maps are done. */
    double mapsLeft() {
        return mapsEndAt - board.now();
    }

    /** The workers to plan with: all in a small job, else a handful of those that finish last, or first. */
    List<Worker> candidates(boolean latest) {
        if (board.workers.size() <= Workers.HANDFUL) {
            return board.workers.all().stream().filter(board::canTakeShares).toList();
        }
        List<Worker> taken = new ArrayList<>();
        Queue<Ranked> queue = latest ? latestFirst : earliestFirst;
        while (taken.size() < Workers.HANDFUL / 2 && !queue.isEmpty()) {
            Worker worker = queue.remove().worker();
            if (board.canTakeShares(worker)) {
                taken.add(worker);
            }
        }
        return List.copyOf(taken);
    }

    double secondsFor(Worker worker, double work) {
        return work * OVERHEAD / board.speed(worker);
    }

    double workIn(Worker worker, double seconds) {
        return seconds * board.speed(worker) / OVERHEAD;
    }

    double pieceLeft(Worker worker) {
        Run run = worker.run;
        return run == null ? 0 : Math.min(secondsFor(worker, run.workLeft()), Math.max(0, run.endsBy - board.now()));
    }

    /** What no plan can take from the worker without ending its piece. */
    double committed(Worker worker) {
        return pieceLeft(worker) + immovable(worker);
    }

    double backlog(Worker worker) {
        return committed(worker) + secondsFor(worker, worker.work(false));
    }

    /** How long these workers need if they even out their backlogs. */
    double together(List<Worker> workers) {
        double work = workers.stream()
                .mapToDouble(worker -> backlog(worker) * board.speed(worker))
                .sum();
        return work / workers.stream().mapToDouble(board::speed).sum();
    }

    /**
     * A share that takes less than this is not worth the piece that it needs. The job's set-up must stay within the
     * checkpoint budget, except where a slow node or a fault would cost far more.
     */
    double shortestShare() {
        double seconds = Math.max(0.6, 4 * (board.interval.fixedCost() + setupCost()));
        return anyFarSlower || board.faulted ? seconds : Math.max(seconds, board.shortestPiece(setupCost()));
    }

    /** What each further piece of a map costs in the job's own code. */
    double setupCost() {
        return board.setupCost(TaskKind.MAP).typical();
    }

    Processor processor(Worker worker, double busyFor, boolean local) {
        double perByte = secondsFor(worker, 1);
        double communication = perByte * worker.node.communicationShare();
        double setUp = worker.jvm == Worker.Jvm.UNUSED ? COLD_START_SECONDS : board.interval.fixedCost();
        return new Processor(
                busyFor + setUp + setupCost(),
                local ? communication : communication * REMOTE_READ_FACTOR,
                perByte - communication);
    }

    NodeShare describe(Worker worker, long bytes) {
        return new NodeShare(
                worker.nodeName(), worker.name.toString(), bytes, Math.round(board.speed(worker)), worker.isBackup());
    }

    private double immovable(Worker worker) {
        double work = worker.work(true);
        Attempt attempt = worker.attempt;
        if (attempt != null && !worker.assembling) {
            work += (1 - attempt.progress) * attempt.task.size() * attempt.task.cost;
        }
        return secondsFor(worker, work) + worker.homes.size() * ASSEMBLY_SECONDS;
    }
}
