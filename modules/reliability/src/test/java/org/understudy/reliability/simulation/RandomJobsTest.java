package org.understudy.reliability.simulation;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.understudy.core.schedule.Order;
import org.understudy.reliability.invariant.Invariant;
import org.understudy.reliability.invariant.Violation;

class RandomJobsTest {
    private static final long FIRST_SEED = Long.getLong("simulation.seed", 0);
    private static final int RUNS = Integer.getInteger("simulation.runs", 500);
    private static final int ENOUGH_FOR_EVERY_FAULT = 500;

    @Test
    void everyJobKeepsTheInvariantsAndAsksForFewContainers() {
        Map<Fault.Kind, Integer> struck = new EnumMap<>(Fault.Kind.class);
        for (long seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
            Scenario scenario = Scenarios.random(seed);
            int tasks = scenario.job().maps().size() + scenario.job().reduces();

            Outcome outcome = Simulation.run(scenario, seed);

            assertThat(outcome.failure()).as("seed %d", seed).isEmpty();
            assertThat(outcome.containers()).as("seed %d", seed).isLessThan(4 * tasks + 30);
            outcome.faults().forEach(kind -> struck.merge(kind, 1, Integer::sum));
        }
        System.out.println(RUNS + " simulated jobs broke no invariant. The faults that struck: " + struck);
        if (RUNS >= ENOUGH_FOR_EVERY_FAULT) {
            assertThat(struck).containsOnlyKeys(Fault.Kind.values());
        }
    }

    @Test
    void aSeedFixesEveryEvent() {
        for (long seed = 0; seed < 20; seed++) {
            assertThat(Simulation.run(Scenarios.random(seed), seed))
                    .isEqualTo(Simulation.run(Scenarios.random(seed), seed));
        }
    }

    @Test
    void aFailingSeedReplays() {
        Invariant untrue = new Invariant() {
            @Override
            public String name() {
                return "no attempt is killed";
            }

            @Override
            public void onOrder(Order order) {
                if (order instanceof Order.Kill) {
                    throw new Violation(order.toString());
                }
            }
        };
        Supplier<Throwable> run = () ->
                catchThrowable(() -> Simulation.run(Scenarios.benchmark().get("whole crash"), 7, List.of(untrue)));

        assertThat(run.get())
                .hasMessageStartingWith("\"no attempt is killed\" is broken with seed 7 at ")
                .hasMessage(run.get().getMessage());
    }
}
