package org.understudy.core.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.Random;
import org.junit.jupiter.api.Test;

class FleetOutlookTest {
    @Test
    void withNoHistoryAHostHasThePapersRate() {
        assertThat(after(List.of()).failuresPerHour("a")).isEqualTo(1e-4);
    }

    @Test
    void oneBadHostDoesNotMakeItsPoolLookLikeSpot() {
        FleetOutlook outlook = after(List.of(seen("bad", 6, 1), seen("good", 0, 1)));
        assertThat(outlook.failuresPerHour("good")).isLessThan(1e-3);
        assertThat(outlook.failuresPerHour("bad") / outlook.failuresPerHour("good"))
                .isCloseTo(4, withinPercentage(1));
    }

    @Test
    void longObservationOutweighsThePrior() {
        FleetOutlook outlook = after(List.of(seen("a", 1000, 1_000_000), seen("b", 100, 1_000_000)));
        assertThat(outlook.failuresPerHour("a")).isCloseTo(1e-3, withinPercentage(3));
        assertThat(outlook.failuresPerHour("b")).isCloseTo(1e-4, withinPercentage(3));
    }

    @Test
    void aNewHostTakesItsLabelsRateAndANewLabelTheClusters() {
        Random random = new Random(1);
        List<NodeObservation> past = new ArrayList<>(List.of(seen("core", 0, 2000)));
        for (int host = 0; host < 1000; host++) {
            past.add(
                    seen("spot" + host, 1, -Math.log(random.nextDouble()) / 0.6).withLabel("spot"));
        }
        FleetOutlook outlook = after(past);
        outlook.update(
                List.of(seen("new", 0, 0).withLabel("spot"), seen("odd", 0, 0).withLabel("gpu")));

        assertThat(outlook.failuresPerHour("new")).isCloseTo(0.6, withinPercentage(10));
        assertThat(outlook.failuresPerHour("core")).isLessThan(1e-3);
        assertThat(outlook.failuresPerHour("odd"))
                .isCloseTo(outlook.clusterFailuresPerHour(), withinPercentage(0.1))
                .isBetween(0.2, 0.35);
    }

    @Test
    void aJobsSecondLossRaisesTheRateWhateverTheHistorySays() {
        FleetOutlook outlook = after(List.of(seen("old", 100, 1_000_000)));
        outlook.update(List.of(seen("a", 1, 0.5), seen("b", 0, 0.5), seen("c", 0, 0.5)));
        assertThat(outlook.failuresPerHour("c")).isLessThan(2e-4);
        outlook.update(List.of(seen("a", 1, 0.5), seen("b", 1, 0.5), seen("c", 0, 1)));
        assertThat(outlook.poolFailuresPerHour(NodeObservation.NO_LABEL)).isEqualTo(0.5);
    }

    @Test
    void aGivenRateReplacesTheHistoryAndYieldsToTheJob() {
        NodeHistory calm = NodeHistory.EMPTY.with(List.of(seen("a", 0, 100_000)), 0);
        FleetOutlook outlook = new FleetOutlook(calm, RateText.numberOrPreset("spot"));
        assertThat(outlook.failuresPerHour("a")).isCloseTo(0.6, withinPercentage(0.1));
        outlook.update(List.of(seen("a", 0, 1000)));
        assertThat(outlook.failuresPerHour("new")).isLessThan(0.01);
        assertThat(new FleetOutlook(calm, Optional.of(0.0)).failuresPerHour("a"))
                .isZero();
    }

    @Test
    void ratesAreReadAsTheyAreTyped() {
        assertThat(List.of(" SPOT ", "0.6", ".6", "6E-1"))
                .allSatisfy(text -> assertThat(RateText.numberOrPreset(text)).hasValue(0.6));
        assertThat(List.of("-1", "0,6", "60%", "NaN", "1e999", "3601", "0x1p1", "6d", "cloud"))
                .allSatisfy(text -> assertThat(RateText.numberOrPreset(text)).isEmpty());
    }

    private static FleetOutlook after(List<NodeObservation> observations) {
        return new FleetOutlook(NodeHistory.EMPTY.with(observations, 0), Optional.empty());
    }

    private static NodeObservation seen(String host, int failures, double hours) {
        return new NodeObservation(
                host, Duration.ofSeconds(Math.round(hours * 3600)), failures, OptionalDouble.empty());
    }
}
