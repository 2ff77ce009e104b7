package org.understudy.runtime.worker;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.mapred.FileInputFormat;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TaskUmbilicalProtocol;
import org.apache.hadoop.util.StringUtils;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.runtime.protocol.Command;
import org.understudy.runtime.protocol.Heartbeat;
import org.understudy.runtime.protocol.Reply;
import org.understudy.runtime.protocol.Report;
import org.understudy.runtime.protocol.WorkerProtocol;
import org.understudy.runtime.store.CheckpointStore;
import org.understudy.runtime.store.DataNodeGuard;

/** Carries out the master's commands, one at a time, on the JVM's main thread. */
final class Worker {
    private static final Logger LOG = LoggerFactory.getLogger(Worker.class);

    private record Numbered(long command, Work work) {}

    private final TaskEnvironment environment;
    private final DataNodeGuard guard = new DataNodeGuard();
    private final BlockingQueue<Numbered> queue = new LinkedBlockingQueue<>();
    private final TaskUmbilicalProtocol umbilical;
    private final MasterLink link;
    private final CheckpointStore store;
    private final Saver saver;
    private final LocalPieces pieces;
    private final List<URI> fileSystems;
    private final SortBufferSize sortBuffer = new SortBufferSize();
    private volatile @Nullable Numbered current;
    private @Nullable PieceRun latestPiece;
    private long commandsSeen;

    Worker(TaskEnvironment environment, InetSocketAddress masterAddress, InetSocketAddress umbilicalAddress)
            throws IOException, InterruptedException {
        this.environment = environment;
        JobConf job = environment.job();
        WorkerProtocol master = environment.connect(
                WorkerProtocol.class, WorkerProtocol.VERSION, masterAddress, MasterLink.impatient(job));
        umbilical = environment.connect(
                TaskUmbilicalProtocol.class, TaskUmbilicalProtocol.versionID, umbilicalAddress, job);
        link = new MasterLink(master, environment.workerName(), this::activity, this::accept);
        fileSystems = fileSystemsOf(job);
        store = CheckpointStore.open(job, guard);
        saver = new Saver(store, environment.workerName(), link::report);
        pieces = new LocalPieces(job, environment.workerName());
    }

    /** Never returns: the link ends the JVM when the master says so. */
    void work() throws IOException, InterruptedException {
        guardFileSystems();
        Thread heartbeats = new Thread(link, "understudy-heartbeat");
        heartbeats.setDaemon(true);
        heartbeats.start();
        Numbered next = queue.take();
        AttemptLog log = new AttemptLog(next.work().task().getTaskID());
        while (true) {
            current = next;
            log.switchTo(next.work().task().getTaskID());
            try {
                guardFileSystems();
                next.work().run().ifPresent(link::report);
            } catch (Throwable e) {
                LOG.error("The work on {} failed", next.work().task().getTaskID(), e);
                link.report(new Report.Failed(StringUtils.stringifyException(e)));
            }
            current = null;
            // A task may leave its thread interrupted, which must not reach the next one.
            Thread.interrupted();
            next = queue.take();
        }
    }

    private void accept(Reply.Proceed reply) {
        guard.setDeadHosts(reply.deadHosts());
        saver.allow(reply.saveAllowance());
        for (Command command : reply.commands()) {
            commandsSeen++;
            if (command instanceof Command.RunWhole whole) {
                queue.add(new Numbered(commandsSeen, new WholeRun(whole, environment, umbilical, saver)));
            } else if (command instanceof Command.RunPiece piece) {
                latestPiece = new PieceRun(piece, environment, pieces, sortBuffer, saver, link::report);
                queue.add(new Numbered(commandsSeen, latestPiece));
            } else if (command instanceof Command.Assemble assemble) {
                queue.add(new Numbered(commandsSeen, new Assembly(assemble, environment, pieces, store)));
            } else if (command instanceof Command.EndPiece end && latestPiece != null) {
                latestPiece.endEarly(end.piece());
            }
        }
    }

    private Heartbeat.Activity activity() {
        Numbered now = current;
        return now == null ? Heartbeat.Activity.IDLE : now.work().activity(now.command());
    }

    /** Tasks take their clients from Hadoop's cache. An earlier task may have closed the ones that were guarded. */
    private void guardFileSystems() throws IOException {
        guard.protect(FileSystem.get(environment.job()));
        for (URI fileSystem : fileSystems) {
            guard.protect(FileSystem.get(fileSystem, environment.job()));
        }
    }

    private static List<URI> fileSystemsOf(JobConf job) {
        return Stream.concat(
                        Stream.of(FileInputFormat.getInputPaths(job)),
                        Stream.ofNullable(FileOutputFormat.getOutputPath(job)))
                .map(path -> path.toUri().resolve("/"))
                .filter(root -> "hdfs".equals(root.getScheme()))
                .distinct()
                .toList();
    }
}
