package org.understudy.reliability.benchmark;

import java.util.Arrays;
import java.util.List;
import java.util.stream.LongStream;
import org.understudy.reliability.simulation.Outcome;
import org.understudy.reliability.simulation.Scenarios;
import org.understudy.reliability.simulation.Simulation;

/** Prints how long the cluster benchmark's scenarios take in the simulator. The times are simulated ones. */
public final class ScenarioBenchmark {
    private static final int SEEDS = 41;

    private ScenarioBenchmark() {}

    public static void main(String[] args) {
        System.out.printf("%-12s %9s %9s %16s%n", "scenario", "median s", "worst s", "most input read");
        Scenarios.benchmark().forEach((name, scenario) -> {
            List<Outcome> outcomes = LongStream.range(0, SEEDS)
                    .mapToObj(seed -> Simulation.run(scenario, seed))
                    .toList();
            double[] seconds = outcomes.stream().mapToDouble(Outcome::seconds).toArray();
            Arrays.sort(seconds);
            double read =
                    outcomes.stream().mapToDouble(Outcome::inputRead).max().orElseThrow();
            System.out.printf("%-12s %9.1f %9.1f %16.3f%n", name, seconds[SEEDS / 2], seconds[SEEDS - 1], read);
        });
    }
}
