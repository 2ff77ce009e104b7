package org.understudy.cli.wordcount;

import java.io.IOException;
import java.util.StringTokenizer;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.task.annotation.Checkpointable;

@Checkpointable
public final class WordMapper extends Mapper<LongWritable, Text, Text, LongWritable> {
    private final Text word = new Text();
    private final LongWritable once = new LongWritable(1);

    @Override
    protected void map(LongWritable offset, Text line, Context context) throws IOException, InterruptedException {
        // Decoded, not split as bytes: Hadoop's example turns what is not UTF-8 into U+FFFD, which merges words.
        StringTokenizer words = new StringTokenizer(line.toString());
        while (words.hasMoreTokens()) {
            word.set(words.nextToken());
            context.write(word, once);
        }
    }
}
