package org.understudy.runtime.master;

import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.api.protocolrecords.AllocateResponse;
import org.apache.hadoop.yarn.api.records.Container;
import org.apache.hadoop.yarn.api.records.ContainerExitStatus;
import org.apache.hadoop.yarn.api.records.ContainerStatus;
import org.apache.hadoop.yarn.api.records.NodeReport;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.WorkerName;
import org.understudy.core.schedule.Demand;
import org.understudy.core.schedule.Signal;
import org.understudy.runtime.protocol.WorkerProtocol;

/** Follows each container from YARN's grant to its exit, and decides whose fault an exit was. */
final class Containers {
    private static final Set<Integer> NOT_THE_TASKS_DOING = Set.of(
            ContainerExitStatus.ABORTED,
            ContainerExitStatus.DISKS_FAILED,
            ContainerExitStatus.PREEMPTED,
            ContainerExitStatus.KILLED_BY_APPMASTER,
            ContainerExitStatus.KILLED_BY_RESOURCEMANAGER,
            ContainerExitStatus.KILLED_BY_CONTAINER_SCHEDULER);

    /** SIGKILL and SIGTERM, as a shell reports them. */
    private static final Set<Integer> SIGNALLED = Set.of(137, 143);

    private final HadoopServices hadoop;
    private final JobState state;
    private final Director director;
    private final Outcomes outcomes;
    private final WorkerLauncher launcher;
    private final FaultDaemon faults;
    private final TaskFailures failures;
    private final HostStanding hosts;
    private final OldWorkerJvm oldJvm;
    private final Drains drains;
    private final long startTimeoutMillis;
    private Instant lastAsked = Instant.EPOCH;

    Containers(
            JobFacts facts,
            HadoopServices hadoop,
            JobState state,
            Director director,
            Outcomes outcomes,
            WorkerLauncher launcher,
            FaultDaemon faults,
            TaskFailures failures,
            HostStanding hosts,
            Drains drains) {
        this.hadoop = hadoop;
        this.state = state;
        this.director = director;
        this.outcomes = outcomes;
        this.launcher = launcher;
        this.faults = faults;
        this.failures = failures;
        this.hosts = hosts;
        this.drains = drains;
        this.oldJvm = new OldWorkerJvm(hadoop.succession());
        this.startTimeoutMillis =
                facts.conf().getLong(MRJobConfig.TASK_STUCK_TIMEOUT_MS, MRJobConfig.DEFAULT_TASK_STUCK_TIMEOUT_MS);
    }

    void take(AllocateResponse response) {
        hosts.setClusterNodes(response.getNumClusterNodes());
        for (NodeReport report : response.getUpdatedNodes()) {
            drains.take(nodeOf(report), report);
            faults.act(state.detector()
                    .yarnReported(
                            nodeOf(report),
                            !report.getNodeState().isUnusable(),
                            report.getNodeState().name(),
                            hadoop.loop().now()));
        }
        response.getAllocatedContainers().forEach(this::granted);
        if (response.getPreemptionMessage() != null) {
            drains.take(response.getPreemptionMessage());
        }
        response.getCompletedContainersStatuses().forEach(this::exited);
        ask();
    }

    /** Passes the scheduler's demand on to YARN. Working it out looks at every worker, so a large job does it seldom. */
    void ask() {
        Duration interval = Duration.ofMillis(Math.min(1000, 2 * state.workers().size()));
        if (hadoop.loop().now().isBefore(lastAsked.plus(interval))) {
            return;
        }
        lastAsked = hadoop.loop().now();
        Demand demand = director.isActive() ? state.scheduler().demand() : Demand.NONE;
        Set<String> unwanted = new HashSet<>(hosts.blacklist());
        unwanted.addAll(demand.avoidedHosts());
        // A host's name would bar its other NodeManagers too. Where YARN names nodes without their ports this bars
        // nothing, and it may grant the room that a worker has just left, once, before it shrinks the node.
        Set<NodeName> draining = drains.nodes(hosts.deadNodes());
        draining.forEach(node -> unwanted.add(node.toString()));
        // YARN would hold a request back for a while, in the hope of room on a host that it names.
        Map<String, Integer> mapHosts = new HashMap<>(demand.mapHosts());
        mapHosts.keySet().removeAll(hosts.deadHosts());
        draining.forEach(node -> mapHosts.remove(node.host()));
        Demand reachable = new Demand(demand.mapWorkers(), demand.reduceWorkers(), mapHosts, demand.avoidedHosts());
        if (hadoop.resourceManager().asks().want(reachable, unwanted)) {
            hadoop.resourceManager().heartbeatNow();
        }
    }

    /** A worker takes work once it has called, and its NodeManager has told us the shuffle's port. */
    void heardFrom(RemoteWorker worker) {
        if (!worker.ready && worker.shufflePort >= 0) {
            worker.ready = true;
            oldJvm.started(worker.kind);
            state.detector().watch(worker.name, worker.node, hadoop.loop().now());
            drains.passOn();
            state.journal().accept(new LifeEvent.WorkerReady(state.journal().now(), worker.name.toString()));
            director.signal(new Signal.WorkerReady(worker.name));
        }
    }

    /** About once a second. */
    void review() {
        state.workers().releaseLingering();
        Set<String> barred = hosts.barredHosts();
        for (RemoteWorker worker : state.workers().inService()) {
            long age = Duration.between(worker.since, hadoop.loop().now()).toMillis();
            if (!worker.ready && startTimeoutMillis > 0 && age > startTimeoutMillis) {
                failed(worker, "The container did not start within " + startTimeoutMillis / 1000 + " s");
            } else if (barred.contains(worker.node.host())) {
                director.signal(new Signal.WorkerBarred(worker.name));
            }
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void granted(Container container) {
        hadoop.resourceManager().asks().seen(container);
        RemoteWorker worker = state.workers().add(container);
        worker.extra = state.workers().startingForAttempts(worker.kind)
                > state.roster().waitingOf(worker.kind);
        hosts.sawNode(worker.node);
        if (!director.isActive() || !hosts.isUsable(worker.node) || drains.covers(worker)) {
            worker.stopped.complete(null);
            state.workers().dismiss(worker, "it is not wanted there");
            return;
        }
        director.signal(new Signal.WorkerGranted(worker.name, worker.node, worker.kind));
        if (worker.inService()) {
            launcher.start(container, worker.kind)
                    .whenComplete((port, failure) -> hadoop.loop().execute(() -> {
                        if (failure == null) {
                            worker.shufflePort = port;
                        } else {
                            blameIfNodeLives(
                                    worker, "Container launch failed: " + ExceptionUtils.getStackTrace(failure));
                        }
                    }));
        }
    }

    private void exited(ContainerStatus status) {
        RemoteWorker worker =
                state.workers().find(new WorkerName(status.getContainerId().toString()));
        if (worker == null) {
            return;
        }
        state.workers().exited(worker);
        if (!worker.inService()) {
            return;
        }
        int code = status.getExitStatus();
        String evidence = code == ContainerExitStatus.PREEMPTED
                ? "YARN preempted its container"
                : "its container exited with code " + code;
        // A worker that has never reached the master has failed to start, and another may do no better there.
        boolean cutOff = worker.ready
                && code == WorkerProtocol.EXIT_CUT_OFF
                && status.getDiagnostics().contains(WorkerProtocol.CUT_OFF_MESSAGE);
        if (NOT_THE_TASKS_DOING.contains(code) || cutOff || (SIGNALLED.contains(code) && drains.covers(worker))) {
            lost(worker, evidence);
        } else if (SIGNALLED.contains(code) && worker.ready) {
            killedFromOutside(worker, evidence, status.getDiagnostics());
        } else {
            oldJvm.exited(worker.kind, status.getDiagnostics());
            blameIfNodeLives(worker, status.getDiagnostics());
        }
    }

    private void killedFromOutside(RemoteWorker worker, String evidence, String diagnostics) {
        faults.probe(worker.node, result -> {
            RemoteWorker.Assignment work = worker.assignment;
            if (worker.inService() && work != null && !result.suggestsLoss()) {
                failures.killed(worker, work, diagnostics, () -> lost(worker, evidence));
            } else {
                lost(worker, evidence);
            }
        });
    }

    private void lost(RemoteWorker worker, String evidence) {
        if (drains.covers(worker)) {
            director.lose(worker, evidence, false);
        } else if (worker.inService()) {
            state.detector()
                    .condemn(worker.name, worker.node, evidence, hadoop.loop().now());
            director.lose(worker, evidence, true);
        }
    }

    /** A dying node takes its containers with it, and that must not count against any task. */
    private void blameIfNodeLives(RemoteWorker worker, String diagnostics) {
        faults.probe(worker.node, result -> {
            if (result.suggestsLoss()) {
                lost(worker, "it ended, and its node does not answer");
            } else if (worker.inService()) {
                failed(worker, diagnostics);
            }
        });
    }

    private void failed(RemoteWorker worker, String diagnostics) {
        RemoteWorker.Assignment work = worker.assignment;
        if (work != null) {
            failures.exited(worker, work, diagnostics);
            return;
        }
        if (!worker.ready) {
            // Count the failed launch as an attempt, so that a bad JVM option fails the job. Stock Hadoop has one
            // container for each attempt, so a standby's launch counts only against its host.
            hosts.taskFailedOn(worker.node);
            state.roster()
                    .toBlame(worker.kind, state.workers().size())
                    .filter(attempt -> !worker.extra && state.attempts().isWaiting(attempt))
                    .ifPresent(attempt -> {
                        state.attempts().failToLaunch(attempt, worker, diagnostics);
                        outcomes.reconcile(attempt);
                    });
        }
        director.lose(worker, "its container failed", false);
    }

    private static NodeName nodeOf(NodeReport report) {
        return new NodeName(report.getNodeId().getHost(), report.getNodeId().getPort());
    }
}
