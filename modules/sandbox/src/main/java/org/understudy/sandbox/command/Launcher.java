package org.understudy.sandbox.command;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import org.understudy.sandbox.SandboxException;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** What {@code scripts/understudy} runs. */
@Command(
        name = "understudy",
        description = "Understudy without a cluster of your own.",
        subcommands = {ClusterCommand.class, HadoopCommand.class})
public final class Launcher {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    public static void main(String[] arguments) {
        System.exit(commandLine().execute(arguments));
    }

    static CommandLine commandLine() {
        CommandLine commandLine = new CommandLine(new Launcher()).setExpandAtFiles(false);
        requireNonNull(commandLine.getSubcommands().get("hadoop")).setStopAtPositional(true);
        return commandLine.setExecutionExceptionHandler((failure, command, parsed) -> {
            if (!(failure instanceof SandboxException || failure instanceof IOException)) {
                throw failure;
            }
            command.getErr()
                    .println("understudy: " + (failure instanceof SandboxException ? failure.getMessage() : failure));
            return 1;
        });
    }
}
