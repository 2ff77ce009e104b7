package org.understudy.runtime.protocol;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What a job gets, as the client tells the master on its command line. It stays out of the job's configuration, which
 * nested jobs inherit.
 *
 * @param trustedClasses has a bit for each of the job's classes whose bytes the client trusted
 * @param observed the job is to run as on stock Hadoop, and only be watched
 * @param revision is a warning for the user, if the master has withdrawn some of the client's facts
 */
public record Launch(Set<Fact> facts, int trustedClasses, boolean observed, Optional<String> revision) {
    public static final String MASTER_MAIN = "org.understudy.runtime.master.MasterEntry";
    public static final String UNPROTECTED_BECAUSE = "this job runs on stock Hadoop's master, unprotected, because ";

    /** The jar's name in the job's staging folder, and in each container's working folder. */
    public static final String JAR = "understudy-runtime.jar";

    private static final int FIRST_FACT_ARGUMENT = 2;

    public enum Fact {
        MAPS_DIVISIBLE,
        MAPS_CUT,
        MAPS_REPEATABLE,
        MAPS_DETERMINISTIC,
        REDUCES_DIVISIBLE,
        REDUCES_CUT,
        REDUCES_REPEATABLE
    }

    public Launch {
        facts = Set.copyOf(facts);
    }

    public Launch(Set<Fact> facts, int trustedClasses, boolean observed) {
        this(facts, trustedClasses, observed, Optional.empty());
    }

    /** Whether maps may share a JVM. */
    public boolean mapDivisible() {
        return facts.contains(Fact.MAPS_DIVISIBLE);
    }

    /** Whether reduces may share a JVM. */
    public boolean reduceDivisible() {
        return facts.contains(Fact.REDUCES_DIVISIBLE);
    }

    /** Whether maps run as pieces. One whose own split cannot be cut still runs whole. */
    public boolean mapsCut() {
        return facts.contains(Fact.MAPS_CUT);
    }

    /** Whether reduces run as pieces. */
    public boolean reducesCut() {
        return facts.contains(Fact.REDUCES_CUT);
    }

    /** Whether maps are known or declared to have no outside effects, so that silence alone may run one again. */
    public boolean mapsRepeatable() {
        return facts.contains(Fact.MAPS_REPEATABLE);
    }

    /** The same for reduces. It is true of a job that has none. */
    public boolean reducesRepeatable() {
        return facts.contains(Fact.REDUCES_REPEATABLE);
    }

    public boolean allRepeatable() {
        return mapsRepeatable() && reducesRepeatable();
    }

    /** Whether a map that runs again is sure to send the same records to the same reduces. */
    public boolean mapsDeterministic() {
        return facts.contains(Fact.MAPS_DETERMINISTIC);
    }

    public List<String> toArguments() {
        return Stream.concat(
                        Stream.of(Boolean.toString(observed), Integer.toString(trustedClasses)),
                        facts.stream().sorted().map(Fact::name))
                .toList();
    }

    public static Launch fromArguments(String[] arguments) {
        return new Launch(
                Stream.of(arguments)
                        .skip(FIRST_FACT_ARGUMENT)
                        .map(Fact::valueOf)
                        .collect(Collectors.toSet()),
                Integer.parseInt(arguments[1]),
                Boolean.parseBoolean(arguments[0]));
    }
}
