package org.understudy.runtime.worker.task;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Paths;
import java.security.PrivilegedExceptionAction;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.LocalDirAllocator;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.ipc.CallerContext;
import org.apache.hadoop.ipc.RPC;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapOutputFile;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapred.YarnOutputFiles;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.mapreduce.counters.Limits;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.mapreduce.security.token.JobTokenIdentifier;
import org.apache.hadoop.mapreduce.security.token.JobTokenSecretManager;
import org.apache.hadoop.mapreduce.v2.util.MRApps;
import org.apache.hadoop.metrics2.source.JvmMetrics;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.SecurityUtil;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.util.DiskChecker;
import org.apache.hadoop.util.StringUtils;
import org.apache.hadoop.yarn.api.ApplicationConstants.Environment;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.jspecify.annotations.Nullable;
import org.understudy.core.job.JobPlan;
import org.understudy.core.job.PhasePlan;
import org.understudy.core.job.Right;
import org.understudy.core.job.TaskKind;
import org.understudy.runtime.protocol.Launch;
import org.understudy.runtime.security.JobUser;
import org.understudy.runtime.settings.OwnClasses;
import org.understudy.runtime.worker.reuse.FreshClassLoader;
import org.understudy.runtime.worker.reuse.ShippedClasses;

/** Gives a stock task what {@code YarnChild} would: its user, secrets, folders, class loader and configuration. */
public final class TaskEnvironment {
    private final ContainerId container;
    private final JobConf job;
    private final JobPlan plan;
    private final Token<JobTokenIdentifier> jobToken;
    private final byte[] shuffleSecret;
    private final UserGroupInformation user;

    /** The loaders of earlier tasks that have not been released. */
    private final List<FreshClassLoader> loaders = new ArrayList<>();

    private @Nullable ShippedClasses shipped;

    TaskEnvironment(ContainerId container, JobConf job, JobPlan plan, UserGroupInformation user) {
        this.container = container;
        this.job = job;
        this.plan = plan;
        this.user = user;
        this.jobToken = TokenCache.getJobToken(job.getCredentials());
        this.shuffleSecret = Objects.requireNonNullElse(
                TokenCache.getShuffleSecretKey(job.getCredentials()), jobToken.getPassword());
    }

    /** Reads the job from this container's folder and variables, and sets the JVM up for it. */
    public static TaskEnvironment ofThisContainer() throws IOException {
        ContainerId container = ContainerId.fromString(variable(Environment.CONTAINER_ID));
        JobConf job = new JobConf(MRJobConfig.JOB_CONF_FILE);
        JobPlan plan = Launch.planOfThisContainer();
        Limits.init(job);
        UserGroupInformation user = JobUser.of(job);

        job.setCredentials(user.getCredentials());
        job.setInt(
                MRJobConfig.APPLICATION_ATTEMPT_ID,
                container.getApplicationAttemptId().getAttemptId());
        job.setBoolean("ipc.client.tcpnodelay", true);
        job.setClass(MRConfig.TASK_LOCAL_OUTPUT_CLASS, YarnOutputFiles.class, MapOutputFile.class);
        job.setStrings(MRConfig.LOCAL_DIR, StringUtils.getTrimmedStrings(variable(Environment.LOCAL_DIRS)));
        job.set(MRJobConfig.JOB_LOCAL_DIR, sharedWorkFolder(job).toString());
        MRApps.setupDistributedCacheLocal(job);
        OwnClasses.shareWithJobClassLoader(job);
        MRApps.setJobClassLoader(job);
        return new TaskEnvironment(container, job, plan, user);
    }

    public String workerName() {
        return container.toString();
    }

    /** The job's configuration before any task has touched it. */
    public JobConf job() {
        return job;
    }

    public PhasePlan plan(boolean map) {
        return plan.phase(map ? TaskKind.MAP : TaskKind.REDUCE);
    }

    public UserGroupInformation user() {
        return user;
    }

    /** A proxy to the master that presents the job's token. */
    public <T> T connect(Class<T> protocol, long version, InetSocketAddress address, Configuration conf)
            throws IOException, InterruptedException {
        UserGroupInformation caller = UserGroupInformation.createRemoteUser(
                TypeConverter.fromYarn(container.getApplicationAttemptId().getApplicationId())
                        .toString());
        caller.addToken(new Token<>(
                jobToken.getIdentifier(),
                jobToken.getPassword(),
                jobToken.getKind(),
                new Text(SecurityUtil.buildTokenService(address))));
        return caller.doAs((PrivilegedExceptionAction<T>) () -> RPC.getProxy(protocol, version, address, conf));
    }

    /**
     * Readies a task whose mapper, combiner or reducer will run, with new static fields if its plan needs them. The
     * task that was open must have been closed.
     */
    StockTask prepareToRun(Task task, HeldTask held) throws IOException {
        PhasePlan phase = plan(task.isMapTask());
        if (phase.may(Right.SHARE_A_JVM) || !phase.may(Right.SHARE_A_JVM_WITH_NEW_LOADER)) {
            return prepare(task);
        }
        if (held.isEmpty()) {
            loaders.forEach(FreshClassLoader::release);
            loaders.clear();
        }
        if (shipped == null) {
            shipped = ShippedClasses.of(
                    job.getClassLoader(), System.getProperty("java.class.path"), new File("").getAbsoluteFile());
        }
        FreshClassLoader loader = new FreshClassLoader(shipped);
        loaders.add(loader);
        return prepare(task, loader);
    }

    StockTask prepare(Task task) throws IOException {
        return prepare(task, job.getClassLoader());
    }

    /** Readies the task, and gives it a configuration of its own, so that it sees nothing that an earlier one set. */
    StockTask prepare(Task task, ClassLoader loader) throws IOException {
        JobConf conf = new JobConf(job);
        conf.setClassLoader(loader);
        Thread.currentThread().setContextClassLoader(loader);
        CallerContext.setCurrent(new CallerContext.Builder("mr_" + task.getTaskID()).build());
        JvmMetrics.initSingleton(workerName(), "");
        task.setJobTokenSecret(JobTokenSecretManager.createSecretKey(jobToken.getPassword()));
        task.setShuffleSecret(JobTokenSecretManager.createSecretKey(shuffleSecret));
        if (task.getEncryptedSpillKey().length > 1) {
            Credentials spillKey = new Credentials();
            TokenCache.setEncryptedSpillKey(task.getEncryptedSpillKey(), spillKey);
            user.addCredentials(spillKey);
        }
        task.localizeConfiguration(conf);
        task.setJobFile(MRJobConfig.JOB_CONF_FILE);
        task.setConf(conf);
        FileSystem.get(conf).setWorkingDirectory(conf.getWorkingDirectory());
        // Clear the JVM's file system totals, from which Hadoop reads a task's counters.
        FileSystem.clearStatistics();
        return new StockTask(task, conf);
    }

    /** Replaces the link to the job's {@code job.xml} with the task's own, which child processes read. */
    void publish(JobConf conf) throws IOException {
        Path file = new Path(Paths.get(MRJobConfig.JOB_CONF_FILE).toUri());
        FileSystem local = FileSystem.getLocal(conf);
        local.delete(file, false);
        try (OutputStream out = FileSystem.create(local, file, new FsPermission((short) 0640))) {
            conf.writeXml(out);
        }
    }

    private static Path sharedWorkFolder(JobConf job) throws IOException {
        LocalDirAllocator disks = new LocalDirAllocator(MRConfig.LOCAL_DIR);
        try {
            return disks.getLocalPathToRead("work", job);
        } catch (DiskChecker.DiskErrorException firstOnThisNode) {
            Path folder = disks.getLocalPathForWrite("work", job);
            Files.createDirectories(Paths.get(folder.toUri().getPath()));
            return folder;
        }
    }

    private static String variable(Environment name) {
        return Objects.requireNonNull(System.getenv(name.name()), name.name());
    }
}
