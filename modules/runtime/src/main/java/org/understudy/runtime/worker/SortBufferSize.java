package org.understudy.runtime.worker;

import org.apache.hadoop.mapred.Counters;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.TaskCounter;

/**
 * Each piece allocates and clears a new sort buffer, so it gets twice what the largest so far needed, within the job's
 * own size. Too small a guess only costs a spill.
 */
final class SortBufferSize {
    private static final long SMALLEST_MEGABYTES = 16;
    private static final long BOOKKEEPING_BYTES_A_RECORD = 16;

    private long megabytes = SMALLEST_MEGABYTES;

    void fit(JobConf conf) {
        long configured = conf.getInt(MRJobConfig.IO_SORT_MB, MRJobConfig.DEFAULT_IO_SORT_MB);
        conf.setLong(MRJobConfig.IO_SORT_MB, Math.min(configured, megabytes));
    }

    void observe(Counters counters) {
        long needed = counters.getCounter(TaskCounter.MAP_OUTPUT_BYTES)
                + BOOKKEEPING_BYTES_A_RECORD * counters.getCounter(TaskCounter.MAP_OUTPUT_RECORDS);
        megabytes = Math.max(megabytes, (2 * needed) >> 20);
    }
}
