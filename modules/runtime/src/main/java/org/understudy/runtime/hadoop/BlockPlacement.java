package org.understudy.runtime.hadoop;

import java.io.Closeable;
import java.io.IOException;
import java.lang.reflect.Method;
import java.util.Arrays;
import java.util.Comparator;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.apache.hadoop.hdfs.protocol.ClientProtocol;
import org.apache.hadoop.hdfs.protocol.DatanodeInfo;
import org.apache.hadoop.hdfs.protocol.DatanodeInfoWithStorage;
import org.apache.hadoop.hdfs.protocol.LocatedBlock;
import org.apache.hadoop.hdfs.protocol.LocatedBlocks;
import org.apache.hadoop.ipc.RPC;
import org.jspecify.annotations.Nullable;

/**
 * Keeps dead nodes out of the NameNode's answers to an HDFS client, because the NameNode takes ten minutes to notice
 * them. A dead node that is the only choice is still used, since the verdict may be wrong.
 */
final class BlockPlacement {
    // Which argument of each call lists the nodes to exclude.
    private static final int ADD_BLOCK_EXCLUDED = 3;
    private static final int ADDITIONAL_NODE_EXCLUDED = 5;

    /** Only a superuser may list DataNodes, so we learn the dead ones as the NameNode offers them. */
    private final Set<DatanodeInfo> offeredDead = ConcurrentHashMap.newKeySet();

    private final Set<LocatedBlock> blocksBeingRead = DataNodeGuard.weakSet();
    private volatile DeadHosts dead = DeadHosts.NONE;

    void avoid(DeadHosts hosts) {
        dead = hosts;
        offeredDead.removeIf(node -> !hosts.holds(node));
        DataNodeGuard.snapshot(blocksBeingRead).forEach(this::putDeadLast);
    }

    ClientProtocol around(ClientProtocol nameNode) {
        return (ClientProtocol) Proxies.of(
                (proxy, method, arguments) -> intercept(nameNode, method, arguments),
                ClientProtocol.class,
                Closeable.class);
    }

    private @Nullable Object intercept(ClientProtocol nameNode, Method method, Object[] arguments) throws Throwable {
        if (method.getDeclaringClass() == Closeable.class) {
            RPC.stopProxy(nameNode);
            return null;
        }
        if (HiddenMember.ADD_BLOCK.is(method)) {
            return allocate(nameNode, method, arguments, ADD_BLOCK_EXCLUDED);
        } else if (HiddenMember.GET_ADDITIONAL_DATANODE.is(method)) {
            return allocate(nameNode, method, arguments, ADDITIONAL_NODE_EXCLUDED);
        }
        Object result = Proxies.forward(nameNode, method, arguments);
        return HiddenMember.GET_BLOCK_LOCATIONS.is(method) ? remember((LocatedBlocks) result) : result;
    }

    private Object allocate(ClientProtocol nameNode, Method method, Object[] arguments, int excluded) throws Throwable {
        while (true) {
            Set<DatanodeInfo> avoided = Set.copyOf(offeredDead);
            LocatedBlock block;
            try {
                block = (LocatedBlock) Proxies.forward(nameNode, method, excluding(arguments, excluded, avoided));
            } catch (IOException e) {
                if (avoided.isEmpty()) {
                    throw e;
                }
                return excluded == ADD_BLOCK_EXCLUDED
                        ? addBlockOnAnyNode(nameNode, method, arguments, avoided)
                        : Proxies.forward(nameNode, method, arguments);
            }
            Arrays.stream(block.getLocations()).filter(dead::holds).forEach(offeredDead::add);
            if (Arrays.stream(block.getLocations()).noneMatch(node -> dead.holds(node) && !avoided.contains(node))) {
                return block;
            }
            if (excluded == ADD_BLOCK_EXCLUDED) {
                nameNode.abandonBlock(
                        block.getBlock(), (long) arguments[4], (String) arguments[0], (String) arguments[1]);
            }
        }
    }

    /** Prefers a live node that the client has excluded to a dead one, since the client may have blamed it wrongly. */
    private static Object addBlockOnAnyNode(
            ClientProtocol nameNode, Method method, Object[] arguments, Set<DatanodeInfo> deadNodes) throws Throwable {
        Object[] withoutClientsExclusions = arguments.clone();
        withoutClientsExclusions[ADD_BLOCK_EXCLUDED] = deadNodes.toArray(DatanodeInfo[]::new);
        try {
            return Proxies.forward(nameNode, method, withoutClientsExclusions);
        } catch (IOException noLiveNode) {
            return Proxies.forward(nameNode, method, arguments);
        }
    }

    private static Object[] excluding(Object[] arguments, int position, Set<DatanodeInfo> nodes) {
        Object[] changed = arguments.clone();
        changed[position] = Stream.concat(
                        Stream.ofNullable((DatanodeInfo[]) arguments[position]).flatMap(Arrays::stream), nodes.stream())
                .toArray(DatanodeInfo[]::new);
        return changed;
    }

    private @Nullable LocatedBlocks remember(@Nullable LocatedBlocks blocks) {
        if (blocks != null) {
            // The order of an erasure-coded block's locations says which part each holds.
            for (LocatedBlock block : blocks.getLocatedBlocks()) {
                if (!block.isStriped()) {
                    blocksBeingRead.add(block);
                    putDeadLast(block);
                }
            }
            // HDFS asks the last block's nodes for the length of an unclosed file, such as a dead master's history.
            LocatedBlock last = blocks.getLastLocatedBlock();
            if (last != null && !last.isStriped()) {
                putDeadLast(last);
            }
        }
        return blocks;
    }

    private void putDeadLast(LocatedBlock block) {
        DatanodeInfoWithStorage[] locations = block.getLocations();
        if (Arrays.stream(locations).anyMatch(dead::holds)) {
            synchronized (block) {
                Arrays.sort(locations, Comparator.comparing(dead::holds));
                block.updateCachedStorageInfo();
            }
        }
    }
}
