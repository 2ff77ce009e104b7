package org.understudy.runtime.store;

import java.util.concurrent.ThreadFactory;
import org.apache.commons.lang3.concurrent.BasicThreadFactory;

/** Threads that never keep a JVM from ending. */
public final class Daemons {
    private Daemons() {}

    public static ThreadFactory named(String name) {
        return new BasicThreadFactory.Builder()
                .namingPattern("understudy-" + name + "-%d")
                .daemon(true)
                .build();
    }
}
