package org.understudy.reliability.benchmark;

import java.lang.management.ManagementFactory;
import java.lang.management.MemoryMXBean;
import java.lang.ref.Reference;
import java.util.List;
import java.util.stream.Stream;

/** Prints what the scheduler costs a master, for each number of nodes given, with ten maps of a minute a node. */
public final class CoreBenchmark {
    private static final List<Integer> SIZES = List.of(1_000, 10_000);

    private CoreBenchmark() {}

    public static void main(String[] args) {
        new LargeJob(SIZES.get(0)).run();
        System.out.printf(
                "%7s %8s %22s %25s %25s %9s%n",
                "nodes",
                "tasks",
                "re-plan ms (med, max)",
                "heartbeats ms/s (med, 99%)",
                "all ms/s (med, 99%)",
                "state MB");
        (args.length == 0 ? SIZES.stream() : Stream.of(args).map(Integer::valueOf)).forEach(CoreBenchmark::measure);
    }

    private static void measure(int nodes) {
        long before = liveBytes();
        LargeJob.Costs costs = new LargeJob(nodes).run();
        double megabytes;
        try {
            megabytes = (liveBytes() - before) / (double) (1 << 20);
        } finally {
            Reference.reachabilityFence(costs.scheduler());
        }
        System.out.printf(
                "%7d %8d %14.2f %7.2f %18.2f %7.2f %17.2f %7.2f %9.1f%n",
                nodes,
                nodes * LargeJob.MAPS_A_NODE,
                quantile(costs.replans(), 0.5),
                quantile(costs.replans(), 1),
                quantile(costs.heartbeatSeconds(), 0.5),
                quantile(costs.heartbeatSeconds(), 0.99),
                quantile(costs.wholeSeconds(), 0.5),
                quantile(costs.wholeSeconds(), 0.99),
                megabytes);
    }

    private static double quantile(List<Double> values, double share) {
        return values.stream().sorted().toList().get((int) (share * (values.size() - 1)));
    }

    private static long liveBytes() {
        MemoryMXBean memory = ManagementFactory.getMemoryMXBean();
        memory.gc();
        return memory.getHeapMemoryUsage().getUsed();
    }
}
