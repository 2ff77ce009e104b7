package org.understudy.runtime.client.message;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.client.HdfsClientConfigKeys;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.JobStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.core.detect.SilenceRule;
import org.understudy.core.event.FaultEvent;
import org.understudy.core.event.JobEvent;
import org.understudy.core.event.LifeEvent;
import org.understudy.report.ClosingLines;
import org.understudy.runtime.security.Secrets;
import org.understudy.runtime.settings.Settings;
import org.understudy.runtime.store.BoundedCalls;
import org.understudy.runtime.store.UserFolder;
import org.understudy.runtime.store.record.JobRecords;
import org.understudy.runtime.store.record.Segment;
import org.understudy.runtime.threads.DaemonThreads;

/** Prints each notice of a job once, as its master logs it, and at the end what the job lost and what that cost. */
public final class JobLogPrinter implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(JobLogPrinter.class);
    private static final long SHORTEST_POLL_MILLIS = 500;
    private static final long LONGEST_POLL_MILLIS = 3000;
    private static final int INTERVALS_IN_AGE = 60;
    private static final Duration DATANODE_TIMEOUT = Duration.ofMillis(1500);
    private static final Duration TIMEOUT = Duration.ofSeconds(2);
    private static final int LOOKS_FOR_RECORD = 20;

    private final UserFolder folder;
    private final JobRecords records;
    private final String jobId;
    private final JobConf job;
    private final Consumer<String> out;
    private final Duration timeout;
    private final CountDownLatch closed = new CountDownLatch(1);
    private final long startedAt = System.currentTimeMillis();
    private final Set<JobEvent> printed = new HashSet<>();

    /** Takes {@code folder} over, and closes it. */
    JobLogPrinter(UserFolder folder, String jobId, JobConf job, Consumer<String> out, Duration timeout) {
        this.folder = folder;
        this.records = new JobRecords(folder);
        this.jobId = jobId;
        this.job = job;
        this.out = out;
        this.timeout = timeout;
        DaemonThreads.named("notices-" + jobId).newThread(this::follow).start();
    }

    public static JobLogPrinter start(JobConf job, String jobId, Consumer<String> out) throws IOException {
        Configuration quick = new Configuration(job);
        quick.setLong(HdfsClientConfigKeys.DFS_CLIENT_SOCKET_TIMEOUT_KEY, DATANODE_TIMEOUT.toMillis());
        // Clients of one context share open sockets, with their timeouts.
        quick.set(HdfsClientConfigKeys.DFS_CLIENT_CONTEXT, "understudy-notices");
        return new JobLogPrinter(UserFolder.forRecords(quick), jobId, job, out, TIMEOUT);
    }

    /** Prints the summary of a job that is over. It waits a bounded time, and never throws. */
    public void conclude(JobStatus status) {
        List<String> lines;
        try {
            lines = new BoundedCalls(timeout).once(() -> readEnding(status));
        } catch (IOException e) {
            lines = List.of("the job's record cannot be read: " + e.getMessage());
        }
        stopPrinting();
        lines.forEach(out);
        close();
    }

    /** Ends the log of a job that Hadoop's own master ran, and prints no summary. Never throws. */
    public void concludeUnprotected(JobStatus status) {
        try {
            if (!new BoundedCalls(timeout).once(() -> records.segments(jobId)).isEmpty()) {
                abandonLog(status);
            }
        } catch (IOException e) {
            LOG.debug("Cannot read the log of {}", jobId, e);
        }
        close();
    }

    @Override
    public void close() {
        stopPrinting();
        folder.close();
    }

    private List<String> readEnding(JobStatus status) throws IOException, InterruptedException {
        boolean recorded = records.isRecorded(jobId);
        if (!recorded && !records.hasLog(jobId) && !folder.hasRoom()) {
            return List.of("the job has no record, because a quota above " + folder.path()
                    + " has no room to spare. To keep records, set " + Settings.RECORDS_URI);
        }
        for (int look = 0; !recorded && look < LOOKS_FOR_RECORD; look++) {
            Thread.sleep(timeout.dividedBy(LOOKS_FOR_RECORD).toMillis());
            recorded = records.isRecorded(jobId);
        }
        if (!recorded) {
            abandonLog(status);
        }
        List<JobEvent> events;
        try {
            events = records.read(jobId).events();
        } catch (FileNotFoundException e) {
            return List.of("the job's master left no record at " + records.recordPath(jobId));
        }
        print(events);
        deleteLogIfRecorded();
        List<String> lines = new ArrayList<>();
        ClosingLines.lostMasters(events).ifPresent(line -> lines.add(line + "."));
        lines.add(ClosingLines.losses(events) + (recorded ? "" : ", as far as the unfinished log tells")
                + ". For more: " + reportCommand());
        ClosingLines.requestedEnergy(events).ifPresent(line -> lines.add(line + "."));
        return lines;
    }

    private void deleteLogIfRecorded() {
        try {
            records.deleteLogIfRecorded(jobId);
        } catch (IOException e) {
            LOG.debug("The log of {} is left for the next job to delete", jobId, e);
        }
    }

    /** Writes the log's last event, so that a report can tell a job that died with its master from a running one. */
    private void abandonLog(JobStatus status) {
        LifeEvent.JobAbandoned end = new LifeEvent.JobAbandoned(
                status.getFinishTime() > 0 ? status.getFinishTime() : System.currentTimeMillis(),
                status.getStartTime() > 0 ? Math.min(startedAt, status.getStartTime()) : startedAt,
                Secrets.hideByShape(Objects.requireNonNullElse(status.getJobName(), "")),
                status.getState().name());
        JobEvent cause = new LifeEvent.Diagnosis(
                end.at(), new Secrets(job).hide(Objects.requireNonNullElse(status.getFailureInfo(), "")));
        try {
            new BoundedCalls(timeout.dividedBy(4)).once(() -> {
                // A report goes by the settings, which the first master logs if it gets that far.
                boolean logged = !records.segments(jobId).isEmpty();
                records.abandon(
                        jobId, logged ? List.of(cause, end) : List.of(configured(end.submittedAt()), cause, end));
                return true;
            });
        } catch (IOException e) {
            LOG.debug("Cannot end the log of {}", jobId, e);
        }
    }

    private JobEvent configured(long at) {
        Long deadline = Settings.DEADLINE.get(job).map(Duration::toMillis).orElse(null);
        return new LifeEvent.JobConfigured(at, deadline, Settings.POWER.get(job).name(), Settings.METERED.get(job));
    }

    private void follow() {
        Set<Segment> seen = new HashSet<>();
        try {
            boolean logGoesOn = true;
            while (logGoesOn && !closed.await(pollMillis(), TimeUnit.MILLISECONDS)) {
                logGoesOn = printNewNotices(seen);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    /** The interval grows with the job's age, because each look is a NameNode call. */
    private long pollMillis() {
        long age = System.currentTimeMillis() - startedAt;
        return Math.max(SHORTEST_POLL_MILLIS, Math.min(LONGEST_POLL_MILLIS, age / INTERVALS_IN_AGE));
    }

    /** Returns false once the log has become a record, so that a job which nobody waits for leaves no thread. */
    private boolean printNewNotices(Set<Segment> seen) {
        try {
            List<Segment> segments = records.segments(jobId);
            for (Segment segment : segments) {
                if (segment.hasNotices() && !seen.contains(segment)) {
                    print(records.read(jobId, segment));
                    seen.add(segment);
                }
            }
            return !segments.isEmpty() || !records.isRecorded(jobId);
        } catch (IOException e) {
            LOG.debug("Cannot read the log of {} for now", jobId, e);
            return true;
        }
    }

    private String reportCommand() {
        return Settings.RECORDS_URI
                        .get(job)
                        .map(uri -> "report -D " + Settings.RECORDS_URI + "=" + uri + " ")
                        .orElse("report ")
                + jobId;
    }

    private synchronized void print(List<JobEvent> events) {
        for (JobEvent event : events) {
            if (closed.getCount() > 0 && event.notice().isPresent() && printed.add(event)) {
                out.accept(event.notice().get() + remedy(event));
            }
        }
    }

    private static String remedy(JobEvent event) {
        return event instanceof FaultEvent.AttemptHeld held && held.reason().equals(SilenceRule.OUTSIDE_EFFECTS)
                ? ". If they have none, set " + Settings.TASKS_REPEATABLE + "=true next time"
                : "";
    }

    private synchronized void stopPrinting() {
        closed.countDown();
    }
}
