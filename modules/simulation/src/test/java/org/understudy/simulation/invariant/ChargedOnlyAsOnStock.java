package org.understudy.simulation.invariant;

import org.understudy.simulation.world.SimulatedAttempt;
import org.understudy.simulation.world.SimulatedNode;
import org.understudy.simulation.world.SimulatedWork;
import org.understudy.simulation.world.SimulatedWorker;
import org.understudy.simulation.world.World;

/** A lost node, a reused JVM, a cut or a copy never counts against a task's attempts. */
final class ChargedOnlyAsOnStock extends Invariant {
    private final World world;

    ChargedOnlyAsOnStock(World world) {
        this.world = world;
    }

    @Override
    public String name() {
        return "an attempt is charged only for its own failure";
    }

    @Override
    public void charged(SimulatedAttempt attempt, Charge charge) {
        SimulatedWorker worker = attempt.worker();
        if (charge == Charge.NOT_FETCHED) {
            require(lossWasUnseen(attempt), "its output was lost with its node", attempt);
        } else if (charge == Charge.TIMED_OUT) {
            require(
                    worker.isAtFault() || worker.wasUnheardForTheTimeout() || diedUnseen(worker),
                    "Hadoop's timeout has struck",
                    attempt);
        } else if (charge == Charge.NOT_LAUNCHED) {
            require(
                    worker.isAtFault()
                            || diedUnseen(worker)
                            || worker.heardAt() < 0 && (worker.wasTakenAway() || worker.wasUnheardForTheTimeout()),
                    "its container was lost with its node",
                    attempt);
        } else {
            require(
                    worker.isAtFault()
                            || lossWasUnseen(attempt)
                            || diedUnseen(worker)
                            || world.failover.wasBrokenSince(attempt.startedAt()),
                    "its worker has not failed",
                    attempt);
            SimulatedWork work = worker.latestWork();
            require(
                    work == null || work.attempt != attempt || work.isAsOnStock(),
                    "stock Hadoop would not have run this",
                    work);
            require(
                    worker.master.hadoop.attempts(attempt.key.task()).stream()
                            .noneMatch(other -> other.key.number() < attempt.key.number()
                                    && other.state().isRunning()),
                    "it is a copy of an attempt that may be alive",
                    attempt);
        }
    }

    /** A master that was frozen sees only that the container has ended or timed out, for which stock Hadoop charges too. */
    private static boolean diedUnseen(SimulatedWorker worker) {
        return worker.node.wasLostSince(worker.launchedAt())
                && !worker.process.isAlive()
                && worker.master.process.wasFrozenSince(worker.process.killedAt());
    }

    /** A master cannot know of a crash if it was frozen meanwhile, or if the node was back before any probe. */
    private boolean lossWasUnseen(SimulatedAttempt attempt) {
        SimulatedNode node = attempt.node();
        return node.wasLostSince(attempt.startedAt())
                && (node.crashedUnseen() || world.yarn.master().process.wasFrozenSince(node.lastLossAt()));
    }
}
