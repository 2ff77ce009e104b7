package org.understudy.sandbox.job;

import java.io.IOException;
import java.nio.file.Path;
import java.util.StringTokenizer;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.jspecify.annotations.Nullable;

/** Word count's mapper, reading no faster than its node's speed, and logging what it reads. */
public final class PacedMapper extends Mapper<LongWritable, Text, Text, IntWritable> {
    /** The node's variable that holds its speed. */
    static final String SPEED_VARIABLE = "PACED_BYTES_PER_SECOND";

    static final String LOG_FOLDER = "paced.log.folder";
    static final String SETUP_MS = "paced.setup.ms";
    static final String LONG_RECORD_FILE = "paced.long-record.file";
    static final String LONG_RECORD_OFFSET = "paced.long-record.offset";
    static final String LONG_RECORD_MS = "paced.long-record.ms";

    private static final IntWritable ONE = new IntWritable(1);

    private final Text word = new Text();
    private @Nullable Pacer pacer;
    private @Nullable ReadLogWriter log;
    private long longRecordOffset = -1;

    @Override
    protected void setup(Context context) throws InterruptedException {
        Thread.sleep(context.getConfiguration().getLong(SETUP_MS, 0));
    }

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
        if (pacer == null || log == null) {
            Configuration configuration = context.getConfiguration();
            String file = ((FileSplit) context.getInputSplit()).getPath().getName();
            log = new ReadLogWriter(
                    Path.of(configuration.get(LOG_FOLDER)), System.getenv("NM_HOST"), file, offset.get());
            pacer = new Pacer(Double.parseDouble(System.getenv(SPEED_VARIABLE)), new Pacer.RealTime());
            if (file.equals(configuration.get(LONG_RECORD_FILE))) {
                longRecordOffset = configuration.getLong(LONG_RECORD_OFFSET, -1);
            }
        }
        // A mapper cannot see how long the line's end is. The second byte of a CRLF is counted with the next line.
        long end = offset.get() + line.getLength() + 1;
        pacer.pay(log.advanceTo(end));
        if (offset.get() == longRecordOffset) {
            Thread.sleep(context.getConfiguration().getLong(LONG_RECORD_MS, 0));
        }

        StringTokenizer words = new StringTokenizer(line.toString());
        while (words.hasMoreTokens()) {
            word.set(words.nextToken());
            context.write(word, ONE);
        }
    }

    @Override
    protected void cleanup(Context context) throws IOException, InterruptedException {
        if (pacer != null && log != null) {
            log.close();
            pacer.settle();
        }
    }
}
