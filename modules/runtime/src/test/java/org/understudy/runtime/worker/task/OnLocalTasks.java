package org.understudy.runtime.worker.task;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.FileOutputFormat;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.MapTask;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.ReduceTask;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskType;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.security.TokenCache;
import org.apache.hadoop.mapreduce.split.JobSplit;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.hadoop.security.token.Token;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;
import org.understudy.core.job.JobPlan;
import org.understudy.core.job.PhasePlan;
import org.understudy.core.ledger.Range;
import org.understudy.runtime.hadoop.Umbilicals;
import org.understudy.runtime.worker.output.LocalPieces;
import org.understudy.runtime.worker.sort.SortBufferSize;
import org.understudy.runtime.worker.task.LocalTasks.Output;

/** The base of tests that run one map and one reduce of a job in this JVM, whole or as pieces. */
public abstract class OnLocalTasks {
    protected static final int PIECES = 4;

    @TempDir
    protected Path folder;

    protected final JobConf job = new JobConf();
    protected LocalTasks tasks;
    protected long inputBytes;

    @BeforeEach
    void giveTheJobItsFolders() {
        job.set(MRConfig.LOCAL_DIR, folder.resolve("local").toString());
        job.setInt(MRJobConfig.IO_SORT_MB, 1);
        tasks = new LocalTasks(job);
    }

    protected static List<Range> cut(long size) {
        return IntStream.range(0, PIECES)
                .mapToObj(piece -> new Range(size * piece / PIECES, size * (piece + 1) / PIECES))
                .toList();
    }

    protected RawKeyValueIterator partition(Output map) throws IOException {
        return tasks.partition(reduce(), List.of(map));
    }

    protected void writeInput(int lines, int padding) throws IOException {
        Random random = new Random(1);
        StringBuilder text = new StringBuilder();
        for (int line = 0; line < lines; line++) {
            text.append("word" + random.nextInt(30) + " " + "x".repeat(padding) + "\n");
        }
        inputBytes = Files.size(Files.writeString(folder.resolve("input"), text));
    }

    protected void writeTo(String output) {
        FileOutputFormat.setOutputPath(
                job, new org.apache.hadoop.fs.Path(folder.resolve(output).toUri()));
    }

    protected StockTask map() {
        Path split = folder.resolve("split");
        try (FSDataOutputStream out = new FSDataOutputStream(Files.newOutputStream(split), null)) {
            Text.writeString(
                    out,
                    (job.getUseNewMapper() ? FileSplit.class : org.apache.hadoop.mapred.FileSplit.class).getName());
            new FileSplit(new org.apache.hadoop.fs.Path(folder.resolve("input").toUri()), 0, inputBytes, new String[0])
                    .write(out);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        TaskAttemptID attempt = new TaskAttemptID("1", 1, TaskType.MAP, 0, 0);
        return new StockTask(
                new MapTask(
                        "",
                        attempt,
                        0,
                        new JobSplit.TaskSplitIndex(split.toUri().toString(), 0),
                        1),
                new JobConf(job));
    }

    protected StockTask reduce() {
        return new StockTask(
                new ReduceTask("", new TaskAttemptID("1", 1, TaskType.REDUCE, 0, 0), 0, 1, 1), new JobConf(job));
    }

    /** It has no store, because it saves nothing. */
    protected WorkerContext newWorker(PhasePlan plan) throws IOException {
        TokenCache.setJobToken(new Token<>(new byte[1], new byte[1], new Text(), new Text()), job.getCredentials());
        TaskEnvironment environment = new TaskEnvironment(
                ContainerId.fromString("container_1_0001_01_000002"),
                job,
                new JobPlan(plan, plan, false, Optional.empty()),
                UserGroupInformation.getCurrentUser());
        return new WorkerContext(
                environment,
                Umbilicals.withoutMaster(status -> {}, () -> {}),
                report -> {},
                null,
                null,
                new LocalPieces(job, "home"),
                null,
                new SortBufferSize(),
                new HeldPartition(),
                new HeldTask(),
                () -> {});
    }

    /** Gives the text of each file that was committed to this output, by its name. */
    protected Map<String, String> filesIn(String output) throws IOException {
        Map<String, String> texts = new TreeMap<>();
        try (Stream<Path> files = Files.walk(folder.resolve(output))) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                if (!file.toString().endsWith(".crc")) {
                    texts.put(file.getFileName().toString(), Files.readString(file));
                }
            }
        }
        return texts;
    }
}
