package org.understudy.runtime.client;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.YARNRunner;
import org.apache.hadoop.mapreduce.JobID;
import org.apache.hadoop.mapreduce.JobStatus;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.util.ClassUtil;
import org.apache.hadoop.yarn.api.records.ApplicationSubmissionContext;
import org.apache.hadoop.yarn.api.records.ContainerLaunchContext;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.runtime.settings.Settings;
import org.understudy.runtime.store.CheckpointStore;

/** Hadoop's YARN client, but for the master that it starts and what it tells the user. */
final class UnderstudyRunner extends YARNRunner {
    private static final Logger LOG = LoggerFactory.getLogger(UnderstudyRunner.class);

    /** A job on its way through Hadoop's {@code submitJob}, which calls back with no more than its staging folder. */
    private static final class Submission {
        final StagedJob staged;
        Protection protection;

        Submission(StagedJob staged) {
            this.staged = staged;
            this.protection = Protection.of(staged.conf());
        }
    }

    private final Configuration conf;
    private final Map<String, Submission> submissions = new ConcurrentHashMap<>();
    private final Map<JobID, JobNarrator> narrators = new ConcurrentHashMap<>();
    private final Map<JobID, Path> checkpoints = new ConcurrentHashMap<>();

    UnderstudyRunner(Configuration conf) {
        super(conf);
        this.conf = conf;
    }

    @Override
    public JobStatus submitJob(JobID jobId, String stagingFolder, Credentials credentials)
            throws IOException, InterruptedException {
        try (StagedJob staged = StagedJob.load(new Path(stagingFolder), conf)) {
            Settings.validate(staged.conf());
            staged.sayYarn();
            Submission submission = new Submission(staged);
            submissions.put(stagingFolder, submission);
            JobStatus status = super.submitJob(jobId, stagingFolder, credentials);
            say(submission.protection.announcement());
            if (submission.protection.launch().isPresent()) {
                checkpoints.put(jobId, CheckpointStore.folderIn(staged.folder()));
                narrate(jobId, staged);
            }
            return status;
        } finally {
            submissions.remove(stagingFolder);
        }
    }

    @Override
    public ApplicationSubmissionContext createApplicationSubmissionContext(
            Configuration jobConf, String stagingFolder, Credentials credentials) throws IOException {
        ApplicationSubmissionContext context =
                super.createApplicationSubmissionContext(jobConf, stagingFolder, credentials);
        Submission submission = submissions.get(stagingFolder);
        if (submission != null) {
            submission.protection = protect(context.getAMContainerSpec(), submission.staged, submission.protection);
        }
        return context;
    }

    @Override
    public JobStatus getJobStatus(JobID jobId) throws IOException, InterruptedException {
        JobStatus status = super.getJobStatus(jobId);
        if (status != null && status.isJobComplete()) {
            JobNarrator narrator = narrators.remove(jobId);
            if (narrator != null) {
                narrator.conclude(status);
            }
            deleteCheckpoints(jobId);
        }
        return status;
    }

    @Override
    public void close() throws IOException {
        narrators.values().forEach(JobNarrator::close);
        narrators.clear();
        super.close();
    }

    /** Returns the protection that the job really gets. */
    private Protection protect(ContainerLaunchContext master, StagedJob staged, Protection wanted) throws IOException {
        if (wanted.launch().isEmpty()) {
            return wanted;
        }
        // Unlike a class's code source, this finds the jar also when RunJar has loaded the class from its unpacked
        // copy.
        String jar = ClassUtil.findContainingJar(UnderstudyRunner.class);
        if (jar == null) {
            return Protection.none("Understudy is not running from its jar", "Put understudy.jar on the class path");
        }
        if (!MasterContainer.startsStockMaster(master)) {
            return Protection.none("this Hadoop starts its master in an unknown way", "Use Hadoop 3.5");
        }
        MasterContainer.startOurMaster(master, wanted.launch().get(), staged.uploadJar(jar), conf);
        return wanted;
    }

    /** A master that YARN has killed deletes nothing. */
    private void deleteCheckpoints(JobID jobId) {
        Path folder = checkpoints.remove(jobId);
        if (folder != null) {
            try {
                folder.getFileSystem(conf).delete(folder, true);
            } catch (IOException e) {
                LOG.warn("Could not delete {}", folder, e);
            }
        }
    }

    private void narrate(JobID jobId, StagedJob staged) {
        try {
            narrators.put(jobId, JobNarrator.start(staged.conf(), jobId.toString(), UnderstudyRunner::say));
        } catch (IOException e) {
            // The job is running: to throw now would have Hadoop delete its staging folder.
            say("faults will not be printed, because the job's log cannot be read: " + e.getMessage());
        }
    }

    private static void say(String line) {
        LOG.info("Understudy: {}", line);
    }
}
