package org.understudy.runtime.master;

import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.understudy.runtime.protocol.Checkpoint;
import org.understudy.runtime.protocol.Command;
import org.understudy.runtime.protocol.Wire;

/** Each finished piece's counters and checkpoint. The ledger says which pieces count, and so each is counted once. */
final class PieceResults {
    /** Levels, not amounts: a task has the highest of its pieces'. */
    private static final List<TaskCounter> GAUGES = List.of(
            TaskCounter.SPLIT_RAW_BYTES,
            TaskCounter.PHYSICAL_MEMORY_BYTES,
            TaskCounter.VIRTUAL_MEMORY_BYTES,
            TaskCounter.COMMITTED_HEAP_BYTES);

    private final Map<Long, Wire.Packed> counters = new HashMap<>();
    private final Map<Long, Checkpoint> checkpoints = new HashMap<>();
    private volatile long savedBytes;
    private volatile long savedFiles;

    void finished(long piece, Wire.Packed pieceCounters) {
        counters.put(piece, pieceCounters);
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Only the loop writes.
    void saved(long piece, Checkpoint checkpoint) {
        checkpoints.put(piece, checkpoint);
        savedBytes += checkpoint.bytes();
        savedFiles++;
    }

    long savedBytes() {
        return savedBytes;
    }

    long savedFiles() {
        return savedFiles;
    }

    List<Command.Part> parts(List<Long> pieces) {
        return pieces.stream()
                .map(piece -> new Command.Part(piece, checkpoints.get(piece)))
                .toList();
    }

    /** The counters of a task that was assembled from these pieces. */
    Counters total(List<Long> pieces, Wire.Packed assembly) {
        Counters total = new Counters();
        Map<TaskCounter, Long> highest = new EnumMap<>(TaskCounter.class);
        for (long piece : pieces) {
            Counters own = Objects.requireNonNull(counters.get(piece)).unpackInto(new Counters());
            total.incrAllCounters(own);
            GAUGES.forEach(gauge -> highest.merge(gauge, own.findCounter(gauge).getValue(), Math::max));
        }
        highest.forEach((gauge, value) -> total.findCounter(gauge).setValue(value));
        // The assembly gives the size of the whole output, in place of the pieces'.
        total.findCounter(TaskCounter.MAP_OUTPUT_MATERIALIZED_BYTES).setValue(0);
        total.incrAllCounters(assembly.unpackInto(new Counters()));
        return total;
    }
}
