package org.understudy.runtime.store;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.understudy.core.event.JobEvent;
import org.understudy.core.event.LifeEvent;

/** Reads what {@link EventLog} wrote for one user. */
public final class JobRecords {
    private static final Pattern ENTRY = Pattern.compile("(job_\\d{1,18}_\\d{1,9})\\.(json|log)");

    private final UserFolder folder;

    public JobRecords(UserFolder folder) {
        this.folder = folder;
    }

    /** Those in the user's home. */
    public JobRecords(FileSystem fs) {
        this(UserFolder.inHomeOn(fs));
    }

    public Path recordPath(String jobId) {
        return folder.resolve("jobs/" + jobId + ".json");
    }

    public Path logPath(String jobId) {
        return folder.resolve("jobs/" + jobId + ".log");
    }

    public boolean isRecorded(String jobId) throws IOException {
        return folder.fs().exists(recordPath(jobId));
    }

    /** The job's record, or as much as its masters have logged if none has finished. */
    public JobRecord read(String jobId) throws IOException {
        JobRecord record = readUpTo(jobId, Integer.MAX_VALUE);
        if (record.masterAttempt() == 0) {
            throw new FileNotFoundException("there is no record of " + jobId + " at " + recordPath(jobId));
        }
        return record;
    }

    /** Each job that has a record or a log, with the time at which that was last written. */
    public Map<String, Long> list() throws IOException {
        Map<String, Long> jobs = new HashMap<>();
        Path all = folder.resolve("jobs");
        if (folder.fs().exists(all)) {
            for (FileStatus file : folder.fs().listStatus(all)) {
                Matcher name = ENTRY.matcher(file.getPath().getName());
                if (name.matches()) {
                    jobs.merge(name.group(1), file.getModificationTime(), Math::max);
                }
            }
        }
        return jobs;
    }

    /** Ends a log that its last master left unfinished. Should that master yet write the record, the record wins. */
    public void abandon(String jobId, List<JobEvent> ending) throws IOException {
        int master = segments(jobId).stream().mapToInt(Segment::masterAttempt).reduce(1, Math::max);
        JobRecord document = new JobRecord(JobRecord.VERSION, jobId, master, ending);
        folder.publish(
                folder.write(UserFolder.newDraftIn(logPath(jobId)), document),
                new Path(logPath(jobId), Segment.lastOf(master).fileName()));
    }

    /** The segments that exist now, in order. They are removed once the record is written. */
    public List<Segment> segments(String jobId) throws IOException {
        try {
            return Arrays.stream(folder.fs().listStatus(logPath(jobId)))
                    .flatMap(file -> Segment.named(file.getPath().getName()).stream())
                    .sorted(Segment.LOG_ORDER)
                    .toList();
        } catch (FileNotFoundException e) {
            return List.of();
        }
    }

    public List<JobEvent> read(String jobId, Segment segment) throws IOException {
        return readFile(new Path(logPath(jobId), segment.fileName())).events();
    }

    /** A master that wakes after the record was written must not bring the log back, even by a call that was stuck. */
    Path writeDraft(JobRecord document) throws IOException {
        Path log = logPath(document.jobId());
        Path record = recordPath(document.jobId());
        if (!folder.fs().exists(log)) {
            if (folder.fs().exists(record) && readFile(record).masterAttempt() >= document.masterAttempt()) {
                throw new IOException("the job's record is written, and its log is closed");
            }
            folder.makeFolder(log);
        }
        return folder.writeInExistingFolder(UserFolder.newDraftIn(log), document);
    }

    /** What the masters up to {@code lastMaster} left; its master attempt is 0 if they left nothing. */
    JobRecord readUpTo(String jobId, int lastMaster) throws IOException {
        // Listed first: a master that finishes meanwhile writes the record before it removes them.
        List<Segment> segments = segments(jobId);
        Optional<JobRecord> record = isRecorded(jobId) ? Optional.of(readFile(recordPath(jobId))) : Optional.empty();
        List<JobEvent> events = new ArrayList<>(record.map(JobRecord::events).orElse(List.of()));
        int recordedMaster = record.map(JobRecord::masterAttempt).orElse(0);
        int master = recordedMaster;
        for (Segment segment : segments) {
            if (segment.masterAttempt() > recordedMaster && segment.masterAttempt() <= lastMaster) {
                events.addAll(read(jobId, segment));
                master = segment.masterAttempt();
            }
        }
        return new JobRecord(JobRecord.VERSION, jobId, master, events);
    }

    /** A record or a segment, wherever it has been copied to. */
    public JobRecord readFile(Path file) throws IOException {
        try {
            return VersionedJson.read(folder.fs(), file, JobRecord.class, JobRecord.VERSION);
        } catch (JsonProcessingException e) {
            throw new IOException(file + " " + VersionedJson.damage(e), e);
        }
    }

    /** Writes a record to nowhere, which loads all that writing one takes. */
    public static void rehearse() throws IOException {
        VersionedJson.write(
                OutputStream.nullOutputStream(),
                new JobRecord(JobRecord.VERSION, "", 1, List.of(new LifeEvent.MasterStarted(0, 1, ""))));
    }
}
