package org.understudy.core.detect;

public enum ProbeResult {
    ANSWERED,
    /** The machine is up and nothing listens on the port. */
    REFUSED,
    UNANSWERED
}
