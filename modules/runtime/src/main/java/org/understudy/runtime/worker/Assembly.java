package org.understudy.runtime.worker;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.hadoop.hdfs.BlockMissingException;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.runtime.protocol.Checkpoint;
import org.understudy.runtime.protocol.Command;
import org.understudy.runtime.protocol.Heartbeat;
import org.understudy.runtime.protocol.Report;
import org.understudy.runtime.protocol.Wire;
import org.understudy.runtime.store.CheckpointStore;
import org.understudy.runtime.store.MapOutputFiles;

/** Turns a task's pieces, from this disk or from checkpoints, into the attempt's output where the shuffle serves it. */
final class Assembly implements Work {
    private static final Logger LOG = LoggerFactory.getLogger(Assembly.class);

    private final Command.Assemble command;
    private final TaskEnvironment environment;
    private final LocalPieces pieces;
    private final CheckpointStore store;
    private final MapTask task;
    private final AtomicLong pulse = new AtomicLong();

    Assembly(Command.Assemble command, TaskEnvironment environment, LocalPieces pieces, CheckpointStore store) {
        this.command = command;
        this.environment = environment;
        this.pieces = pieces;
        this.store = store;
        this.task = command.task().unpackInto(new MapTask());
    }

    @Override
    public Task task() {
        return task;
    }

    @Override
    public Optional<Report> run() throws Exception {
        JobConf conf = environment.prepare(task);
        Map<Long, MapOutputFiles> parts = new LinkedHashMap<>();
        List<Long> unreadable = new ArrayList<>();
        String reason = "";
        for (Command.Part part : command.parts()) {
            try {
                parts.put(part.piece(), fetch(part));
            } catch (IOException e) {
                LOG.warn("Piece {} of {} cannot be read", part.piece(), task.getTaskID(), e);
                unreadable.add(part.piece());
                reason = e instanceof BlockMissingException
                        ? "no node that holds it answers"
                        : String.valueOf(e.getMessage()).lines().findFirst().orElse("");
            }
        }
        if (!unreadable.isEmpty()) {
            parts.forEach(pieces::add);
            return Optional.of(new Report.Unreadable(unreadable, reason));
        }
        Counters counters = new Counters();
        MapOutputFiles output = join(List.copyOf(parts.values()), conf, counters);
        parts.values().forEach(LocalPieces::discard);
        // The NodeManager's group must be able to read what it serves.
        Files.setPosixFilePermissions(output.index(), PosixFilePermissions.fromString("rw-r-----"));
        Files.setPosixFilePermissions(output.data(), PosixFilePermissions.fromString("rw-r-----"));
        counters.findCounter(TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES).setValue(Files.size(output.data()));
        LOG.info("Assembled {} from {} pieces", task.getTaskID(), parts.size());
        return Optional.of(new Report.Assembled(new Wire.Packed(counters)));
    }

    @Override
    public Heartbeat.Activity activity(long number) {
        return new Heartbeat.Activity(number, -1, -1, pulse.get());
    }

    private MapOutputFiles fetch(Command.Part part) throws IOException {
        MapOutputFiles local = pieces.take(part.piece());
        if (local != null) {
            return local;
        }
        Checkpoint checkpoint = part.checkpoint();
        if (checkpoint == null) {
            throw new IOException("It is neither on this disk nor saved");
        }
        // Under a name of its own: the saver may still be reading, or deleting, this worker's first copy.
        MapOutputFiles restored = LocalPieces.toWrite(pieces.namesOf("restored_" + part.piece()), checkpoint.bytes());
        store.restore(checkpoint, restored, pulse::incrementAndGet);
        return restored;
    }

    private MapOutputFiles join(List<MapOutputFiles> parts, JobConf conf, Counters counters) throws Exception {
        long bytes = 0;
        for (MapOutputFiles part : parts) {
            bytes += part.bytes();
        }
        MapOutputFiles output = LocalPieces.toWrite(task.getMapOutputFile(), bytes);
        if (parts.size() == 1) {
            Files.move(parts.get(0).index(), output.index());
            Files.move(parts.get(0).data(), output.data());
        } else {
            new PieceMerger<>(task, conf, counters, pulse::incrementAndGet).merge(parts, output);
        }
        return output;
    }
}
