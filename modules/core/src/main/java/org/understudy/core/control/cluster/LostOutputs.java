package org.understudy.core.control.cluster;

import java.time.Duration;
import java.time.Instant;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.understudy.core.control.attempt.AttemptLifecycle;
import org.understudy.core.control.port.AttemptPort;
import org.understudy.core.control.port.AttemptState;
import org.understudy.core.control.port.ControlSettings;
import org.understudy.core.control.state.AttemptRegistry;
import org.understudy.core.control.state.ControlContext;
import org.understudy.core.control.state.TaskOutput;
import org.understudy.core.detect.ProbeResult;
import org.understudy.core.event.FaultEvent;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.TaskKind;
import org.understudy.core.schedule.Signal;

/**
 * Has the finished maps of a dead node made again, all at once, but only while some reduce still needs them. Without
 * proof of the node's death, it gives up only output that is saved or can safely be made again.
 */
public final class LostOutputs {
    private static final Duration BETWEEN_PROBES = Duration.ofSeconds(1);

    private final ControlContext context;
    private final AttemptLifecycle lifecycle;
    private final AttemptRegistry attempts;

    /** Each output on a node that was judged dead, and whether there was proof. With proof it is gone for good. */
    private final Map<TaskOutput, Boolean> unreachable = new LinkedHashMap<>();

    /** The outputs that a map with outside effects falls back on if its copy fails, and since when each is silent. */
    private final Map<TaskOutput, Instant> fallbacks = new LinkedHashMap<>();

    public LostOutputs(ControlContext context, AttemptLifecycle lifecycle) {
        this.lifecycle = lifecycle;
        this.context = context;
        this.attempts = context.attempts();
    }

    /**
     * Asks the nodes for the map output of earlier masters. A NodeManager that restarted while no master watched has
     * deleted that output and looks healthy. Reduces would take half a minute to find out, and it would count against
     * each map. A node that has its first output has not restarted, and is asked for no other.
     */
    public void checkInherited(List<TaskOutput> outputs) {
        outputs.stream()
                .filter(output ->
                        !context.settings().commitsOutput(output.task().kind()))
                .collect(Collectors.groupingBy(TaskOutput::node, LinkedHashMap::new, Collectors.toList()))
                .values()
                .forEach(this::checkOnceItAnswers);
    }

    void nodeDead(NodeName node, boolean proven) {
        attempts.mapOutputsOn(node).forEach(output -> unreachable.put(output, proven));
        if (context.hosts().hasFewDeadNodes()) {
            giveUpWhatIsNeeded();
        }
    }

    /** The node may have restarted or been decommissioned meanwhile, so it is asked for the output that it had. */
    void nodeBack(NodeName node) {
        unreachable.entrySet().removeIf(entry -> entry.getKey().node().equals(node) && !entry.getValue());
        List<TaskOutput> outputs = List.copyOf(attempts.mapOutputsOn(node));
        if (!outputs.isEmpty() && !context.settings().commitsOutput(TaskKind.MAP)) {
            checkOnceItAnswers(outputs);
        }
    }

    void review() {
        reviewFallbacks();
        // A worker that was held may have finished a map on its node since the verdict.
        for (NodeName node : context.hosts().deadNodes()) {
            attempts.mapOutputsOn(node)
                    .forEach(output ->
                            unreachable.putIfAbsent(output, context.detector().isProvenDead(node)));
        }
        giveUpWhatIsNeeded();
    }

    /** A node that is silent or down now may come back without its output, so it is asked when it answers again. */
    private void checkOnceItAnswers(List<TaskOutput> onNode) {
        NodeName node = onNode.get(0).node();
        Consumer<ProbeResult> onResult = result -> {
            if (!result.suggestsLoss()) {
                checkInTurn(onNode.iterator(), false);
            } else if (!attempts.mapOutputsOn(node).isEmpty()
                    && !context.detector().isProvenDead(node)) {
                context.ports().loop().after(BETWEEN_PROBES, () -> checkOnceItAnswers(onNode));
            }
        };
        if (context.settings().guarantees().plainShuffle()) {
            context.ports().cluster().probeShuffle(node, onNode.get(0).shufflePort(), onResult);
        } else {
            context.ports().cluster().probe(node, onResult);
        }
    }

    private void checkInTurn(Iterator<TaskOutput> outputs, boolean anyGone) {
        TaskOutput output = outputs.next();
        context.ports().cluster().checkOutput(output.attempt(), output.node(), output.shufflePort(), gone -> {
            if (gone) {
                unreachable.put(output, true);
            }
            if ((gone || anyGone) && outputs.hasNext()) {
                checkInTurn(outputs, true);
            }
        });
    }

    private void giveUpWhatIsNeeded() {
        unreachable.keySet().removeIf(output -> context.hadoop().state(output.attempt()) != AttemptState.SUCCEEDED);
        if (unreachable.isEmpty() || context.hadoop().jobState() != AttemptPort.JobState.RUNNING) {
            return;
        }
        Set<NodeName> deadNodes = context.hosts().deadNodes();
        boolean needed = attempts.mapOutputIsNeeded(worker ->
                deadNodes.contains(worker.node()) || context.detector().isJudgedDead(worker.name()));
        if (!needed && !attempts.anyReduceIsFetching()) {
            return;
        }
        boolean replaceable = mayRunAgainOnSilence();
        unreachable.entrySet().stream()
                // A mere copy of a reduce waits for a dead node. A live node would refuse it, and that counts against
                // the map.
                .filter(entry -> needed || !deadNodes.contains(entry.getKey().node()))
                .filter(entry -> entry.getValue() || replaceable || isSaved(entry.getKey()))
                .map(Map.Entry::getKey)
                .collect(Collectors.groupingBy(TaskOutput::node, LinkedHashMap::new, Collectors.toList()))
                .forEach(this::giveUp);
    }

    /**
     * A map that runs again may give other records, so its only output is kept once a reduce depends on it for good. A
     * map with outside effects runs again only as a copy, and needs the store to fall back on its first output.
     */
    private boolean mayRunAgainOnSilence() {
        ControlSettings settings = context.settings();
        if (settings.mapsMayDiverge() && (attempts.anyReduceSucceeded() || !allReducesCanStartAgain())) {
            return false;
        }
        return settings.isRepeatable(TaskKind.MAP)
                || (settings.mayRunTwice(TaskKind.MAP) && context.scheduler().isSaving());
    }

    private boolean allReducesCanStartAgain() {
        return attempts.started(TaskKind.REDUCE).stream()
                .allMatch(reduce -> attempts.canStartAgain(
                        reduce, attempts.reasonToHold(reduce).isEmpty()));
    }

    private void reviewFallbacks() {
        fallbacks.keySet().removeIf(output -> !attempts.hasSilentOutput(output.task()));
        new LinkedHashMap<>(fallbacks).forEach((output, since) -> {
            boolean gone = context.detector().isProvenDead(output.node());
            if (!gone && !context.hosts().deadNodes().contains(output.node())) {
                fallbacks.put(output, context.now());
                context.signal(new Signal.OutputReturned(output.attempt()));
            } else if (gone
                    || context.since(since)
                                    .compareTo(context.settings().timeouts().task())
                            > 0) {
                attempts.takeSilentOutput(output.task());
                context.signal(new Signal.OutputGone(output.task()));
            }
        });
    }

    private void giveUp(NodeName node, List<TaskOutput> outputs) {
        int restored = (int) outputs.stream().filter(this::isSaved).count();
        context.log(new FaultEvent.OutputLost(context.millis(), node.toString(), restored, outputs.size() - restored));
        for (TaskOutput output : outputs) {
            if (Boolean.FALSE.equals(unreachable.remove(output))
                    && !context.settings().isRepeatable(TaskKind.MAP)) {
                attempts.addSilentOutput(output);
                fallbacks.put(output, context.now());
            }
            lifecycle.giveUpOutput(output.attempt(), "its output was on " + node + ", which is lost");
        }
    }

    private boolean isSaved(TaskOutput output) {
        return context.scheduler().isSaved(output.task());
    }
}
