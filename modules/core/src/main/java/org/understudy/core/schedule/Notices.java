package org.understudy.core.schedule;

import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.understudy.core.job.NodeName;

/** The nodes and workers that are known to be going, and when. */
final class Notices {
    /** The notice on one node. */
    static final class OnNode {
        final NodeName name;
        final double since;
        final double ends;
        /** The maps that have finished there. Some may be served elsewhere by now. */
        final Map<Task, Rescue> outputs = new LinkedHashMap<>();

        boolean lost;
        boolean cleared;

        OnNode(NodeName name, double since, double ends) {
            this.name = name;
            this.since = since;
            this.ends = ends;
        }

        boolean serves(Task task) {
            return task.done && task.output != null && task.output.node().equals(name);
        }
    }

    /** What has been tried for one map's output. */
    static final class Rescue {
        int fetches;
        double movedAt = Double.NEGATIVE_INFINITY;
    }

    final Map<NodeName, OnNode> nodes = new LinkedHashMap<>();
    /** With the time at which each one's notice ends. */
    final Map<Worker, Double> workers = new LinkedHashMap<>();

    /** Those that work on under their node's notice, as their work has nowhere else to go. */
    final Set<Worker> staying = new LinkedHashSet<>();

    boolean masterLeaving;

    boolean any() {
        return masterLeaving || !workers.isEmpty() || nodes.values().stream().anyMatch(node -> !node.lost);
    }

    boolean covers(Worker worker) {
        return workers.containsKey(worker);
    }

    /** Whether work may move to the worker and stay there. */
    boolean spares(Worker worker) {
        return !worker.isLeaving() && !worker.suspected && !nodes.containsKey(worker.node.name());
    }

    double end(Worker worker) {
        return workers.getOrDefault(worker, Double.POSITIVE_INFINITY);
    }

    /** Whether the task is a finished map whose output will go with its node. */
    boolean threatens(Task task) {
        OnNode node = task.output == null ? null : nodes.get(task.output.node());
        return node != null && node.serves(task);
    }

    void served(Task task, Task.Output output) {
        task.output = output;
        OnNode node = nodes.get(output.node());
        if (node != null) {
            node.outputs.put(task, new Rescue());
        }
    }

    void setLost(NodeName name, boolean lost) {
        OnNode node = nodes.get(name);
        if (node != null) {
            node.lost = lost;
        }
    }
}
