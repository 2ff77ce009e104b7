package org.understudy.sandbox.job;

import org.apache.hadoop.conf.Configured;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.Job;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.map.TokenCounterMapper;
import org.apache.hadoop.mapreduce.lib.output.FileOutputFormat;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;
import org.apache.hadoop.util.Tool;
import org.apache.hadoop.util.ToolRunner;

/** An ordinary word count, {@code IN OUT}, that knows nothing of Understudy. */
public final class PacedWordCount extends Configured implements Tool {
    public static void main(String[] arguments) throws Exception {
        System.exit(ToolRunner.run(new PacedWordCount(), arguments));
    }

    @Override
    public int run(String[] arguments) throws Exception {
        Job job = Job.getInstance(getConf(), "paced word count");
        job.setJarByClass(PacedWordCount.class);
        boolean pacedReduce = getConf().get(PacedReducer.SPEED) != null;
        job.setMapperClass(pacedReduce ? TokenCounterMapper.class : PacedMapper.class);
        job.setCombinerClass(IntSumReducer.class);
        job.setReducerClass(pacedReduce ? PacedReducer.class : IntSumReducer.class);
        job.setOutputKeyClass(Text.class);
        job.setOutputValueClass(IntWritable.class);
        FileInputFormat.addInputPath(job, new Path(arguments[0]));
        FileOutputFormat.setOutputPath(job, new Path(arguments[1]));
        return job.waitForCompletion(true) ? 0 : 1;
    }
}
