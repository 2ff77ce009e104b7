package org.understudy.dist.jobs;

import java.io.IOException;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.mapreduce.lib.reduce.IntSumReducer;

/** Sums counts, after a stop at the gate {@code reduce}. By then it has copied all map output. */
public class WaitingReducer extends IntSumReducer<Text> {
    @Override
    protected void setup(Context context) throws IOException {
        Script.waitAt("reduce", context.getConfiguration(), context);
    }
}
