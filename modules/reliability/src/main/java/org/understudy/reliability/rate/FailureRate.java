package org.understudy.reliability.rate;

import static org.understudy.reliability.model.ModelException.require;

import java.util.Locale;
import org.apache.commons.math3.distribution.ChiSquaredDistribution;
import org.understudy.core.history.HostHistory;
import org.understudy.core.history.NodeHistory;

/**
 * How often a node fails.
 *
 * @param source where the figure comes from, as a user is told
 */
public record FailureRate(double perHour, String source) {
    /** All hosts together. The scheduler's own figure for a host leans on a prior, which is used here only for want of a failure. */
    public static FailureRate of(NodeHistory history) {
        double hours = history.hosts().values().stream()
                .mapToDouble(HostHistory::hoursObserved)
                .sum();
        long failures = history.hosts().values().stream()
                .mapToLong(HostHistory::failures)
                .sum();
        require(hours > 0, "no job has added to the node history yet");
        if (failures > 0) {
            return counted(
                    failures, hours, String.format(Locale.ROOT, "in the node history's %,.1f node-hours", hours));
        }
        return new FailureRate(
                history.hosts().keySet().stream()
                        .mapToDouble(history::failuresPerHour)
                        .average()
                        .orElseThrow(),
                String.format(
                        Locale.ROOT, "assumed, as the node history has no failure in its %,.1f node-hours", hours));
    }

    /** With Garwood's exact interval for a Poisson count. */
    static FailureRate counted(long failures, double nodeHours, String where) {
        double low = new ChiSquaredDistribution(null, 2.0 * failures).inverseCumulativeProbability(0.025);
        double high = new ChiSquaredDistribution(null, 2.0 * failures + 2).inverseCumulativeProbability(0.975);
        return new FailureRate(
                failures / nodeHours,
                String.format(
                        Locale.ROOT,
                        "%,d failure%s %s; 95%% interval %s to %s",
                        failures,
                        failures == 1 ? "" : "s",
                        where,
                        format(low / 2 / nodeHours),
                        format(high / 2 / nodeHours)));
    }

    /** Three digits, as in 1.75e-4 or 0.600. */
    public static String format(double figure) {
        if (figure == 0) {
            return "0";
        }
        return String.format(Locale.ROOT, figure < 0.01 ? "%.2e" : figure < 100 ? "%.3g" : "%.0f", figure)
                .replace("e-0", "e-");
    }
}
