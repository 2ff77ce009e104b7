package org.understudy.cli.wordcount;

import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.mapreduce.task.annotation.Checkpointable;

@Checkpointable
public final class SumReducer extends Reducer<Text, LongWritable, Text, LongWritable> {
    private final LongWritable total = new LongWritable();

    @Override
    protected void reduce(Text word, Iterable<LongWritable> counts, Context context)
            throws IOException, InterruptedException {
        total.set(0);
        counts.forEach(count -> total.set(total.get() + count.get()));
        context.write(word, total);
    }
}
