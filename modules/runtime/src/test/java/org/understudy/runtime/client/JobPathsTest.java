package org.understudy.runtime.client;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.Arrays;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.DataOutputBuffer;
import org.apache.hadoop.mapreduce.lib.input.CombineFileSplit;
import org.apache.hadoop.mapreduce.lib.input.FileSplit;
import org.junit.jupiter.api.Test;

class JobPathsTest {
    @Test
    void findsAFileOfEachFolderInSplitsOfAnyClass() throws IOException {
        Path plain = new Path("hdfs://nn/a/1");
        Path longer = new Path("hdfs://nn/" + "b".repeat(150) + "/1");
        Path longest = new Path("viewfs://nn/" + "c".repeat(300) + "/1");
        Path custom = new Path("swebhdfs://nn/zoné/1");
        DataOutputBuffer splits = new DataOutputBuffer();
        splits.writeBytes("SPL");
        new FileSplit(plain, 0, 1, null).write(splits);
        new CombineFileSplit(new Path[] {longer, new Path("hdfs://nn/a/2"), longest}, new long[3]).write(splits);
        splits.writeUTF(custom.toString());

        assertThat(JobPaths.namedIn(Arrays.copyOf(splits.getData(), splits.getLength())))
                .containsExactly(plain, longer, longest, custom);
    }
}
