package org.understudy.core.schedule;

import static org.understudy.core.job.TaskKind.MAP;
import static org.understudy.core.job.TaskKind.REDUCE;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.understudy.core.event.PlanEvent;
import org.understudy.core.schedule.policy.Balancer;
import org.understudy.core.schedule.policy.LocalityPolicy;
import org.understudy.core.schedule.state.BackupPool;
import org.understudy.core.schedule.state.SchedulerState;
import org.understudy.core.schedule.state.TrackedAttempt;
import org.understudy.core.schedule.state.TrackedTask;
import org.understudy.core.schedule.state.TrackedWorker;
import org.understudy.core.schedule.state.WorkerTable;

/** Finds each free worker its next thing to do. */
record WorkAssigner(
        SchedulerContext context,
        SchedulerState state,
        TaskLifecycle attempts,
        SessionLifecycle sessions,
        WorkerLifecycle workers,
        PlanExecutor executor) {
    /** How many idle workers one plan of the balancer takes in. */
    private static final int BATCH = WorkerTable.SCAN_LIMIT / 2;

    /** Shares out the maps' unread input anew. */
    void rebalance() {
        balanceWith(state.workers.idle(BATCH));
        executor.apply(context.balancer().planEntrusted());
    }

    /** Offers work to the workers that were woken: their own, a waiting map, a share of another's, a reduce. */
    void assignWoken() {
        if (!state.workers.anyWoken()) {
            return;
        }
        Set<TrackedWorker> unemployed = new LinkedHashSet<>();
        employWoken(unemployed);
        List<TrackedWorker> waiting = List.copyOf(unemployed);
        for (int from = 0; from < waiting.size(); from += BATCH) {
            if (!balanceWith(waiting.subList(from, Math.min(waiting.size(), from + BATCH)))) {
                break;
            }
        }
        employWoken(unemployed);
        for (TrackedWorker worker : unemployed) {
            boolean left = worker.isSpare() && worker.isDependable() && !startReduce(worker) && !helpReduce(worker);
            if (left && context.releases().isUseless(worker)) {
                workers.retire(worker, "no task is left that it could run");
            }
        }
        employWoken(unemployed);
    }

    /** Plans for these idle workers and the busiest ones, and returns whether any input moved. */
    private boolean balanceWith(List<TrackedWorker> idle) {
        Balancer balancer = context.balancer();
        return balancer.mayPlan()
                && executor.apply(balancer.plan(context.findings().forecast.takeCandidates(true), idle));
    }

    private void employWoken(Set<TrackedWorker> unemployed) {
        while (state.workers.anyWoken()) {
            List<TrackedWorker> woken = state.workers.takeWoken();
            woken.forEach(sessions::advance);
            woken.removeIf(worker -> worker.isBusy() || worker.isGone());
            woken.sort(context.placement().bestFirst());
            for (TrackedWorker worker : woken) {
                if (worker.isLeaving()) {
                    workers.releaseIfSafe(worker);
                } else if (worker.isDependable() && !worker.isBusy() && !employ(worker)) {
                    unemployed.add(worker);
                }
            }
        }
    }

    /** Gives the worker the first thing that there is for it, and returns false if there is none. */
    private boolean employ(TrackedWorker worker) {
        boolean mayMap = state.freeSlots(MAP) > 0;
        if (state.maps.shape.runsInOrder() && !worker.homes().isEmpty()) {
            // Any other work would close its task, so it takes none, even while it waits for a checkpoint.
            if (mayMap) {
                goOn(worker);
            }
            return true;
        }
        // Shares of a map that waits for a home cannot be read, and would keep the worker from taking or leaving it.
        worker.surrender(share -> share.task().awaitsHome());
        boolean mayCloseTask = mayMap && !context.placement().staysOnOpenTask(worker);
        if ((mayCloseTask && attempts.assembleNext(worker))
                || retireBetweenTasks(worker)
                || (mayCloseTask && restore(worker))) {
            return true;
        }
        if (mayMap && (executor.start(worker, context.probes().crossCheck(worker)) || startNextPiece(worker))) {
            return true;
        }
        if (!worker.shares().isEmpty()) {
            return false;
        }
        boolean prefersReduce = worker.grantedFor == REDUCE && state.tasks.waitingMaps.repeats() == 0;
        if ((prefersReduce && startReduce(worker)) || (mayMap && startMap(worker)) || startCopy(worker)) {
            return true;
        }
        boolean allMapsHaveWorkers = state.maps.unplaced() == state.tasks.waitingMaps.reserved();
        if ((allMapsHaveWorkers || !mayMap) && context.backups().wantsAsStandby(worker)) {
            state.pool.join(worker);
        }
        return mayMap && executor.start(worker, context.probes().probeBackup(worker));
    }

    /** Has the home of a map that runs in order assemble it, or else run its next piece. */
    private void goOn(TrackedWorker home) {
        if (!attempts.assembleNext(home)) {
            executor.resume(home, home.homes().get(0));
        }
    }

    private boolean retireBetweenTasks(TrackedWorker worker) {
        String reason = worker.isSpare() ? context.releases().reasonToStop(worker) : null;
        if (reason != null) {
            workers.retire(worker, reason);
        }
        return reason != null;
    }

    /** Restoring a map from its checkpoints is brief, so a worker does it between its own pieces too. */
    private boolean restore(TrackedWorker worker) {
        TrackedTask map = state.tasks.waitingMaps.nextToRestore();
        if (map == null || !context.placement().mayRestore(map, worker)) {
            return false;
        }
        attempts.homeMap(worker, map);
        return attempts.assembleNext(worker);
    }

    private boolean startNextPiece(TrackedWorker worker) {
        return executor.start(worker, context.sizing().nextMapPiece(worker));
    }

    private boolean startMap(TrackedWorker worker) {
        TrackedTask map = state.tasks.waitingMaps.nextFor(worker.host());
        if (map == null || !state.canRun(worker, MAP)) {
            return false;
        }
        LocalityPolicy.Choice choice = context.locality().choose(map, worker);
        if (choice == LocalityPolicy.Choice.WAIT) {
            return false;
        } else if (choice == LocalityPolicy.Choice.GIVE_WAY) {
            context.findings().grants.expectReplacement();
            workers.retire(worker, "no waiting map has input on its node");
            return true;
        }
        map.inheritJvmRule();
        boolean cut = context.placement().cutsMap(map, worker);
        if (cut && !map.runsInOrder()) {
            state.pool.engage(worker, BackupPool.Duty.ENGAGED);
            attempts.homeMap(worker, map);
            return attempts.assembleNext(worker) || startNextPiece(worker);
        } else if (!context.placement().mayRunAlone(map, worker)) {
            return false;
        }
        state.pool.leave(worker);
        if (cut) {
            attempts.homeMap(worker, map);
            goOn(worker);
        } else {
            attempts.runWhole(worker, map);
        }
        return true;
    }

    private boolean startCopy(TrackedWorker worker) {
        TrackedTask task = worker.isSpare() ? context.speculator().copyFor(worker) : null;
        if (task == null) {
            return false;
        }
        state.pool.leave(worker);
        TrackedAttempt slow = task.started().get(0);
        if (context.speculator().canMove(slow)) {
            move(slow, worker);
        } else {
            attempts.runWhole(worker, task);
        }
        return true;
    }

    /** Makes the worker the task's home in place of a slow one. It goes on once the last piece there is saved or lost. */
    private void move(TrackedAttempt slow, TrackedWorker worker) {
        TrackedTask task = slow.task;
        TrackedAttempt next = Objects.requireNonNull(task.first(TrackedAttempt.State.WAITING));
        if (task.isMap()) {
            attempts.homeMap(worker, task);
            next.compareWith(slow);
        } else {
            sessions.join(worker, attempts.start(task, worker, TrackedAttempt.State.HOMED));
        }
        task.advanceCopy(TrackedTask.CopyStage.NONE);
        attempts.kill(slow, "its node is slow, so it goes on from its checkpoint on " + worker.nodeName());
        state.log.add(new PlanEvent.Move(
                state.log.at(), task.key.toString(), slow.worker().nodeName(), worker.nodeName()));
    }

    private boolean startReduce(TrackedWorker worker) {
        if (!context.placement().mayStartReduce(worker)) {
            return false;
        }
        TrackedTask reduce = state.tasks.waitingReduces().iterator().next();
        reduce.inheritJvmRule();
        state.pool.leave(worker);
        if (context.placement().cutsReduce(reduce)) {
            sessions.join(worker, attempts.start(reduce, worker, TrackedAttempt.State.HOMED));
        } else {
            attempts.runWhole(worker, reduce);
        }
        return true;
    }

    private boolean helpReduce(TrackedWorker worker) {
        TrackedAttempt attempt = context.reduceSharing().attemptToHelp(worker);
        if (attempt != null) {
            attempt.task.reduce().countHelper();
            sessions.join(worker, attempt);
            state.pool.leave(worker);
        }
        return attempt != null;
    }
}
