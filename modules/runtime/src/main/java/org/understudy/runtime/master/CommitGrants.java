package org.understudy.runtime.master;

import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.understudy.core.detect.ProbeResult;
import org.understudy.core.job.NodeName;
import org.understudy.runtime.protocol.NodeProbe;

/**
 * Carries the permission to commit across masters. A worker that froze with it in hand would, on thawing, delete its
 * replacement's file. So each grant is noted, and the next master grants none for that task until the old worker must
 * be gone: its NodeManager refuses, or has been awake long enough to have ended it, or Hadoop's timeout has passed.
 */
final class CommitGrants {
    private final Succession succession;
    private final Duration commitWindow;
    private final Duration taskTimeout;
    private final Instant started = Instant.now();
    private final Map<TaskAttemptID, NodeName> open = new ConcurrentHashMap<>();
    private final Map<NodeName, Instant> lastSilent = new ConcurrentHashMap<>();

    CommitGrants(Succession succession, Duration commitWindow, Duration taskTimeout) {
        this.succession = succession;
        this.commitWindow = commitWindow;
        this.taskTimeout = taskTimeout;
    }

    /** Whether a worker of an earlier master may yet commit this attempt's task. It may take seconds to tell. */
    boolean isContested(TaskAttemptID attempt) {
        return Duration.between(started, Instant.now()).compareTo(taskTimeout) < 0
                && succession.awaitLegacy().grants().entrySet().stream()
                        .filter(grant -> TaskAttemptID.forName(grant.getKey())
                                .getTaskID()
                                .equals(attempt.getTaskID()))
                        .anyMatch(grant -> mayHoldOldWorker(grant.getValue()));
    }

    /** Before the attempt can hear yes. */
    void granted(TaskAttemptID attempt, NodeName node) {
        if (open.put(attempt, node) == null) {
            succession.note(folder -> folder.noteGrant(attempt.toString(), node));
        }
    }

    void ended(TaskAttemptID attempt) {
        NodeName node = open.remove(attempt);
        if (node != null) {
            succession.noteLater(folder -> folder.dropGrant(attempt.toString(), node));
        }
    }

    private boolean mayHoldOldWorker(NodeName node) {
        ProbeResult result = NodeProbe.probe(node);
        if (result == ProbeResult.UNANSWERED) {
            lastSilent.put(node, Instant.now());
        }
        return result != ProbeResult.REFUSED
                && !lastSilent.getOrDefault(node, started).plus(commitWindow).isBefore(Instant.now());
    }
}
