package org.understudy.runtime.client;

/**
 * Whether one phase of a job is divisible.
 *
 * @param reason completes "because ..."
 * @param userCanVouch declaring the phase divisible would make it so
 */
public record Divisibility(boolean divisible, String reason, boolean userCanVouch) {
    static Divisibility granted(String reason) {
        return new Divisibility(true, reason, false);
    }

    static Divisibility refused(String reason) {
        return new Divisibility(false, reason, false);
    }

    static Divisibility unproven(String reason) {
        return new Divisibility(false, reason, true);
    }
}
