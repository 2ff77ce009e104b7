package org.understudy.sandbox.campaign;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.stream.IntStream;
import org.apache.commons.math3.distribution.ExponentialDistribution;
import org.apache.commons.math3.stat.correlation.PearsonsCorrelation;
import org.apache.commons.math3.stat.inference.KolmogorovSmirnovTest;
import org.junit.jupiter.api.Test;

class UpTimesTest {
    @Test
    void timesAreExponentialAtTheRate() {
        double fit =
                new KolmogorovSmirnovTest().kolmogorovSmirnovTest(new ExponentialDistribution(90), seconds(1, "node1"));

        assertThat(fit).isGreaterThan(0.01);
    }

    @Test
    void aSeedRepeatsAndOtherSeedsAndNodesAreUnrelated() {
        assertThat(seconds(1, "node1")).isEqualTo(seconds(1, "node1"));
        PearsonsCorrelation pearson = new PearsonsCorrelation();
        assertThat(pearson.correlation(seconds(1, "node1"), seconds(1, "node2")))
                .isCloseTo(0, within(0.1));
        assertThat(pearson.correlation(seconds(1, "node1"), seconds(2, "node1")))
                .isCloseTo(0, within(0.1));
    }

    private static double[] seconds(long seed, String node) {
        UpTimes upTimes = new UpTimes(seed, 40);
        return IntStream.range(0, 1000)
                .mapToDouble(fault -> upTimes.before(fault, node).toMillis() / 1000.0)
                .toArray();
    }
}
