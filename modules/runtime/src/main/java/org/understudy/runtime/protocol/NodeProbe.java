package org.understudy.runtime.protocol;

import java.io.IOException;
import java.net.ConnectException;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.apache.hadoop.net.NetUtils;
import org.understudy.core.detect.ProbeResult;
import org.understudy.core.job.NodeName;

/**
 * A real request to a NodeManager, a DataNode or a master: a frozen process still accepts connections, so only an answer shows life. Hadoop's
 * RPC port answers an HTTP GET with a fixed page, with no authentication and nothing in its log.
 */
public final class NodeProbe {
    private static final byte[] REQUEST = "GET / H".getBytes(StandardCharsets.US_ASCII);

    /** Shorter than the system's own limit on connecting, whose error looks like a refusal. */
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private NodeProbe() {}

    public static ProbeResult probe(NodeName node) {
        return probe(node, TIMEOUT);
    }

    public static ProbeResult probe(NodeName node, Duration timeout) {
        try (Socket socket = new Socket()) {
            socket.connect(NetUtils.createSocketAddrForHost(node.host(), node.port()), (int) timeout.toMillis());
            socket.setSoTimeout((int) timeout.toMillis());
            socket.getOutputStream().write(REQUEST);
            return socket.getInputStream().read() >= 0 ? ProbeResult.ANSWERED : ProbeResult.UNANSWERED;
        } catch (ConnectException e) {
            return ProbeResult.REFUSED;
        } catch (IOException e) {
            return ProbeResult.UNANSWERED;
        }
    }
}
