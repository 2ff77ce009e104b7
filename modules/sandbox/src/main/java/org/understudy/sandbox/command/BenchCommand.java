package org.understudy.sandbox.command;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import org.understudy.sandbox.SandboxException;
import org.understudy.sandbox.bench.Bench;
import org.understudy.sandbox.bench.Case;
import org.understudy.sandbox.bench.Engine;
import org.understudy.sandbox.bench.Scenario;
import org.understudy.sandbox.text.Corpus;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bench",
        sortOptions = false,
        subcommands = {ReliabilityCommand.class, ChaosCommand.class},
        description = "Time one job under faults, on Understudy and on stock Hadoop.",
        footer = {"%nExample:", "  scripts/understudy bench clean crash:understudy,tuned --size 0.25"})
final class BenchCommand implements Callable<Integer> {
    private static final int LARGEST_SIZE = 20;

    @Parameters(
            arity = "0..*",
            paramLabel = "SCENARIO[:ENGINE]",
            description = "clean, crash, freeze, master, master-freeze, drain, rolling-restart, two-crashes, half,"
                    + " spot, slow, slow+crash, shares, shares+reserve, pause, master-pause, long-record, saturated,"
                    + " pauses, reduce-clean, reduce-crash, books, one-file or terasort.")
    List<String> wanted = new ArrayList<>();

    @Option(
            names = "--engines",
            split = ",",
            paramLabel = "ENGINE",
            defaultValue = "stock,tuned,understudy",
            description =
                    "For scenarios that name none: stock, stock-combined, tuned, tez, understudy, understudy-whole,"
                            + " understudy-no-resplit or understudy-no-checkpoints. Default: ${DEFAULT-VALUE}.")
    List<String> engines = new ArrayList<>();

    @Option(names = "--runs", paramLabel = "N", description = "Runs of each, counting those in --out. Default: 1.")
    int runs = 1;

    @Option(names = "--size", paramLabel = "SCALE", description = "Scales the input. Default: 1.")
    double size = 1;

    @Option(names = "--fault-at", paramLabel = "PERCENT", description = "Moves each scenario's first fault.")
    @Nullable
    Integer faultAtPercent;

    @Option(names = "--seed", paramLabel = "N", description = "Picks the victims in spot. Default: ${DEFAULT-VALUE}.")
    long seed = Case.DEFAULT_SEED;

    @Option(names = "-D", paramLabel = "KEY=VALUE", description = "A setting for every job.")
    Map<String, String> settings = new TreeMap<>();

    @Option(names = "--share-cluster", description = "Runs scenarios that have no fault on one warm cluster.")
    boolean shareCluster;

    @Mixin
    BenchOptions options = new BenchOptions();

    @Override
    public Integer call() throws IOException {
        require(!wanted.isEmpty(), "Name a scenario, such as clean or crash; `bench --help` lists them");
        require(runs >= 0, "--runs cannot be negative");
        require(size > 0 && size <= LARGEST_SIZE, "--size must be above 0 and at most " + LARGEST_SIZE);
        require(faultAtPercent == null || (faultAtPercent > 0 && faultAtPercent < 100), "--fault-at must be 1 to 99");
        List<Case> cases = cases();
        Corpus books = options.books();
        Duration limit = options.limit();
        return new Bench(options.folder(), limit, size).run(cases, runs, books, shareCluster) ? 0 : 1;
    }

    private List<Case> cases() {
        List<Case> cases = new ArrayList<>();
        for (String argument : wanted) {
            String[] parts = argument.split(":", 2);
            for (String engine : parts.length == 2 ? List.of(parts[1].split(",", -1)) : engines) {
                cases.add(Case.of(Scenario.named(parts[0]), Engine.named(engine), settings, faultAtPercent, seed));
            }
        }
        return cases;
    }

    private static void require(boolean condition, String message) {
        if (!condition) {
            throw new SandboxException(message);
        }
    }
}
