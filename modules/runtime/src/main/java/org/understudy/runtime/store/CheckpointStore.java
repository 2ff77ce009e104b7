package org.understudy.runtime.store;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.util.EnumSet;
import java.util.zip.CRC32C;
import java.util.zip.CheckedInputStream;
import java.util.zip.CheckedOutputStream;
import org.apache.commons.io.IOUtils;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.CreateFlag;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.util.Progressable;
import org.understudy.runtime.protocol.Checkpoint;

/** A job's checkpoints: immutable files, readable by its user alone, in its staging folder. */
public final class CheckpointStore {
    /** With no replica on the writer's own node, two outlive that node and one more. */
    public static final short REPLICATION = 2;

    private static final int BUFFER_BYTES = 64 * 1024;
    private static final long MEBIBYTE = 1 << 20;

    private final FileSystem fs;
    private final Path folder;

    private CheckpointStore(FileSystem fs, Path folder) {
        this.fs = fs;
        this.folder = folder;
    }

    /** Opens the job's store on a client of its own, which the job's code cannot close. */
    public static CheckpointStore open(Configuration job, DataNodeGuard guard) throws IOException {
        Configuration conf = PromptClose.applyTo(new Configuration(job));
        // Reading the input again is quicker than HDFS's minutes of patience with a block whose nodes are gone.
        conf.setInt("dfs.client.retry.window.base", 100);
        conf.setInt("dfs.client.max.block.acquire.failures", 1);
        conf.setInt("dfs.client.socket-timeout", 10_000);
        conf.set("dfs.client.context", "understudy-checkpoints");
        Path folder = folderIn(new Path(job.get(MRJobConfig.MAPREDUCE_JOB_DIR)));
        FileSystem fs = FileSystem.newInstance(folder.toUri(), conf);
        guard.protect(fs);
        return new CheckpointStore(fs, folder);
    }

    public static Path folderIn(Path staging) {
        return new Path(staging, "checkpoints");
    }

    public void create() throws IOException {
        fs.mkdirs(folder, new FsPermission((short) 0700));
    }

    public void delete() throws IOException {
        fs.delete(folder, true);
    }

    public CheckpointRoom measureRoom() throws IOException {
        return CheckpointRoom.measure(fs, folder);
    }

    public Checkpoint save(String name, MapOutputFiles output, Progressable progress) throws IOException {
        Path file = new Path(folder, name);
        // A quota is charged for a whole block while it is being written.
        long blockSize = Math.min(fs.getDefaultBlockSize(file), (output.bytes() / MEBIBYTE + 1) * MEBIBYTE);
        // Not recursive: a worker that thaws after the job's end must not bring its staging folder back.
        OutputStream created = fs.createNonRecursive(
                file,
                new FsPermission((short) 0600),
                EnumSet.of(CreateFlag.CREATE, CreateFlag.NO_LOCAL_WRITE),
                BUFFER_BYTES,
                REPLICATION,
                blockSize,
                progress);
        try (CheckedOutputStream out = new CheckedOutputStream(created, new CRC32C())) {
            long indexBytes = Files.copy(output.index(), out);
            long dataBytes = Files.copy(output.data(), out);
            return new Checkpoint(name, indexBytes, dataBytes, out.getChecksum().getValue());
        }
    }

    /** Fails unless it read exactly the bytes that were saved. */
    public void restore(Checkpoint checkpoint, MapOutputFiles target, Progressable progress) throws IOException {
        try (CheckedInputStream in =
                new CheckedInputStream(fs.open(new Path(folder, checkpoint.file())), new CRC32C())) {
            long bytes = copy(in, checkpoint.indexBytes(), target.index(), progress)
                    + copy(in, checkpoint.dataBytes(), target.data(), progress);
            if (bytes != checkpoint.bytes() || in.getChecksum().getValue() != checkpoint.checksum()) {
                throw new IOException("Checkpoint " + checkpoint.file() + " is truncated or corrupt");
            }
        }
    }

    private static long copy(InputStream in, long length, java.nio.file.Path target, Progressable progress)
            throws IOException {
        byte[] buffer = new byte[BUFFER_BYTES];
        try (OutputStream out = Files.newOutputStream(target)) {
            long copied = 0;
            long step = 1;
            while (copied < length && step > 0) {
                step = IOUtils.copyLarge(in, out, 0, Math.min(MEBIBYTE, length - copied), buffer);
                copied += step;
                progress.progress();
            }
            return copied;
        }
    }
}
