package org.understudy.core.schedule;

import static org.understudy.core.job.TaskKind.MAP;
import static org.understudy.core.job.TaskKind.REDUCE;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Finds each free worker its next thing to do. */
final class Dispatcher {
    /** How long a whole map waits for a better worker before a slow one will do. */
    private static final double CHOOSY_SECONDS = 5;

    private final Board board;
    private final Pieces pieces;
    private final Attempts attempts;
    private final Profiler profiler;
    private final BackupPool pool;
    private final Balancer balancer;
    private final Copier copier;
    private final Needs needs;
    private final Releases releases;
    private final Reduces reduces;
    private final Comparator<Worker> bestFirst;

    Dispatcher(
            Board board,
            Pieces pieces,
            Attempts attempts,
            Profiler profiler,
            BackupPool pool,
            Balancer balancer,
            Copier copier,
            Needs needs,
            Releases releases,
            Reduces reduces) {
        this.board = board;
        this.pieces = pieces;
        this.attempts = attempts;
        this.profiler = profiler;
        this.pool = pool;
        this.balancer = balancer;
        this.copier = copier;
        this.needs = needs;
        this.releases = releases;
        this.reduces = reduces;
        this.bestFirst = Comparator.comparing(board::seemsSlow)
                .thenComparing(Worker::isBackup)
                .thenComparing(worker -> !board.tasks.waitingMaps.hasLocal(worker.host()))
                .thenComparingDouble(worker -> -board.speed(worker));
    }

    /** Offers work to the workers that were woken: their own, a waiting map, a share of another's, a reduce. */
    void dispatch() {
        Set<Worker> unemployed = new LinkedHashSet<>();
        if (board.planDue) {
            // Before the worker whose piece was ended for its tail starts on that tail again.
            board.planDue = false;
            balancer.plan(board.workers.idle(Workers.HANDFUL / 2));
            balancer.planEntrusted();
        }
        employWoken(unemployed);
        List<Worker> waiting = List.copyOf(unemployed);
        int batch = Workers.HANDFUL / 2;
        for (int from = 0; from < waiting.size(); from += batch) {
            if (!balancer.plan(waiting.subList(from, Math.min(waiting.size(), from + batch)))) {
                break;
            }
        }
        employWoken(unemployed);
        for (Worker worker : unemployed) {
            if (worker.isSpare() && worker.isDependable() && !startReduce(worker) && !helpReduce(worker)) {
                releases.retireIfUseless(worker);
            }
        }
        employWoken(unemployed);
    }

    private void employWoken(Set<Worker> unemployed) {
        while (board.workers.anyWoken()) {
            List<Worker> woken = new ArrayList<>(board.workers.takeWoken());
            woken.forEach(reduces::employ);
            woken.removeIf(worker -> worker.isBusy() || worker.gone);
            woken.sort(bestFirst);
            for (Worker worker : woken) {
                if (worker.retiring != null) {
                    releases.releaseIfSafe(worker);
                } else if (worker.isDependable() && !worker.isBusy() && !employ(worker)) {
                    unemployed.add(worker);
                }
            }
        }
    }

    private boolean employ(Worker worker) {
        boolean slot = board.freeSlots(MAP) > 0;
        if (slot && attempts.assembleNext(worker)) {
            return true;
        }
        if (worker.isSpare() && releases.retireAtTaskBoundary(worker)) {
            return true;
        }
        if (slot && (restore(worker) || profiler.crossCheck(worker) || pieces.startNext(worker))) {
            return true;
        }
        if (!worker.shares.isEmpty()) {
            return false;
        }
        if ((worker.grantedFor == REDUCE && board.tasks.waitingMaps.repeats() == 0 && startReduce(worker))
                || (slot && startMap(worker))) {
            return true;
        }
        if (worker.isSpare() && copier.place(worker)) {
            pool.leave(worker);
            return true;
        }
        if (board.tasks.unplaced(MAP) == 0 || !slot) {
            pool.offer(worker);
        }
        return slot && profiler.probeBackup(worker);
    }

    /** Restoring is brief, so it is done between pieces too. */
    private boolean restore(Worker worker) {
        Task task = board.tasks.waitingMaps.nextToRestore();
        if (task == null || !board.fits(worker, MAP)) {
            return false;
        }
        attempts.home(worker, task);
        return attempts.assembleNext(worker);
    }

    private boolean startMap(Worker worker) {
        Task task = board.tasks.waitingMaps.nextFor(worker.host());
        if (task == null || !board.canRun(worker, MAP)) {
            return false;
        }
        task.needsOwnJvm |= board.sharing.isRefused(MAP) && !task.hasPieces();
        if (runsInPieces(task, worker)) {
            pool.engage(worker, Worker.Duty.ENGAGED);
            attempts.home(worker, task);
            return attempts.assembleNext(worker) || pieces.startNext(worker);
        }
        if (!worker.homes.isEmpty() || (board.seemsSlow(worker) && canWaitForBetter(task))) {
            return false;
        }
        pool.leave(worker);
        attempts.runWhole(worker, task);
        return true;
    }

    /** A task that would be one piece anyway is spared the assembly. */
    private boolean runsInPieces(Task task, Worker worker) {
        if (!board.isCuttable(task)) {
            return false;
        }
        if (task.hasPieces() || !task.fixedCuts.isEmpty()) {
            return true;
        }
        boolean brief = worker.node.measuredSpeed() > 0
                && task.size() * task.cost / worker.node.measuredSpeed() < board.intervalFor(worker);
        return board.saving && !brief && !board.mapsTooCostly;
    }

    private boolean canWaitForBetter(Task task) {
        Attempt attempt = task.first(Attempt.State.WAITING);
        return board.workers.starting() >= board.tasks.waitingMaps.toRead()
                || (attempt != null && board.now() - attempt.since < CHOOSY_SECONDS);
    }

    private boolean startReduce(Worker worker) {
        int startable = needs.startableReduces();
        if (startable == 0 || !worker.isSpare() || !board.canRun(worker, REDUCE)) {
            return false;
        }
        if (board.tasks.unfinished(MAP) > 0 && board.canRun(worker, MAP)) {
            boolean fasterWillComeFree = board.seemsSlow(worker) && startable < board.workers.size() - pool.wanted();
            if (fasterWillComeFree || balancer.expectsWork()) {
                return false;
            }
        }
        pool.leave(worker);
        reduces.start(worker, board.tasks.waitingReduces.iterator().next());
        return true;
    }

    private boolean helpReduce(Worker worker) {
        boolean recruited = reduces.recruit(worker);
        if (recruited) {
            pool.leave(worker);
        }
        return recruited;
    }
}
