package org.understudy.sandbox.fault;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.understudy.sandbox.Await;
import org.understudy.sandbox.cluster.Node;
import org.understudy.sandbox.cluster.ProcessCluster;
import org.understudy.sandbox.cluster.ProcessGroup;
import org.understudy.sandbox.job.Read;
import org.understudy.sandbox.job.ReadLog;

/** Breaks a cluster under its one paced job. The paced tasks' logs give the moment and the victim, on every engine alike. */
public final class FaultInjector {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(100);
    private static final Duration STILL_MAPPING = Duration.ofMillis(300);
    private static final Duration PAUSE = Duration.ofSeconds(2);
    private static final Duration DRAIN_NOTICE = Duration.ofSeconds(15);
    private static final Duration SUCCESSOR_HEAD_START = Duration.ofSeconds(3);

    private final ProcessCluster cluster;
    private final ReadLog log;
    private final long inputBytes;
    private final Set<String> sparedNodes;
    private final BooleanSupplier jobIsRunning;
    private final List<Injection> injections = new ArrayList<>();

    public FaultInjector(
            ProcessCluster cluster,
            ReadLog log,
            long inputBytes,
            Set<String> sparedNodes,
            BooleanSupplier jobIsRunning) {
        this.cluster = cluster;
        this.log = log;
        this.inputBytes = inputBytes;
        this.sparedNodes = sparedNodes;
        this.jobIsRunning = jobIsRunning;
    }

    /** Waits for the fault's moment and injects it. Empty if the job ended first. */
    public Optional<Injection> inject(Fault fault) throws IOException {
        while (jobIsRunning.getAsBoolean()) {
            log.refresh();
            if (log.bytesCovered() >= fault.atFraction() * inputBytes) {
                Optional<Node> victim = victim(fault.kind());
                if (victim.isPresent()) {
                    return strike(fault.kind(), victim.get());
                }
            }
            Await.sleep(POLL_INTERVAL);
        }
        return Optional.empty();
    }

    private Optional<Node> victim(Fault.Kind kind) throws IOException {
        return switch (kind) {
            case CRASH, FREEZE, DRAIN, PAUSE -> mappingNode();
            case SUCCESSOR_CRASH -> successor();
            case MASTER_NODE_CRASH, MASTER_NODE_FREEZE, MASTER_PAUSE -> Optional.of(cluster.masterNode(application()));
        };
    }

    private Optional<Node> mappingNode() throws IOException {
        List<String> mapping = log.nodesReadingSince(System.currentTimeMillis() - STILL_MAPPING.toMillis());
        if (mapping.isEmpty()) {
            return Optional.empty();
        }
        String master = cluster.masterNode(application()).name();
        return mapping.stream()
                .filter(node -> !node.equals(master) && !sparedNodes.contains(node))
                .findFirst()
                .map(cluster::node);
    }

    private Optional<Node> successor() {
        Injection previous = injections.get(injections.size() - 1);
        Read lost = log.lastStretchOf(previous.node());
        return log.reads().stream()
                .filter(read -> read.atEpochMs() > previous.atEpochMs() && read.overlaps(lost))
                .map(Read::node)
                .filter(node -> !node.equals(previous.node()))
                .findFirst()
                .map(cluster::node);
    }

    private Optional<Injection> strike(Fault.Kind kind, Node node) throws IOException {
        if (kind == Fault.Kind.DRAIN) {
            node.decommission(DRAIN_NOTICE);
            Await.sleep(DRAIN_NOTICE);
        } else if (kind == Fault.Kind.SUCCESSOR_CRASH) {
            Await.sleep(SUCCESSOR_HEAD_START);
            if (!jobIsRunning.getAsBoolean()) {
                return Optional.empty();
            }
        }
        ProcessGroup target = kind == Fault.Kind.MASTER_PAUSE ? cluster.master(application()) : node;
        Injection injection = new Injection(kind, node.name(), System.currentTimeMillis());
        switch (kind) {
            case CRASH, DRAIN, SUCCESSOR_CRASH, MASTER_NODE_CRASH -> target.kill();
            case FREEZE, MASTER_NODE_FREEZE -> target.freeze();
            case PAUSE, MASTER_PAUSE -> {
                target.freeze();
                Await.sleep(PAUSE);
                target.thaw();
            }
        }
        injections.add(injection);
        return Optional.of(injection);
    }

    private ApplicationId application() throws IOException {
        return cluster.latestApplication().orElseThrow();
    }
}
