package org.understudy.core.dlt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.Example;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.LongRange;
import org.apache.commons.math3.optim.linear.LinearConstraint;
import org.apache.commons.math3.optim.linear.LinearConstraintSet;
import org.apache.commons.math3.optim.linear.LinearObjectiveFunction;
import org.apache.commons.math3.optim.linear.NonNegativeConstraint;
import org.apache.commons.math3.optim.linear.Relationship;
import org.apache.commons.math3.optim.linear.SimplexSolver;
import org.understudy.core.dlt.DivisibleLoad.Division;
import org.understudy.core.dlt.DivisibleLoad.Processor;

class DivisibleLoadTest {
    @Property(tries = 500, seed = "1")
    void sharesCoverTheLoadExactly(
            @ForAll @LongRange(max = 1L << 50) long load,
            @ForAll("processors") List<Processor> processors,
            @ForAll @IntRange(max = 5) int shortestShare) {
        List<Long> shares =
                DivisibleLoad.divide(load, processors, shortestShare).shares();

        assertThat(shares).hasSameSizeAs(processors).allMatch(share -> share >= 0);
        assertThat(shares.stream().mapToLong(Long::longValue).sum()).isEqualTo(load);
    }

    @Property(tries = 200, seed = "2")
    void sharesFinishWhenTheBestLinearProgramDoes(
            @ForAll @LongRange(min = 1_000_000, max = 100_000_000) long load,
            @ForAll("processors") List<Processor> processors) {
        Division division = DivisibleLoad.divide(load, processors, 0);

        double best = Double.POSITIVE_INFINITY;
        for (int subset = 1; subset < 1 << processors.size(); subset++) {
            best = Math.min(best, optimum(load, chosen(processors, subset)));
        }
        assertThat(division.finish()).isCloseTo(best, withinPercentage(0.001));
        for (int at = 0; at < processors.size(); at++) {
            Processor processor = processors.get(at);
            long share = division.shares().get(at);
            if (share > 0) {
                assertThat(processor.startDelay() + share / processor.rate()).isCloseTo(best, withinPercentage(0.01));
            }
        }
    }

    @Example
    void sharesFollowSpeedsAndLeaveOutOneThatComesTooLate() {
        List<Processor> processors = List.of(
                new Processor(0, 1, 3), new Processor(0, 0.5, 1.5), new Processor(0, 0, 1), new Processor(401, 0, 1));

        assertThat(DivisibleLoad.divide(700, processors, 0).shares()).containsExactly(100L, 200L, 400L, 0L);
    }

    @Example
    void leavesOutAShareThatIsNotWorthItsStart() {
        List<Processor> processors = List.of(new Processor(0, 0, 0.1), new Processor(9.6, 0, 0.1));

        assertThat(DivisibleLoad.divide(100, processors, 0).shares()).containsExactly(98L, 2L);
        assertThat(DivisibleLoad.divide(100, processors, 0.5).shares()).containsExactly(100L, 0L);
    }

    @Provide
    Arbitrary<List<Processor>> processors() {
        return Combinators.combine(
                        Arbitraries.integers().between(0, 300),
                        Arbitraries.integers().between(0, 50),
                        Arbitraries.integers().between(1, 200))
                .as((delay, fetch, compute) -> new Processor(delay / 10.0, fetch * 1e-7, compute * 1e-7))
                .list()
                .ofMinSize(1)
                .ofMaxSize(6);
    }

    /** Who takes part is no linear choice, so the test solves a program for each subset. */
    private static List<Processor> chosen(List<Processor> processors, int subset) {
        List<Processor> chosen = new ArrayList<>();
        for (int at = 0; at < processors.size(); at++) {
            if ((subset >> at & 1) == 1) {
                chosen.add(processors.get(at));
            }
        }
        return chosen;
    }

    /** The variables are each processor's fraction of the load, then the finishing time. */
    private static double optimum(long load, List<Processor> processors) {
        int count = processors.size();
        List<LinearConstraint> constraints = new ArrayList<>();
        for (int at = 0; at < count; at++) {
            Processor processor = processors.get(at);
            double[] lateness = new double[count + 1];
            lateness[at] = load * (processor.communication() + processor.computation());
            lateness[count] = -1;
            constraints.add(new LinearConstraint(lateness, Relationship.LEQ, -processor.startDelay()));
        }
        double[] fractions = new double[count + 1];
        Arrays.fill(fractions, 0, count, 1);
        constraints.add(new LinearConstraint(fractions, Relationship.EQ, 1));
        double[] finish = new double[count + 1];
        finish[count] = 1;
        return new SimplexSolver(1e-10)
                .optimize(
                        new LinearObjectiveFunction(finish, 0),
                        new LinearConstraintSet(constraints),
                        new NonNegativeConstraint(true))
                .getValue();
    }
}
