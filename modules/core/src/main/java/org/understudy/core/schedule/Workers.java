package org.understudy.core.schedule;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.understudy.core.job.TaskKind;
import org.understudy.core.job.WorkerName;

/** The workers that the job holds, and which of them should be offered work before this signal is answered. */
final class Workers {
    /** How many workers one signal may look at. The review looks at all. */
    static final int HANDFUL = 32;

    private final Map<WorkerName, Worker> byName = new LinkedHashMap<>();
    private final Set<Worker> idle = new LinkedHashSet<>();
    private final List<Worker> woken = new ArrayList<>();
    private int starting;
    private int mapping;
    private int reducing;

    @Nullable
    Worker get(WorkerName name) {
        return byName.get(name);
    }

    Collection<Worker> all() {
        return byName.values();
    }

    int size() {
        return byName.size();
    }

    int starting() {
        return starting;
    }

    int running(TaskKind kind) {
        return kind == TaskKind.MAP ? mapping : reducing;
    }

    void add(Worker worker) {
        if (byName.putIfAbsent(worker.name, worker) == null) {
            starting++;
        }
    }

    void markReady(Worker worker, double now) {
        if (!worker.ready) {
            worker.ready = true;
            starting--;
            free(worker, now);
        }
    }

    void remove(Worker worker) {
        count(worker, -1);
        worker.run = null;
        worker.attempt = null;
        worker.shift = null;
        worker.gone = true;
        starting -= worker.ready ? 0 : 1;
        byName.remove(worker.name);
        idle.remove(worker);
    }

    /** Call once the worker has its run or attempt. */
    void occupy(Worker worker) {
        count(worker, 1);
        idle.remove(worker);
        worker.meter.beginStretch();
    }

    void free(Worker worker, double now) {
        count(worker, -1);
        worker.run = null;
        worker.attempt = null;
        worker.shift = null;
        worker.assembling = false;
        worker.idleSince = now;
        idle.add(worker);
        wake(worker);
    }

    void wake(Worker worker) {
        woken.add(worker);
    }

    void wakeIdle(int most) {
        woken.addAll(idle(most));
    }

    List<Worker> idle(int most) {
        return idle.isEmpty() ? List.of() : idle.stream().limit(most).toList();
    }

    boolean anyWoken() {
        return !woken.isEmpty();
    }

    Set<Worker> takeWoken() {
        Set<Worker> taken = new LinkedHashSet<>(woken);
        woken.clear();
        return taken;
    }

    private void count(Worker worker, int change) {
        if (worker.runsReduce()) {
            reducing += change;
        } else if (worker.isBusy()) {
            mapping += change;
        }
    }
}
