package org.understudy.dist;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.jar.JarEntry;
import java.util.jar.JarOutputStream;
import java.util.stream.Stream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileStatus;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.fs.permission.FsPermission;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Counters;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.TaskCounter;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.yarn.api.records.ApplicationId;
import org.apache.hadoop.yarn.api.records.ContainerId;
import org.understudy.core.event.JobEvent;
import org.understudy.dist.jobs.Script;
import org.understudy.dist.jobs.ScriptedMapper;
import org.understudy.runtime.store.JobRecords;
import org.understudy.sandbox.cluster.Cluster;

/** One run of the scripted word count under the switch: its input, its gates, and what must hold at its end. */
final class Trial {
    static final Duration PATIENCE = Duration.ofMinutes(3);

    /** Where a task stands at a gate. */
    record Arrival(ContainerId container, String host) {}

    final Configuration conf;
    final Path input;
    final Path output;
    private final Cluster cluster;
    private final java.nio.file.Path folder;
    private final Map<String, Integer> words = new TreeMap<>();
    private final List<String> records = new ArrayList<>();
    private FileSystem home;
    private Job job;

    Trial(Cluster cluster, java.nio.file.Path parent) throws IOException {
        this.cluster = cluster;
        this.folder = Files.createTempDirectory(parent, "trial");
        this.home = cluster.fileSystem();
        Path root = new Path("/tmp/" + folder.getFileName());
        FileSystem.mkdirs(home, root, new FsPermission("777"));
        this.input = new Path(root, "in");
        this.output = new Path(root, "out");
        this.conf = cluster.configuration();
        conf.set("mapreduce.framework.name", "understudy");
        conf.set("mapreduce.job.jar", jobJar().toString());
        conf.set(Script.FOLDER, folder.toString());
    }

    Trial with(String key, Object value) {
        conf.set(key, value.toString());
        return this;
    }

    /** Pieces of about a second. */
    Trial divisible() {
        return with("understudy.map.divisible", true)
                .with("understudy.checkpoint.interval", "1s")
                .with(Script.PAUSE_MILLIS, 5);
    }

    /** Each part is a line, or a number of lines of seeded words. */
    Trial file(String name, Object... parts) throws IOException {
        Random random = new Random(name.hashCode());
        StringBuilder text = new StringBuilder();
        for (Object part : parts) {
            Stream<String> lines = part instanceof Integer count
                    ? Stream.generate(() -> String.join(
                                    " ",
                                    random.ints(40, 0, 3000)
                                            .mapToObj(n -> "w" + n)
                                            .toList()))
                            .limit(count)
                    : Stream.of((String) part);
            lines.forEach(line -> {
                records.add(name + " " + text.length());
                text.append(line).append("\r\n");
                Stream.of(line.split(" ")).forEach(word -> words.merge(word, 1, Integer::sum));
            });
        }
        try (OutputStream out = cluster.fileSystem().create(new Path(input, name))) {
            out.write(text.toString().getBytes(UTF_8));
        }
        return this;
    }

    Job job() throws IOException {
        if (job == null) {
            job = Job.getInstance(conf, "scripted word count");
            job.setMapperClass(ScriptedMapper.class);
            job.setCombinerClass(IntSumReducer.class);
            job.setReducerClass(IntSumReducer.class);
            job.setOutputKeyClass(Text.class);
            job.setOutputValueClass(IntWritable.class);
            FileInputFormat.addInputPath(job, input);
            FileOutputFormat.setOutputPath(job, output);
        }
        return job;
    }

    Trial submit() throws Exception {
        job().submit();
        // The test reads the job's log while DataNodes are frozen.
        Configuration impatient = new Configuration(conf);
        impatient.setInt("dfs.client.socket-timeout", 500);
        impatient.set("dfs.client.context", "impatient");
        home = FileSystem.newInstance(impatient);
        return this;
    }

    ApplicationId application() {
        return ApplicationId.fromString(job.getJobID().toString().replace("job_", "application_"));
    }

    Path staging() {
        return new Path(job.getConfiguration().get("mapreduce.job.dir"));
    }

    List<Arrival> arrivals(String gate) throws IOException {
        try (Stream<java.nio.file.Path> files = Files.list(folder)) {
            return files.map(file -> file.getFileName().toString().split("-"))
                    .filter(name -> name[0].equals("at") && name[1].equals(gate))
                    .map(name -> new Arrival(ContainerId.fromString(name[2]), name[3]))
                    .toList();
        }
    }

    Arrival awaitArrival(String gate) throws IOException {
        until("a task at the gate " + gate, () -> !arrivals(gate).isEmpty());
        return arrivals(gate).get(0);
    }

    void open(String gate) throws IOException {
        Files.writeString(folder.resolve("open-" + gate), "");
    }

    List<FileStatus> checkpoints() throws IOException {
        Path checkpoints = new Path(staging(), "checkpoints");
        return home.exists(checkpoints)
                ? Stream.of(home.listStatus(checkpoints))
                        .filter(file -> file.getLen() > 0)
                        .toList()
                : List.of();
    }

    /** While the job runs, those that its master has written so far. */
    <T extends JobEvent> List<T> events(Class<T> type) throws IOException {
        return new JobRecords(home)
                .read(job.getJobID().toString()).events().stream()
                        .filter(type::isInstance)
                        .map(type::cast)
                        .toList();
    }

    <T extends JobEvent> T awaitEvent(Class<T> type) throws IOException {
        until(type.getSimpleName(), () -> !events(type).isEmpty());
        return events(type).get(0);
    }

    /** How often each record, as {@code file offset}, was given to a mapper. */
    Map<String, Integer> reads() throws IOException {
        Map<String, Integer> reads = new TreeMap<>();
        readsByContainer().values().forEach(own -> own.forEach(record -> reads.merge(record, 1, Integer::sum)));
        return reads;
    }

    Map<String, List<String>> readsByContainer() throws IOException {
        Map<String, List<String>> reads = new TreeMap<>();
        try (Stream<java.nio.file.Path> files = Files.list(folder)) {
            for (java.nio.file.Path file : files.toList()) {
                if (file.getFileName().toString().startsWith("read-")) {
                    reads.put(file.getFileName().toString(), Files.readAllLines(file));
                }
            }
        }
        return reads;
    }

    void awaitEnd() {
        until("the job's end", job::isComplete);
    }

    /** The job succeeds with the right words, counts each record once, and leaves no checkpoint. */
    Counters assertRightAnswer() throws Exception {
        awaitEnd();
        assertThat(job.isSuccessful()).as(job.getStatus().getFailureInfo()).isTrue();
        assertRightWords();
        Counters counters = job.getCounters();
        assertThat(counters.findCounter(TaskCounter.MAP_INPUT_RECORDS).getValue())
                .isEqualTo(records.size());
        assertThat(counters.findCounter("Test", "LINES").getValue()).isEqualTo(records.size());
        assertThat(counters.findCounter(TaskCounter.MAP_OUTPUT_RECORDS).getValue())
                .isEqualTo(words.values().stream().mapToLong(count -> count).sum());
        assertNothingStaged();
        return counters;
    }

    void assertRightWords() throws IOException {
        Map<String, Integer> counted = new TreeMap<>();
        for (FileStatus part : home.globStatus(new Path(output, "part-*"))) {
            try (var in = home.open(part.getPath())) {
                new String(in.readAllBytes(), UTF_8)
                        .lines()
                        .map(line -> line.split("\t"))
                        .forEach(pair -> counted.merge(pair[0], Integer.parseInt(pair[1]), Integer::sum));
            }
        }
        assertThat(counted).isEqualTo(words);
        assertThat(home.exists(new Path(output, "_SUCCESS"))).isTrue();
    }

    void assertEachRecordReadOnce() throws IOException {
        assertThat(reads().keySet()).containsExactlyInAnyOrderElementsOf(records);
        assertThat(reads().values()).containsOnly(1);
    }

    /** Gives the job's and its tasks' diagnostics. */
    String assertNoResult() throws Exception {
        awaitEnd();
        assertThat(job.isSuccessful()).isFalse();
        assertNothingStaged();
        assertThat(home.exists(output) ? home.listStatus(output) : new FileStatus[0])
                .isEmpty();
        StringBuilder diagnostics = new StringBuilder(job.getStatus().getFailureInfo());
        for (var event : job.getTaskCompletionEvents(0, 100)) {
            diagnostics.append(String.join("\n", job.getTaskDiagnostics(event.getTaskAttemptId())));
        }
        return diagnostics.toString();
    }

    private void assertNothingStaged() {
        until("the staging folder to go", () -> !home.exists(staging()));
    }

    static void until(String what, Callable<Boolean> condition) {
        await(what)
                .atMost(PATIENCE)
                .pollInSameThread()
                .pollInterval(Duration.ofMillis(200))
                .ignoreExceptionsInstanceOf(IOException.class)
                .until(condition);
    }

    private java.nio.file.Path jobJar() throws IOException {
        java.nio.file.Path classes = java.nio.file.Path.of(
                URI.create(Script.class.getResource("Script.class").toString()));
        java.nio.file.Path jar = folder.resolve("job.jar");
        try (JarOutputStream out = new JarOutputStream(Files.newOutputStream(jar));
                Stream<java.nio.file.Path> files = Files.list(classes.getParent())) {
            for (java.nio.file.Path file : files.toList()) {
                out.putNextEntry(
                        new JarEntry(Script.class.getPackageName().replace('.', '/') + "/" + file.getFileName()));
                Files.copy(file, out);
            }
        }
        return jar;
    }
}
