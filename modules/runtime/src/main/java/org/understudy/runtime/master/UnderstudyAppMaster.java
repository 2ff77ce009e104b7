package org.understudy.runtime.master;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CommonConfigurationKeysPublic;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.client.HdfsClientConfigKeys;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.OutputCommitter;
import org.apache.hadoop.mapreduce.jobhistory.JobHistoryEvent;
import org.apache.hadoop.mapreduce.v2.app.AppContext;
import org.apache.hadoop.mapreduce.v2.app.MRAppMaster;
import org.apache.hadoop.mapreduce.v2.app.TaskAttemptListener;
import org.apache.hadoop.mapreduce.v2.app.client.ClientService;
import org.apache.hadoop.mapreduce.v2.app.commit.CommitterEvent;
import org.apache.hadoop.mapreduce.v2.app.job.Job;
import org.apache.hadoop.mapreduce.v2.app.job.JobStateInternal;
import org.apache.hadoop.mapreduce.v2.app.job.event.TaskAttemptStatusUpdateEvent;
import org.apache.hadoop.mapreduce.v2.app.job.impl.JobImpl;
import org.apache.hadoop.mapreduce.v2.app.launcher.ContainerLauncher;
import org.apache.hadoop.mapreduce.v2.app.rm.ContainerAllocator;
import org.apache.hadoop.mapreduce.v2.app.rm.preemption.AMPreemptionPolicy;
import org.apache.hadoop.mapreduce.v2.app.speculate.Speculator;
import org.apache.hadoop.mapreduce.v2.app.speculate.SpeculatorEvent;
import org.apache.hadoop.mapreduce.v2.jobhistory.JobHistoryUtils;
import org.apache.hadoop.service.ServiceStateException;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.event.EventHandler;
import org.jspecify.annotations.Nullable;
import org.understudy.core.control.commit.CurrentMasterProof;
import org.understudy.core.control.commit.JobEndFence;
import org.understudy.core.job.NodeName;
import org.understudy.core.job.Right;
import org.understudy.runtime.hadoop.DataNodeGuard;
import org.understudy.runtime.hadoop.HadoopInternals;
import org.understudy.runtime.master.attempts.FencedListener;
import org.understudy.runtime.master.failover.CommitPreparation;
import org.understudy.runtime.master.failover.FailoverState;
import org.understudy.runtime.master.failover.GuardedCommitter;
import org.understudy.runtime.master.failover.JobTotals;
import org.understudy.runtime.master.failover.UnfinishedHistory;
import org.understudy.runtime.master.job.ControlLoop;
import org.understudy.runtime.master.job.HadoopTimeouts;
import org.understudy.runtime.master.job.MasterJob;
import org.understudy.runtime.master.yarn.ResourceManagerLink;
import org.understudy.runtime.monitor.Monitor;
import org.understudy.runtime.plan.LibraryClasses;
import org.understudy.runtime.plan.PlanCheck;
import org.understudy.runtime.security.QueueToken;
import org.understudy.runtime.store.checkpoint.CheckpointStore;

/**
 * Hadoop's ApplicationMaster with its allocator, launcher and speculator replaced. The job, task and attempt state
 * machines stay stock, and with them the history, the web pages, the committers and recovery.
 */
final class UnderstudyAppMaster extends MRAppMaster {
    private static final int HISTORY_READ_TIMEOUT_MILLIS = 3000;
    private static final Duration LONGEST_LAST_PROOF = Duration.ofSeconds(15);

    private final NodeName node;
    private final Instant submitted;
    private final PlanCheck plan;
    private final DataNodeGuard guard = new DataNodeGuard();
    private @Nullable FailoverState failover;
    private boolean discardingOldOutput;
    private volatile boolean committedEarlier;
    private @Nullable UnfinishedHistory copiedHistory;
    private @Nullable ControlLoop loop;
    private @Nullable ResourceManagerLink resourceManager;
    private @Nullable CurrentMasterProof proof;
    private @Nullable FencedListener listener;
    private volatile @Nullable ControllerHost host;
    private volatile @Nullable Monitor monitor;

    UnderstudyAppMaster(ContainerId container, NodeName node, int nodeHttpPort, long submittedAt, PlanCheck plan) {
        super(container.getApplicationAttemptId(), container, node.host(), node.port(), nodeHttpPort, submittedAt);
        this.node = node;
        this.submitted = Instant.ofEpochMilli(submittedAt);
        this.plan = plan;
    }

    void run(JobConf conf) throws IOException, InterruptedException {
        HadoopInternals.allowExit();
        initAndStartAppMaster(this, conf, conf.get(MRJobConfig.USER_NAME));
    }

    @Override
    protected void serviceInit(Configuration conf) throws Exception {
        QueueToken.withholdFrom(((JobConf) conf).getCredentials());
        failover = new FailoverState(conf, getAttemptID().getAttemptId(), node, guard);
        if (failover.followsAnAbort()) {
            // Hadoop would recover such a task, find no file, and only log that.
            conf.setBoolean(MRJobConfig.MR_AM_JOB_RECOVERY_ENABLE, false);
        }
        super.serviceInit(conf);
    }

    @Override
    protected void serviceStart() throws Exception {
        // The splits, the history file and the committer use these cached clients.
        guard.protect(FileSystem.get(getConfig()));
        // Hadoop keeps the history on the cluster's default file system, even if the job has set another.
        guard.protect(JobHistoryUtils.getPreviousJobHistoryPath(getConfig(), getAttemptID())
                .getFileSystem(getConfig()));
        failover().awaitPreviousState();
        if (listener == null) {
            // All that is left is to copy the last master's history, which Hadoop reads by a client that has no guard.
            getConfig().setInt(HdfsClientConfigKeys.DFS_CLIENT_SOCKET_TIMEOUT_KEY, HISTORY_READ_TIMEOUT_MILLIS);
            getConfig().setInt(CommonConfigurationKeysPublic.IPC_CLIENT_CONNECT_MAX_RETRIES_KEY, 0);
        }
        try {
            super.serviceStart();
        } catch (ServiceStateException e) {
            // If the client service failed as it was started in parallel, Hadoop only says that a stopped service
            // cannot start.
            Throwable cause =
                    getClientService() == null ? null : getClientService().getFailureCause();
            throw cause == null ? e : new ServiceStateException(cause);
        }
    }

    /** Hadoop asks just before it aborts what earlier masters wrote, which it does unless the answer is yes. */
    @Override
    public boolean recovered() {
        if (super.recovered() || LibraryClasses.abortDeletesInput(getCommitter())) {
            return true;
        }
        discardingOldOutput = true;
        try {
            return !failover().beginDiscarding();
        } catch (IOException e) {
            throw new UncheckedIOException("The master cannot write its fence in the staging folder", e);
        }
    }

    @Override
    protected Job createJob(Configuration conf, JobStateInternal forcedState, String diagnostic) {
        if (discardingOldOutput) {
            failover().endExclusiveStep();
        }
        committedEarlier = forcedState == JobStateInternal.SUCCEEDED;
        return super.createJob(conf, forcedState, diagnostic);
    }

    @Override
    protected ContainerAllocator createContainerAllocator(@Nullable ClientService clientService, AppContext context) {
        ControlLoop created = new ControlLoop(getDispatcher());
        ResourceManagerLink link = new ResourceManagerLink(clientService, context, event -> host().handle(event));
        loop = created;
        resourceManager = link;
        // A master that fails as it starts its job must stay registered, so that YARN starts another. Hadoop
        // sets this flag again at every orderly stop. A master with no client service only reports an earlier
        // master's commit, so it does unregister.
        link.setShouldUnregister(clientService == null);
        proof = new CurrentMasterProof(
                created,
                answered -> link.runOnNextHeartbeat(() -> created.execute(answered)),
                getAttemptID().getAttemptId(),
                HadoopTimeouts.commitWindow(getConfig()));
        return resourceManager;
    }

    @Override
    protected TaskAttemptListener createTaskAttemptListener(AppContext context, AMPreemptionPolicy preemption) {
        listener = new FencedListener(
                context,
                Objects.requireNonNull(loop),
                jobTokenSecretManager,
                Objects.requireNonNull(resourceManager),
                preemption,
                HadoopInternals.spillKey(this),
                () -> host().controller());
        return listener;
    }

    @Override
    protected EventHandler<CommitterEvent> createCommitterEventHandler(AppContext context, OutputCommitter committer) {
        return new GuardedCommitter(
                super.createCommitterEventHandler(context, committer),
                committer,
                Objects.requireNonNull(loop),
                Objects.requireNonNull(resourceManager),
                new JobEndFence(Objects.requireNonNull(proof)),
                failover(),
                event -> context.getEventHandler().handle(event),
                new JobEnd());
    }

    @Override
    protected EventHandler<JobHistoryEvent> createJobHistoryHandler(AppContext context) {
        EventHandler<JobHistoryEvent> stock = super.createJobHistoryHandler(context);
        if (listener != null) {
            return stock;
        }
        copiedHistory = new UnfinishedHistory(stock, () -> committedEarlier);
        return copiedHistory;
    }

    @Override
    protected ContainerLauncher createContainerLauncher(AppContext context) {
        return event -> host().handle(event);
    }

    /** The scheduler decides on copies. */
    @Override
    protected Speculator createSpeculator(Configuration conf, AppContext context) {
        return new Speculator() {
            @Override
            public void handleAttempt(TaskAttemptStatusUpdateEvent.TaskAttemptStatus status) {}

            @Override
            public void handle(SpeculatorEvent event) {}
        };
    }

    @Override
    protected void startJobs() {
        // Hadoop makes no listener for a job that an earlier master brought to its commit.
        if (listener != null) {
            try {
                JobImpl job = (JobImpl) getContext().getJob(getJobId());
                MasterJob masterJob =
                        new MasterJob(job, (JobConf) getConfig(), plan.confirmed(), node, getStartCount(), submitted);
                if (plan.announced().allMay(Right.RUN_AGAIN_ON_SILENCE)
                        && !masterJob.plan().allMay(Right.RUN_AGAIN_ON_SILENCE)) {
                    failover().folder().noteOutsideEffects();
                }
                MasterServices services = new MasterServices(
                        Objects.requireNonNull(loop),
                        Objects.requireNonNull(resourceManager),
                        Objects.requireNonNull(proof),
                        listener,
                        jobTokenSecretManager,
                        event -> getDispatcher().getEventHandler().handle(event),
                        failover(),
                        guard);
                ControllerHost created = new ControllerHost(
                        masterJob, services, getCompletedTaskFromPreviousRun().values());
                host = created;
                created.start();
                monitor = Monitor.attach(this, created.recorder().log());
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
        if (committedEarlier) {
            // This waits for the copied history to leave the dispatcher's queue, which Hadoop drops when it exits next.
            Objects.requireNonNull(loop).executeAndWait(() -> {}, HadoopTimeouts.task(getConfig()));
            Objects.requireNonNull(copiedHistory).end(failover().folder(), getAttemptID());
        }
        super.startJobs();
    }

    @Override
    public void notifyIsLastAMRetry(boolean last) {
        if (resourceManager != null) {
            resourceManager.setShouldUnregister(last);
        }
        super.notifyIsLastAMRetry(last);
    }

    /** A master that was replaced as its job ended must not write the job's record and history over its successor's. */
    @Override
    public void shutDownJob() {
        JobImpl job = (JobImpl) getContext().getJob(getJobId());
        CurrentMasterProof current = proof;
        if (loop != null && current != null && job.getInternalState() != JobStateInternal.REBOOT) {
            loop.<Boolean>await(proved -> current.then(() -> proved.accept(true)), LONGEST_LAST_PROOF);
        }
        super.shutDownJob();
    }

    /** The record is written first: the client looks for it as soon as the master has unregistered. */
    @Override
    protected void serviceStop() throws Exception {
        ControllerHost running = host;
        if (running != null) {
            running.stop(isLastAMRetry());
        }
        super.serviceStop();
        Optional.ofNullable(monitor).ifPresent(Monitor::publishLast);
    }

    @Override
    public void cleanupStagingDir() throws IOException {
        // YARN lets only the current master unregister, so that is its proof.
        if (getContext().hasSuccessfullyUnregistered()) {
            ControllerHost running = host;
            if (running != null) {
                // The user may have asked to keep the staging folder.
                running.deleteCheckpoints();
            } else {
                CheckpointStore.deleteUnderUri(getConfig());
            }
            super.cleanupStagingDir();
        }
    }

    /** Unlike Hadoop's hook, this never aborts the job: the next master may be using its output by now. */
    void stopOnSignal() {
        if (resourceManager != null) {
            resourceManager.setSignalled(true);
        }
        notifyIsLastAMRetry(isLastAMRetry());
        stop();
    }

    private FailoverState failover() {
        return Objects.requireNonNull(failover);
    }

    private ControllerHost host() {
        return Objects.requireNonNull(host, "The job has not started");
    }

    /** A job that is killed before it has started ends with no controller. */
    private final class JobEnd implements GuardedCommitter.JobEnd {
        @Override
        public Optional<String> close() {
            return Optional.ofNullable(host).flatMap(ControllerHost::jobEnding);
        }

        @Override
        public void publishCounters() {
            Optional.ofNullable(host).ifPresent(started -> started.recorder().publishCounters());
        }

        @Override
        public void prepareCommit() {
            new CommitPreparation(failover().folder(), () -> host().deleteCheckpoints())
                    .run(() -> JobTotals.of((JobImpl) getContext().getJob(getJobId())));
        }
    }
}
