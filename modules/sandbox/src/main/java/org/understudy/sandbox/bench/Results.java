package org.understudy.sandbox.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A bench's runs so far. */
public final class Results {
    private final JsonLines<RunResult> runs;

    public Results(Path file) throws IOException {
        runs = new JsonLines<>(file, RunResult.class);
    }

    public void add(RunResult run) throws IOException {
        runs.add(run);
    }

    public List<RunResult> all() {
        return runs.all();
    }

    public long runsOf(Case benchCase, String input) {
        return all().stream()
                .filter(run -> run.input().equals(input)
                        && run.row().equals(benchCase.row(run.row().size())))
                .count();
    }

    /** Each run's own problems, and any disagreement between the counters of runs on the same input. */
    public List<String> problems() {
        List<String> problems = new ArrayList<>();
        Map<String, RunResult> firstByInput = new HashMap<>();
        for (RunResult run : all()) {
            run.problems().forEach(problem -> problems.add(run.folder() + ": " + problem));
            // Tez gives a MapReduce client no counters.
            if (run.outputEqual() && Engine.named(run.row().engine()) != Engine.TEZ) {
                RunResult first = firstByInput.computeIfAbsent(run.input(), input -> run);
                if (run.recordCounters().isEmpty()) {
                    problems.add(run.folder() + ": the client printed no record counters");
                } else if (!run.recordCounters().equals(first.recordCounters())) {
                    problems.add("%s: the counters are %s, but in %s they are %s"
                            .formatted(run.folder(), run.recordCounters(), first.folder(), first.recordCounters()));
                }
            }
        }
        return problems;
    }
}
