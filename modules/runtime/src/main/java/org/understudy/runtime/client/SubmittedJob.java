package org.understudy.runtime.client;

import java.io.IOException;
import java.util.Objects;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.mapreduce.TypeConverter;
import org.apache.hadoop.yarn.client.api.YarnClient;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.runtime.protocol.Launch;

/** All that a client holds for one job that it submits. Little is left of it once the job has ended. */
final class SubmittedJob {
    private static final Logger LOG = LoggerFactory.getLogger(SubmittedJob.class);

    private final JobID id;
    private final Consumer<String> out;
    private @Nullable StagedJob staged;
    private Protection protection;
    private volatile boolean accepted;
    private @Nullable Watchdog watchdog;
    private @Nullable JobNarrator narrator;
    private @Nullable String causeOfFailure;
    private @Nullable BackgroundSweep sweep;

    SubmittedJob(JobID id, StagedJob staged, Protection protection, Consumer<String> out) {
        this.id = id;
        this.staged = staged;
        this.protection = protection;
        this.out = out;
    }

    synchronized StagedJob staged() {
        return Objects.requireNonNull(staged, "The job has ended");
    }

    synchronized Protection protection() {
        return protection;
    }

    synchronized void settleFor(Protection less) {
        protection = less;
    }

    synchronized void sweepBeside(LeftoverSweep leftovers) {
        sweep = BackgroundSweep.start(leftovers);
    }

    /** Whether YARN has taken the job. */
    boolean isAccepted() {
        return accepted;
    }

    /** Never throws: the job is running, and Hadoop would delete its staging folder. */
    synchronized void accept(YarnClient yarn, Configuration client) {
        accepted = true;
        out.accept(protection.announcement());
        if (protection.failover().isEmpty()) {
            return;
        }
        Staging staging = new Staging(staged().folder(), client, staged().conf());
        watchdog = new Watchdog(
                        yarn,
                        TypeConverter.toYarn(id).getAppId(),
                        staging,
                        protection.failover().get(),
                        out)
                .start();
        try {
            narrator = JobNarrator.start(staged().conf(), id.toString(), out);
        } catch (IOException e) {
            out.accept("faults will not be printed, because the job's log cannot be read: " + e.getMessage());
        }
    }

    /** Each time that the client hears that the job is over. It may add to the status's cause of failure. */
    synchronized void ended(JobStatus status) {
        if (staged != null) {
            conclude(staged, status);
            staged = null;
            watchdog = null;
            narrator = null;
        }
        if (causeOfFailure != null && status instanceof org.apache.hadoop.mapred.JobStatus writable) {
            writable.setFailureInfo("Understudy: " + causeOfFailure + ". " + status.getFailureInfo());
        }
    }

    synchronized void close() {
        if (sweep != null) {
            // It asks YARN through the client that is about to close.
            sweep.await();
        }
        if (narrator != null) {
            narrator.close();
            narrator = null;
        }
        if (watchdog != null) {
            watchdog.close();
        }
    }

    private void conclude(StagedJob job, JobStatus status) {
        boolean succeeded = status.getState() == JobStatus.State.SUCCEEDED;
        if (!succeeded && protection.launch().filter(Launch::observed).isPresent()) {
            endObservedLog(job, status);
        }
        if (watchdog == null) {
            return;
        }
        if (narrator != null && watchdog.hasStoodDown()) {
            narrator.concludeUnprotected(status);
        } else if (narrator != null) {
            narrator.conclude(status);
        }
        watchdog.close();
        if (succeeded && !Staging.isKeptBy(job.conf())) {
            watchdog.staging().deleteAfterSuccess();
        } else {
            watchdog.staging().deleteLeftovers();
        }
        causeOfFailure = watchdog.causeOfFailure().orElse(null);
    }

    /** It may have died with its last master, or been killed. */
    private void endObservedLog(StagedJob job, JobStatus status) {
        try {
            JobNarrator.start(job.conf(), id.toString(), line -> {}).concludeUnprotected(status);
        } catch (IOException e) {
            LOG.debug("Cannot end the log of {}", id, e);
        }
    }
}
