package org.understudy.runtime.master;

import java.io.IOException;
import java.net.ConnectException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import org.understudy.core.detect.ProbeResult;
import org.understudy.core.job.NodeName;

/**
 * A real request to a NodeManager: a frozen process still accepts connections, so only an answer shows life. Hadoop's
 * RPC port answers an HTTP GET with a fixed page, with no authentication and nothing in its log.
 */
final class NodeProbe {
    private static final byte[] REQUEST = "GET / H".getBytes(StandardCharsets.US_ASCII);

    /** Shorter than the system's own limit on connecting, whose error looks like a refusal. */
    private static final Duration TIMEOUT = Duration.ofSeconds(3);

    private NodeProbe() {}

    static ProbeResult probe(NodeName node) {
        try (Socket socket = new Socket()) {
            socket.connect(new InetSocketAddress(node.host(), node.port()), (int) TIMEOUT.toMillis());
            socket.setSoTimeout((int) TIMEOUT.toMillis());
            socket.getOutputStream().write(REQUEST);
            return socket.getInputStream().read() >= 0 ? ProbeResult.ANSWERED : ProbeResult.UNANSWERED;
        } catch (ConnectException e) {
            return ProbeResult.REFUSED;
        } catch (IOException e) {
            return ProbeResult.UNANSWERED;
        }
    }
}
