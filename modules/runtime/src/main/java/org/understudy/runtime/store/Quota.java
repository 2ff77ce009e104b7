package org.understudy.runtime.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.QuotaUsage;
import org.apache.hadoop.mapreduce.v2.util.MRApps;
import org.apache.hadoop.security.AccessControlException;
import org.apache.hadoop.security.UserGroupInformation;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What one folder's HDFS quotas leave free.
 *
 * <p>The NameNode walks a folder's whole tree to say whether it has a quota. So the answer for a large folder is kept in
 * an extended attribute, which uses no quota, and the user's later jobs read it there.
 *
 * @param bytes counts every replica
 */
record Quota(Path folder, long names, long bytes) {
    static final long UNLIMITED = Long.MAX_VALUE;

    private static final Logger LOG = LoggerFactory.getLogger(Quota.class);
    private static final String ATTRIBUTE = "user.understudy.quotas";
    private static final Pattern LINE = Pattern.compile("(\\d{1,18}) (-?\\d{1,19}) (-?\\d{1,19}) (.+)");
    private static final long NAMES_OF_A_LARGE_FOLDER = 2000;
    private static final Duration KEPT_WITHOUT_QUOTA = Duration.ofDays(1);
    private static final Duration KEPT_WITH_QUOTA = Duration.ofMinutes(5);

    private record Answer(long keptUntil, long names, long bytes) {}

    /** The quotas that bind the folder, which need not exist yet. One that cannot be read is left out. */
    static List<Quota> above(FileSystem fs, Path folder) throws IOException {
        // Only HDFS has quotas. Any other file system would answer by listing all that it holds.
        if (!StoreClient.isHdfs(fs)) {
            return List.of();
        }
        Path holder = attributeHolder(fs, folder);
        long now = System.currentTimeMillis();
        Map<String, Answer> kept = load(fs, holder, now);
        boolean keepsMore = false;
        List<Quota> quotas = new ArrayList<>();
        for (Path path = Path.getPathWithoutSchemeAndAuthority(folder); path != null; path = path.getParent()) {
            Answer answer = kept.get(path.toString());
            if (answer == null) {
                answer = ask(fs, path, now);
                if (answer.keptUntil() > now) {
                    kept.put(path.toString(), answer);
                    keepsMore = true;
                }
            }
            if (answer.names() != UNLIMITED || answer.bytes() != UNLIMITED) {
                quotas.add(new Quota(path, answer.names(), answer.bytes()));
            }
        }
        if (keepsMore) {
            save(fs, holder, kept);
        }
        return List.copyOf(quotas);
    }

    /** Whether the path counts against this quota. The same path on another file system is taken to. */
    boolean covers(Path path) {
        return folder.isRoot()
                || (path.toUri().getPath() + "/").startsWith(folder.toUri().getPath() + "/");
    }

    private static Answer ask(FileSystem fs, Path path, long now) {
        try {
            QuotaUsage usage = fs.getQuotaUsage(path);
            long names = free(usage.getQuota(), usage.getFileAndDirectoryCount());
            long bytes = free(usage.getSpaceQuota(), usage.getSpaceConsumed());
            Duration keptFor = names == UNLIMITED && bytes == UNLIMITED ? KEPT_WITHOUT_QUOTA : KEPT_WITH_QUOTA;
            boolean large = usage.getFileAndDirectoryCount() >= NAMES_OF_A_LARGE_FOLDER;
            return new Answer(large ? now + keptFor.toMillis() : now, names, bytes);
        } catch (AccessControlException e) {
            // The NameNode may have walked far before it met a folder that the user cannot read.
            return new Answer(now + KEPT_WITHOUT_QUOTA.toMillis(), UNLIMITED, UNLIMITED);
        } catch (IOException | UnsupportedOperationException e) {
            // The folder does not exist yet, or a Router has its quota system turned off.
            LOG.debug("The quota of {} cannot be read", path, e);
            return new Answer(now, UNLIMITED, UNLIMITED);
        }
    }

    /** The root always has a name quota, of the largest number. */
    private static long free(long quota, long used) {
        return quota < 0 || quota == UNLIMITED ? UNLIMITED : quota - used;
    }

    /** The user's staging area, or on another file system the nearest folder that is named after the user. */
    private static Path attributeHolder(FileSystem fs, Path folder) throws IOException {
        String user = UserGroupInformation.getCurrentUser().getShortUserName();
        Path area = MRApps.getStagingAreaDir(fs.getConf(), user);
        Path qualified = area.makeQualified(FileSystem.getDefaultUri(fs.getConf()), new Path("/"));
        if (qualified.toString().startsWith(fs.getUri() + "/")) {
            return area;
        }
        for (Path path = folder; path != null; path = path.getParent()) {
            if (path.getName().equals(user)) {
                return path;
            }
        }
        return folder;
    }

    private static Map<String, Answer> load(FileSystem fs, Path holder, long now) {
        Map<String, Answer> kept = new TreeMap<>();
        try {
            byte[] text = fs.getXAttrs(holder).getOrDefault(ATTRIBUTE, new byte[0]);
            Matcher line = LINE.matcher(new String(text, UTF_8));
            while (line.find()) {
                kept.put(
                        line.group(4),
                        new Answer(
                                Long.parseLong(line.group(1)),
                                Long.parseLong(line.group(2)),
                                Long.parseLong(line.group(3))));
            }
        } catch (IOException | RuntimeException e) {
            LOG.debug("No quotas are noted on {}", holder, e);
        }
        kept.values().removeIf(answer -> answer.keptUntil() <= now);
        return kept;
    }

    private static void save(FileSystem fs, Path holder, Map<String, Answer> kept) {
        String text = kept.entrySet().stream()
                .map(entry -> entry.getValue().keptUntil() + " "
                        + entry.getValue().names() + " " + entry.getValue().bytes() + " " + entry.getKey())
                .collect(Collectors.joining("\n"));
        try {
            fs.setXAttr(holder, ATTRIBUTE, text.getBytes(UTF_8));
        } catch (IOException | UnsupportedOperationException e) {
            LOG.debug("Quotas cannot be noted on {}", holder, e);
        }
    }
}
