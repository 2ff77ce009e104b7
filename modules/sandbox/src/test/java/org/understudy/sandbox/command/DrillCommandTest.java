package org.understudy.sandbox.command;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class DrillCommandTest {
    @Test
    void theAdviceKillsOneNodeAndNeverAScaledService() {
        assertThat(DrillCommand.killOneOf(List.of("3f2a9c1b7d4e", "worker3", "worker1")))
                .isEqualTo("docker compose kill worker3");
        assertThat(DrillCommand.killOneOf(List.of("3f2a9c1b7d4e", "0b1c2d3e4f5a")))
                .isEqualTo("docker kill 3f2a9c1b7d4e");
    }

    @Test
    void outsideComposeItSaysWhereItRuns() {
        assertThatThrownBy(new DrillCommand()::call).hasMessageContaining("docker/compose.yaml");
    }

    @Test
    void aDrillTooShortToKillANodeInIsRefused() {
        DrillCommand drill = new DrillCommand();
        drill.seconds = 0;

        assertThatThrownBy(drill::call).hasMessage("--seconds must be 20 to 3600");
    }
}
