package org.understudy.runtime.worker;

import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.yarn.ContainerLogAppender;
import org.apache.hadoop.yarn.ContainerRollingLogAppender;
import org.apache.log4j.Appender;
import org.apache.log4j.LogManager;
import org.jspecify.annotations.Nullable;

/**
 * A log for each attempt in a JVM that works for several. The first has the container's {@code syslog}, as on stock
 * Hadoop; each later one has {@code syslog_<attempt>} beside it, under the same size limits.
 */
final class AttemptLog {
    private static final String SYSLOG = "syslog";

    private @Nullable TaskAttemptID first;
    private @Nullable TaskAttemptID current;

    void switchTo(TaskAttemptID attempt) {
        if (first == null) {
            first = attempt;
            current = attempt;
        }
        if (attempt.equals(current)) {
            return;
        }
        current = attempt;
        String file = attempt.equals(first) ? SYSLOG : SYSLOG + "_" + attempt;
        Appender plain = LogManager.getRootLogger().getAppender("CLA");
        Appender rolling = LogManager.getRootLogger().getAppender("CRLA");
        if (plain instanceof ContainerLogAppender appender && appender.getTotalLogFileSize() == 0) {
            // With a size limit this appender keeps the JVM's last lines in memory, and cannot change its file.
            appender.setContainerLogFile(file);
            appender.activateOptions();
        } else if (rolling instanceof ContainerRollingLogAppender appender) {
            appender.setContainerLogFile(file);
            appender.activateOptions();
        }
    }
}
