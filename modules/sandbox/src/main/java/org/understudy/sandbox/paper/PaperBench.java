package org.understudy.sandbox.paper;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.apache.hadoop.fs.FileSystem;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.sandbox.SandboxException;
import org.understudy.sandbox.Scratch;
import org.understudy.sandbox.bench.Engine;
import org.understudy.sandbox.bench.JobKind;
import org.understudy.sandbox.bench.Results;
import org.understudy.sandbox.bench.Run;
import org.understudy.sandbox.bench.RunResult;
import org.understudy.sandbox.bench.Stage;
import org.understudy.sandbox.bench.Words;
import org.understudy.sandbox.bench.Workload;
import org.understudy.sandbox.fault.Injection;
import org.understudy.sandbox.text.Corpus;

/** The three experiments of the paper on Two Level Fault Tolerant Partitioning, on one warm cluster of ten nodes. */
public final class PaperBench {
    private static final Logger LOG = LoggerFactory.getLogger(PaperBench.class);

    /** The paper's standard size. */
    private static final int BOOK_BYTES = 1_000_000;

    /** One a worker, as in the paper, so that maps grow with the books. Two nodes are left for master and standby. */
    private static final int FILES = 8;

    private static final String INPUT = JobKind.PACED_MAPS.input();

    private final Path folder;
    private final Duration limit;
    private final Results results;
    private final Map<Integer, Workload> inputs = new TreeMap<>();

    /** The limit is how long one job may take. */
    public PaperBench(Path folder, Duration limit) throws IOException {
        this.folder = folder;
        this.limit = limit;
        results = new Results(Files.createDirectories(folder).resolve("results.jsonl"));
    }

    /**
     * Brings each point up to that many runs and prints the tables. Returns whether every run in the folder was sound.
     *
     * @param books null for generated text
     */
    public boolean run(Grid grid, int rounds, @Nullable Corpus books) throws IOException {
        try (Scratch scratch = new Scratch()) {
            for (RunResult earlier : results.all()) {
                Workload input = prepare(pointOf(earlier).books(), books, scratch);
                if (!earlier.input().equals(input.description())) {
                    throw new SandboxException(folder + " holds runs on other input: " + earlier.input());
                }
            }
            for (int count : grid.counts()) {
                prepare(count, books, scratch);
            }
            Deque<Point> due = due(grid, rounds);
            LOG.info("Runs to do: {}. Results and logs go to {}", due.size(), folder);
            while (!due.isEmpty()) {
                runOnOneCluster(due);
            }
        }
        System.out.print(report());
        return results.problems().isEmpty();
    }

    private Workload prepare(int count, @Nullable Corpus books, Scratch scratch) throws IOException {
        Workload input = inputs.get(count);
        if (input == null) {
            input = new Words.PacedMaps(
                    Words.inEqualFiles(books, scratch.resolve(count + "-books"), FILES, count * BOOK_BYTES / FILES));
            inputs.put(count, input);
        }
        return input;
    }

    /** Every point gets its first run before any gets a second, and every other round goes backwards. */
    Deque<Point> due(Grid grid, int rounds) {
        Deque<Point> due = new ArrayDeque<>();
        List<Point> order = new ArrayList<>(grid.points());
        for (int round = 1; round <= rounds; round++) {
            for (Point point : order) {
                if (runsOf(point) < round) {
                    due.add(point);
                }
            }
            Collections.reverse(order);
        }
        return due;
    }

    private long runsOf(Point point) {
        return results.all().stream().map(this::pointOf).filter(point::equals).count();
    }

    /** Gives the cluster up after a run without the right output, whose job may still be running. */
    private void runOnOneCluster(Deque<Point> due) throws IOException {
        try (Stage stage = new Stage(
                Stage.unusedFolder(folder, "cluster"), due.getFirst().toCase().cluster())) {
            stage.warmUp(List.of(Engine.UNDERSTUDY));
            FileSystem hdfs = stage.cluster().fileSystem();
            int uploadedBooks = 0;
            while (!due.isEmpty()) {
                Point point = due.removeFirst();
                Workload input = requireNonNull(inputs.get(point.books()));
                if (point.books() != uploadedBooks) {
                    hdfs.delete(new org.apache.hadoop.fs.Path(INPUT), true);
                    input.upload(hdfs, INPUT);
                    uploadedBooks = point.books();
                }
                stage.clear();
                RunResult result = measure(point, input, stage);
                if (!result.outputEqual() || due.isEmpty()) {
                    return;
                }
                for (Injection fault : result.faults()) {
                    stage.cluster().node(fault.node()).restart();
                }
            }
        }
    }

    private RunResult measure(Point point, Workload input, Stage stage) throws IOException {
        LOG.info("{}", point.toCase().row(1));
        Path runFolder = Stage.unusedFolder(folder, point.folderPrefix());
        RunResult result = new Run(point.toCase(), input, 1, runFolder, true).execute(stage.cluster(), limit);
        results.add(result);
        LOG.info(
                "  {} s, {}",
                Math.round(result.seconds()),
                result.problems().isEmpty() ? "output equal" : String.join("; ", result.problems()));
        return result;
    }

    /** Writes the tables and charts. A run with any problem, a missed fault for one, is not the point it was to be. */
    private String report() throws IOException {
        List<Measurement> sound = new ArrayList<>();
        for (RunResult run : results.all()) {
            if (run.problems().isEmpty()) {
                sound.add(Measurement.of(pointOf(run), run, folder));
            }
        }
        Figures figures = new Figures(sound);
        StringBuilder report = new StringBuilder(figures.tables());
        report.append("\nTimes are in seconds. Runs: %d, of which %d had the right output and no other problem.\n"
                .formatted(results.all().size(), sound.size()));
        inputs.forEach((books, input) -> report.append(books + " books: " + input.description() + "\n"));
        results.problems().forEach(problem -> report.append("PROBLEM " + problem + "\n"));
        Files.writeString(folder.resolve("table.md"), report);
        figures.writeCharts(folder);
        return report.toString();
    }

    private Point pointOf(RunResult run) {
        return Point.of(run.row())
                .orElseThrow(() -> new SandboxException(folder + " holds runs of another bench: " + run.row()));
    }
}
