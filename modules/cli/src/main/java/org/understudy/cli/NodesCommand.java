package org.understudy.cli;

import java.io.IOException;
import java.io.PrintWriter;
import java.util.Locale;
import java.util.OptionalDouble;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.understudy.core.history.NodeHistory;
import org.understudy.runtime.store.NodeHistoryStore;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

@Command(
        name = "nodes",
        description = "Print what your jobs have seen of each node: its speed, failures and hours observed.",
        footer = {"%nExample:", "  hadoop jar understudy.jar nodes"})
final class NodesCommand implements Callable<Integer> {
    @Mixin
    SettingOptions settings = new SettingOptions();

    @Spec
    CommandSpec command = CommandSpec.create();

    @Override
    public Integer call() {
        Configuration conf = settings.applyTo(new HdfsConfiguration());
        new Reachability(conf).requireFileSystem();
        PrintWriter out = command.commandLine().getOut();
        try {
            NodeHistoryStore store = new NodeHistoryStore(FileSystem.get(conf));
            NodeHistory history = store.read();
            if (history.hosts().isEmpty()) {
                out.println("No job has added to the node history in " + store.path() + " yet.");
            } else {
                print(history, out);
            }
        } catch (IOException e) {
            throw new CommandException("cannot read the node history: " + Failures.firstLine(e));
        }
        out.flush();
        return ExitCode.OK;
    }

    static void print(NodeHistory history, PrintWriter out) {
        int width = history.hosts().keySet().stream().mapToInt(String::length).reduce("HOST".length(), Math::max);
        String row = "%-" + width + "s  %5s  %8s  %10s  %13s%n";
        out.printf(row, "HOST", "SPEED", "FAILURES", "HOURS", "FAILURES/HOUR");
        new TreeMap<>(history.hosts()).forEach((host, seen) -> {
            OptionalDouble speed = history.relativeSpeed(host);
            out.printf(
                    row,
                    host,
                    speed.isPresent() ? String.format(Locale.ROOT, "%.2f", speed.getAsDouble()) : "-",
                    seen.failures(),
                    String.format(Locale.ROOT, "%.2f", seen.hoursObserved()),
                    String.format(Locale.ROOT, "%.1e", history.failuresPerHour(host)));
        });
    }
}
