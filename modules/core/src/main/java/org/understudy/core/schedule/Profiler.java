package org.understudy.core.schedule;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.understudy.core.straggler.NodeProfile.Standing;
import org.understudy.core.straggler.Sample;

/**
 * Feeds the straggler detector, and runs the probes that it needs. A probe is a short piece taken from just ahead of a
 * normal worker, where the input is known to be ordinary; its output counts like any other.
 */
final class Profiler {
    private static final double FIRST_PROBE_SECONDS = 6;
    private static final double CROSS_CHECK_SECONDS = 1.7;
    private static final double FINE_CROSS_CHECK_SECONDS = 5;
    /** How far ahead of a normal worker its input is still taken to be ordinary. */
    private static final double NEARBY_SECONDS = 15;

    private static final double REPEAT_PROBE_SECONDS = 3.5;
    private static final double REPEAT_EVERY_SECONDS = 25;
    private static final double HIGHEST_COST = 10;
    private static final double ORDINARY_COST = 1.15;

    private final Board board;
    private final Forecast forecast;
    private final Pieces pieces;

    private List<Worker> lenders = List.of();

    Profiler(Board board, Forecast forecast, Pieces pieces) {
        this.board = board;
        this.forecast = forecast;
        this.pieces = pieces;
    }

    void pieceProgress(Worker worker, Run run, long position) {
        long end = run.share.range().end();
        run.position = Math.max(run.position, Math.min(position, end));
        measure(worker, run.share.task(), (double) run.position, run.position >= end || run.ending);
    }

    void attemptProgress(Worker worker, Attempt attempt, double share) {
        attempt.progress = Math.max(attempt.progress, Math.min(1, share));
        if (attempt.task.isMap() && share > 0) {
            measure(worker, attempt.task, attempt.progress * attempt.task.size(), share >= 1);
        }
    }

    void pieceFinished(Worker worker, Run run, Signal.PieceFinished signal) {
        double communication = Board.seconds(signal.communication());
        double computation = Board.seconds(signal.computation());
        double seconds = Math.max(0.001, communication + computation);
        double bytes = signal.end() - run.share.range().start();
        Task task = run.share.task();
        worker.node.sawRecord(board.now() - seconds);
        worker.node.addPieceTimes(communication, computation);
        worker.node.add(new Sample(bytes, seconds + board.interval.fixedCost(), false));
        if (!run.coldStart) {
            board.interval.observe(Board.seconds(signal.fixedCost()));
        }
        boolean timed = worker.meter.stretchSeconds() >= 1;
        worker.leastPieceBytes = timed ? 0 : Math.round(2 * bytes);
        double rate = timed ? worker.meter.stretchRate() : bytes / seconds;
        if (!timed && task.cost > 1 && rate > 0) {
            recost(task, board.speed(worker) / rate);
        }
        if (run.doubtedInput != null && worker.node.standing() == Standing.DOUBTED) {
            double cost = 1 / board.detector.relativeSpeed(worker.node);
            board.detector.crossCheck(worker.node, rate, worker.meter.ranSteadily());
            if (worker.node.standing() == Standing.NORMAL) {
                recost(run.doubtedInput, cost);
            }
        }
    }

    /**
     * Notes who can lend input for a probe, and ends the pieces of doubted nodes so that they can be checked. A job
     * whose set-up is costly gets no probes, because each would pay for it.
     */
    void review() {
        if (!board.canShare() || forecast.setupCost() > 0) {
            lenders = List.of();
            return;
        }
        lenders = board.workers.all().stream()
                .filter(this::canLend)
                .limit(Workers.HANDFUL)
                .toList();
        for (Worker worker : board.workers.all()) {
            Run run = worker.run;
            if (run != null
                    && run.doubtedInput == null
                    && worker.node.standing() == Standing.DOUBTED
                    && !worker.suspected
                    && lender(worker, crossCheckSeconds(worker)).isPresent()) {
                pieces.end(worker);
            }
        }
    }

    boolean crossCheck(Worker worker) {
        if (worker.node.standing() != Standing.DOUBTED || !worker.meter.isWarm()) {
            return false;
        }
        Run run = probe(worker, crossCheckSeconds(worker));
        if (run != null) {
            run.doubtedInput = Objects.requireNonNullElse(worker.lastUndoubtedOn, run.share.task());
        }
        return run != null;
    }

    /** Profiles a backup that has no profile, and now and then a straggler again, so that it can recover. */
    boolean probeBackup(Worker worker) {
        if (worker.duty != Worker.Duty.RESERVE || board.underPressure()) {
            return false;
        }
        if (!worker.node.isProfiled() || worker.jvm == Worker.Jvm.UNUSED) {
            return probe(worker, worker.meter.isWarm() ? REPEAT_PROBE_SECONDS : FIRST_PROBE_SECONDS) != null;
        }
        return worker.node.standing() == Standing.STRAGGLER
                && (!worker.node.isWellProfiled() || board.now() - worker.idleSince >= REPEAT_EVERY_SECONDS)
                && probe(worker, REPEAT_PROBE_SECONDS) != null;
    }

    /** {@code draining}: the input is read or the piece is ending, so standing still is no sign of slowness. */
    private void measure(Worker worker, Task task, double position, boolean draining) {
        worker.node.sawRecord(board.now());
        if (worker.suspected || draining) {
            worker.meter.skip();
            return;
        }
        Sample sample = worker.meter.advance(position, board.now()).orElse(null);
        if (sample == null) {
            return;
        }
        worker.latestRate = sample.rate();
        if (task.cost > 1) {
            // The input is known to be odd, so its rate tells about the input and not about the node.
            recost(task, Math.min(HIGHEST_COST, board.speed(worker) / sample.rate()));
            return;
        }
        worker.node.add(sample);
        if (sample.warm() && worker.runsWhole()) {
            worker.node.sampledWholeTask(task.key.index());
        }
        if (worker.node.standing() == Standing.NORMAL) {
            worker.lastUndoubtedOn = task;
        }
    }

    private double crossCheckSeconds(Worker worker) {
        return board.detector.isFarSlower(worker.node) ? CROSS_CHECK_SECONDS : FINE_CROSS_CHECK_SECONDS;
    }

    private static void recost(Task task, double cost) {
        task.cost = cost < ORDINARY_COST ? 1 : Math.min(HIGHEST_COST, cost);
    }

    private @Nullable Run probe(Worker worker, double seconds) {
        Worker lender = board.canShare() && board.canTakeShares(worker)
                ? lender(worker, seconds).orElse(null)
                : null;
        if (lender == null) {
            return null;
        }
        Share share = lender.cutFront(0, Math.max(1, Math.round(board.detector.medianSpeed() * seconds)), 0);
        Run run = pieces.start(worker, share, Duration.ofMillis(Math.round(1000 * seconds)));
        run.lender = lender;
        run.endsBy = board.now() + seconds;
        return run;
    }

    /** One whose share outlasts the probe, so that the probe cannot hold up the job. */
    private Optional<Worker> lender(Worker borrower, double seconds) {
        return lenders.stream()
                .filter(lender -> lender.node != borrower.node && canLend(lender))
                .filter(lender ->
                        forecast.secondsFor(lender, lender.shares.get(0).work()) > 2 * seconds)
                .max(Comparator.comparing(
                                (Worker lender) -> lender.shares.get(0).task() != borrower.lastUndoubtedOn)
                        .thenComparingDouble(board::speed));
    }

    private boolean canLend(Worker worker) {
        Run run = worker.run;
        if (run == null || worker.shares.isEmpty() || !worker.isDependable() || worker.duty == Worker.Duty.ENTRUSTED) {
            return false;
        }
        Share next = worker.shares.get(0);
        long ahead = next.range().start() - run.position;
        return worker.node.standing() == Standing.NORMAL
                && worker.latestRate >= 0.7 * board.detector.medianSpeed()
                && next.task() == run.share.task()
                && ahead >= 0
                && ahead <= NEARBY_SECONDS * worker.latestRate
                && !next.pinned()
                && next.task().cost == 1
                && next.task().home() != null;
    }
}
