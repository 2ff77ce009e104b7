package org.understudy.runtime.worker;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.fs.ClusterStorageCapacityExceededException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.runtime.protocol.Checkpoint;
import org.understudy.runtime.protocol.Report;
import org.understudy.runtime.store.CheckpointStore;
import org.understudy.runtime.store.MapOutputFiles;

/** Saves finished output, in order, while the worker goes on. Whatever goes wrong here costs a checkpoint, no more. */
final class Saver {
    private static final Logger LOG = LoggerFactory.getLogger(Saver.class);
    private static final int TRIES = 3;

    /** Longer than a verdict takes, which frees the write by itself; this is for DataNodes that the job does not watch. */
    private static final Duration STUCK_AFTER = Duration.ofSeconds(6);

    private final ThreadFactory threads = new BasicThreadFactory.Builder()
            .namingPattern("understudy-saver-%d")
            .daemon(true)
            .build();
    private final ExecutorService inOrder = Executors.newSingleThreadExecutor(threads);
    private final ExecutorService writers = Executors.newCachedThreadPool(threads);
    private final CheckpointStore store;
    private final String worker;
    private final Consumer<Report> master;
    private volatile long allowance;

    Saver(CheckpointStore store, String worker, Consumer<Report> master) {
        this.store = store;
        this.worker = worker;
        this.master = master;
    }

    void allow(long bytes) {
        allowance = bytes;
    }

    /** The output may be moved or deleted as soon as this returns. */
    void save(long piece, Callable<MapOutputFiles> output, Runnable whenSaved) {
        try {
            MapOutputFiles linked = output.call().link(".saving");
            inOrder.execute(() -> {
                Report report = write(piece, linked);
                LocalPieces.discard(linked);
                master.accept(report);
                if (report instanceof Report.PieceSaved) {
                    whenSaved.run();
                }
            });
        } catch (Exception e) {
            master.accept(new Report.PieceNotSaved(piece, e.toString(), false));
        }
    }

    private Report write(long piece, MapOutputFiles output) {
        long started = System.nanoTime();
        String failure = "";
        for (int attempt = 1; attempt <= TRIES; attempt++) {
            try {
                if (output.bytes() > allowance) {
                    return new Report.PieceNotSaved(piece, "checkpoints may take a quarter of the free room", true);
                }
                Checkpoint checkpoint = writeUnlessStuck(worker + "-" + piece + "-" + attempt, output);
                return new Report.PieceSaved(piece, checkpoint, Duration.ofNanos(System.nanoTime() - started));
            } catch (IOException | ExecutionException | InterruptedException e) {
                LOG.warn("Could not save piece {}", piece, e);
                failure = ExceptionUtils.getRootCauseMessage(e)
                        .lines()
                        .findFirst()
                        .orElse("");
                if (ExceptionUtils.indexOfType(e, ClusterStorageCapacityExceededException.class) >= 0) {
                    return new Report.PieceNotSaved(piece, failure, true);
                }
            }
        }
        return new Report.PieceNotSaved(piece, failure, false);
    }

    private Checkpoint writeUnlessStuck(String name, MapOutputFiles output)
            throws IOException, ExecutionException, InterruptedException {
        AtomicBoolean moved = new AtomicBoolean();
        Future<Checkpoint> write = writers.submit(() -> store.save(name, output, () -> moved.set(true)));
        while (true) {
            try {
                return write.get(STUCK_AFTER.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                if (!moved.getAndSet(false)) {
                    write.cancel(true);
                    throw new IOException("The write was stuck, and is abandoned", e);
                }
            }
        }
    }
}
