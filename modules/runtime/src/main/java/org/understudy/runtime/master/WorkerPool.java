package org.understudy.runtime.master;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.api.records.Container;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.core.detect.FaultDetector;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.TaskKind;
import org.understudy.core.job.WorkerName;

/** The containers that the job holds, and the two ways in which it lets one go. */
final class WorkerPool {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerPool.class);

    /** On stock Hadoop, a map's threads and shutdown hooks have at least the time that a reduce takes to start. */
    private static final Duration LONGEST_WAIT_FOR_EXIT = Duration.ofSeconds(5);

    /** A worker may take one heartbeat to hear of its dismissal. From then on it calls many times a second. */
    private static final Duration SILENCE_BEFORE_DISMISSAL = Duration.ofMillis(1200);

    private static final Duration SILENCE_AFTER_DISMISSAL = Duration.ofMillis(250);

    private final Map<WorkerName, RemoteWorker> workers = new ConcurrentHashMap<>();
    private final ControlLoop loop;
    private final ResourceManagerLink resourceManager;
    private final WorkerLauncher launcher;
    private final FaultDetector detector;
    private final JobJournal journal;
    private final Duration exitTimeout;

    WorkerPool(
            JobFacts facts,
            HadoopServices hadoop,
            WorkerLauncher launcher,
            FaultDetector detector,
            JobJournal journal) {
        this.loop = hadoop.loop();
        this.resourceManager = hadoop.resourceManager();
        this.launcher = launcher;
        this.detector = detector;
        this.journal = journal;
        this.exitTimeout = Duration.ofMillis(
                facts.conf().getLong(MRJobConfig.TASK_EXIT_TIMEOUT, MRJobConfig.TASK_EXIT_TIMEOUT_DEFAULT));
    }

    RemoteWorker add(Container container) {
        RemoteWorker worker = new RemoteWorker(container, loop.now());
        workers.put(worker.name, worker);
        detector.watch(worker.node, loop.now());
        journal.sawNode(worker.node);
        journal.accept(new LifeEvent.WorkerGranted(journal.now(), worker.name.toString(), worker.node.toString()));
        return worker;
    }

    /** Also one that has been dismissed and has yet to exit. */
    @Nullable
    RemoteWorker find(WorkerName name) {
        return workers.get(name);
    }

    @Nullable
    RemoteWorker inService(WorkerName name) {
        RemoteWorker worker = workers.get(name);
        return worker != null && worker.inService() ? worker : null;
    }

    List<RemoteWorker> inService() {
        return workers.values().stream().filter(RemoteWorker::inService).toList();
    }

    List<RemoteWorker> on(NodeName node) {
        return inService().stream().filter(worker -> worker.node.equals(node)).toList();
    }

    /** The workers of this kind that are starting and were granted for a waiting attempt. */
    long startingForAttempts(TaskKind kind) {
        return workers.values().stream()
                .filter(worker -> worker.inService() && !worker.ready && !worker.extra && worker.kind == kind)
                .count();
    }

    int size() {
        return workers.size();
    }

    /** Lets an idle worker exit in good order, as a stock task's JVM does. */
    void dismiss(RemoteWorker worker, String reason) {
        if (!worker.ready) {
            fence(worker, reason, false);
            return;
        }
        worker.dismissedAt = System.nanoTime();
        worker.exitingUntil = worker.dismissedAt + SILENCE_BEFORE_DISMISSAL.toNanos();
        retire(worker, RemoteWorker.Standing.DISMISSED, reason);
    }

    /** From any thread: a dismissed worker has called, so its JVM has not ended yet. */
    void stillExiting(RemoteWorker worker) {
        worker.exitingUntil = System.nanoTime() + SILENCE_AFTER_DISMISSAL.toNanos();
    }

    /**
     * At the job's end, gives the threads and shutdown hooks that maps left behind some time to finish. YARN kills every
     * container once the master has gone, and a reduce in a warm JVM may have left them no time at all.
     */
    void awaitExits() {
        try {
            while (workers.values().stream().anyMatch(WorkerPool::isExiting)) {
                Thread.sleep(20);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static boolean isExiting(RemoteWorker worker) {
        long now = System.nanoTime();
        return worker.ranMap
                && worker.standing == RemoteWorker.Standing.DISMISSED
                && worker.exitingUntil - now > 0
                && now - worker.dismissedAt < LONGEST_WAIT_FOR_EXIT.toNanos();
    }

    /** From now on nothing that the worker says counts. It halts on hearing so, and we wait for nobody. */
    void fence(RemoteWorker worker, String reason, boolean dumpThreads) {
        // Halting at once would come before the dump of its threads.
        retire(worker, dumpThreads ? RemoteWorker.Standing.DISMISSED : RemoteWorker.Standing.FENCED, reason);
        if (!dumpThreads) {
            giveBack(worker);
        }
        new StopRequest(
                        worker.name + " on " + worker.node,
                        () -> launcher.stop(worker.container, dumpThreads),
                        () -> detector.isProvenDead(worker.node),
                        loop)
                .complete(worker.stopped, HadoopTimeouts.task(resourceManager.getConfig()));
    }

    void exited(RemoteWorker worker) {
        worker.stopped.complete(null);
        if (!worker.inService()) {
            workers.remove(worker.name);
        }
    }

    void releaseLingering() {
        for (RemoteWorker worker : workers.values()) {
            if (!worker.inService() && worker.since.plus(exitTimeout).isBefore(loop.now())) {
                giveBack(worker);
            }
        }
    }

    private void retire(RemoteWorker worker, RemoteWorker.Standing standing, String reason) {
        LOG.info("{} on {} is {}: {}", worker.name, worker.node, standing, reason);
        worker.standing = standing;
        worker.since = loop.now();
        detector.forget(worker.name);
        journal.accept(new LifeEvent.WorkerEnded(journal.now(), worker.name.toString(), reason));
    }

    private void giveBack(RemoteWorker worker) {
        workers.remove(worker.name);
        resourceManager.asks().release(worker.container.getId());
        resourceManager.heartbeatNow();
    }
}
