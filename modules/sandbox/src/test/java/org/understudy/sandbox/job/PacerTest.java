package org.understudy.sandbox.job;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.time.Duration;
import org.junit.jupiter.api.Test;

class PacerTest {
    private static final int BYTES_PER_SECOND = 200_000;
    private static final int LINE_BYTES = 50;

    private static final class FakeTime implements Pacer.Time {
        long now;
        long oversleep;

        @Override
        public long nanos() {
            return now;
        }

        @Override
        public void sleep(long nanos) {
            now += nanos + oversleep;
        }
    }

    private final FakeTime time = new FakeTime();

    @Test
    void oversleepingDoesNotAddUp() throws InterruptedException {
        time.oversleep = Duration.ofMillis(15).toNanos();
        read(new Pacer(BYTES_PER_SECOND, time), 60 * BYTES_PER_SECOND);
        assertThat(time.now).isCloseTo(Duration.ofSeconds(60).toNanos(), withinPercentage(0.1));
    }

    @Test
    void manyShortLivesTakeAsLongAsOneLongOne() throws InterruptedException {
        for (int life = 0; life < 1000; life++) {
            Pacer pacer = new Pacer(BYTES_PER_SECOND, time);
            read(pacer, 1000);
            pacer.settle();
        }
        assertThat(time.now).isEqualTo(Duration.ofSeconds(5).toNanos());
    }

    @Test
    void aPauseIsNotMadeUpFor() throws InterruptedException {
        Pacer pacer = new Pacer(BYTES_PER_SECOND, time);
        read(pacer, BYTES_PER_SECOND);
        time.now += Duration.ofSeconds(2).toNanos();
        read(pacer, BYTES_PER_SECOND);
        pacer.settle();
        assertThat(time.now).isCloseTo(Duration.ofSeconds(4).toNanos(), withinPercentage(1));
    }

    private static void read(Pacer pacer, int bytes) throws InterruptedException {
        for (int done = 0; done < bytes; done += LINE_BYTES) {
            pacer.pay(LINE_BYTES);
        }
    }
}
