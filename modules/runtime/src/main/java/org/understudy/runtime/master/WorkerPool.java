package org.understudy.runtime.master;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.yarn.api.records.Container;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.core.detect.FaultDetector;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.WorkerName;

/** The containers that the job holds, and the two ways in which it lets one go. */
final class WorkerPool {
    private static final Logger LOG = LoggerFactory.getLogger(WorkerPool.class);

    /** Time for a dismissed JVM's shutdown hooks. */
    private static final Duration TIME_TO_EXIT = Duration.ofSeconds(10);

    private final Map<WorkerName, RemoteWorker> workers = new ConcurrentHashMap<>();
    private final ControlLoop loop;
    private final ResourceManagerLink resourceManager;
    private final WorkerLauncher launcher;
    private final FaultDetector detector;
    private final JobJournal journal;

    WorkerPool(HadoopServices hadoop, WorkerLauncher launcher, FaultDetector detector, JobJournal journal) {
        this.loop = hadoop.loop();
        this.resourceManager = hadoop.resourceManager();
        this.launcher = launcher;
        this.detector = detector;
        this.journal = journal;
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

    int size() {
        return workers.size();
    }

    /** Lets an idle worker exit in good order, as a stock task's JVM does. */
    void dismiss(RemoteWorker worker, String reason) {
        if (!worker.ready) {
            fence(worker, reason, false);
            return;
        }
        retire(worker, RemoteWorker.Standing.DISMISSED, reason);
    }

    /** From now on nothing that the worker says counts. It halts on hearing so, and we wait for nobody. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void fence(RemoteWorker worker, String reason, boolean dumpThreads) {
        // Halting at once would come before the dump of its threads.
        retire(worker, dumpThreads ? RemoteWorker.Standing.DISMISSED : RemoteWorker.Standing.FENCED, reason);
        if (!dumpThreads) {
            giveBack(worker);
        }
        if (!worker.stopped.isDone()) {
            launcher.stop(worker.container, dumpThreads).whenComplete((response, failure) -> {
                if (failure != null) {
                    LOG.info("Could not ask {} to stop {}: {}", worker.node, worker.name, failure.toString());
                }
                worker.stopped.complete(null);
            });
        }
    }

    void exited(RemoteWorker worker) {
        worker.stopped.complete(null);
        if (!worker.inService()) {
            workers.remove(worker.name);
        }
    }

    void releaseLingering() {
        for (RemoteWorker worker : workers.values()) {
            if (!worker.inService() && worker.since.plus(TIME_TO_EXIT).isBefore(loop.now())) {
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
