package org.understudy.reliability.equations;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;
import org.understudy.core.energy.PowerProfile;

class EquationsTest {
    private static final Percentage EXACT = withinPercentage(1e-9);

    @Test
    void eachAttemptAndEachTaskHasItsOwnTime() {
        StandbyTask map = new StandbyTask(List.of(1.0, 2.0, 4.0));
        StandbyTask reduce = new StandbyTask(List.of(3.0, 5.0));
        GeneralInfrastructure job =
                new GeneralInfrastructure(List.of(map, StandbyTask.uniform(1, 0)), List.of(reduce), 0.1);
        double ofMap = 1 - fails(0.1) * fails(0.2) * fails(0.4);
        double slaves = ofMap * Math.exp(-0.1) * (1 - fails(0.3) * fails(0.5));

        assertThat(map.completedBy(2, 0.1).value()).isCloseTo(fails(0.1) * fails(0.2) * Math.exp(-0.4), EXACT);
        assertThat(map.reliability(0.1).value()).isCloseTo(ofMap, EXACT);
        assertThat(job.slaveSideJcr().value()).isCloseTo(slaves, EXACT);
        assertThat(job.worstCaseHours()).isEqualTo(7 + 8);
        assertThat(job.worstCaseJcr().value()).isCloseTo(slaves * Math.exp(-2 * 0.1 * 15), EXACT);
        assertThat(job.worstCaseJec(PowerProfile.PAPER)).isCloseTo(0.5 * 2 * 15 + 0.3 * (7 + 1 + 8), EXACT);
    }

    @Test
    void aTinyRiskKeepsItsDigits() {
        StandbyTask task = StandbyTask.uniform(1, 2);
        GeneralInfrastructure job = new GeneralInfrastructure(List.of(task, task), List.of(task), 1e-30);
        assertThat(job.slaveSideJcr().complement()).isCloseTo(3e-90, EXACT);
        assertThat(job.worstCaseJcr().complement()).isCloseTo(2 * 6e-30, EXACT);
    }

    @Test
    void aTinyChanceKeepsItsDigits() {
        assertThat(StandbyTask.uniform(100, 2).reliability(1).value()).isCloseTo(3 * Math.exp(-100), EXACT);
        assertThat(StandbyTask.uniform(5000, 2).reliability(1).log()).isCloseTo(Math.log(3) - 5000, within(1e-9));
    }

    @Test
    void nodesThatNeverFailFinishEveryJob() {
        assertThat(StandbyTask.uniform(1, 0).reliability(0).complement()).isZero();
        assertThat(Losses.atMost(0, 0, 1, 1).complement()).isZero();
        assertThat(Losses.atMost(0, 0, 1).complement()).isZero();
    }

    @Test
    void workWithoutCheckpointsFollowsEquationTwo() {
        for (double rate : new double[] {1e-12, 1e-4, 0.3, 2, 60}) {
            Chance expected = StandbyTask.uniform(2, 3).reliability(rate);
            Chance general = Losses.atMost(3, rate, 2, Double.POSITIVE_INFINITY);
            assertThat(general.value()).isCloseTo(expected.value(), withinPercentage(1e-7));
            assertThat(general.complement()).isCloseTo(expected.complement(), withinPercentage(1e-7));
        }
    }

    @Test
    void frequentCheckpointsMakeLossesPoisson() {
        double poisson = Math.exp(-2) * (1 + 2 + 2);
        assertThat(Losses.atMost(2, 1, 2).value()).isCloseTo(poisson, within(1e-12));
        assertThat(Losses.atMost(2, 1, 2, 1e-5).value()).isCloseTo(poisson, within(1e-4));
    }

    private static double fails(double exposure) {
        return 1 - Math.exp(-exposure);
    }
}
