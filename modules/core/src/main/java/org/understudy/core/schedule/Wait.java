package org.understudy.core.schedule;

/** How long a condition has held without a break. */
final class Wait {
    private double since = Double.NaN;

    double seconds(boolean holds, double now) {
        if (!holds || Double.isNaN(since)) {
            since = holds ? now : Double.NaN;
            return 0;
        }
        return now - since;
    }

    void restart() {
        since = Double.NaN;
    }
}
