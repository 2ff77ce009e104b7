package org.understudy.runtime.client;

import java.util.Optional;

/**
 * Whether one phase of a job is divisible, and whether it runs as pieces.
 *
 * @param divisible its tasks may share a JVM
 * @param cut it is divisible, and neither its input nor its output keeps all of its tasks whole
 * @param reason says why it is cut or not, and completes "because ..."
 * @param userCanVouch declaring the phase divisible would have it cut
 */
public record Divisibility(boolean divisible, boolean cut, String reason, boolean userCanVouch) {
    static Divisibility granted(String reason) {
        return new Divisibility(true, true, reason, false);
    }

    static Divisibility refused(String reason) {
        return new Divisibility(false, false, reason, false);
    }

    static Divisibility unproven(String reason) {
        return new Divisibility(false, false, reason, true);
    }

    /** An obstacle replaces a doubt as the reason, because no declaration would lift it. An earlier refusal stays. */
    Divisibility keptWholeBy(Optional<String> obstacle) {
        return obstacle.isPresent() && (cut || userCanVouch)
                ? new Divisibility(divisible, false, obstacle.get(), false)
                : this;
    }
}
