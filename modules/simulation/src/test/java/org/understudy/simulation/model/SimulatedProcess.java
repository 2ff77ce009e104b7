package org.understudy.simulation.model;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A JVM that can be frozen, thawed and killed. One that stays frozen for Hadoop's timeout never runs again, because
 * neither Hadoop nor Understudy promises anything about such a process.
 */
public final class SimulatedProcess {
    private final EventQueue clock;
    private final long longestPause;
    private final Runnable onExpiry;
    private final List<Runnable> overdue = new ArrayList<>(0);
    private boolean alive = true;
    private boolean expired;
    private int freezes;
    private long frozenAt;
    private long thawedAt = -1;
    private long killedAt = -1;
    private long timeFrozen;

    /** {@code onExpiry} runs in place of the thaw that ends a pause of {@code longestPause} or more. */
    public SimulatedProcess(EventQueue clock, long longestPause, Runnable onExpiry) {
        this.clock = clock;
        this.longestPause = longestPause;
        this.onExpiry = onExpiry;
    }

    public boolean isAlive() {
        return alive;
    }

    /** Gives the time at which it ended, or -1. */
    public long killedAt() {
        return killedAt;
    }

    public boolean isRunning() {
        return alive && freezes == 0;
    }

    public boolean wasFrozenSince(long time) {
        return freezes > 0 || thawedAt >= time;
    }

    public boolean hasExpired() {
        return expired || (freezes > 0 && clock.now() - frozenAt >= longestPause);
    }

    /** Gives a time that stands still while the process is frozen. */
    public long ownTime() {
        return (freezes > 0 ? frozenAt : clock.now()) - timeFrozen;
    }

    /** Runs the action when it is due, or at the thaw if the process is frozen then. */
    public void after(long millis, Runnable action) {
        clock.after(millis, () -> run(action));
    }

    /** Runs the action when the process has run for that long. */
    public void afterRunning(long millis, Runnable action) {
        long due = ownTime() + millis;
        after(millis, () -> {
            if (ownTime() < due) {
                afterRunning(due - ownTime(), action);
            } else {
                action.run();
            }
        });
    }

    public void freeze(Duration pause) {
        if (freezes++ == 0) {
            frozenAt = clock.now();
        }
        clock.after(pause, this::thaw);
    }

    public void kill() {
        expired = hasExpired();
        killedAt = alive ? clock.now() : killedAt;
        alive = false;
        overdue.clear();
    }

    private void thaw() {
        if (alive && hasExpired()) {
            kill();
            onExpiry.run();
        }
        if (--freezes == 0) {
            thawedAt = clock.now();
            timeFrozen += thawedAt - frozenAt;
            List<Runnable> due = List.copyOf(overdue);
            overdue.clear();
            due.forEach(this::run);
        }
    }

    private void run(Runnable action) {
        if (isRunning()) {
            action.run();
        } else if (alive) {
            overdue.add(action);
        }
    }
}
