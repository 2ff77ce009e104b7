package org.understudy.simulation;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicBoolean;
import org.understudy.core.control.state.Assignment;
import org.understudy.core.job.TaskKey;
import org.understudy.simulation.model.JobScenario;
import org.understudy.simulation.world.SimulatedWork;
import org.understudy.simulation.world.SimulatedWorker;
import org.understudy.simulation.world.World;

/** Something that can go wrong in a simulated job. Each strikes at one worker, or through it at its node, task or master. */
public enum SimulatedFault {
    CRASH((world, worker, outage) -> worker.node.crash(atLeast(outage))),
    SHUTDOWN((world, worker, outage) -> worker.node.shutDown(atLeast(outage))),
    FREEZE((world, worker, outage) -> worker.node.freeze(outage)),
    RACK_CRASH((world, worker, outage) -> world.yarn.rackOf(worker.node).forEach(node -> node.crash(atLeast(outage)))),
    RACK_FREEZE((world, worker, outage) -> world.yarn.rackOf(worker.node).forEach(node -> node.freeze(outage))),
    WORKER_FREEZE((world, worker, outage) -> worker.process.freeze(outage)),
    NODE_MANAGER_RESTART((world, worker, outage) -> {
        if (!world.scenario.restartGrace.isZero() && worker.node.isInTouch()) {
            worker.node.restartNodeManager(world.scenario.restartGrace.dividedBy(3));
        }
    }),
    SHUFFLE_HANG((world, worker, outage) -> worker.node.hangShuffle(outage)),
    /** The node drops to a fifth of its speed. */
    SLOWDOWN((world, worker, outage) -> {
        worker.node.speed /= 5;
        world.clock.after(outage, () -> worker.node.speed *= 5);
    }),
    WORKER_EXIT((world, worker, outage) -> worker.exit()),
    WORKER_KILL((world, worker, outage) -> worker.kill()),
    WORK_FAILS((world, worker, outage) -> Optional.ofNullable(worker.work()).ifPresent(SimulatedWork::fail)),
    WORK_HANGS((world, worker, outage) -> Optional.ofNullable(worker.work()).ifPresent(SimulatedWork::hang)),
    /** The first map has a bug from now on. */
    TASK_ALWAYS_FAILS((world, worker, outage) -> world.failsAtStart =
            work -> work.kind != Assignment.Kind.ASSEMBLY && work.task().equals(TaskKey.map(0))),
    /** The node freezes, and from now on each copy of a running attempt fails. */
    FREEZE_AND_COPIES_FAIL((world, worker, outage) -> {
        worker.node.freeze(outage);
        world.failsAtStart = work -> work.kind == Assignment.Kind.WHOLE
                && work.worker.master.hadoop.attempts(work.task()).stream()
                        .anyMatch(other -> other.key.number() < work.attempt.key.number()
                                && other.state().isRunning());
    }),
    /** The next container that starts exits before it has called its master. */
    LAUNCH_FAILS((world, worker, outage) -> {
        AtomicBoolean next = new AtomicBoolean(true);
        world.yarn.failsToStart = starting -> next.getAndSet(false);
    }),
    ATTEMPT_KILLED((world, worker, outage) ->
            world.oneOf(worker.master.hadoop.attempts()).killForUser()),
    JOB_KILLED((world, worker, outage) -> worker.master.hadoop.killJob()),
    PREEMPTION((world, worker, outage) -> worker.preempt(Duration.ofSeconds(15))),
    PREEMPTION_WITHOUT_NOTICE((world, worker, outage) -> worker.takeAway()),
    DRAIN((world, worker, outage) -> worker.node.drain(Duration.ofSeconds(15), atLeast(outage))),
    LONG_DRAIN((world, worker, outage) -> worker.node.drain(Duration.ofSeconds(50), atLeast(outage))),
    DRAIN_WITHDRAWN((world, worker, outage) -> {
        worker.node.drain(Duration.ofSeconds(15), atLeast(outage));
        world.clock.after(5000, worker.node::withdrawNotice);
    }),
    /** Other applications wait for room. */
    PRESSURE((world, worker, outage) -> {
        world.yarn.othersWaiting = true;
        world.clock.after(outage.multipliedBy(3), () -> world.yarn.othersWaiting = false);
    }),
    MASTER_KILL((world, worker, outage) -> worker.master.die()),
    MASTER_FREEZE((world, worker, outage) -> worker.master.process.freeze(outage)),
    MASTER_NODE_CRASH((world, worker, outage) -> worker.master.node.crash(atLeast(outage))),
    MASTER_NODE_FREEZE((world, worker, outage) -> worker.master.node.freeze(outage)),
    MASTER_NODE_DRAIN((world, worker, outage) -> worker.master.node.drain(Duration.ofSeconds(15), atLeast(outage))),
    /** The worker's node freezes, and the master dies in the same moment. */
    FREEZE_AND_MASTER_KILL((world, worker, outage) -> {
        worker.node.freeze(outage);
        worker.master.die();
    }),
    REPLIES_LOST((world, worker, outage) -> world.repliesLost = 0.1),
    /** From now on output is too large to be worth saving. */
    OVER_BUDGET((world, worker, outage) -> world.outputBytesAPiece = 4L << 30),
    STORE_BROKEN((world, worker, outage) -> world.store.breakFor(outage)),
    STORE_FULL((world, worker, outage) -> world.store.fill()),
    CHECKPOINTS_DELETED((world, worker, outage) -> world.store.loseFiles(world.random.nextBoolean() ? 1 : 0.5)),
    /** The worker's node crashes, and takes the only replicas of some checkpoints with it. */
    CRASH_AND_CHECKPOINTS_DELETED((world, worker, outage) -> {
        world.store.loseFiles(0.3);
        worker.node.crash(atLeast(outage));
    }),

    FAILOVER_FOLDER_BROKEN((world, worker, outage) -> world.failover.breakFor(outage)),
    FAILOVER_FOLDER_FULL((world, worker, outage) -> world.failover.fillFor(outage)),
    INPUT_REPLACED((world, worker, outage) ->
            world.replaceInput(TaskKey.map(world.random.nextInt(world.scenario.mapBytes.size())))),
    /** From now on each piece writes files of its own into the task's folder, which DistCp's mapper never does. */
    SIDE_FILES((world, worker, outage) -> world.writesSideFiles = world.scenario.map.code != JobScenario.Code.COPYING),
    /** From now on the job's mapper takes 8 s to set up. */
    COSTLY_SETUP((world, worker, outage) -> world.setupMillis = 8000),

    /** From now on a resumable task takes half a second to save its state. */
    LARGE_STATE((world, worker, outage) -> world.stateSavingMillis = 500),

    STATE_NOT_SAVED((world, worker, outage) -> world.stateCannotBeSaved = true),

    /** The worker's node crashes, and from now on no state can be restored. */
    STATE_NOT_RESTORED((world, worker, outage) -> {
        world.stateCannotBeRestored = true;
        worker.node.crash(atLeast(outage));
    });

    private interface Action {
        void strike(World world, SimulatedWorker worker, Duration outage);
    }

    private final Action action;

    SimulatedFault(Action action) {
        this.action = action;
    }

    /** {@code outage} is for how long the fault lasts, if it is one that ends. */
    public void strike(World world, SimulatedWorker worker, Duration outage) {
        action.strike(world, worker, outage);
    }

    /** No machine is back in less than a few seconds. */
    private static Duration atLeast(Duration outage) {
        return Duration.ofMillis(Math.max(6000, outage.toMillis()));
    }
}
