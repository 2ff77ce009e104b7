package org.understudy.runtime.master;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.apache.hadoop.mapreduce.v2.api.records.TaskAttemptState;
import org.apache.hadoop.mapreduce.v2.app.job.JobStateInternal;
import org.understudy.core.event.FaultEvent;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.TaskKind;

/** Has the finished maps of a dead node made again, all at once, but only while some reduce still needs them. */
final class LostOutputs {
    private final JobFacts facts;
    private final JobState state;
    private final HostStanding hosts;
    private final boolean mapsRepeatable;

    /** Each output on a node that was judged dead, and whether there was proof. With proof it is gone for good. */
    private final Map<Roster.Output, Boolean> stranded = new HashMap<>();

    LostOutputs(JobFacts facts, JobState state, HostStanding hosts) {
        this.facts = facts;
        this.state = state;
        this.hosts = hosts;
        this.mapsRepeatable = facts.repeatable(TaskKind.MAP);
    }

    void nodeDead(NodeName node, boolean proven) {
        state.roster().mapOutputsOn(Set.of(node)).forEach(output -> stranded.put(output, proven));
        review();
    }

    void nodeBack(NodeName node) {
        stranded.entrySet().removeIf(entry -> entry.getKey().node().equals(node) && !entry.getValue());
    }

    void review() {
        Set<NodeName> dead = hosts.deadNodes();
        if (!dead.isEmpty()) {
            // A worker that was left alone may have finished a map there since.
            state.roster()
                    .mapOutputsOn(dead)
                    .forEach(output ->
                            stranded.putIfAbsent(output, state.detector().isProvenDead(output.node())));
        }
        stranded.keySet().removeIf(output -> state.attempts().outcome(output.attempt()) != TaskAttemptState.SUCCEEDED);
        if (stranded.isEmpty()
                || facts.job().getInternalState() != JobStateInternal.RUNNING
                || !state.attempts().mapOutputIsNeeded()) {
            return;
        }
        stranded.entrySet().stream()
                .filter(entry -> entry.getValue() || mapsRepeatable || isSaved(entry.getKey()))
                .map(Map.Entry::getKey)
                .collect(Collectors.groupingBy(Roster.Output::node))
                .forEach(this::giveUp);
    }

    private void giveUp(NodeName node, List<Roster.Output> outputs) {
        int restored = (int) outputs.stream().filter(this::isSaved).count();
        state.journal()
                .accept(new FaultEvent.OutputLost(
                        state.journal().now(), node.toString(), restored, outputs.size() - restored));
        for (Roster.Output output : outputs) {
            stranded.remove(output);
            state.attempts().kill(output.attempt(), "Understudy: its output was on " + node + ", which is lost");
        }
    }

    private boolean isSaved(Roster.Output output) {
        return state.scheduler().isSaved(output.attempt().task());
    }
}
