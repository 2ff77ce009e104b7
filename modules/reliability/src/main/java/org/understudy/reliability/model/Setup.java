package org.understudy.reliability.model;

import static org.understudy.reliability.model.ModelException.require;

import java.time.Duration;
import java.util.OptionalInt;

/**
 * How a job is protected.
 *
 * @param standbyMasters how often its master may be replaced
 * @param coldStandbys the paper's C: how often one task may be lost; empty for no limit
 * @param backups the size of Understudy's backup pool; empty leaves it to the scheduler
 */
public record Setup(
        Engine engine,
        int standbyMasters,
        OptionalInt coldStandbys,
        boolean checkpoints,
        boolean resplit,
        OptionalInt backups,
        Detection detection) {
    /** The share of a divided task's time that goes to its checkpoints: what the scheduler sizes pieces for. */
    public static final double CHECKPOINT_COST = 0.02;

    public enum Engine {
        STOCK,
        UNDERSTUDY
    }

    /** How long the failure of a worker's node, and of the master's, goes unnoticed. */
    public record Detection(Duration worker, Duration master) {}

    public Setup {
        require(
                standbyMasters >= 0 && coldStandbys.orElse(0) >= 0 && backups.orElse(0) >= 0,
                "a number of standbys or backups must be 0 or more");
    }

    /** Two master attempts and four for a task. A lost worker costs what it does in the benchmark's crash and freeze. */
    public static Setup stock() {
        Detection slow = new Detection(Duration.ofMinutes(3), Duration.ofMinutes(10));
        return new Setup(Engine.STOCK, 1, OptionalInt.of(3), false, false, OptionalInt.empty(), slow);
    }

    /** Its defaults, with the detection of a frozen node, which is slower than that of a crashed one. */
    public static Setup understudy() {
        Detection fast = new Detection(Duration.ofSeconds(4), Duration.ofSeconds(4));
        return new Setup(Engine.UNDERSTUDY, 9, OptionalInt.empty(), true, true, OptionalInt.empty(), fast);
    }

    /** Understudy set up as the paper's general infrastructure, with C = 1 and no warm standby. */
    public static Setup generalInfrastructure() {
        return understudy()
                .withStandbys(0, OptionalInt.of(1))
                .withRecovery(false, false)
                .withBackups(OptionalInt.of(0));
    }

    public Setup withStandbys(int masters, OptionalInt cold) {
        return new Setup(engine, masters, cold, checkpoints, resplit, backups, detection);
    }

    public Setup withRecovery(boolean saving, boolean splitting) {
        return new Setup(engine, standbyMasters, coldStandbys, saving, splitting, backups, detection);
    }

    public Setup withBackups(OptionalInt others) {
        return new Setup(engine, standbyMasters, coldStandbys, checkpoints, resplit, others, detection);
    }

    public Setup withDetection(Detection other) {
        return new Setup(engine, standbyMasters, coldStandbys, checkpoints, resplit, backups, other);
    }

    /** Whether divisible tasks are saved piece by piece. */
    public boolean savesPieces() {
        return engine == Engine.UNDERSTUDY && checkpoints;
    }
}
