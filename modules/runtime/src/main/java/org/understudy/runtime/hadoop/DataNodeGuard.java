package org.understudy.runtime.hadoop;

import java.io.IOException;
import java.net.Socket;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.DFSClient;
import org.apache.hadoop.hdfs.DistributedFileSystem;
import org.apache.hadoop.hdfs.client.HdfsClientConfigKeys;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.datatransfer.ReplaceDatanodeOnFailure;
import org.apache.hadoop.net.StandardSocketFactory;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.runtime.threads.DaemonThreads;

/**
 * Keeps this JVM's HDFS clients from waiting a minute or more on a DataNode whose host is judged dead. New blocks go
 * elsewhere, reads try that node last, and reads and writes that are stuck on it are broken off, so that HDFS's own
 * recovery starts at once.
 */
public final class DataNodeGuard {
    private static final Logger LOG = LoggerFactory.getLogger(DataNodeGuard.class);

    /**
     * Sockets are swept several times. A block allocated just before the verdict connects just after it, and each cut
     * takes only one dead node out of a pipeline.
     */
    private static final List<Long> SWEEP_AFTER_MILLIS = List.of(0L, 500L, 2000L);

    private final Set<FileSystem> seen = weakSet();
    private final Set<DFSClient> clients = weakSet();
    private final Set<CuttableSocket> sockets = weakSet();
    private final BlockPlacement placement = new BlockPlacement();
    private final ScheduledExecutorService sweeper =
            Executors.newSingleThreadScheduledExecutor(DaemonThreads.named("datanode-guard"));
    private Set<String> deadHosts = Set.of();

    /** Protects the file system if it is HDFS, or each HDFS that it has mounted. A second call does nothing. */
    public void protect(FileSystem fs) {
        if (seen.add(fs)) {
            Mounts.hdfsClientsOf(fs).forEach(this::protectClient);
        }
    }

    private void protectClient(DistributedFileSystem hdfs) {
        DFSClient client = hdfs.getClient();
        if (!clients.add(client)) {
            return;
        }
        // A write from whose pipeline we removed a node must go on, even if no other node can replace it.
        Configuration bestEffort = new Configuration(hdfs.getConf());
        bestEffort.setBoolean(HdfsClientConfigKeys.BlockWrite.ReplaceDatanodeOnFailure.BEST_EFFORT_KEY, true);
        try {
            HiddenMember.HDFS_REPLACE_POLICY.set(client, ReplaceDatanodeOnFailure.get(bestEffort));
            HiddenMember.HDFS_NAME_NODE.set(client, placement.around(client.getNamenode()));
            if (HiddenMember.HDFS_SOCKET_FACTORY.get(client).getClass() == StandardSocketFactory.class) {
                HiddenMember.HDFS_SOCKET_FACTORY.set(client, new TrackingSocketFactory());
            }
        } catch (IllegalStateException e) {
            LOG.warn("This HDFS client is not one that we know, so it will wait out its own timeouts", e);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The sweep logs its own failures.
    public synchronized void setDeadHosts(Set<String> hosts) {
        if (hosts.equals(deadHosts)) {
            return;
        }
        deadHosts = Set.copyOf(hosts);
        for (long delay : SWEEP_AFTER_MILLIS) {
            sweeper.schedule(this::sweep, delay, TimeUnit.MILLISECONDS);
        }
    }

    /** As {@link #setDeadHosts}, but in force on return, which may take a look-up of each name. */
    public void avoidAtOnce(Set<String> hosts) {
        setDeadHosts(hosts);
        placement.avoid(DeadHosts.resolve(hosts));
    }

    private synchronized Set<String> deadHosts() {
        return deadHosts;
    }

    private void sweep() {
        DeadHosts dead = DeadHosts.resolve(deadHosts());
        placement.avoid(dead);
        List<CuttableSocket> others = snapshot(sockets);
        for (DFSClient client : snapshot(clients)) {
            try {
                for (Object stream : openStreams(client)) {
                    Object streamer = HiddenMember.HDFS_STREAMER.get(stream);
                    if (streamer != null
                            && HiddenMember.STREAMER_SOCKET.get(streamer) instanceof CuttableSocket socket) {
                        others.remove(socket);
                        breakPipeline(streamer, socket, dead);
                    }
                }
            } catch (RuntimeException e) {
                LOG.warn("Could not take dead nodes out of the open HDFS writes", e);
            }
        }
        others.stream().filter(socket -> socket.leadsTo(dead)).forEach(CuttableSocket::cut);
    }

    private static Collection<?> openStreams(DFSClient client) {
        Map<?, ?> files = (Map<?, ?>) HiddenMember.HDFS_OPEN_WRITES.get(client);
        synchronized (files) {
            return new ArrayList<>(files.values());
        }
    }

    /**
     * Moves a dead node to the front of the client's list and cuts the connection. The client blames the first node for
     * a broken connection, whether it is writing or setting the pipeline up.
     */
    private static void breakPipeline(Object streamer, CuttableSocket socket, DeadHosts dead) {
        DatanodeInfo[] pipeline = (DatanodeInfo[]) HiddenMember.STREAMER_PIPELINE.get(streamer);
        Object[] types = (Object[]) HiddenMember.STREAMER_STORAGE_TYPES.get(streamer);
        Object[] ids = (Object[]) HiddenMember.STREAMER_STORAGE_IDS.get(streamer);
        // A write with no live replica is left alone, since it can succeed only if the verdict is wrong.
        if (pipeline == null
                || types == null
                || ids == null
                || Arrays.stream(pipeline).allMatch(dead::holds)) {
            return;
        }
        for (int index = 0; index < pipeline.length; index++) {
            if (dead.holds(pipeline[index])) {
                for (Object[] list : List.of(pipeline, types, ids)) {
                    Collections.rotate(Arrays.asList(list).subList(0, index + 1), 1);
                }
                // The client may have marked a node just now, by its old place.
                HiddenMember.SET_BAD_NODE_INDEX.call(HiddenMember.STREAMER_ERROR_STATE.get(streamer), 0);
                socket.cut();
                return;
            }
        }
    }

    static <T> Set<T> weakSet() {
        return Collections.synchronizedSet(Collections.newSetFromMap(new WeakHashMap<>()));
    }

    static <T> List<T> snapshot(Set<T> weakSet) {
        synchronized (weakSet) {
            return new ArrayList<>(weakSet);
        }
    }

    private final class TrackingSocketFactory extends StandardSocketFactory {
        @Override
        public Socket createSocket() throws IOException {
            CuttableSocket socket = new CuttableSocket(super.createSocket());
            sockets.add(socket);
            return socket;
        }
    }
}
