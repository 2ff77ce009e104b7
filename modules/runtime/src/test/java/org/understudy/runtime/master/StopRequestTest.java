package org.understudy.runtime.master;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class StopRequestTest {
    private final BlockingQueue<CompletableFuture<Void>> calls = new LinkedBlockingQueue<>();
    private final CompletableFuture<Void> stopped = new CompletableFuture<>();
    private volatile boolean provenDead;

    private final StopRequest request = new StopRequest(
            "a worker",
            () -> {
                CompletableFuture<Void> call = new CompletableFuture<>();
                calls.add(call);
                return call;
            },
            () -> provenDead,
            Runnable::run);

    @Test
    void aFailedCallStopsNothingAndIsMadeAgain() throws Exception {
        request.complete(stopped, Duration.ofHours(1));
        calls.take().completeExceptionally(new IOException("The NodeManager is frozen"));
        CompletableFuture<Void> second = calls.take();
        assertThat(stopped).isNotDone();

        second.complete(null);
        stopped.get();
    }

    @Test
    void proofOfTheNodesDeathEndsTheWait() throws Exception {
        request.complete(stopped, Duration.ofHours(1));
        provenDead = true;
        calls.take().completeExceptionally(new IOException("The NodeManager refuses"));

        stopped.get();
        assertThat(calls).isEmpty();
    }

    @Test
    void theTimeoutEndsTheWaitForACallThatNeverReturns() throws Exception {
        request.complete(stopped, Duration.ofMillis(1));

        stopped.get();
        assertThat(calls).noneMatch(CompletableFuture::isDone);
    }
}
