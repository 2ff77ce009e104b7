package org.understudy.sandbox.bench;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.sandbox.SandboxException;
import org.understudy.sandbox.Scratch;
import org.understudy.sandbox.text.Corpus;

/**
 * Runs cases round by round, so that a change in the machine's load falls on all alike, and an interrupted bench has
 * some of each.
 *
 * @param books null for generated text
 * @param size the input's size, where 1 is that of the published figures
 * @param limit how long one job may take
 */
public record Bench(Path folder, @Nullable Corpus books, double size, Duration limit) {
    private static final Logger LOG = LoggerFactory.getLogger(Bench.class);

    /** Brings each case up to that many runs and prints the table. Returns whether every run in it was sound. */
    public boolean run(List<Case> cases, int rounds) throws IOException {
        Results results = new Results(Files.createDirectories(folder).resolve("results.jsonl"));
        LOG.info("Results and logs go to {}", folder);
        try (Scratch scratch = new Scratch()) {
            Map<Boolean, Workload> workloadByPacing = new HashMap<>();
            for (boolean paced : cases.stream()
                    .map(each -> each.scenario().isPaced())
                    .distinct()
                    .toList()) {
                workloadByPacing.put(paced, prepare(paced, results, scratch));
            }
            for (int round = 1; round <= rounds; round++) {
                for (Case next : cases) {
                    if (results.runsOf(next.row()) < round) {
                        LOG.info("{}, run {} of {}", next.row(), round, rounds);
                        runOnce(
                                next,
                                requireNonNull(
                                        workloadByPacing.get(next.scenario().isPaced())),
                                results);
                    }
                }
            }
        }
        System.out.print(report(results));
        return results.problems().isEmpty();
    }

    private Workload prepare(boolean paced, Results results, Scratch scratch) throws IOException {
        Workload workload = paced
                ? Workload.paced(books, size, scratch.resolve("paced"))
                : Workload.wholeBooks(books, size, scratch.resolve("books"));
        for (RunResult earlier : results.all()) {
            if (Scenario.named(earlier.row().scenario()).isPaced() == paced
                    && !earlier.input().equals(workload.description())) {
                throw new SandboxException(folder + " holds runs on other input: " + earlier.input());
            }
        }
        LOG.info("Input: {}", workload.description());
        return workload;
    }

    private void runOnce(Case next, Workload workload, Results results) throws IOException {
        RunResult result = new Run(next, workload, unusedFolder(next)).execute(limit);
        results.add(result);
        Files.writeString(folder.resolve("table.md"), report(results));
        LOG.info(
                "  {} s, {}",
                Math.round(result.seconds()),
                result.problems().isEmpty() ? "output equal" : String.join("; ", result.problems()));
    }

    private Path unusedFolder(Case next) {
        // Hadoop reads a plus in a jar's path as a space.
        String prefix = next.scenario().name().replace('+', '-') + "-" + next.engine() + "-";
        for (int number = 1; ; number++) {
            Path candidate = folder.resolve(prefix + number);
            if (!Files.exists(candidate)) {
                return candidate;
            }
        }
    }

    private static String report(Results results) {
        StringBuilder report = new StringBuilder(new Table(results.all()).render()).append('\n');
        results.all().stream()
                .map(RunResult::input)
                .distinct()
                .forEach(input -> report.append("Input: " + input + "\n"));
        results.problems().forEach(problem -> report.append("PROBLEM " + problem + "\n"));
        return report.toString();
    }
}
