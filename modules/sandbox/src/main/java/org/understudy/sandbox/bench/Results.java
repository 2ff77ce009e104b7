package org.understudy.sandbox.bench;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A bench's runs so far, kept in a file of one JSON object a line, so that an interrupted bench can go on. */
final class Results {
    private static final ObjectMapper JSON = new ObjectMapper();

    private final Path file;
    private final List<RunResult> runs = new ArrayList<>();

    Results(Path file) throws IOException {
        this.file = file;
        if (Files.exists(file)) {
            runs.addAll(JSON.readerFor(RunResult.class)
                    .<RunResult>readValues(file.toFile())
                    .readAll());
        }
    }

    void add(RunResult run) throws IOException {
        Files.writeString(file, JSON.writeValueAsString(run) + "\n", CREATE, APPEND);
        runs.add(run);
    }

    List<RunResult> all() {
        return List.copyOf(runs);
    }

    long runsOf(RunResult.Row row) {
        return runs.stream().filter(run -> run.row().equals(row)).count();
    }

    /** Each run's own problems, and any disagreement between the counters of runs on the same input. */
    List<String> problems() {
        List<String> problems = new ArrayList<>();
        Map<String, RunResult> firstByInput = new HashMap<>();
        for (RunResult run : runs) {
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
