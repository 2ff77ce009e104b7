package org.understudy.runtime.worker;

import java.util.NoSuchElementException;
import org.apache.hadoop.io.DataInputBuffer;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.RawKeyValueIterator;
import org.apache.hadoop.mapred.lib.IdentityMapper;
import org.apache.hadoop.mapred.lib.IdentityReducer;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.mapreduce.Mapper;
import org.apache.hadoop.mapreduce.Reducer;
import org.apache.hadoop.util.Progress;
import org.understudy.runtime.input.PieceSource;

/** Lets a stock task go through its other steps with no record to read, and so without the job's own code. */
final class NoInput implements RawKeyValueIterator {
    private final Progress progress = new Progress();

    static void forMap(JobConf conf) {
        PieceInput.install(conf, PieceTracker.ofNothing(), PieceSource.empty());
        if (conf.getUseNewMapper()) {
            conf.setClass(MRJobConfig.MAP_CLASS_ATTR, Mapper.class, Mapper.class);
        } else {
            conf.setMapperClass(IdentityMapper.class);
        }
    }

    /** The task's shuffle must give one of these. */
    static void forReduce(JobConf conf) {
        if (conf.getUseNewReducer()) {
            conf.setClass(MRJobConfig.REDUCE_CLASS_ATTR, Reducer.class, Reducer.class);
        } else {
            conf.setReducerClass(IdentityReducer.class);
        }
    }

    @Override
    public boolean next() {
        return false;
    }

    @Override
    public DataInputBuffer getKey() {
        throw new NoSuchElementException();
    }

    @Override
    public DataInputBuffer getValue() {
        throw new NoSuchElementException();
    }

    @Override
    public Progress getProgress() {
        return progress;
    }

    @Override
    public void close() {
        // It holds nothing.
    }
}
