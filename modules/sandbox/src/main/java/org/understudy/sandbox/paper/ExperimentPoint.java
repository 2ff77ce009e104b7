package org.understudy.sandbox.paper;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.understudy.sandbox.bench.BenchCase;
import org.understudy.sandbox.bench.BenchFault;
import org.understudy.sandbox.bench.BenchResult.Row;
import org.understudy.sandbox.bench.BenchScenario;
import org.understudy.sandbox.bench.JobKind;
import org.understudy.sandbox.fault.ScheduledFault;
import org.understudy.sandbox.run.Engine;

/**
 * A point of a chart. Experiments that have the same point share its runs.
 *
 * @param faultAtPercent how much of the input has been read when a node is killed, or {@link #NO_FAULT}
 */
record ExperimentPoint(int books, Engine engine, int faultAtPercent) {
    static final int NO_FAULT = 0;

    private static final int NODES = 10;
    private static final String SCENARIO = "paper";
    private static final Pattern VARIANT = Pattern.compile("(\\d{1,4}) books(?:, fault at (\\d{1,2})%)?");

    /** Empty for a row of another bench. */
    static Optional<ExperimentPoint> of(Row row) {
        Matcher variant = VARIANT.matcher(row.variant());
        if (!row.scenario().equals(SCENARIO) || !variant.matches()) {
            return Optional.empty();
        }
        String fault = variant.group(2);
        return Optional.of(new ExperimentPoint(
                Integer.parseInt(variant.group(1)),
                Engine.named(row.engine()),
                fault == null ? NO_FAULT : Integer.parseInt(fault)));
    }

    ExperimentPoint on(Engine other) {
        return new ExperimentPoint(books, other, faultAtPercent);
    }

    boolean hasFault() {
        return faultAtPercent != NO_FAULT;
    }

    BenchCase toCase() {
        List<ScheduledFault> faults = hasFault() ? List.of(BenchFault.CRASH.at(faultAtPercent)) : List.of();
        BenchScenario scenario = new BenchScenario(SCENARIO, JobKind.WORDS, NODES, List.of(), faults, Set.of());
        String variant = books + " books" + (hasFault() ? ", fault at " + faultAtPercent + "%" : "");
        return new BenchCase(scenario, engine, Map.of(), variant, BenchCase.DEFAULT_SEED);
    }

    String folderPrefix() {
        return books + "-books-" + engine + (hasFault() ? "-at-" + faultAtPercent : "");
    }
}
