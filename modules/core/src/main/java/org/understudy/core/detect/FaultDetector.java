package org.understudy.core.detect;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.understudy.core.detect.WatchedNode.Health;
import org.understudy.core.event.FaultEvent;
import org.understudy.core.event.JobEvent;
import org.understudy.core.event.LifeEvent;
import org.understudy.core.event.Wording;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.WorkerName;

/**
 * Decides which workers and nodes are dead. A worker that misses heartbeats is suspected, its node is probed, and a
 * silence that lasts too long ends in a verdict. This is the partitioning paper's fault tolerance daemon.
 *
 * <p>A node goes from alive to silent too long (nothing heard, probes unanswered) or proven dead (its port refuses, or
 * YARN says so), and back to alive when a probe is answered. Call {@link #tick} several times a second. A longer gap
 * means that the master itself paused, and does not count as silence. Nor does a silence that {@link LinkCheck} blames
 * on the master's own network link.
 */
public final class FaultDetector {
    private static final long LONGEST_TICK_MILLIS = 500;
    private static final long SHORTEST_SUSPICION_MILLIS = 1000;
    private static final int LARGEST_TIMEOUT_FACTOR = 64;

    /** A verdict on a silent node also needs a probe that has gone unanswered for this share of the timeout. */
    private static final double CONFIRMED_SHARE = 0.7;

    /**
     * A node with a silent shuffle port is excluded for this many timeouts. It is then used again, because the job may
     * have no other node.
     */
    private static final int SHUFFLE_EXCLUSION_FACTOR = 30;

    /** With more nodes than this, the detector checks them only twice a second. Workers then call once a second. */
    private static final int MOST_NODES_SCANNED_EACH_TICK = 1000;

    private static final long LARGE_JOB_SCAN_MILLIS = 450;

    private final DetectionTimeouts timeouts;
    private final Consumer<JobEvent> log;
    private final Map<NodeName, WatchedNode> nodes = new LinkedHashMap<>();
    private final Map<WorkerName, WatchedNode.Worker> workers = new HashMap<>();
    private final Set<NodeName> leaving = new HashSet<>();
    private final LinkCheck link;
    private final WorkerSilenceLimits workerLimits;
    private Function<WorkerName, Optional<TaskKey>> tasks = worker -> Optional.empty();
    private long lastTickAt;
    private long clockAtLastTick;
    private long lastScan;
    private boolean warnedOfUnsentProbes;
    private int epoch;
    private @Nullable NodeName ownNode;

    public FaultDetector(DetectionTimeouts timeouts, Instant now, Consumer<JobEvent> log) {
        this.timeouts = timeouts;
        this.log = log;
        this.link = new LinkCheck(timeouts);
        this.workerLimits = new WorkerSilenceLimits(timeouts.workerSilence());
        this.lastTickAt = now.toEpochMilli();
    }

    /**
     * Gives the time between a worker's heartbeats: one millisecond for each worker, but from 200 ms to 1 s. Up to a
     * thousand workers, the master thus gets at most a thousand heartbeats a second.
     */
    public Duration heartbeatInterval() {
        return Duration.ofMillis(Math.max(200, Math.min(1000, workers.size())));
    }

    /** Names the master's own node, which {@link LinkCheck} counts whether or not it has a worker. */
    public void runsOn(NodeName node) {
        ownNode = node;
    }

    /** Tells the detector how to find the task that a worker runs now, on which its limit of silence depends. */
    public void findTasksWith(Function<WorkerName, Optional<TaskKey>> finder) {
        tasks = finder;
    }

    /** A node stays watched after its workers end: it may hold map output, and it serves HDFS blocks. */
    public void watch(NodeName node, Instant now) {
        watched(node, now);
    }

    public void watch(WorkerName worker, NodeName node, Instant now) {
        WatchedNode.Worker watched = new WatchedNode.Worker(worker, watched(node, now), clock(now));
        watched.node.workers.add(watched);
        workers.put(worker, watched);
    }

    public void forget(WorkerName worker) {
        WatchedNode.Worker watched = workers.remove(worker);
        if (watched != null) {
            watched.node.workers.remove(watched);
        }
    }

    public boolean isSilent(WorkerName worker) {
        WatchedNode.Worker watched = workers.get(worker);
        return watched == null || watched.suspected;
    }

    /** Whether the worker has a verdict of its own, and has not called since. */
    public boolean isJudgedDead(WorkerName worker) {
        WatchedNode.Worker watched = workers.get(worker);
        return watched != null && watched.judged;
    }

    public boolean isProvenDead(NodeName name) {
        WatchedNode node = nodes.get(name);
        return node != null && node.health == Health.PROVEN_DEAD;
    }

    public boolean isWatched(NodeName name) {
        return nodes.containsKey(name);
    }

    /**
     * Marks a node whose removal is planned. Its end is detected as usual, but is not recorded as a verdict on the node
     * or its workers.
     */
    public void setLeaving(NodeName name, boolean planned) {
        if (planned) {
            leaving.add(name);
        } else {
            leaving.remove(name);
        }
    }

    public boolean isLeaving(NodeName name) {
        return leaving.contains(name);
    }

    public List<Finding> heard(WorkerName name, Instant now) {
        WatchedNode.Worker worker = workers.get(name);
        if (worker == null) {
            return List.of();
        }
        long silence = silenceSince(worker.lastHeard);
        worker.lastHeard = clock(now);
        worker.node.lastHeard = worker.lastHeard;
        if (!worker.suspected) {
            return List.of();
        }
        if (worker.judged) {
            log.accept(new FaultEvent.WrongVerdict(now.toEpochMilli(), worker.node.name.toString(), name.toString()));
        } else {
            workerLimits.resumed(tasks.apply(name), silence, clockAtLastTick);
        }
        worker.suspected = false;
        worker.judged = false;
        log.accept(new FaultEvent.SuspicionCleared(now.toEpochMilli(), worker.node.name.toString(), name.toString()));
        return List.of(new Finding.Suspected(name, false));
    }

    public List<Finding> probed(NodeName name, ProbeResult result, Instant now) {
        WatchedNode node = watched(name, now);
        node.probeInFlight = false;
        node.lastResult = result;
        node.unsentSince = result == ProbeResult.NOT_SENT ? Math.min(node.unsentSince, clock(now)) : WatchedNode.NEVER;
        return switch (result) {
            case ANSWERED -> answered(node, now);
            case REFUSED -> refused(node, now);
            case UNANSWERED -> List.of();
            case NOT_SENT -> notSent(node, now);
        };
    }

    /** Records that the ResourceManager has answered a heartbeat since the last {@link Finding.CallYarn}. */
    public void yarnAnswered(Instant now) {
        link.yarnAnswered(clock(now));
    }

    /**
     * Takes the result of a probe of the shuffle port. A node whose port stays silent is judged dead even if its
     * NodeManager answers, because no reduce can fetch its map output.
     */
    public List<Finding> shuffleProbed(NodeName name, ProbeResult result, Instant now) {
        WatchedNode node = watched(name, now);
        long clock = clock(now);
        if (result == ProbeResult.ANSWERED) {
            node.excludedUntil = 0;
        }
        if (!result.suggestsLoss()
                || node.health != Health.ALIVE
                || node.suspected
                || node.refusedSince != WatchedNode.NEVER) {
            node.shuffleSilentSince = WatchedNode.NEVER;
            return List.of();
        }
        node.shuffleSilentSince = Math.min(node.shuffleSilentSince, clock);
        long silence = clock - node.shuffleSilentSince;
        long limit = timeouts.workerSilence().toMillis() * node.timeoutFactor;
        long failing = nodes.values().stream()
                .filter(other -> other.shuffleSilentSince != WatchedNode.NEVER || other.excludedUntil > clock)
                .count();
        if (silence < limit || LinkCheck.isMost(failing, nodes.size())) {
            return List.of();
        }
        node.excludedUntil = clock + SHUFFLE_EXCLUSION_FACTOR * limit;
        return judge(node, Health.SILENT_TOO_LONG, "its shuffle port has not answered for " + seconds(silence), now);
    }

    /**
     * Takes YARN's report of a node. An unusable node is dead at once, and stays dead until YARN reports it as usable
     * and it answers a probe.
     */
    public List<Finding> yarnReported(NodeName name, boolean usable, String state, Instant now) {
        WatchedNode node = nodes.get(name);
        if (node == null) {
            return List.of();
        }
        node.unusableToYarn = !usable;
        return usable ? List.of() : judge(node, Health.PROVEN_DEAD, "YARN reports it as " + state, now);
    }

    /** Records a verdict on a worker, as when YARN has reported its end. */
    public void condemn(WorkerName worker, NodeName node, String evidence, Instant now) {
        if (!isLeaving(node)) {
            log.accept(new FaultEvent.WorkerVerdict(
                    now.toEpochMilli(), node.toString(), worker.toString(), evidence, ++epoch));
        }
    }

    public List<Finding> tick(Instant now) {
        clockAtLastTick = clock(now);
        lastTickAt = now.toEpochMilli();
        if (nodes.size() > MOST_NODES_SCANNED_EACH_TICK && clockAtLastTick < lastScan + LARGE_JOB_SCAN_MILLIS) {
            return List.of();
        }
        lastScan = clockAtLastTick;
        List<Finding> findings = new ArrayList<>();
        long suspectAfter =
                Math.max(SHORTEST_SUSPICION_MILLIS, 2 * heartbeatInterval().toMillis());
        List<WatchedNode> doubtful = new ArrayList<>();
        for (WatchedNode node : nodes.values()) {
            boolean silentWorker = suspectWorkers(node, suspectAfter, now, findings);
            probeIfDue(node, silentWorker, findings);
            if (node.health == Health.ALIVE) {
                suspectNode(node, now);
                if (node.isInDoubt()) {
                    doubtful.add(node);
                }
            }
        }
        if (link.review(nodes.values(), ownNode, clockAtLastTick, findings, text -> warn(text, now))) {
            doubtful.forEach(node -> judgeSilence(node, now, findings));
        }
        return findings;
    }

    private boolean suspectWorkers(WatchedNode node, long suspectAfter, Instant now, List<Finding> findings) {
        boolean any = false;
        for (WatchedNode.Worker worker : node.workers) {
            if (!worker.suspected && clockAtLastTick - worker.lastHeard >= suspectAfter) {
                worker.suspected = true;
                log.accept(new FaultEvent.Suspicion(now.toEpochMilli(), node.name.toString(), worker.name.toString()));
                findings.add(new Finding.Suspected(worker.name, true));
                node.lastProbe = Long.MIN_VALUE / 2;
            }
            any |= worker.suspected;
        }
        return any;
    }

    private void probeIfDue(WatchedNode node, boolean silentWorker, List<Finding> findings) {
        long interval = silentWorker ? 1000 : routineProbeMillis(node);
        if (!node.probeInFlight && clockAtLastTick - node.lastProbe >= interval) {
            node.probeInFlight = true;
            node.lastProbe = clockAtLastTick;
            node.unansweredSince = Math.min(node.unansweredSince, clockAtLastTick);
            findings.add(new Finding.Probe(node.name));
        }
    }

    /**
     * Each probe opens a connection. A node whose workers call needs fewer, because they fall silent when it does. It
     * still gets two in each timeout, so that {@link LinkCheck} finds all probes failing before any node is judged.
     */
    private long routineProbeMillis(WatchedNode node) {
        long usual = Math.max(1000, 2L * nodes.size());
        if (node.lastResult != ProbeResult.ANSWERED || !node.hasLiveWorker()) {
            return usual;
        }
        return Math.max(
                usual, Math.min(100L * nodes.size(), timeouts.workerSilence().toMillis() / 2));
    }

    private void suspectNode(WatchedNode node, Instant now) {
        if (!node.suspected && node.unansweredFor(clockAtLastTick) >= SHORTEST_SUSPICION_MILLIS) {
            node.suspected = true;
            log.accept(new FaultEvent.Suspicion(now.toEpochMilli(), node.name.toString(), null));
        }
    }

    private void judgeSilence(WatchedNode node, Instant now, List<Finding> findings) {
        long silence = silenceSince(node.lastHeard);
        long unanswered = Math.min(node.unansweredFor(clockAtLastTick), clockAtLastTick - link.probesCountFrom());
        long limit = timeouts.nodeSilence().toMillis() * node.timeoutFactor;
        boolean restarting = node.refusedSince != WatchedNode.NEVER;
        if (!restarting && silence >= limit && unanswered >= limit * CONFIRMED_SHARE) {
            findings.addAll(judge(node, Health.SILENT_TOO_LONG, "nothing heard from it for " + seconds(silence), now));
        } else if (!restarting
                && unanswered >= Math.max(limit, timeouts.workerSilence().toMillis() * node.timeoutFactor)) {
            String evidence = "its NodeManager has not answered for " + seconds(unanswered);
            findings.addAll(judge(node, Health.SILENT_TOO_LONG, evidence, now));
        } else if (restarting || !node.suspected || link.probesFail()) {
            judgeSilentWorkers(node, now, findings);
        }
    }

    private void judgeSilentWorkers(WatchedNode node, Instant now, List<Finding> findings) {
        for (WatchedNode.Worker worker : node.workers) {
            long silence = silenceSince(worker.lastHeard);
            Optional<TaskKey> task = tasks.apply(worker.name);
            if (!worker.judged && silence >= workerLimits.millis(task, clockAtLastTick)) {
                worker.judged = true;
                workerLimits.judged(task, clockAtLastTick);
                condemn(worker.name, node.name, "no heartbeat for " + seconds(silence), now);
                findings.add(new Finding.WorkerDead(worker.name));
            }
        }
    }

    private List<Finding> answered(WatchedNode node, Instant now) {
        node.lastHeard = clock(now);
        node.refusedSince = WatchedNode.NEVER;
        clearSuspicion(node, now);
        if (node.health == Health.ALIVE || node.unusableToYarn || node.lastHeard < node.excludedUntil) {
            return List.of();
        }
        if (node.health == Health.SILENT_TOO_LONG) {
            node.timeoutFactor = Math.min(LARGEST_TIMEOUT_FACTOR, 2 * node.timeoutFactor);
            // After an exclusion for the shuffle port, the NodeManager's answer does not prove the verdict wrong.
            if (!node.failureProven && node.excludedUntil == 0) {
                log.accept(new FaultEvent.WrongVerdict(now.toEpochMilli(), node.name.toString(), null));
            }
        }
        node.excludedUntil = 0;
        node.failureProven = false;
        node.health = Health.ALIVE;
        // Restart the workers' timeouts, so that those that survived the node's silence have time to call.
        node.workers.forEach(worker -> worker.lastHeard = node.lastHeard);
        log.accept(new FaultEvent.NodeReturned(now.toEpochMilli(), node.name.toString()));
        return List.of(new Finding.NodeBack(node.name));
    }

    /** Handles a probe that could not be sent. The node is not judged until one is, but its workers still are. */
    private List<Finding> notSent(WatchedNode node, Instant now) {
        clearSuspicion(node, now);
        if (!warnedOfUnsentProbes
                && clock(now) - node.unsentSince >= timeouts.nodeSilence().toMillis()) {
            warnedOfUnsentProbes = true;
            warn(
                    "the master cannot probe " + node.name + ", for want of its address or of a socket: it judges no"
                            + " node that it cannot probe",
                    now);
        }
        return List.of();
    }

    private void clearSuspicion(WatchedNode node, Instant now) {
        if (node.health == Health.ALIVE && node.suspected) {
            log.accept(new FaultEvent.SuspicionCleared(now.toEpochMilli(), node.name.toString(), null));
        }
        node.suspected = false;
        node.unansweredSince = WatchedNode.NEVER;
    }

    private List<Finding> refused(WatchedNode node, Instant now) {
        if (node.health == Health.SILENT_TOO_LONG) {
            noteProof(node, now);
        }
        node.refusedSince = Math.min(node.refusedSince, clock(now));
        // Do not wait for a restart if the node is being removed and has no worker: nobody will restart it.
        Duration grace = isLeaving(node.name) && node.workers.isEmpty() ? Duration.ZERO : timeouts.restartGrace();
        if (!grace.isZero() && (clock(now) - node.refusedSince < grace.toMillis() || node.hasLiveWorker())) {
            return List.of();
        }
        return judge(node, Health.PROVEN_DEAD, "its NodeManager refuses connections", now);
    }

    private List<Finding> judge(WatchedNode node, Health health, String evidence, Instant now) {
        if (node.health == health || node.health == Health.PROVEN_DEAD) {
            return List.of();
        }
        if (node.health == Health.ALIVE && isLeaving(node.name)) {
            log.accept(new FaultEvent.NodeLeft(now.toEpochMilli(), node.name.toString(), evidence));
        } else if (node.health == Health.ALIVE) {
            log.accept(new FaultEvent.Verdict(now.toEpochMilli(), node.name.toString(), evidence, ++epoch));
        }
        if (health == Health.PROVEN_DEAD) {
            noteProof(node, now);
        }
        node.health = health;
        return List.of(new Finding.NodeDead(node.name, health == Health.PROVEN_DEAD));
    }

    private void noteProof(WatchedNode node, Instant now) {
        if (!node.failureProven && !isLeaving(node.name)) {
            log.accept(new FaultEvent.DeathProven(now.toEpochMilli(), node.name.toString()));
        }
        node.failureProven = true;
    }

    private long silenceSince(long lastHeard) {
        return clockAtLastTick - Math.max(lastHeard, link.silenceCountsFrom());
    }

    private void warn(String text, Instant now) {
        log.accept(new LifeEvent.Warning(now.toEpochMilli(), text));
    }

    private WatchedNode watched(NodeName name, Instant now) {
        return nodes.computeIfAbsent(name, key -> new WatchedNode(key, clock(now)));
    }

    private long clock(Instant now) {
        return clockAtLastTick + Math.max(0, Math.min(now.toEpochMilli() - lastTickAt, LONGEST_TICK_MILLIS));
    }

    private static String seconds(long millis) {
        return Wording.seconds(millis / 1000.0);
    }
}
