package org.understudy.runtime.protocol;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;

/** What a worker tells its master. A whole attempt reports its end through Hadoop's own umbilical instead. */
public sealed interface Report extends Serializable {
    record PieceFinished(
            long end, Duration fixedCost, Duration communication, Duration computation, Wire.Packed counters)
            implements Report {}

    record PieceSaved(long piece, Checkpoint checkpoint, Duration took) implements Report {}

    record PieceNotSaved(long piece, String reason, boolean storeFull) implements Report {}

    /** {@code counters} are those of the merge alone. */
    record Assembled(Wire.Packed counters) implements Report {}

    record Unreadable(List<Long> pieces, String reason) implements Report {}

    /** The piece in hand wrote files for the committer, which only a whole attempt can commit. */
    record SideFiles() implements Report {}

    /** The piece or assembly in hand threw. */
    record Failed(String diagnostics) implements Report {}
}
