package org.understudy.core.detect;

/** How a request to a node's port went. */
public enum ProbeResult {
    ANSWERED,
    /** The machine is up and nothing listens on the port. */
    REFUSED,
    UNANSWERED,
    /** The sender had no address for the host, or no socket. That says nothing about the node. */
    NOT_SENT;

    /** Whether this is evidence that the node is down. */
    public boolean suggestsLoss() {
        return this == REFUSED || this == UNANSWERED;
    }
}
