package org.understudy.core.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import java.util.List;
import java.util.OptionalDouble;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class NodeHistoryTest {
    @Test
    void anUnseenHostHasThePriorRateAndNoSpeed() {
        assertThat(NodeHistory.EMPTY.failuresPerHour("a")).isEqualTo(1e-4);
        assertThat(NodeHistory.EMPTY.relativeSpeed("a")).isEmpty();
    }

    @Test
    void oneFailureDoesNotEvenDoubleTheRate() {
        NodeHistory history = NodeHistory.EMPTY.with(List.of(failures("a", 1, 0)), 0);
        assertThat(history.failuresPerHour("a")).isStrictlyBetween(1e-4, 2e-4);
    }

    @Test
    void longObservationOutweighsThePrior() {
        NodeHistory history = NodeHistory.EMPTY
                .with(List.of(failures("a", 400, 500_000)), 0)
                .with(List.of(failures("a", 600, 500_000)), 1);
        assertThat(history.failuresPerHour("a")).isCloseTo(1e-3, withinPercentage(3));
    }

    @Test
    void aMendedHostRecoversInAFewJobs() {
        NodeHistory history = NodeHistory.EMPTY;
        for (int job = 0; job < 50; job++) {
            history = history.with(List.of(speed("slow", 0.2), speed("fast", 1)), job);
        }
        assertThat(history.hostsSlowerThan(0.9)).containsExactly("slow");
        for (int job = 50; job < 53; job++) {
            history = history.with(List.of(speed("slow", 1)), job);
        }
        assertThat(history.hostsSlowerThan(0.9)).isEmpty();
    }

    @Test
    void aSpeedLapsesAfterEnoughJobsThatDidNotMeasureIt() {
        NodeHistory history = NodeHistory.EMPTY.with(List.of(speed("slow", 0.2)), 0);
        for (int job = 0; job < NodeHistory.SPEED_LIFE_JOBS; job++) {
            assertThat(history.asOf(0).relativeSpeed("slow")).hasValue(0.2);
            history = history.with(List.of(failures("slow", 0, 1)), 0);
        }
        assertThat(history.asOf(0).relativeSpeed("slow")).isEmpty();
    }

    @Test
    void aLapsedSpeedDoesNotWeighOnTheNext() {
        long later = NodeHistory.SPEED_LIFE.toMillis();
        NodeHistory history = NodeHistory.EMPTY.with(List.of(speed("a", 0.2)), 0);
        assertThat(history.asOf(later).hostsSlowerThan(0.9)).isEmpty();
        assertThat(history.with(List.of(speed("a", 1)), later).relativeSpeed("a"))
                .hasValue(1);
    }

    @Test
    void theHostsSeenLongestAgoMakeRoom() {
        List<NodeObservation> many = IntStream.range(0, NodeHistory.MAX_HOSTS)
                .mapToObj(n -> speed("host" + n, 1))
                .toList();
        NodeHistory history =
                NodeHistory.EMPTY.with(List.of(speed("gone", 1)), 0).with(many, 1);
        assertThat(history.hosts()).hasSize(NodeHistory.MAX_HOSTS).doesNotContainKey("gone");
    }

    private static NodeObservation failures(String host, int failures, long hours) {
        return new NodeObservation(host, Duration.ofHours(hours), failures, OptionalDouble.empty());
    }

    private static NodeObservation speed(String host, double speed) {
        return new NodeObservation(host, Duration.ofMinutes(1), 0, OptionalDouble.of(speed));
    }
}
