package org.understudy.core.control.state;

import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.understudy.core.control.port.AttemptPort;
import org.understudy.core.control.port.AttemptState;
import org.understudy.core.control.port.ControlSettings;
import org.understudy.core.detect.SilenceRule;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.TaskKind;
import org.understudy.core.protocol.Blob;

/** The attempts that the scheduler has been told of: those that wait, those that run, and each task's winner. */
public final class AttemptRegistry {
    private final ControlSettings settings;
    private final AttemptPort hadoop;
    private final Map<TaskKind, Set<AttemptKey>> waiting = new EnumMap<>(TaskKind.class);
    private final Map<TaskKind, Map<TaskKey, List<StartedAttempt>>> started = new EnumMap<>(TaskKind.class);
    private final Map<TaskKey, TaskOutput> outputs = new HashMap<>();
    private final Map<NodeName, Set<TaskOutput>> mapOutputsByNode = new HashMap<>();

    /** Map output that Hadoop was told to give up on silence alone. It is still needed if the map's copy fails. */
    private final Map<TaskKey, TaskOutput> silentOutputs = new HashMap<>();

    private final List<AttemptKey> inheritedReduces = new ArrayList<>();
    private long starts;
    private boolean anyReduceSucceeded;

    AttemptRegistry(ControlSettings settings, AttemptPort hadoop) {
        this.settings = settings;
        this.hadoop = hadoop;
    }

    public void addWaiting(AttemptKey attempt) {
        waitingOf(attempt.task().kind()).add(attempt);
    }

    /** Returns whether the attempt was waiting. */
    public boolean removeWaiting(AttemptKey attempt) {
        return waitingOf(attempt.task().kind()).remove(attempt);
    }

    public Set<AttemptKey> waiting(TaskKind kind) {
        return Collections.unmodifiableSet(waitingOf(kind));
    }

    public StartedAttempt start(AttemptKey key, ManagedWorker worker, Blob hadoopTask, boolean whole) {
        removeWaiting(key);
        StartedAttempt attempt = new StartedAttempt(key, worker, hadoopTask, whole, ++starts);
        startedOf(key.task().kind())
                .computeIfAbsent(key.task(), task -> new ArrayList<>(1))
                .add(attempt);
        return attempt;
    }

    public void removeStarted(StartedAttempt attempt) {
        startedOf(attempt.task().kind()).computeIfPresent(attempt.task(), (task, attempts) -> {
            attempts.remove(attempt);
            return attempts.isEmpty() ? null : attempts;
        });
    }

    /** Counts the attempts that this master has started. */
    public long starts() {
        return starts;
    }

    public @Nullable StartedAttempt started(AttemptKey key) {
        for (StartedAttempt attempt : startedOf(key.task().kind()).getOrDefault(key.task(), List.of())) {
            if (attempt.key().number() == key.number()) {
                return attempt;
            }
        }
        return null;
    }

    public List<StartedAttempt> started(TaskKey task) {
        return List.copyOf(startedOf(task.kind()).getOrDefault(task, List.of()));
    }

    public List<StartedAttempt> started(TaskKind kind) {
        List<StartedAttempt> all = new ArrayList<>();
        startedOf(kind).values().forEach(all::addAll);
        return Collections.unmodifiableList(all);
    }

    /** Gives the attempt for which the worker is doing any work, or null. */
    public @Nullable StartedAttempt servedBy(ManagedWorker worker) {
        Assignment work = worker.assignment();
        return work == null ? null : started(work.attempt());
    }

    /** Whether the attempt was started on this worker, as against one that only helps with it. */
    public boolean isHome(ManagedWorker worker, AttemptKey key) {
        StartedAttempt attempt = started(key);
        return attempt != null && attempt.worker().equals(worker);
    }

    /** Gives the reason why silence alone must not replace the attempt, if there is one. */
    public Optional<String> reasonToHold(StartedAttempt attempt) {
        TaskKind kind = attempt.task().kind();
        return SilenceRule.reasonToHold(
                attempt.holdsCommitPermission(),
                attempt.writesDirectly() ? settings.isRepeatable(kind) : !settings.hasExclusivePieces(kind));
    }

    /** Does the same for any work. The last piece of a task that has moved goes on after its attempt has ended. */
    public Optional<String> reasonToHold(Assignment work) {
        StartedAttempt attempt = started(work.attempt());
        return attempt != null
                ? reasonToHold(attempt)
                : SilenceRule.reasonToHold(
                        false, !settings.hasExclusivePieces(work.task().kind()));
    }

    /** Whether a reduce attempt has all of its input, and so may have begun to write. */
    public boolean isPastItsShuffle(AttemptKey reduce) {
        AttemptState state = hadoop.state(reduce);
        return state == AttemptState.SUCCEEDED || (state.isRunning() && hadoop.hasShuffled(reduce));
    }

    /**
     * Whether a reduce attempt can be killed and started again with no harm.
     *
     * @param mayRepeatEffects it does no harm to repeat what the reduce function has done so far
     */
    public boolean canStartAgain(StartedAttempt reduce, boolean mayRepeatEffects) {
        return !reduce.holdsCommitPermission() && (mayRepeatEffects || !isPastItsShuffle(reduce.key()));
    }

    /** Notes that a reduce is about to succeed. */
    public void noteReduceSucceeded() {
        anyReduceSucceeded = true;
    }

    /** Notes a reduce attempt that has succeeded under an earlier master. */
    public void addInheritedReduce(AttemptKey attempt) {
        inheritedReduces.add(attempt);
    }

    /** An inherited reduce counts unless Hadoop has failed to recover its output, and so runs it again. */
    public boolean anyReduceSucceeded() {
        return anyReduceSucceeded
                || inheritedReduces.stream()
                        .map(hadoop::state)
                        .anyMatch(state -> state == AttemptState.NEW || state == AttemptState.SUCCEEDED);
    }

    /** Whether any reduce has yet to fetch all of its input. */
    public boolean mapOutputIsNeeded(Predicate<ManagedWorker> judgedDead) {
        return IntStream.range(0, settings.job().reduces())
                .anyMatch(index -> !hasItsInput(TaskKey.reduce(index), judgedDead));
    }

    public boolean anyReduceIsFetching() {
        return started(TaskKind.REDUCE).stream().anyMatch(attempt -> !isPastItsShuffle(attempt.key()));
    }

    public void addOutput(TaskOutput output) {
        silentOutputs.remove(output.task());
        removeOutput(output.task());
        outputs.put(output.task(), output);
        if (output.task().kind() == TaskKind.MAP) {
            mapOutputsByNode
                    .computeIfAbsent(output.node(), node -> new LinkedHashSet<>())
                    .add(output);
        }
    }

    public @Nullable TaskOutput output(TaskKey task) {
        return outputs.get(task);
    }

    public void removeOutput(TaskKey task) {
        TaskOutput output = outputs.remove(task);
        if (output != null && task.kind() == TaskKind.MAP) {
            Objects.requireNonNull(mapOutputsByNode.get(output.node())).remove(output);
        }
    }

    public Set<TaskOutput> mapOutputsOn(NodeName node) {
        return Collections.unmodifiableSet(mapOutputsByNode.getOrDefault(node, Set.of()));
    }

    public void addSilentOutput(TaskOutput output) {
        silentOutputs.put(output.task(), output);
    }

    public boolean hasSilentOutput(TaskKey map) {
        return silentOutputs.containsKey(map);
    }

    public @Nullable TaskOutput takeSilentOutput(TaskKey map) {
        return silentOutputs.remove(map);
    }

    /** What a silent attempt has fetched does not count once a second attempt stands in for it. */
    private boolean hasItsInput(TaskKey reduce, Predicate<ManagedWorker> judgedDead) {
        if (outputs.containsKey(reduce) || hadoop.isFinished(reduce)) {
            return true;
        }
        List<StartedAttempt> attempts = started(reduce);
        return attempts.stream()
                .filter(attempt -> isPastItsShuffle(attempt.key()))
                .anyMatch(attempt ->
                        !judgedDead.test(attempt.worker()) || (attempts.size() == 1 && !hasWaitingAttempt(reduce)));
    }

    private boolean hasWaitingAttempt(TaskKey task) {
        return waitingOf(task.kind()).stream()
                .anyMatch(attempt -> attempt.task().equals(task));
    }

    private Set<AttemptKey> waitingOf(TaskKind kind) {
        return waiting.computeIfAbsent(kind, unused -> new LinkedHashSet<>());
    }

    private Map<TaskKey, List<StartedAttempt>> startedOf(TaskKind kind) {
        return started.computeIfAbsent(kind, unused -> new LinkedHashMap<>());
    }
}
