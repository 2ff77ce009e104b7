package org.understudy.simulation.invariant;

import java.util.List;
import java.util.Objects;
import org.understudy.core.control.port.AttemptPort;
import org.understudy.core.ledger.Compaction;
import org.understudy.core.protocol.Checkpoint;
import org.understudy.core.protocol.Command;
import org.understudy.simulation.model.Records;
import org.understudy.simulation.world.SimulatedMaster;
import org.understudy.simulation.world.SimulatedWork;
import org.understudy.simulation.world.World;

/**
 * Checkpoints take no more than their room, but for the few seconds that a master needs to delete unused files. A master
 * that cannot list the store cannot count its predecessors' files, so its successor may inherit more than the room.
 */
final class CheckpointsWithinTheirRoom extends Invariant {
    private static final int SECONDS_TO_DELETE = 10;

    private final World world;
    private int secondsOver;

    CheckpointsWithinTheirRoom(World world) {
        this.world = world;
    }

    @Override
    public String name() {
        return "checkpoints stay within their room";
    }

    @Override
    public void everySecond() {
        SimulatedMaster master = world.yarn.master();
        boolean canDelete = master.process.isRunning()
                && master.isCurrent()
                && master.hadoop.jobState() == AttemptPort.JobState.RUNNING
                && world.now() > master.startedAt() + world.scenario.commitWindow.toMillis()
                && !world.store.wasDamagedSince(master.startedAt());
        boolean over = canDelete
                && world.scenario.roomBytes < Long.MAX_VALUE
                && world.store.checkpointBytes() > Math.max(world.scenario.roomBytes, world.store.bytesAtLastListing());
        secondsOver = over ? secondsOver + 1 : 0;
        require(secondsOver <= SECONDS_TO_DELETE, "their bytes are over the limit", world.scenario.roomBytes);
    }

    /** Each worker that has helped may have saved a file while the last compaction ran. */
    @Override
    public void partsJoined(SimulatedWork work, List<Command.Part> parts, Records joined) {
        if (world.scenario.roomBytes == Long.MAX_VALUE && !world.store.wasDamagedSince(0) && !world.store.isFull()) {
            long files = parts.stream()
                    .map(Command.Part::checkpoint)
                    .filter(Objects::nonNull)
                    .map(Checkpoint::file)
                    .distinct()
                    .count();
            require(
                    files <= 2L * Compaction.MOST_FILES + (long) world.scenario.speeds.size() * world.scenario.slots,
                    "a task has too many files",
                    files);
        }
    }
}
