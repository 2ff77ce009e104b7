package org.understudy.core.gate;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * How many saves the store can take at once, which is the gate's size. Below that number a save takes about as long as
 * the quickest of its kind; above it, each takes longer and nothing is gained. So the size grows while a full gate
 * slows nobody, and shrinks when a crowd does.
 */
public final class StoreCapacity {
    public static final int FIRST_SIZE = 8;

    /** With one permit, a single stuck save would stop all others. */
    static final int SMALLEST = 2;

    static final int LARGEST = 1024;

    private static final int SAVES_A_ROUND = 8;
    private static final double UNHINDERED = 1.5;
    private static final double CONGESTED = 2.5;
    private static final double STEP = 1.25;

    /** Smaller saves all take the same time: that of making a file. */
    private static final long SMALL_BYTES = 1 << 20;

    /**
     * The state of the gate when a save began.
     *
     * @param holders counts this save, and those of other jobs
     */
    public record Crowd(int holders, int size) {}

    private record Measurement(int magnitude, double secondsPerByte, int holders) {}

    private final Map<Integer, Double> quickestByMagnitude = new HashMap<>();
    private final List<Measurement> round = new ArrayList<>();
    private int size = FIRST_SIZE;

    public int size() {
        return size;
    }

    /** Takes over a size that another master has measured. */
    public void adopt(int measured) {
        int bounded = Math.max(SMALLEST, Math.min(LARGEST, measured));
        if (bounded != size) {
            size = bounded;
            round.clear();
        }
    }

    public void observe(Crowd crowd, long bytes, Duration took) {
        long counted = Math.max(SMALL_BYTES, bytes);
        double seconds = Math.max(1, took.toMillis()) / 1000.0;
        Measurement save = new Measurement(Long.numberOfLeadingZeros(counted), seconds / counted, crowd.holders());
        remember(save);
        // A save that began under another size says nothing of this one.
        if (crowd.size() == size) {
            round.add(save);
        }
        if (round.size() == SAVES_A_ROUND) {
            judgeRound();
            round.clear();
        }
    }

    private void judgeRound() {
        // The median, because a save that meets a frozen DataNode takes seconds whatever the crowd.
        double slowdown = round.stream().mapToDouble(this::slowdown).sorted().toArray()[(SAVES_A_ROUND - 1) / 2];
        int crowd = round.stream().mapToInt(Measurement::holders).max().orElseThrow();
        if (slowdown > CONGESTED && crowd <= SMALLEST) {
            // No crowd explains it: the store itself has become slower.
            quickestByMagnitude.clear();
            round.forEach(this::remember);
        } else if (slowdown > CONGESTED) {
            adopt((int) (Math.min(crowd, size) / STEP));
        } else if (slowdown < UNHINDERED && crowd >= size) {
            adopt((int) Math.ceil(size * STEP));
        }
    }

    private void remember(Measurement save) {
        quickestByMagnitude.merge(save.magnitude(), save.secondsPerByte(), Math::min);
    }

    private double slowdown(Measurement save) {
        return save.secondsPerByte() / quickestByMagnitude.getOrDefault(save.magnitude(), save.secondsPerByte());
    }
}
