package org.understudy.runtime.worker;

import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapreduce.InputFormat;
import org.apache.hadoop.mapreduce.InputSplit;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordReader;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.mapreduce.lib.input.TextInputFormat;

/**
 * Gives a stock map task one piece of its text split. The mapper still sees the task's whole split, and the job's own
 * input format: ours takes its name out of the configuration as soon as Hadoop has made it.
 */
final class PieceInput {
    /** Hadoop makes input formats by reflection, on the thread that runs the task. */
    private static final ThreadLocal<PieceTracker> TRACKER = new ThreadLocal<>();

    private PieceInput() {}

    static void install(JobConf conf, PieceTracker tracker) {
        TRACKER.set(tracker);
        if (conf.getUseNewMapper()) {
            conf.setClass(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, NewApi.class, InputFormat.class);
        } else {
            conf.setInputFormat(OldApi.class);
        }
    }

    static final class NewApi extends TextInputFormat {
        @Override
        public RecordReader<LongWritable, Text> createRecordReader(InputSplit split, TaskAttemptContext context) {
            context.getConfiguration()
                    .setClass(MRJobConfig.INPUT_FORMAT_CLASS_ATTR, TextInputFormat.class, InputFormat.class);
            PieceTracker tracker = Objects.requireNonNull(TRACKER.get());
            FileSplit whole = (FileSplit) split;
            return new LineRecordReader() {
                private final PieceTracker.LineSource lines =
                        () -> super.nextKeyValue() ? getCurrentKey().get() - whole.getStart() : -1;

                @Override
                public void initialize(InputSplit ignored, TaskAttemptContext attempt) throws IOException {
                    long start = whole.getStart() + tracker.start();
                    super.initialize(
                            new FileSplit(whole.getPath(), start, whole.getLength() - tracker.start(), null), attempt);
                }

                @Override
                public boolean nextKeyValue() throws IOException {
                    return tracker.claimNext(lines);
                }
            };
        }
    }

    static final class OldApi extends org.apache.hadoop.mapred.TextInputFormat {
        @Override
        public org.apache.hadoop.mapred.RecordReader<LongWritable, Text> getRecordReader(
                org.apache.hadoop.mapred.InputSplit split, JobConf conf, Reporter reporter) throws IOException {
            conf.setInputFormat(org.apache.hadoop.mapred.TextInputFormat.class);
            PieceTracker tracker = Objects.requireNonNull(TRACKER.get());
            org.apache.hadoop.mapred.FileSplit whole = (org.apache.hadoop.mapred.FileSplit) split;
            org.apache.hadoop.mapred.FileSplit rest = new org.apache.hadoop.mapred.FileSplit(
                    whole.getPath(),
                    whole.getStart() + tracker.start(),
                    whole.getLength() - tracker.start(),
                    new String[0]);
            return new org.apache.hadoop.mapred.LineRecordReader(conf, rest) {
                @Override
                public synchronized boolean next(LongWritable key, Text value) throws IOException {
                    return tracker.claimNext(() -> super.next(key, value) ? key.get() - whole.getStart() : -1);
                }
            };
        }
    }
}
