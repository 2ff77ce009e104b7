package org.understudy.core.schedule;

import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The maps that wait for a worker: those to be restored, then those that ran before, then the rest by locality. */
final class WaitingMaps {
    private final Set<Task> restorable = new LinkedHashSet<>();
    private final Set<Task> repeated = new LinkedHashSet<>();
    private final Set<Task> fresh = new LinkedHashSet<>();
    private final Map<String, Set<Task>> byHost = new HashMap<>();
    private @Nullable Map<String, Integer> hostCounts;
    private long bytes;

    void add(Task task) {
        remove(task);
        if (task.ledger.isSaved()) {
            restorable.add(task);
            return;
        }
        (task.everPlaced ? repeated : fresh).add(task);
        bytes += task.size();
        for (String host : task.input.hosts()) {
            byHost.computeIfAbsent(host, unused -> new LinkedHashSet<>()).add(task);
        }
        hostCounts = null;
    }

    void remove(Task task) {
        if (restorable.remove(task) || !(repeated.remove(task) || fresh.remove(task))) {
            return;
        }
        bytes -= task.size();
        for (String host : task.input.hosts()) {
            Set<Task> local = byHost.get(host);
            if (local != null && local.remove(task) && local.isEmpty()) {
                byHost.remove(host);
            }
        }
        hostCounts = null;
    }

    @Nullable
    Task nextToRestore() {
        return first(restorable);
    }

    @Nullable
    Task nextFor(String host) {
        return repeated.isEmpty() ? first(byHost.getOrDefault(host, fresh)) : first(repeated);
    }

    boolean hasLocal(String host) {
        return byHost.containsKey(host);
    }

    int toRead() {
        return repeated.size() + fresh.size();
    }

    /** Those that had a worker before: reduces may already be waiting for them. */
    int repeats() {
        return restorable.size() + repeated.size();
    }

    int size() {
        return restorable.size() + toRead();
    }

    long bytes() {
        return bytes;
    }

    Map<String, Integer> hostCounts() {
        if (hostCounts == null) {
            Map<String, Integer> counts = new HashMap<>(2 * byHost.size());
            byHost.forEach((host, tasks) -> counts.put(host, tasks.size()));
            hostCounts = Collections.unmodifiableMap(counts);
        }
        return hostCounts;
    }

    private static @Nullable Task first(Set<Task> tasks) {
        return tasks.isEmpty() ? null : tasks.iterator().next();
    }
}
