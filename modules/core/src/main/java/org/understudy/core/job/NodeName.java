package org.understudy.core.job;

/** A NodeManager's address. Locality and the node history go by host alone: the port may change on a restart. */
public record NodeName(String host, int port) {
    @Override
    public String toString() {
        return host + ":" + port;
    }
}
