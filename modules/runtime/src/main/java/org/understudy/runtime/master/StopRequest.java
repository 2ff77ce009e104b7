package org.understudy.runtime.master;

import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Asks a NodeManager to stop one worker, and asks again while the call fails: a failed call has stopped nothing. */
final class StopRequest {
    private static final Logger LOG = LoggerFactory.getLogger(StopRequest.class);
    private static final Duration RETRY_INTERVAL = Duration.ofSeconds(1);

    private final String worker;
    private final Supplier<CompletableFuture<?>> call;
    private final BooleanSupplier nodeProvenDead;
    private final Executor loop;

    /** {@code call} and {@code nodeProvenDead} are used only on {@code loop}. */
    StopRequest(String worker, Supplier<CompletableFuture<?>> call, BooleanSupplier nodeProvenDead, Executor loop) {
        this.worker = worker;
        this.call = call;
        this.nodeProvenDead = nodeProvenDead;
        this.loop = loop;
    }

    /** Completes {@code stopped} when a call succeeds or the node is proven dead, and at the latest after {@code timeout}. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void complete(CompletableFuture<Void> stopped, Duration timeout) {
        stopped.completeOnTimeout(null, timeout.toMillis(), TimeUnit.MILLISECONDS);
        ask(stopped, true);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void ask(CompletableFuture<Void> stopped, boolean first) {
        if (!first && nodeProvenDead.getAsBoolean()) {
            stopped.complete(null);
        }
        if (stopped.isDone()) {
            return;
        }
        call.get().whenComplete((response, failure) -> {
            if (failure == null) {
                stopped.complete(null);
                return;
            }
            if (first) {
                LOG.info("Could not ask for {} to be stopped, and will ask again: {}", worker, failure.toString());
            }
            CompletableFuture.delayedExecutor(RETRY_INTERVAL.toMillis(), TimeUnit.MILLISECONDS, loop)
                    .execute(() -> ask(stopped, false));
        });
    }
}
