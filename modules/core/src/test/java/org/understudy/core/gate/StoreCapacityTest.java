package org.understudy.core.gate;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.understudy.core.gate.StoreCapacity.Crowd;

class StoreCapacityTest {
    private static final int ENDLESS = Integer.MAX_VALUE;

    private final StoreCapacity capacity = new StoreCapacity();
    private final Random random = new Random(1);

    @ParameterizedTest
    @ValueSource(ints = {1, 3, 20, 200})
    void theSizeSettlesNearWhatTheStoreCanTake(int lanes) {
        save(100, 1, lanes, 1);
        save(2000, ENDLESS, lanes, 1);

        assertThat(capacity.size()).isBetween(lanes, 3 * lanes);
    }

    @Test
    void theSizeFollowsTheStoreDownAndUpAgain() {
        save(2000, ENDLESS, 100, 1);
        save(2000, ENDLESS, 5, 1);
        assertThat(capacity.size()).isBetween(5, 15);

        save(2000, ENDLESS, 100, 1);
        assertThat(capacity.size()).isBetween(100, 300);
    }

    @Test
    void aGateThatIsNeverFullDoesNotGrow() {
        save(500, 4, 100, 1);

        assertThat(capacity.size()).isEqualTo(StoreCapacity.FIRST_SIZE);
    }

    @Test
    void aStoreThatBecomesSlowForAnyCrowdDoesNotKeepTheGateSmall() {
        save(200, ENDLESS, 20, 1);
        save(2000, ENDLESS, 20, 10);

        assertThat(capacity.size()).isBetween(20, 60);
    }

    @Test
    void aFewStuckSavesChangeNothing() {
        for (int i = 0; i < 100; i++) {
            capacity.observe(new Crowd(4, capacity.size()), 1000, Duration.ofMillis(i % 4 == 3 ? 6000 : 50));
        }

        assertThat(capacity.size()).isEqualTo(StoreCapacity.FIRST_SIZE);
    }

    @Test
    void anAbsurdSizeFromElsewhereIsBounded() {
        capacity.adopt(-1);
        assertThat(capacity.size()).isEqualTo(StoreCapacity.SMALLEST);

        capacity.adopt(Integer.MAX_VALUE);
        assertThat(capacity.size()).isEqualTo(StoreCapacity.LARGEST);
    }

    /** A store that takes {@code lanes} saves at full speed, and shares that speed among more. Sizes vary widely. */
    private void save(int saves, int savers, int lanes, double slowness) {
        for (int i = 0; i < saves; i++) {
            int holders = Math.min(savers, capacity.size());
            long bytes = (100_000L << 2 * random.nextInt(6)) + random.nextInt(50_000);
            double aloneMs = (50 + bytes / 50_000.0) * slowness * (1 + 0.2 * random.nextDouble());
            Duration took = Duration.ofMillis((long) (aloneMs * Math.max(1, (double) holders / lanes)));
            capacity.observe(new Crowd(holders, capacity.size()), bytes, took);
        }
    }
}
