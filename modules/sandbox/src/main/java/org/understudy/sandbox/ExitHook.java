package org.understudy.sandbox;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.hadoop.util.ShutdownHookManager;

/** Cleans up when the JVM exits, on Ctrl-C too. Hooks run last armed first, like nested {@code try} blocks. */
public final class ExitHook {
    private static final AtomicInteger NEXT_PRIORITY = new AtomicInteger(1000);

    private final Runnable hook;

    public ExitHook(Closeable cleanUp) {
        hook = () -> {
            try {
                cleanUp.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        };
    }

    public void arm() {
        ShutdownHookManager.get().addShutdownHook(hook, NEXT_PRIORITY.incrementAndGet(), 1, TimeUnit.MINUTES);
    }

    public void disarm() {
        if (!ShutdownHookManager.get().isShutdownInProgress()) {
            ShutdownHookManager.get().removeShutdownHook(hook);
        }
    }
}
