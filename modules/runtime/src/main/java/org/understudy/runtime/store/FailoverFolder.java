package org.understudy.runtime.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.URLDecoder;
import java.net.URLEncoder;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.hdfs.protocol.QuotaExceededException;
import org.apache.hadoop.io.Writable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.core.detect.FailoverTerms;
import org.understudy.core.job.NodeName;

/**
 * What a job's masters and watchdogs leave for one another, in its staging folder. Most are flags: empty files, which
 * need no DataNode.
 *
 * <p>A master that is about to do what must not be done twice, and a watchdog that is about to have it replaced, each
 * raise their own flag and then look for the other's. So at most one of them goes ahead.
 *
 * <p>The flags of commit grants and of sole steps are fences, and each kind has a marker, made at submission, which
 * says that no flag of that kind is missing. A master that cannot raise a flag deletes the marker instead, which needs
 * no quota. Whoever then finds no marker must assume that the flag is up. If the master can do neither, the call throws.
 */
public final class FailoverFolder {
    /** In the staging folder. */
    public static final String NAME = "failover";
    /** After a master's number: the flag of a step that no other master may overlap. */
    public static final String BUSY = ".busy";
    /** From the staging folder. It says why the job's masters are Hadoop's own from now on. */
    public static final String STOCK_NOTE = NAME + "/stock";

    /** Only a job with fail-over has this file. */
    public static final String TERMS = "terms.json";
    /** The marker which says that every sole step has its flag. */
    public static final String ALL_STEPS = "all-steps-flagged";
    /** The marker which says that every open commit grant has its flag. */
    public static final String ALL_GRANTS = "all-grants-flagged";

    private static final Logger LOG = LoggerFactory.getLogger(FailoverFolder.class);
    private static final int VERSION = 1;
    private static final String REPLACED = ".replaced";
    private static final String TOTALS = "totals";
    private static final String OUTSIDE_EFFECTS = "outside-effects";
    private static final String ROOM = "room";
    private static final String NODE = "node";
    private static final String GRANT = "grant";
    private static final String NOTICE = "notice";
    private static final String SEPARATOR = ",";

    /** Hadoop's own flag, in the staging folder. */
    private static final String COMMIT_SUCCESS = "COMMIT_SUCCESS";

    /** HDFS's smallest by default. An open file counts against a space quota with a whole block. */
    private static final long SMALL_BLOCK_BYTES = 1 << 20;

    record StoredTerms(int version, FailoverTerms terms) {}

    /**
     * What earlier masters left.
     *
     * @param suspects their own nodes, and those that they judged dead
     * @param grants by attempt id, the nodes of attempts that were allowed to commit and were not seen to end
     * @param hasAllGrants false if any task may have been granted a commit, on any node
     */
    public record Legacy(Set<NodeName> suspects, Map<String, NodeName> grants, boolean hasAllGrants) {
        public static final Legacy NONE = new Legacy(Set.of(), Map.of(), true);
        public static final Legacy UNKNOWN = new Legacy(Set.of(), Map.of(), false);
    }

    private final FileSystem fs;
    private final Path folder;

    public FailoverFolder(FileSystem fs, Path staging) {
        this.fs = fs;
        this.folder = new Path(staging, NAME);
    }

    public void create(FailoverTerms terms) throws IOException {
        fs.mkdirs(folder, new FsPermission((short) 0700));
        try (OutputStream out = fs.create(new Path(folder, TERMS))) {
            VersionedJson.write(out, new StoredTerms(VERSION, terms));
        }
        raise(ALL_STEPS);
        raise(ALL_GRANTS);
    }

    public boolean exists() throws IOException {
        return fs.exists(folder);
    }

    /** Throws a {@link FileNotFoundException} for a job whose master is not ours, or that is over. */
    public FailoverTerms terms() throws IOException {
        return VersionedJson.read(fs, new Path(folder, TERMS), StoredTerms.class, VERSION)
                .terms();
    }

    public void noteStock(String obstacle) throws IOException {
        try (OutputStream out = fs.create(stockNote())) {
            out.write(obstacle.getBytes(UTF_8));
        }
    }

    /** Why the job has gone over to Hadoop's own master, if it has. */
    public Optional<String> stockObstacle() throws IOException {
        if (!fs.exists(stockNote())) {
            return Optional.empty();
        }
        try (InputStream in = fs.open(stockNote())) {
            return Optional.of(new String(in.readAllBytes(), UTF_8));
        }
    }

    public void delete() throws IOException {
        fs.delete(folder, true);
    }

    /** For a master that finds other classes than the client did, and so can no longer call the tasks repeatable. */
    public void noteOutsideEffects() throws IOException {
        raiseFence(OUTSIDE_EFFECTS, ALL_STEPS);
    }

    public boolean hasOutsideEffects() throws IOException {
        return has(OUTSIDE_EFFECTS);
    }

    /**
     * For the watchdog. False while that master may be in a step that must not be cut short, or is Hadoop's own, which
     * raises no flags.
     */
    public boolean claimReplacement(int master) throws IOException {
        if (isInSoleStep(master) || fs.exists(stockNote())) {
            return false;
        }
        raise(master + REPLACED);
        return !isInSoleStep(master);
    }

    /** For the master, before a step that no other master may overlap. False if it is being replaced. */
    public boolean claimSoleStep(int master) throws IOException {
        raiseFence(master + BUSY, ALL_STEPS);
        return !has(master + REPLACED);
    }

    public void endSoleStep(int master) throws IOException {
        fs.delete(new Path(folder, master + BUSY), false);
    }

    public void noteSuspect(NodeName node) throws IOException {
        raise(name(NODE, node));
    }

    public void noteGrant(String attempt, NodeName node) throws IOException {
        raiseFence(name(GRANT, node) + SEPARATOR + attempt, ALL_GRANTS);
    }

    public void dropGrant(String attempt, NodeName node) throws IOException {
        fs.delete(new Path(folder, name(GRANT, node) + SEPARATOR + attempt), false);
    }

    /** YARN tells of a node's decommissioning once, to whichever master there is. */
    public void noteNotice(NodeName node, Instant ends) throws IOException {
        raise(name(NOTICE, node) + SEPARATOR + ends.toEpochMilli());
    }

    public void dropNotice(NodeName node, Instant ends) throws IOException {
        fs.delete(new Path(folder, name(NOTICE, node) + SEPARATOR + ends.toEpochMilli()), false);
    }

    /** The nodes under notice, each with the time at which that ends. */
    public Map<NodeName, Instant> notices() throws IOException {
        Map<NodeName, Instant> notices = new HashMap<>();
        for (FileStatus file : fs.listStatus(folder)) {
            List<String> parts = List.of(file.getPath().getName().split(SEPARATOR, -1));
            if (parts.get(0).equals(NOTICE)) {
                notices.put(node(parts), Instant.ofEpochMilli(Long.parseLong(parts.get(3))));
            }
        }
        return notices;
    }

    public Legacy legacy() throws IOException {
        FileStatus[] files;
        try {
            files = fs.listStatus(folder);
        } catch (FileNotFoundException e) {
            return Legacy.UNKNOWN;
        }
        Set<NodeName> suspects = new HashSet<>();
        Map<String, NodeName> grants = new HashMap<>();
        for (FileStatus file : files) {
            List<String> parts = List.of(file.getPath().getName().split(SEPARATOR, -1));
            if (parts.get(0).equals(NODE)) {
                suspects.add(node(parts));
            } else if (parts.get(0).equals(GRANT)) {
                grants.put(parts.get(3), node(parts));
            }
        }
        // The marker is read last, because it is deleted before the flags that it covers.
        return new Legacy(suspects, grants, has(ALL_GRANTS));
    }

    /** Whether that master is in a sole step, or may be. */
    public boolean isInSoleStep(int master) throws IOException {
        return (has(master + BUSY) || !has(ALL_STEPS)) && !fs.exists(new Path(folder.getParent(), COMMIT_SUCCESS));
    }

    public void writeTotals(Writable totals) throws IOException {
        try (FSDataOutputStream out = createFile(TOTALS, SMALL_BLOCK_BYTES)) {
            totals.write(out);
        }
    }

    public void readTotals(Writable totals) throws IOException {
        try (FSDataInputStream in = fs.open(new Path(folder, TOTALS))) {
            totals.readFields(in);
        }
    }

    public void dropTotals() throws IOException {
        fs.delete(new Path(folder, TOTALS), false);
    }

    /** Whether the name quota allows this many more files. It tries, because reading a quota can walk a whole tree. */
    public boolean hasRoomFor(int names) throws IOException {
        if (!StoreClient.isHdfs(fs)) {
            return true;
        }
        try {
            for (int name = 0; name < names; name++) {
                raise(ROOM + name);
            }
            return true;
        } catch (QuotaExceededException e) {
            return false;
        } finally {
            dropAll(name -> name.startsWith(ROOM));
        }
    }

    /** Frees the names of the suspects and the notices, which only save the next master time. */
    public void dropNodeFlags() throws IOException {
        dropAll(name -> name.startsWith(NODE + SEPARATOR) || name.startsWith(NOTICE + SEPARATOR));
    }

    /** Frees the names of the grants' fence. Later masters then assume a grant for every task. */
    public void dropGrantFlags() throws IOException {
        dropMarker(ALL_GRANTS);
        dropAll(name -> name.startsWith(GRANT + SEPARATOR));
    }

    /** Frees the names of the sole steps' fence. Watchdogs and later masters then assume that a step has begun. */
    public void dropStepFlags() throws IOException {
        dropMarker(ALL_STEPS);
        dropAll(name -> name.endsWith(BUSY));
    }

    private Path stockNote() {
        return new Path(folder.getParent(), STOCK_NOTE);
    }

    private boolean has(String name) throws IOException {
        return fs.exists(new Path(folder, name));
    }

    private void raiseFence(String flag, String marker) throws IOException {
        try {
            raise(flag);
        } catch (IOException e) {
            LOG.warn("Could not write {} in {}, so {} is deleted instead: {}", flag, folder, marker, e.toString());
            dropMarker(marker);
        }
    }

    private void dropMarker(String marker) throws IOException {
        if (!fs.delete(new Path(folder, marker), false) && has(marker)) {
            throw new IOException("Could not delete " + marker + " in " + folder);
        }
    }

    private void dropAll(Predicate<String> names) throws IOException {
        for (FileStatus file : fs.listStatus(folder, path -> names.test(path.getName()))) {
            fs.delete(file.getPath(), false);
        }
    }

    private void raise(String flag) throws IOException {
        createFile(flag, fs.getDefaultBlockSize(folder)).close();
    }

    /** Not recursive: a master that thaws after the job's end must not bring its staging folder back. */
    private FSDataOutputStream createFile(String name, long blockBytes) throws IOException {
        Path file = new Path(folder, name);
        StoreClient.requireParent(fs, file);
        return fs.createNonRecursive(file, true, 4096, fs.getDefaultReplication(file), blockBytes, null);
    }

    private static String name(String kind, NodeName node) {
        return String.join(SEPARATOR, kind, URLEncoder.encode(node.host(), UTF_8), Integer.toString(node.port()));
    }

    private static NodeName node(List<String> parts) {
        return new NodeName(URLDecoder.decode(parts.get(1), UTF_8), Integer.parseInt(parts.get(2)));
    }
}
