package org.understudy.runtime.store.record;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.util.functional.CallableRaisingIOE;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.core.event.JobEvent;
import org.understudy.core.event.LifeEvent;
import org.understudy.runtime.store.UserFolder;
import org.understudy.runtime.store.VersionedJson;

/** One user's job records and unfinished logs, as {@link EventLog} wrote them. */
public final class JobRecords {
    static final String PACK_PREFIX = "pack-";

    private static final Logger LOG = LoggerFactory.getLogger(JobRecords.class);
    private static final int READS = 3;
    private static final Pattern ENTRY = Pattern.compile("(job_\\d{1,18}_\\d{1,9})\\.(json|log)");

    private final UserFolder folder;
    /** A pack never changes, so its index is read only once. */
    private final Map<Path, RecordPack> openedPacks = new ConcurrentHashMap<>();

    public JobRecords(UserFolder folder) {
        this.folder = folder;
    }

    /** Opens the records in the user's home folder. */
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
        JobRecord record = retryIfReplaced(() -> {
            JobRecord unpacked = readUpTo(jobId, Integer.MAX_VALUE);
            return unpacked.masterAttempt() > 0 ? unpacked : readPacked(jobId).orElse(unpacked);
        });
        if (record.masterAttempt() == 0) {
            throw new FileNotFoundException("there is no record of " + jobId + " at " + recordPath(jobId));
        }
        return record;
    }

    /** Each job that has a record or a log, with the time at which that was last written. */
    public Map<String, Long> list() throws IOException {
        // The files are listed before the packs, because a record's own file is deleted only once it is in a pack.
        return jobsIn(files(), packs());
    }

    /** A line for the user about the jobs whose records the size limit has deleted, if there are any. */
    public Optional<String> dropped() throws IOException {
        return Optional.of(DroppedRecords.among(files()))
                .filter(totals -> totals.jobs() > 0)
                .map(DroppedRecords::describe);
    }

    /** The folders of the logs that have not become records. */
    public List<FileStatus> logs() throws IOException {
        return files().stream()
                .filter(file -> ENTRY.matcher(file.getPath().getName()).matches()
                        && jobOfRecord(file).isEmpty())
                .toList();
    }

    public boolean hasLog(String jobId) throws IOException {
        return folder.fs().exists(logPath(jobId));
    }

    /** For a job that is over: turns its log into a record, and adds the ending if the log has none. */
    public void closeLog(String jobId, Optional<JobEvent> ending) throws IOException {
        JobRecord logged = readUpTo(jobId, Integer.MAX_VALUE);
        int recordedMaster = readOwnFile(jobId).masterAttempt();
        if (logged.masterAttempt() > recordedMaster) {
            List<JobEvent> events = new ArrayList<>(logged.events());
            ending.filter(unused -> logged.end().isEmpty()).ifPresent(events::add);
            JobRecord record = new JobRecord(JobRecord.VERSION, jobId, logged.masterAttempt(), events);
            // The draft is outside the log's folder, because another job's sweep may delete that at any moment.
            Path draft = folder.create(UserFolder.newDraftIn(folderPath()), out -> VersionedJson.write(out, record));
            if (recordedMaster > 0) {
                folder.fs().delete(recordPath(jobId), false);
            }
            folder.publish(draft, recordPath(jobId));
        }
        folder.fs().delete(logPath(jobId), true);
    }

    /** Deletes the log if the record holds all of it. A master that dies just after writing the record leaves both. */
    public void deleteLogIfRecorded(String jobId) throws IOException {
        List<Segment> segments = segments(jobId);
        if (!segments.isEmpty()
                && segments.get(segments.size() - 1).masterAttempt()
                        <= readOwnFile(jobId).masterAttempt()) {
            folder.fs().delete(logPath(jobId), true);
        }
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
        List<Segment> all = allSegments(jobId);
        List<Segment> cumulative = all.stream().filter(Segment::cumulative).toList();
        return all.stream()
                .filter(segment -> cumulative.stream().noneMatch(later -> later.replaces(segment)))
                .toList();
    }

    public List<JobEvent> read(String jobId, Segment segment) throws IOException {
        return readFile(new Path(logPath(jobId), segment.fileName())).events();
    }

    /**
     * Writes a draft in the job's log folder. Throws if the job's record is already written, so that a master that was
     * frozen, or a call that was stuck, does not create that folder again.
     */
    Path writeDraft(JobRecord document) throws IOException {
        Path log = logPath(document.jobId());

        if (!folder.fs().exists(log)) {
            if (readOwnFile(document.jobId()).masterAttempt() >= document.masterAttempt()) {
                throw new IOException("the job's record is written, and its log is closed");
            }
            folder.requireRoom();
            folder.makeFolder(log);
        }
        return folder.writeInExistingFolder(UserFolder.newDraftIn(log), document);
    }

    /** Reads the events of the masters up to {@code lastMaster}. Its master attempt is 0 if they left nothing. */
    JobRecord readUpTo(String jobId, int lastMaster) throws IOException {
        return retryIfReplaced(() -> readOnce(jobId, lastMaster));
    }

    private JobRecord readOnce(String jobId, int lastMaster) throws IOException {
        // The segments are listed first, because a master that finishes writes the record before it removes them.
        List<Segment> segments = segments(jobId);
        JobRecord record = readOwnFile(jobId);
        List<JobEvent> events = new ArrayList<>(record.events());
        int master = record.masterAttempt();
        for (Segment segment : segments) {
            if (segment.masterAttempt() > record.masterAttempt() && segment.masterAttempt() <= lastMaster) {
                events.addAll(read(jobId, segment));
                master = segment.masterAttempt();
            }
        }
        return new JobRecord(JobRecord.VERSION, jobId, master, events);
    }

    /** Reads the record's own file. If there is none, the result has no events and its master attempt is 0. */
    private JobRecord readOwnFile(String jobId) throws IOException {
        return isRecorded(jobId) ? readFile(recordPath(jobId)) : new JobRecord(JobRecord.VERSION, jobId, 0, List.of());
    }

    /** Reads a record or a segment from any path. */
    public JobRecord readFile(Path file) throws IOException {
        try (InputStream in = folder.fs().open(file)) {
            return parse(in.readAllBytes(), file);
        }
    }

    static JobRecord parse(byte[] json, Path source) throws IOException {
        try {
            return VersionedJson.parse(json, source, JobRecord.class, JobRecord.VERSION);
        } catch (JsonProcessingException e) {
            throw new IOException(source + " " + VersionedJson.damage(e), e);
        }
    }

    Path folderPath() {
        return folder.resolve("jobs");
    }

    List<FileStatus> files() throws IOException {
        return folder.list(folderPath());
    }

    static Optional<String> jobOfRecord(FileStatus file) {
        Matcher name = ENTRY.matcher(file.getPath().getName());
        return name.matches() && name.group(2).equals("json") ? Optional.of(name.group(1)) : Optional.empty();
    }

    static Map<String, Long> jobsIn(List<FileStatus> files, List<RecordPack> packs) {
        Map<String, Long> jobs = new HashMap<>();
        for (FileStatus file : files) {
            Matcher name = ENTRY.matcher(file.getPath().getName());
            if (name.matches()) {
                jobs.merge(name.group(1), file.getModificationTime(), Math::max);
            }
        }
        packs.forEach(pack -> pack.entries().forEach(entry -> jobs.merge(entry.jobId(), entry.writtenAt(), Math::max)));
        return jobs;
    }

    /** Leaves out, with a warning, a pack that cannot be read. */
    List<RecordPack> packs() throws IOException {
        return retryIfReplaced(() -> {
            List<RecordPack> packs = new ArrayList<>();
            for (FileStatus file : files()) {
                if (file.getPath().getName().startsWith(PACK_PREFIX)) {
                    openPack(file.getPath()).ifPresent(packs::add);
                }
            }
            return packs;
        });
    }

    /** Returns how many segments it deleted. */
    int deleteReplacedBy(String jobId, Segment cumulative) throws IOException {
        List<Segment> replaced =
                allSegments(jobId).stream().filter(cumulative::replaces).toList();
        for (Segment segment : replaced) {
            folder.fs().delete(new Path(logPath(jobId), segment.fileName()), false);
        }
        return replaced.size();
    }

    private List<Segment> allSegments(String jobId) throws IOException {
        return folder.list(logPath(jobId)).stream()
                .flatMap(file -> Segment.named(file.getPath().getName()).stream())
                .sorted(Segment.LOG_ORDER)
                .toList();
    }

    private Optional<RecordPack> openPack(Path file) throws IOException {
        try {
            if (!openedPacks.containsKey(file)) {
                openedPacks.put(file, RecordPack.open(folder.fs(), file));
            }
        } catch (FileNotFoundException e) {
            throw e;
        } catch (IOException e) {
            LOG.warn("The records in {} are left out: {}", file, e.toString());
        }
        return Optional.ofNullable(openedPacks.get(file));
    }

    private Optional<JobRecord> readPacked(String jobId) throws IOException {
        for (RecordPack pack : packs()) {
            for (RecordPack.Entry entry : pack.entries()) {
                if (entry.jobId().equals(jobId)) {
                    return Optional.of(parse(pack.read(folder.fs(), entry), pack.file()));
                }
            }
        }
        return Optional.empty();
    }

    /** Reads again if a listed file has gone, which means that a record, pack or larger segment has replaced it. */
    private static <T> T retryIfReplaced(CallableRaisingIOE<T> reading) throws IOException {
        for (int read = 1; ; read++) {
            try {
                return reading.apply();
            } catch (FileNotFoundException e) {
                if (read == READS) {
                    throw e;
                }
            }
        }
    }

    /** Loads the classes that writing a record needs, so that the first real write is quick. */
    public static void preloadClasses() throws IOException {
        VersionedJson.write(
                OutputStream.nullOutputStream(),
                new JobRecord(JobRecord.VERSION, "", 1, List.of(new LifeEvent.MasterStarted(0, 1, ""))));
    }
}
