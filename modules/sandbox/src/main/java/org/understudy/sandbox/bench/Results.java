package org.understudy.sandbox.bench;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A bench's runs so far. */
final class Results {
    private final JsonLines<RunResult> runs;

    Results(Path file) throws IOException {
        runs = new JsonLines<>(file, RunResult.class);
    }

    void add(RunResult run) throws IOException {
        runs.add(run);
    }

    List<RunResult> all() {
        return runs.all();
    }

    long runsOf(RunResult.Row row) {
        return all().stream().filter(run -> run.row().equals(row)).count();
    }

    /** Each run's own problems, and any disagreement between the counters of runs on the same input. */
    List<String> problems() {
        List<String> problems = new ArrayList<>();
        Map<String, RunResult> firstByInput = new HashMap<>();
        for (RunResult run : all()) {
            run.problems().forEach(problem -> problems.add(run.folder() + ": " + problem));
            if (run.outputEqual()) {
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
