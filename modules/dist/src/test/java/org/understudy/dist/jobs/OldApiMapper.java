package org.understudy.dist.jobs;

import java.io.IOException;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.MapReduceBase;
import org.apache.hadoop.mapred.Mapper;
import org.apache.hadoop.mapred.OutputCollector;
import org.apache.hadoop.mapred.Reporter;

/** A word count in the {@code mapred} API, slow enough to be cut. */
public class OldApiMapper extends MapReduceBase implements Mapper<LongWritable, Text, Text, LongWritable> {
    @Override
    public void map(LongWritable offset, Text line, OutputCollector<Text, LongWritable> out, Reporter reporter)
            throws IOException {
        Script.sleep(5);
        for (String word : line.toString().split(" ")) {
            out.collect(new Text(word), new LongWritable(1));
        }
    }
}
