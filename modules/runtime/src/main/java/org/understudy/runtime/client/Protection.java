package org.understudy.runtime.client;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.hadoop.mapred.JobConf;
import org.apache.hadoop.mapreduce.MRJobConfig;
import org.understudy.core.detect.FailoverTerms;
import org.understudy.runtime.protocol.Launch;
import org.understudy.runtime.settings.Settings;

/**
 * What a job gets.
 *
 * @param launch empty for a job that runs on stock Hadoop's master
 * @param failover present for a job that is protected
 * @param announcement one line for the user: what, why, and how to get more
 */
record Protection(Optional<Launch> launch, Optional<FailoverTerms> failover, String announcement) {
    private static final String TRUE_AND_HOW_TO_KNOW =
            "=true to have them run as pieces (\"hadoop jar understudy.jar check JAR ARGS\" tests that on a sample)";

    static Protection of(JobConf job) {
        if (job.getBoolean(MRJobConfig.JOB_UBERTASK_ENABLE, false)) {
            return noneUntilSet("uber mode is enabled", MRJobConfig.JOB_UBERTASK_ENABLE + "=false");
        }
        if (job.getProfileEnabled()) {
            return noneUntilSet("its tasks are profiled", MRJobConfig.TASK_PROFILE + "=false");
        }
        if (job.getInt(MRJobConfig.MR_NUM_OPPORTUNISTIC_MAPS_PERCENT, 0) > 0) {
            return noneUntilSet("it asks for opportunistic maps", MRJobConfig.MR_NUM_OPPORTUNISTIC_MAPS_PERCENT + "=0");
        }
        JobPlan plan = JobPlan.of(job);
        Launch launch = plan.launch();
        if (launch.observed()) {
            return new Protection(
                    Optional.of(launch),
                    Optional.empty(),
                    "this job is only observed, because " + Settings.MODE + " is observe: it runs as on stock Hadoop,"
                            + " and `report` will tell what protection would have changed.");
        }
        List<String> sentences = new ArrayList<>(List.of(describeBasics(job, launch), describeMaps(plan.maps())));
        if (job.getNumReduceTasks() > 0) {
            sentences.add(describeReduces(plan.reduces()));
        }
        FailoverTerms failover = Failover.termsOf(job, launch.allRepeatable());
        sentences.add(Failover.describe(job, failover));
        describeSilence(launch).ifPresent(sentences::add);
        return new Protection(Optional.of(launch), Optional.of(failover), String.join(" ", sentences));
    }

    static Protection none(String reason, String remedy) {
        return new Protection(
                Optional.empty(), Optional.empty(), Launch.UNPROTECTED_BECAUSE + reason + ". " + remedy + ".");
    }

    /** {@code reason} is one of {@link BackOut}'s. */
    static Protection backedOut(String reason) {
        return new Protection(Optional.empty(), Optional.empty(), Launch.UNPROTECTED_BECAUSE + reason);
    }

    private static Protection noneUntilSet(String reason, String setting) {
        return none(reason, "To protect it, set " + setting);
    }

    private static String describeBasics(JobConf job, Launch launch) {
        boolean backups = Settings.BACKUPS.get(job).orElse(1) > 0;
        String basics = "this job gets fast failure detection" + (backups ? ", a warm backup" : "");
        if (job.getNumReduceTasks() == 0 && !launch.mapsCut()) {
            return basics + " and slow-node avoidance.";
        }
        if (!Settings.CHECKPOINTS.get(job)) {
            return basics + " and slow-node avoidance. Nothing is saved, because " + Settings.CHECKPOINTS
                    + " is false.";
        }
        return basics + ", slow-node avoidance and " + (launch.mapsCut() ? "checkpoints." : "saved map output.");
    }

    private static String describeMaps(Divisibility maps) {
        if (maps.cut()) {
            return "Maps are divisible, because " + maps.reason() + ".";
        }
        String remedy = "; if the result is the same wherever the input is cut, set " + Settings.MAP_DIVISIBLE
                + TRUE_AND_HOW_TO_KNOW;
        return "Maps run whole, because " + maps.reason() + (maps.userCanVouch() ? remedy : "") + ".";
    }

    private static String describeReduces(Divisibility reduces) {
        if (reduces.cut()) {
            return "Reduces are divisible, because " + reduces.reason() + ".";
        }
        String remedy = "; if it keeps nothing from key to key and has no outside effects, set "
                + Settings.REDUCE_DIVISIBLE + TRUE_AND_HOW_TO_KNOW;
        return "Reduces run whole, because " + reduces.reason() + (reduces.userCanVouch() ? remedy : "") + ".";
    }

    private static Optional<String> describeSilence(Launch launch) {
        if (launch.allRepeatable()) {
            return Optional.empty();
        }
        String tasks = launch.mapsRepeatable() ? "reduce" : launch.reducesRepeatable() ? "map" : "map or reduce";
        return Optional.of("A pause will not kill a " + tasks + " task, as it may have outside effects; if it has none,"
                + " set " + Settings.TASKS_REPEATABLE + "=true.");
    }
}
