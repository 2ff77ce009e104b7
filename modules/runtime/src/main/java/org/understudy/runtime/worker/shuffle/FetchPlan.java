package org.understudy.runtime.worker.shuffle;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.TaskAttemptID;
import org.apache.hadoop.mapred.TaskCompletionEvent;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.jspecify.annotations.Nullable;

/** Which map outputs a reducer still needs, where they are, and who is fetching them. Each map is taken once. */
final class FetchPlan {
    private static final int MAPS_A_REQUEST = 20;
    private static final Duration LONGEST_BACKOFF = Duration.ofSeconds(5);
    private static final int MOST_COMPLAINTS_OF_A_HOST = 100;

    /** If this many hosts fail and none works, the reducer takes the fault for its own, and fails. */
    private static final int MOST_FAILING_HOSTS = 3;

    /** A host counts as failing after more complaints than this. The master runs a map again at the third. */
    private static final int COMPLAINTS_FOR_THE_MASTER = 5;

    /** One request to one host. */
    static final class Fetch {
        final String host;
        final List<TaskAttemptID> maps;
        private Runnable abort = () -> {};
        private boolean aborted;

        private Fetch(String host, List<TaskAttemptID> maps) {
            this.host = host;
            this.maps = maps;
        }
    }

    private static final class Host {
        final Set<TaskAttemptID> outputs = new LinkedHashSet<>();

        @Nullable
        Fetch fetch;

        long notBefore;
        long failingSince;
        int failures;
        int complaints;

        /** Whether it has drawn a complaint since it last served an output, even if its outputs are now withdrawn. */
        boolean suspected;
    }

    private final Map<String, Host> hosts = new HashMap<>();
    private final Map<Integer, Map<TaskAttemptID, Host>> offers = new HashMap<>();
    private final List<TaskAttemptID> complaints = new ArrayList<>();
    private final Map<Integer, TaskAttemptID> firstBlamedAttempts = new HashMap<>();
    private final BitSet taken = new BitSet();
    private final LongSupplier nanoClock;
    private final Duration grace;
    private int remaining;
    private long lastSuccess;
    private @Nullable Throwable failure;

    FetchPlan(JobConf conf, LongSupplier nanoClock) {
        this.nanoClock = nanoClock;
        this.remaining = conf.getNumMapTasks();
        this.lastSuccess = nanoClock.getAsLong();
        // A reported failure counts against the map, so it waits until the master could judge the node, or a
        // NodeManager could restart.
        boolean restarts = conf.getBoolean(
                MRJobConfig.SHUFFLE_FETCH_RETRY_ENABLED, conf.getBoolean(YarnConfiguration.NM_RECOVERY_ENABLED, false));
        this.grace =
                restarts ? ShuffleClient.timeout(conf, MRJobConfig.SHUFFLE_CONNECT_TIMEOUT) : Duration.ofSeconds(15);
    }

    synchronized void learn(TaskCompletionEvent event) {
        TaskAttemptID attempt = event.getTaskAttemptId();
        int map = attempt.getTaskID().getId();
        if (taken.get(map)) {
            return;
        }
        switch (event.getTaskStatus()) {
            case SUCCEEDED -> {
                Host host = hosts.computeIfAbsent(event.getTaskTrackerHttp(), address -> new Host());
                host.outputs.add(attempt);
                offers.computeIfAbsent(map, key -> new HashMap<>()).put(attempt, host);
                notifyAll();
            }
            case TIPFAILED -> {
                settle(map, null);
                count();
            }
            case FAILED, KILLED, OBSOLETE -> {
                Map<TaskAttemptID, Host> offered = offers.get(map);
                Host host = offered == null ? null : offered.remove(attempt);
                if (host != null) {
                    withdraw(attempt, host);
                }
            }
        }
    }

    /** Waits for a host that is free and has something we need. Gives null when there is nothing left to do. */
    synchronized @Nullable Fetch next() throws InterruptedException {
        while (remaining > 0 && failure == null) {
            List<Map.Entry<String, Host>> candidates = new ArrayList<>(hosts.entrySet());
            // Shuffle the hosts, so that the reducers do not all go to the same one first.
            Collections.shuffle(candidates);
            for (Map.Entry<String, Host> candidate : candidates) {
                Host host = candidate.getValue();
                boolean rested = host.notBefore == 0 || nanoClock.getAsLong() - host.notBefore >= 0;
                if (host.fetch == null && !host.outputs.isEmpty() && rested) {
                    host.fetch = new Fetch(
                            candidate.getKey(),
                            host.outputs.stream().limit(MAPS_A_REQUEST).toList());
                    return host.fetch;
                }
            }
            wait(100);
        }
        return null;
    }

    synchronized void onAbort(Fetch fetch, Runnable abort) {
        fetch.abort = abort;
        if (fetch.aborted) {
            abort.run();
        }
    }

    /** Tells whether to keep this output, which has been read. If so, call {@link #count} once it is merged. */
    synchronized boolean claim(TaskAttemptID attempt) {
        int map = attempt.getTaskID().getId();
        Host host = offers.getOrDefault(map, Map.of()).get(attempt);
        if (host == null) {
            return false;
        }
        host.failures = 0;
        host.complaints = 0;
        host.suspected = false;
        lastSuccess = nanoClock.getAsLong();
        settle(map, attempt);
        return true;
    }

    synchronized void count() {
        if (--remaining == 0) {
            notifyAll();
        }
    }

    /** Frees the host for the next request, after a pause. */
    synchronized void finished(Fetch fetch, Duration pause) {
        Host host = hosts.get(fetch.host);
        if (host != null) {
            host.fetch = null;
            host.notBefore = pause.isZero() ? 0 : nanoClock.getAsLong() + pause.toNanos();
            notifyAll();
        }
    }

    /** Records a failed fetch. Gives false if it failed only because it was aborted. */
    synchronized boolean failed(Fetch fetch, List<TaskAttemptID> blamed, IOException cause) {
        Host host = hosts.get(fetch.host);
        if (host == null || fetch.aborted) {
            finished(fetch, Duration.ZERO);
            return false;
        }
        long now = nanoClock.getAsLong();
        if (host.failures++ == 0) {
            host.failingSince = now;
        }
        if (now - host.failingSince >= grace.toNanos()) {
            complaints.addAll(blamed);
            host.complaints++;
            host.suspected = true;
            blamed.forEach(attempt ->
                    firstBlamedAttempts.putIfAbsent(attempt.getTaskID().getId(), attempt));
            if (host.complaints > MOST_COMPLAINTS_OF_A_HOST
                    || (now - lastSuccess >= grace.toNanos() && complaintsHaveNotHelped(blamed))) {
                fail(new IOException("Cannot fetch map output from " + fetch.host, cause));
            }
        }
        finished(fetch, Duration.ofMillis(Math.min(LONGEST_BACKOFF.toMillis(), 500L * host.failures)));
        return true;
    }

    /** Whether several hosts fail, and the master has either left their maps alone or run one again in vain. */
    private boolean complaintsHaveNotHelped(List<TaskAttemptID> blamed) {
        boolean ranAgain = !blamed.stream()
                .allMatch(attempt -> attempt.equals(
                        firstBlamedAttempts.get(attempt.getTaskID().getId())));
        long failing = hosts.values().stream()
                .filter(host -> ranAgain ? host.suspected : host.complaints > COMPLAINTS_FOR_THE_MASTER)
                .count();
        return failing >= MOST_FAILING_HOSTS;
    }

    /** Gives the maps that must be reported to the master as unfetchable. */
    synchronized List<TaskAttemptID> takeComplaints() {
        List<TaskAttemptID> result = List.copyOf(complaints);
        complaints.clear();
        return result;
    }

    synchronized void fail(Throwable cause) {
        if (failure == null) {
            failure = cause;
        }
        notifyAll();
    }

    @SuppressWarnings("WaitNotInLoop") // The caller polls, and waking early only makes it poll sooner.
    synchronized int awaitRemaining(long millis) throws IOException, InterruptedException {
        if (remaining > 0 && failure == null) {
            wait(millis);
        }
        throwIfFailed();
        return remaining;
    }

    synchronized void throwIfFailed() throws IOException {
        if (failure != null) {
            throw new IOException("The shuffle failed", failure);
        }
    }

    private void settle(int map, @Nullable TaskAttemptID kept) {
        taken.set(map);
        Map<TaskAttemptID, Host> offered = offers.remove(map);
        if (offered != null) {
            offered.forEach((attempt, host) -> {
                if (attempt.equals(kept)) {
                    host.outputs.remove(attempt);
                } else {
                    withdraw(attempt, host);
                }
            });
        }
    }

    private static void withdraw(TaskAttemptID attempt, Host host) {
        host.outputs.remove(attempt);
        if (host.outputs.isEmpty()) {
            host.failures = 0;
            host.complaints = 0;
        }
        Fetch fetch = host.fetch;
        if (fetch != null && fetch.maps.contains(attempt)) {
            fetch.aborted = true;
            fetch.abort.run();
        }
    }
}
