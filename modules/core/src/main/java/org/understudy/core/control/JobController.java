package org.understudy.core.control;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.understudy.core.control.attempt.AttemptLifecycle;
import org.understudy.core.control.attempt.TaskFailures;
import org.understudy.core.control.checkpoint.DurableLedger;
import org.understudy.core.control.checkpoint.InputVersions;
import org.understudy.core.control.checkpoint.LedgerRecovery;
import org.understudy.core.control.checkpoint.MapCompletionHoldback;
import org.understudy.core.control.checkpoint.PieceResults;
import org.understudy.core.control.checkpoint.SaveQueue;
import org.understudy.core.control.cluster.ContainerExits;
import org.understudy.core.control.cluster.ContainerLifecycle;
import org.understudy.core.control.cluster.FaultHandler;
import org.understudy.core.control.cluster.LostOutputs;
import org.understudy.core.control.cluster.MasterHandover;
import org.understudy.core.control.cluster.RemovalNotices;
import org.understudy.core.control.commit.CommitGrants;
import org.understudy.core.control.commit.CurrentMasterProof;
import org.understudy.core.control.port.AttemptPort;
import org.understudy.core.control.port.AttemptState;
import org.understudy.core.control.port.ControlSettings;
import org.understudy.core.control.port.Loop;
import org.understudy.core.control.port.Ports;
import org.understudy.core.control.port.RecoveredState;
import org.understudy.core.control.port.YarnUpdate;
import org.understudy.core.control.state.ControlContext;
import org.understudy.core.control.state.ManagedWorker;
import org.understudy.core.control.state.TaskOutput;
import org.understudy.core.history.NodeOutlook;
import org.understudy.core.job.AttemptKey;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.TaskKey;
import org.understudy.core.job.WorkerName;
import org.understudy.core.protocol.Heartbeat;
import org.understudy.core.protocol.LedgerEntry;
import org.understudy.core.schedule.Scheduler;
import org.understudy.core.schedule.Signal;

/**
 * Makes every decision of one master. Its methods are what can happen to a job, and it acts only through its ports. So
 * the same code runs a real job and a simulated one. Every method must be called on the {@link Loop}, and none blocks.
 */
public final class JobController {
    /** How often {@link #tick} is to be called. A gap of over half a second is taken for a pause of the master. */
    public static final Duration TICK = Duration.ofMillis(100);

    /** How often {@link #review} is to be called. */
    public static final Duration REVIEW = Duration.ofSeconds(1);

    private final ControlContext context;
    private final DurableLedger ledger;
    private final MapCompletionHoldback holdback;
    private final SaveQueue saves;
    private final AttemptLifecycle lifecycle;
    private final TaskFailures failures;
    private final CommitGrants grants;
    private final HeartbeatHandler heartbeats;
    private final LostOutputs lostOutputs;
    private final FaultHandler faults;
    private final RemovalNotices notices;
    private final ContainerLifecycle containers;
    private final MasterHandover handover;
    private final Set<NodeName> suspects;
    private final Map<NodeName, Instant> earlierNotices;

    /** The tasks of earlier masters, until Hadoop has recovered them. */
    private List<RecoveredState.FinishedTask> inherited;

    /** Takes over from the earlier masters. It may run on another thread than the loop. */
    public JobController(
            ControlSettings settings,
            Ports ports,
            CurrentMasterProof proof,
            NodeOutlook outlook,
            RecoveredState recovered) {
        Scheduler.Builder scheduler =
                Scheduler.builder(settings.job(), settings.policy(), outlook, settings.submitted(), ports.log());

        scheduler.numberPiecesAfter((long) (settings.masterAttempt() - 1) << Integer.SIZE);
        List<LedgerEntry> adopted = recovered
                .checkpoints()
                .map(stored -> LedgerRecovery.adopt(stored, settings.job(), scheduler))
                .orElse(List.of());
        recovered
                .tasks()
                .forEach(task -> scheduler.alreadySucceeded(task.attempt().task()));

        context = ControlContext.of(settings, ports, scheduler.build());
        PieceResults results = new PieceResults();
        InputVersions inputVersions = new InputVersions(context, results);
        ledger = new DurableLedger(context, results, proof);
        holdback = new MapCompletionHoldback(context);
        saves = new SaveQueue(context, results, ledger, holdback);
        lifecycle = new AttemptLifecycle(context, results, holdback, recovered);
        failures = new TaskFailures(context, lifecycle);
        grants = new CommitGrants(context, proof, new GrantListener());
        heartbeats = new HeartbeatHandler(context, lifecycle, failures, saves, results, inputVersions);
        lostOutputs = new LostOutputs(context, lifecycle);
        faults = new FaultHandler(context, lostOutputs);
        notices = new RemovalNotices(context);
        containers = new ContainerLifecycle(
                context, faults, notices, new ContainerExits(context, lifecycle, failures, faults, notices));
        handover = new MasterHandover(context, notices, ledger);
        inherited = recovered.tasks();
        suspects = recovered.suspects();
        earlierNotices = recovered.notices();
        context.signals().open(new OrderExecutor(context, lifecycle, results, inputVersions)::execute);

        context.hosts().sawNode(settings.masterNode());
        context.detector().runsOn(settings.masterNode());
        recovered.checkpoints().ifPresent(stored -> ledger.resume(stored, adopted));
    }

    /** Acts on what earlier masters knew of the nodes. It must be the first step on the loop. */
    public void start() {
        notices.resume(earlierNotices);
        faults.checkSuspects(suspects);
    }

    public void tick() {
        faults.act(context.detector().tick(context.now()));
        if (context.signals().isActive()) {
            lifecycle.reportFinishedShuffles();
            context.signal(new Signal.Tick());
            handover.tick();
        }
        containers.request();
    }

    /** Does all that needs a look at every worker, attempt or held output. */
    public void review() {
        if (!inherited.isEmpty() && context.hadoop().jobState() == AttemptPort.JobState.RUNNING) {
            List<RecoveredState.FinishedTask> tasks = inherited;
            inherited = List.of();
            // Hadoop's events that recover these tasks are in the queue by now.
            context.ports().loop().execute(() -> watchInherited(tasks));
        }
        heartbeats.review();
        saves.review();
        ledger.review();
        faults.review();
        containers.review();
        holdback.review();
    }

    public void yarnAnswered(YarnUpdate update) {
        containers.update(update);
    }

    /** Takes the news that other applications have begun, or ceased, to wait for room that this job holds. */
    public void queuePressureChanged(boolean othersWaiting) {
        context.signal(new Signal.Pressure(othersWaiting));
    }

    /** Takes the news that other applications may be waiting although YARN's figures show room, or no longer may. */
    public void contentionChanged(boolean othersMayWait) {
        context.signal(new Signal.Contention(othersMayWait));
    }

    /** A heartbeat of a worker that is dismissed or fenced is ignored. */
    public void heartbeat(Heartbeat heartbeat) {
        ManagedWorker worker = context.workers().inService(new WorkerName(heartbeat.worker()));
        if (worker != null) {
            faults.act(context.detector().heard(worker.name(), context.now()));
            containers.heardFrom(worker);
            heartbeats.handle(worker, heartbeat);
        }
    }

    public Duration heartbeatInterval() {
        return context.detector().heartbeatInterval();
    }

    /** Takes Hadoop's request for a container for the attempt. */
    public void attemptRequested(AttemptKey attempt) {
        lifecycle.requested(attempt);
    }

    /** Takes the news that Hadoop has ended an attempt that was waiting for a container. */
    public void attemptWithdrawn(AttemptKey attempt) {
        lifecycle.reconcile(attempt);
    }

    /** Takes the news that a started attempt has ended, once Hadoop has changed its state. */
    public void attemptStopped(AttemptKey attempt) {
        if (context.hadoop().state(attempt) == AttemptState.SUCCEEDED) {
            grants.succeeded(attempt);
        }
        lifecycle.stopped(attempt);
    }

    /** Takes Hadoop's request to stop the process of an attempt that it has killed or failed. */
    public void stopRequested(AttemptKey attempt) {
        lifecycle.stopRequested(attempt);
    }

    /** Takes the news that Hadoop has counted a failure against the task, once it has changed the task's state. */
    public void failureCounted(TaskKey task) {
        if (context.hadoop().hasFailedForGood(task)) {
            context.signal(new Signal.TaskGivenUp(task));
        }
    }

    /** Takes an attempt's own report that it is done. The attempt repeats it if the reply is lost. */
    public void attemptDone(AttemptKey attempt) {
        lifecycle.finish(attempt);
    }

    /** Takes an attempt's own report that it has failed. With {@code last}, it asks to fail its task. */
    public void attemptFailed(AttemptKey attempt, String diagnostics, boolean last) {
        failures.reported(attempt, diagnostics, last);
    }

    /** {@code answer} is called at most once, and perhaps in a much later step. */
    public void commitRequested(AttemptKey attempt, Consumer<Boolean> answer) {
        grants.request(attempt, answer);
    }

    public void permitGranted(WorkerName worker) {
        saves.permitGranted(worker);
    }

    /** Sets how much the job's checkpoints may take in all. */
    public void storeRoomMeasured(long bytes, long files) {
        ledger.limitTo(bytes, files);
    }

    public void storeFailed(String reason) {
        saves.stop(reason);
    }

    /**
     * Gives out no more work and lets all workers go, because Hadoop is about to commit or abort the job. Returns the
     * controller's reason to fail the job, if it has one.
     */
    public Optional<String> close() {
        context.signals().close();
        context.workers().inService().forEach(worker -> context.workers().release(worker, "the job is ending"));
        ledger.stop();
        return lifecycle.jobFailure();
    }

    /** Gives each host's speed against the median node's, where the job could measure it. */
    public Map<String, Double> relativeSpeeds() {
        return context.scheduler().relativeSpeeds();
    }

    /** Watches the nodes of the tasks that Hadoop has recovered. They may have died since, as the last master's did. */
    private void watchInherited(List<RecoveredState.FinishedTask> tasks) {
        List<TaskOutput> outputs = tasks.stream()
                .filter(task -> context.hadoop().state(task.attempt()) == AttemptState.SUCCEEDED)
                .map(task -> new TaskOutput(task.attempt(), task.node(), task.shufflePort()))
                .toList();
        for (TaskOutput output : outputs) {
            context.attempts().addOutput(output);
            context.detector().watch(output.node(), context.now());
            context.hosts().sawNode(output.node());
            notices.passOn(output.node());
            ledger.taskInherited(output.task());
            context.signal(new Signal.OutputInherited(output.attempt(), output.node()));
        }
        lostOutputs.checkInherited(outputs);
    }

    private final class GrantListener implements CommitGrants.Listener {
        @Override
        public void granted(TaskKey task) {
            ledger.commitGranted(task);
        }

        @Override
        public void cannotRecord(AttemptKey attempt, String cause) {
            attemptFailed(
                    attempt,
                    "FSError: Understudy: the permission to commit cannot be recorded in the staging folder: " + cause,
                    false);
        }
    }
}
