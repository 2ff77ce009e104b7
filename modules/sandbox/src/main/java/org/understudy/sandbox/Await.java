package org.understudy.sandbox;

import java.io.IOException;
import java.time.Duration;

/** Waits for something that gives no notice when it happens. */
public final class Await {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);

    /** A question that is asked again and again. */
    public interface Condition {
        boolean holds() throws IOException;
    }

    private Await() {}

    public static void until(String what, Duration limit, Condition condition) throws IOException {
        long start = System.nanoTime();
        while (!condition.holds()) {
            if (System.nanoTime() - start > limit.toNanos()) {
                throw new SandboxException("Waited " + limit.toSeconds() + " s in vain for " + what);
            }
            sleep(POLL_INTERVAL);
        }
    }

    public static void sleep(Duration duration) {
        try {
            Thread.sleep(duration.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new SandboxException("Interrupted");
        }
    }
}
