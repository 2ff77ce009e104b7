package org.understudy.runtime.store;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.hadoop.util.Progressable;

/** Abandons a write to the store that has stopped moving, where HDFS would wait for minutes. */
public final class WatchedWrites {
    /** Longer than a verdict takes, which frees the write by itself; this is for DataNodes that the job does not watch. */
    private static final Duration STUCK_AFTER = Duration.ofSeconds(6);

    private static final ExecutorService WRITERS = Executors.newCachedThreadPool(Daemons.named("write"));

    private WatchedWrites() {}

    public interface Write<T> {
        T run(Progressable progress) throws IOException;
    }

    public static <T> T run(Write<T> write) throws IOException {
        AtomicBoolean moved = new AtomicBoolean();
        Future<T> result = WRITERS.submit(() -> write.run(() -> moved.set(true)));
        while (true) {
            try {
                return result.get(STUCK_AFTER.toMillis(), TimeUnit.MILLISECONDS);
            } catch (TimeoutException e) {
                if (!moved.getAndSet(false)) {
                    result.cancel(true);
                    throw new IOException("The write was stuck, and is abandoned", e);
                }
            } catch (ExecutionException | InterruptedException e) {
                throw new IOException(e);
            }
        }
    }
}
