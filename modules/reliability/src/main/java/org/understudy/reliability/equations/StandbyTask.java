package org.understudy.reliability.equations;

import static org.understudy.reliability.model.ModelException.require;

import java.util.Collections;
import java.util.List;

/**
 * A task with its cold standbys, in the terms of Lin, Leu, Lee and Chen. Their equations are the same for a map (1 to 3)
 * and for a reduce (4 to 6).
 *
 * @param attemptHours the time that the task takes on its first node, and then on each of its C standbys
 */
public record StandbyTask(List<Double> attemptHours) {
    public StandbyTask {
        attemptHours = List.copyOf(attemptHours);
        require(
                !attemptHours.isEmpty() && attemptHours.stream().allMatch(hours -> hours > 0 && Double.isFinite(hours)),
                "a task needs a time above 0 for each attempt");
    }

    public static StandbyTask uniform(double hours, int coldStandbys) {
        return new StandbyTask(Collections.nCopies(coldStandbys + 1, hours));
    }

    /** Equations 1 and 4: that this attempt, counted from 0, is the one that completes the task. */
    public Chance completedBy(int attempt, double failuresPerHour) {
        return allFail(attempt, failuresPerHour).and(Chance.ofSurviving(failuresPerHour, attemptHours.get(attempt)));
    }

    /** Equations 2 and 5: that some attempt completes it. */
    public Chance reliability(double failuresPerHour) {
        Chance lost = allFail(attemptHours.size(), failuresPerHour);
        if (lost.value() < 0.5) {
            return lost.not();
        }
        // The terms may each be too small for a double, so they are summed relative to the largest.
        double largest = -failuresPerHour * Collections.min(attemptHours);
        double sum = 0;
        for (int attempt = 0; attempt < attemptHours.size(); attempt++) {
            sum += Math.exp(completedBy(attempt, failuresPerHour).log() - largest);
        }
        return new Chance(largest + Math.log(sum));
    }

    /** Equations 3 and 6: every attempt but the last fails just before its end. */
    public double worstCaseHours() {
        return attemptHours.stream().mapToDouble(Double::doubleValue).sum();
    }

    private Chance allFail(int attempts, double failuresPerHour) {
        return attemptHours.subList(0, attempts).stream()
                .map(hours -> Chance.ofSurviving(failuresPerHour, hours).not())
                .reduce(Chance.CERTAIN, Chance::and);
    }
}
