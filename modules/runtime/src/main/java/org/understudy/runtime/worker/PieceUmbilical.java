package org.understudy.runtime.worker;

import java.lang.reflect.Proxy;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.apache.hadoop.mapred.AMFeedback;
import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.TaskStatus;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.jspecify.annotations.Nullable;
import org.understudy.runtime.protocol.Report;

/** Plays the master to a stock task that runs as a piece: it takes the counters, and never lets it commit. */
final class PieceUmbilical {
    private final AtomicLong statusUpdates = new AtomicLong();
    private final Consumer<Report> master;
    private volatile Counters counters = new Counters();

    PieceUmbilical(Consumer<Report> master) {
        this.master = master;
    }

    /** A proxy, because some of the protocol's parameter types are not public. */
    TaskUmbilicalProtocol asProtocol() {
        return (TaskUmbilicalProtocol) Proxy.newProxyInstance(
                TaskUmbilicalProtocol.class.getClassLoader(),
                new Class<?>[] {TaskUmbilicalProtocol.class},
                (proxy, method, arguments) -> answer(method.getName(), arguments));
    }

    Counters counters() {
        return counters;
    }

    /** Hadoop sends a status only when the task has shown progress. */
    long statusUpdates() {
        return statusUpdates.get();
    }

    private @Nullable Object answer(String method, Object[] arguments) {
        switch (method) {
            case "statusUpdate" -> {
                if (arguments[1] instanceof TaskStatus status) {
                    counters = status.getCounters();
                    statusUpdates.incrementAndGet();
                }
                AMFeedback feedback = new AMFeedback();
                feedback.setTaskFound(true);
                return feedback;
            }
            case "fatalError", "fsError" -> master.accept(new Report.Failed((String) arguments[1]));
            case "done", "reportDiagnosticInfo" -> {}
            default -> throw new IllegalStateException("A piece may not call " + method);
        }
        return null;
    }
}
