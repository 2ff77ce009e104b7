package org.understudy.runtime.client;

import org.apache.hadoop.examples.WordCount;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;

final class Jobs {
    private Jobs() {}

    /** As Hadoop's submitter stages it, with two reduces. */
    static JobConf exampleWordCount() {
        JobConf job = new JobConf();
        job.setUseNewMapper(true);
        job.setUseNewReducer(true);
        job.set(MRJobConfig.MAP_CLASS_ATTR, WordCount.TokenizerMapper.class.getName());
        job.set(MRJobConfig.COMBINE_CLASS_ATTR, WordCount.IntSumReducer.class.getName());
        job.set(MRJobConfig.REDUCE_CLASS_ATTR, WordCount.IntSumReducer.class.getName());
        job.setOutputKeyClass(Text.class);
        job.setNumReduceTasks(2);
        return job;
    }
}
