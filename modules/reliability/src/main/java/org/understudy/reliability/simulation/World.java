package org.understudy.reliability.simulation;

import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SplittableRandom;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.WorkerName;
import org.understudy.core.schedule.Signal;

/** The simulated clock, the only source of chance, and the machines. */
final class World {
    static final double STEP_SECONDS = 0.1;

    final Scenario scenario;
    final SplittableRandom random;
    final List<Node> nodes = new ArrayList<>();
    /** The workers that the master has not fenced or released. */
    final Map<WorkerName, SimulatedWorker> workers = new LinkedHashMap<>();
    /** Signals on their way to the scheduler. */
    final Deque<Signal> inbox = new ArrayDeque<>();

    final Set<Long> checkpoints = new HashSet<>();
    boolean storeWorks = true;
    boolean copiesFail;
    double setupSeconds;
    long bytesAPiece = 100_000;
    double bytesRead;

    private final PriorityQueue<Timer> timers =
            new PriorityQueue<>(Comparator.comparingDouble(Timer::due).thenComparingLong(Timer::sequence));
    private long timersSet;
    private long steps;

    private record Timer(double due, long sequence, Runnable action) {}

    /** A machine with its NodeManager. */
    static final class Node {
        final NodeName name;
        final List<SimulatedWorker> containers = new ArrayList<>();
        double speed;
        boolean crashed;
        boolean judgedDead;
        boolean draining;
        double silentUntil;

        Node(NodeName name, double speed) {
            this.name = name;
            this.speed = speed;
        }

        void crash(World world, double outageSeconds) {
            crashed = true;
            containers.clear();
            world.after(outageSeconds, () -> crashed = false);
        }
    }

    World(Scenario scenario, long seed) {
        this.scenario = scenario;
        this.random = new SplittableRandom(seed);
        for (double speed : scenario.speeds()) {
            nodes.add(new Node(new NodeName(Scenario.host(nodes.size()), 8041), speed));
        }
    }

    double now() {
        return steps * STEP_SECONDS;
    }

    Instant instant() {
        return Instant.ofEpochMilli(Math.round(1000 * now()));
    }

    boolean isEvery(int period) {
        return steps % period == 0;
    }

    boolean responds(Node node) {
        return !node.crashed && now() >= node.silentUntil;
    }

    Node node(NodeName name) {
        return nodes.stream().filter(node -> node.name.equals(name)).findFirst().orElseThrow();
    }

    double between(double least, double most) {
        return random.nextDouble(least, most);
    }

    <T> T oneOf(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    void after(double seconds, Runnable action) {
        timers.add(new Timer(now() + seconds, timersSet++, action));
    }

    void step() {
        steps++;
        while (!timers.isEmpty() && timers.element().due() <= now()) {
            timers.remove().action().run();
        }
    }
}
