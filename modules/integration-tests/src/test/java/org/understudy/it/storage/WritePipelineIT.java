package org.understudy.it.storage;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.hdfs.DFSOutputStream;
import org.apache.hadoop.hdfs.DFSTestUtil;
import org.apache.hadoop.hdfs.MiniDFSCluster;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.server.datanode.DataNodeFaultInjector;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.understudy.it.support.SharedCluster;
import org.understudy.runtime.hadoop.DataNodeGuard;

/** What becomes of an open HDFS write when nodes of its pipeline are judged dead. */
@Tag("long")
class WritePipelineIT {
    private static final String[] HOSTS = {"127.0.0.2", "127.0.0.3", "127.0.0.4"};
    private static final Path FILE = new Path("/file");

    /** Has each DataNode that sets up a pipeline wait for the next one, as it does if that one is frozen. */
    private static final class FrozenNextNode extends DataNodeFaultInjector {
        final CountDownLatch awaited = new CountDownLatch(1);

        @Override
        public void failMirrorConnection() throws IOException {
            awaited.countDown();
            try {
                MINUTES.sleep(2);
            } catch (InterruptedException e) {
                throw new InterruptedIOException();
            }
        }
    }

    @AfterEach
    void thaw() {
        DataNodeFaultInjector.set(new DataNodeFaultInjector());
    }

    @Test
    void aWriteKeepsItsOnlyLiveNodeWhenItIsCutDuringRecovery(@TempDir java.nio.file.Path folder) throws Exception {
        SharedCluster.stop();
        Configuration conf = new Configuration();
        conf.setBoolean("dfs.namenode.redundancy.considerLoad", false);
        try (MiniDFSCluster hdfs = new MiniDFSCluster.Builder(conf, folder.toFile())
                .numDataNodes(HOSTS.length)
                .hosts(HOSTS)
                .build()) {
            FileSystem fs = hdfs.getFileSystem();
            DataNodeGuard guard = new DataNodeGuard();
            guard.protect(fs);
            FSDataOutputStream out = fs.create(FILE, (short) HOSTS.length);
            out.writeBytes("before, ");
            out.hflush();
            DFSOutputStream stream = (DFSOutputStream) out.getWrappedStream();
            DatanodeInfo[] pipeline = stream.getPipeline();
            String live = pipeline[0].getHostName();
            String second = pipeline[1].getHostName();
            String third = pipeline[2].getHostName();
            var frozen = new FrozenNextNode();
            DataNodeFaultInjector.set(frozen);

            guard.setDeadHosts(Set.of(second));
            assertThat(frozen.awaited.await(1, MINUTES)).isTrue();
            guard.setDeadHosts(Set.of(second, third));
            out.writeBytes("after");
            out.hflush();

            assertThat(stream.getPipeline())
                    .extracting(DatanodeInfo::getHostName)
                    .containsExactly(live);
            out.close();
            assertThat(DFSTestUtil.readFile(fs, FILE)).isEqualTo("before, after");
        }
    }
}
