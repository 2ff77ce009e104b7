package org.understudy.core.history;

import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.understudy.core.history.HostHistory.Speed;

/**
 * What earlier jobs saw of each host. Times are milliseconds since the epoch.
 *
 * @param jobs how many jobs have been merged in
 */
public record NodeHistory(long jobs, Map<String, HostHistory> hosts) implements NodeOutlook {
    public static final NodeHistory EMPTY = new NodeHistory(0, Map.of());

    static final int MAX_HOSTS = 20_000;

    // A host that is avoided for its speed is not measured again, so the speed has to lapse.
    static final int SPEED_LIFE_JOBS = 20;
    static final Duration SPEED_LIFE = Duration.ofDays(7);

    // A Gamma prior with a mean of 1e-4 failures an hour. A first failure raises the rate by half at most.
    private static final double PRIOR_FAILURES = 2;
    private static final double PRIOR_HOURS = 20_000;

    private static final double WEIGHT_OF_NEWEST_SPEED = 0.6;
    private static final double MILLIS_PER_HOUR = 3_600_000;
    private static final HostHistory UNSEEN = new HostHistory(0, 0, 0, null);

    public NodeHistory {
        hosts = Map.copyOf(hosts);
    }

    /** This history and one more job, which ended at {@code at}. */
    public NodeHistory with(List<NodeObservation> observations, long at) {
        long job = jobs + 1;
        Map<String, HostHistory> merged = new HashMap<>(asOf(at).hosts);
        for (NodeObservation observation : observations) {
            HostHistory before = merged.getOrDefault(observation.host(), UNSEEN);
            merged.put(
                    observation.host(),
                    new HostHistory(
                            before.hoursObserved()
                                    + Math.max(0, observation.observed().toMillis()) / MILLIS_PER_HOUR,
                            before.failures() + observation.failures(),
                            job,
                            blend(before.speed(), observation.relativeSpeed(), job, at)));
        }
        return new NodeHistory(job, mostRecentlySeen(merged));
    }

    /** This history without the speeds that have lapsed by {@code now}. */
    public NodeHistory asOf(long now) {
        Map<String, HostHistory> current = new HashMap<>(hosts);
        current.replaceAll((name, host) -> hasLapsed(host.speed(), now)
                ? new HostHistory(host.hoursObserved(), host.failures(), host.lastJob(), null)
                : host);
        return new NodeHistory(jobs, current);
    }

    @Override
    public double failuresPerHour(String host) {
        HostHistory seen = hosts.getOrDefault(host, UNSEEN);
        return (PRIOR_FAILURES + seen.failures()) / (PRIOR_HOURS + seen.hoursObserved());
    }

    @Override
    public OptionalDouble relativeSpeed(String host) {
        Speed speed = hosts.getOrDefault(host, UNSEEN).speed();
        return speed == null ? OptionalDouble.empty() : OptionalDouble.of(speed.relative());
    }

    @Override
    public Set<String> hostsSlowerThan(double limit) {
        return hosts.keySet().stream()
                .filter(host -> relativeSpeed(host).orElse(limit) < limit)
                .collect(Collectors.toUnmodifiableSet());
    }

    private boolean hasLapsed(@Nullable Speed speed, long now) {
        return speed != null && (jobs - speed.job() >= SPEED_LIFE_JOBS || now - speed.at() >= SPEED_LIFE.toMillis());
    }

    private static @Nullable Speed blend(@Nullable Speed before, OptionalDouble measured, long job, long at) {
        if (measured.isEmpty() || !Double.isFinite(measured.getAsDouble())) {
            return before;
        }
        double newest = measured.getAsDouble();
        double earlier = before == null ? newest : before.relative();
        return new Speed(earlier + WEIGHT_OF_NEWEST_SPEED * (newest - earlier), job, at);
    }

    private static Map<String, HostHistory> mostRecentlySeen(Map<String, HostHistory> hosts) {
        return hosts.entrySet().stream()
                .sorted(Map.Entry.<String, HostHistory>comparingByValue(
                                Comparator.comparingLong(HostHistory::lastJob).reversed())
                        .thenComparing(Map.Entry.comparingByKey()))
                .limit(MAX_HOSTS)
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }
}
