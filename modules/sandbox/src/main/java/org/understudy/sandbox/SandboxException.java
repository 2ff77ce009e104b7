package org.understudy.sandbox;

/** A failure whose message tells the user all there is to know, so that it is printed without a stack trace. */
public final class SandboxException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public SandboxException(String message) {
        super(message);
    }
}
