package org.understudy.runtime.worker;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.TaskAttemptID;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.task.TaskAttemptContextImpl;
import org.apache.hadoop.util.ReflectionUtils;
import org.understudy.core.piece.Range;

/** However a split is cut, its pieces give the records that Hadoop's own reader gives for the whole of it. */
class PieceInputTest {
    private static final JobConf DEFAULTS = new JobConf();

    @Provide
    Arbitrary<String> texts() {
        Arbitrary<String> body = Arbitraries.of("\n", "\r", "\r\n", "a", "bc", "\u00e9")
                .list()
                .ofMinSize(1)
                .ofMaxSize(10)
                .map(parts -> String.join("", parts));
        return Arbitraries.of("", "\ufeff").flatMap(mark -> body.map(text -> mark + text));
    }

    @Property(tries = 120, seed = "1")
    void aCutAtAnyByteLosesAndDoublesNothing(
            @ForAll("texts") String text,
            @ForAll boolean newApi,
            @ForAll @IntRange(min = 1, max = 6) int buffer,
            @ForAll @IntRange(max = 2) int margin)
            throws Exception {
        try (Split split = new Split(text, newApi, buffer, margin)) {
            List<String> whole = split.read(null);
            for (long cut = 1; cut < split.length; cut++) {
                List<String> records = split.read(tracker(0, cut));
                records.addAll(split.read(tracker(cut, split.length)));
                assertThat(records).as("cut at %d", cut).isEqualTo(whole);
            }
        }
    }

    @Property(tries = 200, seed = "2")
    void piecesThatEndAsEarlyAsTheyCanTileTheSplit(
            @ForAll("texts") String text,
            @ForAll boolean newApi,
            @ForAll @IntRange(min = 1, max = 6) int buffer,
            @ForAll @IntRange(max = 2) int margin)
            throws Exception {
        try (Split split = new Split(text, newApi, buffer, margin)) {
            List<String> records = new ArrayList<>();
            int pieces = 0;
            for (long start = 0; start < split.length; pieces++) {
                PieceClock clock = PieceClock.endless();
                clock.endEarly();
                PieceTracker tracker = new PieceTracker(new Range(start, split.length), clock);
                records.addAll(split.read(tracker));
                assertThat(tracker.end()).isGreaterThan(start);
                start = tracker.end();
            }
            assertThat(records).isEqualTo(split.read(null));
            assertThat(pieces).isGreaterThanOrEqualTo(records.size() - 1);
        }
    }

    private static PieceTracker tracker(long start, long end) {
        return new PieceTracker(new Range(start, end), PieceClock.endless());
    }

    /** A split that leaves {@code margin} bytes of its file to others at each end, where there is room. */
    private static final class Split implements AutoCloseable {
        final java.nio.file.Path file = Files.createTempFile("piece", ".txt");
        final boolean newApi;
        final int buffer;
        final long start;
        final long length;

        Split(String text, boolean newApi, int buffer, int margin) throws IOException {
            long size = Files.size(Files.writeString(file, text, UTF_8));
            this.newApi = newApi;
            this.buffer = buffer;
            this.start = size > 2L * margin ? margin : 0;
            this.length = size - 2 * start;
        }

        List<String> read(PieceTracker tracker) throws Exception {
            JobConf conf = new JobConf(DEFAULTS);
            conf.setInt("io.file.buffer.size", buffer);
            conf.setUseNewMapper(newApi);
            if (tracker != null) {
                PieceInput.install(conf, tracker);
            }
            FileSplit split = new FileSplit(new Path(file.toUri()), start, length, null);
            List<String> records = newApi ? readNew(conf, split) : readOld(conf, split);
            assertThat(conf.getValByRegex("input.?format.class").values())
                    .noneMatch(name -> name.contains("understudy"));
            return records;
        }

        private static List<String> readNew(JobConf conf, FileSplit split) throws Exception {
            List<String> records = new ArrayList<>();
            TaskAttemptContext context = new TaskAttemptContextImpl(conf, new TaskAttemptID());
            try (var reader = ReflectionUtils.newInstance(context.getInputFormatClass(), conf)
                    .createRecordReader(split, context)) {
                reader.initialize(split, context);
                while (reader.nextKeyValue()) {
                    records.add(reader.getCurrentKey() + ":" + reader.getCurrentValue());
                }
            }
            return records;
        }

        @SuppressWarnings("unchecked")
        private static List<String> readOld(JobConf conf, FileSplit split) throws IOException {
            List<String> records = new ArrayList<>();
            try (org.apache.hadoop.mapred.RecordReader<LongWritable, Text> reader = conf.getInputFormat()
                    .getRecordReader(new org.apache.hadoop.mapred.FileSplit(split), conf, Reporter.NULL)) {
                LongWritable key = new LongWritable();
                Text value = new Text();
                while (reader.next(key, value)) {
                    records.add(key + ":" + value);
                }
            }
            return records;
        }

        @Override
        public void close() throws IOException {
            Files.delete(file);
        }
    }
}
