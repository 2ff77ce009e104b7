package org.understudy.sandbox.command;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Callable;
import org.understudy.sandbox.Build;
import org.understudy.sandbox.SandboxException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "hadoop",
        description = "Run one of Hadoop's own tools against the cluster of `cluster up`, or of Compose.",
        footer = {
            "%nExamples:",
            "  scripts/understudy hadoop fs -put ~/books books",
            "  scripts/understudy hadoop examples wordcount books counts",
            "  scripts/understudy hadoop application -list"
        })
final class HadoopCommand implements Callable<Integer> {
    private static final Map<String, String> MAIN_CLASSES = Map.of(
            "jar", "org.apache.hadoop.util.RunJar",
            "examples", "org.apache.hadoop.util.RunJar",
            "fs", "org.apache.hadoop.fs.FsShell",
            "dfsadmin", "org.apache.hadoop.hdfs.tools.DFSAdmin",
            "job", "org.apache.hadoop.mapred.JobClient",
            "application", "org.apache.hadoop.yarn.client.cli.ApplicationCLI",
            "node", "org.apache.hadoop.yarn.client.cli.NodeCLI",
            "queue", "org.apache.hadoop.yarn.client.cli.QueueCLI",
            "rmadmin", "org.apache.hadoop.yarn.client.cli.RMAdminCLI");

    @Parameters(
            index = "0",
            paramLabel = "TOOL",
            description = "jar, examples, fs, dfsadmin, job, application, node, queue or rmadmin.")
    String tool = "";

    @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "Passed on to the tool.")
    List<String> arguments = new ArrayList<>();

    @Override
    public Integer call() throws IOException {
        String mainClass = MAIN_CLASSES.get(tool);
        if (mainClass == null) {
            throw new SandboxException(
                    "There is no tool " + tool + "; choose from " + new TreeSet<>(MAIN_CLASSES.keySet()));
        }
        List<String> all = new ArrayList<>(
                switch (tool) {
                    case "examples" -> List.of(Build.examplesJar().toString());
                    case "application" -> List.of(tool);
                    default -> List.<String>of();
                });
        all.addAll(arguments);
        // With the jar on the class path, -D mapreduce.framework.name=understudy is all that a job needs.
        return ClusterFolder.client().withClassPath(Build.understudyJar()).runInForeground(mainClass, all);
    }
}
