package org.understudy.simulation;

import static java.time.Duration.ofMinutes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.understudy.simulation.model.JobScenario.Code.CUT;

import java.util.EnumSet;
import java.util.Set;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.understudy.core.schedule.Order;
import org.understudy.simulation.model.JobScenario;
import org.understudy.simulation.model.Violation;
import org.understudy.simulation.world.World;
import org.understudy.simulation.world.WorldObserver;

/** {@code -Dsimulation.runs} and {@code -Dsimulation.seed} choose the schedules. {@link ScheduleSearch} traces one. */
class RandomSchedulesTest {
    private static final long FIRST_SEED = Long.getLong("simulation.seed", 0);
    private static final int RUNS = Integer.getInteger("simulation.runs", 400);
    private static final int ENOUGH_FOR_EVERY_FAULT = 400;

    @Test
    void everyScheduleKeepsTheInvariantsAndAsksForFewContainers() {
        Set<SimulatedFault> struck = EnumSet.noneOf(SimulatedFault.class);
        for (long seed = FIRST_SEED; seed < FIRST_SEED + RUNS; seed++) {
            RandomSchedule schedule = new RandomSchedule(seed);
            World world = schedule.simulation.toEnd().world;
            int tasks = world.scenario.mapBytes.size() + world.scenario.reduces;

            assertThat(world.yarn.containersGranted())
                    .as("seed %d", seed)
                    .isLessThan(world.yarn.masters.size() * (4 * tasks + 40));
            struck.addAll(schedule.struck);
        }
        if (RUNS >= ENOUGH_FOR_EVERY_FAULT) {
            assertThat(struck).containsExactly(SimulatedFault.values());
        }
    }

    /** These need two events within a fraction of a second, which a script cannot arrange. */
    @ParameterizedTest(name = "{1}")
    @CsvSource({
        "73464, a node crashes before its container has started while most nodes are silent",
        "368110, a map lacks room just as a reduce ends its shuffle",
        "726312, a reduce asks to commit just as the output of a map that varies is given up"
    })
    void aRareRaceKeepsTheInvariants(long seed, String race) {
        assertThat(new RandomSchedule(seed).simulation.toEnd().world.ending().succeeded())
                .as(race)
                .isTrue();
    }

    @Test
    void aSeedFixesEveryEvent() {
        for (long seed = 0; seed < 20; seed++) {
            assertThat(new RandomSchedule(seed).simulation.toEnd().events())
                    .isEqualTo(new RandomSchedule(seed).simulation.toEnd().events());
        }
    }

    @Test
    void aFailingSeedReplays() {
        Supplier<Throwable> run = () -> {
            Simulation simulation = new Simulation(new JobScenario(), 7);
            simulation.world.observe(new WorldObserver() {
                @Override
                public void order(Order order) {
                    if (order instanceof Order.Kill) {
                        throw new Violation("no attempt is killed", order.toString());
                    }
                }
            });
            return catchThrowable(
                    () -> simulation.strikeAt(0.3, SimulatedFault.CRASH).toEnd());
        };

        assertThat(run.get())
                .hasMessageStartingWith("\"no attempt is killed\" is broken with seed 7 at ")
                .hasMessage(run.get().getMessage());
    }

    @Test
    void aJobWithNoContainerAtAllBreaksAnInvariant() {
        Simulation simulation = new Simulation(
                new JobScenario().withMaps(1, 1, CUT).withNodes(0).with(job -> job.timeout = ofMinutes(1)));

        assertThatThrownBy(simulation::toEnd).hasMessageContaining("every job ends");
    }
}
