package org.understudy.sandbox.paper;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.sandbox.SandboxException;
import org.understudy.sandbox.TemporaryFolder;
import org.understudy.sandbox.bench.BenchJob;
import org.understudy.sandbox.bench.BenchResult;
import org.understudy.sandbox.bench.BenchRunner;
import org.understudy.sandbox.bench.BenchRunner.Planned;
import org.understudy.sandbox.bench.WordCountJob;
import org.understudy.sandbox.text.Corpus;
import org.understudy.sandbox.text.CountedText;

/** The three experiments of the paper on Two Level Fault Tolerant Partitioning, on one warm cluster of ten nodes. */
public final class PaperBench {
    private static final Logger LOG = LoggerFactory.getLogger(PaperBench.class);
    /** The paper's standard size. */
    private static final int BOOK_BYTES = 1_000_000;
    /** There is one file for each worker, as in the paper, so that maps grow with the books. Two nodes are left for master and standby. */
    private static final int FILES = 8;

    private final Path folder;
    private final BenchRunner runner;
    private final Map<Integer, BenchJob> jobsByBooks = new TreeMap<>();

    /** The limit is how long one job may take. */
    public PaperBench(Path folder, Duration limit) throws IOException {
        this.folder = folder;
        runner = new BenchRunner(folder, limit);
    }

    /**
     * Brings each point up to that many runs and prints the tables. Returns whether no run in the folder had a problem.
     *
     * @param books null for generated text
     */
    public boolean run(ExperimentGrid grid, int rounds, @Nullable Corpus books) throws IOException {
        try (TemporaryFolder inputs = new TemporaryFolder()) {
            for (BenchResult earlier : runner.results().all()) {
                runner.requireSameInput(earlier, prepare(pointOf(earlier).books(), books, inputs));
            }
            Deque<Planned> due = missing(grid, rounds, books, inputs);
            LOG.info("Runs to do: {}. Results and logs go to {}", due.size(), folder);
            while (!due.isEmpty()) {
                runner.runOnOneCluster(due, "cluster", () -> {});
            }
        }
        System.out.print(report());
        return runner.results().problems().isEmpty();
    }

    Deque<Planned> missing(ExperimentGrid grid, int rounds, @Nullable Corpus books, TemporaryFolder inputs)
            throws IOException {
        List<Planned> planned = new ArrayList<>();
        for (ExperimentPoint point : grid.points()) {
            planned.add(new Planned(point.toCase(), prepare(point.books(), books, inputs), 1, point.folderPrefix()));
        }
        return runner.missing(planned, rounds, true);
    }

    private BenchJob prepare(int count, @Nullable Corpus books, TemporaryFolder inputs) throws IOException {
        if (!jobsByBooks.containsKey(count)) {
            Path files = inputs.resolve(count + "-books");
            jobsByBooks.put(
                    count,
                    WordCountJob.pacedWords(CountedText.inEqualFiles(books, files, FILES, count * BOOK_BYTES / FILES)));
        }
        return requireNonNull(jobsByBooks.get(count));
    }

    /** Writes the tables and charts. They leave out a run with any problem, such as a fault that never came. */
    private String report() throws IOException {
        List<Measurement> sound = new ArrayList<>();
        for (BenchResult run : runner.results().all()) {
            if (run.problems().isEmpty()) {
                sound.add(Measurement.of(pointOf(run), run, folder));
            }
        }
        ExperimentFigures figures = new ExperimentFigures(sound);
        figures.writeCharts(folder);
        StringBuilder report = new StringBuilder(figures.tables());
        report.append("\nTimes are in seconds. Runs: %d, of which %d had the right output and no other problem.\n"
                .formatted(runner.results().all().size(), sound.size()));
        jobsByBooks.forEach((books, job) -> report.append(books + " books: " + job.description() + "\n"));
        return runner.writeTable(report.toString());
    }

    private ExperimentPoint pointOf(BenchResult run) {
        return ExperimentPoint.of(run.row())
                .orElseThrow(() -> new SandboxException(folder + " holds runs of another bench: " + run.row()));
    }
}
