package org.understudy.runtime.protocol;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a master has a worker do. Each {@code task} is the stock task of an attempt. */
public sealed interface Command extends Serializable {
    /** {@code saveAs} is the piece as which a map's output is saved, if it is. */
    record RunWhole(Wire.Packed task, boolean map, @Nullable Long saveAs) implements Command {}

    /** {@code atHome}: this worker will assemble the task, so it keeps the output after saving it. */
    record RunPiece(Wire.Packed task, long piece, long start, long end, Duration limit, boolean save, boolean atHome)
            implements Command {}

    record EndPiece(long piece) implements Command {}

    record Assemble(Wire.Packed task, List<Part> parts) implements Command {}

    record Part(long piece, @Nullable Checkpoint checkpoint) implements Serializable {}
}
