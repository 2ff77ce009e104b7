package org.understudy.runtime.protocol;

import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a master has a worker do. Each {@code task} is the stock task of an attempt. */
public sealed interface Command extends Serializable {
    /**
     * Runs an attempt as stock Hadoop would.
     *
     * @param saveAs the piece as which a map's output is saved, if it is
     * @param digested whether the master needs a {@link MapDigest} of its records
     * @param inputFiles the files of a map's split, if the master needs a {@link MapDigest} at all
     * @param cuttableBytes the size of a map that could have been cut
     */
    record RunWhole(
            Wire.Packed task,
            boolean map,
            @Nullable Long saveAs,
            boolean digested,
            @Nullable List<String> inputFiles,
            @Nullable Long cuttableBytes)
            implements Command {}

    /** {@code atHome}: this worker will assemble the task, so it keeps the output after saving it. {@code versions}: those of a map's files that its other pieces have read, by file number. */
    record RunPiece(
            Wire.Packed task,
            boolean map,
            long piece,
            long start,
            long end,
            Duration limit,
            boolean save,
            boolean atHome,
            boolean digested,
            Map<Integer, FileVersion> versions)
            implements Command {}

    record ExtendPiece(long piece, long end) implements Command {}

    record EndPiece(long piece) implements Command {}

    /** Fetches a reduce's partition and holds it. {@code number} is negative, and unique to this shuffle. */
    record Shuffle(Wire.Packed task, int number, boolean atHome) implements Command {}

    /** Merges the pieces of a map that has reduces. */
    record Assemble(Wire.Packed task, List<Part> parts) implements Command {}

    /**
     * Writes the pieces to the task's output file and commits it.
     *
     * @param restFrom where the held partition's input that no piece covers starts, if there is any
     * @param progress what Hadoop has been told of the attempt so far
     */
    record Stitch(
            Wire.Packed task,
            boolean map,
            List<Part> parts,
            @Nullable Long restFrom,
            float progress) implements Command {}

    /** The gate's permit to write these pieces, which the worker offered, into one file. */
    record Save(List<Long> pieces, String file) implements Command {}

    record SkipSave(long piece) implements Command {}

    /** Offers once more a piece that was not saved. */
    record OfferAgain(long piece) implements Command {}

    /** Copies a finished map's output from the shuffle service at {@code address}, and offers it as that piece. */
    record FetchOutput(long piece, String address, String attempt) implements Command {}

    /** A permit to copy these checkpoints into one file. */
    record Compact(List<Checkpoint> checkpoints, String file) implements Command {}

    record Part(long piece, @Nullable Checkpoint checkpoint, Wire.Packed counters) implements Serializable {}
}
