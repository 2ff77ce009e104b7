package org.understudy.core.control.state;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.understudy.core.control.port.ContainerPort;
import org.understudy.core.control.port.ControlSettings;
import org.understudy.core.control.port.Ports;
import org.understudy.core.detect.FaultDetector;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.TaskKind;
import org.understudy.core.job.WorkerName;
import org.understudy.core.schedule.Signal;

/**
 * The job's workers, from YARN's grant until their containers are gone. A worker leaves service in one of two ways: an
 * idle one is dismissed and exits in good order, and any other is fenced and halts.
 */
public final class WorkerRegistry {
    private static final Duration BETWEEN_STOP_CALLS = Duration.ofSeconds(1);

    private final ControlSettings settings;
    private final Ports ports;
    private final FaultDetector detector;
    private final SignalQueue signals;
    private final Map<WorkerName, ManagedWorker> serving = new LinkedHashMap<>();
    private final Map<NodeName, List<ManagedWorker>> servingByNode = new HashMap<>();

    /** The workers that are out of service and still hold their containers. */
    private final Map<WorkerName, ManagedWorker> exiting = new LinkedHashMap<>();

    /** The workers that are starting and were granted for a waiting attempt. */
    private final Map<TaskKind, Set<ManagedWorker>> startingForAttempts = new EnumMap<>(TaskKind.class);

    WorkerRegistry(ControlSettings settings, Ports ports, FaultDetector detector, SignalQueue signals) {
        this.settings = settings;
        this.ports = ports;
        this.detector = detector;
        this.signals = signals;
    }

    /** {@code waitingAttempts} counts those of the container's kind. */
    public ManagedWorker add(ContainerPort container, int waitingAttempts) {
        Set<ManagedWorker> starting = starting(container.kind());
        ManagedWorker worker = new ManagedWorker(container, starting.size() >= waitingAttempts, now());
        if (!worker.wasGrantedAsSpare()) {
            starting.add(worker);
        }
        serving.put(worker.name(), worker);
        servingByNode.computeIfAbsent(worker.node(), node -> new ArrayList<>(1)).add(worker);
        detector.watch(worker.node(), now());
        ports.log()
                .accept(new LifeEvent.WorkerGranted(
                        now().toEpochMilli(),
                        worker.name().toString(),
                        worker.node().toString()));
        return worker;
    }

    public void markReady(ManagedWorker worker) {
        worker.markReady();
        starting(worker.container().kind()).remove(worker);
        detector.watch(worker.name(), worker.node(), now());
        ports.log()
                .accept(new LifeEvent.WorkerReady(
                        now().toEpochMilli(), worker.name().toString()));
    }

    public @Nullable ManagedWorker inService(WorkerName name) {
        return serving.get(name);
    }

    public List<ManagedWorker> inService() {
        return List.copyOf(serving.values());
    }

    public List<ManagedWorker> on(NodeName node) {
        return List.copyOf(servingByNode.getOrDefault(node, List.of()));
    }

    /** Counts the containers that the job holds. */
    public int size() {
        return serving.size() + exiting.size();
    }

    /** Fences the worker and tells the scheduler. Only a {@code fault} opens a level of recovery. */
    public void lose(ManagedWorker worker, String reason, boolean fault) {
        lose(worker, reason, fault, false);
    }

    /** Does the same for a worker whose work hangs, and has its threads dumped into its log first. */
    public void loseHung(ManagedWorker worker, String reason, boolean fault) {
        lose(worker, reason, fault, true);
    }

    /** Dismisses a worker whose work has failed, so that its JVM ends as a failed task's does, and tells the scheduler. */
    public void loseAfterFailure(ManagedWorker worker, String reason) {
        if (worker.inService()) {
            worker.endAssignment();
            release(worker, reason);
            signals.send(new Signal.WorkerLost(worker.name(), false));
        }
    }

    /** Dismisses the worker if it is ready and idle, and fences it otherwise. The scheduler is not told. */
    public void release(ManagedWorker worker, String reason) {
        if (worker.isReady() && worker.assignment() == null) {
            leaveService(worker, reason);
            worker.container().dismiss(worker.ranMapForShuffle());
        } else {
            fence(worker, reason, false);
        }
    }

    /** Notes that a container has ended. Returns its worker if that was still in service, and null otherwise. */
    public @Nullable ManagedWorker exited(WorkerName name) {
        ManagedWorker worker = serving.containsKey(name) ? serving.get(name) : exiting.remove(name);
        if (worker != null) {
            worker.markStopped();
        }
        return serving.get(name);
    }

    /** Gives back the containers of workers that were dismissed long ago and have not exited. */
    public void releaseLingering() {
        Instant longAgo = now().minus(settings.timeouts().workerExit());
        exiting.values().stream()
                .filter(worker -> worker.since().isBefore(longAgo))
                .toList()
                .forEach(this::releaseContainer);
    }

    private void lose(ManagedWorker worker, String reason, boolean fault, boolean dumpThreads) {
        if (worker.inService()) {
            fence(worker, reason, dumpThreads);
            signals.send(new Signal.WorkerLost(worker.name(), fault));
        }
    }

    private void fence(ManagedWorker worker, String reason, boolean dumpThreads) {
        leaveService(worker, reason);
        if (dumpThreads) {
            // A worker that is told to halt would do so before its threads are dumped.
            worker.container().dismiss(false);
        } else {
            worker.container().fence();
            releaseContainer(worker);
        }
        if (!worker.isStopped()) {
            blockExclusiveTask(worker);
            ports.loop().after(settings.timeouts().fence(), worker::markStopped);
            askToStop(worker, dumpThreads);
        }
    }

    /** Keeps other workers off a task with exclusive pieces for as long as this one could still be at its records. */
    private void blockExclusiveTask(ManagedWorker worker) {
        Assignment work = worker.assignment();
        if (work != null && settings.hasExclusivePieces(work.task().kind())) {
            signals.send(new Signal.TaskBlocked(work.task(), true));
            worker.whenStopped(() -> signals.send(new Signal.TaskBlocked(work.task(), false)));
        }
    }

    /** Asks the NodeManager again and again, because a call that failed has stopped nothing. */
    private void askToStop(ManagedWorker worker, boolean dumpThreads) {
        worker.container().stop(dumpThreads, accepted -> {
            if (accepted) {
                worker.markStopped();
                return;
            }
            ports.loop().after(BETWEEN_STOP_CALLS, () -> {
                if (detector.isProvenDead(worker.node())) {
                    worker.markStopped();
                } else if (!worker.isStopped()) {
                    askToStop(worker, dumpThreads);
                }
            });
        });
    }

    private void leaveService(ManagedWorker worker, String reason) {
        worker.leaveService(now());
        serving.remove(worker.name());
        Objects.requireNonNull(servingByNode.get(worker.node())).remove(worker);
        starting(worker.container().kind()).remove(worker);
        exiting.put(worker.name(), worker);
        detector.forget(worker.name());
        ports.log()
                .accept(new LifeEvent.WorkerEnded(
                        now().toEpochMilli(), worker.name().toString(), reason));
    }

    private void releaseContainer(ManagedWorker worker) {
        exiting.remove(worker.name());
        worker.container().release();
    }

    private Set<ManagedWorker> starting(TaskKind kind) {
        return startingForAttempts.computeIfAbsent(kind, unused -> new HashSet<>());
    }

    private Instant now() {
        return ports.loop().now();
    }
}
