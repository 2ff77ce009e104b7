package org.understudy.core.history;

import org.jspecify.annotations.Nullable;

/**
 * What all jobs together saw of one host. Stored with its components as fields.
 *
 * @param lastJob the number, in the history's own count, of the last job that saw the host
 */
public record HostHistory(
        double hoursObserved,
        int failures,
        long lastJob,
        @Nullable Speed speed) {
    public HostHistory {
        if (!Double.isFinite(hoursObserved) || hoursObserved < 0 || failures < 0) {
            throw new IllegalArgumentException(failures + " failures in " + hoursObserved + " hours");
        }
    }

    /**
     * A speed over that of a median node, with the job that last measured it.
     *
     * @param at when it did, in milliseconds since the epoch
     */
    public record Speed(double relative, long job, long at) {
        public Speed {
            if (!Double.isFinite(relative) || relative < 0) {
                throw new IllegalArgumentException("Not a speed: " + relative);
            }
        }
    }
}
