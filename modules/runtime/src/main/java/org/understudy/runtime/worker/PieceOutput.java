package org.understudy.runtime.worker;

import java.io.IOException;
import java.util.Objects;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.Reporter;
import org.apache.hadoop.mapred.Task;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.RecordWriter;
import org.apache.hadoop.mapreduce.TaskAttemptContext;
import org.apache.hadoop.mapreduce.lib.output.TextOutputFormat;
import org.apache.hadoop.util.Progressable;

/**
 * Sends what a stock task writes to a sink of ours. The job's code still sees its own output format: ours takes its
 * name out of the configuration as soon as it is asked for a writer.
 */
final class PieceOutput {
    private static final String OLD_API_KEY = "mapred.output.format.class";

    /** Hadoop makes output formats by reflection, on the thread that runs the task. */
    private static final ThreadLocal<Opener> OPENER = new ThreadLocal<>();

    interface Opener {
        RecordSink open(Stitchable.Destination destination) throws IOException;
    }

    private PieceOutput() {}

    static boolean usesNewApi(JobConf conf, Task task) {
        return task.isMapTask() ? conf.getUseNewMapper() : conf.getUseNewReducer();
    }

    static void install(JobConf conf, Task task, Opener opener) {
        boolean newApi = usesNewApi(conf, task);
        String key = newApi ? MRJobConfig.OUTPUT_FORMAT_CLASS_ATTR : OLD_API_KEY;
        String own = conf.get(key);
        conf.set(key, (newApi ? NewApi.class : OldApi.class).getName());
        OPENER.set(destination -> {
            if (own == null) {
                conf.unset(key);
            } else {
                conf.set(key, own);
            }
            return opener.open(destination);
        });
    }

    private static RecordSink open(Stitchable.Destination destination) throws IOException {
        Opener opener = Objects.requireNonNull(OPENER.get());
        OPENER.remove();
        return opener.open(destination);
    }

    static final class NewApi extends TextOutputFormat<Object, Object> {
        @Override
        public RecordWriter<Object, Object> getRecordWriter(TaskAttemptContext context) throws IOException {
            RecordSink sink = open(new Stitchable.Destination() {
                @Override
                public RecordSink openText() throws IOException {
                    return lines(context);
                }

                @Override
                public Path file() throws IOException {
                    return getDefaultWorkFile(context, "");
                }
            });
            return new RecordWriter<>() {
                @Override
                public void write(Object key, Object value) throws IOException {
                    sink.write(key, value);
                }

                @Override
                public void close(TaskAttemptContext ignored) throws IOException {
                    sink.close();
                }
            };
        }

        private RecordSink lines(TaskAttemptContext context) throws IOException {
            try {
                LineRecordWriter<Object, Object> lines =
                        (LineRecordWriter<Object, Object>) super.getRecordWriter(context);
                return RecordSink.of(lines::write, () -> lines.close(context));
            } catch (InterruptedException e) {
                throw new IOException(e);
            }
        }
    }

    static final class OldApi extends org.apache.hadoop.mapred.TextOutputFormat<Object, Object> {
        @Override
        public org.apache.hadoop.mapred.RecordWriter<Object, Object> getRecordWriter(
                FileSystem fs, JobConf conf, String name, Progressable progress) throws IOException {
            RecordSink sink = open(new Stitchable.Destination() {
                @Override
                public RecordSink openText() throws IOException {
                    var lines = OldApi.super.getRecordWriter(fs, conf, name, progress);
                    return RecordSink.of(lines::write, () -> lines.close(Reporter.NULL));
                }

                @Override
                public Path file() throws IOException {
                    return getTaskOutputPath(conf, name);
                }
            });
            return new org.apache.hadoop.mapred.RecordWriter<>() {
                @Override
                public void write(Object key, Object value) throws IOException {
                    sink.write(key, value);
                }

                @Override
                public void close(Reporter reporter) throws IOException {
                    sink.close();
                }
            };
        }
    }
}
