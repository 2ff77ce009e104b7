package org.understudy.runtime.master;

import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.ipc.CallerContext;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.v2.app.MRAppMaster;
import org.apache.hadoop.mapreduce.v2.util.MRWebAppUtil;
import org.apache.hadoop.util.ExitUtil;
import org.apache.hadoop.util.ShutdownHookManager;
import org.apache.hadoop.yarn.YarnUncaughtExceptionHandler;
import org.apache.hadoop.yarn.api.ApplicationConstants;
import org.apache.hadoop.yarn.api.ApplicationConstants.Environment;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.core.job.NodeName;
import org.understudy.runtime.protocol.Launch;
import org.understudy.runtime.protocol.MasterLimit;
import org.understudy.runtime.protocol.OwnClasses;
import org.understudy.runtime.store.CheckpointStore;
import org.understudy.runtime.store.DataNodeGuard;
import org.understudy.runtime.store.PromptClose;

/** Starts the master in its container, as {@code MRAppMaster.main} starts Hadoop's. */
public final class MasterMain {
    private static final Logger LOG = LoggerFactory.getLogger(MasterMain.class);

    private MasterMain() {}

    public static void main(String[] arguments) {
        Thread.setDefaultUncaughtExceptionHandler(new YarnUncaughtExceptionHandler());
        try {
            ContainerId container = ContainerId.fromString(variable(Environment.CONTAINER_ID.name()));
            stopIfPastLimit(container.getApplicationAttemptId().getAttemptId());
            CallerContext.setCurrent(
                    new CallerContext.Builder("mr_appmaster_" + container.getApplicationAttemptId()).build());
            Master master = new Master(
                    container,
                    new NodeName(
                            variable(Environment.NM_HOST.name()),
                            Integer.parseInt(variable(Environment.NM_PORT.name()))),
                    Integer.parseInt(variable(Environment.NM_HTTP_PORT.name())),
                    Long.parseLong(variable(ApplicationConstants.APP_SUBMIT_TIME_ENV)),
                    Launch.fromArguments(arguments));
            ShutdownHookManager.get().addShutdownHook(master::stopOnSignal, MRAppMaster.SHUTDOWN_HOOK_PRIORITY);

            JobConf conf = jobConf();
            MRWebAppUtil.initialize(conf);
            conf.set(MRJobConfig.USER_NAME, variable(Environment.USER.name()));
            // A map that is being restored must finish, or the job's counters would lack its records.
            conf.setBoolean(MRJobConfig.FINISH_JOB_WHEN_REDUCERS_DONE, false);
            // The client waits while the record and the history files are closed, one after another.
            PromptClose.applyTo(conf);
            OwnClasses.shareWithJobClassLoader(conf);
            master.run(conf);
        } catch (Throwable e) {
            LOG.error("The master could not start", e);
            ExitUtil.terminate(1, e);
        }
    }

    /**
     * YARN has been asked to forget all but the latest failures. It gives up when two come in quick succession, and
     * reports what the last master wrote to its standard error.
     */
    private static void stopIfPastLimit(int attempt) {
        String limit = System.getenv(MasterLimit.VARIABLE);
        if (limit == null || attempt <= Integer.parseInt(limit)) {
            return;
        }
        System.err.println("Understudy: the job has lost " + limit + " masters, which is its limit ("
                + MRJobConfig.MR_AM_MAX_ATTEMPTS + ")");
        if (attempt == Integer.parseInt(limit) + 1) {
            try {
                CheckpointStore.open(jobConf(), new DataNodeGuard()).delete();
            } catch (IOException e) {
                LOG.warn("Could not delete the job's checkpoints", e);
            }
        }
        Runtime.getRuntime().halt(1);
    }

    private static JobConf jobConf() {
        JobConf conf = new JobConf(new YarnConfiguration());
        conf.addResource(new Path(MRJobConfig.JOB_CONF_FILE));
        return conf;
    }

    private static String variable(String name) {
        return Objects.requireNonNull(System.getenv(name), name);
    }
}
