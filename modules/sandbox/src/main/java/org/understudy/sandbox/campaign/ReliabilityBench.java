package org.understudy.sandbox.campaign;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.understudy.sandbox.SandboxException;
import org.understudy.sandbox.Scratch;
import org.understudy.sandbox.bench.JsonLines;
import org.understudy.sandbox.bench.Stage;
import org.understudy.sandbox.bench.Words;
import org.understudy.sandbox.text.Corpus;

/**
 * A campaign: one job, submitted again and again to one cluster whose nodes keep failing. Its folder holds its plan and
 * all that has happened so far.
 */
public final class ReliabilityBench {
    private static final Logger LOG = LoggerFactory.getLogger(ReliabilityBench.class);

    private interface ClusterWork {
        void doWith(Stage stage, Submitter submitter) throws IOException;
    }

    private final Path folder;
    private final Path planFile;
    private final @Nullable Corpus books;
    private final Duration limit;
    private final JsonLines<Submission> submissions;
    private final JsonLines<NodeFaults.Change> changes;

    /**
     * @param books null for generated text
     * @param limit how long one job may take
     */
    public ReliabilityBench(Path folder, @Nullable Corpus books, Duration limit) throws IOException {
        this.folder = Files.createDirectories(folder);
        this.books = books;
        this.limit = limit;
        planFile = folder.resolve("plan.json");
        submissions = new JsonLines<>(folder.resolve("submissions.jsonl"), Submission.class);
        changes = new JsonLines<>(folder.resolve("faults.jsonl"), NodeFaults.Change.class);
    }

    public boolean isPlanned() {
        return Files.exists(planFile);
    }

    /** Runs jobs without faults, and writes the plan. Unless a rate is given, one is chosen. */
    public void plan(Design design, @Nullable Double failuresPerNodeHour) throws IOException {
        if (!submissions.all().isEmpty()) {
            throw new SandboxException(folder + " holds submissions but no plan.json; a prediction must come first");
        }
        try (Scratch scratch = new Scratch()) {
            Words input = design.input(books, scratch.resolve("input"));
            onCluster(
                    design,
                    input,
                    (stage, submitter) -> new Planner(design, submitter)
                            .plan(input.description(), failuresPerNodeHour)
                            .write(planFile));
        }
        LOG.info("The seed and the predictions are in {}", planFile);
    }

    /** Takes over a plan that was written elsewhere. */
    public void follow(Path otherPlan) throws IOException {
        Plan plan = Plan.read(otherPlan);
        if (!isPlanned()) {
            plan.write(planFile);
        } else if (!Plan.read(planFile).equals(plan)) {
            throw new SandboxException(folder + " holds a campaign with another plan than " + otherPlan);
        }
    }

    /** Makes the submissions that the plan still lacks. The set-ups take turns, so that both meet the same machine. */
    public void run() throws IOException {
        Plan plan = Plan.read(planFile);
        if (next(plan) == null) {
            return;
        }
        try (Scratch scratch = new Scratch()) {
            Words input = plan.design().input(books, scratch.resolve("input"));
            if (!input.description().equals(plan.input())) {
                throw new SandboxException("The plan is for other input; give the same --books: " + plan.input());
            }
            onCluster(plan.design(), input, (stage, submitter) -> submitUnderFaults(plan, stage, submitter));
        }
    }

    /** Prints the table. Returns whether nothing happened that faults do not excuse. */
    public boolean report() throws IOException {
        Tally tally = tally(Plan.read(planFile));
        System.out.print(tally.render());
        return tally.problems().isEmpty();
    }

    private void submitUnderFaults(Plan plan, Stage stage, Submitter submitter) throws IOException {
        UpTimes upTimes = new UpTimes(plan.design().seed(), plan.failuresPerNodeHour());
        try (NodeFaults faults = new NodeFaults(stage.cluster().nodes(), upTimes, changes)) {
            for (Arm arm = next(plan); arm != null; arm = next(plan)) {
                faults.awaitAnyNode();
                Submission submission = submitter.submit(arm);
                faults.requireGoingOn();
                submissions.add(submission);
                Tally tally = tally(plan);
                Files.writeString(folder.resolve("table.md"), tally.render());
                LOG.info(tally.progress());
            }
        }
    }

    private @Nullable Arm next(Plan plan) {
        Tally tally = tally(plan);
        Arm behind = tally.of(Arm.GENERAL).size() <= tally.of(Arm.DEFAULTS).size() ? Arm.GENERAL : Arm.DEFAULTS;
        return tally.of(behind).size() < plan.design().submissions() ? behind : null;
    }

    private Tally tally(Plan plan) {
        return new Tally(plan, submissions.all(), changes.all());
    }

    private void onCluster(Design design, Words input, ClusterWork work) throws IOException {
        LOG.info("Starting {} nodes, and warming them up. Results and logs go to {}", design.nodes(), folder);
        try (Stage stage = new Stage(Stage.unusedFolder(folder, "cluster"), design.cluster())) {
            Submitter submitter = new Submitter(stage.cluster(), input, folder, limit);
            submitter.submitFaultFree(Arm.DEFAULTS);
            work.doWith(stage, submitter);
        }
    }
}
