package org.understudy.runtime.client;

import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapred.SkipBadRecords;
import org.apache.hadoop.mapreduce.lib.input.FileInputFormat;
import org.apache.hadoop.mapreduce.lib.input.LineRecordReader;
import org.apache.hadoop.mapreduce.task.annotation.Checkpointable;
import org.understudy.runtime.settings.Declaration;
import org.understudy.runtime.settings.Setting;
import org.understudy.runtime.settings.Settings;

/**
 * Decides from a submitted job's configuration whether its phases are divisible. A limit is something that we cannot
 * do; a doubt is about the user's code, and the user may vouch for that.
 */
public final class DivisibilityRules {
    private static final String RECORD_DELIMITER = "textinputformat.record.delimiter";

    private final JobConf job;
    private final JobClasses classes;

    /** The user's classes are looked up, and never initialized, through the configuration's class loader. */
    public DivisibilityRules(JobConf job) {
        this.job = job;
        this.classes = new JobClasses(job);
    }

    /** The master still checks each split, as a compressed one cannot be cut. */
    public Divisibility maps() {
        return decide(Settings.MAP_DIVISIBLE, mapLimit(), this::mapDoubt);
    }

    public Divisibility reduces() {
        return decide(Settings.REDUCE_DIVISIBLE, reduceLimit(), this::reduceDoubt);
    }

    /** Whether a map that runs again is sure to send the same records to the same reduces. */
    public static boolean mapsAreDeterministic(JobConf job) {
        JobClasses classes = new JobClasses(job);
        return switch (Settings.MAP_DETERMINISTIC.get(job)) {
            case TRUE -> true;
            case FALSE -> false;
            case AUTO ->
                KnownClasses.MAPPERS.contains(classes.mapper())
                        && classes.customMapRunner().isEmpty()
                        && classes.partitioner()
                                .map(KnownClasses.DETERMINISTIC_PARTITIONERS::contains)
                                .orElse(true);
        };
    }

    private Divisibility decide(
            Setting<Declaration> setting, Optional<String> limit, Supplier<Optional<String>> doubt) {
        Declaration declared = setting.get(job);
        if (declared == Declaration.FALSE) {
            return Divisibility.refused(setting + " is false");
        }
        if (limit.isPresent()) {
            return Divisibility.refused(limit.get());
        }
        if (declared == Declaration.TRUE) {
            return Divisibility.granted(setting + " is true");
        }
        return doubt.get()
                .map(Divisibility::unproven)
                .orElse(Divisibility.granted("the job's classes are known to be safe"));
    }

    private Optional<String> mapLimit() {
        return (job.getNumReduceTasks() == 0 ? outputLimit() : Optional.<String>empty())
                .or(() -> when(
                        !KnownClasses.LINE_INPUT_FORMATS.contains(classes.inputFormat()),
                        "the input format " + classes.inputFormat() + " cannot be cut"))
                .or(() -> when(job.get(RECORD_DELIMITER) != null, RECORD_DELIMITER + " is set"))
                .or(() -> when(
                        job.getInt(LineRecordReader.MAX_LINE_LENGTH, Integer.MAX_VALUE) != Integer.MAX_VALUE,
                        LineRecordReader.MAX_LINE_LENGTH + " is set"))
                .or(() -> when(
                        job.getLong(FileInputFormat.SPLIT_MINSIZE, 1) > 1,
                        FileInputFormat.SPLIT_MINSIZE + " asks for large splits"))
                .or(() -> when(SkipBadRecords.getMapperMaxSkipRecords(job) > 0, "record skipping is on"))
                .or(() -> classes.customMapRunner().map(name -> "the job uses the map runner " + name))
                .or(() -> classes.customCollector().map(name -> "the job uses the map output collector " + name));
    }

    private Optional<String> mapDoubt() {
        Optional<String> mapper = doubt("mapper", classes.mapper(), KnownClasses.MAPPERS);
        if (job.getNumReduceTasks() == 0) {
            return mapper;
        }
        return mapper.or(() ->
                        classes.partitioner().flatMap(name -> doubt("partitioner", name, KnownClasses.PARTITIONERS)))
                .or(this::sortingDoubt)
                .or(() -> when(
                        !isKnown(classes.reducer(), KnownClasses.ORDER_FREE_REDUCERS),
                        "the reducer " + classes.reducer() + " may depend on the order of values"));
    }

    private Optional<String> reduceLimit() {
        return when(job.getNumReduceTasks() == 0, "the job has no reduces")
                .or(this::outputLimit)
                .or(() -> when(SkipBadRecords.getReducerMaxSkipGroups(job) > 0, "record skipping is on"));
    }

    private Optional<String> outputLimit() {
        return when(
                !KnownClasses.FILE_OUTPUT_FORMATS.contains(classes.outputFormat()),
                "the output format " + classes.outputFormat() + " is not Hadoop's own for text or SequenceFiles");
    }

    private Optional<String> reduceDoubt() {
        return doubt("reducer", classes.reducer(), KnownClasses.STATELESS_REDUCERS)
                .or(this::sortingDoubt);
    }

    /** About the code that runs on both sides of the shuffle. */
    private Optional<String> sortingDoubt() {
        return classes.combiner()
                .flatMap(name -> doubt("combiner", name, KnownClasses.ORDER_FREE_REDUCERS))
                .or(() -> doubt("key class", classes.mapOutputKey(), KnownClasses.KEYS))
                .or(() -> classes.comparators().stream()
                        .flatMap(name -> doubt("comparator", name, KnownClasses.COMPARATORS).stream())
                        .findFirst());
    }

    private Optional<String> doubt(String role, String className, Set<String> listed) {
        return when(!isKnown(className, listed), "the " + role + " " + className + " is not known to be safe");
    }

    // The annotation counts for user code alone: Hadoop's own Reducer carries it.
    private boolean isKnown(String className, Set<String> listed) {
        return className.startsWith("org.apache.hadoop.") ? listed.contains(className) : isMarked(className);
    }

    private boolean isMarked(String className) {
        try {
            return Class.forName(className, false, job.getClassLoader()).getDeclaredAnnotation(Checkpointable.class)
                    != null;
        } catch (ClassNotFoundException | LinkageError e) {
            return false;
        }
    }

    private static Optional<String> when(boolean holds, String reason) {
        return holds ? Optional.of(reason) : Optional.empty();
    }
}
