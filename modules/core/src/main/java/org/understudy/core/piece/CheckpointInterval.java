package org.understudy.core.piece;

import java.util.Arrays;

/** How long a piece should run, and so how much work a crash can take with it. Times are in seconds. */
public final class CheckpointInterval {
    static final double COST_BUDGET = 0.02;
    private static final double SHORTEST = 3;
    private static final double ASSUMED_COST = 0.1;
    private static final int ENOUGH_COSTS = 5;
    /** A piece may overrun, and its predecessor may still be saving: together they stay under 6%. */
    private static final double LARGEST_SHARE_OF_JOB = 0.03;

    private final double[] recentCosts = new double[16];
    private long measured;
    private double fixedCost = ASSUMED_COST;

    /** Takes the fixed cost of a piece that ran in a warm JVM. */
    public void observe(double seconds) {
        recentCosts[(int) (measured++ % recentCosts.length)] = seconds;
        double[] sorted = Arrays.copyOf(recentCosts, (int) Math.min(measured, recentCosts.length));
        Arrays.sort(sorted);
        // A crowded machine now and then adds seconds to one piece, which would wreck a mean.
        fixedCost = sorted.length < ENOUGH_COSTS ? ASSUMED_COST : sorted[(sorted.length - 1) / 2];
    }

    public double fixedCost() {
        return fixedCost;
    }

    /**
     * The interval for one node.
     *
     * @param wholeJobSeconds how long this node would take over all of the job's input
     */
    public double seconds(double failuresPerHour, double medianFailuresPerHour, double wholeJobSeconds) {
        double longest = LARGEST_SHARE_OF_JOB * wholeJobSeconds;
        double interval = Math.min(fixedCost / COST_BUDGET, longest) * scale(failuresPerHour, medianFailuresPerHour);
        double youngDaly = Math.sqrt(2 * fixedCost * 3600 / failuresPerHour);
        return Math.max(SHORTEST, Math.min(interval, Math.min(youngDaly, longest)));
    }

    /** The interval for one node where the user has set one, which no node's exceeds. */
    public static double within(double chosen, double failuresPerHour, double medianFailuresPerHour) {
        return chosen * Math.min(1, scale(failuresPerHour, medianFailuresPerHour));
    }

    private static double scale(double failuresPerHour, double medianFailuresPerHour) {
        return failuresPerHour > 0
                ? Math.max(0.25, Math.min(2, Math.sqrt(medianFailuresPerHour / failuresPerHour)))
                : 1;
    }
}
