package org.understudy.reliability.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.understudy.core.event.PlanEvent;
import org.understudy.reliability.simulation.Fault.Kind;
import org.understudy.reliability.simulation.Fault.Victim;

/** Jobs with a costly set-up, with code that fails in pieces, or with outside effects. Seconds are simulated. */
class NoWorseThanStockTest {
    private static final Fault COSTLY_SETUP = new Fault(Kind.COSTLY_SETUP, Victim.ANY, 0, 0);
    private static final Scenario WHOLE = Scenarios.clean().withJob(Scenarios.job(4, Scenarios.MAP_BYTES, false));

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aMapThatCannotPayForASecondSetupIsNotCut(long seed) {
        Outcome outcome = Simulation.run(Scenarios.clean().withFaults(COSTLY_SETUP), seed);

        assertThat(mapPieces(outcome)).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aLongMapIsStillCutAndItsSetupsStayWithinTheBudget(long seed) {
        long halfAnHour = 30 * Scenarios.MAP_BYTES;
        Scenario scenario = Scenarios.clean().withJob(Scenarios.job(4, halfAnHour, true));

        int pieces = mapPieces(Simulation.run(scenario.withFaults(COSTLY_SETUP), seed))
                .size();

        // Two hours of mapping pay for 18 set-ups, and each worker's last piece is a short one.
        assertThat(pieces).isBetween(12, 18 + 2 * 5);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aSlowNodeStillGivesUpAMapWithACostlySetup(long seed) {
        Outcome outcome = Simulation.run(Scenarios.slow().withFaults(COSTLY_SETUP), seed);

        assertThat(outcome.seconds()).isLessThan(0.6 * Scenarios.MAP_BYTES / Scenarios.SLOW);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void afterAFailureInAPieceTheMapsThatAreLeftRunWhole(long seed) {
        Scenario scenario = Scenarios.clean().withJob(Scenarios.job(20, Scenarios.MAP_BYTES, true));

        Outcome outcome = Simulation.run(scenario.withFaults(Fault.at(0.02, Kind.PIECE_FAILS)), seed);

        assertThat(mapPieces(outcome).stream().map(PlanEvent.PieceStarted::task).distinct())
                .hasSize(5);
        assertThat(outcome.inputRead()).isLessThan(1.02);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void oneFailureLateInALargeJobCostsOnlyItsOwnTask(long seed) {
        Scenario scenario = Scenarios.clean().withJob(Scenarios.job(60, Scenarios.MAP_BYTES, true));

        Outcome outcome = Simulation.run(scenario.withFaults(Fault.at(0.5, Kind.PIECE_FAILS)), seed);

        assertThat(mapPieces(outcome).stream().map(PlanEvent.PieceStarted::task).distinct())
                .hasSize(60);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aWholeMapOnAFrozenNodeGetsItsCopyAboutAsSoonAsAfterACrash(long seed) {
        Outcome crash = Simulation.run(WHOLE.withFaults(Fault.at(0.8, Kind.CRASH)), seed);
        Outcome freeze = Simulation.run(WHOLE.withFaults(Fault.at(0.8, Kind.FREEZE)), seed);

        assertThat(freeze.seconds()).isLessThan(crash.seconds() + 10);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void whereEveryCopyFailsTheFirstAttemptFinishesAfterItsPause(long seed) {
        Outcome outcome = Simulation.run(WHOLE.withFaults(Fault.at(0.8, Kind.FREEZE_AND_COPIES_FAIL)), seed);

        assertThat(outcome.inputRead()).isLessThan(1.01);
        assertThat(outcome.events(PlanEvent.Restart.class)).hasSizeBetween(1, 3);
    }

    private static List<PlanEvent.PieceStarted> mapPieces(Outcome outcome) {
        return outcome.events(PlanEvent.PieceStarted.class);
    }
}
