package org.understudy.cli;

import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.lang.reflect.Method;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.hdfs.HdfsConfiguration;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.Cluster;
import org.apache.hadoop.mapreduce.MRConfig;
import org.apache.hadoop.yarn.conf.YarnConfiguration;
import org.understudy.runtime.client.UnderstudyProvider;
import org.understudy.runtime.settings.Settings;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "run",
        description = "Run any job's jar as \"hadoop jar\" would, protected by Understudy.",
        footer = {
            "%nExample:",
            "  hadoop jar understudy.jar run -D understudy.map.divisible=true \\",
            "      my-job.jar com.example.MyJob in out"
        })
final class RunCommand implements Callable<Integer> {
    private static final String SWITCH_RESOURCE = "org/understudy/cli/switch.xml";
    private static final String OPTIONS_RESOURCE = "understudy-run-options.xml";

    @Mixin
    SettingOptions settings = new SettingOptions();

    @Parameters(index = "0", paramLabel = "JAR", description = "The job's jar. Our options come before it.")
    String jar = "";

    @Parameters(
            index = "1..*",
            paramLabel = "[CLASS] ARGS",
            hideParamSyntax = true,
            description = "The main class, unless the jar's manifest names one; then the job's own arguments.")
    List<String> words = new ArrayList<>();

    @Override
    public Integer call() throws Exception {
        JobJar job = JobJar.open(new File(jar), words);
        Method main = job.findMain();
        Thread.currentThread().setContextClassLoader(job.loader());
        changeDefaults(job);

        JobConf conf = new JobConf();
        requireSwitch(conf);
        GenericOptions.applyTo(conf, job.arguments());
        Settings.validate(conf);
        new Reachability(conf).requireCluster();

        System.setErr(new ShortTraces(System.err));
        job.run(main);
        return ExitCode.OK;
    }

    /** Default resources are the one way into a Configuration that the job makes for itself. The last one wins. */
    private void changeDefaults(JobJar job) throws IOException, ClassNotFoundException {
        // Each adds its site files when initialized, and Cluster fixes the class loader in which it finds providers.
        for (Class<?> type : List.of(HdfsConfiguration.class, Cluster.class, YarnConfiguration.class)) {
            Class.forName(type.getName(), true, type.getClassLoader());
        }
        try (OutputStream out = Files.newOutputStream(job.folder().resolve(OPTIONS_RESOURCE))) {
            settings.applyTo(new Configuration(false)).writeXml(out);
        }
        Configuration.addDefaultResource(OPTIONS_RESOURCE);
        if (!userChoseFramework()) {
            Configuration.addDefaultResource(SWITCH_RESOURCE);
        }
    }

    private void requireSwitch(Configuration conf) {
        String framework = conf.get(MRConfig.FRAMEWORK_NAME);
        if (!userChoseFramework() && !UnderstudyProvider.FRAMEWORK_NAME.equals(framework)) {
            throw new CommandException("the cluster's settings make " + MRConfig.FRAMEWORK_NAME + "=" + framework
                    + " final, so it cannot be switched to " + UnderstudyProvider.FRAMEWORK_NAME);
        }
    }

    private boolean userChoseFramework() {
        return settings.values.containsKey(MRConfig.FRAMEWORK_NAME);
    }
}
