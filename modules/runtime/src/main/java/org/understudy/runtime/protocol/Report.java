package org.understudy.runtime.protocol;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;

/** What a worker tells its master. A whole attempt reports its end through Hadoop's own umbilical instead. */
public sealed interface Report extends Serializable {
    /** {@code digest} is the piece's part of its map's {@link MapDigest}, if one was asked for. */
    record PieceFinished(
            long end,
            Duration fixedCost,
            Duration setupCost,
            Duration communication,
            Duration computation,
            Wire.Packed counters,
            OutputDigest digest)
            implements Report {}

    /** What a map's running piece says of its input. It comes before the piece's end. */
    sealed interface OfInput extends Report {}

    /** The piece has read these versions, by file number. */
    record InputRead(Map<Integer, FileVersion> files) implements OfInput {}

    /** The piece could not read this file, and has left records out. {@code versionKnown}: it knew which to read. */
    record InputUnavailable(int file, boolean versionKnown, String reason) implements OfInput {}

    /** The worker now holds a reduce's partition. */
    record Shuffled(long bytes, long fingerprint) implements Report {}

    /** The worker keeps the piece's output until it is told to save or skip it. */
    record SaveOffered(long piece, long bytes, Duration work) implements Report {}

    /** The new places of the checkpoints, in order, or none if they could not be joined. */
    record Compacted(List<Checkpoint> checkpoints) implements Report {}

    /** The places of the pieces that it had a permit for, in order. */
    record Saved(List<Checkpoint> checkpoints, Duration took) implements Report {}

    record NotSaved(String reason, boolean storeFull) implements Report {}

    record NotOffered(long piece) implements Report {}

    /** {@code counters} are those of the whole task. */
    record Assembled(Wire.Packed counters) implements Report {}

    record Unreadable(List<Long> pieces, String reason) implements Report {}

    /** The piece in hand wrote files for the committer, which only a whole attempt can commit. */
    record SideFiles() implements Report {}

    /** The piece or assembly in hand threw. */
    record Failed(String diagnostics) implements Report {}
}
