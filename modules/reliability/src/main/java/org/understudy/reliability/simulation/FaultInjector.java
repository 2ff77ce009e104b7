package org.understudy.reliability.simulation;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.understudy.core.event.JobEvent;
import org.understudy.core.event.PlanEvent;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.schedule.Signal;

/** Strikes when a fault is due, or as soon after as there is a victim. */
final class FaultInjector {
    private static final double OUTAGE_SECONDS = 120;
    private static final double SLOWDOWN = 5;
    private static final double COSTLY_SETUP_SECONDS = 8;

    private final World world;
    private final SimulatedMaster master;
    private final List<Fault> pending;
    private final List<Fault> due = new ArrayList<>();

    private final List<Fault.Kind> struck = new ArrayList<>();
    private final Set<Long> recoveryPieces = new HashSet<>();
    private final long inputBytes;

    FaultInjector(World world, SimulatedMaster master) {
        this.world = world;
        this.master = master;
        this.pending = new ArrayList<>(world.scenario.faults());
        this.inputBytes = world.scenario.inputBytes();
    }

    void observe(JobEvent event) {
        if (event instanceof PlanEvent.PieceStarted started && started.recovery() > 0) {
            recoveryPieces.add(started.piece());
        }
    }

    List<Fault.Kind> struck() {
        return List.copyOf(struck);
    }

    void step() {
        for (Fault fault : List.copyOf(pending)) {
            if (world.bytesRead >= fault.atShare() * inputBytes) {
                pending.remove(fault);
                world.after(fault.afterSeconds(), () -> due.add(fault));
            }
        }
        for (Fault fault : List.copyOf(due)) {
            List<SimulatedWorker> victims = world.workers.values().stream()
                    .filter(worker -> world.responds(worker.node) && suits(fault.victim(), worker))
                    .toList();
            if (!victims.isEmpty()) {
                due.remove(fault);
                struck.add(fault.kind());
                strike(fault.kind(), world.oneOf(victims));
            }
        }
    }

    private boolean suits(Fault.Victim victim, SimulatedWorker worker) {
        return switch (victim) {
            case ANY -> true;
            case FAST_MAPPER -> worker.isMapping() && worker.node.speed >= Collections.max(world.scenario.speeds());

            case RECOVERING -> recoveryPieces.stream().anyMatch(worker::runsPiece);
        };
    }

    private void strike(Fault.Kind kind, SimulatedWorker worker) {
        World.Node node = worker.node;
        switch (kind) {
            case CRASH -> node.crash(world, OUTAGE_SECONDS);
            case FREEZE -> node.silentUntil = world.now() + OUTAGE_SECONDS;
            case PAUSE -> node.silentUntil = world.now() + 2;
            case STALL -> node.silentUntil = world.now() + 6;
            case SLOWDOWN -> {
                node.speed /= SLOWDOWN;
                world.after(30, () -> node.speed *= SLOWDOWN);
            }
            case WORKER_EXIT -> master.fence(worker, true);
            case ATTEMPT_KILLED -> killAnAttempt();
            case RECALL -> master.notices.preempt(worker);
            case DRAIN -> master.notices.drain(node, OUTAGE_SECONDS);
            case DRAIN_WITHDRAWN -> master.notices.drainAndWithdraw(node);
            case OVER_BUDGET -> world.bytesAPiece = 1L << 40;
            case PRESSURE -> {
                world.inbox.add(new Signal.Pressure(true));
                world.after(90, () -> world.inbox.add(new Signal.Pressure(false)));
            }
            case STORE_BROKEN -> world.storeWorks = false;
            case STORE_FULL -> world.inbox.add(new Signal.SavingStopped());
            case CHECKPOINTS_DELETED -> world.checkpoints.clear();
            case DIVISION_REFUSED -> world.inbox.add(new Signal.DivisionRefused());
            case COSTLY_SETUP -> world.setupSeconds = COSTLY_SETUP_SECONDS;
            case PIECE_FAILS ->
                worker.taskOfPiece().ifPresent(task -> {
                    master.fence(worker, false);
                    world.inbox.add(new Signal.NeedsOwnJvm(task));
                });
            case FREEZE_AND_COPIES_FAIL -> {
                node.silentUntil = world.now() + OUTAGE_SECONDS;
                world.copiesFail = true;
            }
        }
    }

    private void killAnAttempt() {
        List<AttemptKey> live = master.hadoop.liveAttempts();
        if (!live.isEmpty()) {
            master.hadoop.kill(world.oneOf(live));
        }
    }
}
