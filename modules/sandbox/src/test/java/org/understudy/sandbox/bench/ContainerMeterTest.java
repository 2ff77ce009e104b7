package org.understudy.sandbox.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.commons.io.file.PathUtils;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** On files laid out like the kernel's. The first and last samples each stand for a tenth of a second more. */
class ContainerMeterTest {
    private static final long HOUR = 3_600_000;
    private static final String WORKER = "CONTAINER_ID=c2 NM_HOST=node2 LOG_DIRS=/logs/c2";
    private static final String MASTER =
            "CONTAINER_ID=c1 NM_HOST=node1 LOG_DIRS=/logs/c1 APPLICATION_WEB_PROXY_BASE=/proxy";

    @TempDir
    Path proc;

    private ContainerMeter meter;

    @BeforeEach
    void startMeter() {
        meter = new ContainerMeter(proc, Path.of("/logs"));
    }

    @Test
    void aMasterAndAWorkerDrawThePapersPowers() throws IOException {
        process(10, MASTER, "S", 0, 0);
        meter.sample(100);
        process(20, WORKER, "R", 0, 0);
        meter.sample(HOUR / 2 + 100);
        meter.sample(HOUR - 100);

        assertThat(meter.wattHours(0, HOUR)).isCloseTo(500 + 500 + 300 / 2.0, within(1e-6));
    }

    @Test
    void aFrozenContainerStopsDrawing() throws IOException {
        process(20, WORKER, "R", 0, 0);
        meter.sample(100);
        assertThat(meter.sample(HOUR / 2 - 100)).isTrue();
        process(20, WORKER, "T", 0, 0);
        assertThat(meter.sample(HOUR - 100)).isFalse();

        assertThat(meter.wattHours(0, HOUR)).isCloseTo(500 + 500 + 300 / 2.0, within(1e-6));
    }

    @Test
    void aChildsTimeCountsOnceAndOutlastsItsContainer() throws IOException {
        process(20, WORKER, "S", 10, 0);
        process(21, WORKER, "R", 300, 0);
        meter.sample(100);
        PathUtils.deleteDirectory(proc.resolve("21"));
        process(20, WORKER, "S", 10, 340);
        meter.sample(300);
        PathUtils.deleteDirectory(proc.resolve("20"));
        meter.sample(500);

        assertThat(meter.cpuSeconds()).isEqualTo(3.5);
    }

    @Test
    void aShellCountsOnceItIsMarkedAndAnotherClustersContainerNever() throws IOException {
        process(20, "PATH=/bin", "S", 10, 0);
        process(30, WORKER.replace("/logs/", "/logs2/"), "R", 900, 0);
        assertThat(meter.sample(100)).isFalse();
        process(20, WORKER, "R", 50, 0);
        meter.sample(300);

        assertThat(meter.cpuSeconds()).isEqualTo(0.5);
    }

    private void process(int id, String environment, String state, int ticks, int childTicks) throws IOException {
        Path folder = Files.createDirectories(proc.resolve(Integer.toString(id)));
        Files.writeString(folder.resolve("environ"), environment.replace(' ', '\0') + '\0');
        Files.writeString(
                folder.resolve("stat"),
                "%d (a (b) c) %s 1 2 3 0 -1 4194304 77 77 77 77 %d %d %d %d 20 0 1\n"
                        .formatted(
                                id, state, ticks - ticks / 5, ticks / 5, childTicks - childTicks / 5, childTicks / 5));
    }
}
